"""Tables in markup: web pages, Prism's pzfx, and Excel 2003 XML. The last two bear sheets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any
from xml.etree import ElementTree

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.books import Book
from nbfreq_desktop.tables.formats.encodings import with_encoding
from nbfreq_desktop.tables.formats.extent import check_span
from nbfreq_desktop.tables.formats.sheet import Range, SheetGrid
from nbfreq_desktop.tables.formats.webpage import (
    Spanned,
    number_or_text,
    page_tables,
    span_of,
    stated_encoding,
)
from nbfreq_desktop.tables.layout.names import unique_names
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.wording import count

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
            if (left := len(line)) + across > width:
                check_span(name, sheet, top + 1, width := left + across, size)
            line += [content, *[""] * (across - 1)]
            if down > 1:
                covered_until |= dict.fromkeys(range(left, len(line)), top + down)
                merged.append(((top, left), (top + down - 1, len(line) - 1)))
    check_span(name, sheet, len(lines), width, size)
    for line in lines:
        line += [""] * (width - len(line))
    return SheetGrid(name, lines, lambda: merged)


def _page(name: str, data: bytes, options: ImportOptions) -> Book:
    text = source.plain_lines(name, data, options.encoding or stated_encoding(data))
    found = page_tables(text.data)
    tables = _titled([table.caption for table in found], found)
    text = text._replace(data=b"")

    def grid(sheet: str) -> SheetGrid:
        return _grid_of_spanned_cells(name, sheet, tables[sheet].spanned_rows(), len(data))

    largest = sorted(tables, key=lambda sheet: -sum(map(len, tables[sheet].rows)))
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
            leap = max(span_of(element.get(_EXCEL + "Index"), place) - place, 0)
            yield from [*[ElementTree.Element("")] * leap, element]
            place += leap + 1 + span_of(element.get(_EXCEL + "MergeAcross"), 0)

    def spanned(cell: ElementTree.Element) -> Spanned:
        content = cell.find("{*}Data")
        text = "" if content is None else "".join(content.itertext())
        numeric = content is not None and content.get(_EXCEL + "Type") == "Number"
        # A time has this day before it.
        text = text.removeprefix("1899-12-31T")
        across = 1 + span_of(cell.get(_EXCEL + "MergeAcross"), 0)
        return number_or_text(text) if numeric else text, 1, across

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

    def stacks(table: ElementTree.Element) -> bool:
        """Whether its subcolumns are replicates, to be stacked."""
        widths = (len(column.findall("{*}Subcolumn")) for column in table.findall("{*}YColumn"))
        has_replicates = table.get("YFormat") not in _SUMMARIES and max(widths, default=0) > 1
        return has_replicates and options.stack is not False and not options.turn

    def grid(sheet: str) -> SheetGrid:
        columns, table = [], tables[sheet]
        # XColumn holds dates as years, and XAdvancedColumn as they were typed.
        dated = table.get("XFormat") == "date" and table.find("{*}XAdvancedColumn") is not None
        x_tag = "XAdvancedColumn" if dated else "XColumn"
        for tag, unnamed in (("RowTitlesColumn", "Row"), (x_tag, "X"), ("YColumn", "Y")):
            for column in table.findall("{*}" + tag):
                parts = column.findall("{*}Subcolumn")
                kinds = _SUMMARIES.get(table.get("YFormat", ""), ()) if unnamed == "Y" else ()
                is_numbered = len(parts) > 1 or (unnamed == "Y" and stacks(table))
                for place, part in enumerate(parts):
                    kind = kinds[place] if place < len(kinds) else place + 1
                    title = f"{_title(column) or unnamed} {kind if is_numbered else ''}"
                    columns += [[title.strip(), *map(content, part)]] if len(part) else []
        limits.check_shape(name, max(map(len, columns), default=0), len(columns))
        return SheetGrid(name, list(map(list, zip_longest(*columns, fillvalue=""))), list)

    def add_notices(table: Table, sheet: str) -> Table:
        numeric = [column for column in table.columns if column.kind == "number"]
        if stacks(tables[sheet]) and len(numeric) > 1 + (
            tables[sheet].find("{*}XColumn") is not None
        ):
            table = replace(table, options=replace(table.options, stack=True))
        left_out = len(tables[sheet].findall(".//{*}d[@Excluded='1']")) if excluding else 0
        text = f"What is excluded in Prism is left out here too ({count(left_out, 'value')})."
        told = Notice("excluded", text, options.without("excluded"), "Keep them")
        return table.noting(told) if left_out else table

    return Book(name, tuple(tables), grid, noun="tables", headed=True, add_notices=add_notices)
