"""Draws one chart on matplotlib axes. Lines and markers scale with `type_size`, in points."""

from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from nbfreq_desktop.charts import model
from nbfreq_desktop.charts.palette import Palette
from nbfreq_desktop.charts.placement import BACKING, marked_values, place
from nbfreq_desktop.charts.styling import limits_of
from nbfreq_desktop.charts.ticks import ticks_for

_MARKERS = {"circle": "o", "cross": "x", "diamond": "D", "square": "s", "triangle": "^"}
# More marks than this are stored as an image, which keeps a vector file small.
_MOST_VECTOR_POINTS = 5000


def _line_style(
    layer: model.Line | model.VerticalLine, palette: Palette, type_size: float
) -> dict[str, Any]:
    weight = layer.weight if isinstance(layer, model.Line) else 0.7
    width = weight * type_size / 7
    return {"color": palette.colour(layer.ink), "linestyle": layer.dash, "linewidth": width}


def _point_style(layer: model.Points, palette: Palette, type_size: float) -> dict[str, Any]:
    return {
        "color": palette.colour(layer.ink),
        "linestyle": "none",
        "marker": _MARKERS[layer.symbol],
        "markersize": 0.36 * type_size * layer.weight,
        "markeredgewidth": 0.11 * type_size if layer.symbol == "cross" else 0,
    }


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
                left, right = layer.x
                if chart.x.log:
                    # Its columns are even in the logarithm already, so it bypasses the scale.
                    left, right = np.log10(layer.x)
                    common["transform"] = axes.transLimits + axes.transAxes
                axes.imshow(
                    layer.pixels(palette),
                    extent=(left, right, *layer.y),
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
        getattr(axes, f"set_{which}lim")(low, high)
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
