"""A summary of each column of a table: its shape in a sketch and a few words, and its faults."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from nbfreq_desktop.charts.wording import listing, shorten, value
from nbfreq_desktop.engine import AnalysisError, Result, Settings, analyze_sample, clear_peaks
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.query import filters_in_force, kept_rows
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.data.spellings import alike_spellings
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import LeftOut
from nbfreq_desktop.tables import Column, State
from nbfreq_desktop.tables.roles.columns import is_row_number
from nbfreq_desktop.topics.shape.headline import has_a_shape, short_headline

#: The states of cells that may be faults in the data.
SUSPECT = (State.UNREADABLE, State.INFINITE, State.UNDEFINED, State.CODE)
_CURVE_POINTS, _MOST_BARS = 64, 24
#: This few values are often codes, whose order means nothing, so their dips make no peaks.
_MOST_CODES = 9


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """What the overview shows of one column.

    Attributes
    ----------
    used
        How many rows have a value, after the filters.
    words
        A short description, or the reason why the column cannot be analysed.
    heights
        The sketch, scaled from 0 to 1.
    bars
        Whether the sketch is drawn as bars rather than as a curve.
    peaks, outliers
        How many clear peaks and outliers there are. None where the column was not analysed.
    far_groups
        How many small groups lie far from the rest.
    suspect
        How many cells may be faults in the data.
    why
        What is suspect about those cells.
    """

    used: int
    words: str
    heights: np.ndarray = field(default_factory=lambda: np.empty(0))
    bars: bool = True
    peaks: int | None = None
    outliers: int | None = None
    far_groups: int = 0
    suspect: int = 0
    why: str = ""


def for_other_columns(study: Study) -> Study:
    """The study in which to summarise the columns other than the chosen one.

    Its filters are evaluated once for all columns, and it has no ζ or scale, since those were set
    for the chosen column.
    """
    kept, settings = kept_rows(study, filters_in_force(study)), study.setup.settings
    return study.changed(
        filters=() if kept is None else (LeftOut.of(~kept),),
        group=None,
        settings=Settings(preset=settings.preset, outlier_rule=settings.outlier_rule),
    )


def summary_key(study: Study, column: Column, shared: object) -> object:
    """A cache key of all that a column's summary depends on. `shared` is from `shared_key`."""
    own_settings = study.setup.settings if column.name == study.setup.column else None
    return (
        column,
        shared,
        own_settings,
        study.setup.periods.get(column.name),
        study.setup.events_of(column.name),
    )


def shared_key(study: Study) -> object:
    """The part of the cache key that all columns have in common."""
    setup = study.setup
    rules = setup.filters, setup.weighting, setup.group and (setup.group, setup.comparing.factors)
    used = {*names_in(rules), *(setup.comparing.factors if setup.group else ())}
    columns = [column for column in study.table.columns if column.name in used]
    return (
        rules,
        columns,
        setup.rows,
        setup.limits,
        setup.settings.preset,
        setup.settings.outlier_rule,
    )


def summarise_column(study: Study, name: str) -> ColumnSummary:
    """Summarises one column, analysing it if it holds numbers."""
    column, kept = study.table.column(name), kept_rows(study)
    rows = slice(None) if kept is None else kept
    if column.kind == "text":
        return _summarise_text(column.texts(rows))
    states = np.bincount(column.cell_states[rows], minlength=len(State))
    why = [f"{states[s]:,} {column.reason(s)}" for s in SUSPECT if states[s]]
    used = int(column.used(study.setup.limits or "omit")[rows].sum())
    summary = ColumnSummary(
        used, "Empty", suspect=int(states[list(SUSPECT)].sum()), why="; ".join(why)
    )
    if not used:
        return summary
    if column.kind == "date":
        seconds = column.numbers()[rows]
        first, last = column.texts(rows)[[np.nanargmin(seconds), np.nanargmax(seconds)]]
        days = np.histogram(seconds[np.isfinite(seconds)], _MOST_BARS)[0] if first != last else [1]
        return replace(summary, words=f"From {first} to {last}", heights=_scaled(days))
    if is_row_number(column):
        return replace(summary, words="Numbers the rows")
    try:
        (series,) = series_of(study, name)
        result = analyze_sample(series.sample(), study.setup.settings)
    except (UserError, AnalysisError) as error:
        return replace(summary, words=str(error))
    heights, bars = _sketch(result)
    words = short_headline(result, column.notation)
    peaks = len(clear_peaks(result)) if has_a_shape(result) else 0
    values = result.sample.rounding.value_counts.values
    if peaks > 1 and result.discrete and len(values) <= _MOST_CODES:
        ends = (value(end, column.notation) for end in (values[0], values[-1], result.mode))
        words, peaks = "{} values, from {} to {}; commonest {}".format(len(values), *ends), 0
    return replace(
        summary,
        used=int(np.isfinite(series.values).sum()),
        words=words,
        heights=_scaled(heights),
        bars=bars,
        peaks=peaks,
        far_groups=len(result.far_groups),
        outliers=result.outlier_count,
    )


def _scaled(heights: np.ndarray | list[int]) -> np.ndarray:
    heights = np.nan_to_num(np.asarray(heights, float))
    return heights / (heights.max(initial=0) or 1)


def _sketch(result: Result) -> tuple[np.ndarray, bool]:
    """The heights, and whether they are bars: for few values, or else the fitted curve."""
    sample = result.sample
    spiked = any(peak.kind == "spike" for peak in result.modes)  # the fitted curve leaves them out
    if result.discrete or spiked or result.form == "constant" or not has_a_shape(result):
        values, amounts = sample.distinct
        if len(values) <= _MOST_BARS:
            return amounts, True
    low, high = sample.quantile(np.array([0.002, 0.998]))
    if result.outlier_count:
        low, high = max(low, result.inliers.min), min(high, result.inliers.max)
    if sample.period:
        grid = (
            result.modes[0].centre + np.linspace(-0.5, 0.5, _CURVE_POINTS) * sample.period
        ) % sample.period
    elif result.log10:
        least = sample.sorted[np.searchsorted(sample.sorted, 0, "right")]
        grid = np.geomspace(max(low, least), max(high, least), _CURVE_POINTS)
    else:
        grid = np.linspace(low, high, _CURVE_POINTS)
    return result.fitted.density(grid), False


def _summarise_text(words: np.ndarray) -> ColumnSummary:
    import pandas as pd

    codes, names = pd.factorize(words)
    sizes = np.bincount(codes, minlength=len(names))[names != ""]
    names, used = names[names != ""], int(sizes.sum())
    if not used:
        return ColumnSummary(0, "Empty")
    if len(names) == used > _MOST_BARS:
        return ColumnSummary(used, "Different in every row")
    order = np.argsort(-sizes, kind="stable")
    commonest = [shorten(name, 24) for name in names[order[:3]]]
    description = f"{len(names):,} categories: {listing(commonest, len(names))}"
    sizes_of = Counter(dict(zip(names.tolist(), sizes.tolist(), strict=True)))
    alike = alike_spellings(sizes_of)
    return ColumnSummary(
        used,
        description if len(names) > 1 else f"Always {commonest[0]}",
        _scaled(sizes[order[:_MOST_BARS]]),
        suspect=sum(sizes_of[name] for each in alike for name in each[1:]),
        why="; ".join(f"spelled as {listing(each[:4])}" for each in alike[:3]),
    )
