"""A table's numbers, rounded for people to read. Files keep every digit."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.wording import UNDEFINED, alike, number, p_text, significant

# A number with at most this many significant digits was probably measured so, and is kept whole.
_MEASURED_DIGITS = 5
_USUAL_DIGITS = 4
# Where a quarter of a column is this many times smaller than its largest number, no one count of
# decimals suits it.
_WIDEST_RATIO = 1000
# About this many cells of a column are inspected to choose its digits.
_SAMPLE = 500


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])


def writer_for(cells: Cells) -> Callable[[float], str]:
    """A formatter for one column, with the same decimals throughout.

    The largest number gets four significant digits, or more if the numbers could else not be told
    apart, and small ones get two. Numbers that differ too much in size get four each.
    """
    sample = cells[:: len(cells) // _SAMPLE + 1]
    values = [float(each) for each in sample if isinstance(each, float) and np.isfinite(each)]
    measured = all(significant(value, _MEASURED_DIGITS) == value for value in values)
    # Integers are exact, however long.
    measured = measured or all(value.is_integer() for value in values)
    precision = (
        (_MEASURED_DIGITS, None) if measured else (_USUAL_DIGITS, (max(values) - min(values)) / 5)
    )
    sizes = sorted(abs(value) for value in values if value) or [1.0]
    largest = number(sizes[-1], *precision)
    is_sampled = len(sample) < len(cells)  # the cells that were not inspected may be any size
    if sizes[-1] > _WIDEST_RATIO * sizes[len(sizes) // 4] or not 1e-6 < sizes[-1] < 1e14:
        return lambda value: alike([number(value, *precision), largest])[0]
    needed = max(_decimals(number(size, *precision)) for size in sizes if size > 1e-6)
    high, low = (math.floor(math.log10(each)) for each in (sizes[-1], sizes[0]))
    enough = max(_decimals(largest), _USUAL_DIGITS - 1 - high, 1 - max(low, high - 3), 0)
    places = needed if measured and sizes[0] * _WIDEST_RATIO >= sizes[-1] else min(needed, enough)
    separator = "," if high > 3 else ""

    def write(value: float) -> str:
        if not math.isfinite(value) or (is_sampled and not sizes[0] <= abs(value) <= sizes[-1]):
            return number(value, *precision)
        return f"{value:z{separator}.{places}f}"

    return write


def _p_value(p: float) -> str:
    return UNDEFINED if math.isnan(p) else p_text(p).removeprefix("p ").removeprefix("= ")


def column_writer(table: ResultTable, name: str) -> Callable[[float], str]:
    """The formatter of one of a table's columns, for the window and the report alike."""
    return _p_value if name in table.p_values else writer_for(table.columns[name])


def as_shown(table: ResultTable) -> ResultTable:
    """Round a table as it is shown. Its cells stay numbers, so a spreadsheet can add them up."""

    def rounded(name: str, cells: Cells) -> list[object]:
        write = number if name in table.p_values else writer_for(cells)
        return [
            float(write(each).replace(",", ""))
            if isinstance(each, float) and np.isfinite(each)
            else each
            for each in (cells.tolist() if isinstance(cells, np.ndarray) else cells)
        ]

    columns = {name: rounded(name, cells) for name, cells in table.columns.items()}
    return replace(table, columns=columns)
