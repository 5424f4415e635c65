"""Gathering the record of a study: its times, its readings, and what makes a series."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.group_colours import INKS, group_inks
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import MIN_VALUES
from nbfreq_desktop.engine.time.changes import FEWEST_SUBJECTS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.compared_columns import dated_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.quantities import shared_quantity
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles
from nbfreq_desktop.study.data.row_words import Noun, subject_noun
from nbfreq_desktop.study.data.series import DETECTED_ONLY, Series, row_labels, series_of
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Categories
from nbfreq_desktop.study.setup.time_options import Period
from nbfreq_desktop.tables import period_of
from nbfreq_desktop.tables.model.notation import FIRST_MONDAY
from nbfreq_desktop.tables.model.periods import is_dated, years_as_seconds
from nbfreq_desktop.tables.roles.entries import Entries, combined, is_panel
from nbfreq_desktop.topics.compare.results.comparison import compared_columns
from nbfreq_desktop.topics.time.results.record import Readings, Record
from nbfreq_desktop.topics.time.results.timescale import UNITS, TimeScale, scale_of

NO_TIME = (
    "No column is known to say when each row was measured. If one does, choose it as the time."
)
# To leave them out would hide a fall below the limit.
_AT_LIMITS = "values beyond a limit are taken at that limit"
#: More groups than have colours of their own are drawn and judged together, as subjects are.
_MOST_SERIES = len(INKS)
#: More subjects than this are not named, drawn or judged one by one.
_MOST_SUBJECTS = 500
#: The scale is chosen from about this many values.
_VALUES_FOR_SCALE = 100_000


def year_columns(study: Study) -> list[str]:
    """The columns that are named for times, if the chosen column is one of them."""
    dated = [name for name in dated_columns(study) if is_dated(name)]
    if (weighting := study.setup.weighting) and weighting.kind != "weights":
        dated = [name for name in dated if name != weighting.column]  # it counts the others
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
        return (times - FIRST_MONDAY) // UNITS[period] * UNITS[period] + FIRST_MONDAY
    months = np.floor(times).astype("M8[s]").astype("M8[M]").astype(np.int64)
    length = round(UNITS[period] / UNITS["month"])
    return (months // length * length).astype("M8[M]").astype("M8[s]").astype(float)


def column_times(names: list[str]) -> tuple[TimeScale, np.ndarray]:
    """The scale and the times of columns that are named for years or dates."""
    years = np.array([period_of(name) for name in names], float)
    if (years % 1).any():
        return TimeScale("date", "Date"), years_as_seconds(years)
    return TimeScale("number", "Year", unit="year", is_years=True), years


def _wide_record(study: Study, source: Series, names: list[str]) -> Record:
    """All cells of the columns that are named for times. Each row is a subject."""
    parts = [series_of(study, name, among=names)[0] for name in names]
    places = parts[0].places_of(_table_rows(source))  # those of the opened group, if there is one
    scale, times = column_times(names)
    rows = np.tile(_table_rows(source), len(parts))
    weights = [each.weights[places] for each in parts if each.weights is not None]
    design = Design(
        source.weighting.kind if source.weighting else None,
        np.concatenate(weights) if weights else None,
        rows,
        np.repeat(times, len(source.values)),
    )
    whole = Readings("All", np.concatenate([each.recorded[places] for each in parts]), design)
    roles = RowRoles(tuple(filter(None, [study.setup.label])))
    quantity = shared_quantity(study.table, [each.column for each in parts])
    noun, caveat = subject_noun(roles), _caveat(parts)
    return Record(whole, rows, scale, roles, noun, source, quantity, quantity, caveat)


def _long_record(study: Study, source: Series) -> Record:
    """All rows of the chosen column, at the times that other columns give."""
    table, roles, rows = study.table, time_roles(study), _table_rows(source)
    if not roles.time:
        raise UserError(NO_TIME)
    scale = scale_of([table.column(name) for name in roles.time])
    times = evaluate("", scale.formula, table, "omit").numbers()[rows]
    subjects = roles.subjects(table)
    design = Design(
        source.weighting.kind if source.weighting else None,
        source.weights,
        None if subjects is None else subjects[rows],
        times,
    )
    # A column that is called "value" is named after its file.
    name = source.column.name if source.quantity == source.column.quantity else source.quantity
    whole = Readings(name, source.recorded, design)
    noun, caveat = subject_noun(roles), _caveat([source])
    return Record(whole, rows, scale, roles, noun, source, name, source.quantity, caveat)


def _caveat(parts: list[Series]) -> str:
    if any(each.detected_only for each in parts):
        return DETECTED_ONLY
    censored = (each.limit_values for each in parts if each.limit_values is not None)
    return _AT_LIMITS if any(np.isfinite(each).any() for each in censored) else ""


def _table_rows(series: Series) -> np.ndarray:
    return series.rows_at(np.arange(len(series.values)))


def _record(session: Session, progress: Progress) -> Record:
    study, source = session.study, session.series(progress)
    names = year_columns(study)
    record = _wide_record(study, source, names) if names else _long_record(study, source)
    record = _in_order(record, study.setup.comparing.hidden_groups, study.setup.comparing.by)
    progress(0.5)
    by = _series_column(study, record)
    record = _with_subject_names(study, _with_series(study, record, by) if by else record)
    whole = replace(record.whole, log10=_is_by_ratio(study, source, record.whole.values))
    return replace(record, whole=whole)


def _in_order(record: Record, hidden: tuple[str, ...], by: str | None) -> Record:
    """The readings that have a value and a time and are in no hidden group, sorted by time."""
    whole, times = record.whole, record.whole.times
    used = np.isfinite(whole.values) & np.isfinite(times)
    if hidden and by:
        used &= Categories(by, hidden, wanted=False).keeps(record.source.table, "omit")[record.rows]
    if np.count_nonzero(used) < MIN_VALUES:
        raise UserError(f"Fewer than {MIN_VALUES} rows have both a value and a time.")
    if used.all() and (times[1:] >= times[:-1]).all():
        return record
    order = np.flatnonzero(used)
    order = order[np.argsort(times[order], kind="stable")]
    return replace(record, whole=whole.take(order, whole.name), rows=record.rows[order])


def _with_series(study: Study, record: Record, by: str) -> Record:
    """A series for each group; or where they are many, a subject for each."""
    (codes, natural), names = study.table.column(by).groups(), group_order(study, by)
    places = {name: place for place, name in enumerate(names)}
    groups = np.array([*(places[name] for name in natural), -1])[codes[record.rows]]
    if np.count_nonzero(np.bincount(groups + 1)[1:]) <= _MOST_SERIES:
        inks = group_inks(names, study.setup.comparing.colours)
        styles = [(name, inks[name]) for name in names]
        return replace(record, by=by, groups=groups, group_styles=styles)
    if record.whole.design.subjects is not None:
        return record
    whole = replace(record.whole, design=replace(record.whole.design, subjects=groups + 1))
    roles = replace(record.roles, subject=(by,))
    return replace(record, whole=whole, roles=roles, noun=Noun.of("series"))


def _with_subject_names(study: Study, record: Record) -> Record:
    """Numbers the subjects that have readings from 0, and names them unless they are too many."""
    design = record.whole.design
    if design.subjects is None or design.subject_count > _MOST_SUBJECTS:
        return record
    numbers = (np.cumsum(np.bincount(design.subjects) > 0) - 1)[design.subjects]
    a_row_of_each = np.empty(design.subject_count, np.intp)
    a_row_of_each[numbers] = record.rows
    columns = record.roles.subject or [None]
    labels = zip(*(row_labels(study.table, name, a_row_of_each) for name in columns), strict=True)
    whole = replace(record.whole, design=replace(design, subjects=numbers))
    return replace(record, whole=whole, subject_names=[", ".join(each) for each in labels])


def _is_by_ratio(study: Study, source: Series, values: np.ndarray) -> bool:
    settings = study.setup.settings
    if source.period is not None or values.min() <= 0:
        return False
    if settings.log10 is not None or settings.preset != "automatic":
        return bool(settings.log10)
    return Sample(values[:: len(values) // _VALUES_FOR_SCALE + 1]).wants_ratio_scale


def _series_column(study: Study, record: Record) -> str | None:
    """The column that tells the series apart: the user's groups, a few subjects, or a few sites."""
    table, setup, by = study.table, study.setup, study.setup.comparing.by
    roles, times = record.roles, record.whole.times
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
    if not roles.time or (times[1:] > times[:-1]).all():
        return None
    moments = combined([Entries.of(table.column(name)) for name in roles.time])
    for column in table.columns:
        is_few = column.kind == "text" and 1 < len(column.groups()[1]) <= _MOST_SERIES
        if is_few and is_panel(Entries.of(column), moments):
            return column.name
    return None
