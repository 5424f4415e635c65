"""The numbers that describe a column: its moments, percentiles and reference interval."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Points, ResultTable, Section
from nbfreq_desktop.charts.wording import (
    UNDEFINED,
    alike,
    listing,
    number,
    p_text,
    value,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine import AnalysisError, Sample
from nbfreq_desktop.engine.classic.moments import SHAPIRO_ROWS, Moments, moments, shapiro_wilk
from nbfreq_desktop.engine.classic.percentiles import (
    REFERENCE_ROWS,
    Estimate,
    is_in_classes,
    ogive,
    percentiles,
    reference_limits,
    share_above,
)
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import Series, series_of
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.limits import censored_text, estimator, limit_text, quantile_text
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.estimates import EstimateText, span
from nbfreq_desktop.topics.shape.histogram import (
    CURVE_POINTS,
    histogram_window,
    thin_values,
    value_chart,
)

_QUARTILES = {25.0: "Lower quartile", 50.0: "Median", 75.0: "Upper quartile"}
#: More groups than this make a table too wide to read.
_MOST_GROUPS = 12
_TIPS = {
    "95% interval": "Those of the percentiles and the share assume no shape. Those of the SD and "
    "the CV are somewhat too narrow where a tail is long.",
    "90% interval": "How exactly the rows place the limit.",
    "W": "1 for a perfectly normal sample, and lower otherwise.",
    "p": "A small p speaks against that shape. With many rows, even a slight departure gives one.",
}


def wanted_percents(view: ShapeOptions) -> list[float]:
    return sorted({*_QUARTILES, *view.percentiles})


def _percentile_name(wanted: float) -> str:
    text = number(wanted, 6)
    is_teen = "." in text or text[-2:-1] == "1"
    ending = "th" if is_teen else {"1": "st", "2": "nd", "3": "rd"}.get(text[-1], "th")
    return _QUARTILES.get(wanted, f"{text}{ending} percentile")


def percent_text(found: Estimate) -> EstimateText:
    """A share and its interval, in percent."""
    if not math.isfinite(found.value):
        return EstimateText(UNDEFINED, "")
    width = 100 * (found.high - found.low)
    if not width > 0:
        return EstimateText(whole_percent(found.value), "")
    # Whole percents, unless the interval is narrow or the share is under one.
    finest = min(width / 2, 100 * (min(found.value, abs(1 - found.value)) or 1), 1)
    decimals = min(-math.floor(math.log10(finest)), 6)
    centre, low, high = (f"{100 * each:.{decimals}f}" for each in found)
    return EstimateText(f"{centre}%", f"{low}–{high}%")


def _decimals(found: Estimate) -> int | None:
    """The decimals for an estimate and both its ends; None where no one number suits all three.

    They give the estimate three digits and the interval's width two, without common final zeros.
    """
    width = found.high - found.low
    if not 1e-5 < width < 1e12 or 0 < 20 * found.low < found.value:
        return None
    size = max(abs(found.value), width)
    most = max(2 - math.floor(math.log10(size)), 1 - math.floor(math.log10(width)), 0)
    # A median such as 100.5 is exact, and is not rounded.
    most += math.isclose(round(found.value, most + 1), found.value) != math.isclose(
        round(found.value, most), found.value
    )
    rounded = [round(each, most) for each in found]
    return next(d for d in range(most + 1) if all(round(each, d) == each for each in rounded))


def _fixed(x: float, decimals: int) -> str:
    x = round(x, decimals) + 0.0
    return f"{x:,.{decimals}f}" if abs(x) >= 10_000 else f"{x:.{decimals}f}"


@dataclass(frozen=True, eq=False)
class Description:
    """The numbers of one series, as they are written."""

    sample: Sample
    series: Series
    view: ShapeOptions

    @cached_property
    def moments(self) -> Moments:
        return moments(self.sample)

    @cached_property
    def percentiles(self) -> dict[float, Estimate]:
        wanted = wanted_percents(self.view)
        return dict(zip(wanted, percentiles(self.sample, wanted), strict=True))

    @property
    def threshold(self) -> float | None:
        return self.view.thresholds.get(self.series.column.name)

    def text(self, found: Estimate) -> EstimateText:
        """An estimate, any part of which may lie beyond a limit or have no bound."""
        sample, series = self.sample, self.series
        notation, width = Notation(series.column.notation.clock), found.high - found.low
        if not notation.clock and (decimals := _decimals(found)) is not None:
            centre, low, high = (_fixed(each, decimals) for each in found)
            return EstimateText(centre, span(low, high))
        against = width if 0 < width < np.inf else sample.std
        centre, low, high = (
            limit_text(sample, series, each)
            if math.isinf(each)
            else value(each, notation, 4, against)
            for each in found
        )
        if not (math.isfinite(found.low) or math.isfinite(found.high)) and UNDEFINED in (low, high):
            return EstimateText(centre, "")
        if UNDEFINED in (low, high):
            return EstimateText(centre, f"up to {high}" if low == UNDEFINED else f"from {low}")
        is_all_beyond = math.isinf(found.low) and found.low == found.high
        return EstimateText(centre, low if is_all_beyond else span(low, high))

    def _end(self, share: float) -> str:
        notation = Notation(self.series.column.notation.clock)
        write = partial(value, notation=notation, against=self.sample.std)
        return quantile_text(self.sample, self.series, share, write)

    @cached_property
    def rows(self) -> dict[str, EstimateText]:
        """By the name of each number that these data have."""
        sample, found, rows = self.sample, self.moments, {}
        if sample.effective_n is not None:
            rows["n"] = EstimateText(f"{sample.n + sample.censored:,}", "")
        if sample.censored:
            rows["Censored"] = EstimateText(f"{sample.censored:,}", "")
        named = {"Mean": found.mean, "Geometric mean": found.geometric_mean, "SD": found.sd}
        rows |= {name: self.text(each) for name, each in named.items() if each}
        if found.cv:
            rows["CV (SD over mean)"] = percent_text(found.cv)
        if found.skewness is not None:
            rows["Skewness"] = EstimateText(number(round(found.skewness, 2)), "")
        rows |= {_percentile_name(p): self.text(each) for p, each in self.percentiles.items()}
        rows["Range"] = EstimateText(span(self._end(0), self._end(1)), "")
        if self.threshold is not None:
            threshold = value(self.threshold, self.series.column.notation, 12)
            rows[f"Share above {threshold}"] = percent_text(share_above(sample, self.threshold))
        texts = alike([text for row in rows.values() for text in row])
        return dict(zip(rows, map(EstimateText, texts[::2], texts[1::2]), strict=True))


def describe(analysis: Analysis) -> Description:
    view, sample = analysis.setup.view, analysis.result.sample
    key = sample, view.percentiles, view.thresholds
    return analysis.cache.get("numbers", key, lambda: Description(sample, analysis.series, view))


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


def bracketed(text: EstimateText, lead: str = "") -> str:
    return f"{text.centre} ({lead}{text.interval})" if text.interval else text.centre


def _headline(found: Description) -> str:
    rows, column = found.rows, found.series.column
    median, quartiles = rows["Median"], (rows[_QUARTILES[p]].centre for p in (25, 75))
    median = median._replace(centre=with_unit(median.centre, column))
    text = f"Median {bracketed(median, '95% interval ')}, quartiles {' and '.join(quartiles)}"
    if found.sample.censored:
        return f"{text}; {censored_text(found.sample, found.series)}"
    return text + "".join(
        f"{lead} {rows[name].centre}"
        for name, lead in (("Mean", "; mean"), ("SD", ", SD"))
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
    verdict = "speaks against" if plain.p < 0.05 else "finds no departure from"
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


def record(analysis: Analysis | None) -> dict[str, Any]:
    """What `nbfreq analyze --json` adds from this view; all None where there are no numbers."""
    keys = ("geometric_mean", "cv", "skewness", "percentiles", "reference_interval")
    values: dict[str, Any] = dict.fromkeys((*keys, "share_above", "shapiro_wilk"))
    if analysis is None or analysis.result.sample.period is not None:
        return values
    found, sample = describe(analysis), analysis.result.sample
    of_all, normality = found.moments, shapiro_wilk(sample)
    if found.threshold is not None:
        above = share_above(sample, found.threshold)
        values["share_above"] = {"threshold": found.threshold, **above._asdict()}
    return values | {
        "geometric_mean": of_all.geometric_mean and of_all.geometric_mean.value,
        "cv": of_all.cv and of_all.cv.value,
        "skewness": of_all.skewness,
        "percentiles": [{"percent": p, **each._asdict()} for p, each in found.percentiles.items()],
        "reference_interval": [each._asdict() for each in reference_limits(sample)],
        "shapiro_wilk": normality and normality._asdict(),
    }


def design_phrase(sample: Sample, with_censoring: bool = False) -> str:
    """What intervals allowed for, as in "the weights and the subjects"; empty for plain rows."""
    design = sample.design
    allowed = {
        "the weights": design.weighting == "weights",
        "the likeness of rows within a subject": design.is_clustered,
        "the autocorrelation in time": design.is_series,
        "the censoring": with_censoring and sample.censored > 0,
    }
    return listing([name for name, applies in allowed.items() if applies])


def percentile_methods(session: Session, progress: Progress) -> str:
    sample = session.analysis(progress).result.sample
    text = "Percentiles were interpolated linearly between the sorted values"
    if sample.censored:
        text = f"Percentiles were those of {estimator(sample)}"
    elif is_in_classes(sample):
        text = "Percentiles were interpolated within the classes"
    elif sample.plain.weighted:
        text = "Percentiles were those of the weighted values"
    if sample.effective_n is None:
        return f"{text}."
    text += ", with distribution-free intervals between order statistics."
    if allowed := design_phrase(sample, with_censoring=True):
        text += f" Their effective sample size (Korn and Graubard, 1998) allowed for {allowed}."
    return text


def table_methods(session: Session, progress: Progress) -> str:
    found = describe(session.analysis(progress))
    words = [percentile_methods(session, progress)]
    if found.sample.effective_n is not None:
        if found.moments.sd:
            allowed = design_phrase(found.sample)
            words.append(
                "Means had Student's intervals, and the SD and CV jackknife intervals on the log "
                "scale" + (f", with variances that allowed for {allowed}." if allowed else ".")
            )
        if found.threshold is not None:
            words.append("The share above a threshold had a Clopper–Pearson interval.")
    return " ".join(words)


def reference_methods(session: Session, progress: Progress) -> str:
    sample = session.analysis(progress).result.sample
    if design_phrase(sample, with_censoring=True):
        text = "Reference limits were the 2.5th and 97.5th percentiles, with 90% intervals."
        return f"{text} {percentile_methods(session, progress)}"
    return "Reference limits and their 90% intervals were found by the rank method (CLSI, 2010)."


NORMALITY_METHODS = "Normality was tested by the W test (Shapiro and Wilk, 1965)."
