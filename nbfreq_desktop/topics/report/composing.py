"""Combines several plots into one figure: a grid, shared axes, and the user's lines and notes."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from string import ascii_uppercase

import numpy as np

from nbfreq_desktop.charts.brackets import LEVEL_HEIGHT
from nbfreq_desktop.charts.model import (
    Chart,
    Figure,
    Layer,
    Line,
    Note,
    Points,
    VerticalLine,
    look_of,
    renamed,
)
from nbfreq_desktop.charts.styling import (
    Drawing,
    Limits,
    bracket_levels,
    limits_of,
    preset_sizes,
    usual_size,
)
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions, Which
from nbfreq_desktop.study.setup.pins import MOST_PANELS, Annotation, Layout
from nbfreq_desktop.topics.report.model import TALLEST_MM, TEXT_WIDTH_MM

#: In millimetres: a journal's single column.
_COLUMN_MM = 85.0
#: The height of a line of small type.
_LINE_MM = 2.5


def _enclosing_limits(charts: Sequence[Chart], which: Which) -> Limits:
    lows, highs = zip(*(limits_of(chart, which) for chart in charts), strict=True)
    return min(lows), max(highs)


def common_limits(
    figures: Sequence[Figure], quantities: Sequence[object], which: Which
) -> list[Limits | None]:
    """For each figure, the axis range to share with others, or None if it shares none.

    Figures of one panel share a range if their `quantities`, scales and fixed ticks are equal.
    """
    charts = [figure.panels[0] for figure in figures]
    axes = [getattr(chart, which) for chart in charts]
    kinds = [
        (quantity, axis.log, axis.ticks) if len(figure.panels) == 1 and axis.visible else None
        for figure, quantity, axis in zip(figures, quantities, axes, strict=True)
    ]
    alike = [[c for c, other in zip(charts, kinds, strict=True) if other == kind] for kind in kinds]
    return [
        _enclosing_limits(same, which) if kind and len(same) > 1 else None
        for kind, same in zip(kinds, alike, strict=True)
    ]


def _with_limits(chart: Chart, which: Which, limits: Limits) -> Chart:
    return chart.with_axis(which, replace(getattr(chart, which), limits=limits))


def _value_at(chart: Chart, which: Which, share: float) -> float:
    """The value that lies a given share of the way along an axis."""
    low, high = limits_of(chart, which)
    return low * (high / low) ** share if getattr(chart, which).log else low + share * (high - low)


def _widened_to(chart: Chart, which: Which, values: list[float]) -> Chart:
    """Fix the limits of an axis, widening them if needed to hold these values."""
    (low, high), log = limits_of(chart, which), getattr(chart, which).log
    if log and min(values, default=1) <= 0:
        raise UserError("A line or note on a log axis must lie above zero.")
    chart = _with_limits(chart, which, (min([low, *values]), max([high, *values])))
    ends = (
        _value_at(chart, which, -0.04) if min(values, default=high) <= low else low,
        _value_at(chart, which, 1.04) if max(values, default=low) >= high else high,
    )
    return _with_limits(chart, which, ends)


def _annotated(chart: Chart, annotations: Sequence[Annotation]) -> Chart:
    """Add the user's reference lines and notes to a chart."""
    if not annotations:
        return chart
    annotations = [replace(each, x=each.x and chart.x.place_of(each.x)) for each in annotations]
    chart = _widened_to(chart, "x", [each.x for each in annotations if each.x is not None])
    chart = _widened_to(chart, "y", [each.y for each in annotations if each.y is not None])
    layers: list[Layer] = []
    for each in annotations:
        if each.y is None and each.x is not None:
            layers.append(VerticalLine(each.x, "text", dash="dashdot"))
        elif each.x is None and each.y is not None:
            across = np.array(limits_of(chart, "x"))
            layers.append(Line(across, np.full(2, each.y), "text", dash="dashdot", weight=0.7))
        if each.text:
            x = _value_at(chart, "x", 0.02) if each.x is None else each.x
            layers.append(
                Note(x, _value_at(chart, "y", 0.88) if each.y is None else each.y, each.text)
            )
    # The user's notes go first, since a crowded plot drops the last ones.
    notes = [layer for layer in layers if isinstance(layer, Note)]
    lines = [layer for layer in layers if not isinstance(layer, Note)]
    return replace(chart, layers=[*notes, *chart.layers, *lines])


def _mm_around(figure: Figure, index: int, width: float) -> float:
    """About the height of a panel's own legend, its brackets and the names of its groups."""
    chart, names = figure.panels[index], [each.name for each in figure.legend_of(index)]
    side_by_side = max(1, int(width - 12) // (8 + max(map(len, names), default=0)))
    lines = math.ceil(len(names) / side_by_side)
    if chart.upright:
        lines += round(LEVEL_HEIGHT * bracket_levels(chart)) + 2
    return _LINE_MM * lines


def _size(figure: Figure, layout: Layout, own: FigureEdits | None) -> tuple[float, float]:
    """The size in millimetres. `own` are the edits of a single plot, and None for several."""
    rows = math.ceil(len(figure.panels) / figure.columns)
    if own is not None and own.size and layout.width is None:
        return own.size[0], layout.height or own.size[1]
    first = figure.panels[0]
    if own is not None and layout.width is None and first.upright and not figure.panels[1:]:
        width, height = usual_size(figure)  # a few groups are lost on the width of a page
        return width, layout.height or height
    width = layout.width or TEXT_WIDTH_MM
    if own is not None and first.y.ticks and not figure.panels[1:] and not first.equal_aspect:
        return width, layout.height or float(round(min(24 + 3.6 * first.lines_needed, TALLEST_MM)))
    if own is not None:
        presets = preset_sizes(figure)
        single, double = presets["single"][1], presets["double"][1]
        height = single + (double - single) * min(width / TEXT_WIDTH_MM, 1) ** 3 / 3
        if figure.panels[1:]:
            height = double
    else:
        for_named_rows = max(chart.lines_needed for chart in figure.panels) * 3.6 + 20
        across = width / figure.columns
        around = max(_mm_around(figure, index, across) for index in range(len(figure.panels)))
        height = 8 + rows * (max(for_named_rows, min(max(0.68 * across, 44), 62)) + around)
    return width, layout.height or float(round(min(height, TALLEST_MM)))


def composed(
    figures: Sequence[Figure],
    titles: Sequence[str],
    layout: Layout,
    style: FigureOptions,
    edits: FigureEdits,
) -> Drawing:
    """Lay out figures as the panels of one.

    Parameters
    ----------
    figures
        The plots, with the user's options already applied.
    titles
        A title for each, which may be empty.
    layout
        The user's choice of size, columns, shared axes and annotations.
    style
        The options that all figures of the study share.
    edits
        The edits of the first figure, which give the type size, and the size if it is alone.
    """
    if layout.share_axes:
        y_limits = common_limits(figures, [figure.panels[0].y.label for figure in figures], "y")
        figures = [
            replace(figure, panels=[_with_limits(figure.panels[0], "y", own)]) if own else figure
            for figure, own in zip(figures, y_limits, strict=True)
        ]
    panels = []
    for index, (figure, title) in enumerate(zip(figures, titles, strict=True)):
        own = [each for each in layout.annotations if each.panel in (None, index)]
        for chart in figure.panels:
            named = ": ".join(filter(None, (title, chart.title)))
            panels.append(replace(_annotated(chart, own), title=named))
    is_single = len(figures) == 1
    if not is_single and len(panels) > MOST_PANELS:
        raise UserError(f"A composed figure holds {MOST_PANELS} panels; split this one.")
    usual = figures[0].columns if is_single else _usual_columns(len(panels), layout.width)
    figure = Figure(
        "composed",
        figures[0].title,
        panels if is_single else _with_common_names(panels),
        min(layout.across or usual, len(panels)),
        figures[0].shared if is_single else layout.share_axes and _have_same_axes(panels),
        mixed=not is_single,
        is_styled=True,
    )
    page = FigureEdits(_size(figure, layout, edits if is_single else None), edits.points)
    return Drawing(figure, replace(style, edits={figure.slot: page}))


def _with_common_names(panels: list[Chart]) -> list[Chart]:
    """Shorten legend names to what all panels share: “Mean 3.5” and “Mean 71” become “Mean”."""
    words = defaultdict[object, list[list[str]]](list)
    for layer in (layer for chart in panels for layer in chart.legend):
        words[look_of(layer)].append(layer.name.split())

    def common(layer: Layer) -> Layer:
        if not (layer.name and isinstance(layer, VerticalLine | Points)):
            return layer
        shared = takewhile(
            lambda each: len(set(each)) == 1, zip(*words[look_of(layer)], strict=False)
        )
        name = " ".join(each[0] for each in shared)
        # A name that is only a symbol says nothing without its value.
        return layer if name.endswith("=") or not name else renamed(layer, name.rstrip(":"))

    return [replace(chart, layers=list(map(common, chart.layers))) for chart in panels]


def letters_of(figures: Sequence[Figure]) -> list[str]:
    """The panel letters of each figure, such as "A", or "B–D" for one of three panels."""
    letters = iter(ascii_uppercase)
    runs = [[next(letters, "…") for _ in figure.panels] for figure in figures]
    return ["–".join(dict.fromkeys((run[0], run[-1]))) for run in runs]


def _usual_columns(panels: int, width: float | None) -> int:
    narrow = width is not None and width <= _COLUMN_MM
    return 1 if narrow else 2 if panels in (2, 4) else 3


def _have_same_axes(panels: Sequence[Chart]) -> bool:
    def same(of: Callable[[Chart], object]) -> bool:
        return all(of(chart) == of(panels[0]) for chart in panels)

    return same(lambda chart: (chart.x.label, chart.y.label, limits_of(chart, "x")))
