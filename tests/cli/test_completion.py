"""What Tab offers, through the protocol that typer's scripts use."""

import pytest


@pytest.fixture
def bash(bench, monkeypatch):
    def complete(line):
        words = ["voxgraph", *line.replace("=", " = ").replace("  ", " ").split(" ")]
        monkeypatch.setenv("_VOXGRAPH_COMPLETE", "complete_bash")
        monkeypatch.setenv("COMP_WORDS", "\n".join(words))
        monkeypatch.setenv("COMP_CWORD", str(len(words) - 1))
        return bench.cli(toys=False).output.split()

    return complete


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ch", ["check"]),
        ("run pron", ["pronounce"]),
        ("run pitc", ["pitch", "pitch_descriptors"]),
        ("run mfcc ", ["audio=", "preset=", "rate="]),
        ("run mfcc pre", ["preset=htk"]),
        (
            "run mfcc audio=a.wav windows.pre",
            ["windows.preset=htk", "windows.preset=kaldi", "windows.preset=librosa"],
        ),
        ("run mfcc --sk", ["--skip-failed"]),
        ("run mfcc --save w", ["windows"]),
        ("run mfcc --format fl", ["flac"]),
        ("run mfcc audio=a", []),
        ("run unknown au", []),
        ("show Segm", ["Segments"]),
    ],
)
def test_bash_completes_pipelines_inputs_and_options(bash, line, offered):
    assert sorted(bash(line)) == offered


def test_a_pipeline_file_and_its_inputs_are_completed(bench, bash):
    bench.pipeline("x: {use: resample, audio: $take}", inputs="take: Audio", name="mine.yaml")
    bench.sounds(1)
    assert bash("run min") == ["mine.yaml"]
    assert bash("run mine.yaml ta") == ["take=in/", "take=mine.yaml"]


def test_zsh_completes_the_file_after_an_input(bench, monkeypatch):
    monkeypatch.setenv("_VOXGRAPH_COMPLETE", "complete_zsh")
    monkeypatch.setenv("_TYPER_COMPLETE_ARGS", f"voxgraph run mfcc audio={bench.sounds(2)}/01")
    assert '"audio=in/01.wav"' in bench.cli(toys=False).output
