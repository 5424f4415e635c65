"""Turns layers into pyqtgraph items.

Everything is drawn in a unit square. That keeps Qt's transforms accurate for values of 1e-9 and
1e18 alike, and gives log axes to the items that do not support them.
"""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsRectItem

from nbfreq_desktop.charts import model
from nbfreq_desktop.charts.palette import Palette

_SYMBOLS = {"circle": "o", "cross": "x", "diamond": "d", "square": "s", "triangle": "t1"}
_DASHES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
    "dashdot": Qt.PenStyle.DashDotLine,
}
# Points are clipped to this many plot widths away, since Qt is slow to dash a very long line.
_CLIP_WIDTHS = 200.0


@dataclass(frozen=True)
class AxisTransform:
    """Maps the values from `low` to `high` onto 0 to 1."""

    low: float
    high: float
    log: bool = False

    def to_unit(self, values: object) -> np.ndarray:
        values = np.asarray(values, float)
        low, high = self._ends
        with np.errstate(all="ignore"):
            if self.log:
                values = np.log10(np.where(values > 0, values, np.nan))
            return np.clip((values - low) / (high - low), -_CLIP_WIDTHS, _CLIP_WIDTHS)

    def to_value(self, unit: float) -> float:
        low, high = self._ends
        place = low + unit * (high - low)
        return float(10 ** np.clip(place, -300, 300)) if self.log else place

    @property
    def _ends(self) -> tuple[float, float]:
        if self.log:
            return float(np.log10(self.low)), float(np.log10(self.high))
        return self.low, self.high


def _faded(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def _curve(x: np.ndarray, y: np.ndarray, pen: QPen, connect: str = "finite") -> pg.PlotCurveItem:
    solid = pen.style() == Qt.PenStyle.SolidLine
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if solid else Qt.PenCapStyle.FlatCap)
    item = pg.PlotCurveItem(x=x, y=y, pen=pen, connect=connect, antialias=connect == "finite")
    if solid:
        # Far quicker than stroking one thick path.
        item.setSegmentedLineMode("on")
    return item


def _filled(item: QGraphicsPathItem | QGraphicsRectItem, colour: QColor) -> QGraphicsItem:
    item.setBrush(colour)
    item.setPen(Qt.PenStyle.NoPen)
    return item


def item_for(
    layer: model.Layer,
    x_transform: AxisTransform,
    y_transform: AxisTransform,
    palette: Palette,
    pixel_ratio: float,
) -> QGraphicsItem | None:
    """The item for a layer. None if it has nothing to draw, or is a note, which `Canvas` paints.

    `pixel_ratio` is the screen's device pixel ratio, which pyqtgraph's pens do not apply.
    """
    colour = palette.colour(layer.ink)
    if isinstance(layer, model.Note):
        return None
    if isinstance(layer, model.Span):
        low, high = np.nan_to_num(x_transform.to_unit([layer.low, layer.high]))
        return _filled(QGraphicsRectItem(low, 0, high - low, 1), _faded(colour, layer.opacity))
    x = np.atleast_1d(x_transform.to_unit(layer.x))
    if not np.isfinite(x).any():
        return None
    match layer:
        case model.Line():
            pen = pg.mkPen(
                colour, width=1.8 * layer.weight * pixel_ratio, style=_DASHES[layer.dash]
            )
            return _curve(x, y_transform.to_unit(layer.y), pen)
        case model.VerticalLine():
            width = (3 if layer.handle else 2) * layer.weight * pixel_ratio
            pen = pg.mkPen(colour, width=width, style=_DASHES[layer.dash])
            return _curve(np.repeat(x, 2), np.array([0.0, 1.0]), pen, "all")
        case model.Rug():
            x = x[np.isfinite(x)]
            return _curve(np.repeat(x, 2), np.tile([0, 0.03], len(x)), pg.mkPen(colour), "pairs")
        case model.Points():
            y = y_transform.to_unit(layer.y)
            shown = (abs(x - 0.5) < 0.55) & (abs(y - 0.5) < 0.55)
            size, symbol = 6.5 * layer.weight, _SYMBOLS[layer.symbol]
            edge = pg.mkPen(palette.colour("text"), width=pixel_ratio) if layer.outlined else None
            brush = _faded(colour, layer.opacity)
            return pg.ScatterPlotItem(
                x=x[shown], y=y[shown], size=size, symbol=symbol, pen=edge, brush=brush
            )
        case model.Polygon():
            path = pg.arrayToQPath(np.nan_to_num(x), np.nan_to_num(y_transform.to_unit(layer.y)))
            return _filled(QGraphicsPathItem(path), _faded(colour, layer.opacity))
        case model.Area():
            known = np.isfinite(x)
            x = x[known]
            low, high = (
                np.nan_to_num(y_transform.to_unit(y[known])) for y in (layer.low, layer.high)
            )
            path = pg.arrayToQPath(np.r_[x, x[::-1]], np.r_[high, low[::-1]])
            return _filled(QGraphicsPathItem(path), _faded(colour, layer.opacity))
        case model.Bars():
            zero = np.full(len(x), x_transform.to_unit(0))
            low, high = y_transform.to_unit(layer.y - 0.35), y_transform.to_unit(layer.y + 0.35)
            return pg.BarGraphItem(x0=zero, x1=x, y0=low, y1=high, brush=colour, pen=pg.mkPen(None))
        case model.Heat():
            image = pg.ImageItem(layer.pixels(palette), axisOrder="row-major", levels=None)
            image.setLevels((0, 255))
            bottom, top = y_transform.to_unit(layer.y)
            image.setRect(QRectF(x[0], bottom, x[1] - x[0], top - bottom))
            return image
