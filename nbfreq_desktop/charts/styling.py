"""The user's figure options, applied to a figure for the screen and for print alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.charts.brackets import LEVEL_HEIGHT, stack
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
    Polygon,
    VerticalLine,
)
from nbfreq_desktop.charts.names import in_plain_words
from nbfreq_desktop.charts.palette import DARK, GREY, GREY_ON_DARK, LIGHT, Hex, Palette
from nbfreq_desktop.charts.parts import CURVE_LABELS, FOOTNOTE, part_of
from nbfreq_desktop.study.setup.figure_options import (
    POINTS_PER_MM,
    FigureEdits,
    FigureOptions,
    LayerEdit,
)

Limits = tuple[float, float]
#: The x and y ranges that a plot is zoomed to. None is an axis that is not zoomed.
Zoom = tuple[Limits | None, Limits | None]
#: In millimetres: the height of a named row, and that of legend, axis and caption together.
_ROW_MM, _AROUND_ROWS_MM = 3.5, 26.0
#: The widths of one, one and a half, and two columns; and the width that an upright group needs.
_JOURNAL_WIDTHS, _GROUP_MM = (85.0, 120.0, 174.0), 17.0


@dataclass(frozen=True, eq=False)
class Drawing:
    """All that is needed to render a figure: the figure, and the options to render it with."""

    figure: Figure
    options: FigureOptions

    @property
    def size(self) -> tuple[float, float]:
        """The printed width and height in millimetres."""
        return size_of(self.figure, self.options)


def bracket_levels(chart: Chart) -> int:
    """How many levels a chart's brackets take, if their texts are no wider than they are."""
    ends = [(each.start, each.end) for each in chart.brackets]
    return 1 + max(stack(ends, [0] * len(ends), 0.01), default=-1)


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
    if chart.upright:
        lines = bracket_levels(chart) + bool(chart.x.sections)
        single += round(lines * LEVEL_HEIGHT * FigureEdits.points / POINTS_PER_MM)
    heights = single, max(single, 0.7 * double), double
    sizes = zip(_JOURNAL_WIDTHS, heights, strict=True)
    return dict(zip(("single", "wide", "double"), sizes, strict=True)) | {"slide": (254.0, 143.0)}


def usual_size(figure: Figure) -> tuple[float, float]:
    """The printed size in millimetres at which a figure's panels, or its groups, have room."""
    presets, chart = preset_sizes(figure), figure.panels[0]
    if figure.panels[1:]:
        return presets["double"]
    needed = _GROUP_MM * len(chart.x.ticks or ()) if chart.upright else 0
    return next((w for w in _JOURNAL_WIDTHS if w >= needed), _JOURNAL_WIDTHS[-1]), presets[
        "single"
    ][1]


def size_of(figure: Figure, options: FigureOptions) -> tuple[float, float]:
    """The printed size in millimetres: the user's for this figure, or else the usual one."""
    shared = None if figure.panels[1:] else options.size
    return options.edits_of(figure.slot).size or shared or usual_size(figure)


def palette_of(options: FigureOptions, dark: bool = False) -> Palette:
    """The colours that the options ask for, on paper or on a `dark` screen."""
    if options.colours == "grey":
        return GREY_ON_DARK if dark else GREY
    usual = DARK if dark else LIGHT
    return replace(
        usual, roles={**usual.roles, "data": options.curve_colour or usual.roles["data"]}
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
        if isinstance(layer, Line | Points | Polygon):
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


def styled(figure: Figure, options: FigureOptions, printed: bool = True) -> Figure:
    """Apply the user's options and edits to a figure's layers, axes and caption.

    A figure that is `printed` also loses its working notes, unless the options keep them.

    Raises
    ------
    UserError
        If an axis cannot have the limits that were typed.
    """
    if figure.is_styled:
        return figure
    if not printed:
        options = replace(options, note_zeta=True, note_values=True)
    edits = options.edits_of(figure.slot)
    changed = {each.part: each for each in edits.layers}
    panels = []
    for chart in figure.panels:
        if has_one_pair_of_axes(figure):
            # First, so that hiding a layer does not move the axes.
            chart = _with_edited_axis(_with_edited_axis(chart, "x", edits), "y", edits)
        else:
            x, y = (replace(each, label=in_plain_words(each.label)) for each in (chart.x, chart.y))
            chart = replace(chart, x=x, y=y)
        layers = (_styled_layer(each, options, edits, changed) for each in chart.layers)
        chart = replace(chart, layers=[layer for layer in layers if layer is not None])
        if not options.note_zeta:
            chart = replace(chart, explanation="")
        if FOOTNOTE in changed and not changed[FOOTNOTE].shown:
            chart = without_caption(chart)
        panels.append(chart)
    return replace(figure, panels=panels, is_styled=True)


def without_caption(chart: Chart) -> Chart:
    return replace(chart, explanation="", caption="", outside="")


def _with_edited_axis(chart: Chart, edited: str, edits: FigureEdits) -> Chart:
    which = chart.drawn_axis(edited)
    axis: Axis = getattr(chart, which)
    label, log = getattr(edits, f"{edited}_label"), getattr(edits, f"log_{edited}")
    step, numbers = getattr(edits, f"{edited}_step"), getattr(edits, f"{edited}_format")
    axis = replace(
        axis,
        label=in_plain_words(axis.label) if label is None else label,
        log=axis.log if log is None or not can_be_log(chart, which) else log,
        step=step or axis.step,
        numbers=axis.numbers if numbers is None else numbers,
    )
    own = limits_of(chart.with_axis(which, axis), which)
    limits = edited_limits(own, getattr(edits, f"{edited}_limits"), axis.log)
    return chart.with_axis(which, replace(axis, limits=limits))


def can_be_log(chart: Chart, which: str) -> bool:
    """Whether the axis "x" or "y" can be logarithmic: not with bars, images or named ticks."""
    blocks = any(isinstance(layer, Heat | Bars) for layer in chart.layers)
    return not blocks and getattr(chart, which).ticks is None


def _styled_layer(
    layer: Layer, options: FigureOptions, edits: FigureEdits, changed: Mapping[str, LayerEdit]
) -> Layer | None:
    """The layer as the options leave it, or None if they hide it."""
    part = part_of(layer)
    own = changed.get(part, LayerEdit(part))
    names_a_row = isinstance(layer, Note) and not layer.centred and layer.ink != "mode"
    if (
        not own.shown
        or (layer.ink == "mode" and not options.note_mode)
        or (part == CURVE_LABELS and not options.note_values)
        or (names_a_row and not options.note_rows)
    ):
        return None
    if isinstance(layer, Line | Points) and layer.states_zeta and not options.note_zeta:
        layer = replace(layer, name=layer.name_without_zeta if isinstance(layer, Line) else "")
    if isinstance(layer, Line | VerticalLine):
        layer = replace(layer, weight=layer.weight * edits.line_width)
    elif isinstance(layer, Points):
        layer = replace(layer, weight=layer.weight * edits.dot_size)
    return replace(layer, ink=Hex(own.colour)) if own.colour else layer


def with_zoom(edits: FigureEdits, zoom: Zoom) -> FigureEdits:
    """The edits, with the limits that a plot is zoomed to on screen in place of typed ones."""
    return replace(edits, x_limits=zoom[0] or edits.x_limits, y_limits=zoom[1] or edits.y_limits)
