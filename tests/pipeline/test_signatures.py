"""The many ways in which a plugin's author writes a typed function."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import partial, wraps
from pathlib import Path
from typing import NamedTuple, NewType, TypedDict

import numpy as np
import pytest

from voxgraph import Audio, Parsed, PipelineError, RunError
from voxgraph.testing import check_node

SOUND = Audio([0.25], 8000)
Hertz = NewType("Hertz", float)


class Window(Enum):
    HANN = "hann"
    FLAT = 0.5


class Order(IntEnum):
    FIRST = 1
    SECOND = 2


class Figures(TypedDict):
    peak: float


def scale(audio: Audio, *, by: float = 2.0) -> Audio:
    """Scaled."""
    return Audio(audio.samples * by, audio.rate)


@wraps(scale)
def decorated(*arguments, **options):
    return scale(*arguments, **options)


@dataclass
class Scaler:
    """Scaled. It has no hash."""

    by: float

    def __call__(self, audio: Audio) -> Audio:
        return scale(audio, by=self.by)


def by_place(audio: Audio, by: float = 2.0, /) -> Audio:
    """Scaled."""
    return scale(audio, by=by)


def echo(*, window: Window = Window.HANN, order: Order = Order.FIRST, hz: Hertz = None, loose=None) -> dict:
    return locals()


def words_in(*, file: Path) -> str:
    return file.read_text()


def figures(audio: Audio) -> Figures:
    return {"peak": float(audio.samples.max())}


def twice(given: Figures) -> float:
    return 2 * given["peak"]


@pytest.mark.parametrize(
    ("node", "expected"), [(decorated, 0.5), (partial(scale, by=3.0), 0.75), (Scaler(4.0), 1.0)]
)
def test_any_typed_callable_is_a_node(bench, node, expected):
    pipeline = bench.pipeline("x: {use: toy_gain, audio: $audio}")
    result = bench.run(pipeline, {"x.use": node}, audio=SOUND, out="out")
    assert result["x"].samples[0] == check_node(node, SOUND).samples[0] == expected
    assert " at 0x" not in result.record["pipeline"]["steps"]["x"]["use"]


def test_a_parameter_that_takes_no_name_is_refused_before_the_run(bench):
    with pytest.raises(PipelineError, match="Remove the `/`"):
        bench.run(bench.pipeline("x: {use: toy_gain, audio: $audio}"), {"x.use": by_place}, audio=SOUND)


@pytest.mark.parametrize(
    ("option", "given", "expected"),
    [
        ("window", "flat", Window.FLAT),
        ("window", "0.5", Window.FLAT),
        ("window", Window.FLAT, Window.FLAT),
        ("order", "2", Order.SECOND),
        ("order", Order.SECOND, Order.SECOND),
        ("hz", "1e3", 1000.0),
        ("hz", "null", None),
        ("loose", "false", False),
        ("loose", True, True),
        ("loose", "no", "no"),
    ],
)
def test_an_option_arrives_as_its_annotation_says(bench, option, given, expected):
    pipeline = bench.pipeline("x: {use: toy_options}", inputs="")
    got = bench.run(pipeline, {"x.use": echo, f"x.{option}": given})["x"][option]
    assert (got, type(got)) == (expected, type(expected))


def test_a_wrong_member_of_an_enum_gets_a_suggestion(bench):
    with pytest.raises(PipelineError, match="Did you mean 'hann'"):
        bench.run(bench.pipeline("x: {use: toy_options}", inputs=""), {"x.use": echo, "x.window": "han"})


def test_a_path_is_beside_the_pipeline_that_names_it_and_must_exist(bench):
    bench.write("sub/words.txt", "beside")
    bench.write("words.txt", "here")
    pipeline = bench.pipeline("x: {use: toy_options, file: words.txt}", inputs="", name="sub/p.yaml")
    assert bench.run(pipeline, {"x.use": words_in})["x"] == "beside"
    assert bench.run(pipeline, {"x.use": words_in, "x.file": "words.txt"})["x"] == "here"
    with pytest.raises(PipelineError, match="there is no file"):
        bench.run(pipeline, {"x.use": words_in, "x.file": "lost.txt"})


def test_a_typed_dict_is_a_dict(bench):
    pipeline = bench.pipeline("x: {use: toy_peak, audio: $audio}", "y: {use: toy_peak, given: $x}")
    assert bench.run(pipeline, {"x.use": figures, "y.use": twice}, audio=SOUND)["y"] == 0.5


@pytest.mark.skipif(sys.version_info < (3, 12), reason="no type statement")
def test_a_type_statement_stands_for_its_value(bench):
    space = {}
    exec("type Gain = float | None\ndef node(*, by: Gain = None) -> Gain: return by", space)
    pipeline = bench.pipeline("x: {use: toy_options, by: 3}", inputs="")
    assert bench.run(pipeline, {"x.use": space["node"]})["x"] == 3.0


@dataclass
class Count:
    number: int


class Pair(NamedTuple):
    low: int
    high: int


def pair() -> Pair:
    return Pair(1, 2)


def test_a_named_tuple_gives_its_parts_and_is_no_output_itself(bench):
    parted = bench.pipeline("x: {use: toy_options}", inputs="", outputs="[x.high]")
    assert bench.run(parted, {"x.use": pair})["high"] == 2
    with pytest.raises(PipelineError, match=r"Write one of `x\.low`, `x\.high`"):
        bench.run(bench.pipeline("x: {use: toy_options}", inputs=""), {"x.use": pair}, out="out")


def bump(audio):
    if isinstance(audio, Count):
        audio.number += 1
        return audio.number
    audio["array"] += 1
    return audio


def test_a_node_cannot_change_what_another_step_gets(bench):
    steps = "x: {use: toy_options}", "a: {use: toy_gain, audio: $x}", "b: {use: toy_gain, audio: $x}"
    pipeline, uses = bench.pipeline(*steps, inputs="", outputs="[a, b]"), {"a.use": bump, "b.use": bump}
    assert dict(bench.run(pipeline, uses | {"x.use": lambda: Count(0)})) == {"a": 1, "b": 1}
    with pytest.raises(RunError, match="tried to change its input"):
        bench.run(pipeline, uses | {"x.use": lambda: {"array": np.zeros(1)}})


@dataclass(frozen=True)
class Edition(Parsed):
    """Whatever a file holds when the pipeline is checked."""

    words: str

    @classmethod
    def parse(cls, text: str) -> Edition:
        if not Path(text).exists():
            raise ValueError(f"nobody has written {text}")
        return cls(Path(text).read_text())

    def __str__(self) -> str:
        return f"the edition of {self.words}"


def quote(*, edition: Edition) -> str:
    return edition.words


def test_an_option_reads_its_own_text_when_the_pipeline_is_checked(bench):
    pipeline, given = (
        bench.pipeline("x: {use: toy_options}", inputs=""),
        {"x.use": quote, "x.edition": "book"},
    )
    with pytest.raises(PipelineError, match="nobody has written book"):
        bench.run(pipeline, given)
    for words in ("May", "June"):
        bench.write("book", words)
        result = bench.run(pipeline, given, out="out")
        assert result["x"] == words
        assert result.record["pipeline"]["steps"]["x"]["edition"] == f"the edition of {words}"
