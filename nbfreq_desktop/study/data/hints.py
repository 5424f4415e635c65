"""What the user should know about the data as they stand, each with the way to act on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.query import kept_rows
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Categories
from nbfreq_desktop.tables import Column, State
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.table import listed
from nbfreq_desktop.tables.tallies import guess_tally
from nbfreq_desktop.tables.totals import totals_among


@dataclass(frozen=True)
class Hint:
    #: Of a guess, the rule that `ImportOptions.rules_off` can name.
    key: str
    text: str
    action: str
    #: The edit that the action makes, or else the column and row that it shows.
    edit: Callable[[Study], Study] | None = None
    cell: tuple[str, int] | None = None

    @property
    def warns(self) -> bool:
        """Whether the result is likely to be off until the user acts."""
        return self.key in ("totals", "unreadable")


def hints(study: Study) -> list[Hint]:
    if study.setup.column is None:
        return []
    column, kept = study.table.column(study.setup.column), kept_rows(study)
    found = (_about_weights(study), _about_circle(study, column), _about_totals(study, kept))
    return [hint for each in (*found, _about_cells(study, column, kept)) for hint in each]


def _unweighted(study: Study) -> Study:
    return edits.weigh_by(study, None)


def _about_weights(study: Study) -> Iterator[Hint]:
    weighting, table = study.setup.weighting, study.table
    if weighting is None:
        return
    if weighting.column == table.weight:
        text = f"The file names “{weighting.column}” as its case weight, so that is applied."
        yield Hint("case-weights", text, "Count each row once", _unweighted)
    elif weighting.kind != "weights" and (tally := guess_tally(study.base)):
        said = "how many cases" if weighting.kind == "counts" else "how much"
        if tally.by == weighting.column:
            what = "class" if study.base.column(tally.values).kind == "text" else "value"
            text = (
                f"This was read as a frequency table: “{tally.by}” says {said} each {what} of "
                f"“{tally.values}” has."
            )
            yield Hint("frequency-table", text, "Count each row once", _unweighted)


def _about_circle(study: Study, column: Column) -> Iterator[Hint]:
    if period := study.setup.periods.get(column.name):
        meeting = "midnight" if column.clock else f"{number_text(period)} = 0"
        yield Hint(
            "round-data",
            f"“{column.name}” goes round: values on both sides of {meeting} are neighbours.",
            "Use a straight scale",
            lambda study: edits.set_period(study, column.name, None),
        )


def _about_totals(study: Study, kept: np.ndarray | None) -> Iterator[Hint]:
    if (label := study.setup.label) is None:
        return
    names = study.table.column(label)
    if not (totals := totals_among(names)):
        return
    used = study.table.column(study.setup.column or "").used("limit")
    present = set(names.texts(used if kept is None else used & kept).tolist())
    if left := [name for name in totals if name in present]:
        rule = Categories(label, tuple(totals), wanted=False)
        several = len(left) > 1
        yield Hint(
            "totals",
            f"{listed(left, most=3)} {'look like totals' if several else 'looks like a total'} of "
            f"other rows, and {'count as rows' if several else 'counts as a row'} like any other.",
            "Leave them out" if several else "Leave it out",
            lambda study: edits.add_filter(study, rule),
        )


def unreadable_rows(column: Column) -> np.ndarray:
    if column.states is None:
        return np.empty(0, np.intp)
    return np.flatnonzero(column.states == State.UNREADABLE)


def _about_cells(study: Study, column: Column, kept: np.ndarray | None) -> Iterator[Hint]:
    rows = unreadable_rows(column)
    if len(rows := rows if kept is None else rows[kept[rows]]):
        cell = f"“{column.texts(rows[:1])[0][:40]}” in {study.table.place_of(rows[0])}"
        said = f"{cell} is not a number, and is left out."
        if len(rows) > 1:
            said = f"{len(rows):,} cells are not numbers, and are left out. The first is {cell}."
        yield Hint(
            "unreadable",
            said,
            "Show it" if column.made else "Correct it",
            cell=(column.name, int(rows[0])),
        )
