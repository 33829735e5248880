"""An output folder that is used again, has no locks, or has a file open in another program."""

import errno
import sys
from pathlib import Path

import pytest

import voxgraph
from voxgraph import RunError
from voxgraph.testing import noise

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses fcntl")


@pytest.fixture
def run(bench):
    """Run a pipeline with these outputs into `out`, and list what is there."""
    bench.sounds(2)

    def run(outputs, audio="in/00.wav", **options):
        steps = [f"{name}: {{use: toy_peak, audio: $audio}}" for name in ("first", "second", "third")]
        steps += ["loud: {use: toy_gain, audio: $audio}", "model: {use: toy_remember, stage: toy_gain}"]
        bench.run(bench.pipeline(*steps, outputs=f"[{outputs}]"), audio=audio, out="out", **options)
        return sorted(path.stem for path in Path("out").glob("[!.]*.*") if path.name != "run.json")

    return run


def test_results_about_another_recording_are_set_aside(run):
    run("first, model")
    assert run("second", "in/01.wav") == ["model", "second"]
    assert Path("out/stale/first.csv").exists()


def test_so_are_those_about_another_stretch_of_it(run):
    run("first")
    assert run("second", **{"audio.end": 0.01}) == ["second"]


def test_results_about_the_same_recording_stay(run):
    run("first")
    assert run("second") == ["first", "second"]


def test_a_run_that_loses_one_output_to_the_next_loses_them_all(run):
    run("third")
    run("first, second")
    assert run("first") == ["first", "third"]


def test_a_run_whose_output_is_the_next_one_s_input_stays(run):
    run("loud, first")
    assert run("second", "out/loud.wav") == ["first", "loud", "second"]


def test_an_edited_result_is_never_moved(bench, run):
    run("first")
    bench.write("out/first.csv", "corrected")
    assert run("second", "in/01.wav") == ["first", "second"]


@posix
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_takes_outputs(run, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "no locks")

    monkeypatch.setattr("fcntl.lockf", refuse)
    assert run("first") == ["first"]


def hold_open(monkeypatch, method, name):
    """As Windows refuses a file that Excel has open."""
    usual = getattr(Path, method)

    def refuse(path, *arguments, **options):
        writes = method == "replace" or "r+b" in arguments
        if writes and Path("out", name) in (path, *arguments):
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, method, refuse)


def test_an_output_that_is_open_in_excel_is_refused_before_any_work(run, monkeypatch):
    run("first", "in")
    hold_open(monkeypatch, "open", "first.csv")
    with pytest.raises(
        RunError, match=r"first\.csv is .* open in a program such as Excel\. Close it"
    ) as caught:
        run("first", "in")
    assert set(caught.value.result.status["status"]) == {"skipped"}


def test_an_output_that_was_opened_during_the_run_is_written_beside_it(bench, run, monkeypatch):
    run("first, second", "in/0[0].wav")
    hold_open(monkeypatch, "replace", "first.csv")
    with pytest.raises(RunError, match=r"so the new one is out.first\.new\.csv"):
        run("first, second", "in")
    assert [len(bench.table(f"out/{name}.csv")) for name in ("first", "first.new", "second")] == [1, 2, 2]
    monkeypatch.undo()
    monkeypatch.chdir(bench.folder)
    assert run("first, second", "in", cache=False) == ["first", "second", "status"]


def test_a_run_on_features_is_about_the_recordings_that_they_came_from(bench):
    for name, seed in (("a", 0), ("b", 1)):
        voxgraph.save(noise(seed=seed), f"{name}.wav")
        bench.run("mfcc", audio=f"{name}.wav", out=name)
    bench.run("toy_peak", audio="a.wav", out="a")
    bench.run("deltas", frames="a/mfcc.npz", out="a")
    bench.run("toy_gain", audio="a.wav", out="a")
    assert not Path("a/stale").exists()
    bench.run("deltas", frames="a/mfcc.npz", out="out")
    bench.run("normalise", frames="b/mfcc.npz", out="out")
    assert Path("out/stale/deltas.npz").exists()
