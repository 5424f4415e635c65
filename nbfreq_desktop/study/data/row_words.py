"""What the rows are, in words: "1,800 cells in 12 mice", and what the app asks about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.study.data.row_roles import RowRoles
from nbfreq_desktop.tables import Table, vocabulary
from nbfreq_desktop.tables.model.notation import DAY, WEEK, YEAR
from nbfreq_desktop.wording import count, plural, quoted_names

#: Shortened and foreign words for a unit, which give way to plain ones.
_PLAIN_WORDS = {
    **dict.fromkeys(("", "subj", "sub", "ppt", "pid", "proband", "sujet", "sujeto"), "subject"),
    **{"rep": "replicate", "biorep": "replicate", "exp": "experiment", "expt": "experiment"},
    **{"hh": "household", "psu": "cluster", "maus": "mouse", "souris": "mouse", "tier": "animal"},
    "paciente": "patient",
}
#: By the seconds from one reading to the next.
_CADENCES = {
    3600: "hourly",
    DAY: "daily",
    WEEK: "weekly",
    30.4 * DAY: "monthly",
    91.3 * DAY: "quarterly",
    YEAR: "yearly",
}


@dataclass(frozen=True)
class Noun:
    singular: str
    plural: str

    @classmethod
    def of(cls, word: str) -> "Noun":
        word = _PLAIN_WORDS.get(word, word)
        return cls(word, plural(word))

    def count(self, how_many: int) -> str:
        """As in "1 mouse" and "12 mice"."""
        return count(how_many, self.singular)


def subject_noun(roles: RowRoles) -> Noun:
    """What the subjects are called, from their column's name: mice, lots, or else subjects."""
    unit = vocabulary.sampled_unit_in(roles.subject[0]) if roles.subject else None
    return Noun.of(unit.word if unit else "")


def row_noun(column: str, roles: RowRoles) -> Noun:
    """What the rows are called: cells for a column "Cell area", readings in time, or else rows."""
    unit = vocabulary.sampled_unit_in(vocabulary.name_words(column).partition(" ")[0])
    if roles.subject and unit and unit.kind == "part" and Noun.of(unit.word) != subject_noun(roles):
        return Noun.of(unit.word)
    return Noun.of("reading" if roles.time and not roles.subject else "row")


def cadence(table: Table, roles: RowRoles, times: np.ndarray) -> str:
    """As in "hourly", where the times are dates at such a step; else empty."""
    if table.column(roles.time[0]).kind != "date":
        return ""
    steps = np.diff(np.unique(times[:5000]))
    usual = np.median(steps[np.isfinite(steps)]) if np.isfinite(steps).any() else 0
    return next((word for step, word in _CADENCES.items() if abs(usual / step - 1) < 0.03), "")


def subject_text(roles: RowRoles) -> str:
    """As in “Mouse” within “Treatment”."""
    name, *within = roles.subject
    return f"“{name}” within {quoted_names(within)}" if within else f"“{name}”"


def roles_sentence(roles: RowRoles) -> str:
    """What is allowed for, and why. Empty where the rows are taken as independent."""
    if roles.subject:
        noun = subject_noun(roles)
        return f"Intervals and tests count {noun.plural}, as given by {subject_text(roles)}."
    if roles.time:
        return f"Intervals and tests take the rows as a series in {quoted_names(list(roles.time))}."
    return ""


class QuestionText(NamedTuple):
    """A question, the texts of its two buttons, and what is assumed until it is answered."""

    question: str
    yes: str
    no: str
    assumed: str


def question_text(roles: RowRoles, columns: Sequence[str] = ()) -> QuestionText | None:
    """The words for `roles.question`. `columns` are those that are compared side by side."""
    noun = subject_noun(roles)
    match roles.question:
        case "same subjects":
            name, within = roles.subject[0], quoted_names(list(roles.subject[1:]))
            return QuestionText(
                f"The numbers in “{name}” recur in each {within}. Are they the same {noun.plural}?",
                f"The same {noun.plural}",
                f"Different {noun.plural}",
                f"The numbers in “{name}” recur in each {within}, and were taken for different "
                f"{noun.plural}.",
            )
        case "rows are subjects":
            return QuestionText(
                f"Were the values in one row of {quoted_names(list(columns)) or 'the table'} "
                "measured on the same subject?",
                "Yes, they are paired",
                "No, separate lists",
                "The columns were taken for separate lists, and not for pairs.",
            )
        case "is a subject":
            return QuestionText(
                f"Do rows with the same “{roles.subject[0]}” come from one sampled unit, such as "
                "one animal, person or plot?",
                "Yes, count those units",
                "No, count the rows",
                f"Rows with the same “{roles.subject[0]}” were taken for one sampled unit.",
            )
    return None
