"""A file is a list of blocks, and nothing with a value leaves it silently."""

import csv
import io
import re

import numpy as np
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.storage import pack, unpack
from tests.tables.exports import EXPORTS, OTHER, X, plate, rows

#: A spreadsheet would show these otherwise, or wipe out what tells their rows apart.
NOT_FROM_SHEETS = re.compile("ditto|R's|all lengths")


def numbers(table, name):
    values = table.column(name).numbers()
    return values[~np.isnan(values)].tolist()


def notice(table, rule):
    return next(each for each in table.notices if each.rule == rule)


@pytest.mark.parametrize("kind", EXPORTS)
def test_exports_read_right_also_after_a_spreadsheet_saved_them(read, kind):
    text, name, expected = EXPORTS[kind]
    table = read(text)
    assert (numbers(table, name), table.ambiguities) == (expected, ())
    assert numbers(read(text, **vars(table.options)), name) == expected
    separator = table.options.separator
    if separator not in ("", " ") and not NOT_FROM_SHEETS.search(kind):
        cells = list(csv.reader(io.StringIO(text), delimiter=separator))
        padded = (row + [""] * (max(map(len, cells)) - len(row)) for row in cells)
        csv.writer(file := io.StringIO(), delimiter=separator).writerows(padded)
        assert numbers(read(file.getvalue()), name) == expected


def test_rows_with_numbers_are_not_taken_into_a_header_silently(read):
    text = "x,age,value,site\n,,x-9,x-9\n,,7,7\n,,,A1\n,,B7,A1\n,,7,12\n"
    table = read(text)
    readings = [table, *(read(text, **vars(each.undo)) for each in table.notices if each.undo)]
    assert 5 in [each.rows for each in readings]


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_line_with_a_digit_leaves_only_with_a_notice_that_brings_it_back(read, kind):
    text = EXPORTS[kind][0]
    table = read(text)
    first, last = table.options.first_row, table.options.first_row + table.options.header_rows
    used = {*range(first, last), *table.source_rows.tolist()}
    lines = enumerate(text.splitlines(), 1)
    gone = {number for number, line in lines if re.search(r"\d", line)} - used
    readings = [each.undo for each in table.notices if each.undo]
    readings += [type(table.options)(table=n) for n, _ in enumerate(table.offers, 1)]
    for options in readings:
        again = read(text, **vars(options))
        assert again.requested != table.requested
        top = again.options.first_row
        gone -= {*range(top, top + again.options.header_rows), *again.source_rows.tolist()}
    assert not gone


def test_other_tables_are_offered_by_name_and_size(read):
    text = EXPORTS["two titled plates"][0]
    table = unpack(pack(read(text)))
    assert list(map(str, table.offers)) == [
        "Plate 1 (8 × 13, lines 2 to 10)",
        "Plate 2 (8 × 13, lines 13 to 21)",
    ]
    assert numbers(read(text, **vars(notice(table, "other-tables").undo)), "1") == OTHER
    with pytest.raises(UserError, match="holds 2 tables"):
        read(text, table=3)


def test_keeping_the_rows_above_a_table_keeps_its_names(read):
    text = "run,7.5\n\nid,w,h\n" + rows("{a},{x},{y}")
    table = read(text, **vars(notice(read(text), "above-the-table").undo))
    assert (numbers(table, "w"), table.rows) == ([7.5, *X], 9)
    assert numbers(read(text, **vars(table.options)), "w") == [7.5, *X]


@pytest.mark.parametrize(("first", "foot"), [("{n}", "Errors, 0\n"), ("{a}", "\nErrors,0\n")])
def test_a_last_row_that_is_unlike_the_others_stays_and_is_told(read, first, foot):
    text = "id,w\n" + rows(first + ",{x}") + foot
    told = notice(table := read(text), "odd-last-rows")
    assert (numbers(table, "w"), told.columns) == ([*X, 0], ())
    assert numbers(read(text, **vars(told.undo)), "w") == X


def test_tables_side_by_side_are_read_one_at_a_time(read):
    right = ["north,2.5", "south,4.25", "east,3", "Total,9.75", *[","] * 4]
    lines = zip(rows("{n},{x}").split(), right, strict=True)
    text = "id,w,,site,depth\n" + "".join(f"{a},,{b}\n" for a, b in lines)
    table, other = read(text), read(text, table=2)
    assert (numbers(table, "w"), [offer.rows for offer in table.offers]) == (X, [8, 4])
    assert numbers(other, "depth") == [2.5, 4.25, 3]
    assert numbers(read(text, **vars(other.options)), "depth") == [2.5, 4.25, 3]
    assert numbers(read(text, **vars(notice(other, "summary-rows").undo)), "depth")[-1] == 9.75
    assert len(read(text, **vars(notice(table, "side-by-side").choices[1][1])).columns) == 4


@pytest.mark.parametrize("last", ["I,1.5,,,\n", ""])
def test_an_empty_column_within_one_table_is_only_spacing(read, last):
    assert len(read("id,w,,h,k\n" + rows("{a},{x},,{y},{k}") + last).columns) == 4


@pytest.mark.parametrize(
    "text", ["[1] 1.5 2 3\n[4] 4 5", "[1.5 2 3\n 4 5]", "array([1.5, 2, 3,\n       4, 5])"]
)
def test_a_vector_as_r_or_numpy_prints_it_is_one_column(read, text):
    assert numbers(read(text), "Column 1") == [1.5, 2, 3, 4, 5]


def test_a_mistyped_rule_is_refused(read):
    with pytest.raises(UserError, match=r"“summary-row” is no rule.*“summary-rows”"):
        read("w\n1\n2\n", rules_off=("summary-row",))


def test_a_list_of_variables_is_a_table_too(read):
    table = read(EXPORTS["a list of variables above the data"][0], table=1)
    assert table.column("Variable").texts().tolist() == ["site", "mass", "len"]


@pytest.mark.parametrize("length", [50, 4_000])
@pytest.mark.parametrize("between", ["\n", "[Next]\n", "\nSecond run\n"])
def test_tables_are_told_apart_however_long_they_are(read, length, between):
    first = "t,x,y\n" + "".join(f"{n},{n % 7}.5,{n % 5}\n" for n in range(length))
    second = "site,p,q,r\n" + "".join(f"s{n},{n}.25,1,2\n" for n in range(2 * length))
    table = read(first + between + second + "\nPlate\n" + plate())
    assert [offer.rows for offer in table.offers] == [length, 2 * length, 8]
    assert numbers(table, "p") == [n + 0.25 for n in range(2 * length)]


@pytest.mark.parametrize("names", ["site,x,y", "site,2019,2020"])
def test_a_header_that_comes_again_far_down_is_skipped(read, names):
    page = f"{names}\n" + rows("s,{x},{y}") * 20
    table = read(page * 30 + "\nSource: simulated\n")
    assert numbers(table, names.split(",")[1]) == X * 600


def test_empty_rows_by_the_thousand_below_a_table_are_no_news(read):
    table = read("id,w\n" + rows("{a},{x}") + ",\n" * 50_000)
    assert (table.rows, table.notices) == (8, ())


@pytest.mark.parametrize(
    ("parts", "total", "values"),
    [
        (['"1,200"', "950", '"3,400"'], '"5,550"', [1200, 950, 3400]),
        (["120", "(D)", "95", "340"], "610", [120, 95, 340]),
        (["1201", "953", "3407"], "5562", [1201, 953, 3407]),
    ],
    ids=["thousands marks", "a withheld part", "rounded parts"],
)
def test_a_total_is_known_as_agencies_write_it(read, parts, total, values):
    body = "".join(f"town {at},{part}\n" for at, part in enumerate(parts))
    table = read(f"town,n\n{body}Total,{total}\n")
    assert (numbers(table, "n"), notice(table, "summary-rows").action) == (values, "Keep it")


def test_a_total_that_does_not_add_up_stays_and_is_told(read):
    text = "id,w\n" + rows("{a},{x}") + "Total,4.4\n"
    assert numbers(table := read(text), "w") == [*X, 4.4]
    assert numbers(read(text, **vars(notice(table, "unproven-total").undo)), "w") == X


@pytest.mark.parametrize(
    "text",
    [
        "w\n1\n1\n2\n4\n8\n16\n",
        "id,w\nA,2\nB,4\nC,3\nD,3\n",
        "w\n2\n4\n3\n\n3\n",
        "state,w\nND,2\nMN,4\nWI,3\nSD,1\n",
    ],
)
def test_a_last_row_that_works_out_by_chance_stays(read, text):
    assert read(text).rows == len(text.split()) - 1


def test_a_row_of_empty_cells_stays_where_any_cell_may_be_missing(read):
    assert read("a,b\n1,\n,\n,4\n5,6\n").rows == 4
    assert read('a\n1\n""\n5\n').rows == 3
    assert read("a,b\n1,2\n,\n,4\n5,6\n").rows == 3


def test_even_steps_above_other_numbers_are_asked_about(read):
    text = "10,20,30\n" + rows("{x},{y},0.{k}1")
    (question,) = read(text).ambiguities
    readings = [read(text, **vars(options)) for _, options in question.readings]
    assert [numbers(t, t.columns[0].name) for t in readings] == [[10, *X], X]


@pytest.mark.parametrize("odd", ["", "Port Ayr 1.5 NA\n", "# checked\n", "\n"])
def test_a_long_text_between_spaces_reads_as_a_short_one(read, odd):
    body = rows("{a} {x} {y}") * 1_000
    table = read(f"site x y\n{body}{odd}{body}")
    assert numbers(table, "x") == X * 1_000 + [1.5] * odd.startswith("Port") + X * 1_000
