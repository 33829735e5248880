import runpy
from contextlib import nullcontext
from dataclasses import replace
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, Doubt, PipelineError, RunError, Segments, Table, Transcript
from voxgraph.testing import check_node, noise, silence, tone
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.bundled import english_lexicon, english_model, stressed_lexicon
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.pronunciation.advice import advice_on
from voxgraph_nodes.acoustic.pronunciation.british import british
from voxgraph_nodes.acoustic.pronunciation.feedback import advise
from voxgraph_nodes.acoustic.pronunciation.grades import pronounce
from voxgraph_nodes.acoustic.pronunciation.reading import find_said_words
from voxgraph_nodes.acoustic.pronunciation.rivals import best_between
from voxgraph_nodes.acoustic.pronunciation.sounds import CONSONANTS, VOWELS, arpabet
from voxgraph_nodes.acoustic.pronunciation.stress import word_stress
from voxgraph_nodes.acoustic.pronunciation.summary import summarise_reading
from voxgraph_nodes.acoustic.pronunciation.target import expect_sounds
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import look_up_words
from voxgraph_nodes.acoustic.timing.scoring import score_states
from voxgraph_nodes.acoustic.training.grading import fit_grader
from voxgraph_nodes.acoustic.training.planting import confusions_of

ROOT = Path(__file__).parents[3]


def marked(audio, text, **words):
    """`pronounce`, with some words expected to be said in another way."""
    lexicon = Lexicon.of((word, phones.split()) for word, phones in words.items()) if words else None
    return voxgraph.run("pronounce", audio=audio, text=text, lexicon=lexicon)


def faults_in(result, word):
    return [row[4:7] for row in result["faults"].rows() if row[3] == word]


def word_score(result, word):
    return result["words"]["score"][result["words"]["word"] == word].item()


@pytest.fixture(scope="module")
def text(reading):
    return reading.transcript.text


def test_the_search_among_rivals_agrees_with_brute_force():
    fits = np.random.default_rng(0).normal(size=(20, 3, 3)).astype(np.float32)
    first, last, starts, stops = np.array([[0, 2], [1, 2], [3, 9], [12, 16]])

    def best(window, middle):
        paths = []
        for skipped, kept in np.ndindex(3, 3):
            states = [(k, first[window]) for k in range(skipped, 3)] + middle
            states += [(k, last[window]) for k in range(kept + 1)]
            for cuts in combinations(range(starts[window] + 1, stops[window]), len(states) - 1):
                edges = [starts[window], *cuts, stops[window]]
                paths.append(sum(fits[a:b, k, p].sum() for a, b, (k, p) in zip(edges, edges[1:], states)))
        return max(paths)

    middles = [*([(k, phone) for k in range(3)] for phone in range(3)), []]
    expected = [[best(window, middle) for middle in middles] for window in range(2)]
    np.testing.assert_allclose(best_between(fits, first, last, starts, stops), expected, atol=1e-4)


def test_a_natives_reading_passes_and_is_heard_as_expected(reading, text):
    scores = marked(reading, text)["scores"]
    right = scores["score"] >= 0.5
    assert right.mean() > 0.97
    assert list(scores["heard"][right]) == list(scores["phone"][right])


def test_one_wrong_sound_fails_its_word_and_is_named(reading, text):
    swaps = [
        ("hot", "hit", ("wrong", "IH", "AA")),
        ("boys", "bees", ("wrong", "IY", "OY")),
        ("grass", "glass", ("wrong", "L", "R")),
        ("car", "tar", ("wrong", "T", "K")),
        ("home", "hope", ("wrong", "P", "M")),
        ("park", "spark", ("missing", "S", "sil")),
    ]
    for said, asked, _ in swaps:
        text = text.replace(said, asked)
    result = marked(reading, text)
    assert sum(word_score(result, asked) < 0.5 for _, asked, _ in swaps) >= 5
    assert sum(faults_in(result, asked) == [fault] for _, asked, fault in swaps) >= 4


def test_an_added_sound_fails_its_word_and_is_named(reading, text):
    result = marked(reading, text.replace("boys", "boy"))
    assert faults_in(result, "boy") in ([("added", f"added {phone}", phone)] for phone in "SZ")
    assert word_score(result, "boy") < 0.5


@pytest.mark.parametrize(
    ("place", "extra"), [(0, "Listen everybody"), (9, "fresh green"), (37, "round every morning " * 30)]
)
def test_just_the_words_that_were_not_said_score_0(reading, text, place, extra):
    words, count = text.split(), len(extra.split())
    longer = " ".join([*words[:place], extra, *words[place:]])
    with pytest.warns(Doubt, match="only 37 of") if count > 37 else nullcontext():
        result = marked(reading, longer)
    scores, unsaid = result["words"]["score"], slice(place, place + count)
    assert not scores[unsaid].any()
    np.testing.assert_array_equal(np.delete(scores, unsaid), marked(reading, text)["words"]["score"])
    assert result["summary"]["unsaid_words"] == count
    assert len(result["alignment"]["words"]) == len(words)


def test_a_long_reading_may_skip_a_sentence_and_stop_early(reading, text):
    audio, extra = Audio(np.tile(reading.samples, 5), reading.rate), "Nobody reads this short sentence. "
    result = marked(audio, f"{text} " * 4 + extra + f"{text} " + extra * 20)
    assert list(result["faults"]["word"][result["faults"]["fault"] == "unsaid"]) == extra[:-2].split() * 21


def test_each_utterance_of_a_tier_is_scored(reading, text):
    first, second = text.split(". ")
    turn = align(reading).words["start"][len(first.split())] - 0.05
    tier = Segments.of([(0, turn, first + " yesterday"), (turn, reading.duration, second)], reading.duration)
    words = voxgraph.run("pronounce", audio=reading, transcript=Transcript(text, tier))["words"]
    assert list(words["word"][words["score"] == 0]) == ["yesterday"]
    assert np.mean(words["score"] > 0.5) > 0.8


@pytest.mark.parametrize(
    "sound",
    [silence(3), noise(3), noise(3, level=1e-3), tone(200, 3)],
    ids=["silence", "hiss", "faint", "tone"],
)
def test_sound_that_is_not_speech_passes_no_word(sound):
    with pytest.warns(Doubt):
        result = marked(sound, "She had your dark suit in greasy wash water all year")
    assert result["scores"]["score"].mean() < 0.2
    assert result["words"]["score"].max() < 0.5


def test_a_model_with_no_grader_also_fails_the_wrong_sound_and_few_others(reading, text):
    model = replace(english_model(), grader=None)
    scores = voxgraph.run("pronounce", audio=reading, text=text.replace("half", "hash"), model=model)[
        "scores"
    ]
    assert "SH" in scores["phone"][scores["score"] < 0.5]
    assert np.mean(scores["score"] < 0.5) < 0.06


def test_a_grader_of_the_first_release_gives_the_scores_that_it_gave(reading):
    model = voxgraph.load(ROOT / "tests/stored/format-1/acoustic.npz", voxgraph.Model)
    model = replace(model, grader=Network.random(10 + 2 * len(model.labels), 8, 2, ((0,), (-1, 0, 1))))
    scores = pronounce(reading, reading.tiers, model).scores["score"][::12]
    np.testing.assert_allclose(scores, [0.455, 0.5, 0.454, 0.465, 0.5, 0.481, 0.45, 0.5, 0.47], atol=0.001)


def test_a_grader_learns_wrong_sounds_where_no_listener_marked_one(reading, text):
    phones = align(reading).phones.labels
    rated = replace(reading, columns={"phones": " ".join(phones), "scores": "2 " * len(phones)})
    natives = Corpus.of([replace(reading, samples=reading.samples * gain) for gain in (0.9, 0.8, 0.7)])
    model = check_node(fit_grader, Corpus.of([rated]), None, None, natives, steps=100)
    words = voxgraph.run("pronounce", audio=reading, text=text.replace("grass", "moon"), model=model)["words"]
    assert "moon" in words["word"][words["score"] < 0.5]
    assert np.mean(words["score"] < 0.5) < 0.1


def test_errors_are_planted_among_near_phones_as_often_as_each_is_said():
    model = english_model()
    phones, shares, chances = confusions_of(model.labels[:-1], tuple(model.pairs.sum(axis=1)[:-1]))
    np.testing.assert_allclose(shares @ chances, shares, rtol=0.01)
    likeliest = dict(zip(phones, np.take(phones, chances.argmax(axis=1))))
    assert [likeliest[phone] for phone in ("S", "M", "IY", "L")] == ["Z", "N", "IH", "R"]


def test_misplaced_stress_is_reported_and_fails_the_word(reading, text):
    assert faults_in(marked(reading, text, father="F AA1 DH ER0"), "father") == []
    result = marked(reading, text, father="F AA0 DH ER1")
    assert faults_in(result, "father") == [("stress", "word stress", "")]
    assert '"father" was stressed on syllable 1; make syllable 2' in " ".join(result["faults"]["advice"])
    assert word_score(result, "father") < 0.5


@pytest.mark.parametrize(("word", "misplaced"), [("begin", True), ("biggest", False), ("insult", False)])
def test_stress_comes_from_the_lexicon_which_may_allow_either(word, misplaced):
    sound = Audio(np.concatenate([tone(200, 0.3).samples, 0.1 * tone(150, 0.3).samples]), tone().rate)
    rows = [(0.05, 0.28, 1, word, "IH"), (0.35, 0.42, 1, word, "IH")]
    scores = Table.of(("start", "end", "word_number", "word", "phone"), rows)
    tracks = (voxgraph.stage(name)(sound) for name in ("pitch", "intensity"))
    assert len(check_node(word_stress, scores, *tracks)) == misplaced


def test_the_lexicon_keeps_stress_and_alignment_does_not_show_it():
    assert stressed_lexicon()["about"] == [("AX", "B", "AW1", "T")]
    assert english_lexicon()["insult"] == [("IH", "N", "S", "AH", "L", "T")]
    assert len(english_lexicon().phones) == 40


def test_british_words_lose_their_r_unless_a_vowel_follows():
    own = Lexicon.of([("car", ("K", "AA", "R"))])
    found = look_up_words(noise(), None, None, own, text="car store is 914 hot tunes")
    [utterance] = check_node(expect_sounds, noise(), found, None, own, accent="british")
    ways = [[" ".join(way) for way in word.pronunciations] for word in utterance.words]
    assert ways[:2] == [["K AA R"], ["S T AO", "S T AO R"]]
    assert all(way.startswith("N AY N ") for way in ways[3])
    assert ways[3][0].endswith(" F AO T IY N")
    assert [way[0] for way in ways[4:]] == ["HH OH T", "T Y UW N Z"]


@pytest.mark.parametrize(
    ("accent", "sets", "expected"),
    [
        ("british", ["BATH"], ["AE F T AX", "F AA DH AX", "HH OH T", "K AA"]),
        ("american", ["BATH", "LOT"], ["AA F T ER", "F AA DH ER", "HH OH T", "K AA R"]),
    ],
)
def test_a_set_of_words_may_have_the_other_accents_vowel(accent, sets, expected):
    found = look_up_words(noise(), text="after father hot car")
    [utterance] = expect_sounds(noise(), found, accent=accent, other_sets=sets)
    assert [" ".join(word.pronunciations[0]) for word in utterance.words] == expected


def test_british_words_that_were_left_out_are_said_rightly(data):
    script = runpy.run_path(str(ROOT / "scripts/learn_british.py"))
    words, bare = script["read_britfone"](data / "britfone/britfone.main.3.0.1.csv"), script["bare"]
    tested = filter(script["held_out"], words)
    right = [bare(british(w, stressed_lexicon()[w][0])) in map(bare, words[w]) for w in tested]
    assert np.mean(right) > 0.85


@pytest.mark.parametrize(("name", "own"), [("source", "american"), ("accent", "british")])
def test_a_reader_does_better_against_their_own_accent(demo, text, name, own):
    wrong = {
        accent: voxgraph.run("pronounce", audio=demo / f"{name}.flac", text=text, accent=accent)["summary"]
        for accent in ("american", "british")
    }
    assert 2 * wrong.pop(own)["wrong_share"] < wrong.popitem()[1]["wrong_share"]


@pytest.mark.parametrize(("name", "right"), [("source", False), ("accent", True)])
def test_an_americans_r_is_wrong_in_british_and_an_english_readers_word_is_right(demo, text, name, right):
    result = voxgraph.run("pronounce", audio=demo / f"{name}.flac", text=text, accent="british")
    assert [word_score(result, word) >= 0.5 for word in ("park", "market", "four")] == [right] * 3


def test_an_english_readers_silent_r_is_wrong_in_american(demo, text):
    result = marked(demo / "accent.flac", text)
    assert max(word_score(result, word) for word in ("park", "market", "four")) < 0.5


def test_an_americans_flap_is_a_right_t_or_d_but_no_other_sound(demo, reading, text):
    for phone, right in [("T", True), ("D", True), ("P", False), ("S", False)]:
        result = marked(reading, text, daughter=f"D AO {phone} ER")
        assert (word_score(result, "daughter") > 0.9) == right
    result = voxgraph.run("pronounce", audio=reading, accent="british")
    assert faults_in(result, "daughter")[0] == ("wrong", "T", "D")
    # The English reader's t is no flap, and so is not a d.
    result = marked(demo / "accent.flac", text, water="W AO D AX")
    assert faults_in(result, "water")[0] == ("wrong", "D", "T")


def test_an_accent_that_cannot_be_aimed_at_is_refused(reading):
    with pytest.raises(PipelineError, match="british"):
        voxgraph.run("pronounce", audio=reading, accent="brittish")
    with pytest.raises(RunError, match="this model has its own"):
        model = replace(english_model(), lexicon=english_lexicon())
        voxgraph.run("pronounce", audio=reading, accent="british", model=model)


@pytest.mark.parametrize(
    ("phone", "heard", "sentence"),
    [
        ("IH1", "IY", 'the vowel of "big" sounded like that of "beak"; make it shorter and more relaxed'),
        ("z", "s", 'the z of "zoo" sounded like the s of "see"; let your voice buzz'),
        ("UR", "ER", 'the vowel of "bird" had an r in it; keep your tongue flat, with no r'),
        ("M", "sil", 'the m of "man" was missing; close your lips, and let the air out through your nose'),
        ("EH", "NG", 'the vowel of "bed" was unclear; '),
        ("ʁ", "x", "the sound ʁ sounded like the sound x; listen to it and try again"),
    ],
)
def test_advice_is_in_everyday_words(phone, heard, sentence):
    assert advice_on(phone, heard).startswith(sentence)


def test_every_sound_is_in_its_example_word_and_every_confusion_has_a_tip():
    for phone, sound in (VOWELS | CONSONANTS).items():
        ways = stressed_lexicon()[sound.example]
        ways += [british(sound.example, way) for way in ways]
        assert any(phone in map(arpabet, way) for way in ways), phone
    vague = [pair for pair in permutations(VOWELS | CONSONANTS, 2) if "try again" in advice_on(*pair)]
    assert vague == []


def test_practice_leads_with_the_sound_that_lost_most_and_the_summary_counts():
    rows = [
        (0.0, 0.1, 1, "thin", "TH", "S", 0.3, ""),
        (0.1, 0.3, 1, "thin", "IH", "IY", 0.1, ""),
        (0.7, 0.8, 2, "thaw", "TH", "S", 0.4, ""),
        (0.8, 1.0, 2, "thaw", "AO", "AO", 0.9, "L"),
    ]
    scores = Table.of(("start", "end", "word_number", "word", "phone", "heard", "score", "added"), rows)
    rows = [(0, 0.3, 1, "thin", 0.1), (0.7, 1, 2, "thaw", 0.4)]
    words = Table.of(("start", "end", "word_number", "word", "score"), rows)
    no_stress = Table.of(("word_number", "syllable", "heard", "score"), [])
    no_guesses, no_sounds = Table.of(("word", "phones"), []), Table.of(("start", "end"), [])
    feedback = check_node(advise, scores, words, no_stress, no_guesses, no_sounds)
    assert [row[:3] for row in feedback.practice.rows()] == [
        ("TH", 2, "thin thaw"),
        ("IH", 1, "thin"),
        ("added L", 1, "thaw"),
    ]
    with pytest.warns(Doubt, match="faults in thaw may be due to a restart"):
        restart = Table.of(("start", "end"), [(0.85, 2)])
        assert set(advise(scores, words, no_stress, no_guesses, restart).practice["words"]) == {"thin"}
    varied = Table({**scores.columns, "heard": np.array(["S", "IY", "F", "AO"])})
    assert "was unclear" in advise(varied, words, no_stress, no_guesses, no_sounds).practice["advice"][0]
    assert 'like the s of "see"' in feedback.practice["advice"][0]
    # The high tone lies in the pause, and so is not the reader's.
    parts = [tone(100, 0.35), tone(500, 0.3), tone(200, 0.4)]
    pitch = voxgraph.stage("pitch")(Audio(np.concatenate([part.samples for part in parts]), parts[0].rate))
    summary = check_node(summarise_reading, scores, feedback.faults, pitch)
    names = "wrong_share added_sounds speech_rate_per_s pause_count pause_fraction pitch_range_semitones"
    np.testing.assert_allclose([summary[name] for name in names.split()], [0.75, 1, 2, 1, 0.4, 12], atol=0.01)


def test_the_summary_has_a_row_for_each_recording_beside_the_sheets_columns(demo, tmp_path):
    (tmp_path / "list.csv").write_text(
        f"id,path,week\na,{demo / 'source.flac'},1\nb,{demo / 'source.flac'},2\n"
    )
    voxgraph.run("pronounce", audio=tmp_path / "list.csv", out=tmp_path / "out")
    summary = voxgraph.load(tmp_path / "out/summary.csv", Table)
    assert list(summary["week"]) == [1, 2]
    assert summary["wrong_share"].max() < 0.03


def test_the_words_that_were_said_are_found(reading, text):
    utterances = look_up_words(reading, text=text + " Nothing more")
    found = check_node(find_said_words, reading, utterances, score_states(reading, utterances))
    assert found.said.tolist() == [True] * len(text.split()) + [False] * 2
