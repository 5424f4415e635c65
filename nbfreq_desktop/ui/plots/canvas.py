"""Draws a chart: axes, layers and notes. `Plot` adds the mouse and the keyboard."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from nbfreq_desktop.charts.model import Chart, Layer, Note
from nbfreq_desktop.charts.placement import BACKING, marked_values, place
from nbfreq_desktop.charts.styling import Limits, limits_of
from nbfreq_desktop.charts.ticks import Ticks, ticks_for
from nbfreq_desktop.ui.plots.items import AxisTransform, item_for
from nbfreq_desktop.ui.widgets.text import SMALL, scale_font
from nbfreq_desktop.ui.widgets.theme import chart_palette, colour

_GAP, _TICK = 5, 4
_KEYBOARD_IN_USE = Qt.WidgetAttribute.WA_KeyboardFocusChange
# Items by a key of their appearance. The key holds the ids of arrays, so the layer is kept alive.
_Items = dict[object, tuple[Layer, QGraphicsItem | None]]


class Canvas(pg.GraphicsView):
    """A widget that draws one chart.

    Attributes
    ----------
    chart
        What is drawn, or None before the first `draw`.
    compact
        For a small plot against ζ: the symbol at the end of the axis replaces both labels.
    across, up
        Map the values of the horizontal and the vertical axis onto 0 to 1.
    box
        The rectangle inside the axes, which holds the items.
    """

    def __init__(self) -> None:
        super().__init__(background=None)
        self.chart: Chart | None = None
        self.compact = False
        self.across = self.up = AxisTransform(0, 1)
        self._limits: tuple[Limits | None, Limits | None] = (None, None)
        self._items: dict[str, _Items] = {"chart": {}, "overlay": {}}
        self._overlay: Sequence[Layer] = ()
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.setRange(xRange=(0, 1), yRange=(0, 1))
        self.scene().addItem(self.box)
        self._ticks: tuple[Ticks, Ticks] = ([], [])
        self._ticks_width = 0
        self._right_ticks: Ticks = []
        self.setMinimumSize(120, 70)
        scale_font(self, SMALL)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def draw(self, chart: Chart, x: Limits | None = None, y: Limits | None = None) -> None:
        """Draw a chart. `x` and `y`, if given, replace its own limits."""
        self.chart, self._limits = chart, (x, y)
        self.across = AxisTransform(*(x or limits_of(chart, "x")), chart.x.log)
        self.up = AxisTransform(*(y or limits_of(chart, "y")), chart.y.log)
        self.setBackground(QGuiApplication.palette().base().color())
        self._arrange(chart)
        self._replace_items("chart", chart.layers)
        self._replace_items("overlay", self._overlay)
        self.viewport().update()

    def redraw(self) -> None:
        if self.chart is not None:
            self.draw(self.chart, *self._limits)

    def set_overlay(self, layers: Sequence[Layer]) -> None:
        """Set the layers that are drawn above the chart's, such as the selection."""
        if layers or self._overlay:
            self._overlay = layers
            self._replace_items("overlay", layers)

    def unit_at(self, position: QPointF) -> tuple[float, float]:
        """A position in the widget, as shares of the axes from their lower left corner."""
        area = self.box.geometry()
        x, y = position.x() - area.left(), area.bottom() - position.y()
        return x / max(area.width(), 1), y / max(area.height(), 1)

    def pixel_of(self, x: float, y: float) -> QPointF:
        """The position in the widget of a point in data values."""
        area = self.box.geometry()
        return QPointF(
            area.left() + float(self.across.to_unit(x)) * area.width(),
            area.bottom() - float(self.up.to_unit(y)) * area.height(),
        )

    def _replace_items(self, group: str, layers: Sequence[Layer]) -> None:
        """Replace the items of "chart" or "overlay". Unchanged ones are reused, for fast drags."""
        old, palette, pixel_ratio = self._items[group], chart_palette(), self.devicePixelRatioF()
        new = self._items[group] = {}
        for order, layer in enumerate(layers, 10_000 if group == "overlay" else 0):
            fields = (id(v) if isinstance(v, np.ndarray) else v for v in vars(layer).values())
            appearance = (
                order,
                type(layer),
                *fields,
                self.across,
                self.up,
                id(palette),
                pixel_ratio,
            )
            if appearance in old:
                new[appearance] = old.pop(appearance)
                continue
            item = item_for(layer, self.across, self.up, palette, pixel_ratio)
            new[appearance] = (layer, item)
            if item is not None:
                item.setZValue(order)
                item.setParentItem(self.box.childGroup)
        for _, item in old.values():
            if item is not None:
                self.scene().removeItem(item)

    def _arrange(self, chart: Chart) -> None:
        """Sets the ticks, and gives the plot whatever room their labels leave."""
        metrics = self.fontMetrics()
        line, size = metrics.height(), 0.85 * metrics.height()
        titled = not self.compact
        x_title, y_title = (line + 5, line + 6) if titled else (0, 0)
        bottom_margin = line + 7 + x_title if chart.x.visible else 6
        top, height = line / 2 + 2, max(self.height() - bottom_margin - line / 2 - 2, 10)
        up = ticks_for(chart.y, self.up.low, self.up.high, height / size, across=False)
        self._ticks_width = max((metrics.horizontalAdvance(text) for _, text in up), default=0) + 10
        left = self._ticks_width + y_title if chart.x.visible else 6
        right = 16 if titled else 2 * line
        if chart.right:
            self._right_ticks = ticks_for(
                chart.right, self.up.low, self.up.high, height / size, across=False
            )
            texts = (text for _, text in self._right_ticks)
            right += line + max(map(metrics.horizontalAdvance, texts), default=0)
        width = max(self.width() - left - right, 10)
        if chart.equal_aspect:
            ratio = (self.across.high - self.across.low) / (self.up.high - self.up.low)
            fitted = min(width, height * ratio)
            left, top = left + (width - fitted) / 2, top + (height - fitted / ratio) / 2
            width, height = fitted, fitted / ratio
        across = ticks_for(chart.x, self.across.low, self.across.high, width / size, across=True)
        self._ticks = (across, up)
        self.box.setGeometry(left, top, width, height)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if getattr(self, "chart", None) is not None:
            self._arrange(self.chart)  # type: ignore[arg-type]

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawBackground(painter, exposed)
        if self.chart and self.chart.x.visible and not self.chart.equal_aspect:
            area = self.box.geometry()
            heights = self.up.to_unit([value for value, _ in self._ticks[1]]) * area.height()
            painter.setPen(colour("grid"))
            for y in area.bottom() - heights:
                painter.drawLine(QLineF(area.left(), y, area.right(), y))

    def drawForeground(self, painter: QPainter, _: object) -> None:
        """Paint axes and notes. pyqtgraph's are slower, and read users' text as HTML."""
        if self.chart is not None:
            painter.setFont(self.font())
            if self.chart.x.visible:
                self._paint_axes(painter)
                self._paint_titles(painter, self.chart)
            if self.chart.right:
                self._paint_right_axis(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_notes(painter, self.chart)
            if self.hasFocus() and self.window().testAttribute(_KEYBOARD_IN_USE):
                painter.setPen(colour("accent"))
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint_axes(self, painter: QPainter) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), chart_palette()
        left, bottom = area.left(), area.bottom()
        lines = [QLineF(left, area.top(), left, bottom), QLineF(left, bottom, area.right(), bottom)]
        across, up = self._ticks
        painter.setPen(colour("muted"))
        for (_, text), unit in zip(
            across, self.across.to_unit([v for v, _ in across]), strict=True
        ):
            x, width = left + unit * area.width(), metrics.horizontalAdvance(text)
            lines.append(QLineF(x, bottom, x, bottom + _TICK))
            start = min(x - width / 2, self.width() - width - 1)
            painter.drawText(QPointF(start, bottom + _TICK + 2 + metrics.ascent()), text)
        for (_, text), unit in zip(up, self.up.to_unit([v for v, _ in up]), strict=True):
            y, width = bottom - unit * area.height(), metrics.horizontalAdvance(text)
            lines.append(QLineF(left - _TICK, y, left, y))
            painter.drawText(QPointF(left - _TICK - 3 - width, y + metrics.capHeight() / 2), text)
        painter.setPen(QColor(palette.colour("muted")))
        painter.drawLines(lines)

    def _paint_right_axis(self, painter: QPainter) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), chart_palette()
        right = area.right()
        lines = [QLineF(right, area.top(), right, area.bottom())]
        painter.setPen(colour("muted"))
        for value, text in self._right_ticks:
            y = self.pixel_of(self.across.high, value).y()
            lines.append(QLineF(right, y, right + _TICK, y))
            painter.drawText(QPointF(right + _TICK + 3, y + metrics.capHeight() / 2), text)
        painter.setPen(QColor(palette.colour("muted")))
        painter.drawLines(lines)

    def _paint_titles(self, painter: QPainter, chart: Chart) -> None:
        area, metrics = self.box.geometry(), QFontMetricsF(self.font())
        painter.setPen(QColor(chart_palette().colour("text")))
        line = metrics.height()
        if self.compact:
            painter.drawText(QPointF(area.right() + line / 2, area.bottom() + 3), "ζ")
            return
        left = area.left() - self._ticks_width - 6
        for text, room, centre, (x, y), angle in (
            (chart.x.label, self.width(), area.center().x(), (0, area.bottom() + 2 * line + 4), 0),
            (
                chart.y.label,
                self.height(),
                self.height() - area.center().y(),
                (left, self.height()),
                -90,
            ),
            (
                chart.right.label if chart.right else "",
                self.height(),
                self.height() - area.center().y(),
                (self.width() - metrics.descent() - 2, self.height()),
                -90,
            ),
        ):
            text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, room - 4)
            length = metrics.horizontalAdvance(text)
            painter.save()
            painter.translate(x, y)
            painter.rotate(angle)
            painter.drawText(QPointF(min(max(centre - length / 2, 2), room - length - 2), 0), text)
            painter.restore()

    def _paint_notes(self, painter: QPainter, chart: Chart) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), chart_palette()
        notes = [layer for layer in chart.layers if isinstance(layer, Note)]
        for note in notes:
            if note.centred and area.contains(centre := self.pixel_of(note.x, note.y)):
                painter.setPen(QColor(palette.colour(note.ink)))
                offset = QPointF(-metrics.horizontalAdvance(note.text) / 2, metrics.capHeight() / 2)
                painter.drawText(centre + offset, note.text)
        notes = [note for note in notes if not note.centred]
        anchors = [self.pixel_of(note.x, note.y) for note in notes]
        spots = place(
            [(anchor.x() - area.left(), area.bottom() - anchor.y()) for anchor in anchors],
            [(metrics.horizontalAdvance(note.text), metrics.height()) for note in notes],
            (area.width(), area.height()),
            _GAP,
            [self.pixel_of(x, self.up.low).x() - area.left() for x in marked_values(chart)],
        )
        for note, anchor, spot in zip(notes, anchors, spots, strict=True):
            if spot and spot.leader:
                painter.setPen(QColor(palette.colour(note.ink)))
                end = QPointF(area.left() + spot.leader[0], area.bottom() - spot.leader[1])
                painter.drawLine(anchor, end)
        backing = QGuiApplication.palette().base().color()
        backing.setAlphaF(BACKING)
        for note, spot in zip(notes, spots, strict=True):
            if spot is None:
                continue
            left, bottom = area.left() + spot.corner[0], area.bottom() - spot.corner[1]
            width, height = spot.size
            painter.fillRect(int(left), int(bottom - height), int(width), int(height), backing)
            painter.setPen(QColor(palette.colour(note.ink)))
            painter.drawText(QPointF(left, bottom - metrics.descent()), note.text)
