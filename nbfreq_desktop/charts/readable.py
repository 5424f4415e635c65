"""A table's numbers, rounded for people to read. Files keep every digit."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.wording import alike, number

# A number with at most this many significant digits was probably measured so, and is kept whole.
_MEASURED_DIGITS = 8
_USUAL_DIGITS = 4
# About this many cells of a column are inspected to choose its digits.
_SAMPLE = 500


def writer_for(cells: Cells) -> Callable[[float], str]:
    """A formatter for one column: four significant digits, or more to tell its values apart."""
    sample = cells[:: len(cells) // _SAMPLE + 1]
    values = [float(each) for each in sample if isinstance(each, float) and np.isfinite(each)]
    measured = all(float(f"{value:.{_MEASURED_DIGITS}g}") == value for value in values)
    precision = (
        (_MEASURED_DIGITS, None) if measured else (_USUAL_DIGITS, (max(values) - min(values)) / 10)
    )
    largest = number(max(map(abs, values), default=0))
    return lambda value: alike([number(value, *precision), largest])[0]


def as_shown(table: ResultTable) -> ResultTable:
    """Round a table as it is shown. Its cells stay numbers, so a spreadsheet can add them up."""

    def rounded(cells: Cells) -> list[object]:
        write = writer_for(cells)
        return [
            float(write(each).replace(",", ""))
            if isinstance(each, float) and np.isfinite(each)
            else each
            for each in (cells.tolist() if isinstance(cells, np.ndarray) else cells)
        ]

    return replace(table, columns={name: rounded(cells) for name, cells in table.columns.items()})
