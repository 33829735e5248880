from dataclasses import replace

import numpy as np
import pytest

from voxgraph import Clock, Frames, Segments, Table, Tiers
from voxgraph.testing import check_node, noise
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.dtw.matching import dtw
from voxgraph_nodes.figures.accent import draw_accent, stretches
from voxgraph_nodes.figures.condition import draw_importance, draw_profile
from voxgraph_nodes.figures.pronunciation import draw_pronunciation
from voxgraph_nodes.figures.splices import draw_splices

CLOCK = Clock(16000, 160, 160, 0.8)
PHONES = Segments.of([(0, 0.4, "AE1"), (0.4, 0.8, "IY")], 0.8)
LABELS = Tiers((Segments.of([(0, 0.4, "bath"), (0.4, 0.8, "sea")], 0.8, "words"), PHONES))
TIMES = np.linspace(0, 0.8, 81)
TRAP, PALM, LOT, FLEECE = (700, 1700), (720, 1100), (650, 1000), (320, 2200)


def frames(**columns):
    return Frames(np.column_stack(list(columns.values())), CLOCK, tuple(columns))


def conversion(words=("bath", "sea"), target=LOT, status="changed"):
    """The teacher is twice as slow as the source, and the result half as slow again."""
    places = ("start", "end", "word", "phone")
    first, second = (0, 0.4, words[0], "AE1"), (0.4, 0.8, words[1], "IY")
    formants = [f"{side}_f{n}_hz" for side in ("source", "target", "result") for n in (1, 2)]
    return (
        [noise(seconds) for seconds in (0.8, 1.6, 1.2)],
        [frames(f0_hz=np.full(80, 110.0))] * 3,
        Labels(replace(LABELS["words"], labels=words), PHONES),
        Table({"source_s": TIMES, "accent_s": 2 * TIMES, "converted_s": 1.5 * TIMES}),
        Table.of(
            (*places, "status", "spectrum_db", "stretch"),
            [(*first, "changed", 4, 1.5), (*second, status, 0, 1)],
        ),
        Table.of(
            (*places, *formants), [(*first, *TRAP, *target, *PALM), (*second, *FLEECE, *target, *FLEECE)]
        ),
    )


def test_a_word_is_cued_on_each_recordings_own_clock_and_shaded_by_its_change():
    text = check_node(draw_accent, *conversion(status="poor match")).parts[0]
    assert text.words == ("bath", "sea")
    for name, slowness in {"source": 1, "teacher": 2, "result": 1.5}.items():
        np.testing.assert_allclose(text.cues[name], np.array([[0, 0.4], [0.4, 0.8]]) * slowness)
    assert text.shades[0] > 0 > text.shades[1]
    assert text.notes[0] == "spectrum changed by 4.0 dB, length ×1.50"


def test_an_arrow_runs_from_the_sources_formants_to_the_results():
    by_kind, by_word = draw_accent(*conversion()).parts[2].parts
    *_, teacher, arrows = by_kind.marks
    assert arrows.labels == ("æ", "i")
    np.testing.assert_allclose(np.dstack([arrows.y, arrows.x]), [[TRAP, PALM], [FLEECE, FLEECE]])
    assert (teacher.y[0], teacher.x[0]) == LOT
    assert by_word.marks[-1].labels == ("bath", "sea")
    np.testing.assert_allclose(arrows.cues["teacher"], [[0, 0.8], [0.8, 1.6]])


def test_a_reading_with_no_text_and_no_measurable_vowel_is_still_drawn():
    text, _, vowels = draw_accent(*conversion(("1", "2"), (np.nan, np.nan))).parts
    assert text.words == ("æi",)
    assert not vowels.parts


def test_without_a_text_phones_are_grouped_at_pauses_and_syllable_onsets():
    labels = "B AE TH R UW M sil OW".split()  # noqa: SIM905
    phones = Segments.of([(n * 0.12, (n + 1) * 0.12, p) for n, p in enumerate(labels) if p != "sil"], 1)
    assert stretches(phones).labels == ("bæθ", "ɹum", "oʊ")


@pytest.mark.parametrize("rows", [[], [(0.4, 0.6, "IY", "EY")]])
def test_a_splice_is_cued_with_its_context_in_all_three_recordings(rows):
    ramp = frames(x=np.arange(80.0))
    slower = Frames(np.arange(160.0)[:, None] / 2, replace(CLOCK, duration=1.6), ("x",))
    edits = Table.of(("start", "end", "old", "new"), rows)
    text = check_node(
        draw_splices, noise(0.8), noise(1.6), noise(0.8), PHONES, edits, dtw(ramp, slower)
    ).parts[0]
    assert text.words == ("IY→EY",) * len(rows)
    np.testing.assert_allclose(text.cues["accent"], np.tile([0.65, 1.35], (len(rows), 1)), atol=0.02)


def test_the_warp_is_drawn_through_the_valley_of_its_distances():
    ramp = frames(x=np.arange(80.0))
    late = Frames((np.arange(120.0)[:, None] - 40).clip(0), replace(CLOCK, duration=1.2), ("x",))
    chart = dtw(ramp.take(slice(0, 80, 2)), late).figure.parts[0]
    assert (chart.x.limits, chart.y.limits) == ((0, 0.8), (0, 1.2))
    x, y = chart.marks[0].x, chart.marks[0].y
    assert np.interp(0.5, x, y) == pytest.approx(0.9, abs=0.02)
    assert (
        chart.image[(y / 1.2 * 400).astype(int), (x / 0.8 * 400).astype(int)].max() < 1.1 < chart.image.mean()
    )


def test_a_poor_score_is_red_and_a_word_keeps_its_own_phones():
    names = ("start", "end", "word_number", "phone", "heard", "score")
    scores = Table.of(
        names, [(0, 0.2, 1, "B", "B", 1.0), (0.2, 0.4, 1, "AE", "AA", 0.1), (0.4, 0.8, 2, "IY", "IY", 0.9)]
    )
    names = ("start", "end", "word_number", "word", "phones", "heard", "score")
    words = Table.of(
        names, [(0, 0.4, 1, "bath", "B AE", "B AA", 0.45), (0.4, 0.8, 2, "sea", "IY", "IY", 0.9)]
    )
    text = check_node(draw_pronunciation, noise(0.8), LABELS, scores, words).parts[0]
    assert [phones.words for phones in text.beneath] == [("B", "AE"), ("IY",)]
    assert text.beneath[0].shades[1] < text.shades[0] < -0.5 < 0 == text.shades[1]
    assert text.beneath[0].notes == ("1.00", "0.10: expected AE, heard AA")


def test_the_profile_has_a_line_for_each_class_and_names_its_top_states():
    names = ("state", "mean_cold", "mean_well", "difference", "higher_in", "top")
    rows = [
        ("M_1", -9, -8, 1, "well", False),
        ("M_2", -9, -5, 4, "well", True),
        ("M_3", -3, -6, 3, "cold", True),
    ]
    means, gaps = check_node(draw_profile, Table.of(names, rows)).parts
    assert {marks.name: marks.y.tolist() for marks in means.marks} == {
        "cold": [-9, -9, -3],
        "well": [-8, -5, -6],
    }
    assert means.x.names == ("", "M", "")
    assert {marks.name: marks.labels for marks in gaps.marks[1:]} == {"cold": ("M_3",), "well": ("M_2",)}


def test_each_feature_has_a_bar_in_the_colour_of_its_class():
    table = Table.of(("feature", "weight", "higher_in"), [("hnr", 1.0, "well"), ("jitter", 0.5, "cold")])
    (chart,) = check_node(draw_importance, table).parts
    bars = {(marks.name, chart.y.names[marks.y[0]], marks.x[0]) for marks in chart.marks}
    assert bars == {("well", "hnr", 1.0), ("cold", "jitter", 0.5)}
    assert not draw_importance(table.take(slice(0))).parts
