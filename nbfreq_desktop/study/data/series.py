"""The numbers to analyse: a column, or one group of it, after the filters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.quantities import quantity_of_column
from nbfreq_desktop.study.data.query import kept_rows, rows_by_group
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.events import Events
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.model.column import LIMITED

DETECTED_ONLY = "detected values only"
#: What became of entries such as `<0.8`, as the end of a sentence about them.
LIMITS_WORDING = {
    "censor": "were treated as censored",
    "omit": "were left out, so the results are for detected values only",
    "limit": "were replaced by the limit",
    "half": "were replaced by half of a lower limit, or by an upper limit itself",
}


@dataclass(frozen=True, eq=False)
class Series:
    """The values of one column, or of one group in it, with the rows that they came from.

    A *place* is an index into `values`, and a *row* is an index into the table. `rows_at` and
    `places_of` convert between them.

    Attributes
    ----------
    table
        The whole table, after its steps.
    column
        The whole column that the values are from.
    values
        One for each row that passes the filters. NaN where a cell gives no usable number, as a
        censored one does not.
    rows
        The row of each place, ascending. None where the series has every row.
    limits
        What became of entries such as `<0.8`.
    least
        Values below this were made NaN because the user chose a log scale. Otherwise None.
    by
        The names of the grouping columns, joined by commas. None where the series is no group.
    levels
        The group's category in each of the grouping columns.
    weighting
        The column that gives `weights`, and what they mean. None where each row counts once.
    weights
        The count, weight or amount of each place.
    period
        The length of a full circle, where the values are circular.
    roles
        Which columns give the subject and the time, and whether the series are paired.
    subjects
        The number of each place's subject. A number that another series has too makes a pair.
    times
        The time of each place; for dates, in seconds since 1970.
    limit_values, below, above
        The limit of each censored place, NaN for the others, and masks of the places whose true
        value lies below or above it. None where the column has no censored cell.
    events
        The column that says which of these times are censored, if any.
    """

    table: Table
    column: Column
    values: np.ndarray
    rows: np.ndarray | None
    limits: Limits
    least: float | None
    by: str | None = None
    levels: tuple[str, ...] = ()
    weighting: Weighting | None = None
    weights: np.ndarray | None = None
    period: float | None = None
    roles: RowRoles = field(default_factory=RowRoles)
    subjects: np.ndarray | None = None
    times: np.ndarray | None = None
    limit_values: np.ndarray | None = None
    below: np.ndarray | None = None
    above: np.ndarray | None = None
    events: Events | None = None

    @property
    def recorded(self) -> np.ndarray:
        """`values`, with its limit for each censored place."""
        return self.values if self.limit_values is None else np.fmin(self.values, self.limit_values)

    def sample(self) -> Sample:
        """The series as the engine takes it, with enough measured values for a shape."""
        sample = self.sample_for_ranks()
        sample.require_shape()
        return sample

    def sample_for_ranks(self) -> Sample:
        """The same, even if all of its values lie beyond a limit."""
        classes = self.column.classes
        if classes is not None and self.rows is not None:
            classes = classes[0][self.rows], classes[1][self.rows]
        weights_by_kind = {} if self.weighting is None else {str(self.weighting.kind): self.weights}
        return Sample(
            self.recorded,
            classes=classes,
            period=self.period,
            subjects=self.subjects,
            times=self.times,
            below=self.below,
            above=self.above,
            **weights_by_kind,
        )

    @property
    def group(self) -> str | None:
        return ", ".join(self.levels) if self.levels else None

    @property
    def name(self) -> str:
        return self.column.name if self.group is None else self.group

    @property
    def title(self) -> str:
        """The quantity with its group, as an axis names it."""
        title = self.quantity
        return title if self.group is None else f"{title} ({self.by}: {self.group})"

    @property
    def quantity(self) -> str:
        """What is measured, with its unit."""
        return quantity_of_column(self.table, self.column)

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        """The table row of each place."""
        return places if self.rows is None else self.rows[places]

    def places_of(self, rows: np.ndarray) -> np.ndarray:
        """The place of each table row, or -1 where it is no part of this series."""
        if self.rows is None:
            return rows
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, places, -1)

    def values_of(self, rows: np.ndarray) -> np.ndarray:
        """The value of each table row, or NaN where it is no part of this series."""
        places = self.places_of(rows)
        return np.where(places >= 0, self.values[places], np.nan)

    @property
    def detected_only(self) -> bool:
        """Whether entries such as `<0.8` were left out, which biases every result."""
        if not self.column.limited_left_out(self.limits):
            return False
        rows = slice(None) if self.rows is None else self.rows
        limited = np.isin(self.column.cell_states[rows], LIMITED)
        return bool((limited & ~self.column.used(self.limits)[rows]).any())

    @property
    def account(self) -> str:
        """What became of every row, as in "76 rows: 49 used, 26 below a limit, 1 empty"."""
        kept = None
        if self.rows is not None:
            kept = np.zeros(self.table.rows, bool)
            kept[self.rows] = True
        others = "filtered out" if self.group is None else "outside this group or filtered out"
        account = self.column.account(self.limits, kept, others)
        if self.least is not None:
            numbers = self.column.numbers(self.limits)
            if lost := np.count_nonzero((numbers if kept is None else numbers[kept]) < self.least):
                account += f"; of those used, {lost:,} below zero drop out of the ratio scale"
        return account + self._about_events() + self._about_weights()

    def _about_events(self) -> str:
        if self.events is None or self.above is None:
            return ""
        text = f"; of those used, {np.count_nonzero(self.above):,} censored"
        rows = slice(None) if self.rows is None else self.rows
        unknown = (self.events.outcomes(self.table)[1] & self.column.used(self.limits))[rows]
        if lost := np.count_nonzero(unknown):
            text += f", and {lost:,} with no “{self.events.column}” drop out"
        return text

    def _about_weights(self) -> str:
        if self.weighting is None or self.weights is None:
            return ""
        used = np.isfinite(self.recorded)
        text = f"; {self.weighting.describe()}"
        if self.weighting.kind == "counts":
            text += f", {int(self.weights[used].sum()):,} in all"
        has_value = self.column.used(self.limits)[slice(None) if self.rows is None else self.rows]
        if lost := np.count_nonzero(has_value & ~(self.weights > 0)):
            text += f"; of those used, {lost:,} with no {self.weighting.kind[:-1]} drop out"
        return text


def row_labels(table: Table, label: str | None, rows: np.ndarray) -> list[str]:
    """What rows are called: by the label column, or else by their line in the file."""
    texts = [""] * len(rows) if label is None else table.column(label).texts(rows).tolist()
    if all(texts):
        return texts
    return [text or place for text, place in zip(texts, table.places_of(rows), strict=True)]


def rows_called(table: Table, label: str | None, names: tuple[str, ...]) -> np.ndarray:
    """The rows that `row_labels` gives one of these names."""
    if not names:
        return np.empty(0, np.intp)
    lines = [int(match[1]) for name in names if (match := re.match(r"row (\d{1,15})\b", name))]
    found = np.isin(table.source_rows, lines)
    found[found] = np.isin(table.places_of(np.flatnonzero(found)), names)
    if label is not None:
        texts, wanted = table.column(label).texts(), set(names)
        named = np.fromiter((text in wanted for text in texts), bool, table.rows)
        found = named | (found & (texts == ""))
    return np.flatnonzero(found)


def _recorded(
    table: Table, column: Column, limits: Limits, events: Events | None
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray | None]:
    """Each row's number or limit, and the masks of `Series.below` and `Series.above`."""
    if limits == "censor" and column.limited:
        values, below, above = column.censoring()
    elif events is None:
        return column.numbers(limits), None, None
    else:
        values, (below, above) = column.numbers(limits), np.zeros((2, table.rows), bool)
    if events is not None:
        censored, unknown = events.outcomes(table)
        # Cut short before "<1" says nothing of the time.
        values, above = np.where(unknown | (censored & below), np.nan, values), above | censored
    return values, below, above


def series_of(
    study: Study,
    name: str,
    by: str | None = None,
    second: str | None = None,
    among: Sequence[str] = (),
) -> list[Series]:
    """The column as one series, or as one for each non-empty group of `by` and `second`.

    `among` lists the columns, this one included, that are compared side by side.
    """
    table, setup = study.table, study.setup
    column, limits = table.column(name), setup.limits or "omit"
    if column.kind != "number":
        raise UserError(f"The column “{name}” does not hold numbers; choose another.")
    events = setup.events_of(name)
    values, below, above = _recorded(table, column, limits, events)
    if (least := setup.least_value) is not None:
        values = np.where(values >= least, values, np.nan)
    weighting, weights, period = setup.weighting, None, setup.periods.get(name)
    if weighting is not None and (weighting.column != name or weighting.kind == "weights"):
        kept, has_value = kept_rows(study), np.isfinite(values)
        weights = weighting.weights(table, has_value if kept is None else has_value & kept)
        if not (has_weight := weights > 0).all():
            values = np.where(has_weight, values, np.nan)
    else:  # no weights, or the column being analysed is itself the counts or amounts
        weighting = None
    limit_values = None
    if below is not None and above is not None:
        below, above = below & np.isfinite(values), above & np.isfinite(values)
        limit_values = np.where(below | above, values, np.nan)
        values = np.where(below | above, np.nan, values)
    factors = tuple(each for each in (by, second) if each is not None)
    roles = row_roles(study, among or [name], factors)
    subjects = roles.subjects(table, among.index(name) if among else None)
    times = roles.times(table)

    def series(levels: tuple[str, ...], rows: np.ndarray | None) -> Series:
        chosen = slice(None) if rows is None else rows

        def part(per_row: np.ndarray | None) -> np.ndarray | None:
            return None if per_row is None else per_row[chosen]

        return Series(
            table,
            column,
            values[chosen],
            rows,
            limits,
            least,
            by=", ".join(factors) or None,
            levels=levels,
            weighting=weighting,
            weights=part(weights),
            period=period,
            roles=roles,
            subjects=part(subjects),
            times=part(times),
            limit_values=part(limit_values),
            below=part(below),
            above=part(above),
            events=events,
        )

    if by is None:
        kept = kept_rows(study)
        return [series((), None if kept is None else np.flatnonzero(kept))]
    return [series(*each) for each in rows_by_group(study, factors)]
