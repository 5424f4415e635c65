"""The data behind a figure, as a table with one row for each point that it draws."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nbfreq_desktop.charts import model
from nbfreq_desktop.charts.model import Chart, Figure, Layer, ResultTable

_NUMBERS = ("x", "x_to", "y", "y_to", "value")
_TEXTS = ("panel", "element", "kind", "x_axis", "y_axis", "text")
#: What the exported column "kind" calls each layer. Users' scripts may depend on these words.
_KINDS: dict[type, str] = {
    model.Line: "line",
    model.Area: "area",
    model.Polygon: "shape",
    model.Points: "points",
    model.Bars: "bars",
    model.Rug: "rug",
    model.VerticalLine: "mark",
    model.Span: "span",
    model.Note: "note",
    model.Heat: "heat",
}


def _numbers(layer: Layer, chart: Chart) -> dict[str, Any]:
    """A layer's coordinates, by the column that each goes in."""
    match layer:
        case model.Area():
            return {"x": layer.x, "y": layer.low, "y_to": layer.high}
        case model.Span():
            return {"x": layer.low, "x_to": layer.high}
        case model.Rug() | model.VerticalLine():
            return {"x": layer.x}
        case model.Heat():
            rows, columns = layer.shades.shape
            across = (np.geomspace if chart.x.log else np.linspace)(*layer.x, 2 * columns + 1)
            x, y = np.meshgrid(across[1::2], np.linspace(*layer.y, 2 * rows + 1)[1::2])
            return {"x": x.ravel(), "y": y.ravel(), "value": layer.shades.ravel()}
    return {"x": layer.x, "y": layer.y}


def _elements(chart: Chart) -> Iterator[tuple[str, str, Any, dict[str, Any]]]:
    """The name, kind, text and coordinates of each layer, and of any named ticks."""
    for number, layer in enumerate(chart.layers, 1):
        kind, text = _KINDS[type(layer)], getattr(layer, "text", "")
        yield layer.name or f"{layer.part or kind} {number}", kind, text, _numbers(layer, chart)
    for bracket in chart.brackets:
        along = "x" if chart.upright else "y"
        ends = {along: bracket.start, f"{along}_to": bracket.end}
        yield "brackets", "bracket", bracket.text, ends
    for which, axis in (("x", chart.x), ("y", chart.y)):
        if axis.ticks:
            positions, names = zip(*axis.ticks, strict=True)
            yield f"names along {which}", "tick", np.array(names, object), {which: positions}


def numbers_of(figure: Figure) -> ResultTable:
    """Tabulate a figure's points, unrounded and in the data's units.

    A band runs from `y` to `y_to`, and a shaded range from `x` to `x_to`.
    """
    columns: dict[str, list[np.ndarray]] = {name: [] for name in (*_TEXTS, *_NUMBERS)}
    for number, chart in enumerate(figure.panels, 1):
        for element, kind, text, given in _elements(chart):
            arrays = np.broadcast_arrays(
                *(np.atleast_1d(np.asarray(given.get(name, np.nan), float)) for name in _NUMBERS)
            )
            drawn = np.isfinite(arrays).any(axis=0)  # not the gaps that break a line
            texts = chart.title or str(number), element, kind, chart.x.label, chart.y.label, text
            cells = [np.full(drawn.size, each, object) for each in texts]
            for name, each in zip(columns, (*cells, *arrays), strict=True):
                columns[name].append(each[drawn])
    joined = {name: np.concatenate(parts or [np.empty(0)]) for name, parts in columns.items()}
    order = ("panel", "element", "kind", *_NUMBERS, "text", "x_axis", "y_axis")
    return ResultTable(figure.key, figure.title, {name: joined[name] for name in order})
