import csv
import io
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from hypothesis import settings

import voxgraph.testing
from voxgraph.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

CHECKED_NODES = []


def recording_check_node(node, /, *arguments, check_node=voxgraph.testing.check_node, **options):
    result = check_node(node, *arguments, **options)
    CHECKED_NODES.append(node)
    return result


voxgraph.testing.check_node = wraps(voxgraph.testing.check_node)(recording_check_node)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("after_all_others") is not None)


@pytest.fixture
def checked_nodes(pytestconfig):
    """The nodes that have passed `check_node` so far."""
    chosen = pytestconfig.args_source is pytest.Config.ArgsSource.ARGS or pytestconfig.option.keyword
    if chosen or hasattr(pytestconfig, "workerinput"):
        pytest.skip("only some of the tests run in this process")
    return CHECKED_NODES


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("VOXGRAPH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def data():
    """The folder of public recordings. Tests that need it are skipped without it."""
    if not os.environ.get("VOXGRAPH_DATA"):
        pytest.skip("VOXGRAPH_DATA is not set")
    return Path(os.environ["VOXGRAPH_DATA"]).resolve()


@dataclass
class Bench:
    """A working folder, with the toy nodes of toys.py loaded."""

    folder: Path
    toys = Path(__file__).with_name("toys.py")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    def pipeline(self, *steps, inputs="audio: Audio", outputs=None, name="p.yaml"):
        """A step to a line, from line 3. The last step is the output."""
        outputs = outputs or f"[{steps[-1].partition(':')[0]}]"
        return self.write(
            name,
            "\n".join([f"inputs: {{{inputs}}}", "steps:", *(f"  {s}" for s in steps), f"outputs: {outputs}"]),
        )

    def sounds(self, count, folder="in"):
        """Recording `n` is constant at (n + 1) / 128."""
        (self.folder / folder).mkdir(exist_ok=True)
        for n in range(count):
            soundfile.write(self.folder / folder / f"{n:02}.wav", np.full(800, (n + 1) / 128), 16000)
        return folder

    def run(self, pipeline, *arguments, **inputs):
        return voxgraph.run(pipeline, *arguments, **{"plugins": [self.toys]} | inputs)

    def cli(self, *words, toys=True):
        """In this process. The result has `exit_code` and `output`."""
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
            status = main([*words, *(["--plugin", str(self.toys)] * toys)])
        return SimpleNamespace(exit_code=status, output=printed.getvalue())

    def start(self, *words, **options):
        """As a process of its own."""
        command = [sys.executable, "-m", "voxgraph", *words, "--plugin", str(self.toys)]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )

    def calls(self):
        """The (tag, peak, process) of each call of `toy_slow` since the last look."""
        log = self.folder / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return [tuple(line.split(",")) for line in lines]

    def table(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Bench(tmp_path)
