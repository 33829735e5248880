"""The output folder, the record, and the status of each item."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, RunError


@pytest.fixture
def loud(bench):
    bench.sounds(3)
    return bench.pipeline("loud: {use: toy_gain, audio: $audio}")


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.wav"))


def test_the_record_has_the_resolved_pipeline_versions_digests_and_times(bench, loud):
    assert bench.cli("run", loud, "audio=in/00.wav").exit_code == 0
    record = json.loads(Path("out/run.json").read_text())
    assert record["pipeline"]["steps"] == {"loud": {"use": "toy_gain", "audio": "$audio", "by": 2.0}}
    assert record["inputs"]["audio"]["sha256"] == hashlib.sha256(Path("in/00.wav").read_bytes()).hexdigest()
    assert (record["versions"]["numpy"], record["status"], record["outputs"]) == (
        np.__version__,
        "ok",
        ["loud.wav"],
    )
    assert record["steps"]["loud"]["seconds"] > 0


@pytest.fixture
def ten_with_two_bad(bench):
    bench.sounds(10)
    for n in range(1, 10):
        bench.write(f"in/{n:02}.txt", "hello")
    bench.write("in/05.wav", "not sound")


@pytest.mark.usefixtures("ten_with_two_bad")
def test_bad_items_cost_only_their_own_outputs(bench):
    pipeline = bench.pipeline(
        "loud: {use: toy_gain, audio: $audio}",
        "said: {use: toy_words, audio: $audio}",
        inputs="audio: Recording",
        outputs="[loud, said]",
    )
    assert bench.cli("run", pipeline, "audio=in").exit_code == 1
    reasons = {row["id"]: row["reason"] for row in bench.table("out/status.csv") if row["status"] == "failed"}
    assert list(reasons) == ["00", "05"]
    assert "no transcript" in reasons["00"]
    assert "05.wav" in reasons["05"]
    assert len(files("out")) == len(bench.table("out/said.csv")) == 8


@pytest.mark.usefixtures("ten_with_two_bad")
def test_reducing_over_the_good_items_needs_skip_failed(bench):
    pipeline = bench.pipeline("sum: {use: toy_total, corpus: $audio}")
    for _ in range(2):
        ran = bench.cli("run", pipeline, "audio=in", "-o", "strict")
        assert ran.exit_code == 1
        assert "--skip-failed" in ran.output
        assert not Path("strict/sum.json").exists()
        bench.cli("run", pipeline, "audio=in", "--skip-failed")
        assert json.loads(Path("out/sum.json").read_text()) == {"total": (55 - 6) / 128}
        assert [row["id"] for row in bench.table("out/status.csv") if row["status"] != "ok"] == ["05"]


@pytest.mark.usefixtures("ten_with_two_bad")
def test_a_step_that_fails_costs_only_the_outputs_that_need_it(bench):
    steps = "loud: {use: toy_gain, audio: $audio}", "sum: {use: toy_total, corpus: $loud}"
    assert bench.cli("run", bench.pipeline(*steps, outputs="[sum, loud]"), "audio=in").exit_code == 1
    assert (len(files("out")), Path("out/sum.json").exists()) == (9, False)


def test_a_flagged_item_is_written_and_the_status_is_0(bench):
    pipeline = bench.pipeline("x: {use: toy_misbehave, audio: $audio, how: flag, above: 0.01}")
    assert bench.cli("run", pipeline, f"audio={bench.sounds(2)}").exit_code == 0
    assert bench.table("out/status.csv")[1] == {"id": "01", "status": "flagged", "reason": "too loud"}
    assert files("out") == ["x/00.wav", "x/01.wav"]


@pytest.mark.parametrize("audio", ["empty", "in/*.flac"])
def test_an_empty_folder_or_glob_is_an_error(bench, loud, audio):
    Path("empty").mkdir()
    assert bench.cli("run", loud, f"audio={audio}").exit_code == 2


def test_a_corrected_output_is_kept_until_forced(bench, loud):
    bench.run(loud, audio="in", out="out")
    Path("out/loud/01.wav").write_text("corrected")
    ran = bench.cli("run", loud, "audio=in", "loud.by=4")
    assert ran.exit_code == 1
    assert "has been changed since" in ran.output
    assert Path("out/loud/01.wav").read_text() == "corrected"
    assert voxgraph.load("out/loud/00.wav", Audio).samples[0] == 4 / 128
    assert bench.cli("run", loud, "audio=in", "--force").exit_code == 0
    assert voxgraph.load("out/loud/01.wav", Audio).samples[0] == 4 / 128


@pytest.mark.parametrize("name", ["loud.wav", "run.json"])
def test_a_strangers_file_is_never_replaced(bench, loud, name):
    bench.write(f"out/{name}", "mine")
    with pytest.raises(RunError, match="not written by voxgraph"):
        bench.run(loud, audio="in/00.wav", out="out")
    assert Path("out", name).read_text() == "mine"


def test_an_earlier_output_that_is_now_an_input_is_kept(bench, loud):
    bench.run(loud, audio="in/00.wav", out="out")
    assert "is an input" in bench.cli("run", loud, "audio=out/loud.wav").output
    assert voxgraph.load("out/loud.wav", Audio).samples[0] == 2 / 128


@pytest.mark.parametrize("out", ["in", "in/out"])
def test_outputs_among_the_inputs_are_not_taken_for_inputs(bench, loud, out):
    for _ in range(2):
        assert bench.run(loud, audio="in", out=out)["loud"].ids == ["00", "01", "02"]


def test_a_rerun_with_fewer_items_sets_the_others_aside(bench, loud):
    bench.run(loud, audio="in", out="out")
    Path("out/loud/02.wav").write_text("corrected")
    ran = bench.cli("run", loud, "audio=in/0[0].wav")
    assert files("out") == ["loud/00.wav", "loud/02.wav", "stale/loud/01.wav"]
    assert "02.wav is from an earlier run" in ran.output
    assert [row["id"] for row in bench.table("out/status.csv")] == ["00"]


def test_a_failed_run_leaves_earlier_outputs_and_does_not_claim_them(bench, loud):
    bench.run(loud, audio="in/00.wav", out="out")
    assert bench.cli("run", loud, f"audio={bench.write('bad.wav', 'no')}").exit_code == 1
    record = json.loads(Path("out/run.json").read_text())
    assert (files("out"), record["status"], record["outputs"]) == (["loud.wav"], "failed", [])


def test_an_id_cannot_lead_out_of_the_folder(bench, loud):
    with pytest.raises(RunError, match="outside the output folder"):
        bench.run(loud, audio={"../../x": Audio([0.1], 8000)}, out="deep/out")
    assert files("deep") == []


def test_the_user_picks_the_format(bench, loud):
    bench.cli("run", loud, "audio=in/00.wav", "--format", "flac")
    assert Path("out/loud.flac").read_bytes()[:4] == b"fLaC"
    assert bench.cli("run", loud, "audio=in/00.wav", "--format", "ctm").exit_code == 2


def peaks_by_id(corpus: Corpus[Audio]) -> dict:
    return {id: audio.samples[0] * 128 for id, audio in zip(corpus.ids, corpus)}


@pytest.mark.usefixtures("ten_with_two_bad")
@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_skipping_an_item_does_not_shift_the_labels_of_the_rest(bench):
    pipeline = bench.pipeline("x: {use: toy_total, corpus: $audio}")
    result = bench.run(pipeline, {"x.use": peaks_by_id}, audio="in", skip_failed=True)
    assert result["x"] == {f"{n:02}": n + 1 for n in range(10) if n != 5}
    assert list(result.having("failed")) == ["05"]


def test_an_output_that_cannot_be_written_is_named_and_costs_no_other(bench):
    steps = "odd: {use: toy_options}", "loud: {use: toy_gain, audio: $audio}"
    pipeline = bench.pipeline(*steps, outputs="[odd, loud]")
    with pytest.raises(RunError, match="output 'odd': a complex cannot be saved"):
        bench.run(pipeline, {"odd.use": lambda: [1j]}, audio=Audio([0.1], 8000), out="out")
    assert files("out") == ["loud.wav"]


def test_a_report_that_fails_leaves_a_true_record(bench, loud, monkeypatch):
    monkeypatch.setattr("voxgraph.api.report_maker", lambda: lambda result: 1 / 0)
    assert bench.cli("run", loud, "audio=in/00.wav", "--report").exit_code == 1
    record = json.loads(Path("out/run.json").read_text())
    assert (record["status"], record["outputs"]) == ("failed", ["loud.wav"])
    assert record["error"].startswith("the report: ZeroDivisionError")


def test_a_file_that_cannot_be_replaced_is_named_as_the_user_knows_it(bench, loud):
    Path("out/loud.wav").mkdir(parents=True)
    told = bench.cli("run", loud, "audio=in/00.wav", "--force").output
    assert f"{Path('out/loud.wav')}: " in told
    assert ".part" not in told


def test_saving_makes_its_folder(bench):
    voxgraph.save(Audio([0.5], 8000), "new/folder/a.wav")
    assert files("new") == ["folder/a.wav"]


def both_by_id(first: Corpus[Audio], second: Corpus[Audio]) -> dict:
    return {"first": peaks_by_id(first), "second": peaks_by_id(second)}


def forgiving(corpus: Corpus[Audio]) -> dict:
    try:
        return peaks_by_id(corpus)
    except ValueError:
        return {}


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_skipping_an_item_keeps_its_namesake_in_another_corpus(bench):
    pipeline = bench.pipeline("x: {use: toy_add, first: $a, second: $b}", inputs="a: Audio, b: Audio")
    inputs = {"a": bench.sounds(2, "a"), "b": bench.sounds(2, "b")}
    bench.write("a/00.wav", "not sound")
    result = bench.run(pipeline, {"x.use": both_by_id}, **inputs, skip_failed=True)
    assert result["x"] == {"first": {"01": 2}, "second": {"00": 1, "01": 2}}


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_a_node_that_catches_every_error_still_starts_again_without_the_item(bench):
    bench.write(f"{bench.sounds(2)}/00.wav", "not sound")
    pipeline = bench.pipeline("x: {use: toy_total, corpus: $audio}")
    assert bench.run(pipeline, {"x.use": forgiving}, audio="in", skip_failed=True)["x"] == {"01": 2}


def test_a_failed_item_keeps_the_doubts_that_came_before(bench):
    bench.write(f"{bench.sounds(1)}/00.txt", "0\t0.01\ta\n0.01\tlater\tb\n0.02\t0.03\tc\n")
    bench.cli("run", bench.pipeline("x: {use: tier, source: $audio}", inputs="audio: Recording"), "audio=in")
    (row,) = bench.table("out/status.csv")
    assert (row["status"], "line 2" in row["reason"]) == ("failed", True)
