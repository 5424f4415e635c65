"""Tables of results as CSV, as a workbook, and for the clipboard. Text always stays text."""

import csv
import html
import io
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np

from nbfreq_desktop.charts.model import Sheet
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages

MOST_COPIED_CELLS = 250_000
_CELLS_AT_A_TIME = 30_000
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def _blocks(sheet: Sheet, progress: Progress) -> Iterator[list[Any]]:
    """The columns, a few rows at a time, so that memory stays flat and Cancel is heard."""
    step = max(1, _CELLS_AT_A_TIME // len(sheet.columns))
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
    if isinstance(column, np.ndarray) and column.dtype.kind in "fib":
        distinct, where = np.unique(column, return_inverse=True)
        return np.array([_text(cell, decimal) for cell in distinct.tolist()], object)[
            where
        ].tolist()
    return [_text(cell, decimal) for cell in _plain(column)]


def _text_rows(sheet: Sheet, decimal_comma: bool, progress: Progress) -> Iterator[Any]:
    decimal = "," if decimal_comma else "."
    yield [cell_texts(list(sheet.columns), decimal)]
    for block in _blocks(sheet, progress):
        yield zip(*(cell_texts(column, decimal) for column in block), strict=True)


def write_csv(
    file: BinaryIO, sheet: Sheet, decimal_comma: bool = False, progress: Progress = silent
) -> None:
    # The byte order mark is how Excel knows UTF-8.
    file.write("\ufeff".encode())
    for rows in _text_rows(sheet, decimal_comma, progress):
        text = io.StringIO()
        csv.writer(text, delimiter=";" if decimal_comma else ",").writerows(rows)
        file.write(text.getvalue().encode(errors="replace"))


def for_clipboard(
    sheet: Sheet, decimal_comma: bool, progress: Progress = silent
) -> tuple[str, str]:
    """Tab-separated text, and the HTML that Word and Excel paste as a table."""
    if sheet.length * len(sheet.columns) > MOST_COPIED_CELLS:
        raise UserError(
            f"At most {MOST_COPIED_CELLS:,} cells can be copied; export the table as CSV instead."
        )
    rows = [row for block in _text_rows(sheet, decimal_comma, progress) for row in block]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    cells = [[str(name) for name in sheet.columns]]
    cells += zip(*map(_plain, sheet.columns.values()), strict=True)  # type: ignore[arg-type]
    # Excel takes a cell in this format as text, so here it needs no apostrophe.
    as_text = "<td style='mso-number-format:\"\\@\"'>{}</td>"
    lines = [
        "".join(
            as_text.format(html.escape(cell)) if isinstance(cell, str) else f"<td>{shown}</td>"
            for cell, shown in zip(raw, row, strict=True)
        )
        for raw, row in zip(cells, rows, strict=True)
    ]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return text.getvalue(), f'<meta charset="utf-8"><table border="1">{body}</table>'


def write_workbook(file: BinaryIO, sheets: Sequence[Sheet], progress: Progress = silent) -> None:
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


def _excel_sized(sheet: Sheet) -> Iterator[Sheet]:
    names = list(sheet.columns)
    for left in range(0, len(names), _EXCEL_COLUMNS):
        for top in range(0, sheet.length or 1, _EXCEL_ROWS):
            chosen = names[left : left + _EXCEL_COLUMNS]
            columns = {name: sheet.columns[name][top : top + _EXCEL_ROWS] for name in chosen}
            yield Sheet(sheet.key, sheet.title, columns)


def _sheet_name(title: str, taken: set[str]) -> str:
    base = re.sub(r"[][:*?/\\']", " ", title)[:27].strip()
    name, number = base, 1
    while name.lower() in taken:
        number += 1
        name = f"{base} {number}"
    taken.add(name.lower())
    return name
