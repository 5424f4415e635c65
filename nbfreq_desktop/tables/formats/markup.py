"""Tables in markup: web pages, Prism's pzfx, and Excel 2003 XML. The last two bear sheets."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest
from typing import Any
from xml.etree import ElementTree

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.books import Book
from nbfreq_desktop.tables.formats.encodings import with_encoding
from nbfreq_desktop.tables.formats.extent import check_span
from nbfreq_desktop.tables.formats.sheet import Range, SheetGrid
from nbfreq_desktop.tables.layout.names import unique_names
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.wording import count

#: A cell's content, and how many rows and columns it covers.
Spanned = tuple[Any, int, int]
_RAISED = str.maketrans("-−+0123456789", "⁻⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹")
#: What Prism's subcolumns hold, by the table's YFormat, where they are not replicates.
_SUMMARIES = {
    **{spread: ("mean", spread) for spread in ("SD", "SE", "CV")},
    **{f"{spread}N": ("mean", spread, "N") for spread in ("SD", "SE", "CV")},
    "low-high": ("mean", "plus", "minus"),
    "upper-lower-limits": ("mean", "upper limit", "lower limit"),
}
_PRISM_NUMBER = re.compile(r"-?(?!0\d)\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"


def markup_book(name: str, data: bytes, options: ImportOptions) -> Book:
    limits.check_bytes(name, len(data), limits.MAX_MARKUP_BYTES)
    start = data[:4096].replace(b"\0", b"")
    if b"<GraphPadPrismFile" in start:
        book = _prism(name, _xml(name, data), options)
    elif re.search(rb"<(?:ss:)?Workbook\b", start):
        book = _excel(name, _xml(name, data), len(data))
    else:
        book = _page(name, data, options)
    if not book.sheets:
        raise UserError(
            f"{name} is a web page or XML with no table in it; save the table as CSV or xlsx, "
            "or copy its cells and paste them."
        )
    return book


def _xml(name: str, data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise source.damaged(name) from error


def _titled(titles: Iterable[str], tables: list[Any]) -> dict[str, Any]:
    names = [" ".join(title.split())[:60] or f"Table {n}" for n, title in enumerate(titles, 1)]
    return dict(zip(unique_names(names), tables, strict=True))


def _grid_of_spanned_cells(
    name: str, sheet: str, rows: Iterable[Iterable[Spanned]], size: int
) -> SheetGrid:
    """Each cell in the first place that no cell from above covers."""
    lines: list[list[Any]] = []
    merged: list[Range] = []
    covered_until: dict[int, int] = {}
    width = 0
    for top, row in enumerate(rows):
        line: list[Any] = []
        lines.append(line)
        for content, down, across in row:
            while covered_until.get(len(line), 0) > top:
                line.append("")
            width = max(width, (left := len(line)) + across)
            check_span(name, sheet, top + 1, width, size)
            line += [content, *[""] * (across - 1)]
            if down > 1:
                covered_until |= dict.fromkeys(range(left, len(line)), top + down)
                merged.append(((top, left), (top + down - 1, len(line) - 1)))
    return SheetGrid(name, [line + [""] * (width - len(line)) for line in lines], lambda: merged)


def _count(text: str | None, default: int = 1) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 8 else default


def _number(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text


def _page(name: str, data: bytes, options: ImportOptions) -> Book:
    from lxml import etree

    text = source.plain_lines(name, data, options.encoding)
    page = etree.fromstring(text.data, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if page is None:
        raise source.damaged(name)
    for each in [*page.iter("script", "style", "span", "sup")]:
        if each.tag in ("script", "style") or "display:none" in each.get("style", "").replace(
            " ", ""
        ):
            each.clear(keep_tail=True)
    for block in page.iter("br", "p", "div", "li"):
        block.tail = f" {block.tail or ''}"
    for raised in list(page.iter("sup")):
        # Neither 10³ nor 12 with footnote 3 may run together into one number.
        note = "".join(raised.itertext()).strip()
        raised.clear(keep_tail=True)
        if note.lstrip("-−+").isdecimal():
            note = note.translate(_RAISED)
        raised.text = f"({note})" if note.isascii() and len(note) == 1 and note.isalpha() else note

    def words(element: Any) -> str:
        return "" if element is None else " ".join("".join(element.itertext()).split())

    def spanned(cell: Any) -> Spanned:
        # Excel keeps the unrounded number beside the one it shows.
        content = _number(exact) if (exact := cell.get("x:num")) else words(cell)
        return content, _count(cell.get("rowspan")), _count(cell.get("colspan")) or 1

    # A table that holds another only lays out the page.
    found = [table for table in page.iter("table") if table.find(".//table") is None]
    tables = _titled([words(table.find("caption")) for table in found], found)

    def grid(sheet: str) -> SheetGrid:
        rows = (map(spanned, row.iter("td", "th")) for row in tables[sheet].iter("tr"))
        return _grid_of_spanned_cells(name, sheet, rows, len(data))

    largest = sorted(tables, key=lambda sheet: -sum(1 for _ in tables[sheet].iter("td")))
    return Book(
        name, tuple(largest), grid, noun="tables", add_notices=lambda t, _: with_encoding(t, text)
    )


def _excel(name: str, root: ElementTree.Element, size: int) -> Book:
    found = root.findall("{*}Worksheet")
    sheets = _titled([sheet.get(_EXCEL + "Name", "") for sheet in found], found)

    def placed(elements: list[ElementTree.Element]) -> Iterable[ElementTree.Element]:
        """With empty ones where an index leaps."""
        place = 1
        for element in elements:
            leap = max(_count(element.get(_EXCEL + "Index"), place) - place, 0)
            yield from [*[ElementTree.Element("")] * leap, element]
            place += leap + 1 + _count(element.get(_EXCEL + "MergeAcross"), 0)

    def spanned(cell: ElementTree.Element) -> Spanned:
        content = cell.find("{*}Data")
        text = "" if content is None else "".join(content.itertext())
        numeric = content is not None and content.get(_EXCEL + "Type") == "Number"
        # A time has this day before it.
        text = text.removeprefix("1899-12-31T")
        across = 1 + _count(cell.get(_EXCEL + "MergeAcross"), 0)
        return _number(text) if numeric else text, 1, across

    def grid(sheet: str) -> SheetGrid:
        rows = placed(sheets[sheet].findall("{*}Table/{*}Row"))
        return _grid_of_spanned_cells(
            name, sheet, (map(spanned, placed(r.findall("{*}Cell"))) for r in rows), size
        )

    return Book(name, tuple(sheets), grid)


def _title(element: ElementTree.Element) -> str:
    title = element.find("{*}Title")
    return "" if title is None else "".join(title.itertext()).strip()


def _prism(name: str, root: ElementTree.Element, options: ImportOptions) -> Book:
    found = [*root.findall("{*}Table"), *root.findall("{*}HugeTable")]
    tables = _titled(map(_title, found), found)
    excluding = "excluded" not in options.rules_off

    def content(cell: ElementTree.Element) -> float | str:
        text = "" if excluding and cell.get("Excluded") == "1" else "".join(cell.itertext()).strip()
        # Prism writes the computer's decimal mark, and never one for thousands.
        return float(text.replace(",", ".")) if _PRISM_NUMBER.fullmatch(text) else text

    def grid(sheet: str) -> SheetGrid:
        columns, table = [], tables[sheet]
        for tag, unnamed in (("RowTitlesColumn", "Row"), ("XColumn", "X"), ("YColumn", "Y")):
            for column in table.findall("{*}" + tag):
                parts = column.findall("{*}Subcolumn")
                kinds = _SUMMARIES.get(table.get("YFormat", ""), ()) if unnamed == "Y" else ()
                for place, part in enumerate(parts):
                    kind = kinds[place] if place < len(kinds) else place + 1
                    title = f"{_title(column) or unnamed} {kind if len(parts) > 1 else ''}"
                    columns += [[title.strip(), *map(content, part)]] if len(part) else []
        limits.check_shape(name, max(map(len, columns), default=0), len(columns))
        return SheetGrid(name, list(map(list, zip_longest(*columns, fillvalue=""))), list)

    def add_notices(table: Table, sheet: str) -> Table:
        left_out = len(tables[sheet].findall(".//{*}d[@Excluded='1']")) if excluding else 0
        text = f"What is excluded in Prism is left out here too ({count(left_out, 'value')})."
        told = Notice("excluded", text, options.without("excluded"), "Keep them")
        return table.noting(told) if left_out else table

    return Book(name, tuple(tables), grid, noun="tables", headed=True, add_notices=add_notices)
