"""The user's figure options, applied to a figure before it is exported."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.charts.framing import edited_limits
from nbfreq_desktop.charts.model import (
    Area,
    Axis,
    Bars,
    Chart,
    Figure,
    Heat,
    Layer,
    Line,
    Note,
    Points,
    Span,
    VerticalLine,
)
from nbfreq_desktop.charts.palette import GREY, LIGHT, Palette
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions

Limits = tuple[float, float]
#: The x and y ranges that a plot is zoomed to. None is an axis that is not zoomed.
Zoom = tuple[Limits | None, Limits | None]
#: In millimetres: the height of a named row, and that of legend, axis and caption together.
_ROW_MM, _AROUND_ROWS_MM = 3.5, 26.0


@dataclass(frozen=True, eq=False)
class Drawing:
    """All that is needed to render a figure: the figure, and the options to render it with."""

    figure: Figure
    options: FigureOptions

    @property
    def size(self) -> tuple[float, float]:
        """The printed width and height in millimetres."""
        return size_of(self.figure, self.options)


def preset_sizes(figure: Figure) -> dict[str, tuple[float, float]]:
    """Widths that journals and slides ask for, with heights that suit the figure, in mm."""
    chart, rows = figure.panels[0], math.ceil(len(figure.panels) / figure.columns)
    if len(figure.panels) > 1:
        single = double = min(240.0, 18.0 + rows * (36.0 if figure.shared else 46.0))
    elif chart.equal_aspect or len(chart.legend) > 9:
        single, double = 90.0, 150.0
    else:
        single, double = 60.0, 110.0
    for_named_rows = min(250.0, _AROUND_ROWS_MM + rows * (_ROW_MM * chart.lines_needed + 8))
    single, double = max(single, for_named_rows), max(double, for_named_rows)
    return {"single": (85.0, single), "double": (174.0, double), "slide": (254.0, 143.0)}


def size_of(figure: Figure, options: FigureOptions) -> tuple[float, float]:
    """The printed size in millimetres: the user's for this figure, or else a preset."""
    own, presets = options.edits_of(figure.slot).size, preset_sizes(figure)
    return own or (presets["double"] if figure.panels[1:] else options.size or presets["single"])


def palette_of(options: FigureOptions) -> Palette:
    if options.colours == "grey":
        return GREY
    return replace(
        LIGHT, roles={**LIGHT.roles, "data": options.curve_colour or LIGHT.roles["data"]}
    )


def has_one_pair_of_axes(figure: Figure) -> bool:
    """Whether one label, range and scale for each axis can apply to the whole figure."""
    return (len(figure.panels) == 1 or figure.shared) and figure.panels[0].x.visible


def limits_of(chart: Chart, which: str) -> Limits:
    """The limits of the axis "x" or "y": its own, or else those that fit the data."""
    axis: Axis = getattr(chart, which)
    if axis.limits and (axis.limits[0] > 0 or not axis.log):
        return axis.limits
    found: list[np.ndarray] = [np.empty(0)]
    for layer in chart.layers:
        if isinstance(layer, Heat):
            return getattr(layer, which)
        if isinstance(layer, Line | Points):
            found.append(getattr(layer, which))
        elif isinstance(layer, Area):
            found += [layer.x] if which == "x" else [layer.low, layer.high]
        elif isinstance(layer, Bars):
            found += [layer.x, np.zeros(1)] if which == "x" else [layer.y - 0.5, layer.y + 0.5]
    values = np.concatenate(found, dtype=float)
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    if axis.limits:
        values = values[values <= axis.limits[1]]
    if not len(values):
        return (1.0, 10.0) if axis.log else (0.0, 1.0)
    low, high = (np.log10 if axis.log else np.array)([values.min(), values.max()])
    margin = 0.05 * (high - low) or 0.05 * abs(low) or 0.5
    low, high = float(low - margin), float(high + margin)
    return (10**low, 10**high) if axis.log else (low, high)


def styled(figure: Figure, options: FigureOptions) -> Figure:
    """Apply the user's options and edits to a figure's layers and axes."""
    edits = options.edits_of(figure.slot)
    panels = []
    for chart in figure.panels:
        layers = [
            shown for layer in chart.layers if (shown := _without_hidden_notes(layer, options))
        ]
        chart = replace(chart, layers=layers)
        if has_one_pair_of_axes(figure):
            for which, label, log, limits in (
                ("x", edits.x_label, edits.log_x, edits.x_limits),
                ("y", edits.y_label, edits.log_y, edits.y_limits),
            ):
                axis = getattr(chart, which)
                axis = replace(axis, label=axis.label if label is None else label)
                if log is not None and can_be_log(chart, which):
                    axis = replace(axis, log=log)
                own = limits_of(replace(chart, **{which: axis}), which)
                axis = replace(axis, limits=edited_limits(own, limits, axis.log))
                chart = replace(chart, **{which: axis})
        panels.append(chart)
    return replace(figure, panels=panels)


def can_be_log(chart: Chart, which: str) -> bool:
    """Whether the axis "x" or "y" can be logarithmic: not with bars, images or named ticks."""
    blocks = any(isinstance(layer, Heat | Bars) for layer in chart.layers)
    return not blocks and getattr(chart, which).ticks is None


def _without_hidden_notes(layer: Layer, options: FigureOptions) -> Layer | None:
    """The layer as the `note_` options leave it, or None if they hide it."""
    if layer.ink == "mode":
        return layer if options.note_mode else None
    if isinstance(layer, Note):
        return layer if options.note_rows or layer.centred else None
    if not options.note_zeta:
        if isinstance(layer, VerticalLine | Span) and (
            layer.ink == "zeta" or getattr(layer, "handle", False)
        ):
            return None
        if isinstance(layer, Line | Points) and layer.states_zeta:
            return replace(layer, name="")
    return layer


def with_zoom(edits: FigureEdits, zoom: Zoom, earlier: Zoom) -> FigureEdits:
    """Set a figure's axis limits to the range that its plot is zoomed to on screen.

    An axis that is not zoomed keeps limits that the user typed, and loses those that were only
    copied from the `earlier` zoom.
    """
    x, y = (
        now or ((None, None) if own == before else own)
        for now, before, own in zip(zoom, earlier, (edits.x_limits, edits.y_limits), strict=True)
    )
    return replace(edits, x_limits=x, y_limits=y)
