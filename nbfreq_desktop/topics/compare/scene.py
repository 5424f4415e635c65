"""The curves of several series on the axis that they share, and the marks on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.charts.framing import (
    OUTSIDE,
    Window,
    caption,
    edited_limits,
    frame,
    top_of,
    widened,
)
from nbfreq_desktop.charts.model import Area, Axis, Chart, Dash, Layer, Line, Points, Symbol
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.terms import axis_of
from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.engine import Peak, degrees_at
from nbfreq_desktop.engine.classic.alternatives import degree_density
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.colours import (
    MOST_FOLLOWED,
    level_inks,
    series_dashes,
    series_inks,
)
from nbfreq_desktop.topics.compare.phrases import caveat_of, name_of, value_label, zeta_rule
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.paths import naming_column, paths_of
from nbfreq_desktop.topics.shape.histogram import density_curve, max_height_in, value_chart
from nbfreq_desktop.topics.shape.levels import levels_only, stems

_PEAKS: dict[bool, tuple[str, Symbol]] = {
    True: ("Peak, with its 95% interval", "diamond"),
    False: ("Possible peak", "cross"),
}
_FOLLOWED_SYMBOLS: tuple[Symbol, ...] = ("square", "triangle", "circle")
#: Of more series than this, evenly spaced ones set the axes for showing them one by one.
_MOST_FRAMED = 100
#: The margin around a series that has no curve to frame, as a share.
_ROOM = 0.1

#: Gives the y of marks, from their curve's index and their x.
Height = Callable[[int, np.ndarray], np.ndarray | float]


def evenly_chosen(total: int, most: int) -> list[int]:
    """At most `most` evenly spaced indices below `total`, including the first and the last."""
    return sorted({*range(0, total - 1, -(-(total - 1) // (most - 1)) or 1), total - 1})


def series_to_draw(comparison: Comparison, most: int) -> list[ComparedSeries]:
    """At most `most` series to draw: evenly spaced times, or else the largest series."""
    series_list, timeline = comparison.analysed, comparison.timeline
    if len(series_list) <= most:
        return series_list
    if timeline is not None:
        times = list(timeline.places)
        if (room := most * len(times) // len(series_list)) >= 2:
            kept = {times[index] for index in evenly_chosen(len(times), room)}
            return [
                compared for compared in series_list if compared.levels[timeline.factor] in kept
            ][:most]
    largest = np.argsort([-each.result.n for each in comparison.analyses], kind="stable")[:most]
    return [series_list[index] for index in sorted(largest)]


@dataclass(frozen=True, eq=False)
class SeriesCurve:
    """One series' curve, and the style in which it is drawn."""

    analysis: Analysis
    #: Its name for a legend or panel title, where no axis names the grouping column.
    title: str
    x: np.ndarray
    y: np.ndarray
    #: Whether `y` is the share at each of a few levels, and not a density.
    levels: bool
    ink: Ink
    dash: Dash
    #: The value of each followed row; NaN where it has none here.
    followed: dict[str, float]

    @property
    def name(self) -> str:
        return shorten(self.analysis.series.name, 28)

    @property
    def peaks(self) -> list[Peak]:
        result = self.analysis.selected
        return [p for p in result.modes if p.kind != "flat"] if result.sample.has_shape else []

    def height_at(self, values: np.ndarray) -> np.ndarray:
        result = self.analysis.result
        if self.levels or not result.sample.has_shape:
            return np.interp(values, self.x, self.y) if len(self.x) else np.zeros(len(values))
        return degree_density(result, degrees_at(result.sample, result.zeta, values))

    def layers(self, base: float = 0, stretch: float = 1, opacity: float = 0.3) -> list[Layer]:
        top = base + stretch * self.y
        if self.levels:
            return [replace(stems(self.x, top, self.ink, "", base), weight=3)]
        floor = np.full(len(self.x), base)
        return [
            Area(self.x, floor, top, self.ink, opacity=opacity, part="shading"),
            Line(self.x, top, self.ink, weight=0.7, part="curves"),
        ]


@dataclass(frozen=True, eq=False)
class Scene:
    """The curves of several series, and the axes and notes that they share.

    Attributes
    ----------
    top
        The height of the highest curve.
    outside
        The note on values that lie outside the axis; empty if none do.
    explanation, groups
        As in `Chart`.
    """

    curves: list[SeriesCurve]
    x: Axis
    top: float
    caption: str
    outside: str
    explanation: str
    groups: dict[str, Ink]

    def chart(self, layers: list[Layer], title: str = "") -> Chart:
        key = "ratio_density" if self.curves[0].analysis.result.log10 else "value_density"
        y = axis_of(key, top_of(self.top))
        if self.curves[0].levels:
            y = Axis("Share", "The share of the series that has this value.", limits=y.limits)
        return Chart(
            self.x,
            y,
            layers,
            title,
            self.caption,
            outside=self.outside,
            explanation=self.explanation,
            groups=self.groups,
        )

    def stacked(self, layers: list[Layer], limits: Window) -> Chart:
        """A chart with the curves at y = 0, −1, −2 …, each named on the y axis."""
        ticks = tuple((float(-level), curve.name) for level, curve in enumerate(self.curves))
        by = shorten(self.curves[0].analysis.series.by or "")
        return replace(self.chart(layers), y=Axis(by, limits=limits, ticks=ticks))


def peak_symbols(curves: Sequence[SeriesCurve], height: Height) -> list[Layer]:
    """A symbol for every peak, and an interval for each clear peak and each series' first."""
    bars: list[tuple[float, float, float]] = []
    dots: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    for index, curve in enumerate(curves):
        centres = np.array([peak.centre for peak in curve.peaks])
        heights = np.broadcast_to(height(index, centres), centres.shape)
        for rank, (peak, y) in enumerate(zip(curve.peaks, heights, strict=True)):
            dots[peak.clear].append((peak.centre, y))
            if peak.interval is not None and (peak.clear or not rank):
                (low, high), period = peak.interval, curve.analysis.result.sample.period or 0
                # An interval across the end of a circle is drawn from both ends.
                ends = [(low, high + period), (low - period, high)] if low > high else [(low, high)]
                bars += [(*each, y) for each in ends]
    lows, highs, levels = np.reshape(bars, (-1, 3)).T
    layers: list[Layer] = [
        replace(spans(lows, highs, levels, "mode", 1.2), part="intervals of peaks")
    ]
    for clear, (name, symbol) in _PEAKS.items():
        if dots[clear]:
            x, y = np.array(dots[clear]).T
            layers.append(Points(x, y, "mode", name, symbol, 1.5))
    return layers


def spans(low: np.ndarray, high: np.ndarray, y: np.ndarray, ink: Ink, weight: float = 1) -> Line:
    """A horizontal line from each `low` to its `high`."""
    x = np.column_stack([low, high, np.full(len(low), np.nan)]).ravel()
    return Line(x, np.repeat(y, 3), ink, weight=weight)


def followed_marks(places: dict[str, tuple[np.ndarray, np.ndarray]]) -> list[Layer]:
    """Marks for the followed rows. They differ by symbol, since colours stand for groups."""
    layers: list[Layer] = []
    for index, (name, (x, y)) in enumerate(places.items()):
        round_number, symbol = divmod(index, len(_FOLLOWED_SYMBOLS))
        ink: Ink = "muted" if round_number else "text"
        layers.append(Points(x, y, ink, shorten(name), _FOLLOWED_SYMBOLS[symbol], 1.3))
    return layers


def followed_on(curves: Sequence[SeriesCurve], height: Height) -> list[Layer]:
    """Marks for the followed rows, placed on each curve."""
    places = {}
    for name in curves[0].followed:
        x = np.array([curve.followed[name] for curve in curves])
        places[name] = x, np.hstack([height(i, np.nan_to_num(x[[i]])) for i in range(len(x))])
    return followed_marks(places)


def followed_values(session: Session, comparison: Comparison) -> dict[str, np.ndarray]:
    """The value of each followed row in each series."""
    setup = session.setup
    if not setup.followed or (comparison.factors and not naming_column(comparison, setup)):
        return {}
    paths = paths_of(comparison, setup, followed_only=True)
    return dict(zip(paths.names[:MOST_FOLLOWED], paths.values, strict=False))


def _around(values: np.ndarray, log: bool) -> list[float]:
    """The ends of an axis with a little room around these values, which may all be equal."""
    if not len(values):
        return []
    low, high = values.min(), values.max()
    room = _ROOM * (high - low or abs(high) or 1)
    return [low / (1 + _ROOM), high * (1 + _ROOM)] if log else [low - room, high + room]


def _window(
    session: Session,
    analyses: Sequence[Analysis],
    whole: bool,
    including: Sequence[float],
    progress: Progress,
) -> Window:
    """The limits of a value axis that takes in all these series."""
    log, full = analyses[0].log_x, whole or session.setup.view.full_range
    frames = np.array(
        [
            frame(each.selected, log=log, full=full)
            for each, _ in stages(analyses, progress)
            if each.result.sample.has_shape and (each.result.sample.max > 0 or not log)
        ]
    ).ravel()
    for sample in (each.result.sample for each in analyses if not each.result.sample.has_shape):
        values = sample.recorded[sample.recorded > (0 if log else -np.inf)]
        frames = np.r_[frames, _around(values, log)]
    window = (float(frames.min()), float(frames.max())) if len(frames) else (1.0, 10.0)
    return edited_limits(widened(window, including, log), session.x_limits, log)


def _heights(analysis: Analysis, window: Window, levels: bool) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a curve: its density, or with `levels` the share at each level."""
    if not analysis.result.sample.has_shape:
        return np.empty(0), np.empty(0)
    if levels:
        values, amounts = analysis.result.sample.distinct
        return values, amounts / amounts.sum()
    return density_curve(analysis.result, window, analysis.log_x, 400)


def have_levels_only(analyses: Sequence[Analysis]) -> bool:
    """Whether every series is drawn as its share at each of a few levels."""
    return all(each.result.sample.has_shape and levels_only(each) for each in analyses)


def which_series(comparison: Comparison, shown: int) -> str:
    """A note on which series are drawn; empty if all are, or only one."""
    total, which = (
        len(comparison.analyses),
        "evenly spaced" if comparison.timeline else "the largest",
    )
    return f"{shown} of {total:,} series, {which}" if 1 < shown < total else ""


def scene_of(
    session: Session,
    shown: list[ComparedSeries],
    progress: Progress,
    one_by_one: bool = False,
    *,
    whole: bool = False,
    including: Sequence[float] = (),
) -> Scene:
    """The scene of the `shown` series.

    Its axes fit the other series too with `one_by_one`, and the farthest values with `whole`. They
    always have room for the values `including`.
    """
    comparison = compare(session)
    analyses = [compared.tested for compared in shown if compared.tested]
    framed = analyses
    if one_by_one:
        framed = [
            comparison.analyses[i] for i in evenly_chosen(len(comparison.analyses), _MOST_FRAMED)
        ]
    levels = have_levels_only(framed)

    def axes() -> tuple[Window, float]:
        window = _window(session, framed, whole, including, progress)
        return window, max(
            max_height_in(window, *_heights(each, window, levels)) for each in framed
        )

    key = ([each.result for each in framed], session.setup.view, session.x_limits, whole, including)
    window, top = comparison.cache.get("axes", key, axes, progress)
    followed = followed_values(session, comparison)
    inks, dashes = series_inks(session.study, comparison), series_dashes(comparison)
    places, curves = {compared: index for index, compared in enumerate(comparison.all_series)}, []
    for compared, analysis in zip(shown, analyses, strict=True):
        own = {name: float(values[places[compared]]) for name, values in followed.items()}
        heights = _heights(analysis, window, levels)
        curves.append(
            SeriesCurve(
                analysis,
                shorten(name_of(comparison, compared), 36),
                *heights,
                levels,
                inks[compared],
                dashes[compared],
                own,
            )
        )
    samples = [each.result.sample for each in analyses]
    zeros = sum(sample.zeros for sample in samples) if analyses[0].log_x else 0
    outside = sum(sample.n - sample.count_between(*window) for sample in samples) - zeros
    notes = (
        caveat_of(comparison),
        which_series(comparison, len(shown)),
        f"not on a log axis: {count(zeros, 'zero')}" if zeros else "",
    )
    x = value_chart(analyses[0], Axis(), [], window, analyses[0].log_x).x
    label = value_label(comparison) if comparison.same_unit else x.label
    beyond = f"{OUTSIDE}: {count(outside, 'value')}" if outside else ""
    shapeless = listing([each.name for each in curves if not each.analysis.result.sample.has_shape])
    explanation = caption(
        zeta_rule(comparison) if comparison.with_networks and not levels else "",
        f"too few values were measured for a curve of {shapeless}" if shapeless else "",
    )
    groups = level_inks(session.study, comparison)
    return Scene(curves, replace(x, label=label), top, caption(*notes), beyond, explanation, groups)
