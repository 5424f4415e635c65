"""Draws one chart on matplotlib axes. Lines and markers scale with `type_size`, in points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT
from matplotlib.patches import Patch
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from nbfreq_desktop.charts import model
from nbfreq_desktop.charts.brackets import LEG, LEVEL_HEIGHT, SECTION_OVERHANG, stack
from nbfreq_desktop.charts.palette import Palette
from nbfreq_desktop.charts.placement import BACKING, marked_values, place
from nbfreq_desktop.charts.styling import limits_of
from nbfreq_desktop.charts.ticks import are_slanted, ticks_for

_MARKERS = {"circle": "o", "cross": "x", "diamond": "D", "square": "s", "triangle": "^"}
# More marks than this are stored as an image, which keeps a vector file small.
_MOST_VECTOR_POINTS = 5000


def text_width(text: str, points: float) -> float:
    font = FontProperties(size=points)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _line_style(
    layer: model.Line | model.VerticalLine, palette: Palette, type_size: float
) -> dict[str, Any]:
    weight = layer.weight * (1 if isinstance(layer, model.Line) else 0.7)
    width = weight * type_size / 7
    return {"color": palette.colour(layer.ink), "linestyle": layer.dash, "linewidth": width}


def _point_style(layer: model.Points, palette: Palette, type_size: float) -> dict[str, Any]:
    style = {
        "color": palette.colour(layer.ink),
        "alpha": layer.opacity,
        "linestyle": "none",
        "marker": _MARKERS[layer.symbol],
        "markersize": 0.36 * type_size * layer.weight,
        "markeredgewidth": 0.11 * type_size if layer.symbol == "cross" else 0,
    }
    if layer.outlined:
        style |= {"markeredgecolor": palette.colour("text"), "markeredgewidth": 0.06 * type_size}
    return style


def legend_handle(layer: model.Layer, palette: Palette, type_size: float) -> Artist:
    """The symbol that stands for a layer in a legend."""
    if isinstance(layer, model.Line | model.VerticalLine):
        return Line2D([], [], **_line_style(layer, palette, type_size))
    if isinstance(layer, model.Points):
        style = _point_style(layer, palette, type_size)
        style["markersize"] = 0.5 * type_size
        return Line2D([], [], **style)
    return Patch(facecolor=palette.colour(layer.ink), alpha=getattr(layer, "opacity", 1), lw=0)


def draw_layers(axes: Axes, chart: model.Chart, palette: Palette, type_size: float) -> None:
    """Draw every layer except notes, which `draw_notes` adds later."""
    for order, layer in enumerate(chart.layers):
        colour = palette.colour(layer.ink)
        common: dict[str, Any] = {"zorder": 1 + order / len(chart.layers)}
        if isinstance(layer, model.Line | model.Points):
            common["rasterized"] = len(layer.x) > _MOST_VECTOR_POINTS
        match layer:
            case model.Line():
                axes.plot(layer.x, layer.y, **_line_style(layer, palette, type_size), **common)
            case model.Points():
                axes.plot(layer.x, layer.y, **_point_style(layer, palette, type_size), **common)
            case model.Area():
                axes.fill_between(
                    layer.x, layer.low, layer.high, fc=colour, alpha=layer.opacity, lw=0, **common
                )
            case model.Polygon():
                axes.fill(layer.x, layer.y, fc=colour, alpha=layer.opacity, lw=0, **common)
            case model.Bars():
                axes.barh(layer.y, layer.x, height=0.7, color=colour, **common)
            case model.Rug():
                x = np.repeat(layer.x, 3)
                y = np.tile([0, 0.03, np.nan], len(layer.x))
                x_axis_transform = axes.get_xaxis_transform()
                axes.plot(
                    x, y, color=colour, lw=0.04 * type_size, transform=x_axis_transform, **common
                )
            case model.VerticalLine():
                axes.axvline(layer.x, **_line_style(layer, palette, type_size), **common)
            case model.Span():
                axes.axvspan(layer.low, layer.high, fc=colour, alpha=layer.opacity, lw=0, **common)
            case model.Heat():
                (left, right), (bottom, top) = (
                    np.log10(ends) if axis.log else ends
                    for ends, axis in ((layer.x, chart.x), (layer.y, chart.y))
                )
                if chart.x.log or chart.y.log:
                    # Its cells are even in the logarithm already, so it bypasses the scale.
                    common["transform"] = axes.transLimits + axes.transAxes
                axes.imshow(
                    layer.pixels(palette),
                    extent=(left, right, bottom, top),
                    origin="lower",
                    aspect="auto",
                    interpolation="none",
                    **common,
                )


def set_axes(axes: Axes, chart: model.Chart, room: tuple[float, float]) -> None:
    """Set scales, limits and ticks. `room` is the axes' rough size, in multiples of type size."""
    for which, drawn, length in (("x", axes.xaxis, room[0]), ("y", axes.yaxis, room[1])):
        axis: model.Axis = getattr(chart, which)
        low, high = limits_of(chart, which)
        if axis.log:
            getattr(axes, f"set_{which}scale")("log", nonpositive="mask")
            drawn.set_minor_formatter(ticker.NullFormatter())
        ticks = ticks_for(axis, low, high, length, across=which == "x")
        drawn.set_ticks([at for at, _ in ticks], [text for _, text in ticks])
        if which == "x" and are_slanted(axis, length):
            for label in drawn.get_ticklabels():
                label.set(rotation=45, ha="right", va="top", rotation_mode="anchor")
        getattr(axes, f"set_{which}lim")(low, high)
    if chart.x.sections:
        _draw_sections(axes, chart.x.sections)
    if chart.right:
        right = axes.secondary_yaxis("right")
        ticks = ticks_for(chart.right, *limits_of(chart, "y"), room[1], across=False)
        right.set_ticks([at for at, _ in ticks], [text for _, text in ticks])
        right.yaxis.set_minor_locator(ticker.NullLocator())
        right.set_ylabel(chart.right.label)
    if not chart.x.visible:
        axes.set_axis_off()
    if chart.equal_aspect:
        axes.set_aspect("equal")


def _draw_sections(axes: Axes, sections: Sequence[model.Bracket]) -> None:
    """Draw a second tier of names below the ticks, and move the axis's title below that."""
    labels = axes.get_xticklabels()
    size = float(labels[0].get_fontsize())
    depth = size + max(label.get_window_extent().height for label in labels)
    on_line, on_text = (
        offset_copy(axes.get_xaxis_transform(), axes.figure, y=-points, units="points")  # type: ignore[arg-type]
        for points in (depth, depth + 0.3 * size)
    )
    for each in sections:
        ends = [each.start - SECTION_OVERHANG, each.end + SECTION_OVERHANG]
        axes.plot(ends, [0, 0], "k", lw=0.08 * size, transform=on_line, clip_on=False)
        axes.text(sum(ends) / 2, 0, each.text, ha="center", va="top", transform=on_text)
    axes.xaxis.labelpad += 1.8 * size


def draw_brackets(
    axes: Axes, chart: model.Chart, palette: Palette, type_size: float, length: float
) -> float:
    """Draw the brackets outside the axes, and return the depth that they take, in points.

    `length` is that of the axis of groups, in points. An underestimate only spaces them wider.
    """
    if not chart.brackets:
        return 0.0
    low, high = limits_of(chart, "x" if chart.upright else "y")
    size, colour, unit = 0.9 * type_size, palette.colour("text"), length / (high - low)
    on_edge = axes.get_xaxis_transform() if chart.upright else axes.get_yaxis_transform()

    def outwards(points: float) -> Any:
        x, y = (0.0, points) if chart.upright else (points, 0.0)
        return offset_copy(on_edge, axes.figure, x, y, "points")  # type: ignore[arg-type]

    widths = [text_width(bracket.text, size) for bracket in chart.brackets]
    spans = [(each.start * unit, each.end * unit) for each in chart.brackets]
    levels = stack(spans, widths, 0.6 * size)
    for bracket, level in zip(chart.brackets, levels, strict=True):
        depth, short = (level * LEVEL_HEIGHT + 2 * LEG) * size, 0.15 * size / unit
        along = np.sort([bracket.start, bracket.end]) + np.array([short, -short])
        middle = float(along.mean())
        axes.plot(
            *((along, [1, 1]) if chart.upright else ([1, 1], along)),
            color=colour,
            lw=0.08 * type_size,
            marker=TICKDOWN if chart.upright else TICKLEFT,
            markersize=LEG * size,
            markeredgewidth=0.08 * type_size,
            transform=outwards(depth),
            clip_on=False,
        )
        axes.text(
            middle if chart.upright else 1,
            1 if chart.upright else middle,
            bracket.text,
            size=size,
            color=colour,
            ha="center",
            va="baseline",
            rotation=0 if chart.upright else -90,
            rotation_mode="anchor",
            transform=outwards(depth + 0.3 * size),
        )
    return ((max(levels) + 1) * LEVEL_HEIGHT + LEG) * size


def draw_notes(axes: Axes, chart: model.Chart, palette: Palette, type_size: float) -> None:
    """Draw the notes. The layout must be final, since they are placed by their printed size."""
    notes = [layer for layer in chart.layers if isinstance(layer, model.Note)]
    # Zero has no place on a logarithmic axis.
    notes = [n for n in notes if (n.x > 0 or not chart.x.log) and (n.y > 0 or not chart.y.log)]
    size = 0.85 * type_size

    def write(note: model.Note, **style: Any) -> Any:
        text = axes.text(
            note.x, note.y, note.text, color=palette.colour(note.ink), size=size, **style
        )
        text.set_in_layout(False)
        return text

    for note in notes:
        if note.centred:
            write(note, ha="center", va="center")
    notes = [note for note in notes if not note.centred]
    backing = {"fc": palette.colour("paper"), "alpha": BACKING, "lw": 0, "pad": 0.4}
    texts = [write(note, ha="left", va="bottom", bbox=backing) for note in notes]
    if not notes:
        return
    box = axes.get_window_extent()
    anchors = axes.transData.transform([(note.x, note.y) for note in notes]) - box.p0
    extents = [text.get_window_extent() for text in texts]
    gap = 0.4 * size * axes.figure.dpi / 72
    sizes = [(extent.width, extent.height * 1.15) for extent in extents]
    x_axis_transform = axes.get_xaxis_transform()
    lines = [x_axis_transform.transform((x, 0))[0] - box.x0 for x in marked_values(chart)]
    spots = place([tuple(a) for a in anchors], sizes, (box.width, box.height), gap, lines)
    for note, text, spot in zip(notes, texts, spots, strict=True):
        if spot is None:
            text.remove()
            continue
        to_data = axes.transData.inverted().transform
        text.set_position(to_data(box.p0 + spot.corner))
        if spot.leader:
            x, y = to_data(box.p0 + spot.leader)
            axes.plot([note.x, x], [note.y, y], color=text.get_color(), lw=0.04 * type_size)
