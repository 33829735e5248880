"""A sheet's own columns stand beside the results, in files and in DataFrames."""

import numpy as np
import pandas as pd
import pytest

from voxgraph import Audio, Corpus, Measures, Segments, Table
from voxgraph.testing import noise

SHEET = "path,Speaker,week,peak,text\nin/00.wav,007,-1,high,=1+1\nin/01.wav,7,,low,hello\n"


def measures(audio: Audio) -> Measures:
    return Measures(("peak",), audio.samples.max(keepdims=True) * 128)


def backwards(corpus: Corpus[Audio]) -> Table:
    return Table({"id": corpus.ids[::-1], "speaker": corpus.column("speaker")[::-1], "peak": [2, 1]})


@pytest.fixture
def peaks(bench):
    bench.sounds(2)
    bench.write("m.csv", SHEET)
    return bench.pipeline("x: {use: toy_peak, audio: $audio}")


def lines(bench):
    return (bench.folder / "out/x.csv").read_text("utf-8-sig").splitlines()


def test_measures_keep_every_column_of_the_sheet(bench, peaks):
    bench.run(peaks, {"x.use": measures}, audio="m.csv", out="out")
    assert lines(bench) == [
        "id,peak,speaker,week,recording_peak,text",
        "in/00,1,007,-1,high,'=1+1",
        "in/01,2,7,,low,hello",
    ]


def test_a_table_does_not_repeat_the_text_on_each_row(bench, peaks):
    bench.run(peaks, audio="m.csv", out="out")
    assert lines(bench)[:2] == ["id,peak,speaker,week,recording_peak", "in/00,0.0078125,007,-1,high"]


def test_a_table_of_a_whole_corpus_gains_the_columns_by_id(bench, peaks):
    bench.run(peaks, {"x.use": backwards, "x.corpus": "$audio"}, audio="m.csv", out="out")
    assert lines(bench) == ["id,speaker,peak,week,recording_peak", "in/01,7,2,,low", "in/00,007,1,-1,high"]


def test_items_with_different_columns_share_one_table(bench, peaks):
    bench.sounds(1, "in/ann")
    bench.run(peaks, audio="in", out="out")
    assert [row["speaker"] for row in bench.table("out/x.csv")] == ["", "", "ann"]


@pytest.mark.parametrize("change", [{}, {"x.use": measures}])
def test_a_dataframe_goes_in_and_comes_out_as_the_csv_file_would(bench, peaks, change):
    sheet = pd.read_csv("m.csv", dtype={"Speaker": str}).drop(columns="text")
    frame = bench.run(peaks, change, audio=sheet, out="out")["x"].to_pandas()
    pd.testing.assert_frame_equal(frame, pd.read_csv("out/x.csv", dtype={"speaker": str}), check_dtype=False)
    assert (frame["speaker"].tolist(), frame["week"].sum()) == (["007", "7"], -1)


def test_frames_and_labels_become_dataframes_too(bench):
    frames = bench.run("mfcc", audio=noise(0.1))["mfcc"]
    np.testing.assert_array_equal(
        frames.to_pandas()[["time", "c1"]], np.c_[frames.times, frames.column("c1")]
    )
    tiers = Corpus.of({"a": Segments.of([(0, 1, "s"), (1, 2, "iy")], 2), "b": Segments.of([], 1)})
    assert tiers.to_pandas().to_numpy().tolist() == [["a", 0, 1, "s"], ["a", 1, 2, "iy"]]
    with pytest.raises(ValueError, match="not of Audio"):
        Corpus.of([noise()]).to_pandas()


def test_a_table_gains_no_column_on_which_two_inputs_differ(bench):
    def tested(train: Corpus[Audio], test: Corpus[Audio]) -> Table:
        return Table({"id": test.ids})

    train, test = (Corpus.of([noise()], patient=[name], site=["Leeds"]) for name in ("ann", "bob"))
    pipeline = bench.pipeline("x: {use: toy_total, train: $a, test: $b}", inputs="a: Audio, b: Audio")
    table = bench.run(pipeline, {"x.use": tested}, a=train, b=test)["x"]
    assert table.to_pandas().to_dict("records") == [{"id": "0", "site": "Leeds"}]


@pytest.mark.parametrize("cell", ["12345678901234567891", "1e5", "007"])
def test_a_dataframe_keeps_as_text_what_a_number_would_change(cell):
    frame = Corpus.of([measures(noise())] * 2, record=[cell, "1"], age=["41", "7.5"]).to_pandas()
    assert (frame["record"].tolist(), frame["age"].tolist()) == ([cell, "1"], [41, 7.5])
