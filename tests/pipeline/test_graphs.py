"""What pipelines compute: edges, defaults, overrides, sub-pipelines, stages and lifting."""

import weakref

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, RunError

ONE = Audio(np.ones(4), 16000)


def level(result, name):
    return result[name].samples[0]


@pytest.fixture
def nested(bench):
    bench.pipeline(
        "once: {use: toy_gain, audio: $audio, by: $by}",
        "twice: {use: toy_gain, audio: $once, by: 10}",
        inputs="audio: Audio, by: {type: float, default: 3}",
        name="parts/inner.yaml",
    )
    return bench.pipeline(
        "once: {use: parts/inner.yaml, audio: $audio, by: $by}",
        "again: {use: parts/inner.yaml, audio: $once}",
        inputs="audio: Audio, by: {type: float, default: null}",
    )


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, 900),
        ({"by": 1}, 300),
        ({"again.by": "2"}, 600),
        ({"once.twice.by": 1}, 90),
        ({"again.audio": "$audio"}, 30),
    ],
)
def test_a_sub_pipeline_has_its_own_scope_and_takes_overrides(bench, nested, arguments, expected):
    assert level(bench.run(nested, arguments, audio=ONE), "again") == expected


def test_steps_may_be_written_in_any_order_and_give_several_results(bench):
    pipeline = bench.pipeline(
        "sum: {use: toy_mix, parts: [$two.late, $two.early]}",
        "two: {use: toy_halve, audio: $audio}",
        outputs="{both: $sum, end: $two.late}",
    )
    result = bench.run(pipeline, audio=Audio([1, 2, 30, 40], 8000))
    assert (result["both"].samples.tolist(), result["end"].samples.tolist()) == ([31, 42], [30, 40])


def test_a_python_function_replaces_a_node(bench):
    def negate(audio: Audio) -> Audio:
        return Audio(-audio.samples, audio.rate)

    pipeline = bench.pipeline("loud: {use: toy_gain, audio: $audio, by: 5}")
    result = bench.run(pipeline, {"loud.use": negate}, audio=[ONE, ONE], executor="processes")
    assert [audio.samples[0] for audio in result["loud"]] == [-1, -1]


def test_a_stage_takes_values_from_around_it_and_is_saved_with_its_model(bench, nested):
    pipeline = bench.pipeline(
        "big: {use: toy_gain, audio: $audio, by: 100}",
        "model: {use: toy_remember, stage: {use: toy_each, stages: "
        "[parts/inner.yaml, {use: toy_add, second: $big}]}}",
    )
    bench.run(pipeline, {"model.stage.stages.1.by": 5}, audio=ONE, out="out")
    model = voxgraph.load("out/model.npz", plugins=[bench.toys])
    assert model.stage(ONE).samples[0] == 5 * 10 + 100
    assert str(bench.folder).encode() not in (bench.folder / "out/model.npz").read_bytes()
    with pytest.raises(ValueError, match="needs the type 'Remembered' of the plugin 'toys'"):
        voxgraph.load("out/model.npz")


def test_a_stage_may_be_an_input(bench):
    pipeline = bench.pipeline(
        "done: {use: toy_each, audio: $audio, stages: [$recipe]}",
        inputs="audio: Audio, recipe: {type: Stage, default: toy_gain}",
    )
    given = [{}, {"recipe.by": 7}, {"recipe": "{use: toy_gain, by: 9}"}]
    assert [level(bench.run(pipeline, arguments, audio=ONE), "done") for arguments in given] == [2, 7, 9]


def test_an_override_may_name_a_file_even_inside_a_stage(bench):
    pipeline = bench.pipeline("done: {use: toy_each, audio: $audio, stages: [toy_add]}")
    given = {"audio": f"{bench.sounds(3)}/00.wav", "done.stages.1.second": "in/02.wav"}
    assert level(bench.run(pipeline, given), "done") == 4 / 128


def test_whatever_takes_one_file_takes_a_folder(bench):
    pipeline = bench.pipeline(
        "loud: {use: toy_gain, audio: $audio}",
        "peaks: {use: toy_peak, audio: $loud}",
        "sum: {use: toy_total, corpus: $loud}",
        outputs="[loud, peaks, sum]",
    )
    result = bench.run(pipeline, audio=bench.sounds(3), out="out")
    assert result["sum"]["total"] == 12 / 128
    assert result["loud"].ids == ["00", "01", "02"]
    assert [(row["id"], float(row["peak"]) * 64) for row in bench.table("out/peaks.csv")] == [
        ("00", 1),
        ("01", 2),
        ("02", 3),
    ]
    assert voxgraph.load("out/loud/02.wav", Audio).samples[0] == 6 / 128
    assert bench.run(pipeline, audio="in/01.wav")["sum"]["total"] == 4 / 128


def test_two_corpora_meet_by_id_and_a_lone_item_fails(bench):
    pipeline = bench.pipeline("sum: {use: toy_add, first: $a, second: $b}", inputs="a: Audio, b: Audio")
    three = Audio(3 * ONE.samples, 16000)
    with pytest.raises(RunError, match="z: a= has no file of this name") as caught:
        bench.run(pipeline, a={"x": ONE, "y": three}, b={"y": three, "z": ONE, "x": ONE})
    assert {item.id: item.value.samples[0] for item in caught.value.result["sum"].items} == {"x": 2, "y": 6}


def test_corpora_that_share_no_id_fail_once_with_an_id_from_each(bench):
    pipeline = bench.pipeline(
        "loud: {use: toy_gain, audio: $b}",
        "sum: {use: toy_add, first: $a, second: $loud}",
        inputs="a: Audio, b: Audio",
        outputs="[loud, sum]",
    )
    with pytest.raises(RunError, match="none pair: the first are 'x' in a= and 'in/x' in b=") as caught:
        bench.run(pipeline, a={"x": ONE, "y": ONE}, b={"in/x": ONE})
    assert (caught.value.result.having("failed"), caught.value.result["loud"].ids) == ({}, ["in/x"])


def test_a_chosen_part_of_a_corpus_meets_the_whole(bench):
    pipeline = bench.pipeline(
        "few: {use: toy_first_two, corpus: $audio}", "sum: {use: toy_add, first: $audio, second: $few}"
    )
    result = bench.run(pipeline, audio=bench.sounds(3))
    assert result["sum"].ids == ["00", "01"]
    assert result.status["status"].tolist() == ["ok", "ok", "skipped"]


def test_columns_follow_their_items(bench):
    corpus = Corpus.of([ONE, ONE], speaker=["007", "7"])
    assert bench.run(bench.pipeline("loud: {use: toy_gain, audio: $audio}"), audio=corpus)["loud"].column(
        "speaker"
    ) == ["007", "7"]


@pytest.mark.parametrize("given", [ONE, [ONE]], ids=["one", "corpus"])
def test_a_value_is_freed_after_its_last_reader(bench, given):
    made, alive = [], []

    def link(audio: Audio) -> Audio:
        alive.append(sum(reference() is not None for reference in made))
        result = Audio(audio.samples + 1, audio.rate)
        made.append(weakref.ref(result))
        return result

    steps = [f"s{n + 1}: {{use: toy_gain, audio: $s{n}}}" for n in range(5)]
    bench.run(bench.pipeline(*steps, inputs="s0: Audio"), {f"s{n + 1}.use": link for n in range(5)}, s0=given)
    assert alive == [0, 1, 1, 1, 1]


def test_steps_run_as_written_but_after_those_that_feed_them(bench):
    ran = []

    def noted(audio: Audio, other: Audio, *, name: str) -> Audio:
        ran.append(name)
        return audio

    edges = {"a": ("s", "c"), "b": ("s", "s"), "c": ("s", "s"), "unread": ("s", "s"), "d": ("b", "a")}
    steps = [f"{n}: {{use: toy_gain, audio: ${a}}}" for n, (a, _) in edges.items()]
    changes = {f"{n}.use": noted for n in edges} | {f"{n}.name": n for n in edges}
    changes |= {f"{n}.other": f"${other}" for n, (_, other) in edges.items()}
    bench.run(bench.pipeline(*steps, inputs="s: Audio"), changes, s=ONE)
    assert ran == ["c", "a", "b", "d"]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("raise", "KeyError: 'raise'"),
        ("change", "tried to change its input"),
        ("type", "promises Audio, but returned str"),
    ],
)
def test_a_node_that_breaks_a_rule_is_named_with_its_item(bench, how, message):
    pipeline = bench.pipeline(f"bad: {{use: toy_misbehave, audio: $audio, how: {how}, above: 0.01}}")
    ran = bench.cli("run", pipeline, f"audio={bench.sounds(2)}")
    assert ran.exit_code == 1
    assert "failed: 01: step 'bad': " in ran.output
    assert message in ran.output
    assert "Traceback" not in ran.output
    assert "Traceback" in bench.cli("run", pipeline, "audio=in/01.wav", "--traceback").output
