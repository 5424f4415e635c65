"""Workbooks, statistics files, gzip, and files that cannot be read."""

import datetime
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import (
    guess_value_column,
    holds_interpreter,
    read_pasted,
    read_table,
)
from nbfreq_desktop.tables.model import limits

ROWS = [["Trial"], [], ["name", "x"], ["Ann", 1.5], ["Bob", "2,5"], ["Cy", 4], [], ["Source: us"]]
TABLE = {"name": ["Ann", "Bob", "Cy"], "x": [1.5, 2.5, 4]}


def xlsx(merge=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    pd.DataFrame([[*row, None, None][:2] for row in rows]).to_excel(
        file := io.BytesIO(), engine="odf", header=False, index=False
    )
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def statistical(tmp_path):
    def write(form, frame, **settings):
        path = tmp_path / f"survey.{form}"
        getattr(pyreadstat, f"write_{form}")(pd.DataFrame(frame), str(path), **settings)
        return path

    return write


@pytest.mark.parametrize("make", [lambda rows: xlsx(Data=rows), xls, ods])
def test_workbooks_are_told_by_content(read, contents, make):
    table = read(make(ROWS), "export.csv")
    assert contents(table) == TABLE
    assert table.source_rows.tolist() == [4, 5, 6]


def test_text_named_as_a_workbook_and_gzipped_text(read, contents):
    text = b"name\tx\nAnn\t1.5\nBob\t2.5\nCy\t4\n"
    assert contents(read(text, "export.xls")) == TABLE
    assert contents(read(gzip.compress(text), "data.tsv.gz")) == TABLE


def test_the_first_real_table_is_chosen(read, contents):
    book = xlsx(
        Front=[["Annual report"], ["Version", 2], ["Year", 2020]],
        Tables=[["No", "Title"], *([n, f"Births by region {n}"] for n in (1, 2, 3, 4))],
        Blank=[],
        Data=ROWS,
        More=[["y"], [7], [9], [8], [1]],
    )
    table = read(book)
    assert (contents(table), table.options.sheet, len(table.sheets)) == (TABLE, "Data", 5)
    assert contents(read(book, sheet="More")) == {"y": [7, 9, 8, 1]}
    with pytest.raises(UserError, match=r"no sheet “Less”.*“More”"):
        read(book, sheet="Less")


def test_errors_dates_truths_and_merged_labels(read, contents):
    day = datetime.datetime(2024, 1, 31)
    rows = [["site", "day", "ok", "code", "v"], ["A", day, True, "007", 0.12]]
    rows += [[None, day, False, "012", "#DIV/0!"], ["B", day, True, "100", "3"]]
    table = read(xlsx(Data=rows, merge=["A2:A3"]))
    assert contents(table) == {
        "site": ["A", "A", "B"],
        "day": ["2024-01-31"] * 3,
        "ok": ["TRUE", "FALSE", "TRUE"],
        "code": ["007", "012", "100"],
        "v": [0.12, None, 3],
    }
    assert table.column("day").kind == "date"
    assert table.column("v").account() == "3 rows: 2 used, 1 marked as missing"


def test_a_table_away_from_the_corner(read, contents):
    assert contents(read(xlsx(Data=[[], *([None, None, *row] for row in ROWS)]))) == TABLE


def test_spss_labels_and_declared_missing_values(statistical, contents):
    path = statistical(
        "sav",
        {"mood": [1, 2, 8, 9, None], "town": list("abcde"), "day": [datetime.date(2020, 5, 1)] * 5},
        column_labels={"mood": "How do you feel?"},
        variable_value_labels={"mood": {1: "low", 2: "high", 9: "refused"}},
        missing_ranges={"mood": [{"lo": 8, "hi": 9}]},
    )
    table = read_table(path)
    mood = table.column("mood")
    assert contents(table)["mood"] == [1, 2, None, None, None]
    assert mood.texts().tolist() == ["low", "high", "8", "refused", ""]
    assert (mood.description, mood.groups()[1]) == ("How do you feel?", ["low", "high"])
    assert mood.account() == "5 rows: 2 used, 1 empty, 2 with a missing-value code"
    assert contents(table)["day"] == ["2020-05-01"] * 5


def test_stata_lettered_missing_values(statistical):
    path = statistical("dta", {"v": [1.5, "a", None, 2.0]}, missing_user_values={"v": ["a"]})
    assert read_table(path).column("v").account() == "4 rows: 2 used, 1 empty, 1 marked as missing"


def test_stata_single_precision_reads_as_typed(read, contents):
    frame = pd.DataFrame({"v": [0.1, 2.3]}, dtype="float32")
    frame.to_stata(file := io.BytesIO(), write_index=False)
    assert contents(read(file.getvalue())) == {"v": [0.1, 2.3]}


@pytest.mark.parametrize("form", ["sav", "por", "dta", "xport"])
def test_statistics_formats(statistical, contents, form):
    frame = {"NAME": ["a", "b"], "X": [1.5, 2.0]}
    assert contents(read_table(statistical(form, frame))) == frame


@pytest.mark.parametrize("form", ["sav", "dta"])
def test_a_cut_statistics_file_is_refused(statistical, read, form):
    data = statistical(form, {"x": [n / 7 for n in range(500)]}).read_bytes()
    with pytest.raises(UserError, match="cut short"):
        read(data[: len(data) // 2])


LOCKED = "EncryptedPackage".encode("utf-16-le")
BAD = {
    "is empty": [b"", b" \r\n\n", b"\xef\xbb\xbf", gzip.compress(b"")],
    "no rows of data": [b"a,b\n", b",,\n,,\n", xlsx(Blank=[])],
    "cut short": [xlsx(Data=ROWS)[:-300], xls(ROWS)[:700], gzip.compress(b"a\n1\n" * 99)[:-9]],
    "password": [
        zipped({"content.xml": "x", "META-INF/manifest.xml": "<manifest:encryption-data/>"}),
        xls(ROWS)[:512] + LOCKED,
    ],
    "zip archive": [zipped({"photo.jpg": ""}), zipped({})],
    "Word": [zipped({"word/document.xml": ""})],
    "Parquet": [b"PAR1\x15\x04" + bytes(range(256)) + b"PAR1"],
    "MATLAB": [b"MATLAB 5.0 MAT-file Platform: posix" + bytes(200)],
    "JASP": [zipped({"analyses.json": "{}", "index.html": "<html>", "internal.sqlite": ""})],
    "jamovi": [zipped({"xdata.json": "{}", "index.html": "<html>", "data.bin": ""})],
    "saveRDS": [gzip.compress(b"RDX3\nX\n\0\0\0\3\0")],
    "PDF": [b"%PDF-1.7\n1 0 obj\n"],
    "picture": [b"\x89PNG\r\n\x1a\n"],
    "web page": [b"<!DOCTYPE html><html>"],
    "JSON": [b'[{"a": 1}]'],
    "binary Prism": [b"PCFFGRA4\x01\x80" + bytes(900)],
    "HDF5": [b"\x89HDF\r\n\x1a\n" + bytes(90)],
    "SQLite": [b"SQLite format 3\0" + bytes(90)],
    "binary file": [bytes(range(256)) * 4, bytes(range(9)) * 50],
}


@pytest.mark.parametrize(
    ("cause", "content"),
    [(cause, content) for cause, files in BAD.items() for content in files],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_their_cause(read, cause, content):
    with pytest.raises(UserError, match=cause) as error:
        read(content)
    assert str(error.value).startswith("data.csv") and ";" in str(error.value)


def test_folders_vanished_files_and_tables_without_numbers(tmp_path):
    with pytest.raises(UserError, match="a folder"):
        read_table(tmp_path)
    with pytest.raises(UserError, match="not found"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(UserError, match="no column of numbers"):
        guess_value_column(read_pasted("a\tb\nx\ty\n"))


def test_files_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 50_000)
    assert read("a,b\n" + "1,2\n" * 500).rows == 500
    with pytest.raises(UserError, match="1,000 cells"):
        read("a,b\n" + "1,2\n" * 501)
    for content in (
        b"1\n" * 30_000,
        gzip.compress(b"1\n" * 30_000),
        zipped({"xl/workbook.xml": " " * 60_000}),
        zipped({"a.csv": "1\n" * 30_000}),
    ):
        with pytest.raises(UserError, match="GB"):
            read(content)


def test_a_stray_cell_in_the_far_corner_is_refused_before_loading(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(UserError, match="at XFD1048576"):
        read(file.getvalue())


def test_only_large_binary_files_hold_the_interpreter(tmp_path):
    files = {
        "small.xlsx": xlsx(Data=ROWS),
        "big.csv": b"1\n" * 10**6,
        "big.xlsx": b"PK\3\4" * 10**6,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert [holds_interpreter(tmp_path / name) for name in files] == [False, False, True]


def test_progress_can_cancel(tmp_path):
    def cancel(fraction):
        if fraction > 0.3:
            raise KeyboardInterrupt

    (path := tmp_path / "big.csv").write_bytes(b"a,b\n" + b"1.5,2\n" * 10**6)
    with pytest.raises(KeyboardInterrupt):
        read_table(path, progress=cancel)


@pytest.mark.parametrize("make", [lambda rows: xlsx(Data=rows), xls, ods])
def test_a_workbook_with_a_changed_byte_reads_or_is_refused(read, make):
    data = make(ROWS)
    for place in [*range(0, len(data), 199), *range(len(data) - 22, len(data))]:
        try:
            assert read(data[:place] + b"\xfe" + data[place + 1 :]).rows > 0
        except UserError as error:
            assert str(error).startswith("data.csv")


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_with_no_xl_folder(read, contents):
    parts = parts_of(xlsx(Data=ROWS))
    moved = {name.replace("xl/", ""): text.replace(b"xl/", b"") for name, text in parts.items()}
    assert contents(read(zipped(moved))) == TABLE


def test_an_xls_with_a_password(read):
    data = xls(ROWS)
    after = data.index(b"\x09\x08\x10\x00") + 20
    # The record that follows the first becomes FILEPASS, for RC4.
    with pytest.raises(UserError, match="password"):
        read(data[:after] + b"\x2f\x00\x02\x00\x01\x00" + data[after + 6 :])


@pytest.mark.parametrize("stated", [b"A1:CQ1048576", b"A1:B2"])
def test_a_stray_cell_is_named_and_spoils_only_its_sheet(read, contents, stated):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Scrap=[[1]], Data=ROWS)))
    book["Scrap"]["CQ1048576"] = 1
    book.save(file := io.BytesIO())
    parts = parts_of(file.getvalue())
    data = zipped({name: text.replace(b"A1:CQ1048576", stated) for name, text in parts.items()})
    table = read(data)
    assert contents(table) == TABLE and "CQ1048576" in table.notices[1].text
    with pytest.raises(UserError, match="“Scrap”, at CQ1048576"):
        read(data, sheet="Scrap")


def test_a_stray_cell_in_an_ods_file(read):
    parts = parts_of(ods(ROWS))
    stray = (
        b'<table:table-row table:number-rows-repeated="900000">'
        b"<table:table-cell/></table:table-row>"
        b'<table:table-row><table:table-cell table:number-columns-repeated="90"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    end = b"</table:table>"
    parts["content.xml"] = parts["content.xml"].replace(end, stray + end)
    with pytest.raises(UserError, match="row 900,009"):
        read(zipped(parts))
