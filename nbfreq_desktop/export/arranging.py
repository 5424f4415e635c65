"""Lays out a figure's panels, title, legends and caption on its page. Lengths are in points."""

import math
import string
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Page
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import offset_copy

from nbfreq_desktop.charts.model import Chart, Figure, Layer
from nbfreq_desktop.charts.styling import palette_of
from nbfreq_desktop.export.drawing import (
    draw_brackets,
    draw_layers,
    draw_notes,
    legend_handle,
    set_axes,
    text_width,
)
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.figure_options import FigureOptions


def _wrapped(text: str, room: float, points: float, most_lines: int = 4) -> str:
    """Wrap a text to lines at most `room` wide: at spaces or underscores, or else anywhere."""
    lines: list[str] = []
    rest = " ".join(text.split())[:1000]
    while rest and len(lines) < most_lines:
        end = len(rest)
        while end > 1 and (width := text_width(rest[:end], points)) > room:
            guess = min(end - 1, int(end * max(room, 0) / width) + 1)
            end = max(rest.rfind(" ", 0, guess + 1), rest.rfind("_", 0, guess) + 1, 0) or guess
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    if rest:
        lines[-1] = lines[-1][:-1] + "…"
    return "\n".join(lines)


def lay_out(
    page: Page, figure: Figure, title: str, options: FigureOptions, progress: Progress
) -> None:
    """Draw a whole figure on the page. Raises UserWarning if its text leaves no room."""
    points, palette = options.edits_of(figure.slot).points, palette_of(options)
    width, height = page.bbox.size
    top, bottom, right = _draw_around_panels(page, figure, title, options)
    count, columns = len(figure.panels), figure.columns
    rows = math.ceil(count / columns)
    # Roughly what is left for each pair of axes, once their labels have had their share.
    cell = (width - right) / columns, (height - top - bottom) / rows
    if min(cell) < 6 * points:
        raise UserWarning  # as matplotlib does when its layout has no room
    grid = page.add_gridspec(rows, columns)
    drawn = []
    for index, _ in stages(range(count), progress):
        chart = figure.labelled(index)
        axes = page.add_subplot(grid[index])
        draw_layers(axes, chart, palette, points)
        set_axes(axes, chart, (cell[0] / points - 5, cell[1] / points - 4))
        length = cell[0] - 6 * points if chart.upright else cell[1] - 5 * points
        depth = draw_brackets(axes, chart, palette, points, max(length, points))
        above = depth if chart.upright else 0.0
        letter = f"({string.ascii_uppercase[index]}) " if 1 < count <= 26 else ""
        chart = replace(chart, title=letter + chart.title)
        if options.legend and (own := figure.legend_of(index)):
            raised = offset_copy(axes.transAxes, page, y=above, units="points")
            corner = {"loc": "lower left", "bbox_to_anchor": (0, 1), "bbox_transform": raised}
            above += _draw_legend(
                axes, own, options, 0.85 * points, cell[0] - 5 * points, stacked=False, **corner
            )[1]
        _set_labels(axes, chart, (cell[0] - 5 * points, cell[1] - 3 * points), points, above)
        drawn.append((axes, chart, above))
    area = (0, bottom / height, 1 - right / width, (height - top - bottom) / height)
    layout = ConstrainedLayoutEngine(rect=area, w_pad=0.4 * points / 72, h_pad=0.4 * points / 72)
    layout.execute(page)
    # The labels were wrapped to a guess of the axes' size, which is now known.
    if sum(
        _set_labels(axes, chart, [side + points for side in axes.bbox.size], points, above)
        for axes, chart, above in drawn
    ):
        progress(1.0)
        layout.execute(page)
    for axes, chart, _ in drawn:
        axes.apply_aspect()
        draw_notes(axes, chart, palette, points)


def _set_labels(
    axes: Axes, chart: Chart, room: Sequence[float], points: float, above: float
) -> bool:
    """Set the title and axis labels, wrapped to `room`, and return whether they changed.

    `above` is the height of what stands between the axes and their title.
    """
    before = axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()
    above += 0.5 * points
    # With a given height, matplotlib spares itself measuring the ticks at every draw.
    axes.set_title(_wrapped(chart.title, room[0], points, 2), loc="left", pad=above, y=1)
    axes.set_xlabel(_wrapped(chart.x.label, room[0], points, 3))
    axes.set_ylabel(_wrapped(chart.y.label, room[1], points, 3))
    return before != (axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel())


def _draw_around_panels(
    page: Page, figure: Figure, title: str, options: FigureOptions
) -> tuple[float, float, float]:
    """Draw title, legend and caption, and return the room they take: above, below and right."""
    points, (width, height) = options.edits_of(figure.slot).points, page.bbox.size
    edge, small = 0.4 * points, 0.85 * points
    room, top, bottom, right = width - 2 * edge, 0.0, 0.0, 0.0
    if title:
        lines = _wrapped(title, room / 1.15, 1.15 * points)
        style: dict[str, Any] = {"ha": "center", "va": "top", "weight": "bold"}
        text = page.text(0.5, 1 - edge / height, lines, size=1.15 * points, **style)
        top += edge + text.get_window_extent().height
    if figure.caption:
        lines = _wrapped(figure.caption, room, small, 8)
        text = page.text(edge / width, edge / height, lines, size=small, va="bottom", color="#444")
        bottom += edge + text.get_window_extent().height
    if options.legend == "right" and (named := figure.legend):
        corner = {
            "loc": "upper right",
            "bbox_to_anchor": (1 - edge / width, 1 - (top + points) / height),
        }
        right = (
            edge
            + _draw_legend(page, named, options, 0.9 * points, 0.4 * room, stacked=True, **corner)[
                0
            ]
        )
    elif options.legend and (named := figure.legend):
        centre = {"loc": "upper center", "bbox_to_anchor": (0.5, 1 - (top + edge) / height)}
        top += (
            edge
            + _draw_legend(page, named, options, 0.9 * points, room, stacked=False, **centre)[1]
        )
    return top, bottom, right


def _draw_legend(
    holder: Page | Axes,
    named: Sequence[Layer],
    options: FigureOptions,
    size: float,
    room: float,
    *,
    stacked: bool,
    **place: Any,
) -> tuple[float, float]:
    """Draw a legend, `stacked` or in as few lines as fit the width `room`. Returns its size."""
    names = [_wrapped(layer.name, room - 4 * size, size, 2) for layer in named]
    handles = [legend_handle(layer, palette_of(options), size / 0.9) for layer in named]
    shortest = min(text_width(name.split("\n")[0], size) for name in names)
    column_counts = sorted({math.ceil(len(names) / lines) for lines in range(1, len(names) + 1)})
    for columns in reversed(
        [n for n in column_counts if n == 1 or (n * shortest <= room and not stacked)]
    ):
        legend = holder.legend(
            handles,
            names,
            ncols=columns,
            fontsize=size,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.0,
            handlelength=1.6,
            handletextpad=0.4,
            labelspacing=0.25,
            **place,
        )
        extent = legend.get_window_extent()
        if extent.width <= room or columns == 1:
            break
        legend.remove()
    return extent.width, extent.height
