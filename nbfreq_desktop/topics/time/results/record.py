"""The record of a column: its readings in the order of time, as one series or several."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nbfreq_desktop.charts.group_colours import INKS, group_inks
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import MIN_VALUES
from nbfreq_desktop.engine.time.changes import FEWEST_SUBJECTS
from nbfreq_desktop.engine.time.levels import Levels, levels_of
from nbfreq_desktop.engine.time.windows import longest_usual_wait
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.compared_columns import dated_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles
from nbfreq_desktop.study.data.row_words import Noun, subject_noun
from nbfreq_desktop.study.data.series import Series, row_labels, series_of
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import Period
from nbfreq_desktop.tables import Column, period_of
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.periods import years_as_seconds
from nbfreq_desktop.tables.roles.entries import Entries, combined, is_panel
from nbfreq_desktop.topics.compare.results.comparison import compared_columns
from nbfreq_desktop.topics.time.results.timescale import UNITS, TimeScale, scale_of

NO_TIME = (
    "No column is known to say when each row was measured. If one does, choose it as the time."
)
#: More groups than have colours of their own are drawn and judged together, as subjects are.
_MOST_SERIES = len(INKS)
#: More subjects than this are not named, drawn or judged one by one.
MOST_SUBJECTS = 500
#: The scale is chosen from about this many values.
_VALUES_FOR_SCALE = 100_000


@dataclass(frozen=True, eq=False)
class Readings:
    """Rows that have a value and a time, in the order of time."""

    name: str
    values: np.ndarray
    design: Design
    #: Whether levels are of the values' logarithms.
    log10: bool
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
        design = self.design
        amounts = {} if design.weighting is None else {str(design.weighting): design.amounts}
        return Sample(self.values, period=period, **amounts)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Record:
    """The readings of a column through time.

    Attributes
    ----------
    whole
        All the readings.
    rows
        The table row of each.
    groups
        For each of them, its index in `group_names`, or -1. None where there is one series.
    group_names, inks, by
        The name and colour of each series, and the column that tells them apart.
    subject_names
        By the subjects' numbers. It is empty where there are none, or over `MOST_SUBJECTS`.
    noun
        What the subjects are called.
    source
        The chosen column's own series, which has its unit and what became of its cells.
    name, quantity
        What the values are called in a sentence, and on an axis.
    every
        The period to whose start the times have been moved, if any.
    """

    whole: Readings
    rows: np.ndarray
    groups: np.ndarray | None
    group_names: list[str]
    inks: list[Ink]
    by: str | None
    subject_names: list[str]
    noun: Noun
    scale: TimeScale
    roles: RowRoles
    source: Series
    name: str
    quantity: str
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
        named = enumerate(zip(self.group_names, self.inks, strict=True))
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

    def when(self, time: float) -> str:
        return self.scale.mention(time, self.step)

    def between(self, first: float, last: float) -> str:
        """As in "1896 to 1902" and "Day 3 to 9"."""
        return f"{self.when(first)} to {self.scale.text(last, self.step)}"

    @property
    def periods_to_average(self) -> list[Period]:
        """Those that hold several readings, and of which the record spans several."""
        if self.scale.kind != "date":
            return []
        length = self.span[1] - self.span[0]
        periods: tuple[Period, ...] = ("hour", "day", "week", "month", "year", "decade")
        return [each for each in periods if 1.5 * self.step < UNITS[each] < length / 2]


def year_columns(study: Study) -> list[str]:
    """The columns that are named for times, if the chosen column is one of them."""
    dated = [name for name in dated_columns(study) if (period_of(name) or 0) > 1]
    if study.setup.column not in dated:
        return []
    compared = [name for name in compared_columns(study) if name in dated]
    return compared if len(compared) > 1 else dated


def time_roles(study: Study) -> RowRoles:
    """The subject and the time, whatever the rows are grouped by."""
    return row_roles(study, [study.setup.column]) if study.setup.column else RowRoles()


def has_time(study: Study) -> bool:
    return bool(year_columns(study) or time_roles(study).time)


def readings_of(session: Session, progress: Progress = silent) -> Record:
    """The record with each reading at its own time. It is cached.

    Raises
    ------
    UserError
        If the rows have no time, or too few have both a time and a value.
    """
    setup, options = session.setup, session.setup.comparing
    grouping = options.by, options.hidden_groups, options.columns, options.order, options.colours
    key = session.series_key, grouping, setup.label, setup.settings.log10, setup.settings.preset
    return session.cache.get("time record", key, lambda: _record(session, progress), progress)


def record_of(session: Session, progress: Progress = silent) -> Record:
    """As `readings_of`, but by the period that the user has chosen to average over."""
    record, every = readings_of(session, progress), session.setup.timing.every
    if every is None or every not in record.periods_to_average:
        return record

    def averaged() -> Record:
        design = replace(record.whole.design, times=_period_starts(record.whole.times, every))
        return replace(
            record, whole=replace(record.whole, design=design), every=every, cache=Cache()
        )

    return record.cache.get("averaged", every, averaged, progress)


def _period_starts(times: np.ndarray, period: Period) -> np.ndarray:
    if period in ("hour", "day", "week"):
        monday = 4 * DAY
        return (times - monday) // UNITS[period] * UNITS[period] + monday
    months = np.floor(times).astype("M8[s]").astype("M8[M]").astype(np.int64)
    length = round(UNITS[period] / UNITS["month"])
    return (months // length * length).astype("M8[M]").astype("M8[s]").astype(float)


def _table_rows(series: Series) -> np.ndarray:
    return series.rows_at(np.arange(len(series.values)))


def _record(session: Session, progress: Progress) -> Record:
    study, source = session.study, session.series(progress)
    table, name, quantity = study.table, source.column.name, source.quantity
    if names := year_columns(study):
        parts = [series_of(study, each, among=names)[0] for each in names]
        years = np.array([period_of(each) for each in names], float)
        scale = (
            TimeScale("date", "Date")
            if (years % 1).any()
            else TimeScale("number", "Year", unit="year")
        )
        rows = np.concatenate([_table_rows(each) for each in parts])
        times = np.repeat(
            years_as_seconds(years) if scale.kind == "date" else years, len(parts[0].values)
        )
        roles, subjects = RowRoles(tuple(filter(None, [study.setup.label]))), rows
        name = quantity = table.name
    else:
        parts, rows, roles = [source], _table_rows(source), time_roles(study)
        if not roles.time:
            raise UserError(NO_TIME)
        scale = scale_of([table.column(each) for each in roles.time])
        times = evaluate("", scale.formula, table, "omit").numbers()[rows]
        # To the millisecond, since a fraction of a day seldom gives whole seconds.
        times = times.round(3) if scale.kind == "date" and not scale.column else times
        by_row = roles.subjects(table, None)
        subjects = None if by_row is None else by_row[rows]  # type: ignore[assignment]
    values = np.concatenate([each.values for each in parts])
    weighting = source.weighting
    amounts = np.concatenate([each.weights for each in parts]) if weighting else None
    design = Design(weighting.kind if weighting else None, amounts, subjects, times)

    by = _series_column(study, roles)
    used = np.isfinite(values) & np.isfinite(times)
    group_names, groups = [], None
    if by is not None:
        codes, natural = table.column(by).groups()
        hidden = study.setup.comparing.hidden_groups if by == study.setup.comparing.by else ()
        group_names = group_order(study, by)
        places = {each: place for place, each in enumerate(group_names)}
        groups = np.array([*(places[each] for each in natural), -1])[codes[rows]]
        used &= ~np.isin(groups, [places[each] for each in hidden if each in places])
    if np.count_nonzero(used) < MIN_VALUES:
        raise UserError(f"Fewer than {MIN_VALUES} rows have both a value and a time.")
    if not used.all() or (times[1:] < times[:-1]).any():
        order = np.flatnonzero(used)
        order = order[np.argsort(times[order], kind="stable")]
        values, design, rows = values[order], design.take(order), rows[order]
        groups = None if groups is None else groups[order]

    noun, subject_names = subject_noun(roles), []
    if groups is not None and len(group_names) > _MOST_SERIES:
        if design.subjects is None:
            roles = replace(roles, subject=(by or "",))
            design, noun = replace(design, subjects=groups + 1), Noun.of("series")
        by, groups, group_names = None, None, []
    if design.subjects is not None:
        present = np.bincount(design.subjects) > 0
        design = replace(design, subjects=(np.cumsum(present) - 1)[design.subjects])
        subject_names = _subject_names(study, roles, design, rows)
    inks = group_inks(group_names, study.setup.comparing.colours)
    whole = Readings(name, values, design, _is_by_ratio(study, source, values))
    return Record(
        whole,
        rows,
        groups,
        group_names,
        list(inks.values())[: len(group_names)],
        by,
        subject_names,
        noun,
        scale,
        roles,
        source,
        name,
        quantity,
    )


def _subject_names(study: Study, roles: RowRoles, design: Design, rows: np.ndarray) -> list[str]:
    if design.subject_count > MOST_SUBJECTS:
        return []
    a_row_of_each = np.empty(design.subject_count, np.intp)
    a_row_of_each[design.subjects] = rows
    labels = [row_labels(study.table, name, a_row_of_each) for name in roles.subject or [None]]
    return [", ".join(each) for each in zip(*labels, strict=True)]


def _is_by_ratio(study: Study, source: Series, values: np.ndarray) -> bool:
    settings = study.setup.settings
    if source.period is not None or values.min() <= 0:
        return False
    if settings.log10 is not None or settings.preset != "automatic":
        return bool(settings.log10)
    return Sample(values[:: len(values) // _VALUES_FOR_SCALE + 1]).wants_ratio_scale


def _series_column(study: Study, roles: RowRoles) -> str | None:
    """The column that tells the series apart: the user's groups, a few subjects, or a few sites."""
    table, setup, by = study.table, study.setup, study.setup.comparing.by
    if setup.group is not None:
        return None
    # Groups that are made from the time, such as its months, are no series of their own.
    if by is not None and {by, *names_in(tuple(steps_behind(setup.steps, [by])))}.isdisjoint(
        roles.time
    ):
        return by
    if roles.subject:
        (name, *within), column = roles.subject, table.column(roles.subject[0])
        return name if not within and len(column.groups()[1]) < FEWEST_SUBJECTS else None
    if not roles.time:
        return None
    times = combined([Entries.of(table.column(name)) for name in roles.time])
    if times.are_unique:
        return None
    for column in table.columns:
        is_few = column.kind == "text" and 1 < len(column.groups()[1]) <= _MOST_SERIES
        if is_few and is_panel(Entries.of(column), times):
            return column.name
    return None
