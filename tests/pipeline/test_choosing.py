"""Inputs of several types."""

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, PipelineError, Table
from voxgraph.testing import check_node
from voxgraph_nodes.corpus.either import either

SOUND, TABLE = Audio(np.full(4, 0.25), 16000), Table({"peak": np.array([0.5])})
PLUGIN = '''
    from voxgraph import Audio, Table, hookimpl

    def twice(table: Table) -> float:
        """Twice the peak."""
        return 2 * float(table["peak"][0])

    def peak(audio: Audio | None) -> float:
        """The peak, or -1."""
        return float(audio.samples.max()) if audio else -1.0

    @hookimpl
    def voxgraph_nodes():
        return {"twice": twice, "peak_if_any": peak}
'''


@pytest.fixture
def run(bench):
    plugins = [bench.toys, bench.write("peaks.py", PLUGIN)]
    bench.pipeline("loud: {use: toy_gain, audio: $audio, by: 3}", name="part.yaml")

    def run(inputs="given: Audio or Table", **arguments):
        pipeline = bench.pipeline(
            "loud: {use: part.yaml, audio: $given}",
            "peak: {use: toy_peak, audio: $loud}",
            "heard: {use: twice, table: $peak}",
            "read: {use: twice, table: $given}",
            "optional: {use: peak_if_any, audio: $loud}",
            "value: {use: either, routes: [$heard, $read]}",
            inputs=inputs,
            outputs="[value, optional, peak]",
        )
        return bench.run(pipeline, plugins=plugins, **arguments)

    return run


@pytest.mark.parametrize(("value", "file", "expected"), [(SOUND, "a.WAV", 1.5), (TABLE, "a.csv", 1)])
def test_a_value_or_a_suffix_chooses_the_route(run, value, file, expected):
    voxgraph.save(value, file)
    assert run(given=value)["value"] == run(given=file)["value"] == expected


def test_what_needs_the_other_type_is_left_out_and_an_optional_parameter_goes_without(run):
    assert (set(run(given=SOUND)), run(given=SOUND)["optional"]) == ({"value", "optional", "peak"}, 0.75)
    assert dict(run(given=TABLE)) == {"value": 1, "optional": -1}


def test_a_folder_is_of_the_first_type(run, bench):
    assert list(run(given=bench.sounds(2))["value"]) == [6 / 128, 12 / 128]


@pytest.mark.parametrize(("kind", "given", "expected"), [("Audio", SOUND, 1.5), ("Table", TABLE, 1)])
def test_a_calling_pipeline_chooses_by_the_type_of_its_edge(run, bench, kind, given, expected):
    run(given=given)
    outer = bench.pipeline(
        "inner: {use: p.yaml, given: $own}", inputs=f"own: {kind}", outputs="[inner.value]", name="o.yaml"
    )
    assert bench.run(outer, own=given, plugins=[bench.toys, "peaks.py"])["value"] == expected


def test_a_type_that_was_never_declared_is_still_a_mistake(run):
    with pytest.raises(PipelineError, match=r"Table is wanted, but '\$given' is Audio"):
        run("given: Audio or Frames", given=SOUND)


def test_either_needs_a_route():
    assert check_node(either, [1, 2]) == 1
    with pytest.raises(ValueError, match="every route was left out"):
        either([])
