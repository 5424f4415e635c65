"""The marks of one group, in a row that is 1 high, with the values running across."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.framing import Window
from nbfreq_desktop.charts.model import Area, Layer, Line, Points
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.topics.compare.group_plots.summaries import drawn_quartiles
from nbfreq_desktop.topics.compare.scene import SeriesCurve
from nbfreq_desktop.topics.shape.histogram import max_height_in

MOST_DOTS = 1000
#: The longest whisker, in interquartile ranges.
_WHISKER = 1.5
_VIOLIN_HALF_WIDTH = 0.42
#: The half widths of the line at a group's centre, and of the caps of its error bar.
_CENTRE, _CAP = 0.26, 0.11


def box_text(of_what: str = "") -> str:
    """What a box plot shows. `of_what` is as in " of the cells"."""
    return (
        f"boxes give the median and quartiles{of_what}, and whiskers the last value within "
        f"{_WHISKER} IQR"
    )


def segments(ends: Sequence[tuple[float, float, float, float]]) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of one broken line, from segments that are each given as x1, y1, x2, y2."""
    x1, y1, x2, y2 = np.reshape(ends, (-1, 4)).T
    gaps = np.full(len(x1), np.nan)
    return np.column_stack([x1, x2, gaps]).ravel(), np.column_stack([y1, y2, gaps]).ravel()


def drawn_rows(curve: SeriesCurve) -> tuple[np.ndarray, np.ndarray]:
    """The values and table rows of a group's dots, evenly thinned by rank if they are many."""
    sample = curve.analysis.result.sample
    entries = np.linspace(0, sample.n - 1, min(sample.n, MOST_DOTS)).round().astype(np.intp)
    if sample.weighting == "counts":
        starts = sample.plain.rows_below(np.arange(len(sample.sorted)))
        entries = starts.searchsorted(entries, "right") - 1
    return sample.sorted[entries], curve.analysis.series.rows_at(sample.order[entries])


def censored_rows(curve: SeriesCurve) -> tuple[np.ndarray, np.ndarray]:
    """The limits and table rows of the values that are known only to lie beyond a limit."""
    sample = curve.analysis.result.sample
    censored = sample.design.censored
    places = np.empty(0, np.intp) if censored is None else np.flatnonzero(censored)
    # Thinned as much as the measured rows are, or by their own number where those are too few.
    places = places[:: -(-(sample.n if sample.has_shape else len(places)) // MOST_DOTS)]
    return sample.recorded[places], curve.analysis.series.rows_at(places)


def _whisker_ends(sample: Sample, first: float, third: float) -> tuple[float, float]:
    low, high = sample.to_position([first, third])
    inside = sample.scaled.between(low - _WHISKER * (high - low), high + _WHISKER * (high - low)).x
    ends = sample.to_data(np.r_[low, inside[:1], high, inside[-1:]])
    return ends.min(), ends.max()


def box(curve: SeriesCurve, middle: float, half: float, opacity: float = 0.3) -> list[Layer]:
    """Tukey's box plot, on the scale in use. Circular values have none.

    With censored values the quartiles allow for them, and the box ends at the limit.
    """
    sample = curve.analysis.result.sample
    if sample.period is not None:
        return []
    median, first, third = drawn_quartiles(sample)
    least, most = _whisker_ends(sample, first, third)
    if sample.log10:
        # Zeros lie off the end of a log axis.
        least, first = np.maximum([least, first], np.finfo(float).tiny)
    foot, top, sides = middle - half, middle + half, np.array([first, third])
    whiskers = segments([(least, middle, first, middle), (third, middle, most, middle)])
    outline = sides[[0, 1, 1, 0, 0]], np.array([foot, foot, top, top, foot])
    return [
        Area(sides, np.full(2, foot), np.full(2, top), curve.ink, "", opacity, part="box fill"),
        Line(*whiskers, "text", weight=0.6, part="boxes"),
        Line(*outline, "text", weight=0.6, part="boxes"),
        Line(np.full(2, median), np.array([foot, top]), "text", weight=1.3, part="boxes"),
    ]


def violin(curve: SeriesCurve, middle: float, window: Window) -> list[Layer]:
    """The group's NB curve and its mirror image. A rating has a bar at each of its levels."""
    half = curve.y * _VIOLIN_HALF_WIDTH / (max_height_in(window, curve.x, curve.y) or 1)
    if curve.levels:
        bars = [(x, middle - h, x, middle + h) for x, h in zip(curve.x, half, strict=True)]
        return [Line(*segments(bars), curve.ink, weight=4, part="violins")]
    outline = np.r_[curve.x, curve.x[::-1]], np.r_[middle + half, middle - half[::-1]]
    return [
        Area(curve.x, middle - half, middle + half, curve.ink, opacity=0.25, part="violins"),
        Line(*outline, curve.ink, weight=0.6, part="violins"),
    ]


def error_bar(summary: Estimate, middle: float, scale: float = 1) -> list[Layer]:
    """A line at the centre, and a bar with caps. `scale` narrows both."""
    centre, low, high, cap = summary.value, summary.low, summary.high, _CAP * scale
    bar = [(low, middle, high, middle)]
    bar += [(end, middle - cap, end, middle + cap) for end in (low, high)]
    line = [(centre, middle - _CENTRE * scale, centre, middle + _CENTRE * scale)]
    return [
        Line(*segments(bar), "text", weight=0.7, part="error bars"),
        Line(*segments(line), "text", weight=1.2, part="line at the centre"),
    ]


def joined(dots: Sequence[Points], subjects: Sequence[np.ndarray]) -> Line:
    """A line through the dots of each subject, from group to group. Both are given by group."""
    who = np.concatenate(subjects)
    order = np.argsort(who, kind="stable")
    breaks = np.flatnonzero(np.diff(who[order])) + 1
    x, y = (np.concatenate([getattr(each, which) for each in dots])[order] for which in "xy")
    x, y = np.insert(x.astype(float), breaks, np.nan), np.insert(y, breaks, np.nan)
    return Line(x, y, "muted", weight=0.5, part="lines between pairs")
