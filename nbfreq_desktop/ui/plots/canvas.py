"""Draws a chart: axes, layers and notes. `Plot` adds the mouse and the keyboard."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from nbfreq_desktop.charts.brackets import LEG, LEVEL_HEIGHT, SECTION_OVERHANG, stack
from nbfreq_desktop.charts.model import Chart, Layer, Note
from nbfreq_desktop.charts.placement import BACKING, marked_values, place
from nbfreq_desktop.charts.styling import Limits, limits_of, palette_of
from nbfreq_desktop.charts.ticks import Ticks, are_slanted, ticks_for
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.ui.plots.items import AxisTransform, item_for
from nbfreq_desktop.ui.widgets.text import SMALL, scale_font
from nbfreq_desktop.ui.widgets.theme import colour, is_dark
from nbfreq_desktop.wording import isolated

_GAP, _TICK = 5, 4
#: The type on screen follows the printed size only so far, since the plot does not grow with it.
_TYPE_SCALES = 0.7, 1.6
_SLANT = 0.5**0.5
#: The most room that a group gets in an upright plot, in line heights.
_WIDEST_GROUP = 12
_BRACKET_GAP = 8
_KEYBOARD_IN_USE = Qt.WidgetAttribute.WA_KeyboardFocusChange
# Items by a key of their appearance. The key holds the ids of arrays, so the layer is kept alive.
_Items = dict[object, tuple[Layer, QGraphicsItem | None]]
# A plot is painted far more often than its notes move.
_place_notes = lru_cache(16)(place)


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
    options, colours
        The style of the study's figures, and the palette that it gives in the present theme.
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
        self._usual_font = QFont(self.font())
        self.options = FigureOptions()
        self.colours = palette_of(self.options, is_dark())
        self._slanted, self._names_height = False, 0.0
        self._bracket_levels: list[int] = []

    def set_style(self, options: FigureOptions, points: float) -> None:
        """Take the font, colours and grid, and a printed type size, for the next `draw`."""
        self.options, font = options, QFont(self._usual_font)
        scale = float(np.clip(points / FigureEdits.points, *_TYPE_SCALES))
        font.setPointSizeF(font.pointSizeF() * scale)
        if options.font != FigureOptions.font:
            font.setFamilies([options.font])
        if font != self.font():
            self.setFont(font)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def draw(self, chart: Chart, x: Limits | None = None, y: Limits | None = None) -> None:
        """Draw a chart. `x` and `y`, if given, replace its own limits."""
        self.chart, self._limits = chart, (x, y)
        self.across = AxisTransform(*(x or limits_of(chart, "x")), chart.x.log)
        self.up = AxisTransform(*(y or limits_of(chart, "y")), chart.y.log)
        if (colours := palette_of(self.options, is_dark())) != self.colours:
            self.colours = colours
            for group in self._items:
                self._replace_items(group, ())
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

    def axis_at(self, position: QPointF) -> tuple[str, bool] | None:
        """The axis, "x" or "y", at a position outside the plot, and whether it is on its title."""
        area, line = self.box.geometry(), self.fontMetrics().height()
        if position.y() > area.bottom():
            return "x", position.y() > area.bottom() + line + 7 + self._names_height
        if position.x() < area.left():
            return "y", position.x() < area.left() - self._ticks_width
        return None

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
        old, palette, pixel_ratio = self._items[group], self.colours, self.devicePixelRatioF()
        new = self._items[group] = {}
        for order, layer in enumerate(layers, 10_000 if group == "overlay" else 0):
            fields = (id(v) if isinstance(v, np.ndarray) else v for v in vars(layer).values())
            appearance = (
                order,
                type(layer),
                *fields,
                self.across,
                self.up,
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
        if chart.upright:
            # The names and brackets need the width, which in turn needs the height: hence a guess.
            above, below = self._arrange_groups(chart, self.width() - 6 * line, size)
            top, height = top + above, max(height - above - below, 10)
        else:
            self._slanted, self._names_height = False, 0.0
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
        if not chart.upright:
            right += round(self._stack_brackets(chart, height))
        width = max(self.width() - left - right, 10)
        if chart.upright:
            # A few groups are lost on the width of a screen.
            narrow = min(
                width, max(_WIDEST_GROUP * line * (self.across.high - self.across.low), height)
            )
            left, width = left + (width - narrow) / 2, narrow
        if chart.equal_aspect:
            ratio = (self.across.high - self.across.low) / (self.up.high - self.up.low)
            fitted = min(width, height * ratio)
            left, top = left + (width - fitted) / 2, top + (height - fitted / ratio) / 2
            width, height = fitted, fitted / ratio
        length = (
            self._groups_width(chart, self.width() - 6 * line) if chart.upright else width
        ) / size
        across = ticks_for(chart.x, self.across.low, self.across.high, length, across=True)
        across, up = ([(at, isolated(text)) for at, text in ticks] for ticks in (across, up))
        self._ticks = (across, up)
        self.box.setGeometry(left, top, width, height)

    def _groups_width(self, chart: Chart, room: float) -> float:
        """About the width of an upright plot of groups."""
        line = self.fontMetrics().height()
        room -= 4 * line if chart.right else 0
        return max(min(room, _WIDEST_GROUP * line * (self.across.high - self.across.low)), 10)

    def _arrange_groups(self, chart: Chart, room: float, size: float) -> tuple[float, float]:
        """The further height that an upright plot needs: for brackets above and names below."""
        metrics, width = self.fontMetrics(), self._groups_width(chart, room)
        names = ticks_for(chart.x, self.across.low, self.across.high, width / size, across=True)
        self._slanted = are_slanted(chart.x, width / size)
        if self._slanted:
            longest = max((metrics.horizontalAdvance(text) for _, text in names), default=0)
            self._names_height = _SLANT * longest
        else:
            breaks = max((text.count("\n") for _, text in names), default=0)
            self._names_height = breaks * metrics.height()
        if chart.x.sections:
            self._names_height += metrics.height() + _GAP
        return self._stack_brackets(chart, width), self._names_height

    def _stack_brackets(self, chart: Chart, length: float) -> float:
        """Set each bracket's level along an axis of this length, and return their depth."""
        metrics, scale = self.fontMetrics(), self.across if chart.upright else self.up
        unit = length / (scale.high - scale.low)
        self._bracket_levels = stack(
            [(each.start * unit, each.end * unit) for each in chart.brackets],
            [metrics.horizontalAdvance(each.text) for each in chart.brackets],
            _BRACKET_GAP,
        )
        return (1 + max(self._bracket_levels, default=-1)) * LEVEL_HEIGHT * 0.8 * metrics.height()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if getattr(self, "chart", None) is not None:
            self._arrange(self.chart)  # type: ignore[arg-type]

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawBackground(painter, exposed)
        if self.chart and self.chart.x.visible and self.options.grid:
            area = self.box.geometry()
            painter.setPen(colour("grid"))
            for value, _ in self._ticks[0]:
                x = self.pixel_of(value, self.up.low).x()
                painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            for value, _ in self._ticks[1]:
                y = self.pixel_of(self.across.low, value).y()
                painter.drawLine(QLineF(area.left(), y, area.right(), y))

    def drawForeground(self, painter: QPainter, _: object) -> None:
        """Paint axes and notes. pyqtgraph's are slower, and read users' text as HTML."""
        if self.chart is not None:
            painter.setFont(self.font())
            if self.chart.x.visible:
                self._paint_axes(painter)
                self._paint_sections(painter, self.chart)
                self._paint_titles(painter, self.chart)
            if self.chart.right:
                self._paint_right_axis(painter)
            self._paint_brackets(painter, self.chart)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_notes(painter, self.chart)
            if self.hasFocus() and self.window().testAttribute(_KEYBOARD_IN_USE):
                painter.setPen(colour("accent"))
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint_axes(self, painter: QPainter) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), self.colours
        left, bottom = area.left(), area.bottom()
        lines = [QLineF(left, area.top(), left, bottom), QLineF(left, bottom, area.right(), bottom)]
        across, up = self._ticks
        painter.setPen(colour("muted"))
        for (_, text), unit in zip(
            across, self.across.to_unit([v for v, _ in across]), strict=True
        ):
            x = left + unit * area.width()
            lines.append(QLineF(x, bottom, x, bottom + _TICK))
            self._paint_tick_text(painter, QPointF(x, bottom + _TICK + 2), text)
        for (_, text), unit in zip(up, self.up.to_unit([v for v, _ in up]), strict=True):
            y, width = bottom - unit * area.height(), metrics.horizontalAdvance(text)
            lines.append(QLineF(left - _TICK, y, left, y))
            painter.drawText(QPointF(left - _TICK - 3 - width, y + metrics.capHeight() / 2), text)
        painter.setPen(QColor(palette.colour("muted")))
        painter.drawLines(lines)

    def _paint_tick_text(self, painter: QPainter, top: QPointF, text: str) -> None:
        metrics = QFontMetricsF(self.font())
        if self._slanted:
            painter.save()
            painter.translate(top)
            painter.rotate(-45)
            painter.drawText(QPointF(-metrics.horizontalAdvance(text), metrics.capHeight()), text)
            painter.restore()
            return
        for index, line in enumerate(text.split("\n")):
            width = metrics.horizontalAdvance(line)
            start = min(top.x() - width / 2, self.width() - width - 1)
            baseline = top.y() + metrics.ascent() + index * metrics.height()
            painter.drawText(QPointF(start, baseline), line)

    def _paint_sections(self, painter: QPainter, chart: Chart) -> None:
        metrics = QFontMetricsF(self.font())
        y = self.box.geometry().bottom() + _TICK + self._names_height
        painter.setPen(colour("muted"))
        for each in chart.x.sections:
            ends = each.start - SECTION_OVERHANG, each.end + SECTION_OVERHANG
            left, right = (self.pixel_of(end, self.up.low).x() for end in ends)
            painter.drawLine(QLineF(left, y, right, y))
            start = (left + right - metrics.horizontalAdvance(each.text)) / 2
            painter.drawText(QPointF(start, y + 2 + metrics.ascent()), each.text)

    def _paint_brackets(self, painter: QPainter, chart: Chart) -> None:
        area, metrics = self.box.geometry(), QFontMetricsF(self.font())
        size, scale = 0.8 * metrics.height(), self.across if chart.upright else self.up
        painter.save()
        painter.setPen(QColor(self.colours.colour("text")))
        # From here on, x runs along the groups and y towards the plot.
        painter.translate(area.topLeft() if chart.upright else area.topRight())
        painter.rotate(0 if chart.upright else 90)
        for bracket, level in zip(chart.brackets, self._bracket_levels, strict=True):
            shares = scale.to_unit([bracket.start, bracket.end])
            if shares.min() < 0 or shares.max() > 1:
                continue
            start, end = np.sort(
                shares * area.width() if chart.upright else (1 - shares) * area.height()
            )
            start, end = start + _BRACKET_GAP / 4, end - _BRACKET_GAP / 4
            y = -(level * LEVEL_HEIGHT + 2 * LEG) * size
            corners = (start, y + LEG * size), (start, y), (end, y), (end, y + LEG * size)
            painter.drawPolyline([QPointF(*corner) for corner in corners])
            left = (start + end - metrics.horizontalAdvance(bracket.text)) / 2
            painter.drawText(QPointF(left, y - 0.3 * size), bracket.text)
        painter.restore()

    def _paint_right_axis(self, painter: QPainter) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), self.colours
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
        painter.setPen(QColor(self.colours.colour("text")))
        line = metrics.height()
        if self.compact:
            painter.drawText(QPointF(area.right() + line / 2, area.bottom() + 3), "ζ")
            return
        left = area.left() - self._ticks_width - 6
        below = area.bottom() + 2 * line + 4 + self._names_height
        right_ticks = (metrics.horizontalAdvance(text) for _, text in self._right_ticks)
        right = area.right() + max(right_ticks, default=0) + line + 2 * _TICK
        for text, room, centre, (x, y), angle in (
            (chart.x.label, self.width(), area.center().x(), (0, below), 0),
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
                (right, self.height()),
                -90,
            ),
        ):
            text = metrics.elidedText(
                isolated(" ".join(text.split())), Qt.TextElideMode.ElideRight, room - 4
            )
            length = metrics.horizontalAdvance(text)
            painter.save()
            painter.translate(x, y)
            painter.rotate(angle)
            painter.drawText(QPointF(min(max(centre - length / 2, 2), room - length - 2), 0), text)
            painter.restore()

    def _paint_notes(self, painter: QPainter, chart: Chart) -> None:
        area, metrics, palette = self.box.geometry(), QFontMetricsF(self.font()), self.colours
        notes = [layer for layer in chart.layers if isinstance(layer, Note)]
        for note in notes:
            if note.centred and area.contains(centre := self.pixel_of(note.x, note.y)):
                painter.setPen(QColor(palette.colour(note.ink)))
                offset = QPointF(-metrics.horizontalAdvance(note.text) / 2, metrics.capHeight() / 2)
                painter.drawText(centre + offset, note.text)
        notes = [note for note in notes if not note.centred]
        anchors = [self.pixel_of(note.x, note.y) for note in notes]
        spots = _place_notes(
            tuple((anchor.x() - area.left(), area.bottom() - anchor.y()) for anchor in anchors),
            tuple((metrics.horizontalAdvance(note.text), metrics.height()) for note in notes),
            (area.width(), area.height()),
            _GAP,
            tuple(self.pixel_of(x, self.up.low).x() - area.left() for x in marked_values(chart)),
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
