"""For each group its NB curve, a box and its rows, one group under another."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Chart, Layer, Points
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.curves import shared_scene
from nbfreq_desktop.topics.compare.group_plots.layout import LAYOUT_OPTIONS, finished
from nbfreq_desktop.topics.compare.group_plots.marks import MOST_DOTS, box, box_text, drawn_rows
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.scene import (
    SeriesCurve,
    followed_on,
    peak_symbols,
    series_to_draw,
)
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.histogram import max_height_in

MOST_CLOUDS = 16
#: Within a group's row, which is 1 high: the cloud's height, and the middle and half height of the
#: box and of the rain.
_CLOUD, _BOX, _RAIN = 0.5, (-0.11, 0.055), (-0.3, 0.09)


def is_on_rain(height: float) -> bool:
    """Whether a y coordinate lies among a group's dots."""
    return _CLOUD < height % 1 < 1 + _BOX[0] - _BOX[1]


def _rain(curve: SeriesCurve, base: float) -> Points:
    """The rows as jittered dots."""
    values, rows = drawn_rows(curve)
    y = base + _RAIN[0] + _RAIN[1] * np.random.default_rng(0).uniform(-1, 1, len(values))
    size = 0.8 if len(values) < 40 else 0.55
    return Points(values, y, curve.ink, weight=size, rows=rows, part="dots")


def _raincloud(session: Session, progress: Progress) -> list[Chart]:
    scene = shared_scene(session, MOST_CLOUDS, progress)
    curves, layers = scene.curves, list[Layer]()
    assert scene.x.limits is not None
    for row, curve in enumerate(curves):
        stretch = _CLOUD / (max_height_in(scene.x.limits, curve.x, curve.y) or 1)
        layers += [
            *curve.layers(-row, stretch),
            *box(curve, _BOX[0] - row, _BOX[1]),
            _rain(curve, -row),
        ]
    layers += peak_symbols(curves, lambda row, _: 0.09 - row)
    layers += followed_on(curves, lambda row, _: _RAIN[0] - row)
    thinned = any(curve.analysis.result.n > MOST_DOTS for curve in curves)
    boxed = curves[0].analysis.result.sample.period is None
    notes = caption(
        "groups are drawn equally high",
        box_text() if boxed else "",
        f"at most {MOST_DOTS:,} rows of a group are drawn, evenly by rank" if thinned else "",
        scene.explanation,
    )
    chart = scene.stacked(layers, (0.52 - len(curves), _CLOUD + 0.08))
    chart, edits = replace(chart, explanation=notes, row_height=3.5), RAINCLOUD.edits(session.setup)
    shown = series_to_draw(compare(session), MOST_CLOUDS)
    return [finished(chart, session, shown, replace(edits, upright=bool(edits.upright)), progress)]


RAINCLOUD = Recipe(
    "compare-raincloud",
    "Raincloud",
    _raincloud,
    over_values=True,
    of="comparison",
    options=LAYOUT_OPTIONS,
)
