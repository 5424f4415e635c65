"""What the rows of a study are: which columns give their subject and their time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.roles.design import guess_design, joint_codes, joint_times

#: What only the user can tell. See `RowRoles.question`.
Question = Literal["same subjects", "rows are subjects", "is a subject"]


@dataclass(frozen=True)
class RowRoles:
    """The subject and the time that are in force for one analysis.

    Attributes
    ----------
    subject
        The columns that together name a row's subject. Empty where each row stands alone.
    time
        The columns that together give a row's time, the coarsest first. Empty for none.
    paired
        Whether a subject's name means the same subject in every group. For columns that are
        compared side by side, whether each row of the table is one subject.
    question
        What the app could not be sure of, and the user has not yet said: whether numbers that
        restart in each group are the same subjects; whether a row of several columns is one
        subject; or whether the guessed `subject` is one at all. The other attributes then hold
        the cautious reading.
    """

    subject: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    paired: bool = False
    question: Question | None = None

    def subjects(
        self, table: Table, factors: Sequence[str], place: int | None
    ) -> np.ndarray | None:
        """The number of each table row's subject, the same in every series that has that subject.

        `place` is that of the column among several that are compared, or else None.
        """
        if not self.subject:
            return np.arange(table.rows) if self.paired and place is not None else None
        names = self.subject if self.paired else (*self.subject, *factors)
        return joint_codes([table.column(name) for name in dict.fromkeys(names)])

    def times(self, table: Table) -> np.ndarray | None:
        """Each table row's time; for dates, in seconds since 1970."""
        return joint_times([table.column(name) for name in self.time]) if self.time else None


def row_roles(study: Study, columns: Sequence[str], factors: Sequence[str] = ()) -> RowRoles:
    """The user's choices, and guesses for the rest, where `columns` are split by `factors`."""
    chosen, paired = study.setup.rows, study.setup.comparing.paired
    guess = guess_design(study.table, tuple(columns), tuple(factors))
    subject = guess.subject if chosen.subject is None else chosen.subject
    time = guess.time if chosen.time is None else chosen.time
    return RowRoles(subject, time, bool(subject) if paired is None else paired)
