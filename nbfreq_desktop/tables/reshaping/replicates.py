"""Columns such as Control 1 to Treated 3 become values, with their groups and replicates."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.layout.names import is_placeholder_name, unique_names
from nbfreq_desktop.tables.layout.summaries import names_statistic
from nbfreq_desktop.tables.model.column import Column, State, text_array
from nbfreq_desktop.tables.model.limits import check_shape
from nbfreq_desktop.tables.model.options import Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reshaping.joining import free_name, join_parts
from nbfreq_desktop.tables.roles.defaults import STACKED_GROUPS, places_rows
from nbfreq_desktop.wording import count, quoted_names

#: "Control 2", "Control (2)", "ctrl_rep2", "WT2", and "10 2" for a dose of 10.
_NUMBERED = re.compile(
    r"(?i)(.+?)(?:[ _.-]+(?:rep|replicate|r|n)[ _.#-]*|[ _#]+\(?|(?<=[^\W\d_])[.-]?)(\d{1,4})\)?"
)
#: Beside a family of replicates, columns whose numbers lie further apart than this many times
#: their count are doses or days.
_MOST_SPREAD = 2


class Member(NamedTuple):
    """What a column's name says: its group, and its number there if it is a replicate."""

    group: str
    replicate: int | None = None


def with_spanning_names(table: Table) -> Table:
    """The table with a name over several columns of numbers given to each: "WT", "WT (2)"."""
    names, spanning, is_counted = [], "", False
    for column in table.columns:
        # A second row of the header may count 1, 2, 3 under each name.
        is_count = is_counted and column.name.partition(" (")[0].isdecimal()
        is_unnamed = (is_count or is_placeholder_name(column.name)) and column.kind == "number"
        if not is_unnamed:
            is_counted = column.description == "1"
            # What follows "Run 3" or "Mean" is no part of it.
            is_single = _NUMBERED.fullmatch(column.name) or names_statistic(column.name)
            spanning = "" if is_single or column.kind != "number" else column.name
        names.append(spanning if is_unnamed and spanning else column.name)
    columns = zip(table.columns, unique_names(names), strict=True)
    renamed = {column.name: replace(column, name=name) for column, name in columns}
    return _with_notices_moved(
        replace(table, columns=tuple(renamed.values())),
        {old: column.name for old, column in renamed.items()},
    )


def members_of(names: list[str]) -> dict[str, Member]:
    """Each name as a group of its own, or as a replicate if its numbering counts from 1."""
    families: dict[str, dict[str, int]] = {}
    for name in names:
        if not is_placeholder_name(name) and (found := _NUMBERED.fullmatch(name)):
            families.setdefault(found[1], {})[name] = int(found[2])
    for group, family in families.items():
        if group in names and 1 not in family.values():
            family[group] = 1
    counted = {
        group: family
        for group, family in families.items()
        if np.ptp(list(family.values())) < _MOST_SPREAD * len(family)
        and (len(family) > 1 or 1 in family.values())
    }
    members = {name: Member(name) for name in names}
    if any(len(family) > 1 and min(family.values()) <= 1 for family in counted.values()):
        members |= {
            name: Member(group, number)
            for group, family in counted.items()
            for name, number in family.items()
        }
    return members


def stack_columns(table: Table) -> Table:
    """The table with its columns of numbers under each other, if its options ask for that.

    The other columns are repeated beside them, and empty cells make no row.
    """
    options = table.options
    if not options.stack:
        return table
    table = table if options.ranges else with_spanning_names(table)
    numeric = [column for column in table.columns if column.kind == "number"]
    keep = _guess_kept(numeric) if options.keep is None else options.keep
    for name in table.requested.keep or ():
        table.column(name)
    parts = [column for column in numeric if column.name not in keep]
    if len(parts) < 2:
        raise UserError(
            f"{table.name} has fewer than two columns of numbers to stack; choose more columns, "
            "or leave them unstacked."
        )
    others = [column for column in table.columns if column not in parts]
    check_shape(table.name, table.rows * len(parts), len(others) + 1)
    values = join_parts(list(parts), [table] * len(parts), table.requested)
    filled = np.flatnonzero(values.cell_states != State.EMPTY)
    if not len(filled):
        raise UserError(f"The columns to stack in {table.name} are empty; choose other cells.")
    places, rows = np.divmod(filled, table.rows)
    shared = values.description if len({column.description for column in parts}) == 1 else ""
    labels, value_name = _labels(list(members_of([column.name for column in parts]).values()))
    made = [Column(name, "text", words=text_array(words)[places]) for name, words in labels.items()]
    made.append(replace(values.take(filled), name=value_name, description=shared))
    made = [replace(column, name=free_name(column.name, others)) for column in made]
    before = table.columns.index(parts[0])
    columns = [column.take(rows) for column in others]
    renamed = {column.name: made[-1].name for column in parts}
    # That a block lacks some columns is no news once they are stacked.
    remarks = [n for n in table.remarks if n.rule != "stacking" or set(n.columns) - renamed.keys()]
    stacked = replace(
        table,
        remarks=tuple(remarks),
        columns=(*columns[:before], *made, *columns[before:]),
        source_rows=table.source_rows[rows],
        options=replace(
            options, keep=tuple(keep), column_types=tuple((c.name, c.kind) for c in table.columns)
        ),
        weight=table.weight if table.weight in keep else None,
    )
    stacked = _with_notices_moved(stacked, renamed)
    if table.requested.stack:
        return stacked
    names = quoted_names([column.name for column in made])
    text = f"{count(len(parts), 'column')} of replicates were stacked into {names}."
    undo = replace(table.requested, stack=False)
    return stacked.noting(Notice("stacked-columns", text, undo, "Keep them side by side"))


def _guess_kept(numeric: list[Column]) -> list[str]:
    """All but the replicates if there are any; or else doses, times and statistics."""
    members = members_of([column.name for column in numeric])
    if any(member.replicate is not None for member in members.values()):
        return [name for name, member in members.items() if member.replicate is None]
    # Names such as "Dose A" and "Dose B" are groups, if several columns have them.
    placing = [column.name for column in numeric if column.used().any() and places_rows(column)]
    placing = placing if 2 * len(placing) <= len(numeric) - 1 else []
    return [c.name for c in numeric if c.name in placing or names_statistic(c.name)]


def _labels(members: list[Member]) -> tuple[dict[str, Iterable[str]], str]:
    """By its name, each new column's text for each stacked column; and the name of the values."""
    groups = [member.group for member in members]
    if all(member.replicate is None for member in members):
        return {STACKED_GROUPS: groups}, "Value"
    numbers = [str(1 if member.replicate is None else member.replicate) for member in members]
    if len(set(groups)) > 1:
        return {STACKED_GROUPS: groups, "Replicate": numbers}, "Value"
    # "Rat 1" to "Rat 4" are rats, but "Signal 1" to "Signal 4" are signals.
    if vocabulary.sampled_unit_in(groups[0]) or vocabulary.is_occasion_name(groups[0]):
        return {groups[0]: numbers}, "Value"
    return {"Replicate": numbers}, groups[0]


def _with_notices_moved(table: Table, names: dict[str, str]) -> Table:
    """The table with its notices and questions about some columns moved to their new `names`."""

    def moved(columns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names.get(name, name) for name in columns))

    return replace(
        table,
        remarks=tuple(replace(each, columns=moved(each.columns)) for each in table.remarks),
        ambiguities=tuple(replace(each, columns=moved(each.columns)) for each in table.ambiguities),
    )
