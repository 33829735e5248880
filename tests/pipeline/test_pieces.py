"""A node may return a corpus for each item of a corpus."""

from pathlib import Path

import numpy as np
import pytest

from voxgraph import Audio, Corpus, Doubt, Item, RunError

SOUNDS = Corpus.of(
    {"a": Audio(np.array([1, 2, 3]) / 8, 8000), "b": Audio(np.array([4, 5]) / 8, 8000)},
    speaker=["ann", "bob"],
)
CUT = "pieces: {use: toy_samples, audio: $audio}"
WORKERS = pytest.mark.parametrize("executor", [None, "processes"])


def levels(corpus):
    return {item.id: item.value.samples[0] * 8 for item in corpus.items}


@WORKERS
def test_pieces_are_written_below_their_recording_and_inherit_its_columns(bench, executor):
    pipeline = bench.pipeline(
        CUT,
        "peaks: {use: toy_peak, audio: $pieces}",
        "whole: {use: toy_peak, audio: $audio}",
        outputs="[pieces, peaks, whole]",
    )
    result = bench.run(pipeline, audio=SOUNDS, out="out", executor=executor)
    assert levels(result["pieces"]) == {"a/0": 1, "a/1": 2, "a/2": 3, "b/0": 4, "b/1": 5}
    assert bench.table("out/peaks.csv")[3] == {"id": "b/0", "peak": "0.5", "speaker": "bob", "place": "0"}
    assert [row["id"] for row in bench.table("out/whole.csv")] == ["a", "b"]
    assert Path("out/pieces/b/1.wav").exists()
    assert [tuple(row.values()) for row in bench.table("out/status.csv")] == [
        ("a", "ok", ""),
        ("b", "ok", ""),
    ]


def test_each_piece_meets_its_own_recording(bench):
    pipeline = bench.pipeline(CUT, "sum: {use: toy_add, first: $pieces, second: $audio}")
    assert levels(bench.run(pipeline, audio=SOUNDS)["sum"]) == {
        "a/0": 2,
        "a/1": 3,
        "a/2": 4,
        "b/0": 8,
        "b/1": 9,
    }
    assert levels(bench.run(pipeline, audio=SOUNDS.items[1].value)["sum"]) == {"0": 8, "1": 9}


@WORKERS
def test_a_node_that_takes_a_corpus_gets_the_pieces_of_all_recordings(bench, executor):
    pipeline = bench.pipeline(
        CUT,
        "again: {use: toy_samples, audio: $pieces}",
        "few: {use: toy_first_two, corpus: $again}",
        "sum: {use: toy_total, corpus: $pieces}",
        outputs="[few, sum]",
    )
    result = bench.run(pipeline, audio=SOUNDS, executor=executor)
    assert (result["sum"]["total"], levels(result["few"])) == (15 / 8, {"a/0/0": 1, "a/1/0": 2})


@WORKERS
def test_a_piece_that_fails_costs_no_other(bench, executor):
    pipeline = bench.pipeline(CUT, "x: {use: toy_misbehave, audio: $pieces, how: raise, above: 0.6}")
    with pytest.raises(RunError) as caught:
        bench.run(pipeline, audio=SOUNDS, executor=executor)
    result = caught.value.result
    assert (list(result.having("failed")), result["x"].ids) == (["b/1"], ["a/0", "a/1", "a/2", "b/0"])


def test_learning_without_a_failed_piece_needs_skip_failed(bench):
    pipeline = bench.pipeline(
        CUT,
        "x: {use: toy_misbehave, audio: $pieces, how: raise, above: 0.6}",
        "sum: {use: toy_total, corpus: $x}",
    )
    with pytest.raises(RunError, match="1 of 5 items failed"):
        bench.run(pipeline, audio=SOUNDS)
    with pytest.warns(Doubt, match="b/1"):
        assert bench.run(pipeline, audio=SOUNDS, skip_failed=True)["sum"]["total"] == 10 / 8


def test_a_piece_s_column_does_not_replace_its_recording_s(bench):
    sounds = Corpus.of({"a": Audio([0.5], 8000)}, place=["clinic"])
    (piece,) = bench.run(bench.pipeline(CUT), audio=sounds)["pieces"].items
    assert piece.columns == {"recording_place": "clinic", "place": "0"}


def test_pieces_that_were_gathered_are_not_paired_with_nothing(bench):
    steps = "few: {use: toy_first_two, corpus: $pieces}", "sum: {use: toy_add, first: $few, second: $audio}"
    with pytest.raises(RunError, match="no item in common: they begin with 'a/0' and 'a'"):
        bench.run(bench.pipeline(CUT, *steps), audio=SOUNDS)


def test_pieces_are_gathered_once_for_all_the_steps_that_take_them(bench):
    steps = (f"{name}: {{use: toy_total, corpus: $slow}}" for name in ("one", "two"))
    slow = "slow: {use: toy_slow, audio: $pieces, log: log, seconds: 0}"
    bench.run(bench.pipeline(CUT, slow, *steps, outputs="[one, two]"), audio=SOUNDS, cache=False)
    assert len(bench.calls()) == 5


@pytest.mark.parametrize("second", ["x", "X"])
def test_two_pieces_are_never_written_to_one_file(bench, second):
    def twins(audio: Audio) -> Corpus[Audio]:
        return Corpus((Item("x", {}, audio), Item(second, {}, audio)))

    with pytest.raises(RunError, match="another item was written as pieces/a/"):
        bench.run(bench.pipeline(CUT), {"pieces.use": twins}, audio=SOUNDS, out="out")
