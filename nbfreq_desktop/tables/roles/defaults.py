"""Which column to analyse first, which one names the rows, and which one groups them.

Each guess scores the columns with a tuple of tests, the most important first.
"""

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.periods import period_of
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.roles.columns import (
    SAMPLED_ROWS,
    is_regular_sequence,
    is_row_number,
    is_time,
)
from nbfreq_desktop.tables.roles.entries import NEARLY_ALL

#: The column that holds the names of stacked columns.
STACKED_GROUPS = "Group"
#: A column names the rows if this share of its cells are distinct; a few namesakes are usual.
_DISTINCT_SHARE = 0.8
#: As many groups as a figure tells apart.
_FEW_GROUPS = 12
#: Texts that are longer than this on average are prose, and make poor labels.
_LONGEST_LABEL = 60


def guess_value_column(table: Table) -> str:
    """The first well-filled column of measurements; of a run of years, the latest such one."""
    filled = {c: int(c.used("limit").sum()) for c in table.columns if c.kind == "number"}
    numeric = [c for c, cells in filled.items() if cells and c.name != table.weight]
    row_numbers = [c.name for c in numeric if len(table.columns) > 1 and is_row_number(c)]
    numeric = [column for column in numeric if column.name not in row_numbers]
    if row_numbers and not numeric:
        raise UserError(
            f"{table.name} has no column of numbers but “{row_numbers[0]}”, which counts the rows."
        )
    if not numeric:
        raise UserError(
            f"{table.name} has no column of numbers; choose another file or sheet, or check the "
            "separator and the decimal mark in the import settings."
        )
    if len(numeric) == 1:
        return numeric[0].name
    dated = {c: time for c in numeric if (time := period_of(c.name)) is not None and time > 1}
    if len(dated) > 1:
        enough = 0.9 * max(filled[column] for column in dated)
        return max((c for c in dated if filled[c] >= enough), key=dated.__getitem__).name
    most = max(filled.values())
    return min(numeric, key=lambda c: (*_drawbacks(c), filled[c] < most / 2)).name


def places_rows(column: Column) -> bool:
    """Whether its numbers say which row it is, when, where or at what dose, and are no result."""
    name, values = column.name, column.numbers("limit")
    values = values[~np.isnan(values)]
    repeats = np.unique(values[: SAMPLED_ROWS + 1], return_counts=True)[1]
    # Only a design gives each of several values equally often.
    may_be_design = _FEW_GROUPS <= len(values) <= SAMPLED_ROWS and 2 < len(repeats) < len(values)
    if (may_be_design and np.ptp(repeats) == 0) or is_regular_sequence(values):
        return True
    # Hours worked and times to relapse are results. A clock runs forward from row to row.
    if vocabulary.is_occasion_name(name) and _runs_forward(values[:SAMPLED_ROWS]):
        return True
    if vocabulary.name_words(name) == "time" and not column.clock:
        return bool(repeats.sum() >= 2 * len(repeats))
    names_units = vocabulary.is_cluster_name(name) or vocabulary.sampled_unit_in(name)
    return bool(
        vocabulary.is_index_name(name)
        or vocabulary.is_setting_name(name)
        or column.clock == "time of day"
        or (names_units and not (values % 1).any())
    )


def _runs_forward(values: np.ndarray) -> bool:
    """Whether values rise at least twice as often as they fall, as times within subjects do."""
    rises, falls = values[1:] > values[:-1], values[1:] < values[:-1]
    return bool(rises.sum() >= 2 * falls.sum())


def _drawbacks(column: Column) -> tuple[bool, ...]:
    """Whether it places rows, identifies them, is constant, and has very few distinct values."""
    values = column.numbers("limit")
    if (missing := np.isnan(values)).any():
        values = values[~missing]
    distinct = len(np.unique(values[:: len(values) // SAMPLED_ROWS + 1]))
    is_id = vocabulary.is_id_name(column.name)
    return places_rows(column), is_id, distinct == 1, distinct <= min(_FEW_GROUPS, len(values) / 3)


def guess_group_column(table: Table, besides: str | None) -> str | None:
    """What a long table is most likely split by: its files, a panel's time, or its categories."""
    if table.files:
        return table.columns[0].name
    if table.options.stack and any(column.name == STACKED_GROUPS for column in table.columns):
        return STACKED_GROUPS
    rows = np.arange(0, table.rows, table.rows // SAMPLED_ROWS + 1)
    labels_repeat = _labels_repeat(table)
    scores = {}
    for column in table.columns:
        timed = is_time(column)
        if column.name != besides and (timed or column.kind == "text"):
            groups = len(set(column.texts(rows).tolist()) - {""})
            if 1 < groups <= len(rows) / 3:
                scores[column.name] = (timed and labels_repeat, groups <= _FEW_GROUPS, not timed)
    return max(scores, key=scores.__getitem__, default=None) or _coded_group(table, besides, rows)


def _labels_repeat(table: Table) -> bool:
    """Whether the same things stand on several rows, as they do in panel data."""
    label = guess_label_column(table)
    if not label:
        return False
    labels = table.column(label).texts(slice(SAMPLED_ROWS))
    return len(set(labels)) < _DISTINCT_SHARE * len(labels)


def _coded_group(table: Table, besides: str | None, rows: np.ndarray) -> str | None:
    """Categories written as numbers: named as groups, with value labels, or just two of them."""
    scores = {}
    for column in table.columns:
        if column.kind != "number" or column.name in (besides, table.weight):
            continue
        values = column.numbers()[rows]
        codes, sizes = np.unique(values[np.isfinite(values)], return_counts=True)
        if not 1 < len(codes) <= min(_FEW_GROUPS, len(rows) / 3) or (codes % 1).any():
            continue
        named = vocabulary.is_group_name(column.name)
        labelled = bool(column.notation.labels)
        if named or labelled or len(codes) == 2:
            scores[column.name] = (named, labelled, sizes.min() >= len(rows) / _FEW_GROUPS)
    return max(scores, key=scores.__getitem__, default=None)


def guess_label_column(table: Table) -> str | None:
    """A column that tells rows apart, alone or at each time: names before codes, dates and IDs."""
    times = list(filter(is_time, table.columns))[:3]
    scores = {}
    for column in table.columns:
        name = column.name
        if column.kind == "number" and not (
            vocabulary.is_id_name(name) or vocabulary.is_calendar_name(name)
        ):
            continue
        if (
            vocabulary.is_counter_name(name)
            and not vocabulary.ends_with_id(name)
            and _counts_up(column)
        ):
            continue  # a row would have two numbers, this and its row in the file
        texts = column.texts(slice(SAMPLED_ROWS)).tolist()
        distinct = set(texts) - {""}
        is_unique = len(distinct) >= _DISTINCT_SHARE * len(texts)
        may_be_subject = len(distinct) > 1 and column not in times
        if not (
            is_unique
            or (may_be_subject and any(_is_once_at_each_time(column, time) for time in times))
        ):
            continue
        is_short = sum(map(len, distinct)) <= _LONGEST_LABEL * len(distinct)
        not_only_digits = not all(map(str.isdecimal, distinct))
        has_lower_case = sum(text != text.upper() for text in distinct) > len(distinct) / 2
        scores[name] = (
            is_short,
            not_only_digits,
            column.kind == "text" and not_only_digits,
            vocabulary.is_label_name(name),
            has_lower_case,
            round(len(distinct) / len(texts), 1),
        )
    return max(scores, key=scores.__getitem__, default=None)


def _counts_up(column: Column) -> bool:
    """Whether it is a running number from 0 or 1, and not years or kept IDs."""
    return is_row_number(column) and column.numbers()[0] in (0, 1)


def _is_once_at_each_time(subject: Column, time: Column) -> bool:
    """Whether the same things were measured once at each time, as countries are each year."""
    names, times = (column.texts(slice(SAMPLED_ROWS)).tolist() for column in (subject, time))
    pairs_are_unique = len(set(zip(names, times, strict=True))) >= NEARLY_ALL * len(names)
    return pairs_are_unique and len(set(times)) <= len(times) / 2
