"""A pair of axes with its layers and notes. It knows nothing of the mouse."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from nbfreq_desktop.charts.model import Axis, Chart, Layer, Note
from nbfreq_desktop.charts.placement import place
from nbfreq_desktop.charts.styling import Limits, limits_of
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.ui.plots.items import Scale, item_for
from nbfreq_desktop.ui.theme import chart_palette

_GAP = 5


class Canvas(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__(background=None)
        self.chart: Chart | None = None
        self.across = self.up = Scale(0, 1)
        self._limits: tuple[Limits | None, Limits | None] = (None, None)
        self._items: dict[str, list[QGraphicsItem]] = {"chart": [], "overlay": []}
        self._overlay: Sequence[Layer] = ()
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.setRange(xRange=(0, 1), yRange=(0, 1))
        self._axes = {"x": pg.AxisItem("bottom"), "y": pg.AxisItem("left")}
        for item in (self.box, *self._axes.values()):
            self.scene().addItem(item)
        for axis in self._axes.values():
            axis.setRange(0, 1)
            axis.setStyle(tickLength=4, tickTextOffset=4, hideOverlappingLabels=False)
        self.setMinimumSize(120, 100)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def draw(self, chart: Chart, x: Limits | None = None, y: Limits | None = None) -> None:
        """`x` and `y` replace the chart's own limits."""
        self.chart, self._limits = chart, (x, y)
        self.across = Scale(*(x or limits_of(chart, "x")), chart.x.log)
        self.up = Scale(*(y or limits_of(chart, "y")), chart.y.log)
        self.setBackground(QGuiApplication.palette().base().color())
        self._arrange(chart)
        self._replace("chart", chart.layers)
        self._replace("overlay", self._overlay)
        self.viewport().update()

    def redraw(self) -> None:
        if self.chart is not None:
            self.draw(self.chart, *self._limits)

    def set_overlay(self, layers: Sequence[Layer]) -> None:
        """Layers above the chart's, such as the selection."""
        if layers or self._overlay:
            self._overlay = layers
            self._replace("overlay", layers)

    def unit_at(self, position: QPointF) -> tuple[float, float]:
        area = self.box.geometry()
        x, y = position.x() - area.left(), area.bottom() - position.y()
        return x / max(area.width(), 1), y / max(area.height(), 1)

    def pixel_of(self, x: float, y: float) -> QPointF:
        area = self.box.geometry()
        return QPointF(
            area.left() + float(self.across.to_unit(x)) * area.width(),
            area.bottom() - float(self.up.to_unit(y)) * area.height(),
        )

    def _replace(self, group: str, layers: Sequence[Layer]) -> None:
        for item in self._items[group]:
            self.box.removeItem(item)
        palette = chart_palette()
        made = (item_for(layer, self.across, self.up, palette) for layer in layers)
        self._items[group] = [item for item in made if item is not None]
        for order, item in enumerate(self._items[group]):
            item.setZValue(order + (10_000 if group == "overlay" else 0))
            self.box.addItem(item, ignoreBounds=True)

    def _arrange(self, chart: Chart) -> None:
        """Sets the ticks, and gives the plot whatever room their labels leave."""
        metrics = self.fontMetrics()
        line, size = metrics.height(), 0.85 * metrics.height()
        foot = (2 * line + 12) if chart.x.visible else 6
        top, height = line / 2 + 2, max(self.height() - foot - line / 2 - 2, 10)
        texts = self._set_ticks("y", chart.y, self.up, height / size)
        ticks = max(map(metrics.horizontalAdvance, texts), default=0) + 12
        left = (ticks + line + 6) if chart.x.visible else 6
        width = max(self.width() - left - 16, 10)
        if chart.equal_aspect:
            ratio = (self.across.high - self.across.low) / (self.up.high - self.up.low)
            fitted = min(width, height * ratio)
            left, top = left + (width - fitted) / 2, top + (height - fitted / ratio) / 2
            width, height = fitted, fitted / ratio
        self._set_ticks("x", chart.x, self.across, width / size)
        self.box.setGeometry(left, top, width, height)
        self._axes["x"].setHeight(line + 10)
        self._axes["x"].setGeometry(left, top + height, width, line + 10)
        self._axes["y"].setWidth(ticks)
        self._axes["y"].setGeometry(left - ticks, top, ticks, height)

    def _set_ticks(self, which: str, axis: Axis, scale: Scale, length: float) -> list[str]:
        ticks = ticks_for(axis, scale.low, scale.high, length, across=which == "x")
        drawn, palette = self._axes[which], chart_palette()
        drawn.setVisible(self.chart is not None and self.chart.x.visible)
        drawn.setTicks([[(float(scale.to_unit(at)), text) for at, text in ticks]])
        drawn.setPen(palette.colour("muted"))
        drawn.setTextPen(palette.colour("text"))
        return [text for _, text in ticks]

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if getattr(self, "chart", None) is not None:
            self._arrange(self.chart)  # type: ignore[arg-type]

    def drawForeground(self, painter: QPainter, _: object) -> None:
        """Axis titles and notes as plain text, which pyqtgraph's labels would read as HTML."""
        if self.chart is not None:
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.chart.x.visible:
                self._paint_titles(painter, self.chart)
            self._paint_notes(painter, self.chart)

    def _paint_titles(self, painter: QPainter, chart: Chart) -> None:
        area, metrics = self.box.geometry(), QFontMetricsF(self.font())
        painter.setPen(QColor(chart_palette().colour("text")))
        line = metrics.height()
        left = self._axes["y"].geometry().left() - 6
        for text, room, centre, (x, y), angle in (
            (chart.x.label, self.width(), area.center().x(), (0, area.bottom() + 2 * line + 4), 0),
            (
                chart.y.label,
                self.height(),
                self.height() - area.center().y(),
                (left, self.height()),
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
        )
        backing = QGuiApplication.palette().base().color()
        backing.setAlphaF(0.75)
        for note, anchor, spot in zip(notes, anchors, spots, strict=True):
            if spot is None:
                continue
            left, bottom = area.left() + spot.corner[0], area.bottom() - spot.corner[1]
            width, height = spot.size
            painter.fillRect(int(left), int(bottom - height), int(width), int(height), backing)
            painter.setPen(QColor(palette.colour(note.ink)))
            painter.drawText(QPointF(left, bottom - metrics.descent()), note.text)
            if spot.leader:
                end = QPointF(area.left() + spot.leader[0], area.bottom() - spot.leader[1])
                painter.drawLine(anchor, end)
