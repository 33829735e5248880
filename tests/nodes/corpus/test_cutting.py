from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Audio, Doubt, Recording, Segments, Tiers
from voxgraph.testing import check_node
from voxgraph_nodes.corpus.cutting import cut

SOURCE = Path(voxgraph.__file__).parent / "cli/demo/source.flac"
RAMP = Audio(np.arange(100) / 128, 100)
PHONES = Segments.of([(0, 0.1, "sil"), (0.1, 0.3, "K"), (0.3, 0.6, "AE1"), (0.6, 0.7, " "), (0.7, 1, "T")], 1)
WORDS = Segments.of([(0.1, 1, "cat")], 1, "Words")


def test_each_piece_holds_the_samples_between_its_edges():
    pieces = check_node(cut, RAMP, PHONES)
    assert [(piece.samples * 128).tolist() for piece in pieces] == [
        list(range(*edges)) for edges in [(10, 30), (30, 60), (70, 100)]
    ]
    assert pieces.items[1].columns == {"label": "AE1", "start": "0.3", "end": "0.6"}


@pytest.mark.parametrize("labels", [["AE"], ["AE1", "IY"]])
def test_chosen_labels_keep_the_ids_that_they_have_among_all(labels):
    assert cut(RAMP, PHONES, labels=labels).ids == ["0002-AE1"]


def test_the_tier_is_the_named_one_or_the_phones_or_the_only_one():
    both = Tiers((WORDS, PHONES))
    beside = Recording(RAMP.samples, RAMP.rate, tiers=both, phones=PHONES)
    assert len(cut(beside)) == len(cut(RAMP, both)) == 3
    assert cut(beside, tier="words").ids == cut(beside, Tiers((WORDS,))).ids == ["0001-cat"]


def test_ids_are_distinct_safe_file_names_in_time_order():
    labels = ["../x", "a/b", "E", "e", "CON", "?", "ʃː", "long " * 99, "a\nb."] * 1200
    spans = [(n / 100, (n + 1) / 100, label) for n, label in enumerate(labels)]
    pieces = cut(Audio(np.zeros(len(labels)), 100), Segments.of(spans, len(labels) / 100))
    assert pieces.column("label") == [label.strip() for label in labels]
    assert pieces.ids == sorted(pieces.ids)
    assert len({id.casefold() for id in pieces.ids}) == len(labels)
    assert all(len(id) < 40 and not set(id) & set('./\\?\n :"') for id in pieces.ids)


@pytest.mark.parametrize(
    ("segments", "options", "cause"),
    [
        (None, {}, "has no labels"),
        (PHONES, {"tier": "words"}, "no tier 'words', only: phones"),
        (Tiers((WORDS, replace(WORDS, name="notes"))), {}, "The tiers are: Words, notes"),
        (replace(PHONES, ends=PHONES.starts, points=True), {}, "marks points"),
    ],
)
def test_what_cannot_be_cut_is_refused(segments, options, cause):
    with pytest.raises(ValueError, match=cause):
        cut(RAMP, segments, **options)


def test_no_pieces_and_labels_of_a_longer_recording_are_flagged():
    with pytest.warns(Doubt, match="is labelled ae"):
        assert not len(cut(RAMP, PHONES, labels=["ae"]))
    with pytest.warns(Doubt, match="Are they its own"):
        assert cut(Audio(RAMP.samples[:50], 100), PHONES).column("end") == ["0.3", "0.5"]


def test_a_pipeline_writes_a_file_for_each_word(bench):
    pipeline = bench.pipeline("words: {use: cut, audio: $audio, tier: words}", inputs="audio: Recording")
    voxgraph.run(pipeline, audio=SOURCE, out="out")
    said = [word for word in voxgraph.load(SOURCE.with_suffix(".TextGrid"), Tiers)["words"] if word[2]]
    lengths = [soundfile.info(path).duration for path in sorted(Path("out").rglob("*.wav"))]
    assert lengths == pytest.approx([end - start for start, end, _ in said], abs=1e-4)
