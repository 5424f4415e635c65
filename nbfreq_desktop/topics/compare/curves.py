"""The curves of several series: in panels, overlaid, stacked, or one at a time."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Area, Chart, Layer, Line, Note, Points
from nbfreq_desktop.charts.wording import whole_percent
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.phrases import caveat_of
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.scene import (
    Scene,
    SeriesCurve,
    evenly_chosen,
    followed_on,
    peak_symbols,
    scene_of,
    series_to_draw,
)
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.headline import peak_estimate

MOST_PANELS, MOST_CURVES, MOST_RIDGES = 12, 60, 55
_MOST_NAMED, _MOST_FILLED = 10, 4


def shared_scene(session: Session, most: int, progress: Progress) -> Scene:
    """The scene of at most `most` series, which must be in one unit."""
    comparison = compare(session, progress)
    comparison.require_same_unit()
    return scene_of(session, series_to_draw(comparison, most), progress)


def _single_panel(scene: Scene, curve: SeriesCurve) -> Chart:
    """A panel for one curve, with its peaks labelled."""
    result, notation = curve.analysis.selected, curve.analysis.series.column.notation
    above = min(curve.y.max(initial=0), scene.top) + 0.05 * scene.top
    layers = [*curve.layers(opacity=0.2), *peak_symbols([curve], lambda *_: above)]
    for peak in curve.peaks:
        share = f" ({whole_percent(peak.share)})" if len(curve.peaks) > 1 else ""
        layers.append(
            Note(peak.centre, above, peak_estimate(result, peak, notation).centre + share, "mode")
        )
    layers += followed_on([curve], lambda _, x: curve.height_at(x))
    chart = scene.chart(layers, curve.title)
    return replace(chart, y=replace(chart.y, limits=(-0.06 * scene.top, 1.35 * scene.top or 1)))


def _small_multiples(session: Session, progress: Progress) -> list[Chart]:
    scene = shared_scene(session, MOST_PANELS, progress)
    return [_single_panel(scene, curve) for curve in scene.curves]


def _separate_axes(session: Session, progress: Progress) -> list[Chart]:
    """A panel for each column, on its own axes, for columns in different units."""
    comparison = compare(session, progress)
    if comparison.same_unit:
        raise UserError("These series are in one unit, so they are drawn on shared axes.")
    shown, total = series_to_draw(comparison, MOST_PANELS), len(comparison.analysed)
    note = caption(
        caveat_of(comparison),
        "each column has its own axes",
        f"{len(shown)} of {total:,} columns" if len(shown) < total else "",
    )
    scenes = [scene_of(session, [compared], each) for compared, each in stages(shown, progress)]
    return [replace(_single_panel(s, s.curves[0]), title="", caption=note) for s in scenes]


def framed_series(comparison: Comparison, name: str | None) -> ComparedSeries:
    """The series that “One at a time” shows: the one of this name, or else the first."""
    series_list = comparison.analysed
    return next((each for each in series_list if each.series.name == name), series_list[0])


def _one_at_a_time(session: Session, progress: Progress) -> list[Chart]:
    comparison = compare(session, progress)
    comparison.require_same_unit()
    shown = framed_series(comparison, session.setup.comparing.frame)
    scene = scene_of(session, [shown], progress, one_by_one=True)
    return [_single_panel(scene, scene.curves[0])]


def _overlay(session: Session, progress: Progress) -> list[Chart]:
    scene = shared_scene(session, MOST_CURVES, progress)
    curves, layers = scene.curves, list[Layer]()
    named = evenly_chosen(len(curves), _MOST_NAMED)
    if len(curves) <= _MOST_FILLED and not curves[0].levels:
        layers += [Area(c.x, np.zeros(len(c.x)), c.y, c.ink, opacity=0.12) for c in curves]
    for index, curve in enumerate(curves):
        name = curve.title if index in named else ""
        layers.append(Line(curve.x, curve.y, curve.ink, name, curve.dash, 0.9))
        if curve.levels:
            layers.append(Points(curve.x, curve.y, curve.ink))

    def on_curve(index: int, x: np.ndarray) -> np.ndarray:
        return curves[index].height_at(x)

    return [scene.chart([*layers, *peak_symbols(curves, on_curve), *followed_on(curves, on_curve)])]


def _ridgeline(session: Session, progress: Progress) -> list[Chart]:
    scene = shared_scene(session, MOST_RIDGES, progress)
    curves, layers = scene.curves, list[Layer]()
    # Stems that ran into the row above could not be told from its own.
    spacing = max(session.setup.comparing.spacing, 1.1 if curves[0].levels else 0)
    stretch = 1 / spacing / (scene.top or 1)
    for level, curve in enumerate(curves):
        base = np.full(len(curve.x), -level)
        if not curve.levels:
            layers.append(Area(curve.x, base, base + curve.y * stretch, "paper", opacity=0.8))
        layers += curve.layers(-level, stretch)
    layers += [
        *peak_symbols(curves, lambda row, _: -row),
        *followed_on(curves, lambda row, _: -row),
    ]
    top = max(min(c.y.max(initial=0), scene.top) * stretch - row for row, c in enumerate(curves))
    return [scene.stacked(layers, (0.6 - len(curves), top + 0.3))]


MULTIPLES = Recipe(
    "compare-panels",
    "Small multiples",
    _small_multiples,
    shared=True,
    over_values=True,
    of="comparison",
)
SEPARATE = Recipe("compare-columns", "Each column", _separate_axes, of="comparison")
OVERLAY = Recipe("compare-overlay", "Overlay", _overlay, over_values=True, of="comparison")
RIDGELINE = Recipe("compare-ridgeline", "Ridgeline", _ridgeline, over_values=True, of="comparison")
FRAME = Recipe("compare-one", "One at a time", _one_at_a_time, over_values=True, of="comparison")
