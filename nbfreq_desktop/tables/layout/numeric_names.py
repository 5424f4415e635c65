"""Whether a row that holds numbers is a header: years, doses, wavelengths or wells."""

import re
from itertools import pairwise

from nbfreq_desktop.tables.layout.profiles import NUMBER, TEXT, ColumnProfile, LayoutRow
from nbfreq_desktop.tables.layout.rules import Certainty
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.vocabulary import is_heading

YEAR = re.compile(r"(?:1[89]|20|21)\d\d")
#: So many numbers in order are no accident.
_LONG_RUN = 6
#: Censuses, the sparsest of yearly series, lie this far apart.
_DECADE = 10


def numbers_as_names(row: LayoutRow, below: ColumnProfile) -> Certainty:
    """How certain it is that the numbers of `row` name the columns `below` it."""
    column_indices = [col for col in below.value_columns if row.kind(col) == NUMBER]
    misfits = below.count_misfits(row)
    if not below.is_mostly_filled_by(row) or not (column_indices or misfits):
        return Certainty.NO
    if misfits > len(column_indices):
        return Certainty.LIKELY if column_indices else Certainty.CERTAIN
    cells = [row.cell(column_index) for column_index in column_indices]
    steps = _steps(row, column_indices)
    cells_below = [
        cell
        for other in below.rows
        for column_index in column_indices
        if (cell := other.cell(column_index))
    ]
    # Its first cell is empty, or a word such as "Sample", where the other rows have labels.
    label = below.label(row)
    has_heading = label not in map(below.label, below.rows) and (not label or is_heading(label))
    has_heading = has_heading or (misfits > 0 and row.kind(0) == TEXT)
    if all(map(YEAR.fullmatch, cells)):
        like_values_below = any(
            1 / 3 < read_cell(cell).value / int(cells[0]) < 3 for cell in cells_below
        )
        yearly = steps and (
            not like_values_below or all(0 < abs(step) <= _DECADE for step in steps)
        )
        among_years = sum(map(bool, map(YEAR.fullmatch, cells_below))) * 2 > len(cells_below)
        return Certainty.CERTAIN if (has_heading or yearly) and not among_years else Certainty.NO
    steps_below = _steps(below.rows[0], column_indices)
    # Wavelengths keep their order where the readings under them go up and down.
    spectrum = len(cells) >= _LONG_RUN and min(steps_below) < 0 < max(steps_below)
    if steps and (min(steps) > 0 or max(steps) < 0) and (has_heading or spectrum):
        return Certainty.LIKELY
    even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0
    if not even or any(len(set(_steps(other, column_indices))) == 1 for other in below.rows):
        return Certainty.NO
    # pandas numbers unnamed columns from 0.
    counting = cells[:2] == ["0", "1"] or (bool(label) and cells[:2] == ["1", "2"])
    if counting or len(cells) >= _LONG_RUN:
        return Certainty.LIKELY
    whole = all(map(str.isdecimal, cells)) and not any(
        map(str.isdecimal, cells_below[: len(cells)])
    )
    return Certainty.UNDECIDED if whole else Certainty.NO


def _steps(row: LayoutRow, column_indices: list[int]) -> list[float]:
    """The differences between a row's neighbouring numbers."""
    values = [read_cell(row.cell(column_index)).value for column_index in column_indices]
    return [round(after - before, 9) for before, after in pairwise(values)]
