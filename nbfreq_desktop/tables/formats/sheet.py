"""One sheet of a workbook as a grid."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from operator import itemgetter
from typing import Any

import numpy as np

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.model.column import number_text, text_array
from nbfreq_desktop.tables.model.grid import Body, Grid, ParsePlan, Row
from nbfreq_desktop.tables.model.notation import clock_text
from nbfreq_desktop.tables.model.raw import RawColumn, tidy
from nbfreq_desktop.tables.values.cells import is_number

#: The (row, column) of a first and a last cell.
Range = tuple[tuple[int, int], tuple[int, int]]
_DAY_ZERO = datetime(1899, 12, 31)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, timedelta):
        return clock_text(cell.total_seconds())
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell.isoformat() if isinstance(cell, date) else str(getattr(cell, "value", cell))


class SheetGrid(Grid):
    noun = "row"

    def __init__(
        self, name: str, cells: list[list[Any]], merged: Callable[[], list[Range]]
    ) -> None:
        """`merged` fetches the ranges of merged cells, which is slow and seldom needed."""
        self.name, self._cells = name, cells
        self._merged = merged

    def __len__(self) -> int:
        return len(self._cells)

    def rows(self, start: int, count: int) -> list[Row]:
        return [list(map(_text, row)) for row in self._cells[start : start + count]]

    def typed_rows(self, start: int, count: int) -> list[list[Any]]:
        return self._cells[start : start + count]

    def body(
        self, start: int, stop: int | None, width: int, plan: ParsePlan, progress: Progress
    ) -> Body:
        rows = self._cells[start:stop]
        columns = []
        for column_index in range(width):
            columns.append(_raw(list(map(itemgetter(column_index), rows))))
            progress(column_index / width)
        self._fill_merged(columns, start)
        return Body(columns)

    def _fill_merged(self, columns: list[RawColumn], start: int) -> None:
        """A label merged down several rows belongs to each; a number must not count twice."""
        # Finding the merged cells means reading the sheet again, so first look for their gaps.
        if not any(column.values is None and column.blank().any() for column in columns):
            return
        has_data = ~np.all([column.blank() for column in columns], axis=0)
        for (top, left), (bottom, _) in self._merged():
            rows = slice(top - start, bottom + 1 - start)
            if left < len(columns) and 0 <= rows.start < len(codes := columns[left].codes):
                code = codes[rows.start]
                if code and not is_number(columns[left].words[code]):
                    codes[rows][has_data[rows]] = code


def _duration(day: date) -> timedelta:
    """Excel's calendar has a 29 February 1900, which Python's lacks."""
    return datetime.fromisoformat(str(day)) - _DAY_ZERO + timedelta(days=day.month > 2)


def _raw(cells: list[Any]) -> RawColumn:
    types = set(map(type, cells))
    if types <= {float, int}:
        return RawColumn.of_numbers(np.array(cells, float))
    # From 24 hours on, a cell formatted as h:mm comes as a day of 1900.
    if time in types or (
        datetime in types and all(c.year == 1900 for c in cells if isinstance(c, date))
    ):
        cells = [_duration(c) if isinstance(c, date) and c.year == 1900 else c for c in cells]
    if types <= {str, date, datetime, time, timedelta}:
        spelled = {cell: _text(cell) for cell in set(cells)}
        return RawColumn.of(None, text_array(map(spelled.__getitem__, cells)))
    array, values = text_array(cells), None
    if types & {float, int}:
        numeric = np.fromiter(map({float, int}.__contains__, map(type, cells)), bool)
        values = np.where(numeric, array, np.nan).astype(float)
        array = array[np.isnan(values)]
    return RawColumn.of(values, text_array(map(_text, array)))
