"""Workbooks that three other libraries write, against the CSV files that hold the same cells."""

import random
from contextlib import suppress
from datetime import date, datetime, time

import openpyxl
import pandas as pd
import pytest
import xlwt

import voxgraph
from voxgraph import Doubt, Measures, Recording, Segments, Table

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")
SUFFIXES = [".xlsx", ".xls", ".ods"]
ROWS = [
    ["Path", "speaker", "week", "weight", "seen", "at", "smokes", "start"],
    ["1.wav", "007", 3, 0.1 + 0.2, date(2024, 5, 1), datetime(2024, 5, 1, 9, 30), True, 0.25],
    [],
    ["2.wav", 7, None, 70, None, None, False, None],
]
CSV = """path,speaker,week,weight,seen,at,smokes,start
1.wav,007,3,0.3,2024-05-01,2024-05-01 09:30:00,TRUE,0.25
2.wav,7,,70,,,FALSE,
"""


@pytest.fixture
def book(tmp_path, put):
    put("1.wav"), put("2.wav")

    def write(suffix, **sheets):
        path = tmp_path / f"book{suffix}"
        if suffix == ".xls":
            workbook, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD hh:mm")
            for name, rows in sheets.items():
                sheet = workbook.add_sheet(name)
                for row, cells in enumerate(rows):
                    for column, cell in enumerate(cells):
                        sheet.write(row, column, cell, *([dated] if isinstance(cell, date) else []))
            workbook.save(str(path))
        else:
            with pd.ExcelWriter(path) as writer:
                for name, rows in sheets.items():
                    pd.DataFrame([dict(enumerate(cells)) for cells in rows], dtype=object).to_excel(
                        writer, sheet_name=name, header=False, index=False
                    )
        return path

    return write


def described(corpus):
    return [(one.id, dict(one.columns), one.duration) for one in corpus]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("above", [[], [[], ["Colds, 2024"], ["Saved", "Monday"], []]])
def test_a_workbook_gives_the_same_corpus_as_its_csv(book, put, corpus_at, suffix, above):
    path = book(suffix, Notes=[["Read", "me"]], Data=above + ROWS)
    assert described(corpus_at(path, Recording)) == described(corpus_at(put("m.csv", CSV), Recording))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_tables_measures_and_labels_are_read_from_workbooks(book, suffix):
    path = book(suffix, Sheet=[["Study 3"], ["label", "start", "end", "take"], ["a", 1, 2.5, "007"]])
    assert list(voxgraph.load(path, Table).rows()) == [("a", 1, 2.5, "007")]
    assert voxgraph.load(path, Measures).values.tolist() == [1, 2.5]
    assert list(voxgraph.load(path, Segments)) == [(1, 2.5, "a")]


def test_of_several_sheets_none_is_passed_over_in_silence(book, corpus_at):
    path = book(".xlsx", Ill=[["path"], ["1.wav"]], Well=[["path"], ["2.wav"]], Empty=[])
    with pytest.raises(ValueError, match=r"are: Ill, Well\. Choose one, as in 'audio.sheet=Ill'"):
        corpus_at(path)
    assert corpus_at(path, sheet="well").ids == ["2"]
    with pytest.warns(Doubt, match="only the first, 'Ill'"):
        voxgraph.load(path, Table)


def test_hidden_sheets_are_skipped_times_are_read_and_rows_keep_their_numbers(book, tmp_path, corpus_at):
    workbook = openpyxl.Workbook()
    workbook.active.append(["path"])
    workbook.active.sheet_state = "hidden"
    sheet = workbook.create_sheet()
    sheet["B3"], sheet["C3"] = "path", "start"
    sheet["B4"], sheet["C4"] = "1.wav", time(0, 0, 0, 250_000)
    sheet["B5"], sheet["C5"] = "2.wav", "#DIV/0!"
    workbook.save(tmp_path / "m.xlsx")
    corpus = corpus_at(tmp_path / "m.xlsx")
    assert [audio.duration for audio in corpus.take([0])] == [0.75]
    with pytest.raises(ValueError, match=r"m\.xlsx:5: '#DIV/0!' is not a time"):
        corpus.load()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_workbook_gives_a_table_or_is_refused(book, suffix):
    path, chance = book(suffix, Data=ROWS), random.Random(0)
    original = path.read_bytes()
    for _ in range(60):
        at = chance.randrange(len(original))
        path.write_bytes(original[:at] + chance.choice([b"", chance.randbytes(1) + original[at + 1 :]]))
        with suppress(ValueError):
            assert isinstance(voxgraph.load(path, Table), Table)


def test_the_advice_to_choose_a_sheet_works_in_a_run(book):
    path = book(".xlsx", Ill=[["path"], ["1.wav"]], Well=[["path"], ["2.wav"]])
    result = voxgraph.run("resample", {"audio.sheet": "Well"}, audio=path)
    assert result["resample"].ids == ["2"]


def test_a_workbook_with_no_column_of_files_says_so(book, corpus_at):
    with pytest.raises(ValueError, match="its header is: Patient, Take"):
        corpus_at(book(".xlsx", Scores=[["Patient", "Take"], ["P1", "1.wav"]], Key=[["0 is normal"]]))


def test_a_cell_that_is_merged_down_holds_for_each_of_its_rows(book, corpus_at):
    path = book(
        ".xlsx",
        Data=[[], [None, "Study"], [None, "path", "speaker"], [None, "1.wav", "Ann"], [None, "2.wav"]],
    )
    workbook = openpyxl.load_workbook(path)
    for cells in "B2:C2", "C4:C5", "F1:F9":
        workbook["Data"].merge_cells(cells)
    workbook.save(path)
    assert corpus_at(path, Recording).column("speaker") == ["Ann", "Ann"]
