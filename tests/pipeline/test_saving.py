"""A node run alone, `--save`, and options that are out of range."""

from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Clock, Frames, PipelineError, RunError


def written():
    return sorted(path.relative_to("out").as_posix() for path in Path("out").rglob("*.wav"))


def level(name):
    return voxgraph.load(f"out/{name}", Audio).samples[0] * 128


def test_a_node_runs_alone_on_a_file_or_a_folder(bench):
    assert bench.cli("run", "toy_gain", f"audio={bench.sounds(2)}/01.wav", "by=3").exit_code == 0
    assert level("toy_gain.wav") == 6
    assert [audio.samples[0] * 128 for audio in bench.run("toy_gain", audio="in")["toy_gain"]] == [2, 4]
    assert bench.run("toy_total", corpus="in")["toy_total"]["total"] == 3 / 128


def test_a_node_alone_keeps_its_defaults_and_names_what_it_lacks(bench):
    assert bench.run("toy_options", labels="a,b")["toy_options"]["limit"] == 5
    assert bench.run("toy_options", limit="null")["toy_options"]["limit"] is None
    told = bench.cli("run", "toy_gain", "bye=2").output
    assert "the input 'audio' is missing" in told
    assert "Did you mean 'by'?" in told


def test_a_result_of_several_parts_is_written_part_by_part(bench):
    bench.cli("run", "toy_halve", f"audio={bench.sounds(1)}/00.wav")
    assert written() == ["toy_halve.early.wav", "toy_halve.late.wav"]


UNLISTED = """
from dataclasses import dataclass
from voxgraph import Model, hookimpl
@dataclass(frozen=True, eq=False, kw_only=True)
class Mine(Model): pass
def mine() -> Mine: return Mine(labels=("a",))
@hookimpl
def voxgraph_nodes(): return {"mine": mine}
"""


def test_a_model_whose_class_is_not_listed_is_refused_and_not_written_in_parts(bench):
    bench.write("mine.py", UNLISTED)
    told = bench.cli("run", "mine", "--plugin", "mine.py")
    assert told.exit_code == 2 and "List its class in a voxgraph_types hook" in told.output


@pytest.fixture
def nested(bench):
    bench.sounds(2)
    bench.pipeline(
        "once: {use: toy_gain, audio: $audio}", "twice: {use: toy_gain, audio: $once}", name="inner.yaml"
    )
    return lambda kind="Audio": bench.pipeline(
        "inner: {use: inner.yaml, audio: $audio}",
        "unused: {use: toy_gain, audio: $audio, by: 7}",
        "model: {use: toy_remember, stage: inner.yaml}",
        "top: {use: toy_gain, audio: $inner, by: 10}",
        inputs=f"audio: '{kind}'",
        outputs="{inner: $top}",
    )


def test_any_step_can_be_saved_even_inside_a_sub_pipeline(bench, nested):
    saves = "--save", "inner.once", "--save", "unused", "--save", "inner"
    assert bench.cli("run", nested(), "audio=in/00.wav", *saves).exit_code == 0
    assert {name: level(name) for name in written()} == {
        "inner.once.wav": 2,
        "inner.step.wav": 4,
        "inner.wav": 40,
        "unused.wav": 7,
    }


@pytest.mark.parametrize(
    ("audio", "saved"), [("in/01.wav", ["unused.wav"]), ("in", ["unused/00.wav", "unused/01.wav"])]
)
def test_a_saved_step_has_ids_only_if_a_corpus_was_given(bench, nested, audio, saved):
    bench.run(nested("Corpus[Audio]"), audio=audio, save="unused", out="out")
    assert [name for name in written() if name.startswith("unused")] == saved


@pytest.mark.parametrize(
    ("step", "message"), [("unusd", "Did you mean 'unused'"), ("model.stage.once", "part of a stage")]
)
def test_a_step_that_cannot_be_saved_is_refused_before_the_run(bench, nested, step, message):
    with pytest.raises(PipelineError, match=message):
        bench.run(nested(), audio="in", save=[step])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "p.yaml:3: step 'x': share is from 0 to 1, not 2"),
        (("x.share=-0.5",), "x.share=-0.5: step 'x': share is from 0 to 1, not -0.5"),
        (("x.share=1", "sizes=3,0"), "sizes=3,0: step 'x': sizes is above 0, not (3, 0)"),
        (("x.share=1", "x.hop=2s"), "x.hop=2s: step 'x': hop is at most 1s, not 2s"),
    ],
)
def test_check_finds_an_option_out_of_range_where_it_was_written(bench, arguments, message):
    pipeline = bench.pipeline(
        "x: {use: toy_ranges, share: 2, sizes: $sizes}", inputs="sizes: {type: list, default: [1]}"
    )
    checked = bench.cli("check", pipeline, *arguments)
    assert (checked.exit_code, checked.output.strip()) == (2, message)


def test_a_range_holds_for_a_value_that_another_step_gives(bench):
    pipeline = bench.pipeline("x: {use: toy_ranges, share: $audio.duration}")
    assert bench.run(pipeline, audio=Audio([0] * 4, 8))["x"] == 0.5
    with pytest.raises(RunError, match="share is from 0 to 1, not 2"):
        bench.run(pipeline, audio=Audio([0] * 16, 8))


@pytest.mark.parametrize("parts", ["a.npz,b.npz", "[a.npz, b.npz]", ["a.npz", "b.npz"], "a,b"])
def test_a_list_of_files_or_folders_fills_a_list_of_values(bench, parts):
    for name, value in (("a", 1.0), ("b", 2.0)):
        Path(name).mkdir()
        for path in (f"{name}.npz", f"{name}/one.npz"):
            voxgraph.save(Frames(np.full((3, 1), value), Clock(100, 1, 1, 0.03), (name,)), path)
    joined = bench.run("join", parts=parts)["join"]
    (frames,) = joined if parts == "a,b" else [joined]
    assert frames.columns == ("a", "b") and frames.data.tolist() == [[1, 2]] * 3
