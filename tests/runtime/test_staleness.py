"""A cached result is the very value that running the step again would give."""

import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Model
from voxgraph.runtime.caching.store import Cache
from voxgraph.testing import Contents

HEAD = "import time\nfrom voxgraph import *\n"
HOOK = "@hookimpl\ndef voxgraph_nodes(): return {'node': node}\n"
SCALED = "def node(audio: Audio) -> float: return time.sleep(0.02) or float(audio.samples[0] * factor.BY)\n"


class Pair(NamedTuple):
    low: float
    high: np.float32


class Side(StrEnum):
    LEFT = "left"


@dataclass(frozen=True)
class Uncompared:
    data: np.ndarray = field(compare=False)


class Undeclared(Model):
    def __init__(self, weight):
        super().__init__()
        self.weight = weight


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("value", [Pair(1.0, np.float32(0.1)), np.float64(0.1), np.bool_(True), Side.LEFT])
def test_a_result_comes_back_as_its_own_type(tmp_path, value):
    cache = Cache(tmp_path, 1e9)
    assert cache.put("a" * 64, value, seconds=1.0)
    assert repr(cache.get("a" * 64)) == repr(value)


@pytest.mark.parametrize(
    "value", [Counter("ab"), defaultdict(list), {1}, np.ma.array([1], mask=[True]), Undeclared(1)]
)
def test_what_would_come_back_changed_is_not_kept(tmp_path, value):
    assert not Cache(tmp_path, 1e9).put("a" * 64, value, seconds=1.0)


def test_a_field_that_is_not_compared_is_still_content(tmp_path):
    assert Contents()(Uncompared(np.zeros(1))) != Contents()(Uncompared(np.ones(1)))
    Cache(tmp_path, 1e9).put("a" * 64, Uncompared(np.ones(1)), seconds=1.0)
    assert Cache(tmp_path, 1e9).get("a" * 64).data == [1]


def test_a_model_that_is_no_dataclass_is_neither_keyed_nor_saved_in_part(bench):
    source = """
        class Mine(Model):
            def __init__(self, by): super().__init__(); self.by = by
        def learn(*, by: float) -> Mine: return Mine(by)
        def node(model: Mine) -> float: return time.sleep(0.02) or model.by
        @hookimpl
        def voxgraph_nodes(): return {'node': node, 'learn': learn}
        @hookimpl
        def voxgraph_types(): return {'Mine': Mine}
    """
    plugins = [bench.write("mine.py", HEAD + source.replace("\n        ", "\n"))]
    pipeline = bench.pipeline("m: {use: learn}", "x: {use: node, model: $m}", inputs="", outputs="[m, x]")
    for by in (1, 2):
        result = bench.run(pipeline, {"m.by": by}, plugins=plugins)
        assert result["x"] == by
    with pytest.raises(ValueError, match="@dataclass"):
        voxgraph.save(result["m"], "m.npz", plugins=plugins)


def test_which_input_of_a_stage_is_open_is_part_of_the_key(bench):
    source = (
        "def node(first: Audio, second: Audio) -> Audio:\n"
        "    return time.sleep(0.02) or Audio(first.samples - second.samples, first.rate)\n"
    )
    plugins = [bench.toys, bench.write("minus.py", HEAD + source + HOOK)]
    sounds = {"audio": Audio([0.5], 8000), "other": Audio([0.125], 8000)}
    for taken, expected in (("second", 0.375), ("first", -0.375)):
        step = f"x: {{use: toy_each, audio: $audio, stages: [{{use: node, {taken}: $other}}]}}"
        pipeline = bench.pipeline(step, inputs="audio: Audio, other: Audio")
        assert bench.run(pipeline, plugins=plugins, **sounds)["x"].samples[0] == expected


def test_a_plugin_imports_the_files_beside_it_and_their_edits_count(bench):
    bench.write("lab/mine.py", HEAD + "import factor\n" + SCALED + HOOK)
    bench.write("lab/factor.py", "from deeper import BY")
    command = "-m", "voxgraph", "run", bench.pipeline("x: {use: node, audio: $audio}"), "--plugin=lab/mine.py"
    for by, cached in ((2, 0), (16, 0), (16, 1)):
        bench.write("lab/deeper/__init__.py", f"BY = {by}")
        python(*command, f"audio={bench.sounds(1)}/00.wav")
        assert bench.table("out/x.csv") == [{"x": str(by / 128)}]
        assert f'"cached": {cached}' in (bench.folder / "out/run.json").read_text().partition('"calls"')[2]


@pytest.mark.parametrize("path", ["HERE / 'data/by'", "HERE / 'data' / 'by'", "Path(f'{HERE}/data/by')"])
def test_new_weights_that_a_plugins_module_loads_count(bench, path):
    bench.write("lab/mine.py", HEAD + "import factor\n" + SCALED + HOOK)
    here = "from pathlib import Path\nHERE = Path(__file__).parent\n"
    bench.write("lab/factor.py", f"{here}BY = int(({path}).read_text())")
    command = "-m", "voxgraph", "run", bench.pipeline("x: {use: node, audio: $audio}"), "--plugin=lab/mine.py"
    for by in (2, 16):
        bench.write("lab/data/by", str(by))
        python(*command, f"audio={bench.sounds(1)}/00.wav")
        assert bench.table("out/x.csv") == [{"x": str(by / 128)}]


def test_code_edited_after_its_import_leaves_nothing_in_the_cache(bench):
    bench.write("factor.py", HEAD + "import factor\nBY = 2\n" + SCALED)
    bench.pipeline("x: {use: resample, audio: $audio}")
    edit = "time.sleep(0.05); p = Path('factor.py'); p.write_text(p.read_text().replace('= 2', '= 16'));"
    run = "print(voxgraph.run('p.yaml', {'x.use': factor.node}, audio=voxgraph.Audio([1], 8000))['x'])"
    start = "import factor, time, voxgraph; from pathlib import Path;"
    assert [float(python("-c", start + middle + run)) for middle in (edit, "")] == [2, 16]


def test_an_edited_reader_is_read_again(bench):
    bench.write("in/a.said", "")
    node = "def node(text: Transcript) -> str: return time.sleep(0.02) or text.text\n"
    bench.write("mine.py", HEAD + node + HOOK)
    pipeline = bench.pipeline("x: {use: node, text: $text}", inputs="text: Transcript")
    for text in ("one", "two"):
        reader = f"Format(read=lambda path: Transcript('{text}'))"
        hook = f"@hookimpl\ndef voxgraph_formats(): return {{'Transcript.said': {reader}}}"
        result = bench.run(pipeline, text="in", plugins=["mine.py", bench.write("said.py", HEAD + hook)])
        assert list(result["x"]) == [text]
