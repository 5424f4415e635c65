"""Tables of results as CSV, as a workbook, and for the clipboard. Text always stays text."""

import csv
import html
import io
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

import msgspec
import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.wording import printable
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages

Rows = Sequence[Sequence[str]]
MOST_COPIED_CELLS = 250_000
CELLS_AT_A_TIME = 30_000
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_FORMULA_AMONG = re.compile(f"\0(?:{_FORMULA.pattern})")
_RULE = "border-{}:1px solid black"
_PLAIN_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def _blocks(sheet: ResultTable, progress: Progress) -> Iterator[list[Any]]:
    """The columns, a few rows at a time, so that memory stays flat and Cancel is heard."""
    step = max(1, CELLS_AT_A_TIME // len(sheet.columns))
    for start, _ in stages(range(0, sheet.length, step), progress):
        yield [column[start : start + step] for column in sheet.columns.values()]


def _plain(column: Any) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else list(column)


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, str):
        # A spreadsheet would run it as a formula; the apostrophe is its own mark for "text".
        return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell
    if isinstance(cell, bool | np.bool_):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        text = repr(float(cell)).removesuffix(".0") if math.isfinite(cell) else ""
        return text.replace(".", decimal)
    return "" if cell is None else str(cell)


def cell_texts(column: Any, decimal: str) -> Sequence[str]:
    """As `_text` gives them, but whole columns of one kind at once."""
    cells = _plain(column)
    kinds = set(map(type, cells))
    if cells and kinds <= {float, int, bool, type(None)}:
        # JSON has the same shortest digits, and msgspec writes them ten times faster than repr.
        text = msgspec.json.encode(cells).decode()[1:-1] + ","
        text = text.replace("null", "").replace(".0,", ",").replace("true", "TRUE")
        text = text.replace("false", "FALSE").replace(",", "\n").replace(".", decimal)
        return text.split("\n")[:-1]
    if kinds == {str} and not _FORMULA_AMONG.search("\0" + "\0".join(cells)):
        return cells
    return [_text(cell, decimal) for cell in cells]


def _text_rows(sheet: ResultTable, decimal_comma: bool, progress: Progress) -> Iterator[Rows]:
    """The header, and then each block."""
    decimal = "," if decimal_comma else "."
    yield [cell_texts(list(sheet.columns), decimal)]
    for block in _blocks(sheet, progress):
        yield list(zip(*(cell_texts(column, decimal) for column in block), strict=True))


def _lines(rows: Rows, separator: str) -> str:
    text, width = "\r\n".join(map(separator.join, rows)) + "\r\n", len(rows[0])
    # Joining is far quicker than `csv`, and the same wherever no cell needs quotes.
    marks = [text.count(mark) for mark in (separator, "\r", "\n", '"')]
    if width > 1 and marks == [(width - 1) * len(rows), len(rows), len(rows), 0]:
        return text
    quoted = io.StringIO()
    csv.writer(quoted, delimiter=separator).writerows(rows)
    return quoted.getvalue()


def write_rows(file: BinaryIO, blocks: Iterable[Rows], decimal_comma: bool) -> None:
    # The byte order mark is how Excel knows UTF-8.
    file.write("\ufeff".encode())
    for rows in blocks:
        file.write(_lines(rows, ";" if decimal_comma else ",").encode(errors="replace"))


def write_csv(
    file: BinaryIO, sheet: ResultTable, decimal_comma: bool = False, progress: Progress = silent
) -> None:
    write_rows(file, _text_rows(sheet, decimal_comma, progress), decimal_comma)


def for_clipboard(
    sheet: ResultTable, decimal_comma: bool, progress: Progress = silent
) -> tuple[str, str]:
    """Tab-separated text, and the HTML that Word and Excel paste as a table."""
    if sheet.length * len(sheet.columns) > MOST_COPIED_CELLS:
        raise UserError(
            f"At most {MOST_COPIED_CELLS:,} cells can be copied; export the table as CSV instead."
        )
    rows = [row for block in _text_rows(sheet, decimal_comma, progress) for row in block]
    cells = [[str(name) for name in sheet.columns]]
    cells += zip(*map(_plain, sheet.columns.values()), strict=True)  # type: ignore[arg-type]
    # Excel takes a cell in this format as text, so here it needs no apostrophe.
    as_text = 'mso-number-format:"\\@"'
    numeric = [not any(isinstance(c, str) for c in column) for column in sheet.columns.values()]
    lines = []
    for place, (raw, row) in enumerate(zip(cells, rows, strict=True)):
        # Rules above and below the header and below the last row, as a journal prints them.
        rules = [_RULE.format("top"), "font-weight:bold"] * (place == 0)
        rules += [_RULE.format("bottom")] * (place in (0, len(rows) - 1))
        line = ""
        for cell, shown, right in zip(raw, row, numeric, strict=True):
            style = [*rules, *["text-align:right"] * right, *[as_text] * isinstance(cell, str)]
            text = html.escape(printable(cell)) if isinstance(cell, str) else shown
            line += f"<td style='{';'.join(style)}'>{text}</td>"
        lines.append(f"<tr>{line}</tr>")
    table = f"<table cellpadding=\"3\" style='border-collapse:collapse'>{''.join(lines)}</table>"
    return _lines(rows, "\t"), f'<meta charset="utf-8">{table}'


def write_workbook(
    file: BinaryIO, sheets: Sequence[ResultTable], progress: Progress = silent
) -> None:
    """A table too large for one Excel sheet goes on in further ones."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        bold = book.add_format({"bold": True})
        pieces = [piece for sheet in sheets for piece in _excel_sized(sheet)]
        taken: set[str] = set()
        for sheet, sheet_progress in stages(pieces, progress):
            page = book.add_worksheet(_sheet_name(sheet.title, taken))
            page.freeze_panes(1, 0)
            for index, name in enumerate(sheet.columns):
                page.set_column(index, index, min(max(len(name) + 2, 14 if index else 26), 40))
                page.write_string(0, index, name, bold)
            blocks = _blocks(sheet, sheet_progress)
            rows = (row for block in blocks for row in zip(*map(_plain, block), strict=True))
            for line, row in enumerate(rows, 1):
                for index, cell in enumerate(row):
                    if isinstance(cell, str):
                        page.write_string(line, index, cell)
                    elif isinstance(cell, bool | np.bool_):
                        page.write_boolean(line, index, bool(cell))
                    elif cell is not None and math.isfinite(cell):
                        page.write_number(line, index, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def _excel_sized(sheet: ResultTable) -> Iterator[ResultTable]:
    names = list(sheet.columns)
    for left in range(0, len(names), _EXCEL_COLUMNS):
        for top in range(0, sheet.length or 1, _EXCEL_ROWS):
            chosen = names[left : left + _EXCEL_COLUMNS]
            columns = {name: sheet.columns[name][top : top + _EXCEL_ROWS] for name in chosen}
            yield ResultTable(sheet.key, sheet.title, columns)


def _sheet_name(title: str, taken: set[str]) -> str:
    base = re.sub(r"[][:*?/\\']", " ", title)[:27].strip()
    name, number = base, 1
    while name.lower() in taken:
        number += 1
        name = f"{base} {number}"
    taken.add(name.lower())
    return name
