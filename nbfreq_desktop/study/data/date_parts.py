"""The parts of a date that rows can be grouped by, such as the month or the hour."""

from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.derivation.formulas.parsing import spell_column
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.steps import Formula
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.roles.columns import SAMPLED_ROWS
from nbfreq_desktop.tables.roles.times import may_be_time

DatePart = Literal["year", "decade", "season", "month", "weekday", "hour"]
#: The formula of each part, given that of the date.
FORMULAS: dict[DatePart, str] = {
    "year": "year({})",
    "decade": "decade({})",
    "season": "season({})",
    "month": "monthname({})",
    "weekday": "weekdayname({})",
    "hour": "hour({})",
}
#: A time with more entries than this is grouped by its parts only.
_MOST_GROUPS = 200
#: Numbers in this range, in a column of times, are years.
_YEARS = (1000, 2200)
_SAMPLED: WeakKeyDictionary[Column, np.ndarray] = WeakKeyDictionary()


def _some_values(column: Column) -> np.ndarray:
    """The first and last known values, and some between. They are enough to tell its parts."""
    if column not in _SAMPLED:  # the bar asks after every edit
        values = column.numbers()
        spread = values[:: len(values) // SAMPLED_ROWS + 1]
        some = np.r_[values[:SAMPLED_ROWS], spread, values[-1:]]
        _SAMPLED[column] = np.unique(some[np.isfinite(some)])
    return _SAMPLED[column]


def holds_years(column: Column) -> bool:
    if column.kind != "number" or column.clock:
        return False
    years = _some_values(column)
    return len(years) > 0 and _YEARS[0] <= years[0] and years[-1] <= _YEARS[1]


def parts_of_dates(seconds: np.ndarray) -> list[DatePart]:
    """The parts in which these ascending dates differ, and which their spacing can tell."""
    if len(seconds) < 2:
        return []
    years, months = (seconds.astype("M8[s]").astype(f"M8[{unit}]").astype(int) for unit in "YM")
    step = np.diff(seconds).min()
    within_year = step < 300 * DAY
    differs: dict[DatePart, object] = {
        "year": np.ptp(years),
        "decade": np.ptp(years) >= 10,
        "season": within_year and np.ptp((months + 1) // 3),
        "month": within_year and np.ptp(months),
        "weekday": step < 7 * DAY and np.ptp(seconds // DAY),
        "hour": step < DAY and np.ptp(seconds // 3600 % 24),
    }
    return [part for part, does in differs.items() if does]


def parts_of(column: Column) -> list[DatePart]:
    """The parts that a column of dates or of years offers; none for any other column."""
    if column.kind == "date":
        return parts_of_dates(_some_values(column))
    if column.kind != "number" or not may_be_time(column) or not holds_years(column):
        return []
    years = _some_values(column)
    parts = parts_of_dates((years - 1970) * 365.25 * DAY)
    if (years % 1).any():
        return [part for part in parts if part in ("year", "decade", "season", "month")]
    return [part for part in parts if part == "decade"]


def is_too_fine_to_group(column: Column) -> bool:
    """Whether it is a column of dates with so many entries that only its parts make groups."""
    return column.kind == "date" and len(_some_values(column)) > _MOST_GROUPS


def part_formula(column: Column, part: DatePart) -> str:
    name = spell_column(column.name)
    return FORMULAS[part].format(name if column.kind == "date" else f"date({name})")


def column_with(study: Study, formula: str, found_in: str | None = None) -> str | None:
    """The name of a column that this formula already makes."""
    made = (s for s in study.setup.steps if isinstance(s, Formula) and s.formula == formula)
    return next((step.makes[0] for step in made if step.found_in == found_in), None)


def with_column(
    study: Study, name: str, formula: str, progress: Progress = silent, found_in: str | None = None
) -> tuple[Study, str]:
    """The study with a column of this formula, which is reused if it exists, and its name."""
    if (existing := column_with(study, formula, found_in)) is not None:
        return study, existing
    (name,) = editing.free_names(study.table, [name[-editing.MOST_NAME_LENGTH + 10 :]])
    return editing.compute(study, name, formula, progress=progress, found_in=found_in), name


def part_name(column: str, part: DatePart) -> str:
    return f"{part.capitalize()} of {column}"


def group_by_part(study: Study, column: str, part: DatePart, progress: Progress = silent) -> Study:
    """Makes a column of this part of a date, and groups the rows by it."""
    formula = part_formula(study.table.column(column), part)
    return edits.compare_by(*with_column(study, part_name(column, part), formula, progress))
