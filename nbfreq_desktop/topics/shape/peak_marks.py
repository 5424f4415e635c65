"""The peaks as marks on a plot of the values."""

import numpy as np

from nbfreq_desktop.charts.framing import Window
from nbfreq_desktop.charts.model import Layer, Line, Note, Points, Span, Symbol, VerticalLine
from nbfreq_desktop.charts.wording import whole_percent
from nbfreq_desktop.engine import Peak, Sample
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.shape.headline import has_a_shape, peak_estimate, share_at

_NAMES = {"peak": "Peak", "edge": "Pile-up", "spike": "Spike"}
_MOST_LABELLED = 8


def _interval_spans(sample: Sample, peak: Peak) -> list[tuple[float, float]]:
    """The x ranges to shade: two across the end of a circle, wider around a rating's stems."""
    if peak.interval is None or peak.kind == "spike":
        return []
    low, high = peak.interval
    if sample.rounding.discrete:
        below, above = sample.rounding.cells(np.array(peak.interval))
        low, high = (low + below[0]) / 2, (high + above[1]) / 2
    if sample.period and peak.interval[0] > peak.interval[1]:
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


def peak_marks(analysis: Analysis, window: Window, top: float) -> tuple[list[Layer], list[Layer]]:
    """The layers that go behind a curve which rises to `top`, and those that go over it."""
    result, notation = analysis.result, analysis.series.column.notation
    behind: list[Layer] = []
    over = _zero_layers(analysis, window, top)
    peaks = [p for p in result.modes if p.kind in _NAMES and (p.centre > 0 or not analysis.log_x)]
    for place, peak in enumerate(peaks if has_a_shape(result) else ()):
        name = _NAMES["peak" if result.discrete else peak.kind] if peak.clear else "Tentative peak"
        # A line would hide a rating's stem.
        if not result.discrete:
            over.append(
                VerticalLine(peak.centre, "mode", name, "solid" if peak.clear else "dashdot")
            )
        opacity = 0.18 if peak.clear else 0.07
        label = (
            f"{name} (95% interval)" if result.discrete else ("95% interval" if peak.clear else "")
        )
        behind += [
            Span(*ends, "mode", label, opacity) for ends in _interval_spans(result.sample, peak)
        ]
        if place < _MOST_LABELLED:
            centre = peak_estimate(result, peak, notation).centre
            over.append(Note(peak.centre, top, centre + ("?" if not peak.clear else ""), "mode"))
    return behind, over
