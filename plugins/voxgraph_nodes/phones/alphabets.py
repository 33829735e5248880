"""From ARPAbet, SAMPA and Praat's trigraphs to IPA, and which of them a set of labels is written in."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from voxgraph_nodes.phones.chart import sounds_of
from voxgraph_nodes.phones.labels import IPA_SPELLINGS, TIMIT, TIMIT_VARIANTS, is_pause, plain

Alphabet = Literal["arpabet", "ipa", "sampa"]


def table(text: str) -> dict[str, str]:
    """From words that are each a spelling and then one sign of the IPA. A diacritic is shown on `◌`."""
    return {word[:-1]: word[-1] for word in text.replace("◌", "").split()}


TRIGRAPHS = table(r"""
    aeæ c,ç dhð o/ø h-ħ ngŋ oeœ bfβ tfθ cfχ |1ǀ |2ǁ |-ǂ atɐ asɑ abɒ b^ɓ ctɔ ccɕ d.ɖ d^ɗ e-ɘ swə srɚ efɛ erɜ
    kbɞ j-ɟ g^ɠ gsɡ gcɢ gfɣ rhɤ htɥ h^ɦ hjɧ i-ɨ icɪ l~ɫ l-ɬ l.ɭ lzɮ mtɯ mlɰ mjɱ njɲ n.ɳ ncɴ o-ɵ Oeɶ ffɸ rtɹ
    rlɺ r.ɻ f.ɽ fhɾ idɿ rcʀ riʁ s.ʂ shʃ j^ʄ irʅ t.ʈ u-ʉ hsʊ vsʋ vtʌ wtʍ ytʎ ycʏ z.ʐ zcʑ zhʒ ?gʔ 9eʕ O.ʘ bcʙ
    G^ʛ hcʜ jcʝ lcʟ ?-ʡ 9-ʢ tsʦ tSʧ ^hʰ ^Hʱ ^jʲ ^wʷ ^yʸ ^?ˀ ^9ˁ ^gˠ ^lˡ ^sˢ ^xˣ ^nⁿ ^mᵐ ^Nᵑ apʼ '1ˈ '2ˌ :fː
    .fˑ hr˞ _u‿ `^◌̀ '^◌́ ^^◌̂ ~^◌̃ -^◌̄ N^◌̆ :^◌̈ 0^◌̊ v^◌̌ T(◌̘ T)◌̙ cn◌̚ cv◌̜ T^◌̝ Tv◌̞ +v◌̟ -v◌̠
    :v◌̤ 0v◌̥ |v◌̩ Nv◌̪ nv◌̯ ~v◌̰ ~<◌̴ 3v◌̹ Uv◌̺ Dv◌̻ li◌͡
""")
# X-SAMPA, which holds the SAMPA of each language.
SAMPA = table(r"""
    Aɑ Bβ Cç Dð Eɛ Fɱ Gɣ Hɥ Iɪ Jɲ Kɬ Lʎ Mɯ Nŋ Oɔ Pʋ Qɒ Rʁ Sʃ Tθ Uʊ Vʌ Wʍ Xχ Yʏ Zʒ @ə {æ }ʉ 1ɨ 2ø 3ɜ 4ɾ 5ɫ 6ɐ
    7ɤ 8ɵ 9œ &ɶ ?ʔ "ˈ %ˌ :ː 'ʲ `˞ ~◌̃ =◌̩ _◌͡ _hʰ _wʷ _jʲ _>ʼ _0◌̥ _v◌̬ _~◌̃ _=◌̩ _^◌̯ _d◌̪ _t◌̤ _k◌̰ _}◌̚
    _Gˠ _?\ˤ :\ˑ b_<ɓ d_<ɗ g_<ɠ d`ɖ l`ɭ n`ɳ r`ɽ s`ʂ t`ʈ z`ʐ r\`ɻ h\ɦ j\ʝ l\ɺ p\ɸ r\ɹ s\ɕ v\ʋ x\ɧ z\ʑ B\ʙ G\ɢ
    H\ʜ I\ᵻ J\ɟ K\ɮ L\ʟ M\ɰ N\ɴ O\ʘ R\ʀ U\ᵿ X\ħ @\ɘ 3\ɞ ?\ʕ |\ǀ !\ǃ =\ǂ
""")
SAMPA_SIGN = re.compile("|".join(map(re.escape, sorted(SAMPA, key=len, reverse=True))))
TO_SAMPA = str.maketrans({sign: name for name, sign in SAMPA.items()} | {"ɡ": "g", "ɚ": "@`"})
# In Praat, a plain letter with one of these after it has that accent, as in `\a~`.
ACCENTS = table("""~◌̃ '◌́ `◌̀ ^◌̂ "◌̈""")
FROM_ARPABET = {name: spellings[0] for name, spellings in IPA_SPELLINGS.items()} | {"DX": "ɾ", "Q": "ʔ"}
FROM_ARPABET |= {name: FROM_ARPABET[usual] for name, usual in TIMIT_VARIANTS.items()}


def without_trigraphs(label: str) -> str:
    def sign(found: re.Match[str]) -> str:
        accented = found[1].isalpha() and found[2] in ACCENTS
        return TRIGRAPHS.get(found[1] + found[2], found[1] + ACCENTS[found[2]] if accented else found[0])

    return re.sub(r"\\(.)(.)", sign, label)


@lru_cache(maxsize=4096)
def in_ipa(label: str, alphabet: Alphabet) -> str:
    """A label in IPA, or nothing if the alphabet has no such phone. Praat's trigraphs count as IPA."""
    if alphabet == "arpabet":
        return FROM_ARPABET.get(plain(label).upper(), "")
    symbol = without_trigraphs(label.strip())
    if alphabet == "sampa":
        symbol = SAMPA_SIGN.sub(lambda found: SAMPA[found[0]], symbol)
    return symbol if sounds_of(symbol) else ""


def respelt(label: str, alphabet: Alphabet) -> str:
    """An ARPAbet phone in IPA or SAMPA. Any other label stays as it is."""
    symbol = in_ipa(label, "arpabet") if label.isupper() else ""
    return (symbol.translate(TO_SAMPA) if alphabet == "sampa" else symbol) or label


def alphabet_of(labels: Iterable[str]) -> Alphabet:
    """The alphabet of some phones, which settles what `y`, `S` and `er` mean among them."""
    labels = {label for label in set(labels) if not is_pause(label)}
    others = [label for label in labels if not in_ipa(label, "arpabet")]
    vowels = sum(plain(label) in TIMIT for label in labels)
    if vowels >= max(len(others), 1) or (not others and all(label.isupper() for label in labels)):
        return "arpabet"
    # SAMPA is in ASCII, and of ARPAbet's labels it shares only single letters.
    single = [label for label in labels if label in others or len(label) == 1]
    only_sampa = sum(bool(in_ipa(label, "sampa")) and not in_ipa(label, "ipa") for label in single)
    only_ipa = sum(not without_trigraphs(label).isascii() for label in labels)
    return "sampa" if only_sampa > only_ipa and not "".join(labels).isdigit() else "ipa"
