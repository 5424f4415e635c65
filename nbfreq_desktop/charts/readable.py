"""A table's numbers, rounded for people to read. Files keep every digit."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.wording import alike, number

# A number of up to this many figures was most likely measured so, and is left as it is.
_MEASURED = 8
_FIGURES = 4
_SAMPLE = 500


def writer_for(cells: Cells) -> Callable[[float], str]:
    """Four figures, or as many more as tell this column's numbers apart."""
    sample = cells[:: len(cells) // _SAMPLE + 1]
    values = [float(each) for each in sample if isinstance(each, float) and np.isfinite(each)]
    measured = all(float(f"{value:.{_MEASURED}g}") == value for value in values)
    figures = (_MEASURED, None) if measured else (_FIGURES, (max(values) - min(values)) / 10)
    largest = number(max(map(abs, values), default=0))
    return lambda value: alike([number(value, *figures), largest])[0]


def as_shown(sheet: ResultTable) -> ResultTable:
    """Its numbers stay numbers, so that a spreadsheet can add them up."""

    def rounded(cells: Cells) -> list[object]:
        write = writer_for(cells)
        return [
            float(write(each).replace(",", ""))
            if isinstance(each, float) and np.isfinite(each)
            else each
            for each in (cells.tolist() if isinstance(cells, np.ndarray) else cells)
        ]

    return replace(sheet, columns={name: rounded(cells) for name, cells in sheet.columns.items()})
