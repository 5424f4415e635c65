"""Files that could be misread without a word: each gives its right numbers, or says why not."""

import datetime
import io
import struct
import zipfile

import flowio
import numpy as np
import openpyxl
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import ImportOptions, Table, guess_value_column
from nbfreq_desktop.tables.roles.columns import guess_period
from nbfreq_desktop.tables.roles.tallies import guess_tally
from nbfreq_desktop.tables.stacking import read_stack
from tests.tables.exports import X, rows
from tests.tables.test_blocks import notice, numbers


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(cells):
    book = openpyxl.Workbook()
    for row in cells:
        book.active.append(row)
    return book


@pytest.mark.parametrize("label", ["Media", "Average", "Total", "Mean"])
def test_a_category_named_like_a_summary_keeps_its_rows(read, label):
    dice = np.random.default_rng(0)
    for _ in range(15):
        sectors = dice.choice(["Retail", "Mining", "Energy", label], 80)
        years = np.sort(dice.integers(2018, 2018 + dice.integers(1, 4), 80))
        body = "".join(
            f"{y},{s},Firm {n}\n" for n, (y, s) in enumerate(zip(years, sectors, strict=True))
        )
        assert read(f"year,sector,firm\n{body}").rows == 80


@pytest.mark.parametrize("foot", ["c,30,70\n", "\nMax,3.5,9\n", "\nMedia,3.5,9\n"])
def test_a_last_row_is_not_dropped_on_weak_proof(read, foot):
    assert read("id,w,h\na,10,30\nb,20,40\n" + foot).rows == 3


def test_a_code_of_one_column_is_known_in_the_next(read):
    lines = [
        f"{x if n % 4 else -7999},{-7999 if n % 8 else -400 * x:.0f}" for n, x in enumerate(X * 3)
    ]
    table = read("a,b\n" + "\n".join(lines).replace("-1684", "-20", 1).replace("-1684", "-2165", 1))
    assert numbers(table, "b") == [-20, -2165, -1684]
    ages = read("rating,age\n" + "1,20\n2,45\n3,81\n99,99\n" * 4)
    assert (max(numbers(ages, "rating")), max(numbers(ages, "age"))) == (3, 99)


def test_a_letter_that_is_no_unit_makes_a_label(read, contents):
    assert contents(read("marker,supply\n16S,12V\n16S,5V\n18S,9V\n")) == {
        "marker": ["16S", "16S", "18S"],
        "supply": [12, 5, 9],
    }


def test_hidden_rows_are_told_and_can_be_left_out(read):
    book = workbook([["id", "x"], *zip("abcdefgh", X, strict=True)])
    for row in (3, 4, 9):
        book.active.row_dimensions[row].hidden = True
    table = read(data := saved(book))
    told = notice(table, "hidden-rows")
    assert (numbers(table, "x"), "3 hidden rows" in told.text) == (X, True)
    visible = read(data, **vars(told.undo))
    assert (numbers(visible, "x"), visible.source_rows[1]) == ([X[0], *X[3:7]], 5)


def test_hidden_rows_of_an_ods_file(read):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow

    book = OpenDocumentSpreadsheet()
    for name, hidden in (("First", [0]), ("Second", [2, 3])):
        book.spreadsheet.addElement(sheet := Table(name=name))
        for at, x in enumerate(X):
            sheet.addElement(row := TableRow(visibility="filter" if at in hidden else "visible"))
            row.addElement(TableCell(valuetype="float", value=x))
    table = read(saved(book), sheet="Second", visible_only=True)
    assert numbers(table, "Column 1") == X[:2] + X[4:]


@pytest.mark.parametrize(
    ("note", "kept"), [("* = excluded value", []), ("* Alaska excluded", [54]), ("* p<0.05", [54])]
)
def test_a_value_that_a_footnote_excludes_is_left_out(read, note, kept):
    text = "id,w\n" + rows("{a},{x}") + f"I,54*\nJ,7†\n\n{note},\n"
    assert numbers(table := read(text), "w") == [*X, *kept, 7]
    if not kept:
        assert "(1 cell)" in notice(table, "flags").text
        assert numbers(read(text, **vars(notice(table, "excluded").undo)), "w") == [*X, 54, 7]


def test_durations_that_all_pass_a_day(read):
    book = workbook([["stay"], [1.25], [2], [70.5]])
    for (cell,) in book.active["A2:A4"]:
        cell.number_format = "h:mm"
    assert numbers(read(saved(book)), "stay") == [hours * 3600 for hours in (30, 48, 1692)]
    days = workbook([["day"], *([datetime.date(1900, 6, day)] for day in (1, 2, 3))])
    assert read(saved(days)).column("day").kind == "date"


def test_opposite_notices_of_stacked_files_stay_apart(tmp_path):
    (tmp_path / "a.txt").write_text("id\tw\n" + rows("{a}\t{n}.10{n}"))
    (tmp_path / "b.txt").write_text("id\tw\tz\nz\t950\t1,5\n" + rows("{a}\t{n}.200\t1,5"))
    first, second = (
        n.text for n in read_stack(tmp_path, ImportOptions()).notices if n.rule == "decimal-mark"
    )
    assert first.startswith("In a.txt:") and first.endswith("a decimal mark.")
    assert second.startswith("In b.txt:") and second.endswith("a thousands mark.")


def test_signed_bearings_go_round():
    table = Table.from_arrays("", {"direction": [-170, 175, 160], "heading": [-20, 5, 30]})
    assert list(map(guess_period, table.columns)) == [360, None]


def test_plots_with_a_count_are_no_frequency_table():
    dice = np.random.default_rng(1)
    plots = {"trt": np.repeat(["T0", "T1"], 12), "gen": np.tile(list("abcdefghijkl"), 2)}
    counts = {"n": dice.integers(40, 60, 24), "y": dice.integers(0, 8, 24)}
    assert guess_tally(Table.from_arrays("", plots | counts)) is None
    tally = {"trt": plots["trt"], "y": np.tile(np.arange(12), 2), "n": counts["n"]}
    assert guess_tally(Table.from_arrays("", tally)) == ("y", "n", "counts")


@pytest.mark.parametrize(
    "name", ["ImageNumber", "Trial", "Dose (mg)", "Location_Center_X", "pos_x", "mouse_no"]
)
def test_a_file_opens_on_a_measurement(name):
    dice = np.random.default_rng(2)
    table = Table.from_arrays("", {name: dice.integers(1, 30, 90), "area": dice.normal(9, 1, 90)})
    assert guess_value_column(table) == "area"


def test_a_clock_is_not_opened_on_but_a_duration_is():
    dice = np.random.default_rng(4)
    days, area = dice.integers(1, 300, (15, 6)), dice.normal(9, 1, 90)
    for name in ("Days", "time"):
        for cells, first in ((np.sort(days), "area"), (days, name)):
            table = Table.from_arrays("", {name: cells.ravel(), "area": area})
            assert guess_value_column(table) == first


def test_values_that_a_design_set_are_not_opened_on():
    dice = np.random.default_rng(3)
    arrays = {"nitrogen": np.tile(np.arange(15) ** 2, 3), "yield": dice.normal(9, 1, 45)}
    assert guess_value_column(Table.from_arrays("", arrays)) == "yield"


def test_flow_cytometry(read, contents):
    file = io.BytesIO()
    flowio.create_fcs(file, [1.5, 20, 2.5, 40, 4, 70], ["FSC-A", "FL1-A"], ["", "CD4"])
    assert contents(read(file.getvalue())) == {"FSC-A": [1.5, 2.5, 4], "FL1-A CD4": [20, 40, 70]}
    with pytest.raises(UserError, match="cut short"):
        read(file.getvalue()[:-10])


def test_a_damaged_lzma_archive_is_refused(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.csv", "id,w\n" + rows("{a},{x}") * 9)
    with pytest.raises(UserError, match="damaged"):
        read(file.getvalue()[:50] + b"\xff" * 20 + file.getvalue()[70:])


PAGES = {
    "hidden text": "<tr><td>a<td><span hidden>0<b>1</b></span>1.3<tr><td>a<td>"
    '<div style="visibility: hidden">2</div>2.6',
    "a cell to the end": "<tbody><tr><td rowspan=0>a<td>1.3<tr><td>2.6</tbody>",
    "a control character": "<tr><td>a<br>\x1f<td>1.3<tr><td>a<td>2.6",
}


@pytest.mark.parametrize("kind", PAGES)
def test_web_pages(read, contents, kind):
    table = read(f"<table><tr><th>g<th>v{PAGES[kind]}</table>")
    assert contents(table) == {"g": ["a", "a"], "v": [1.3, 2.6]}


def test_a_page_has_its_stated_encoding_and_its_dates(read, contents):
    page = (
        '<html><meta charset="windows-1250"><table><tr><th>Dzień<th>Ludność'
        '<tr><td x:num="45322">2024-01-31<td x:num="1.25">1.3</table>'
    )
    table = read(page.encode("cp1250"))
    assert (contents(table), table.notices) == ({"Dzień": ["2024-01-31"], "Ludność": [1.25]}, ())


def test_prism_keeps_every_row_and_its_dates(read, contents):
    def column(tag, title, cells):
        inner = "".join(f"<d>{cell}</d>" for cell in cells)
        return f"<{tag}><Title>{title}</Title><Subcolumn>{inner}</Subcolumn></{tag}>"

    values, days = [*X, round(sum(X), 2)], [f"{day}-Jan-2019" for day in range(1, 10)]
    table = read(
        '<GraphPadPrismFile><Table XFormat="date">'
        + column("XColumn", "Day", np.linspace(2019, 2019.02, 9))
        + column("XAdvancedColumn", "Day", days)
        + column("YColumn", "w", values)
        + "</Table></GraphPadPrismFile>"
    )
    assert contents(table) == {"Day": [f"2019-01-0{day}" for day in range(1, 10)], "w": values}


# R's binary serialisation, written by hand, since the library writes none of these objects.
NULL, NA = struct.pack(">i", 254), -(2**31)


def ints(*values):
    return struct.pack(f">{len(values)}i", *values)


def letters(word):
    return ints(262153, len(word)) + word.encode()


def pairs(**items):
    return b"".join(ints(1026, 1) + letters(key) + node for key, node in items.items()) + NULL


def vector(kind, cells, **attributes):
    pack = {13: ints, 14: lambda cell: struct.pack(">d", cell), 16: letters, 19: bytes}[kind]
    head = ints(kind + 512 * bool(attributes), len(cells)) + b"".join(map(pack, cells))
    return head + (pairs(**attributes) if attributes else b"")


def compact(name, kind, state):
    about = b"".join(ints(2, 1) + letters(word) for word in (name, "base"))
    return ints(238) + about + ints(2) + vector(13, [kind]) + NULL + state + NULL


def workspace(**objects):
    return b"RDX3\nX\n" + ints(3, 262912, 197888, 5) + b"UTF-8" + pairs(**objects)


def test_r_sequences_and_numbers_as_texts(read, contents):
    down = compact("compact_intseq", 13, vector(14, [20, 20, -1]))
    assert numbers(read(workspace(x=down)), "x") == list(range(20, 0, -1))
    for source in (vector(13, [4, NA]), vector(14, [4, np.nan])):
        texts = compact("deferred_string", 16, ints(2) + source + vector(13, [0]))
        assert contents(read(workspace(x=texts))) == {"x": ["4", ""]}


def test_havens_declared_missing_values(read):
    age = vector(
        14, [31, 44, 90, 95, 52, 1], na_values=vector(14, [1]), na_range=vector(14, [90, 96])
    )
    assert numbers(read(workspace(age=age)), "age") == [31, 44, 52]


def test_r_numbers_open_beside_a_model_and_a_longer_factor(read):
    factor = vector(13, [1, 2] * 9, levels=vector(16, "ab"), **{"class": vector(16, ["factor"])})
    about = {".Environment": ints(253), "class": vector(16, ["glm"])}
    model = vector(19, [ints(252), ints(250)], **about)
    assert numbers(read(workspace(fit=model, winner=factor, margin=vector(14, X))), "margin") == X
