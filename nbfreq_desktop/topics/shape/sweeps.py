"""Plots of the network's statistics against ζ."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import (
    Axis,
    Chart,
    Layer,
    Line,
    Points,
    ResultTable,
    Span,
    VerticalLine,
)
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.terms import TERMS, axis_of
from nbfreq_desktop.engine import path_peaks
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.tables import Notation
from nbfreq_desktop.topics.shape.estimates import zeta_text

Metrics = Mapping[str, np.ndarray]


def zeta_limit(analysis: Analysis) -> float:
    """Where axes and sliders end: with the sweep, unless that would squash ζs against zero."""
    end, selected = float(analysis.selected.choice.zetas[-1]), analysis.selected.zeta
    return 10 * selected if end > 25 * selected else end


def zeta_axis(analysis: Analysis, limits: tuple[float, float]) -> Axis:
    axis = axis_of("zeta", limits)
    if analysis.result.log10:
        return replace(axis, label=f"{axis.label} (log10)")
    return replace(axis, notation=Notation(analysis.series.column.clock and "duration"))


def _chart(analysis: Analysis, zeta: float | None, y: Axis, layers: list[Layer]) -> Chart:
    """`zeta` is the user's own, if any; it may be newer than the analysis, during a drag."""
    selected = analysis.selected.zeta
    layers.append(
        VerticalLine(
            selected, "zeta", f"ζs = {zeta_text(analysis, selected)}", "dashed", zeta is None
        )
    )
    if zeta is not None:
        layers.append(
            VerticalLine(zeta, "text", f"Your ζ = {zeta_text(analysis, zeta)}", handle=True)
        )
    end = max(zeta_limit(analysis), zeta or 0)
    x = zeta_axis(analysis, (0.0, 1.035 * end))
    last = analysis.selected.choice.zetas[-1]
    more = (
        f"the sweep goes on to ζ = {zeta_text(analysis, last, ratio=False)}"
        if last > 1.035 * end
        else ""
    )
    return Chart(x, y, layers, caption=caption(analysis.caveat, more))


def _trace(x: np.ndarray, y: np.ndarray, ink: Ink = "text", name: str = "") -> Layer:
    """A line in a neutral colour, since the other colours stand for the data and its groups."""
    # One point makes no line.
    return (Line if np.count_nonzero(np.isfinite(y)) > 1 else Points)(x, y, ink, name)


def pg_chart(analysis: Analysis, zeta: float | None) -> Chart:
    choice = analysis.selected.choice
    layers: list[Layer] = [_trace(choice.zetas, choice.pg)]
    if choice.plateau is not None:
        layers.insert(0, Span(*choice.plateau, "zeta", "Plateau"))
    lowest = min(float(choice.pg.min()), 0.9)
    limits = (lowest - 0.05 * (1 - lowest), 1 + 0.08 * (1 - lowest))
    return _chart(analysis, zeta, axis_of("pg", limits), layers)


def paths_chart(analysis: Analysis, zeta: float | None, metrics: Metrics) -> Chart:
    x, diameter, mean = metrics["zeta"], metrics["diameter"], metrics["avg_path_length"]
    layers: list[Layer] = [
        _trace(x, diameter, name=TERMS["diameter"].name),
        Line(x, mean, "muted", TERMS["avg_path_length"].name, "dashdot"),
    ]
    peaks = [x == peak for peak in path_peaks(dict(metrics))]
    if any(peak.any() for peak in peaks):
        heights = np.r_[diameter[peaks[0]], mean[peaks[1]]]
        layers.append(
            Points(np.r_[x[peaks[0]], x[peaks[1]]], heights, "text", "Longest", "triangle")
        )
    tip = "\n\n".join(f"{TERMS[k].name}: {TERMS[k].tip}" for k in ("diameter", "avg_path_length"))
    tip += "\n\nThe paper's check: ζs should lie at or soon after the last peak."
    return _chart(analysis, zeta, Axis("Path length (steps)", tip), layers)


def metric_chart(analysis: Analysis, zeta: float | None, metrics: Metrics, key: str) -> Chart:
    y = axis_of(key)
    if key == "mode":
        log = analysis.result.log10 and bool((metrics[key] > 0).all())
        y = replace(y, log=log, notation=analysis.series.column.notation)
    chart = _chart(analysis, zeta, y, [_trace(metrics["zeta"], metrics[key])])
    if np.isfinite(metrics[key]).any():
        return chart
    return Chart(
        chart.x, chart.y, chart.layers, caption=caption("undefined for these data", analysis.caveat)
    )


def sweep_table(analysis: Analysis, progress: Progress) -> ResultTable:
    metrics = analysis.sweep(progress)
    tips = {key: TERMS[key].tip for key in metrics}
    return ResultTable("sweep", "Sweep of ζ", metrics, tips).noted(analysis.caveat)
