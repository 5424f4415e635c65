"""A canvas that responds to mouse and keyboard: zoom, pan, select, hover and drag ζ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QLabel, QRubberBand, QToolTip

from nbfreq_desktop.charts.model import Chart, Points, VerticalLine
from nbfreq_desktop.charts.styling import Limits
from nbfreq_desktop.charts.wording import significant
from nbfreq_desktop.ui.plots.canvas import Canvas
from nbfreq_desktop.ui.plots.items import AxisTransform
from nbfreq_desktop.ui.widgets.controls import card, column
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

#: In pixels: how far a click may move before it is a drag, and how near a point it must be.
_DRAG_PIXELS, _HIT_PIXELS = 4, 12
#: The range that each key moves the view to, as shares of the present range.
_KEY_RANGES = {
    Qt.Key.Key_Plus: (0.1, 0.9),
    Qt.Key.Key_Equal: (0.1, 0.9),
    Qt.Key.Key_Minus: (-0.125, 1.125),
    Qt.Key.Key_Left: (-0.1, 0.9),
    Qt.Key.Key_Right: (0.1, 1.1),
}


@dataclass(frozen=True)
class HoverText:
    """What to show beside the point under the pointer."""

    x: float
    y: float
    text: str
    picture: QPixmap | None = None


def _subrange(scale: AxisTransform, start: float, end: float) -> Limits:
    """The values between two shares of an axis, or its present range if floats cannot hold them."""
    low, high = scale.to_value(start), scale.to_value(end)
    is_usable = np.isfinite(high - low) and high - low > 1e-12 * max(abs(low), abs(high))
    return (low, high) if is_usable else (scale.low, scale.high)


class Plot(Canvas):
    """An interactive chart.

    Attributes
    ----------
    zoom
        The x and y ranges on show. None is the chart's own range.
    resample
        If set, computes the chart anew for a zoomed range of x.
    selects_range
        Whether dragging selects a range of x, and not the points in a rectangle.
    wheel_zooms
        Whether the wheel zooms without Ctrl. False inside a page that scrolls.
    hint_at
        If set, gives the hover text for a value of x.
    hint_of_row
        Otherwise, gives the hover text for a point's table row, x and y.
    """

    zoomed = Signal()
    #: The new ζ, and an object that stays the same for the whole drag.
    zeta_dragged = Signal(float, object)
    range_selected = Signal(float, float)
    rows_selected = Signal(object)
    clicked = Signal(float, float)
    #: A double click on the axis "x" or "y", and whether it was on that axis's title.
    axis_activated = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.zoom: tuple[Limits | None, Limits | None] = (None, None)
        self.resample: Callable[[Limits | None], Chart | None] | None = None
        self.selects_range = False
        self.wheel_zooms = False
        self.hint_at: Callable[[float], HoverText | None] | None = None
        self.hint_of_row: Callable[[int, float, float], HoverText] | None = None
        self._press: QPointF | None = None
        self._panning = False
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._hint_text, self._hint_picture = plain_label(), QLabel()
        self.hint_box = card(column(self._hint_text, self._hint_picture))
        self.hint_box.setParent(self)
        self.hint_box.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hint_box.hide()
        self.setAccessibleDescription("Plus and minus zoom, the arrows pan, and Home goes back.")

    def show_chart(self, chart: Chart) -> None:
        old = self.chart
        if old and (old.x.label, old.x.log, old.y.log) != (chart.x.label, chart.x.log, chart.y.log):
            self.zoom = (None, None)
        self.hint_box.hide()
        self.setAccessibleName(f"Plot of {chart.y.label} against {chart.x.label}")
        self.draw(chart, *self.zoom)
        dragging = Qt.CursorShape.SizeHorCursor
        self.viewport().setCursor(dragging if self._sets_zeta else Qt.CursorShape.ArrowCursor)

    def set_zoom(self, x: Limits | None = None, y: Limits | None = None) -> None:
        self.zoom = (x, y)
        if chart := self.resample(x) if self.resample else self.chart:
            self.show_chart(chart)
        self.zoomed.emit()

    @property
    def _sets_zeta(self) -> bool:
        layers = self.chart.layers if self.chart else ()
        return any(isinstance(layer, VerticalLine) and layer.handle for layer in layers)

    @property
    def row_points(self) -> list[Points]:
        """The layers whose points stand for table rows, and so can be selected."""
        layers = self.chart.layers if self.chart else ()
        return [layer for layer in layers if isinstance(layer, Points) and layer.rows is not None]

    def _move_view(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        self.set_zoom(
            _subrange(self.across, *x), _subrange(self.up, *y) if self.row_points else None
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not (self.wheel_zooms or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
            event.ignore()
            return
        factor = 0.8 ** (event.angleDelta().y() / 120)
        x, y = ((at - at * factor, at + (1 - at) * factor) for at in self.unit_at(event.position()))
        self._move_view(x, y)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _KEY_RANGES:
            sideways = key in (Qt.Key.Key_Left, Qt.Key.Key_Right)
            self._move_view(_KEY_RANGES[key], (0, 1) if sideways else _KEY_RANGES[key])
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.set_zoom()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.chart and self.chart.x.visible and (axis := self.axis_at(event.position())):
            self.axis_activated.emit(*axis)
        else:
            self.set_zoom()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton or self.chart is None:
            return
        if self.axis_at(event.position()):  # it may be the first half of a double click
            return
        self._press = event.position()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._panning = shift or event.button() == Qt.MouseButton.MiddleButton
        self.hint_box.hide()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.unit_at(event.position())
        if self._press is None:
            self._show_hint(self._hint(event.position()) if 0 <= x <= 1 and 0 <= y <= 1 else None)
        elif self._panning:
            from_x, from_y = self.unit_at(self._press)
            self._press = event.position()
            self._move_view((from_x - x, from_x - x + 1), (from_y - y, from_y - y + 1))
        elif self._sets_zeta:
            # Short of the axis's end, which would otherwise grow to keep the marker in view.
            if (zeta := self.across.to_value(min(max(x, 0.002), 0.97))) > 0:
                self.zeta_dragged.emit(significant(zeta, 3), self._press)
        elif self.selects_range or self.row_points:
            band = QRect(self._press.toPoint(), event.position().toPoint()).normalized()
            if self.selects_range:
                band.setTop(int(self.box.geometry().top()))
                band.setBottom(int(self.box.geometry().bottom()))
            self._band.setGeometry(band)
            self._band.setVisible(band.width() > _DRAG_PIXELS)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        self._band.hide()
        if press is None or self._panning or self._sets_zeta:
            return
        (left, right), (low, high) = map(
            sorted, zip(self.unit_at(press), self.unit_at(event.position()), strict=True)
        )
        if (event.position() - press).manhattanLength() <= _DRAG_PIXELS:
            if self.row_points:
                near = self._nearest(press)
                self.rows_selected.emit(np.array([near[0]] if near else [], np.intp))
            self.clicked.emit(self.across.to_value(left), self.up.to_value(low))
        elif self.selects_range:
            self.range_selected.emit(self.across.to_value(left), self.across.to_value(right))
        elif self.row_points:
            found = []
            for layer in self.row_points:
                x, y = self.across.to_unit(layer.x), self.up.to_unit(layer.y)
                inside = (left <= x) & (x <= right) & (low <= y) & (y <= high)
                found.append(np.asarray(layer.rows)[inside])
            self.rows_selected.emit(np.unique(np.concatenate(found)))

    def leaveEvent(self, event: QEvent) -> None:
        self.hint_box.hide()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.chart:
            x, y = self.unit_at(QPointF(event.pos()))
            axis = self.chart.y if x < 0 else self.chart.x if y < 0 else None
            tip = f"{axis.tip} Double-click to format this axis.".strip() if axis else ""
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return bool(super().viewportEvent(event))

    def _nearest(self, position: QPointF) -> tuple[int, float, float] | None:
        """The row, x and y of the point under the pointer."""
        (at_x, at_y), size = self.unit_at(position), self.box.geometry().size()
        best, found = float(_HIT_PIXELS), None
        for layer in self.row_points:
            dx = (self.across.to_unit(layer.x) - at_x) * size.width()
            dy = (self.up.to_unit(layer.y) - at_y) * size.height()
            distances = np.nan_to_num(np.hypot(dx, dy), nan=np.inf)
            if len(distances) and distances[index := distances.argmin()] < best:
                best = distances[index]
                found = int(np.asarray(layer.rows)[index]), layer.x[index], layer.y[index]
        return found

    def _hint(self, position: QPointF) -> HoverText | None:
        if self.hint_at is not None:
            return self.hint_at(self.across.to_value(self.unit_at(position)[0]))
        near = self._nearest(position) if self.hint_of_row else None
        return self.hint_of_row(*near) if self.hint_of_row and near else None

    def _show_hint(self, hint: HoverText | None) -> None:
        anchor = self.pixel_of(hint.x, hint.y) if hint else None
        shown = anchor is not None and self.box.geometry().contains(anchor)
        self.hint_box.setVisible(shown)
        if hint is None or anchor is None or not shown:
            return
        self._hint_text.setText(hint.text)
        self._hint_text.setFixedWidth(min(self.fontMetrics().size(0, hint.text).width() + 4, 320))
        self._hint_picture.setPixmap(hint.picture or QPixmap())
        self._hint_picture.setVisible(hint.picture is not None)
        self.hint_box.adjustSize()
        size, point = self.hint_box.size(), anchor.toPoint()
        left = (
            point.x() + 10
            if point.x() + size.width() + 10 < self.width()
            else point.x() - size.width() - 10
        )
        self.hint_box.move(QPoint(max(left, 0), max(point.y() - size.height() - 8, 0)))
