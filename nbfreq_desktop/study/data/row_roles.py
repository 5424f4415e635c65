"""What the rows of a study are: which columns give their subject and their time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.study.derivation.naming import with_each_column
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import snapshot
from nbfreq_desktop.study.setup.steps import Rename
from nbfreq_desktop.tables import Table, vocabulary
from nbfreq_desktop.tables.roles.columns import is_row_number
from nbfreq_desktop.tables.roles.design import DesignGuess, guess_design, restarts_of
from nbfreq_desktop.tables.roles.entries import Entries, combined, joint_codes
from nbfreq_desktop.tables.roles.times import joint_times, may_be_time, names_occasions

#: What only the user can tell. See `RowRoles.question`.
Question = Literal["same subjects", "rows are subjects", "is a subject"]


@dataclass(frozen=True)
class RowRoles:
    """The subject and the time that are in force for one analysis.

    Attributes
    ----------
    subject
        The column that names a row's subject, then any within which those names start afresh, as
        mice within treatments. Empty where each row stands alone.
    time
        The columns that together give a row's time, the coarsest first. Empty for none.
    paired
        Whether a subject can stand in several of the series. Where columns are compared side by
        side and there is no `subject`, each row of the table is then one.
    question
        What the app cannot be sure of, and the user has not yet said: whether numbers that
        restart in each group are the same subjects; whether a row of several columns is one
        subject; or whether the guessed `subject` is one at all. The other attributes then hold
        the cautious reading.
    """

    subject: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    paired: bool = False
    question: Question | None = None

    def subjects(self, table: Table, place: int | None = None) -> np.ndarray | None:
        """The number of each table row's subject, the same in every series that has that subject.

        `place` is that of the column among several that are compared side by side.
        """
        if not self.subject:
            return np.arange(table.rows) if self.paired and place is not None else None
        numbers = joint_codes([table.column(name) for name in self.subject])
        return numbers if self.paired or not place else numbers + place * (numbers.max() + 1)

    def times(self, table: Table) -> np.ndarray | None:
        """Each table row's time; for dates, in seconds since 1970."""
        return joint_times([table.column(name) for name in self.time]) if self.time else None

    def record(self) -> dict[str, str | None]:
        """The columns, under the names that JSON gives them."""
        parts = {"subject": self.subject[:1], "subject_within": self.subject[1:], "time": self.time}
        return {key: ", ".join(names) or None for key, names in parts.items()}


def row_roles(study: Study, columns: Sequence[str], factors: Sequence[str] = ()) -> RowRoles:
    """The user's choices, and guesses for the rest, where `columns` are split by `factors`.

    Guesses read the names that columns have in the file, so that a rename changes no result.
    """
    table, as_read = study.table, under_file_names(study)
    if as_read is table:
        return _roles(study, columns, factors)
    in_file = {now.name: old.name for now, old in zip(table.columns, as_read.columns, strict=True)}
    setup = with_each_column(snapshot(study.setup), lambda name: in_file.get(name, name))
    columns, factors = ([in_file.get(name, name) for name in each] for each in (columns, factors))
    roles, now = _roles(Study(as_read, setup), columns, factors), {v: k for k, v in in_file.items()}
    subject, time = (tuple(now.get(n, n) for n in each) for each in (roles.subject, roles.time))
    return replace(roles, subject=subject, time=time)


#: Guesses are cached by table, so each table has only one copy under its file's names.
_tables_as_read: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()


def under_file_names(study: Study) -> Table:
    """The table with each renamed column called as in the file, unless that name is now taken."""
    table, renames = study.table, [s for s in study.setup.steps if isinstance(s, Rename)]
    taken = {column.name for column in table.columns}
    if not (in_file := {s.column: s.in_file for s in renames if s.in_file not in taken}):
        return table
    if table not in _tables_as_read:
        named = tuple(replace(c, name=in_file.get(c.name, c.name)) for c in table.columns)
        _tables_as_read[table] = replace(table, columns=named)
    return _tables_as_read[table]


def _roles(study: Study, columns: Sequence[str], factors: Sequence[str]) -> RowRoles:
    chosen, paired = study.setup.rows, study.setup.comparing.paired
    guess = _guess_in_force(study, columns, factors)
    time = guess.time if chosen.time is None else chosen.time
    subject = chosen.subject
    if subject is None:
        subject = (guess.subject,) if guess.subject else ()
    # To compare subjects with one another is to take their rows for the units.
    if subject and subject[0] in factors:
        subject = ()
    if not subject:
        side_by_side = len(columns) > 1 and not factors
        return _for_columns(study, columns, time) if side_by_side else RowRoles(time=time)
    roles = _with_restarts(
        study.table, RowRoles(subject, time, paired is not False), factors, paired
    )
    unsure = chosen.subject is None and not guess.is_sure and not paired
    return replace(roles, question="is a subject") if unsure else roles


def guessed_design(study: Study, columns: Sequence[str], factors: Sequence[str]) -> DesignGuess:
    """What the app would take for the subject and the time, whatever the user has chosen."""
    weighting = study.setup.weighting
    if weighting is not None and weighting.kind != "weights":
        return DesignGuess()  # each row is a tally of many
    return guess_design(
        study.table, [*columns, *([weighting.column] if weighting else ())], factors
    )


def _guess_in_force(study: Study, columns: Sequence[str], factors: Sequence[str]) -> DesignGuess:
    chosen = study.setup.rows
    if chosen.subject is not None and chosen.time is not None:
        return DesignGuess()
    guess = guessed_design(study, columns, factors)
    if chosen.applies_guesses:
        return guess
    # Such a study was already paired by a subject that has one row in each group.
    if guess.subject and factors and guess.is_sure:
        entries = [Entries.of(study.table.column(name)) for name in (guess.subject, *factors)]
        if combined(entries).are_unique:
            return DesignGuess(guess.subject)
    return DesignGuess()


def _with_restarts(
    table: Table, roles: RowRoles, factors: Sequence[str], paired: bool | None
) -> RowRoles:
    """Adds the columns within which the subjects' names start afresh."""
    within: tuple[str, ...] = ()
    question: Question | None = None
    if len(roles.subject) == 1 and not paired:
        restarts = restarts_of(table, roles.subject[0], factors)
        within = (*restarts.certain, *restarts.possible)
        if paired is None and restarts.possible:
            question = "same subjects"
    if paired is False and not set(within) & set(factors):
        within = (*within, *factors)
    subject = tuple(dict.fromkeys((*roles.subject, *within)))
    across_groups = not factors or not set(factors) <= set(subject)
    return RowRoles(subject, roles.time, roles.paired and across_groups, question)


def _for_columns(study: Study, columns: Sequence[str], time: tuple[str, ...]) -> RowRoles:
    """Whether each row is one subject, where its columns are compared."""
    if (paired := study.setup.comparing.paired) is not None:
        return RowRoles(time=time, paired=paired)
    if time:
        return RowRoles(time=time)  # series on one clock, which pairs them
    if names_occasions(columns) or _names_its_rows(study):
        return RowRoles(paired=True)
    filled = np.array([study.table.column(name).used("limit") for name in columns])
    # Lists of unlike length that have no gaps were typed one beside the other.
    are_lists = np.ptp(filled.sum(axis=1)) > 0 and not (np.diff(filled.view(np.int8)) > 0).any()
    return RowRoles(question=None if are_lists else "rows are subjects")


def _names_its_rows(study: Study) -> bool:
    """Whether a column says whose each row is. A mere running number does not."""
    for column in study.table.columns:
        unit = vocabulary.sampled_unit_in(column.name)
        if unit and unit.kind == "individual" and Entries.of(column).are_unique:
            return True
    if study.setup.label is None:
        return False
    label = study.table.column(study.setup.label)
    return label.kind == "text" and not (is_row_number(label) or may_be_time(label))
