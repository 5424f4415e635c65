"""What one column is: row numbers, a time, an angle, or counts."""

from typing import Literal

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.table import Table

#: Guesses look at no more rows than this.
SAMPLED_ROWS = 5_000
#: A shorter run of 1, 2, 3 may well be ratings or doses.
_FEWEST_ROW_NUMBERS = 12


def is_row_number(column: Column) -> bool:
    """Whether it merely numbers the rows: 1, 2, 3 with few gaps, or whole IDs that only rise."""
    if column.kind != "number" or len(column) < 3:
        return False
    values = column.numbers()[:SAMPLED_ROWS]
    if (values % 1).any():
        return False
    steps = np.diff(values)
    if values[0] in (0, 1) and len(values) >= _FEWEST_ROW_NUMBERS and (steps == 1).mean() >= 0.9:
        return True
    return vocabulary.is_id_name(column.name) and bool((steps > 0).all())


def is_regular_sequence(values: np.ndarray) -> bool:
    """Whether values rise in nearly equal steps, as row numbers do, or are years in order."""
    if len(values) < 3:
        return False
    values = values[:SAMPLED_ROWS]
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(values)
        if steps.min() > 0 and steps.max() - steps.min() <= 0.15 * steps.min():
            return True
    are_years = values.min() >= 1800 and values.max() <= 2100 and not (values % 1).any()
    return bool(are_years and (steps.min() >= 0 or steps.max() <= 0))


def is_time(column: Column) -> bool:
    """Whether it says when each row was measured."""
    return column.kind == "date" or vocabulary.is_time_name(column.name)


def guess_period(column: Column) -> float | None:
    """The length of the circle, for times of day and for bearings; None for other columns."""
    if column.clock == "time of day":
        return float(DAY)
    if vocabulary.is_bearing_name(column.name):
        period = 360.0
    elif vocabulary.is_hour_name(column.name):
        period = 24.0
    else:
        return None
    if column.kind != "number" or not column.used().any():
        return None
    # Codes for eight directions, and aspect ratios, keep to the start of the circle.
    low, high = np.nanmin(column.numbers()), np.nanmax(column.numbers())
    if period == 360 and low < 0:
        return period if -180 <= low < -90 and 90 < high <= 180 else None
    return period if low >= 0 and 0.75 * period < high <= period else None


def guess_weight_kind(table: Table, name: str) -> Literal["counts", "weights"]:
    """Whether a column that weights the rows holds counts of cases, or sampling weights.

    Counts make the sample as large as their total, so being whole numbers is not enough:
    the column's name or the file must say so too.
    """
    whole = not (table.column(name).numbers() % 1 > 0).any()
    declared = name == table.weight or vocabulary.is_count_name(name)
    return "counts" if whole and declared else "weights"
