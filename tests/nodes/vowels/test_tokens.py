import csv

import numpy as np
import parselmouth
import pytest

import voxgraph
from voxgraph import Audio, Corpus, Doubt, PipelineError, Segments, Table, Tiers, stage
from voxgraph.testing import check_node
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.vowels.table import vowel_table
from voxgraph_nodes.vowels.tokens import vowel_tokens

PHONES = [(0.1, 0.2, "AH0"), (0.2, 0.3, "B"), (0.3, 0.5, "AW1"), (0.5, 0.6, "sil"), (0.7, 0.9, "aː")]
WORDS = Segments.of([(0.1, 0.5, "about")], 5, "words")


def labels(phones=PHONES, *more, seconds=5):
    return Tiers((Segments.of(phones, seconds), *more))


def tokens_of(audio, tiers, **options):
    return vowel_tokens(audio, tiers, pitch(audio), **options)


def table_of(audio, tiers, **options):
    return vowel_table(Corpus.of([tokens_of(audio, tiers, **options)]))


def test_each_vowel_has_its_word_stress_and_neighbours(speech):
    table = vowel_table(Corpus.of({"x": tokens_of(speech, labels(PHONES, WORDS), points=[50])}, sex=["f"]))
    assert [row[:10] for row in table.rows()] == [
        ("x", "", "f", 1, "about", "AH", "0", "", "B", 0.1),
        ("x", "", "f", 2, "about", "AW", "1", "B", "", 0.3),
        ("x", "", "f", 3, "", "aː", "", "", "", 0.7),
    ]
    assert table["time"] == pytest.approx([0.15, 0.4, 0.8])
    assert table["duration"] == pytest.approx([0.1, 0.2, 0.2])


@pytest.mark.parametrize(
    "word, phones, stress",
    [
        ("Banana", "B AX N AE N AX", "0 1 0"),
        ("banana", "B AH N AA N AH", "0 1 0"),  # every vowel was corrected
        ("banana", "B N AE N AX", "1 0"),  # one was deleted
        ("banana", "b ix n ae n ax", "0 1 0"),
        ("banana", "B AX N AE2 N AX", "0 2 0"),  # the label decides
        ("record", "R EH K ER D", "1 0"),
        ("record", "R AX K AO R D", "0 1"),
        ("well-fed", "W EH L F EH D", "1 1"),
        ("blorf", "B L AO R F", "1"),
        ("blorfing", "B L AO R F IH NG", " "),
        ("香蕉", "AA OW", " "),
        ("Banane", "b a n ˈaː n ə", " 1 "),
        ("banana", "b a n a n a", "  "),  # as in Spanish
    ],
)
def test_stress_is_the_labels_or_else_the_lexicons(speech, word, phones, stress):
    spans = [(n / 10, (n + 1) / 10, phone) for n, phone in enumerate(phones.split())]
    table = table_of(speech, labels(spans, Segments.of([(0, 1, word)], 5, "words")), points=[50])
    assert table["stress"].tolist() == stress.split(" ")


@pytest.mark.parametrize("note", ["[laughs]", "{LG}", "<cough>", "((about))"])
def test_a_note_gives_no_vowels(speech, note):
    table = table_of(speech, labels(PHONES, Segments.of([(0.1, 0.5, note)], 5, "words")), points=[50])
    assert table["vowel"].tolist() == ["aː"]


def test_the_aligners_confidence_is_that_of_the_vowels_word(speech, reading):
    spoken = [span for span in reading["words"] if span[2]]
    rows = [(*span, n / 100 + 0.095) for n, span in enumerate(spoken)]
    words = Table.of(("start", "end", "word", "confidence"), rows)
    table = table_of(speech, reading, aligned_words=words)
    for time, confidence in zip(table["time"], table["confidence"]):
        assert [confidence] == [row[3] for row in rows if row[0] < time < row[1]]
    assert set(table["word"][table["doubt"] == "poor alignment"]) == {spoken[0][2]}
    assert np.isnan(table_of(speech, reading)["confidence"]).all()


@pytest.mark.parametrize("level, doubt", [(0, "missing formant"), (0.1, "no voicing")])
def test_silence_and_noise_are_doubted_and_not_normalised(reading, level, doubt):
    table = table_of(Audio(np.random.default_rng(0).normal(0, level, 80_000), 16000), reading)
    assert set(table["doubt"]) == {doubt}
    assert np.isnan([table["f1_lobanov"], table["f1_nearey"]]).all()


def test_one_ceiling_gives_praats_tracks_under_a_running_median(speech, reading):
    table = table_of(speech, reading, ceiling_hz=5500)
    sound = parselmouth.Sound(speech.samples.astype(float), speech.rate)
    f0, tracks = sound.to_pitch(0.01), sound.to_formant_burg(0.001)
    theirs = [f0.get_value_at_time(time) for time in table["time"]]
    assert np.isclose(table["f0_hz"], theirs, rtol=0.002, equal_nan=True).mean() > 0.97
    times = table["time"] + np.outer([-0.075, 0, 0.075], table["duration"])
    for n in (1, 2, 3):
        theirs = np.median(np.vectorize(tracks.get_value_at_time)(n, times), axis=0)
        assert np.isclose(table[f"f{n}_hz"], theirs, rtol=0.02).mean() > 0.9
        theirs = np.median(np.vectorize(tracks.get_bandwidth_at_time)(n, times), axis=0)
        assert np.isclose(table[f"b{n}_hz"], theirs, rtol=0.2).mean() > 0.8


def test_a_longer_vocal_tract_gets_a_lower_ceiling(speech, reading):
    """Played slower, the same voice has every formant at 80% of its height."""
    slow = labels([(start / 0.8, end / 0.8, label) for start, end, label in reading["phones"]], seconds=6.25)
    both = [tokens_of(speech, reading), tokens_of(Audio(speech.samples, 0.8 * speech.rate), slow)]
    table = vowel_table(Corpus.of(both, speaker=["short", "long"]))
    short, long = (table.take(table["speaker"] == name) for name in ("short", "long"))
    assert long["ceiling_hz"] / short["ceiling_hz"] == pytest.approx(0.8, abs=0.06)
    assert np.nanmedian(long["f2_hz"] / short["f2_hz"]) == pytest.approx(0.8, abs=0.01)
    pooled = vowel_table(Corpus.of(both, speaker=["one", "one"]))
    assert len(set(pooled["ceiling_hz"])) == 1


def test_a_points_formants_do_not_depend_on_the_other_points(speech, reading):
    usual, other = table_of(speech, reading), table_of(speech, reading, points=[90, 50, 33])
    assert other["percent"][:4].tolist() == [90, 50, 33, 90]
    assert other["f2_hz"][1::3] == pytest.approx(usual["f2_hz"][2::5], rel=1e-3)


def test_timits_women_get_higher_ceilings_than_its_men(data):
    with (data / "timit/manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    found = []
    for path in (data / "timit" / row["path"] for row in rows):
        phones = voxgraph.load(path.with_suffix(".phn"), Tiers)
        found.append(tokens_of(voxgraph.load(path, Audio), phones))
    table = vowel_table(Corpus.of(found, speaker=[row["speaker"] for row in rows]))
    women = np.char.find(table["speaker"], "-f") > 0
    assert table["ceiling_hz"][women].min() > table["ceiling_hz"][~women].max()


def test_unknown_vowels_are_listed_until_they_are_named(speech):
    own = labels([(0.5, 0.7, "V#1")])
    with pytest.warns(Doubt) as doubts:
        assert len(table_of(speech, own)) == 0
    assert ["not understood: V#1" in str(doubts[0].message), "no known vowel" in str(doubts[1].message)] == [
        True
    ] * 2
    assert list(table_of(speech, own, vowels=["V#1"], points=[50])["vowel"]) == ["V#1"]


def test_a_point_too_near_the_edge_is_missing(speech):
    table = table_of(speech, labels([(0, 0.1, "a")]), points=[0, 100])
    assert np.isnan(table["f1_hz"]).tolist() == [True, False]


def test_flags_labels_of_a_shorter_recording(speech):
    with pytest.warns(Doubt, match=r"lasts 1\.00 s, and the recording 5\.00 s"):
        tokens_of(speech, labels(seconds=1))


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
def test_labels_that_state_no_length_may_end_early(speech):
    assert len(tokens_of(speech, labels([(0.5, 1, "a")], seconds=1)).table) == 1


def test_refuses_labels_of_a_longer_recording(speech):
    with pytest.raises(ValueError, match="Are these its labels"):
        tokens_of(speech, labels([(8, 9, "a")]))


def test_refuses_no_points_and_points_outside_the_vowel(speech):
    with pytest.raises(PipelineError, match="points is from 0 to 100"):
        stage("vowel_tokens", points=[120])
    with pytest.raises(ValueError, match="percentages"):
        tokens_of(speech, labels(), points=[])


def test_conforms(speech):
    check_node(vowel_tokens, speech, labels(), pitch(speech))
    check_node(vowel_table, Corpus.of([tokens_of(speech, labels())]))
