import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxgraph
from voxgraph import Clock, Frames, Measures, Metrics, Table
from voxgraph.formats.tables.delimited import table_lines


def cells(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ","), (".tsv", "\t")])
def test_a_standard_reader_sees_numbers_text_and_empty_cells(tmp_path, suffix, delimiter):
    table = Table(
        {"word": ["banana", 'a,"b"\nc'], "f0": np.float32([-0.1, np.nan]), "n": [1, -2], "ok": [True, False]}
    )
    voxgraph.save(table, tmp_path / f"x{suffix}")
    assert cells(tmp_path / f"x{suffix}", delimiter) == [
        ["word", "f0", "n", "ok"],
        ["banana", "-0.1", "1", "TRUE"],
        ['a,"b"\nc', "", "-2", "FALSE"],
    ]


def test_a_table_tells_excel_that_it_is_utf8():
    assert table_lines(Table({"ʃ": [1]}), ".csv")[0] == "ʃ\n".encode("utf-8-sig")


@pytest.mark.parametrize("text", ["=1+1", "+x", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1"])
def test_a_formula_stays_text_in_cells_headers_and_ids(put, text):
    path = put("x.csv", b"".join(table_lines(Table({"=name": [text]}), ".csv", text)))
    assert cells(path) == [["id", "'=name"], ["'" + text, "'" + text]]
    assert list(voxgraph.load(path, Table).rows()) == [(text, text)]


def test_joined_lines_have_the_id_first():
    measures = Measures(("f0", "hnr"), np.array([0.1 + 0.2, np.nan]))
    header, row = table_lines(measures, ".csv", "a,b/007")
    assert (header.decode("utf-8-sig"), row) == ("id,f0,hnr\n", b'"a,b/007",0.3,\n')
    assert table_lines(Table({"x": [1, 2]}), ".tsv", "a")[1] == b"a\t1\na\t2\n"
    assert table_lines(Table({"x": []}), ".csv", "a")[1] == b""


def test_ids_and_padded_numbers_stay_text(put):
    table = voxgraph.load(put("x.csv", "speaker,take,age\n7,007,30\n8,7,NA\n"), Table)
    assert (table["speaker"].tolist(), table["take"].tolist()) == (["7", "8"], ["007", "7"])
    np.testing.assert_array_equal(table["age"], [30, np.nan])


@pytest.mark.parametrize(
    "text",
    [
        "word;f0;n\né;1,5;2\n",
        "word\tf0\tn\né\t1,5\t2\n",
        'Study 3,,\n,,\nword,f0,n,\né,"1,5",2,\n,,\n',
        "sep=;\nword;f0;n\né;1.5;2\n",
        "Study 3, Monday\nword;f0;n\né;1,5;2\n",
        "word, f0, n\né, 1.5, 2\n",
    ],
)
def test_a_table_from_a_spreadsheet_is_the_clean_table(put, text):
    table = voxgraph.load(put("x.csv", text.encode("cp1252")), Table)
    assert (list(table.columns), list(table.rows())) == (["word", "f0", "n"], [("é", 1.5, 2)])


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('a,b\n"1,250",0.5\n', 1250),
        ("a;b\n1,250;3\n", 1.25),
        ("a\tb\n1,250\t0,5\n", 1.25),
        ("a;b\n1.250;0,5\n", 1250),
        ("a;b\n1.250;3\n", 1.25),
        ("a;b\n1\xa0250,5;3\n", 1250.5),
        ("a\tb\n1,250\t3\n", "1,250"),
    ],
)
def test_a_thousands_mark_is_told_from_a_decimal_one_by_the_other_numbers(put, text, cell):
    assert voxgraph.load(put("x.csv", text), Table)["a"].tolist() == [cell]


def test_a_row_that_is_too_wide_is_named(put):
    with pytest.raises(ValueError, match="line 3 has 3 cells under 2"):
        voxgraph.load(put("x.csv", "a,b\n1,2\n1,2,5\n"), Table)


WORDS = st.text(st.sampled_from("ab é,;|\t\n\"'=+-@1"), min_size=1).filter(str.strip)


@given(st.lists(st.tuples(WORDS, st.floats(width=32)), min_size=1), st.sampled_from([".csv", ".tsv"]))
def test_any_table_reads_back(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    table = Table.of(["label", "value"], rows)
    voxgraph.save(table, path)
    again = voxgraph.load(path, Table)
    assert again["label"].tolist() == table["label"].tolist()
    np.testing.assert_allclose(again["value"], table["value"], rtol=1e-11)


def test_measures_read_back(tmp_path):
    values = np.r_[np.nan, np.random.default_rng(0).normal(size=5159)].astype(np.float32)
    measures = Measures(tuple(f"m{n}" for n in range(5160)), values)
    voxgraph.save(measures, tmp_path / "x.csv")
    again = voxgraph.load(tmp_path / "x.csv", Measures)
    assert again.names == measures.names
    np.testing.assert_allclose(again.values, values, rtol=1e-6)


def test_frames_have_a_row_each_with_its_time(tmp_path):
    frames = Frames(np.arange(10000.0).reshape(-1, 2), Clock(16000, 160, 400, 51), ("a", "b"))
    voxgraph.save(frames, tmp_path / "x.csv")
    rows = cells(tmp_path / "x.csv")
    assert (len(rows), rows[0], rows[-1]) == (5001, ["time", "a", "b"], ["50.0025", "9998", "9999"])


def test_metrics_are_strict_json(tmp_path):
    figures = {"uar": np.float64(0.5), "recall": {"ʃ": float("nan")}, "folds": np.array([1, 2])}
    voxgraph.save(Metrics(figures), tmp_path / "x.json")
    expected = {"uar": 0.5, "recall": {"ʃ": None}, "folds": [1, 2]}
    assert json.loads((tmp_path / "x.json").read_text("ascii")) == expected
    assert voxgraph.load(tmp_path / "x.json", Metrics).figures == expected
