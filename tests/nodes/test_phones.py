import pytest

from voxgraph_nodes.phones import is_pause, is_vowel, not_understood, phones_in, plain, read_phones
from voxgraph_nodes.phones.alphabets import TRIGRAPHS, without_trigraphs

VOWELS = "AA AH0 ER1 oy ax-h axr ix ux a iː ˈɑː əʊ aɪ ɚ ɛ̃ ã ɔj øː yː ɜːr a: a͡ɪ @ A: ja"
CONSONANTS = "B HH Y y W el em en eng epi dx q h# sil ʃ t͡ʃ ŋ ɹ j n̩ ç 0 2"


@pytest.mark.parametrize("label", VOWELS.split())
def test_vowels_of_arpabet_timit_and_ipa(label):
    assert is_vowel(label)


@pytest.mark.parametrize("label", [*CONSONANTS.split(), ""])
def test_other_labels(label):
    assert not is_vowel(label)


def test_named_vowels_add_to_the_known_and_keep_their_case():
    assert [is_vowel(label, ["@", "V", "y"]) for label in ("@", "V", "y", "aa", "v")] == [1, 1, 1, 1, 0]


def test_spellings_of_one_vowel_compare_equal():
    assert plain("aa1") == plain(" AA") != plain("AO1")
    assert plain("a\u0303") == plain("\u00e3")


def test_pauses():
    assert [is_pause(label) for label in ("", " ", "sil", "h#", "SP", "s", "p")] == [1, 1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("labels", "in_ipa"),
    [
        ("y uw s er", "j u s ɚ"),
        ("Y UW1 S AH0", "j u s ʌ"),
        ("t y", "t y"),
        ("y t ə r q", "y t ə r q"),
        ("S Y t s @ 6 2: 9 N", "ʃ ʏ t s ə ɐ øː œ ŋ"),
        (r"r\ { t_h s` J\ b_<", "ɹ æ tʰ ʂ ɟ ɓ"),
        (r"\sw t\^h a\:f y \o~", "ə tʰ aː y o\u0303"),
        ("m a1 m a4", "m a1 m a4"),
        ("ʃ y ə AY1 S", "ʃ y ə aɪ s"),
        ("h OY t 6", "h ɔʏ t ɐ"),
    ],
)
def test_the_alphabet_is_judged_from_all_the_labels(labels, in_ipa):
    assert [phone.ipa for phone in phones_in(labels.split())] == in_ipa.split()


@pytest.mark.parametrize(
    ("manner", "voiced", "labels"),
    [
        ("stop", False, "p kʰ ʔ q t̪ k͡p kʼ d̥ cʷ"),
        ("stop", True, "b g ɡ ɓ ɖ dʲː"),
        ("affricate", False, "ts t͡ʃ ʧ pf ʈʂʰ t͡ɬ"),
        ("fricative", False, "ç c\u0327 x ɬ ħ h"),
        ("nasal", True, "ɲ ŋ͡m n̩"),
        ("vowel", True, "y ø ã aj ɔ̃ː a˥˩ é ɚ"),
        ("vowel", False, "i̥"),
    ],
)
def test_manner_and_voicing_are_those_of_the_chart(manner, voiced, labels):
    assert {(phone.manner, phone.voiced) for phone in phones_in(labels.split())} == {(manner, voiced)}


@pytest.mark.parametrize("labels", ["AA1 AA2 AA0 AA", "ˈɑ ˌɑ AA0 ɑ", '"A %A AA0 A', r"\'1\as \'2\as AA0 \as"])
def test_stress_is_read_in_each_alphabet(labels):
    phones = phones_in(labels.split())
    assert [phone.stress for phone in phones] == ["1", "2", "0", ""]
    assert phones[0].label == phones[1].label == phones[3].label


def test_labels_that_are_not_phones_are_listed():
    labels = ["ə", "t", "ʃ", "sil", "", "<unk>", "noise", "?", "X", "ж", "42", r"\zz"]
    assert not_understood(labels) == ["42", "<unk>", "?", "X", r"\zz", "noise", "ж"]
    assert list(read_phones(labels)) == ["ə", "t", "ʃ"]


def test_trigraphs_are_read_as_praat_reads_them():
    praat = pytest.importorskip("parselmouth.praat")
    text = " ".join(f"\\{name}" for name in TRIGRAPHS)
    grid = praat.call("Create TextGrid", 0, 1, "phones", "")
    praat.call(grid, "Set interval text", 1, 1, text)
    praat.call(grid, "Convert to Unicode")
    pairs = zip(praat.call(grid, "Get label of interval", 1, 1).split(), without_trigraphs(text).split())
    assert [(theirs, ours) for theirs, ours in pairs if theirs != ours] == []
