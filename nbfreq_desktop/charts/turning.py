"""Turns a chart whose groups lie one under another, so that they stand side by side."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Area, Bracket, Chart, Layer, Line, Note, Points, Polygon


def _turned(layer: Layer) -> Layer:
    if isinstance(layer, Area):
        x, y = np.r_[layer.x, layer.x[::-1]], np.r_[layer.high, layer.low[::-1]]
        return Polygon(-y, x, layer.ink, layer.name, layer.opacity, part=layer.part)
    if isinstance(layer, Note):
        return replace(layer, x=-layer.y, y=layer.x)
    assert isinstance(layer, Line | Points | Polygon), "this layer cannot be turned"
    return replace(layer, x=-layer.y, y=layer.x)


def upright(chart: Chart) -> Chart:
    """The chart with its values on the vertical axis, and its top row on the left."""
    assert chart.y.limits and chart.y.ticks
    low, high = chart.y.limits
    names = tuple((-at, name) for at, name in chart.y.ticks)
    return replace(
        chart,
        x=replace(chart.y, limits=(-high, -low), ticks=names, names=True),
        y=chart.x,
        layers=list(map(_turned, chart.layers)),
        brackets=[Bracket(-each.start, -each.end, each.text) for each in chart.brackets],
        upright=True,
        row_height=1.0,
    )
