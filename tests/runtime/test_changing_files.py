"""A run sees one version of each file, and caches nothing under the digest of another."""

import os
import shutil
import time
from pathlib import Path

import pytest

from voxgraph import Audio, Corpus, RunError


def replace_file(target, source):
    shutil.copyfile(source, "new")
    Path("new").replace(target)


def total_after_a_swap(corpus: Corpus[Audio]) -> float:
    """The step's key has been made by now, from the files as they were."""
    if Path("swap").exists():
        replace_file("in/01.wav", "swap")
    time.sleep(0.02)
    return float(sum(audio.samples[0] * 128 for audio in corpus))


def weighted(audio: Audio, *, weights: Path) -> float:
    if Path("swap").exists():
        replace_file(weights, "swap")
    time.sleep(0.02)
    return float(weights.read_text())


def touching(corpus: Corpus[Audio]) -> float:
    os.utime("in/01.wav")
    return float(sum(audio.samples[0] * 128 for audio in corpus))


@pytest.fixture
def plugin(bench):
    """As a plugin file, this module's nodes are cached and reach the workers."""
    hook = "\nimport voxgraph\n@voxgraph.hookimpl\ndef voxgraph_nodes():\n"
    nodes = "    return {node.__name__: node for node in (total_after_a_swap, weighted, touching)}\n"
    bench.write("lab/swapping.py", Path(__file__).read_text() + hook + nodes)
    bench.sounds(3)
    return {"plugins": ["lab/swapping.py"]}


@pytest.mark.parametrize("executor", [None, "processes"])
def test_a_recording_replaced_during_a_run_fails_and_poisons_no_later_run(bench, plugin, executor):
    shutil.copyfile("in/01.wav", "original")
    shutil.copyfile("in/02.wav", "swap")
    with pytest.raises(RunError, match=r"01\.wav was changed during the run"):
        bench.run("total_after_a_swap", corpus="in", executor=executor, **plugin)
    Path("swap").unlink()
    replace_file("in/01.wav", "original")
    for cached in (0, 1):
        result = bench.run("total_after_a_swap", corpus="in", executor=executor, **plugin)
        assert (result["total_after_a_swap"], result.record["steps"]["total_after_a_swap"]["cached"]) == (
            6,
            cached,
        )


@pytest.mark.parametrize("cache", [True, False])
def test_nor_does_a_file_that_a_node_opens_itself(bench, plugin, cache):
    given = {"audio": "in/00.wav", "weights": bench.write("weights", "1"), "cache": cache, **plugin}
    bench.write("swap", "2")
    with pytest.raises(RunError, match="weights was changed during the run"):
        bench.run("weighted", **given)
    Path("swap").unlink()
    bench.write("weights", "1")
    assert bench.run("weighted", **given)["weighted"] == 1


def test_a_file_that_is_only_touched_is_still_read(bench, plugin):
    assert bench.run("touching", corpus="in", **plugin)["touching"] == 6
