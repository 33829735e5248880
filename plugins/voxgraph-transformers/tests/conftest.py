from pathlib import Path

import pytest
from voxgraph_transformers.checkpoint import Checkpoint

import voxgraph
from voxgraph import Audio, Recording, Tiers, Transcript

DEMO = Path(voxgraph.__file__).parent / "cli/demo"


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXGRAPH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tiny():
    return Checkpoint.parse("openai/whisper-tiny")


@pytest.fixture(scope="session")
def readings():
    """Two people who read the same two sentences, at 16 kHz."""
    text = voxgraph.load(DEMO / "source.txt", Transcript)
    sounds = (voxgraph.load(DEMO / f"{name}.flac", Audio) for name in ("source", "accent"))
    return [
        Recording(voxgraph.stage("resample", rate=16000)(one).samples, 16000, transcript=text)
        for one in sounds
    ]


@pytest.fixture(scope="session")
def first_words():
    """When each word of the first reading is said."""
    return voxgraph.load(DEMO / "source.TextGrid", Tiers)["words"]
