import warnings
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import voxgraph
from voxgraph import Corpus, Doubt, Recording, Transcript
from voxgraph.testing import check_node, noise
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.borrowing import lacking_phones, mixing_weights
from voxgraph_nodes.acoustic.bundled import english_model
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import Utterance, look_up_words
from voxgraph_nodes.acoustic.timing.mismatch import flag_mismatch
from voxgraph_nodes.acoustic.timing.phone_path import Agreement, PhonePath
from voxgraph_nodes.acoustic.training.guidance import GuidedModel, first_model, keep_guidance
from voxgraph_nodes.phones import respelt

CEPSTRA = voxgraph.stage("parts/hmm-cepstra.yaml")
# English as if it were a foreign language, with sounds that the model has never heard.
FOREIGN = {"R": "ɾ", "T": "t̪", "D": "ɖ", "HH": "x", "SH": "ɕ", "EY": "eː", "OW": "oː", "UW": "y", "AE": "a"}
SPELLINGS = {
    "ipa": lambda phone: FOREIGN.get(phone, respelt(phone, "ipa")),
    "sampa": lambda phone: respelt(phone, "sampa"),
    "praat": lambda phone: respelt(phone, "ipa").replace("ə", r"\sw").replace("ɪ", r"\ic"),
}


@pytest.fixture(scope="module")
def sentence(reading, demo_words):
    end = round(demo_words.starts[12] * reading.rate)
    return Recording(
        reading.samples[:end], reading.rate, transcript=Transcript(" ".join(demo_words.labels[:12]))
    )


@pytest.fixture(scope="module")
def english(sentence):
    return align(sentence)


def entries(english, spell=SPELLINGS["ipa"]):
    pairs = zip(english.words["word"], english.words["phones"])
    return [(word, [spell(phone) for phone in phones.split()]) for word, phones in pairs]


@pytest.mark.parametrize(
    ("phone", "nearest"),
    [
        ("ts", "T T S"), ("ɲ", "NG NG NG"), ("ʂ", "SH SH SH"), ("ɓ", "B B B"), ("q", "K K K"), ("β", "V V V"),
        ("aɪ", "AY AY AY"), ("ɫ", "L L L"), ("ʈʂʰ", "CH CH SH"), ("ʏ", "IH IH IH"), ("ɱ", "M M M"),
    ],
)  # fmt: skip
def test_each_state_borrows_most_from_the_sound_that_a_phonetician_would_choose(phone, nearest):
    labels = english_model().labels
    weights = mixing_weights([phone], labels)
    assert np.allclose(weights.sum(axis=1), 1)
    for state, name in enumerate(nearest.split()):
        assert weights[state, 3 * labels.index(name) + state] == weights[state, :-1].max()


@pytest.mark.parametrize("alphabet", SPELLINGS)
def test_another_alphabet_aligns_as_english_does_and_is_written_back(sentence, english, alphabet):
    spell = SPELLINGS[alphabet]
    found = align(sentence, lexicon=Lexicon.of(entries(english, spell)))
    assert found.phones.labels == tuple(map(spell, english.phones.labels))
    assert np.mean(np.abs(found.phones.starts - english.phones.starts) < 0.02) > 0.85
    assert not len(found.guesses)


@pytest.mark.parametrize(("between", "script"), [(" | ", "Cyrillic"), (" ", "Latin")])
def test_a_phones_column_needs_no_lexicon(sentence, english, between, script):
    runs = [" ".join(phones) for _, phones in entries(english)]
    text = Transcript("слово, " * len(runs)) if script == "Cyrillic" else sentence.transcript
    given = replace(sentence, transcript=text, columns={"phones": between.join(runs)})
    assert list(voxgraph.run("align", audio=given)["words"]["phones"]) == runs


@pytest.mark.parametrize("alphabet", ["ipa", "sampa"])
def test_a_word_that_a_foreign_lexicon_lacks_is_a_flagged_guess_in_its_alphabet(sentence, english, alphabet):
    (word, phones), *rest = entries(english, lambda phone: respelt(phone, alphabet))
    with pytest.warns(Doubt, match=f"read as English: {word}\\."):
        found = align(sentence, lexicon=Lexicon.of(rest))
    assert list(zip(found.guesses["word"], found.guesses["phones"])) == [(word, " ".join(phones))]


@pytest.mark.parametrize(
    "text",
    [
        "Der Lappen liegt auf dem Eisschrank",
        "Je voudrais une baguette s'il vous plaît",
        "Mi abuela tiene tres perros",
    ],
)
def test_another_language_with_no_lexicon_is_flagged(sentence, text):
    with pytest.warns(Doubt, match="may not be English.* lexicon=FILE"):
        look_up_words(sentence, text=text)


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
@pytest.mark.parametrize(
    "text",
    [
        "Blorfing",
        "heed hid hayed head had hod hawed hoed hood",
        "Then Zorblat and Quindlewick went home to see how their mother was",
    ],
)
def test_a_few_unknown_words_are_no_sign_of_another_language(sentence, text):
    assert any(word.guessed for word in look_up_words(sentence, text=text)[0].words)


def test_labels_that_are_not_understood_are_listed(sentence, english):
    (word, phones), *rest = entries(english)
    with pytest.warns(Doubt, match=r"not understood, and were taken for any sound: ж\."):
        found = align(sentence, lexicon=Lexicon.of([(word, ["ж", *phones[1:]]), *rest]))
    assert found.phones.labels[0] == "ж"
    with pytest.raises(ValueError, match=r"not understood: д ж\."):
        align(sentence, text="да", lexicon=Lexicon.of([("да", ["д", "ж", "a"])]))


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_a_word_that_is_not_understood_has_a_low_confidence_and_spares_the_others(sentence, english):
    known = entries(english)
    word = max(known, key=lambda entry: len(entry[1]))[0]
    odd = [(own, ["ж"] * len(phones) if own == word else phones) for own, phones in known]
    before, after = (align(sentence, lexicon=Lexicon.of(each)).words for each in (known, odd))
    is_odd = after["word"] == word
    assert after["confidence"][is_odd].max() <= 0.25 < before["confidence"][is_odd].min()
    assert np.median(np.abs(after["confidence"] - before["confidence"])) < 0.02


def test_noise_does_not_pass_for_a_foreign_text(sentence, english):
    with pytest.warns(Doubt, match="does not match"):
        align(noise(sentence.duration), sentence.transcript, lexicon=Lexicon.of(entries(english)))


@pytest.mark.parametrize(("agreements", "flagged"), [((0.9, 0.05, 0.9), False), ((0.02, 0.7, 0.02), True)])
def test_a_lone_word_is_judged_by_its_phones_and_not_by_its_longest(agreements, flagged):
    times, edges = np.arange(0.005, 0.5, 0.01), np.array([0, 0.08, 0.42, 0.5])
    frames = Agreement(times, times, np.repeat(agreements, [8, 34, 8]))
    mean = np.mean(agreements, keepdims=True)
    path = PhonePath(Utterance(0, 8000, ()), ("t", "y", "s"), np.zeros(3, int), edges, mean, frames, False)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        flag_mismatch([path], 16000, least=0.4)
    assert bool(caught) == flagged


def test_training_on_one_repeated_sentence_leaves_each_phone_on_its_own_sound(sentence, english, tmp_path):
    hiss = [
        noise(sentence.duration + 1, seed=seed, level=0.001).samples[: len(sentence.samples)]
        for seed in range(4)
    ]
    takes = Corpus.of([replace(sentence, samples=sentence.samples + own) for own in hiss])
    options = {"first.model.rounds": 1, "first.words.width": 8}
    voxgraph.run("train-acoustic", audio=takes, lexicon=Lexicon.of(entries(english)), out=tmp_path, **options)
    model = voxgraph.load(tmp_path / "model.npz", AcousticModel)
    assert isinstance(model, GuidedModel)
    found = align(next(iter(takes)), model=model).phones
    assert np.mean(np.abs(found.starts - english.phones.starts) < 0.03) > 0.75


@pytest.mark.parametrize("kind", ["true", "unknown", "misleading"])
def test_only_symbols_that_the_bundled_model_hears_are_guided_by_it(sentence, english, kind):
    names = sorted(set(english.phones.labels))
    spell = {
        "true": SPELLINGS["ipa"],
        "unknown": lambda phone: f"<{phone}>",
        "misleading": lambda phone: respelt(names[names.index(phone) - 7], "ipa"),
    }[kind]
    takes = Corpus.of([sentence])
    start = check_node(first_model, takes, Lexicon.of(entries(english, spell)), features=CEPSTRA, passes=1)
    assert isinstance(check_node(keep_guidance, start, start, takes), GuidedModel) == (kind == "true")


def test_an_mfa_dictionary_is_read_as_it_is_with_its_clitics(tmp_path):
    lines = [
        "<unk>\t0.99\t0.3\t1.7\t0.9\tspn",
        "l'\t0.99\t0.01\t1.0\t1.0\tl",
        "hôtel\t0.99\t0.2\t1.1\t0.9\to t ɛ l",
    ]
    (tmp_path / "french_mfa.dict").write_text("\n".join(lines), encoding="utf-8")
    lexicon = voxgraph.load(tmp_path / "french_mfa.dict", Lexicon)
    (utterance,) = look_up_words(noise(), lexicon=lexicon, text="L’hôtel <unk>")
    assert [word.pronunciations for word in utterance.words] == [(("l", "o", "t", "ɛ", "l"),)]


def test_one_foreign_sound_in_an_english_lexicon_is_borrowed_alone(sentence, english):
    found = align(sentence, lexicon=Lexicon.of(entries(english, lambda phone: {"T": "ʈ"}.get(phone, phone))))
    assert "ʈ" in found.phones.labels
    assert np.abs(found.phones.starts - english.phones.starts).max() < 0.03


def test_a_model_in_ipa_does_not_read_another_language_s_letters_as_arpabet():
    assert lacking_phones(["S", "a", "y"], ("a", "j", "s", "ə", "sil")) == ["S", "y"]


WORD_LIST = [("Zahn", "ˈt͡saːn", "t͡s ˈaː n"), ("ndapa", "ⁿdá.pʰa˥˩", "ⁿd á pʰ a˥˩"), ("ich", "ʔɪç", "ʔ ɪ ç")]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{0}\t{1}"),
        ("", "{0} /{1}/"),
        ("", "{0},[{2}]"),
        ("No.;Lexeme;IPA (broad);Gloss\n", "1;{0};{1};a b"),
    ],
)
def test_a_linguists_word_list_is_a_lexicon(tmp_path, header, line):
    (tmp_path / "list.csv").write_text(header + "\n".join(line.format(*row) for row in WORD_LIST), "utf-8")
    lexicon = voxgraph.load(tmp_path / "list.csv", Lexicon)
    assert [" ".join(*lexicon[word]) for word, _, _ in WORD_LIST] == [phones for _, _, phones in WORD_LIST]


@pytest.mark.parametrize("above", [[], [["Survey of 2026"], ["Word", "Phonetic"]]])
def test_a_word_list_may_be_a_workbook(tmp_path, above):
    book = openpyxl.Workbook()
    for row in above + WORD_LIST:
        book.active.append(row[:2])
    book.save(tmp_path / "list.xlsx")
    lexicon = voxgraph.load(tmp_path / "list.xlsx", Lexicon)
    assert dict(lexicon) == {word.lower(): tuple(phones.split()) for word, _, phones in WORD_LIST}


@pytest.mark.parametrize(
    "text", ["one one\ntwo two\n", "ei aɪ\n", "ei aɪ\nda d aː\n<noise> [noise]\n", "一 一\n二 二\n"]
)
def test_units_of_the_users_own_are_not_split(tmp_path, text):
    (tmp_path / "units.txt").write_text(text, "utf-8")
    listed = {word: tuple(phones) for word, *phones in map(str.split, text.splitlines())}
    assert dict(voxgraph.load(tmp_path / "units.txt", Lexicon)) == listed


def test_a_word_list_may_have_phrases_and_gaps(tmp_path):
    (tmp_path / "list.csv").write_text("Word,IPA\nim Bett,/ɪm bɛt/\nHund,\nja,/ja/\n", "utf-8")
    lexicon = voxgraph.load(tmp_path / "list.csv", Lexicon)
    assert dict(lexicon) == {"im": ("ɪ", "m"), "bett": ("b", "ɛ", "t"), "ja": ("j", "a")}


def test_a_list_of_ipa_alone_gives_each_word_its_own_sounds(tmp_path):
    (tmp_path / "list.txt").write_text("ʔɪç\nja\n", "utf-8")
    assert dict(voxgraph.load(tmp_path / "list.txt", Lexicon)) == {"ʔɪç": ("ʔ", "ɪ", "ç"), "ja": ("j", "a")}


def test_a_phones_column_needs_no_spaces_inside_its_words(sentence, english):
    words = ["".join(phones) for _, phones in entries(english)]
    given = replace(sentence, columns={"phones": f"/{' '.join(words)}/"})
    found = voxgraph.run("align", audio=given)["words"]
    assert [phones.replace(" ", "") for phones in found["phones"]] == words
    assert np.abs(found["start"] - english.words["start"]).max() < 0.06
