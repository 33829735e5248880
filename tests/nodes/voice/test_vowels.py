import csv

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, Doubt, PipelineError, Segments, Tiers, stage
from voxgraph.testing import check_node
from voxgraph_nodes.voice.ceilings import vowel_table
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.voice.vowels import vowel_tokens

PHONES = [(0.1, 0.2, "AH0"), (0.2, 0.3, "B"), (0.3, 0.5, "AW1"), (0.5, 0.6, "sil"), (0.7, 0.9, "aː")]
WORDS = Segments.of([(0.1, 0.5, "about")], 5, "words")


def labels(phones=PHONES, *more, seconds=5):
    return Tiers((Segments.of(phones, seconds), *more))


def tokens_of(audio, tiers, **options):
    return vowel_tokens(audio, tiers, pitch(audio), **options)


@pytest.fixture(scope="module")
def reading(speech, demo):
    tiers = voxgraph.load(demo / "source.TextGrid", Tiers)
    return labels([span for span in tiers["phones"] if span[1] < speech.duration])


def test_each_vowel_has_its_word_stress_and_neighbours(speech):
    table = vowel_table(Corpus.of({"x": tokens_of(speech, labels(PHONES, WORDS), points=[50])}, sex=["f"]))
    assert [row[:10] for row in table.rows()] == [
        ("x", "", "f", 1, "about", "AH", "0", "", "B", 0.1),
        ("x", "", "f", 2, "about", "AW", "1", "B", "", 0.3),
        ("x", "", "f", 3, "", "aː", "", "", "", 0.7),
    ]
    assert table["time"] == pytest.approx([0.15, 0.4, 0.8])


def test_values_are_praats_at_the_same_times(speech, sound, reading):
    table = vowel_table(Corpus.of([tokens_of(speech, reading, ceiling_hz=5500)]))
    f0, tracks = sound.to_pitch(0.01), sound.to_formant_burg(0.001)
    theirs = [f0.get_value_at_time(time) for time in table["time"]]
    assert np.isclose(table["f0_hz"], theirs, rtol=0.002, equal_nan=True).mean() > 0.97
    for n in (1, 2, 3):
        theirs = [tracks.get_value_at_time(n, time) for time in table["time"]]
        assert np.isclose(table[f"f{n}_hz"], theirs, rtol=0.02).mean() > 0.9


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


def test_the_ceiling_does_not_depend_on_the_points(speech, reading):
    usual, one = (tokens_of(speech, reading, **options) for options in ({}, {"points": [33]}))
    assert one.roughness == pytest.approx(usual.roughness, rel=1e-3)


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


def test_unknown_vowels_are_flagged_until_they_are_named(speech):
    sampa = labels([(0.5, 0.7, "@")])
    with pytest.warns(Doubt, match="no known vowel"):
        none = tokens_of(speech, sampa)
    assert len(vowel_table(Corpus.of([none]))) == 0
    assert list(tokens_of(speech, sampa, vowels=["@"], points=[50]).table["vowel"]) == ["@"]


def test_a_point_too_near_the_edge_is_missing(speech):
    tokens = tokens_of(speech, labels([(0, 0.1, "a")]), points=[0, 100], ceiling_hz=5500)
    assert np.isnan(tokens.formants_hz[0, :, 0]).tolist() == [True, False]


def test_flags_labels_of_a_shorter_recording(speech):
    with pytest.warns(Doubt, match=r"lasts 1\.00 s, and the recording 5\.00 s"):
        tokens_of(speech, labels(seconds=1))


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
