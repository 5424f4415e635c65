"""Recognising a frequency table: values or classes, beside how many fell in each."""

from typing import Literal, NamedTuple

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.roles.columns import guess_weight_kind, is_row_number
from nbfreq_desktop.tables.values.classes import holds_classes

#: A frequency table of more rows than this is no longer one that people type or print.
_MOST_ROWS = 20_000


class FrequencyTable(NamedTuple):
    """The column of `values`, the column that they are weighted `by`, and what that holds."""

    values: str
    by: str
    kind: Literal["counts", "weights", "amounts"]


def guess_tally(table: Table) -> FrequencyTable | None:
    """The columns of a frequency table, or None if the table is not one.

    Each row must be a different combination of the other columns, none of which names the rows.
    """
    if not 3 <= table.rows <= _MOST_ROWS:
        return None
    non_negative = [c for c in table.columns if c.kind == "number" and (c.numbers() >= 0).all()]
    counts = [c for c in non_negative if vocabulary.is_count_name(c.name)]
    counts = [c for c in counts if not _is_share(c) and np.ptp(c.numbers()) > 0]
    counts.sort(key=lambda column: not vocabulary.is_frequency_name(column.name))
    if found := _tally_of_classes(table, counts, non_negative):
        return found
    return _tally_of_values(table, counts[0]) if counts else None


def _tally_of_classes(
    table: Table, counts: list[Column], non_negative: list[Column]
) -> FrequencyTable | None:
    """Classes such as "10–19", beside a count or an amount."""
    classes = next(filter(holds_classes, table.columns), None)
    if classes is None:
        return None
    factors = [c for c in table.columns if c.kind == "text" and not _is_unnamed_row_number(c)]
    if not counts and len(factors) > 2:  # only a count says clearly enough what it is
        return None
    by = counts[0] if counts else next(filter(_is_amount, non_negative), None)
    if by is None or not _combinations_are_unique(classes, factors):
        return None
    are_counts = guess_weight_kind(table, by.name) == "counts"
    return FrequencyTable(classes.name, by.name, "counts" if are_counts else "amounts")


def _tally_of_values(table: Table, by: Column) -> FrequencyTable | None:
    """Evenly spaced values, beside the count `by`."""
    others = [
        c for c in table.columns if not (c is by or _is_share(c) or _is_unnamed_row_number(c))
    ]
    measured = [column for column in others if column.kind == "number"]
    are_counts = guess_weight_kind(table, by.name) == "counts"
    if not vocabulary.is_frequency_name(by.name) and (len(measured) > 1 or not are_counts):
        return None
    for column in measured:
        # Factors that tell the rows apart by themselves name plots, in which it was measured.
        factors = [other for other in others if other is not column]
        if factors and not vocabulary.is_frequency_name(by.name) and _tell_rows_apart(factors):
            continue
        if (
            not vocabulary.is_index_name(column.name)
            and _is_evenly_spaced(column)
            and _combinations_are_unique(column, others)
        ):
            # Fractions come of rows that were shared between classes, or of percentages.
            return FrequencyTable(column.name, by.name, "counts" if are_counts else "amounts")
    return None


def _is_share(column: Column) -> bool:
    return vocabulary.is_share_name(column.name)


def _is_amount(column: Column) -> bool:
    name = column.name
    if vocabulary.is_non_additive_name(name) or vocabulary.is_index_name(name):
        return False
    if is_row_number(column):
        return False
    is_plural = vocabulary.name_words(name).endswith(("s", "people"))
    counts_things = is_plural and not (column.numbers() % 1).any()
    return counts_things or _is_share(column) or vocabulary.is_amount_name(name)


def _is_unnamed_row_number(column: Column) -> bool:
    """Unlike a value that runs 1, 2, 3, a row number has no name of its own."""
    name = column.name
    if not vocabulary.is_counter_name(name) or vocabulary.is_count_name(name):
        return False
    return column.texts().tolist() == [str(row + 1) for row in range(len(column))]


def _is_evenly_spaced(column: Column) -> bool:
    values = column.numbers("limit")
    gaps = np.diff(np.unique(values[np.isfinite(values)]))
    return len(gaps) >= 2 and np.isclose(gaps, np.median(gaps), rtol=0.05).mean() > 0.6


def _combinations_are_unique(values: Column, factors: list[Column]) -> bool:
    """Whether no two rows agree in all these columns, though each factor repeats its levels."""
    codes = {column: column.groups()[0] for column in (values, *factors)}
    rows = len(values)
    if any(len(np.unique(each)) > rows / 2 for c, each in codes.items() if c is not values):
        return False
    return _tell_rows_apart(list(codes))


def _tell_rows_apart(columns: list[Column]) -> bool:
    combinations = np.column_stack([column.groups()[0] for column in columns])
    return len(np.unique(combinations, axis=0)) == len(combinations)
