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
# The start of a text that a spreadsheet would run, and the same among cells joined by NUL.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_FORMULA_IN_JOINED = re.compile(f"\0(?:{_FORMULA.pattern})")
_RULE = "border-{}:1px solid black"
_PLAIN_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def _blocks(table: ResultTable, progress: Progress) -> Iterator[list[Any]]:
    """Yield the columns a few rows at a time, which bounds memory and lets Cancel act."""
    step = max(1, CELLS_AT_A_TIME // len(table.columns))
    for start, _ in stages(range(0, table.length, step), progress):
        yield [column[start : start + step] for column in table.columns.values()]


def _as_list(column: Any) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else list(column)


def _cell_text(cell: object, decimal: str) -> str:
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
    """The CSV text of each cell, as from `_cell_text`, but fast for a column of one type."""
    cells = _as_list(column)
    kinds = set(map(type, cells))
    if cells and kinds <= {float, int, bool, type(None)}:
        # JSON has the same shortest digits, and msgspec writes them ten times faster than repr.
        text = msgspec.json.encode(cells).decode()[1:-1] + ","
        text = text.replace("null", "").replace(".0,", ",").replace("true", "TRUE")
        text = text.replace("false", "FALSE").replace(",", "\n").replace(".", decimal)
        return text.split("\n")[:-1]
    if kinds == {str} and not _FORMULA_IN_JOINED.search("\0" + "\0".join(cells)):
        return cells
    return [_cell_text(cell, decimal) for cell in cells]


def _text_rows(table: ResultTable, decimal_comma: bool, progress: Progress) -> Iterator[Rows]:
    """Yield the header, and then each block of rows, as text."""
    decimal = "," if decimal_comma else "."
    yield [cell_texts(list(table.columns), decimal)]
    for block in _blocks(table, progress):
        yield list(zip(*(cell_texts(column, decimal) for column in block), strict=True))


def _csv_lines(rows: Rows, separator: str) -> str:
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
        file.write(_csv_lines(rows, ";" if decimal_comma else ",").encode(errors="replace"))


def write_csv(
    file: BinaryIO, table: ResultTable, decimal_comma: bool = False, progress: Progress = silent
) -> None:
    write_rows(file, _text_rows(table, decimal_comma, progress), decimal_comma)


def for_clipboard(
    table: ResultTable, decimal_comma: bool, progress: Progress = silent
) -> tuple[str, str]:
    """Tab-separated text, and the HTML that Word and Excel paste as a table."""
    if table.length * len(table.columns) > MOST_COPIED_CELLS:
        raise UserError(
            f"At most {MOST_COPIED_CELLS:,} cells can be copied; export the table as CSV instead."
        )
    rows = [row for block in _text_rows(table, decimal_comma, progress) for row in block]
    cells = [[str(name) for name in table.columns]]
    cells += zip(*map(_as_list, table.columns.values()), strict=True)  # type: ignore[arg-type]
    # Excel takes a cell in this format as text, so here it needs no apostrophe.
    as_text = 'mso-number-format:"\\@"'
    numeric = [not any(isinstance(c, str) for c in column) for column in table.columns.values()]
    lines = []
    for row_index, (raw, row) in enumerate(zip(cells, rows, strict=True)):
        # Rules above and below the header and below the last row, as a journal prints them.
        row_style = [_RULE.format("top"), "font-weight:bold"] if row_index == 0 else []
        if row_index in (0, len(rows) - 1):
            row_style.append(_RULE.format("bottom"))
        line = ""
        for cell, shown, right in zip(raw, row, numeric, strict=True):
            style = list(row_style)
            if right:
                style.append("text-align:right")
            if isinstance(cell, str):
                style.append(as_text)
            text = html.escape(printable(cell)) if isinstance(cell, str) else shown
            line += f"<td style='{';'.join(style)}'>{text}</td>"
        lines.append(f"<tr>{line}</tr>")
    markup = f"<table cellpadding=\"3\" style='border-collapse:collapse'>{''.join(lines)}</table>"
    return _csv_lines(rows, "\t"), f'<meta charset="utf-8">{markup}'


def write_workbook(
    file: BinaryIO, tables: Sequence[ResultTable], progress: Progress = silent
) -> None:
    """Write an Excel sheet for each table. A table too large for one continues on more."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        bold = book.add_format({"bold": True})
        pieces = [piece for table in tables for piece in _split_for_excel(table)]
        taken: set[str] = set()
        for table, table_progress in stages(pieces, progress):
            worksheet = book.add_worksheet(_sheet_name(table.title, taken))
            worksheet.freeze_panes(1, 0)
            for index, name in enumerate(table.columns):
                worksheet.set_column(index, index, min(max(len(name) + 2, 14 if index else 26), 40))
                worksheet.write_string(0, index, name, bold)
            blocks = _blocks(table, table_progress)
            rows = (row for block in blocks for row in zip(*map(_as_list, block), strict=True))
            for line, row in enumerate(rows, 1):
                for index, cell in enumerate(row):
                    if isinstance(cell, str):
                        worksheet.write_string(line, index, cell)
                    elif isinstance(cell, bool | np.bool_):
                        worksheet.write_boolean(line, index, bool(cell))
                    elif cell is not None and math.isfinite(cell):
                        worksheet.write_number(line, index, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def _split_for_excel(table: ResultTable) -> Iterator[ResultTable]:
    names = list(table.columns)
    for left in range(0, len(names), _EXCEL_COLUMNS):
        for top in range(0, table.length or 1, _EXCEL_ROWS):
            chosen = names[left : left + _EXCEL_COLUMNS]
            columns = {name: table.columns[name][top : top + _EXCEL_ROWS] for name in chosen}
            yield ResultTable(table.key, table.title, columns)


def _sheet_name(title: str, taken: set[str]) -> str:
    """A name that Excel accepts and that is not yet `taken`, to which it is added."""
    base = re.sub(r"[][:*?/\\']", " ", title)[:27].strip()
    name, number = base, 1
    while name.lower() in taken:
        number += 1
        name = f"{base} {number}"
    taken.add(name.lower())
    return name
