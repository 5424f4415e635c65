"""Whether a row that holds numbers is a header: years, doses, wavelengths or wells."""

import re
from itertools import pairwise

from nbfreq_desktop.tables.layout.lines import NUMBER, TEXT, LayoutRow, Shape
from nbfreq_desktop.tables.layout.rules import Sure
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.vocabulary import is_heading

YEAR = re.compile(r"(?:1[89]|20|21)\d\d")
#: So many numbers in order are no accident.
_LONG_RUN = 6
#: Censuses, the sparsest of yearly series, lie this far apart.
_DECADE = 10


def numbers_as_names(line: LayoutRow, below: Shape) -> Sure:
    places, foreign = [p for p in below.values if line.kind(p) == NUMBER], below.foreign(line)
    if not below.is_covered_by(line) or not (places or foreign):
        return Sure.NO
    if foreign > len(places):
        return Sure.LIKELY if places else Sure.PROOF
    cells, steps = [line.cell(place) for place in places], _steps(line, places)
    under = [cell for row in below.rows for place in places if (cell := row.cell(place))]
    # Its first cell is empty, or a word such as "Sample", where the other rows have labels.
    label = below.label(line)
    headed = label not in map(below.label, below.rows) and (not label or is_heading(label))
    headed = headed or (foreign > 0 and line.kind(0) == TEXT)
    if all(map(YEAR.fullmatch, cells)):
        alike = any(1 / 3 < read_cell(cell).value / int(cells[0]) < 3 for cell in under)
        yearly = steps and (not alike or all(0 < abs(step) <= _DECADE for step in steps))
        among_years = sum(map(bool, map(YEAR.fullmatch, under))) * 2 > len(under)
        return Sure.PROOF if (headed or yearly) and not among_years else Sure.NO
    later = _steps(below.rows[0], places)
    # Wavelengths keep their order where the readings under them go up and down.
    spectrum = len(cells) >= _LONG_RUN and min(later) < 0 < max(later)
    if steps and (min(steps) > 0 or max(steps) < 0) and (headed or spectrum):
        return Sure.LIKELY
    even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0
    if not even or any(len(set(_steps(row, places))) == 1 for row in below.rows):
        return Sure.NO
    # pandas numbers unnamed columns from 0.
    counting = cells[:2] == ["0", "1"] or (bool(label) and cells[:2] == ["1", "2"])
    if counting or len(cells) >= _LONG_RUN:
        return Sure.LIKELY
    whole = all(map(str.isdecimal, cells)) and not any(map(str.isdecimal, under[: len(cells)]))
    return Sure.OPEN if whole else Sure.NO


def _steps(line: LayoutRow, places: list[int]) -> list[float]:
    values = [read_cell(line.cell(place)).value for place in places]
    return [round(after - before, 9) for before, after in pairwise(values)]
