"""Zip archives, web pages, Prism files and Excel 2003 XML."""

import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import ImportOptions
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.preview import preview
from tests.tables.test_formats import ROWS, TABLE, xlsx, zipped

CSV = "name,x\nAnn,1.5\nBob,2.5\nCy,4\n"


def test_an_agency_download_opens_on_its_data(read, contents):
    notes = "code,note\n" + "".join(f"C{n},a long note on a country\n" for n in range(50))
    parts = {
        "Metadata_Country_API.csv": notes,
        "API_2.csv": CSV,
        "__MACOSX/._API_2.csv": "\0" * 999,
    }
    table = read(zipped(parts), "api.zip")
    assert (contents(table), table.name) == (TABLE, "api.zip")
    assert table.sheets == ("Metadata_Country_API.csv", "API_2.csv")
    assert table.notices[0].text == "“API_2.csv” was read, one of 2 files in the archive."
    assert read(zipped(parts), sheet=table.sheets[0]).rows == 50
    with pytest.raises(UserError, match="no sheet “x”"):
        read(zipped(parts), sheet="x")


def test_the_sheets_of_a_workbook_in_an_archive(read, contents, tmp_path):
    book = xlsx(Data=ROWS, More=[["y"], [7], [9], [8]])
    assert read(zipped({"a.xlsx": book})).sheets == ("Data", "More")
    both = zipped({"a.xlsx": book, "b.csv": CSV})
    table = read(both, "both.zip")
    assert table.sheets == ("a.xlsx", "a.xlsx / Data", "a.xlsx / More", "b.csv")
    assert contents(read(both, sheet=table.options.sheet)) == TABLE
    shown = preview(tmp_path / "both.zip", ImportOptions(sheet="a.xlsx / More"), None)
    assert (contents(shown.table), shown.raw.rows[2]) == ({"y": [7, 9, 8]}, ["7"])


PAGE = """<!DOCTYPE html><html><body><table><tr><td><table><tr><td>Home</td></tr></table></td></tr>
</table><table><caption>Counts</caption><thead><tr><th>Site<th>Plot<br>name<th>Größe</thead>
<tr><td rowspan=2>A &amp; B<td>007<td>10<sup>3</sup>
<tr><td>012<td><span style="display: none">9</span>12.5<sup>2</sup>
<tr><td>C<td>100<td x:num="2.345">2.3</table>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_web_page_named_as_a_workbook(read, contents, encoding):
    table = read(PAGE.encode(encoding), "export.xls")
    assert contents(table) == {
        "Site": ["A & B", "A & B", "C"],
        "Plot name": ["007", "012", "100"],
        "Größe": [1000, 12.5, 2.345],
    }
    assert table.sheets == ("Counts", "Table 1")


def test_a_fragment_of_a_page_and_text_that_only_looks_like_one(read, contents):
    assert contents(read("<p>Report</p><table><tr><td>a<tr><td>1<tr><td>2")) == {"a": [1, 2]}
    assert contents(read("<b>a</b>\n1\n2\n")) == {"<b>a</b>": [1, 2]}


def test_excel_2003_xml(read, contents):
    def cell(value, place=""):
        kind = "String" if isinstance(value, str) else "Number"
        return f'<Cell {place}><Data ss:Type="{kind}">{value}</Data></Cell>'

    rows = [
        cell("a") + cell("b"),
        cell(1.234) + cell(2),
        cell(3, 'ss:Index="2"'),
        cell(4) + cell(7),
    ]
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="S">'
        f"<Table><Row>{'</Row><Row>'.join(rows)}</Row></Table></Worksheet></Workbook>"
    )
    assert contents(read(book, "export.xls")) == {"a": [1.234, None, 4], "b": [2, 3, 7]}


PRISM = """<?xml version="1.0" encoding="UTF-8"?>
<GraphPadPrismFile xmlns="http://graphpad.com/prism/Prism.htm"><Table YFormat="replicates">
<Title>Doses</Title><YColumn><Title><B>10</B></Title>
<Subcolumn><d>1,500</d><d/><d>4</d></Subcolumn><Subcolumn><d>2</d><d Excluded="1">8</d></Subcolumn>
</YColumn><YColumn><Title>20</Title><Subcolumn><d>3</d><d>5</d><d>6</d></Subcolumn></YColumn></Table>
<Table YFormat="SDN"><Title>Means</Title><YColumn><Title>A</Title><Subcolumn><d>5</d></Subcolumn>
<Subcolumn><d>1</d></Subcolumn><Subcolumn><d>9</d></Subcolumn></YColumn></Table>
</GraphPadPrismFile>"""


def test_prism_replicates_summaries_and_excluded_values(read, contents):
    stacked = read(PRISM, "a.pzfx")
    assert contents(stacked) == {
        "Group": ["10"] * 3 + ["20"] * 3,
        "Replicate": list("112111"),
        "Value": [1.5, 4, 2, 3, 5, 6],
    }
    table = read(PRISM, **vars(stacked.notices[0].undo))
    assert contents(table) == {"10 1": [1.5, None, 4], "10 2": [2, None, None], "20": [3, 5, 6]}
    (undo,) = (notice.undo for notice in table.notices if notice.rule == "excluded")
    assert contents(read(PRISM, **vars(undo)))["10 2"] == [2, 8, None]
    assert contents(read(PRISM, sheet="Means")) == {"A mean": [5], "A SD": [1], "A N": [9]}


def test_limits(read, monkeypatch):
    with pytest.raises(UserError, match="far from all others"):
        read("<table><tr><td colspan=9999999>1</table>")
    with pytest.raises(UserError, match="cut short"):
        read(PRISM[:-30])
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(UserError, match="GB"):
        read(PAGE)
    with pytest.raises(UserError, match="more than 2 data files"):
        read(zipped({f"{n}.csv": CSV for n in range(3)}))


@pytest.mark.parametrize("data", [zipped({"a.csv": CSV}), PAGE.encode(), PRISM.encode()])
def test_a_changed_byte_reads_or_is_refused(read, data):
    for place in range(0, len(data), 7):
        try:
            assert read(data[:place] + b"\xfe" + data[place + 1 :]).rows > 0
        except UserError as error:
            assert "data.csv" in str(error)
