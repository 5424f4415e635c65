import csv
import io
import re

import igraph
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs, sheets
from nbfreq_desktop.files import safe_name
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.filters import Condition
from nbfreq_desktop.tables import read_table
from tests.helpers import HEIGHTS, study_of, trees, trees_csv

RISKY = ["=1+1", "<script>alert(1)</script>", "@SUM(A1)", "{nb} **é**", "+cmd", "-2+3", "01001"]


def written(writer):
    file = io.BytesIO()
    writer(file, silent)
    return file.getvalue()


def risky_work():
    study = study_of(**{"=name": RISKY, "<i>x</i>": HEIGHTS})
    study = study.changed(column="<i>x</i>", label="=name").changed_part(Settings, zeta=1)
    return Session(study)


def test_rows_as_csv():
    assert written(outputs.csv_writer(Session(trees()), "rows")).decode() == (
        "\ufefflabel,value,degree,cluster,outlier,peak\r\n"
        "Ash,1,1,1,FALSE,1\r\nBay,2,3,1,FALSE,1\r\nElm,2.5,2,1,FALSE,1\r\nFir,3,3,1,FALSE,1\r\n"
        "Oak,4,1,1,FALSE,1\r\nYew,40,0,2,TRUE,0\r\nGap,,,,,\r\n"
    )


def test_semicolons_and_decimal_commas():
    session = Session(trees().changed_part(FigureOptions, decimal_comma=True))
    assert "\r\nElm;2,5;2;1;FALSE;1\r\n" in written(outputs.csv_writer(session, "rows")).decode()


def test_the_cleaned_table_has_the_kept_rows():
    study = edits.add_filter(trees(), Condition("height", ">", 3))
    text = written(outputs.csv_writer(Session(study), "cleaned")).decode("utf-8-sig")
    assert text.split() == ["name,height,kind", "Oak,4,broad", "Yew,40,needle"]


@given(
    st.lists(
        st.tuples(st.text("=+-@\t\r\n \"',;1aé"), st.floats(allow_infinity=False)), min_size=1
    ),
    st.booleans(),
)
def test_csv_keeps_every_number_and_runs_no_text(rows, comma):
    texts, numbers = map(list, zip(*rows, strict=True))
    file = io.BytesIO()
    sheets.write_csv(file, ResultTable("", "", {"=t": texts, "n": np.array(numbers)}), comma)
    lines = io.StringIO(file.getvalue().decode("utf-8-sig"), newline="")
    header, *read = csv.reader(lines, delimiter=";" if comma else ",")
    assert header == ["'=t", "n"]
    for (text, number), (cell, digits) in zip(rows, read, strict=True):
        assert cell in (text, f"'{text}")
        assert not cell.lstrip().startswith(tuple("=+-@")) or re.fullmatch(r"-1+(,1+)?", cell)
        np.testing.assert_equal(float(digits.replace(",", ".") or "nan") + 0.0, number + 0.0)


def test_the_workbook_holds_text_as_text_and_numbers_as_numbers():
    book = openpyxl.load_workbook(io.BytesIO(written(outputs.workbook_writer(risky_work()))))
    assert {"Summary", "Rows", "Sweep of ζ", "Peaks", "Fitted families"} <= set(book.sheetnames)
    labels, values = (column[1:] for column in book["Rows"]["A:B"])
    assert [(cell.value, cell.data_type) for cell in labels] == [(text, "s") for text in RISKY]
    assert [cell.value for cell in values] == [*HEIGHTS[:6], None]
    assert not any(cell.data_type == "f" for page in book for row in page for cell in row)


def test_a_table_too_long_for_one_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(sheets, "_EXCEL_ROWS", 2)
    file = io.BytesIO()
    sheets.write_workbook(file, [ResultTable("", "Rows", {"x": [1, 2, 3]})])
    book = openpyxl.load_workbook(file)
    assert {page.title: list(page.values) for page in book} == {
        "Rows": [("x",), (1,), (2,)],
        "Rows 2": [("x",), (3,)],
    }


def test_the_clipboard_gets_a_real_table():
    text, html = sheets.for_clipboard(
        ResultTable("", "", {"a": ["=1+1", "<b>"], "b": [0.5, None]}), False
    )
    assert text == "a\tb\r\n'=1+1\t0.5\r\n<b>\t\r\n"
    assert html.count("<tr>") == 3
    assert re.search(">=1\\+1</td><td style='text-align:right'>0.5</td>", html)
    assert set(re.findall(r"border-(\w+)", html)) == {"collapse", "top", "bottom"}
    assert "&lt;b&gt;" in html


def test_the_network_files_agree_with_a_hand_count(tmp_path):
    links = {("Ash", "Bay"), ("Bay", "Elm"), ("Bay", "Fir"), ("Elm", "Fir"), ("Fir", "Oak")}
    session = Session(trees())
    outputs.write_file(session, tmp_path / "a.graphml", outputs.graphml_writer(session))
    graph = igraph.Graph.Read_GraphML(str(tmp_path / "a.graphml"))
    assert {tuple(graph.vs[edge.tuple]["label"]) for edge in graph.es} == links
    rows = csv.DictReader(written(outputs.csv_writer(session, "links")).decode("utf-8-sig").split())
    assert {(row["source_label"], row["target_label"]) for row in rows} == links


def test_no_export_lands_on_the_source_file(tmp_path):
    path = trees_csv(tmp_path)
    before, session = path.read_bytes(), Session(Study.begin(read_table(path), path))
    with pytest.raises(UserError, match="your data file"):
        outputs.write_file(session, tmp_path / "." / path.name, outputs.csv_writer(session, "rows"))
    assert path.read_bytes() == before


@given(st.lists(st.one_of(st.text(max_size=200), st.sampled_from(["..", "a/b", "CON", "A", "a"]))))
def test_folder_names_are_safe_and_distinct(names):
    made = outputs.folder_names(names)
    assert len({name.casefold() for name in made}) == len(names)
    for name in made:
        assert re.fullmatch(r'[^./\\:*?"<>|\s]+', name)
        assert len(name.encode()) < 100
    assert safe_name("CON") != "CON"
