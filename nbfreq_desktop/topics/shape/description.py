"""The moments and percentiles of one series: as they are written, and as JSON has them."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from nbfreq_desktop.charts.wording import (
    UNDEFINED,
    alike,
    number,
    value,
    whole_percent,
)
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.classic.moments import Moments, moments, shapiro_wilk
from nbfreq_desktop.engine.classic.percentiles import percentiles, reference_limits, share_above
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.limits import limit_text, quantile_text
from nbfreq_desktop.topics.shape.estimates import EstimateText, span

MEAN, SD = "Mean", "SD"
QUARTILES = {25.0: "Lower quartile", 50.0: "Median", 75.0: "Upper quartile"}


def bracketed(text: EstimateText, lead: str = "") -> str:
    return f"{text.centre} ({lead}{text.interval})" if text.interval else text.centre


def _percentile_name(wanted: float) -> str:
    text = number(wanted, 6)
    is_teen = "." in text or text[-2:-1] == "1"
    ending = "th" if is_teen else {"1": "st", "2": "nd", "3": "rd"}.get(text[-1], "th")
    return QUARTILES.get(wanted, f"{text}{ending} percentile")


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
    is_exact = [math.isclose(round(found.value, each), found.value) for each in (most, most + 1)]
    if is_exact == [False, True]:
        most += 1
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
        wanted = sorted({*QUARTILES, *self.view.percentiles})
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
            return EstimateText(centre, "" if math.isnan(found.low) else "unbounded")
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
        named = {MEAN: found.mean, "Geometric mean": found.geometric_mean, SD: found.sd}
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
