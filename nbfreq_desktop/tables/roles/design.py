"""The guess at how a table's rows were sampled: their subject and their time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.roles import subjects, times
from nbfreq_desktop.tables.roles.columns import SAMPLED_ROWS, is_row_number
from nbfreq_desktop.tables.roles.entries import Entries, combined
from nbfreq_desktop.tables.roles.subjects import Candidate, SubjectCertainty

#: The guess reads the first rows, and of the columns with no telling name, the first few.
_ROWS = slice(200_000)
_MOST_UNNAMED = 24
#: Enough to see whether a column has decimals.
_FIRST_ROWS = slice(500)
#: With more groups than this, numbers that recur in each are hardly given out afresh.
_MOST_RESTARTS = 12
#: Numbers recur if each stands in more than this many groups on average; a slip or two does not.
_LEAST_GROUPS_EACH = 1.2


@dataclass(frozen=True)
class DesignGuess:
    """The columns of the subject and of the time; each empty where there seems to be none."""

    subject: str | None = None
    #: False where the subject has only weak signs.
    is_sure: bool = True
    time: tuple[str, ...] = ()


@dataclass(frozen=True)
class Restarts:
    """The columns in whose groups the subjects' numbers start again from 1."""

    #: Groups that no subject can move between, such as sexes.
    certain: tuple[str, ...] = ()
    #: Groups that may hold the same subjects or others.
    possible: tuple[str, ...] = ()


class _ColumnFacts:
    """What has been learnt of one table's columns. It holds no reference to the table."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = {column.name: column for column in columns}
        self.guesses: dict[object, DesignGuess] = {}
        self._candidates: dict[str, Candidate] = {}

    def candidate(self, name: str) -> Candidate:
        if name not in self._candidates:
            column = self.columns[name]
            self._candidates[name] = Candidate(column, Entries.of(column, _ROWS))
        return self._candidates[name]

    def entries(self, names: Sequence[str]) -> Entries:
        return combined([self.candidate(name).entries for name in names])

    @cached_property
    def labels(self) -> list[Candidate]:
        """The columns that can name subjects or groups: named so, or of texts or whole numbers."""
        named, unnamed = list[str](), list[str]()
        for name, column in self.columns.items():
            unit = vocabulary.sampled_unit_in(name)
            is_label = column.kind == "text" or (column.kind == "number" and _is_whole(column))
            if is_label or (unit and unit.kind == "batch" and column.kind == "number"):
                (named if unit else unnamed).append(name)
        return [self.candidate(name) for name in (*named[:_MOST_UNNAMED], *unnamed[:_MOST_UNNAMED])]

    @cached_property
    def time_keys(self) -> list[tuple[str, ...]]:
        keys = list(times.time_keys(list(self.columns.values())))
        return [tuple(column.name for column in key) for key in keys[:_MOST_UNNAMED]]

    @cached_property
    def running_time(self) -> tuple[str, ...]:
        """The column that numbers the rows, if they drift in its order as readings in time do."""
        columns = list(self.columns.values())[:_MOST_UNNAMED]
        counters = [each for each in columns if is_row_number(each)]
        measured = [each for each in columns if each not in counters]
        if counters and times.drifts_in_row_order(measured, slice(SAMPLED_ROWS)):
            return (counters[0].name,)
        return ()


_facts_by_table: WeakKeyDictionary[Table, _ColumnFacts] = WeakKeyDictionary()


def _facts_of(table: Table) -> _ColumnFacts:
    return _facts_by_table.get(table) or _facts_by_table.setdefault(
        table, _ColumnFacts(table.columns)
    )


def _is_whole(column: Column) -> bool:
    assert column.values is not None
    first = column.values[_FIRST_ROWS]
    return not (np.floor(first) < first).any()


def guess_design(table: Table, values: Sequence[str], factors: Sequence[str]) -> DesignGuess:
    """The subject and the time, where the columns `values` are compared between `factors`."""
    facts = _facts_of(table)
    relevant = {each.column.name for each in facts.labels if each.may_be_subject}
    relevant.update(*facts.time_keys)
    key = (taken := frozenset(relevant.intersection(values))), tuple(factors)
    if key not in facts.guesses:
        facts.guesses[key] = _guess(facts, taken, factors)
    return facts.guesses[key]


def _guess(facts: _ColumnFacts, taken: frozenset[str], factors: Sequence[str]) -> DesignGuess:
    keys = [key for key in facts.time_keys if taken.isdisjoint(key)]
    clocks = [facts.entries(key) for key in keys]
    groups = facts.entries(factors) if factors else None
    found: dict[SubjectCertainty, list[Candidate]] = {}
    for each in facts.labels:
        is_free = each.may_be_subject and each.column.name not in (*taken, *factors)
        if is_free and not _holds_whole_groups(each, groups):
            certainty = subjects.certainty(each, facts.labels, clocks, groups)
            found.setdefault(certainty, []).append(each)
    subject = None
    if (surest := max(found, default=SubjectCertainty.NO)) != SubjectCertainty.NO:
        subject = subjects.best_level(found[surest], [facts.entries([name]) for name in factors])
    time = _time(facts, [key for key in keys if not set(key) <= set(factors)], subject)
    if subject is None and not time and groups and (batch := _nested_batch(facts, taken, groups)):
        return DesignGuess(batch, is_sure=False)
    return DesignGuess(
        subject.column.name if subject else None, surest != SubjectCertainty.POSSIBLE, time
    )


def _nested_batch(facts: _ColumnFacts, taken: frozenset[str], groups: Entries) -> str | None:
    """A column of files or dates, of which each group has several of its own.

    Neither is a subject by itself. Nested so, each may stand for one animal, image or preparation.
    """
    for name, column in facts.columns.items():
        if name not in taken and (column.kind == "date" or vocabulary.is_file_name(name)):
            each = facts.candidate(name)
            has_several = each.repeats and each.entries.count >= 2 * groups.count
            if has_several and each.entries.are_nested_in(groups):
                return name
    return None


def _holds_whole_groups(candidate: Candidate, groups: Entries | None) -> bool:
    """Whether its entries each hold several whole groups, or are the groups by another name."""
    if groups is None or not groups.are_nested_in(candidate.entries):
        return False
    # One animal for each treatment stays a subject, so that no test is made.
    return groups.count > candidate.entries.count or candidate.kind not in ("individual", "batch")


def _time(
    facts: _ColumnFacts, keys: Sequence[tuple[str, ...]], subject: Candidate | None
) -> tuple[str, ...]:
    splitters = [
        each.entries for each in facts.labels if each.repeats and not times.may_be_time(each.column)
    ]
    for key in keys:
        entries = facts.entries(key)
        if (
            subject is not None
            and entries.count > 1
            and subject.entries.crossed(entries).are_unique
        ):
            return key
        if times.is_series([facts.columns[name] for name in key], _ROWS, splitters):
            return key
    if subject is not None:
        # A subject may have several rows at each time. A time that it never leaves is a trait.
        varying = (key for key in keys if not subject.entries.are_nested_in(facts.entries(key)))
        return next(
            (key for key in varying if _is_shared_by_subjects(facts.entries(key), subject)), ()
        )
    dates = (key for key in keys if times.holds_many_sorted_dates(facts.columns[key[0]], _ROWS))
    return next(dates, ()) or facts.running_time


def _is_shared_by_subjects(clock: Entries, subject: Candidate) -> bool:
    """Whether subjects are measured at the same times, as durations that vary would not be."""
    return subject.entries.crossed(clock).count >= subject.entries.count * clock.count / 2


def restarts_of(table: Table, subject: str, factors: Sequence[str]) -> Restarts:
    """Where Mouse 1 of one group may be another animal than Mouse 1 of the next."""
    facts = _facts_of(table)
    own = facts.candidate(subject)
    if not own.are_serial:
        return Restarts()
    unit = vocabulary.sampled_unit_in(subject)
    # People are seldom numbered afresh, and to split them wrongly would overstate their number.
    often_restarts = unit is not None and not vocabulary.is_human_word(unit.word)
    traits = [
        each
        for each in subjects.traits_of(own.entries, facts.labels)
        if each.column.name not in factors
    ]
    certain, possible = list[str](), list[str]()
    for name in dict.fromkeys((*factors, *(each.column.name for each in facts.labels))):
        other = facts.candidate(name)
        if name == subject or not _recur_in(own.entries, other.entries):
            continue
        if vocabulary.is_fixed_trait_name(name):
            certain.append(name)
        elif not (traits or _are_occasions(other)) and (
            name in factors or (often_restarts and vocabulary.is_assigned_group_name(name))
        ):
            possible.append(name)
    return Restarts(tuple(certain), tuple(possible))


def _recur_in(subject: Entries, groups: Entries) -> bool:
    """Whether many of the subjects' numbers stand in more than one of a few groups."""
    return (
        1 < groups.count <= _MOST_RESTARTS
        and subject.crossed(groups).count > _LEAST_GROUPS_EACH * subject.count
    )


def _are_occasions(groups: Candidate) -> bool:
    column = groups.column
    return times.may_be_time(column) or (
        column.kind == "text" and times.names_occasions(column.groups()[1])
    )
