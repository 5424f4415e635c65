"""Plain counts: stems for ratings and small counts, and bars for classes."""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.charts.model import Area, Layer, Line, Points
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.engine import Result, Sample
from nbfreq_desktop.study.analysis import Analysis

#: More stems than this are drawn thinner.
_CROWDED = 40


def has_levels(result: Result) -> bool:
    """Whether the values are ratings, small counts or classes."""
    return result.discrete or result.sample.by_class


def levels_only(analysis: Analysis) -> bool:
    """Whether plain counts replace the NB curve, which blurs levels and is drawn only if asked."""
    asked = analysis.result is not analysis.selected or analysis.setup.view.points
    automatic = analysis.setup.settings.preset == "automatic"
    return has_levels(analysis.result) and automatic and not asked


def level_term(sample: Sample) -> str:
    """What `amounts_at` gives, as a key of `TERMS`."""
    return (
        f"{'class' if sample.by_class else 'level'}_{'share' if sample.plain.weighted else 'rows'}"
    )


def widths_at(sample: Sample, x: np.ndarray) -> np.ndarray:
    """On the sample's scale, of the class or the rounding step that holds each value."""
    low, high = sample.rounding.cells(x)
    if sample.log10:
        with np.errstate(all="ignore"):
            return np.log10(high / np.where(low > 0, low, x / 2))
    return high - low


def median_width(sample: Sample) -> float:
    widths = widths_at(sample, sample.distinct[0])
    known = widths[~np.isnan(widths)]  # a zero has no width on the ratio scale
    return float(np.median(known)) if len(known) else 1.0


def amount_within(sample: Sample, low: ArrayLike, high: ArrayLike) -> np.ndarray:
    """The amount from `low` to `high`, allowing for float error: 1.1 − 0.8 is not quite 0.3."""
    tolerance = 0.0 if sample.log10 else sample.rounding.value_counts.noise
    return sample.plain.amount_between(np.subtract(low, tolerance), np.add(high, tolerance))


def amounts_at(sample: Sample, x: np.ndarray) -> np.ndarray:
    """The rows that have each value, or with weights their share, to go with the degrees.

    A class that is twice as wide as most counts half, or it would stand tall for its width alone.
    """
    line = sample.plain
    amounts = amount_within(sample, x, x) / (line.total if line.weighted else 1)
    if not sample.by_class:
        return amounts
    widths = widths_at(sample, x)
    return amounts * np.divide(median_width(sample), widths, np.ones(len(x)), where=widths > 0)


def stems(x: np.ndarray, heights: np.ndarray, ink: Ink, name: str, foot: float = 0.0) -> Line:
    ends = np.column_stack([np.full(len(x), foot), heights, np.full(len(x), np.nan)])
    return Line(np.repeat(x, 3), ends.ravel(), ink, name, weight=2 if len(x) < _CROWDED else 1)


def level_layers(sample: Sample, x: np.ndarray, heights: np.ndarray, foot: float) -> list[Layer]:
    if not sample.by_class:
        heads = Points(x, heights, weight=1.4 if len(x) < _CROWDED else 0.8)
        return [stems(x, heights, "data", "", foot), heads]
    low, high = sample.rounding.cells(x)
    feet = np.full(len(x), foot)
    across = np.column_stack([low, low, high, high]).ravel()
    up = np.column_stack([feet, heights, heights, feet]).ravel()
    return [Area(across, feet.repeat(4), up, opacity=0.25), Line(across, up, weight=0.7)]
