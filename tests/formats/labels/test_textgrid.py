from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxgraph
from voxgraph import Segments, Tiers

PHONES = [(0.25, 0.5, 'say "ʃə"'), (0.5, 0.75, "two\nlines ! 3"), (1.0, 1.25, "=1+1 𝄞")]
FILLED = [(0.0, 0.25, ""), *PHONES[:2], (0.75, 1.0, ""), PHONES[2], (1.25, 2.0, "")]
GRID = Tiers(
    (
        Segments.of(PHONES, 2),
        replace(Segments.of([(0.3, 0.3, "H*"), (1e-5 + 1, 1e-5 + 1, "")], 2, "tones"), points=True),
        Segments.of([], 2, "notes"),
    )
)
EXPECTED = [("phones", FILLED), ("tones", list(GRID["tones"])), ("notes", [(0.0, 2.0, "")])]


def contents(path):
    return [(tier.name, list(tier)) for tier in voxgraph.load(path, Tiers)]


@pytest.fixture
def written(tmp_path):
    voxgraph.save(GRID, tmp_path / "x.TextGrid")
    return tmp_path / "x.TextGrid"


def test_praat_opens_what_we_write_with_the_gaps_filled(written, praat_reads):
    assert praat_reads(written) == EXPECTED


@pytest.mark.parametrize("style", ["save_as_text_file", "save_as_short_text_file", "save_as_binary_file"])
def test_we_read_what_praat_writes(written, style):
    parselmouth = pytest.importorskip("parselmouth")
    getattr(parselmouth.read(str(written)), style)(str(written))
    assert contents(written) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_textgrid_saved_on_windows_is_the_same(written, put, encoding):
    text = written.read_text("utf-8").replace("\n", "\r\n")
    assert contents(put("windows.textgrid", text.encode(encoding))) == EXPECTED


def test_a_single_tier_is_the_one_named_phones_without_its_pauses(written):
    assert list(voxgraph.load(written, Segments)) == PHONES


def test_a_single_tier_is_not_guessed_among_several(tmp_path):
    voxgraph.save(Tiers((Segments.of([], 1, "ann"), Segments.of([], 1, "bob"))), tmp_path / "x.TextGrid")
    with pytest.raises(ValueError, match="ann, bob"):
        voxgraph.load(tmp_path / "x.TextGrid", Segments)


def test_a_tier_runs_from_zero_to_the_exact_duration(tmp_path, praat_reads):
    duration = 13252051 / 22050
    spans = [(1e-12, 0.1 + 0.2, "a"), (0.3, 600, "b"), (600 + 1e-12, duration - 1e-12, "c")]
    voxgraph.save(Segments.of(spans, duration), tmp_path / "x.TextGrid")
    assert praat_reads(tmp_path / "x.TextGrid") == [
        ("phones", [(0, 0.1 + 0.2, "a"), (0.1 + 0.2, 600, "b"), (600, duration, "c")])
    ]


@pytest.mark.parametrize("spans", [[(0, 0.6, "a"), (0.5, 1, "b")], [(0, 0.5, "a"), (0.5, 0.5, "b")]])
def test_labels_that_praat_would_drop_or_misplace_are_not_written(tmp_path, spans):
    with pytest.raises(ValueError, match=r"'b' at 0\.5 s overlaps"):
        voxgraph.save(Segments.of(spans, 1), tmp_path / "x.TextGrid")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("intervals: size = 6", "intervals: size = 5", r"line 37 has 1\.25 where a quoted text"),
        ("intervals: size = 6", "intervals: size = 1e18", "where a number should be"),
        ("size = 3", "size = 2", "where the end should be"),
        ("size = 3", "size = 4", "cut short"),
        ("xmax = 0.75", "xmax = 0.1", "ends before it starts"),
        ("xmax = 0.75", "xmax = 1e999", "not a number"),
        ('"TextGrid"', '"PitchTier"', "not a TextGrid"),
    ],
)
def test_a_damaged_textgrid_is_refused_with_the_cause(written, put, old, new, cause):
    with pytest.raises(ValueError, match=cause):
        contents(put("bad.TextGrid", written.read_text("utf-8").replace(old, new)))


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), min_size=1, max_size=5))
def test_any_label_reads_back_unchanged(tmp_path_factory, labels):
    spans = [(n / 7, (n + 1) / 7, label) for n, label in enumerate(labels)]
    path = tmp_path_factory.getbasetemp() / "any.TextGrid"
    voxgraph.save(Segments.of(spans, len(labels) / 7, labels[0]), path)
    assert contents(path) == [(labels[0], spans)]
