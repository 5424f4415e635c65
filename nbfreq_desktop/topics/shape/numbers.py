"""The numbers that describe a column: its moments, percentiles and reference interval."""

import math

import numpy as np

from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Points, ResultTable, Section
from nbfreq_desktop.charts.wording import (
    UNDEFINED,
    p_text,
    with_unit,
)
from nbfreq_desktop.engine import AnalysisError, Sample
from nbfreq_desktop.engine.classic.moments import SHAPIRO_ROWS, shapiro_wilk
from nbfreq_desktop.engine.classic.percentiles import (
    REFERENCE_ROWS,
    is_in_classes,
    ogive,
    reference_limits,
)
from nbfreq_desktop.engine.intervals import ALPHA
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.limits import censored_text
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.description import (
    MEAN,
    QUARTILES,
    SD,
    Description,
    bracketed,
    describe,
)
from nbfreq_desktop.topics.shape.estimates import EstimateText, span
from nbfreq_desktop.topics.shape.histogram import (
    CURVE_POINTS,
    histogram_window,
    thin_values,
    value_chart,
)

#: More groups than this make a table too wide to read.
_MOST_GROUPS = 12
_TIPS = {
    "95% interval": "Those of the percentiles and the share assume no shape. Those of the SD and "
    "the CV are somewhat too narrow where a tail is long. "
    "“Unbounded” means too few independent rows.",
    "90% interval": "How exactly the rows place the limit.",
    "W": "1 for a perfectly normal sample, and lower otherwise.",
    "p": "A small p speaks against that shape. With many rows, even a slight departure gives one.",
}


def _cumulative(session: Session, progress: Progress) -> list[Chart]:
    """The share up to each value; for times until an event, the share that is still without it."""
    analysis = session.analysis(progress)
    sample, window = analysis.result.sample, histogram_window(analysis)
    is_survival = analysis.series.events is not None
    x = np.unique([*window, *thin_values(sample.sorted, window, CURVE_POINTS)])
    if sample.censored:
        x = np.unique(x.clip(*sample.distribution.known_range))
    steps = np.column_stack([sample.share_of_all_below(x, side) for side in ("left", "right")])

    x, steps = ogive(sample) if is_in_classes(sample) else (x.repeat(2), steps.ravel())

    def heights(shares: np.ndarray) -> np.ndarray:
        return 100 * (1 - shares if is_survival else shares)

    layers: list[Layer] = [Line(x, heights(steps), part="curve")]
    shown = {p: e for p, e in describe(analysis).percentiles.items() if math.isfinite(e.value)}
    if shown:
        y, found = heights(np.array(list(shown)) / 100), np.array(list(shown.values()))
        bars = np.column_stack((found[:, 1:].clip(*window), np.full(len(y), np.nan)))
        name = "Percentiles" if sample.effective_n is None else "Percentiles, with 95% intervals"
        layers += [
            Line(bars.ravel(), y.repeat(3), "mode", part="percentiles"),
            Points(found[:, 0], y, "mode", name, part="percentiles"),
        ]
    label = "Without the event (%)" if is_survival else "Share up to here (%)"
    axis = Axis(label, limits=(0, 103))
    return [value_chart(analysis, axis, layers, window, analysis.log_x, measured_only=False)]


CUMULATIVE = Recipe("cumulative", "Cumulative distribution", _cumulative, over_values=True)


def _headline(found: Description) -> str:
    rows, column = found.rows, found.series.column
    median, quartiles = rows[QUARTILES[50]], (rows[QUARTILES[p]].centre for p in (25, 75))
    median = median._replace(centre=with_unit(median.centre, column))
    text = f"Median {bracketed(median, '95% interval ')}, quartiles {' and '.join(quartiles)}"
    if found.sample.censored:
        return f"{text}; {censored_text(found.sample, found.series)}"
    return text + "".join(
        f"{lead} {rows[name].centre}"
        for name, lead in ((MEAN, "; mean"), (SD, ", SD"))
        if name in rows
    )


def _reference(found: Description, worth: float) -> tuple[str, ResultTable]:
    """A sentence on the reference interval, and its table."""
    lower, upper = (found.text(each) for each in reference_limits(found.sample))
    limits = with_unit(span(lower.centre, upper.centre), found.series.column)
    text = f"The central 95% (reference interval) is {limits}"
    if worth < REFERENCE_ROWS:
        text += (
            f"; it is rough, since CLSI EP28 asks for {REFERENCE_ROWS} independent values and "
            f"these are worth {worth:.0f}"
        )
    columns = {
        "Limit": ["Lower (2.5%)", "Upper (97.5%)"],
        "Value": [lower.centre, upper.centre],
        "90% interval": [lower.interval, upper.interval],
    }
    table = ResultTable("reference-interval", "Reference interval", columns, _TIPS)
    return f"{text}.", table.noted(
        f"under {REFERENCE_ROWS} independent values" if worth < REFERENCE_ROWS else ""
    )


def _normality(sample: Sample) -> tuple[str, list[ResultTable]]:
    tests = {"Normal": shapiro_wilk(sample), "Lognormal": shapiro_wilk(sample, of_logs=True)}
    if not (plain := tests["Normal"]):
        return (
            f"There is no Shapiro–Wilk test, which needs up to {SHAPIRO_ROWS:,} independent, "
            "unweighted values that vary."
        ), []
    rows = [{"Shape": name, "W": round(t.w, 4), "p": t.p} for name, t in tests.items() if t]
    verdict = "speaks against" if plain.p < ALPHA else "finds no departure from"
    table = ResultTable.of_rows("normality", "Shapiro–Wilk test", rows, _TIPS)
    return (
        f"The Shapiro–Wilk test {verdict} a normal shape (W = {plain.w:.3f}, {p_text(plain.p)})."
    ), [ResultTable(table.key, table.title, table.columns, _TIPS, p_values=("p",))]


def _by_group(session: Session, whole: Description, progress: Progress) -> list[ResultTable]:
    """The same numbers with a column for each group, where all groups are on show."""
    setup = session.setup
    if setup.comparing.by is None or setup.group is not None:
        return []
    groups = series_of(session.study, whole.series.column.name, *setup.comparing.factors)
    groups = [each for each in groups if each.name not in setup.comparing.hidden_groups]
    if not 1 < len(groups) <= _MOST_GROUPS:
        return []
    columns = {"Number": list(whole.rows)}
    for series, _ in stages(groups, progress):
        try:
            rows = Description(series.sample(), series, setup.view).rows
        except AnalysisError:
            rows = {"n": EstimateText("too few measured", "")}
        cells = [bracketed(rows[name]) if name in rows else UNDEFINED for name in whole.rows]
        columns[f"{series.by}: {series.name}"] = cells
    return [ResultTable("numbers-by-group", "By group, with 95% intervals", columns)]


def section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis(progress)
    found, worth = describe(analysis), analysis.result.effective_n
    sample, rows = found.sample, found.rows
    columns = {"Number": list(rows), "Value": [each.centre for each in rows.values()]}
    if worth is not None:
        columns["95% interval"] = [each.interval for each in rows.values()]
    tables = _by_group(session, found, progress)
    tables.append(ResultTable("numbers", "Summary statistics", columns, _TIPS))
    words = []
    if sample.censored:
        words.append(
            "The percentiles are Kaplan–Meier estimates. There is no mean or SD, since those need "
            "the values beyond the limit."
        )
    if is_in_classes(sample):
        words.append("Percentiles are interpolated within the classes; the rest use their middles.")
    if worth is not None and analysis.series.events is None:
        (reference, table), (normality, tests) = _reference(found, worth), _normality(sample)
        words += [reference] if sample.censored else [reference, normality]
        tables += [table, *tests]
    return Section(
        "Summary statistics",
        _headline(found) + (f"; {analysis.caveat}." if analysis.caveat else "."),
        " ".join(words),
        figures=[CUMULATIVE.build(session, progress)],
        tables=[table.noted(analysis.caveat) for table in tables],
    )
