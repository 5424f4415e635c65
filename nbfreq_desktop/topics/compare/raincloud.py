"""For each group its NB curve, a box and its rows, one group under another."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Area, Chart, Layer, Line, Points
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.curves import shared_scene
from nbfreq_desktop.topics.compare.scene import SeriesCurve, followed_on, peak_symbols, spans
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.histogram import max_height_in

MOST_CLOUDS, _MOST_DROPS = 16, 400
#: Within a group's row, which is 1 high: the cloud's height, and the middle and half height of the
#: box and of the rain.
_CLOUD, _BOX, _RAIN = 0.5, (-0.11, 0.055), (-0.3, 0.09)
#: The longest whisker, in interquartile ranges.
_WHISKER = 1.5
_BOX_NOTE = "boxes give the median and quartiles, and whiskers the last value within 1.5 IQR"


def is_on_rain(height: float) -> bool:
    """Whether a y coordinate lies among a group's dots."""
    return _CLOUD < height % 1 < 1 + _BOX[0] - _BOX[1]


def _box(curve: SeriesCurve, base: float) -> list[Layer]:
    """Tukey's box plot, on the scale in use. Circular values have none."""
    sample = curve.analysis.result.sample
    if sample.period is not None:
        return []
    first, median, third = sample.quantile([0.25, 0.5, 0.75])
    low, high = sample.to_position([first, third])
    inside = sample.scaled.between(low - _WHISKER * (high - low), high + _WHISKER * (high - low)).x
    ends = sample.to_data(np.r_[low, inside[:1], high, inside[-1:]])
    least, most = ends.min(), ends.max()
    if sample.log10:
        # Zeros lie off the left end of a log axis.
        least, first = np.maximum([least, first], np.finfo(float).tiny)
    middle = base + _BOX[0]
    foot, top = middle - _BOX[1], middle + _BOX[1]
    sides = np.array([first, third])
    return [
        spans(np.array([least, third]), np.array([first, most]), np.full(2, middle), "text", 0.5),
        Area(sides, np.full(2, foot), np.full(2, top), curve.ink, opacity=0.3),
        Line(sides[[0, 1, 1, 0, 0]], np.array([foot, foot, top, top, foot]), "text", weight=0.5),
        Line(np.full(2, median), np.array([foot, top]), "text", weight=1.2),
    ]


def _rain(curve: SeriesCurve, base: float) -> Points:
    """The rows as jittered dots, evenly thinned by rank if they are many."""
    sample = curve.analysis.result.sample
    ranks = np.linspace(0, sample.n - 1, min(sample.n, _MOST_DROPS)).round().astype(np.intp)
    entries = ranks
    if sample.weighting == "counts":
        entries = (
            sample.plain.rows_below(np.arange(len(sample.sorted))).searchsorted(ranks, "right") - 1
        )
    jitter = np.random.default_rng(0).uniform(-1, 1, len(ranks))
    rows = curve.analysis.series.rows_at(sample.order[entries])
    size = 0.8 if len(ranks) < 40 else 0.55
    return Points(
        sample.sorted[entries],
        base + _RAIN[0] + _RAIN[1] * jitter,
        curve.ink,
        weight=size,
        rows=rows,
    )


def _raincloud(session: Session, progress: Progress) -> list[Chart]:
    scene = shared_scene(session, MOST_CLOUDS, progress)
    curves, layers = scene.curves, list[Layer]()
    assert scene.x.limits is not None
    for row, curve in enumerate(curves):
        stretch = _CLOUD / (max_height_in(scene.x.limits, curve.x, curve.y) or 1)
        layers += [*curve.layers(-row, stretch), *_box(curve, -row), _rain(curve, -row)]
    layers += peak_symbols(curves, lambda row, _: 0.09 - row)
    layers += followed_on(curves, lambda row, _: _RAIN[0] - row)
    thinned = any(curve.analysis.result.n > _MOST_DROPS for curve in curves)
    boxed = curves[0].analysis.result.sample.period is None
    notes = caption(
        "groups are drawn equally high",
        _BOX_NOTE if boxed else "",
        f"at most {_MOST_DROPS} rows of a group are drawn, evenly by rank" if thinned else "",
        scene.caption,
    )
    return [
        replace(
            scene.stacked(layers, (0.52 - len(curves), _CLOUD + 0.08)),
            caption=notes,
            row_height=3.5,
        )
    ]


RAINCLOUD = Recipe("compare-raincloud", "Raincloud", _raincloud, over_values=True, of="comparison")
