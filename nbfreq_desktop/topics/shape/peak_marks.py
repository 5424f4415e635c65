"""The peaks as marks on a plot of the values."""

import numpy as np

from nbfreq_desktop.charts.framing import Window
from nbfreq_desktop.charts.model import Layer, Line, Note, Points, Span, Symbol, VerticalLine
from nbfreq_desktop.charts.wording import count, whole_percent
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.classic.alternatives import degree_density
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.shape.far_groups import range_text
from nbfreq_desktop.topics.shape.headline import has_a_shape, peak_estimate, share_at
from nbfreq_desktop.topics.shape.levels import median_width
from nbfreq_desktop.topics.shape.naming import KIND_NAMES, told_kind
from nbfreq_desktop.topics.shape.worth import hump_centres

_MOST_LABELLED = 8
_FITTED_POINTS = 500


@np.errstate(all="ignore")
def fitted_line(analysis: Analysis, window: Window, zeta: float | None) -> list[Line]:
    """The curve that the peaks are read from, as high as the NB curve at `zeta`, or as the bars."""
    result, sample = analysis.result, analysis.result.sample
    if not has_a_shape(result):
        return []
    x = (np.geomspace if analysis.log_x else np.linspace)(*window, _FITTED_POINTS)
    density = np.where((density := result.fitted.density(x)) > 0, density, np.nan)
    if zeta is None:
        heights = (
            density
            * median_width(sample)
            * (1 if sample.plain.weighted else sample.n)
            / sample.measured_share
        )
    else:
        heights = density / degree_density(result.at(zeta), 1.0)
    return [Line(x, heights, "text", "Fitted curve", "dashed", 0.7, part="fitted curve")]


def _spans(sample: Sample, ends: tuple[float, float] | None) -> list[tuple[float, float]]:
    """The x ranges to shade: two across the end of a circle, wider around a rating's stems."""
    if ends is None:
        return []
    low, high = ends
    if sample.rounding.discrete:
        below, above = sample.rounding.cells(np.array(ends))
        low, high = (low + below[0]) / 2, (high + above[1]) / 2
    if sample.period and ends[0] > ends[1]:
        return [(low - sample.period, high), (low, high + sample.period)]
    return [(low, high)] if low < high else []


def _zero_layers(analysis: Analysis, window: Window, top: float) -> list[Layer]:
    """Zero has no place on a ratio scale, so its rows stand apart, in the margin on the left."""
    sample = analysis.result.sample
    if not (sample.log10 and sample.min == 0 < sample.max):
        return []
    x = window[0] * (window[1] / window[0]) ** 0.02
    rows = share_at(analysis.result, 0) if sample.plain.weighted else sample.zeros
    height = min(rows, top or rows)
    text = f"Zero: {whole_percent(share_at(analysis.result, 0))}"
    foot = height * 1e-9 * analysis.setup.view.log_y
    # An arrowhead says that the stem is cut short.
    head: Symbol = "triangle" if height < rows else "circle"
    return [
        Line(np.full(2, x), np.array([foot, height]), "second", "Zeros, shown apart", weight=2),
        Points(np.array([x]), np.array([height]), "second", symbol=head, weight=1.4),
        Note(x, height, text, "second"),
    ]


def _far_group_marks(analysis: Analysis, window: Window, top: float) -> list[Layer]:
    """A mark on each far group, which stands at the plot's edge if the group lies beyond it."""
    layers: list[Layer] = []
    scale = np.geomspace if analysis.log_x else np.linspace
    first, last = scale(*window, 101)[[1, -2]]
    for group in analysis.result.far_groups[:_MOST_LABELLED]:
        x, y = float(np.clip(group.low / 2 + group.high / 2, first, last)), 0.06 * top
        text = f"{count(group.rows, 'row')} at {range_text(group, analysis.series.column.notation)}"
        if group.high < window[0] or group.low > window[1]:
            text = f"← {text}" if group.high < window[0] else f"{text} →"
        layers += [
            Points(np.array([x]), np.array([y]), "outlier", symbol="triangle", part="far groups"),
            Note(x, y, text, "outlier", part="far groups"),
        ]
    return layers


def _hump_marks(analysis: Analysis, top: float) -> list[Layer]:
    result = analysis.result
    layers: list[Layer] = []
    centres = hump_centres(result, analysis.series.column.notation)
    for hump, centre in zip(result.humps, centres, strict=True):
        if not result.discrete:
            layers.append(VerticalLine(hump.centre, "mode", "Hump in these rows", "dashdot"))
        layers.append(Note(hump.centre, top, f"{centre}?", "mode"))
    return layers


def peak_marks(analysis: Analysis, window: Window, top: float) -> tuple[list[Layer], list[Layer]]:
    """The layers that go behind a curve which rises to `top`, and those that go over it."""
    result, notation = analysis.result, analysis.series.column.notation
    sample = result.sample
    behind: list[Layer] = []
    over = _zero_layers(analysis, window, top) + _far_group_marks(analysis, window, top)
    if result.thin and has_a_shape(result):
        return behind, over + _hump_marks(analysis, top)
    peaks = [p for p in result.modes if p.kind != "flat" and (p.centre > 0 or not analysis.log_x)]
    for place, peak in enumerate(peaks if has_a_shape(result) else ()):
        if peak.top:
            behind += [Span(*ends, "mode", "Broad top", 0.12) for ends in _spans(sample, peak.top)]
            continue
        name = KIND_NAMES[told_kind(result, peak)].capitalize() if peak.clear else "Tentative peak"
        # A line would hide a rating's stem.
        if not result.discrete:
            over.append(
                VerticalLine(peak.centre, "mode", name, "solid" if peak.clear else "dashdot")
            )
        opacity = 0.18 if peak.clear else 0.07
        label = (
            f"{name} (95% interval)" if result.discrete else ("95% interval" if peak.clear else "")
        )
        interval = None if peak.kind == "spike" else peak.interval
        behind += [Span(*ends, "mode", label, opacity) for ends in _spans(sample, interval)]
        if place < _MOST_LABELLED:
            centre = peak_estimate(result, peak, notation).centre
            over.append(Note(peak.centre, top, centre + ("?" if not peak.clear else ""), "mode"))
    return behind, over
