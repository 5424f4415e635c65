"""Pointing at cells: ranges, turning, and the stacking of blocks, sheets and columns."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import ImportOptions, guess_group_column, guess_value_column, read_pasted
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.model.storage import pack, unpack
from nbfreq_desktop.tables.preview import preview
from nbfreq_desktop.tables.reshaping.replicates import members_of
from nbfreq_desktop.tables.roles.design import guess_design
from tests.tables.exports import X, rows
from tests.tables.test_blocks import notice, numbers
from tests.tables.test_formats import xlsx

GENES = "\n".join(
    f"{gene},Run 1,Run 2\nwild,{n}.5,{n}.25\nmutA,{n + 10},{n + 20}\nmutB,{n + 7},{n + 3}\n"
    for n, gene in enumerate(("GeneA", "GeneB", "GeneC"), 1)
)
GRID = """\
Strain one,,,,,,
pH,Green,,,salt,Green,
5,11,12,,none,21,22
6,13,14,,low,23,24
,,,,high,25,26
Strain two,,,,,,
pH,Red,,,salt,Red,
5,31,32,,none,41,42
6,33,34,,low,43,44
,,,,high,45,46
"""
REPLICATES = "Control 1,Control 2,Treated 1,Treated 2\n1.5,2.5,7,9\n1.25,4,6,12\n,3,8.5,\n"


def as_sheet(text):
    def typed(cell):
        return float(cell) if cell.replace(".", "").isdecimal() else cell or None

    return xlsx(Data=[list(map(typed, row)) for row in csv.reader(io.StringIO(text))])


@pytest.fixture(params=["text", "sheet"])
def either(request, read):
    return lambda text, **options: read(
        as_sheet(text) if request.param == "sheet" else text, **options
    )


@pytest.mark.parametrize(
    ("text", "plain"),
    [("b4:h20", "B4:H20"), ("$AB$9:$Z$2", "Z2:AB9"), ("B:C", "B1:C"), ("B4:H", "B4:H")],
)
def test_ranges_are_written_as_in_a_spreadsheet(text, plain):
    assert str(CellRange.parse(text)) == plain


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ranges": ("B4",)}, "no range of cells"),
        ({"ranges": ("A0:B2",)}, "no range of cells"),
        ({"ranges": ("A90:B99",)}, "no cells in A90:B99"),
        ({"ranges": ("X1:Z3",)}, "no cells|no rows"),
        ({"ranges": ("A1:C4", "C4:C9")}, "overlap"),
        ({"ranges": ("A1:B4",), "stack": True}, "fewer than two columns"),
        ({"stack": True, "keep": ("Run 9",)}, "no column “Run 9”"),
    ],
)
def test_bad_choices_are_refused(either, options, cause):
    with pytest.raises(UserError, match=cause):
        either(GENES, **options)


@settings(max_examples=60)
@given(
    st.integers(0, 4),
    st.integers(0, 4),
    st.integers(1, 4),
    st.integers(2, 6),
    st.booleans(),
    st.randoms(),
)
def test_a_range_gives_its_cells_whatever_surrounds_them(top, left, width, height, turn, dice):
    table = {
        f"name{'abcd'[at]}": [dice.randint(1, 89) + 0.25 for _ in range(height)]
        for at in range(width)
    }
    block = [[name, *cells] for name, cells in table.items()]
    block = block if turn else list(zip(*block, strict=True))
    sheet = [[dice.choice(["", "Total", "7", "x"]) for _ in range(12)] for _ in range(12)]
    for row, cells in enumerate(block, top):
        sheet[row][left : left + len(cells)] = map(str, cells)
    cells = CellRange(top + 1, left, top + len(block), left + len(block[0]) - 1)
    options = ImportOptions(separator=";", ranges=(str(cells),), turn=turn)
    found = read_pasted("".join(";".join(row) + "\n" for row in sheet), options)
    assert {column.name: column.numbers().tolist() for column in found.columns} == table


def test_blocks_named_in_their_corner_are_never_pooled_unsaid(either, contents):
    table = unpack(pack(either(GENES)))
    assert (numbers(table, "Run 1"), table.is_one_of_many) == ([1.5, 11, 8], True)
    assert [offer.cells for offer in table.offers] == ["A1:C4", "A6:C9", "A11:C14"]
    second = either(GENES, table=2)
    assert (numbers(second, "Run 1"), second.is_one_of_many) == ([2.5, 12, 9], False)
    stacked = contents(either(GENES, ranges=tuple(offer.cells for offer in table.offers)))
    assert stacked["Block"] == ["GeneA"] * 3 + ["GeneB"] * 3 + ["GeneC"] * 3
    assert stacked["Label"] == ["wild", "mutA", "mutB"] * 3
    assert stacked["Run 1"] == [1.5, 11, 8, 2.5, 12, 9, 3.5, 13, 10]


def test_blocks_that_the_guess_would_run_together_are_parted(either):
    text = "GeneA,Run 1,Mean\nwild,1.5,2\nmut,3,4\n\nGeneB,Run 1,\nwild,7,8\nmut,9.5,6\n"
    table = either(text)
    assert numbers(table, "Run 1") == [1.5, 3]
    (_, stacked), (_, as_one) = notice(table, "other-tables").choices
    assert either(text, **vars(stacked)).column("Block").groups()[1] == ["GeneA", "GeneB"]
    assert numbers(either(text, **vars(as_one)), "Run 1") == [1.5, 3, 7, 9.5]


@pytest.mark.parametrize(
    "text",
    [
        "GeneA,,\nwild,1.5,2\nmut,3,4\n\nGeneB,,\nwild,7,8\nmut,9.5,6\n",
        "GeneA,r1,r2\nwild,1.5,2\nmut,3,4\nGeneB,r1,r2\nwild,7,8\nmut,9.5,6\n",
        "GeneA,1,2,3\nwild,1.5,2,7\nmut,3,4,1\n\nGeneB,1,2,3\nwild,7,8,2\nmut,9.5,6,3\n",
        "GeneA\n1.5\n3\n\nGeneB\n7\n9.5\n",
    ],
    ids=["titles and no names", "no gap", "numbers as names", "one column"],
)
def test_titles_in_other_places_become_a_column(either, text):
    table = either(text)
    stacked = either(text, ranges=tuple(offer.cells for offer in table.offers))
    assert table.rows == 2
    assert stacked.column("Block").texts().tolist() == ["GeneA", "GeneA", "GeneB", "GeneB"]
    assert numbers(stacked, guess_value_column(stacked)) == [1.5, 3, 7, 9.5]


def test_wide_blocks_and_far_rows_are_not_cut_off(read):
    wide = "".join(
        f"{gene},{','.join(f'c{n}' for n in range(300))}\n" + f"a{',1.5' * 300}\n" * 2
        for gene in "AB"
    )
    assert [offer.columns for offer in read(wide).offers] == [301, 301]
    long = "".join(f"{gene},r1,r2\n" + "a,1.5,2\n" * 498 + "\n" for gene in "ABC")
    blocks = preview(long, ImportOptions(), None).raw.blocks
    assert read(long, ranges=tuple(map(str, blocks))).rows == 3 * 498


def test_spanning_names_alone_are_the_header_of_what_is_stacked(either, contents):
    found = contents(either("WT,,,KO,,\n1.5,2,7,8,4,9.5\n3,1,2.5,7,9,6\n", stack=True))
    assert found["Group"] == ["WT"] * 6 + ["KO"] * 6


@pytest.mark.parametrize(("counts", "options"), [("", {}), (",1,2,1,2\n", {"header_rows": 2})])
def test_a_name_over_several_columns_is_their_group(either, contents, counts, options):
    found = contents(either(f"Dose,WT,,KO,\n{counts}1,2.5,3,7,8\n", stack=True, **options))
    assert found == {
        "Dose": [1] * 4,
        "Group": ["WT", "WT", "KO", "KO"],
        "Replicate": list("1212"),
        "Value": [2.5, 3, 7, 8],
    }


def test_blocks_in_a_grid_keep_their_names_and_titles(either, contents):
    ranges = tuple(offer.cells for offer in either(GRID).offers)
    assert ranges == ("A2:C4", "E2:G5", "A7:C9", "E7:G10")
    assert contents(either(GRID, ranges=("A1:C4",))) == {
        "pH": [5, 6],
        "Green": [11, 13],
        "Green (2)": [12, 14],
    }
    both = either(GRID, ranges=ranges[1::2])
    assert contents(both)["Block"] == ["Strain one"] * 3 + ["Strain two"] * 3
    assert (numbers(both, "Green (2)"), numbers(both, "Red (2)")) == ([22, 24, 26], [42, 44, 46])
    assert contents(either(GRID, ranges=ranges[:1], stack=True)) == {
        "pH": [5, 6, 5, 6],
        "Replicate": ["1", "1", "2", "2"],
        "Green": [11, 13, 12, 14],
    }


def test_groups_in_rows_are_turned(either, contents):
    text = ",,,,\n,Type A,1.234,2,\n,Type B,4,5.5,7\n"
    for ranges in ((), ("B2:E3",)):
        table = either(text, turn=True, ranges=ranges)
        assert contents(table) == {"Type A": [1.234, 2, None], "Type B": [4, 5.5, 7]}
        assert table.place_of(0) == "column 3"
    assert contents(either(text, turn=True, stack=True)) == {
        "Group": ["Type A"] * 2 + ["Type B"] * 3,
        "Value": [1.234, 2, 4, 5.5, 7],
    }


def test_rows_added_below_a_range_are_told(either):
    text = "id,w\n" + rows("{a},{x}")
    table = either(text, ranges=("A1:B6",))
    assert numbers(table, "w") == X[:5]
    assert numbers(either(text, **vars(notice(table, "below-the-range").undo)), "w") == X
    assert not either(text, ranges=("A1:B9",)).notices


def test_replicates_become_groups_whose_subject_is_guessed(either, contents):
    table = either(REPLICATES, stack=True)
    assert contents(table) == {
        "Group": ["Control"] * 5 + ["Treated"] * 5,
        "Replicate": list("1122211122"),
        "Value": [1.5, 1.25, 2.5, 4, 3, 7, 6, 8.5, 9, 12],
    }
    assert table.source_rows.tolist() == [2, 3, 2, 3, 4, 2, 3, 4, 2, 3]
    assert (guess_value_column(table), guess_group_column(table, "Value")) == ("Value", "Group")
    assert guess_design(table, ["Value"], ["Group"]).subject == "Replicate"


@pytest.mark.parametrize(
    ("names", "members"),
    [
        ("WT1|WT2|ko_rep1|ko_rep2", "WT 1|WT 2|ko 1|ko 2"),
        ("WT|WT (2)|KO 3|KO 4", "WT 1|WT 2|KO 3|KO 4"),
        ("10 1|10 2|20 1", "10 1|10 2|20 1"),
        ("Drug 1|Drug 5|Drug 10", "Drug 1 None|Drug 5 None|Drug 10 None"),
        ("CD3|CD4|2019|2020", "CD3 None|CD4 None|2019 None|2020 None"),
    ],
)
def test_which_names_are_replicates(names, members):
    found = members_of(names.split("|")).values()
    assert "|".join(f"{group} {number}" for group, number in found) == members


def test_doses_and_means_stay_beside_what_is_stacked(read, contents):
    text = "Dose,A,B,Mean\n1,4,<2,3\n3,5,8,6.5\n10,9,oops,9\n"
    table = read(text, stack=True)
    assert list(contents(table)) == ["Dose", "Group", "Value", "Mean"]
    assert (
        table.column("Value").account()
        == "6 rows: 4 used, 1 below a limit, 1 not readable as a number"
    )
    assert notice(table, "unreadable").columns == ("Value",)
    assert set(contents(read(text, stack=True, keep=("Dose", "A")))["Group"]) == {"B", "Mean"}


def test_sheets_are_stacked_under_their_names(read, contents):
    book = xlsx(March=[["w"], [1.5], [2], [4]], Notes=[["read me"]], June=[["W"], [7], [9], [8]])
    table = read(book, sheets=("March", "June"))
    assert contents(table) == {"Sheet": ["March"] * 3 + ["June"] * 3, "w": [1.5, 2, 4, 7, 9, 8]}
    assert (table.notices, table.origin) == ((), "“data.csv”, sheets “March” and “June”")
    with pytest.raises(UserError, match="“Notes” cannot be stacked"):
        read(book, sheets=("March", "Notes"))
