"""The record of a column: its readings in the order of time, as one series or several."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nbfreq_desktop.charts.dates import date_range_text
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.time.levels import Levels, levels_of
from nbfreq_desktop.engine.time.windows import longest_usual_wait
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.row_roles import RowRoles
from nbfreq_desktop.study.data.row_words import Noun
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.study.setup.time_options import Period
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.topics.time.results.timescale import UNITS, TimeScale

#: From this length, a range of dates is written without its hours.
_LONG_RANGE = 4 * DAY


@dataclass(frozen=True, eq=False)
class Readings:
    """Rows that have a value and a time, in the order of time."""

    name: str
    values: np.ndarray
    design: Design
    #: Whether levels are of the values' logarithms.
    log10: bool = False
    ink: Ink = "data"

    @property
    def times(self) -> np.ndarray:
        assert self.design.times is not None
        return self.design.times

    def take(self, rows: np.ndarray, name: str, ink: Ink = "data") -> "Readings":
        return Readings(name, self.values[rows], self.design.take(rows), self.log10, ink)

    @cached_property
    def levels(self) -> Levels:
        return levels_of(np.log10(self.values) if self.log10 else self.values, self.design)

    @cached_property
    def gap(self) -> float:
        """A longer wait between two readings is a gap."""
        return longest_usual_wait(self.levels.times)

    def to_data(self, levels: np.ndarray | float) -> np.ndarray:
        return 10.0 ** np.asarray(levels) if self.log10 else np.asarray(levels)

    def sample(self, period: float | None) -> Sample:
        return Sample(self.values, period=period, **self.design.weight_arguments)


@dataclass(frozen=True, eq=False)
class Record:
    """The readings of a column through time.

    Attributes
    ----------
    whole, rows
        All the readings, and the table row of each.
    noun
        What the subjects are called.
    source
        The chosen column's own series, which has its unit and what became of its cells.
    name, quantity
        What the values are called in a sentence, and on an axis.
    caveat
        What every figure and table must say of entries such as `<0.8`; else empty.
    by, groups, group_styles
        Where there are several series: the column that tells them apart, each reading's index in
        `group_styles` or -1, and each series' name and colour.
    subject_names
        By the subjects' numbers. It is empty where there are none, or very many.
    every
        The period to whose start the times have been moved, if any.
    """

    whole: Readings
    rows: np.ndarray
    scale: TimeScale
    roles: RowRoles
    noun: Noun
    source: Series
    name: str
    quantity: str
    caveat: str
    by: str | None = None
    groups: np.ndarray | None = None
    group_styles: Sequence[tuple[str, Ink]] = ()
    subject_names: Sequence[str] = ()
    every: Period | None = None
    cache: Cache = field(default_factory=Cache)

    @property
    def column(self) -> Column:
        return self.source.column

    @property
    def mean_name(self) -> str:
        return "geometric mean" if self.whole.log10 else "mean"

    @cached_property
    def series(self) -> list[Readings]:
        if self.groups is None:
            return [self.whole]
        named = enumerate(self.group_styles)
        found = [self.whole.take(self.groups == code, *style) for code, style in named]
        return [each for each in found if len(each.values)] or [self.whole]

    @cached_property
    def subjects(self) -> list[Readings]:
        """Each subject's own readings, where subjects are followed through time and are few."""
        numbers = self.whole.design.subjects
        if numbers is None or not self.subject_names or not self.whole.levels.subjects:
            return []
        order = np.argsort(numbers, kind="stable")
        parts = np.split(order, np.cumsum(np.bincount(numbers))[:-1])
        return [self.whole.take(*each) for each in zip(parts, self.subject_names, strict=True)]

    @cached_property
    def step(self) -> float:
        """The usual time from one reading to the next."""
        waits = np.diff(self.whole.levels.times[:10_000])
        return float(np.median(waits)) if len(waits) else 1.0

    @property
    def span(self) -> tuple[float, float]:
        return float(self.whole.times[0]), float(self.whole.times[-1])

    def text(self, time: float, step: float | None = None) -> str:
        """A time, as exact as readings `step` apart need, which is by default the record's own."""
        if not self.scale.is_compound:
            return self.scale.text(time, step or self.step)
        rows = self.rows.take(self.whole.times.searchsorted([time]), mode="clip")
        columns = map(self.source.table.column, self.roles.time)
        return " ".join(f"{each.name} {each.texts(rows)[0]}" for each in columns)

    def when(self, time: float, step: float | None = None) -> str:
        """A time inside a sentence, where a bare number needs its column's name: "Day 12"."""
        prefix = f"{self.scale.label} " if self.scale.is_bare else ""
        return prefix + self.text(time, step)

    def range_text(self, first: float, last: float, step: float | None = None) -> str:
        """As in "1896 to 1902" and "3 May to 9 Jun 2013". A long range is given in whole days."""
        if self.scale.kind != "date":
            return f"{self.text(first, step)} to {self.text(last, step)}"
        return date_range_text(first, last, step or self.step_within(first, last))

    def step_within(self, first: float, last: float) -> float:
        """How exactly a time within this range is worth stating."""
        is_long = self.scale.kind == "date" and last - first >= _LONG_RANGE
        return max(self.step, DAY) if is_long else self.step

    def between(self, first: float, last: float) -> str:
        """A range inside a sentence: "1896 to 1902", "Day 3 to 9"."""
        prefix = f"{self.scale.label} " if self.scale.is_bare else ""
        return prefix + self.range_text(first, last)

    @property
    def periods_to_average(self) -> list[Period]:
        """Those that hold several readings, and of which the record spans several."""
        if self.scale.kind != "date" or self.source.period is not None:
            return []
        length = self.span[1] - self.span[0]
        periods: tuple[Period, ...] = ("hour", "day", "week", "month", "year", "decade")
        return [each for each in periods if 1.5 * self.step < UNITS[each] < length / 2]
