"""Plots with their legends and captions, tied to the document's selection, ζ and export."""

import html
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QMenu

from nbfreq_desktop.charts.model import Chart, Figure, Layer, Line, Points, VerticalLine
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.pins import can_pin
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.plots.plot import HoverText, Plot
from nbfreq_desktop.ui.widgets.controls import boxed, column, pin_button, row, styled, tool_button
from nbfreq_desktop.ui.widgets.text import SMALL, heading, plain_label, scale_font
from nbfreq_desktop.ui.widgets.theme import chart_palette

_POINT_GLYPHS = {"circle": "●", "cross": "✕", "diamond": "◆", "square": "■", "triangle": "▲"}
_LINE_GLYPHS = {"solid": "━", "dashed": "╍", "dotted": "┅", "dashdot": "╸·"}
_VERTICAL_GLYPHS = {"solid": "┃", "dashed": "╏", "dotted": "┋", "dashdot": "╏"}


def _legend_html(layers: Sequence[Layer]) -> str:
    entries = []
    for layer in layers:
        glyph = "▇"
        if isinstance(layer, Points):
            glyph = _POINT_GLYPHS[layer.symbol]
        elif isinstance(layer, Line | VerticalLine):
            glyph = (_LINE_GLYPHS if isinstance(layer, Line) else _VERTICAL_GLYPHS)[layer.dash]
        alpha = int(255 * min(1, 1.5 * getattr(layer, "opacity", 1)))
        colour = f"#{alpha:02x}{chart_palette().colour(layer.ink)[1:]}"
        name = html.escape(layer.name).replace(" ", "&nbsp;")
        entries.append(f'<span style="color:{colour}">{glyph}</span>&nbsp;{name}')
    return "&nbsp;&nbsp; ".join(entries)


class FigureView(QFrame):
    """A card that shows one figure. `plot` is its first, and often only, panel."""

    #: The index of a panel, and the value under the pointer.
    clicked = Signal(int, float, float)

    def __init__(self, document: Document, recipe: Recipe) -> None:
        super().__init__()
        self.document, self.recipe = document, recipe
        self.figure: Figure | None = None
        self.plots: list[Plot] = []
        self._titles: list[QLabel] = []
        self.title, self.caption = heading(recipe.title), plain_label(muted=True)
        self.legend = QLabel()
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        scale_font(self.legend, SMALL)
        scale_font(self.caption, SMALL)
        self.legend.setWordWrap(True)
        self.legend.setMinimumWidth(1)
        self._menu = QMenu(self)
        self._menu.addAction("Export figure…", lambda: self._request(document.export_requested))
        self._menu.addAction("Copy figure", lambda: self._request(document.copy_requested))
        self._menu.addAction("Reset zoom", self.reset_zoom)
        self._reset = tool_button("Reset zoom", "Show the first view again", self.reset_zoom)
        self._reset.hide()
        self.export_button = tool_button(
            "",
            "Save or copy this figure",
            lambda: self._request(document.export_requested),
            icon="export",
        )
        self.export_button.setAccessibleName(f"Export the figure {recipe.title}")
        self.pin_button = pin_button(recipe.title, lambda: self._request(document.pin_requested))
        self.header = row(self.title, None, self._reset, self.pin_button, self.export_button)
        if not can_pin(recipe):
            self.pin_button.hide()
        self.header.setSpacing(4)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        layout = column(self.header, self.legend)
        layout.setContentsMargins(12, 5, 6, 6)
        layout.addLayout(self._grid, 1)
        layout.addWidget(self.caption)
        layout.setSpacing(1)
        self.setLayout(layout)
        styled(self, "card")
        self._next_panel = 0
        self._panel_timer = QTimer(self, singleShot=True, interval=0)
        self._panel_timer.timeout.connect(self._show_next_panel)
        self.plot = self._add_plot()
        document.selected.connect(self._highlight_selection)

    def _request(self, request: SignalInstance) -> None:
        """Emit one of the document's requests, with this figure's recipe and zoom."""
        zoom = self.plot.zoom if self.figure and len(self.figure.panels) == 1 else (None, None)
        request.emit(self.recipe, zoom)

    def _add_plot(self) -> Plot:
        plot, title, index = Plot(), plain_label(), len(self.plots)
        plot.setAccessibleName(self.recipe.title)
        plot.hint_of_row = self._hover_text
        plot.zeta_dragged.connect(self.document.set_zeta)
        plot.rows_selected.connect(self.document.select)
        plot.clicked.connect(lambda x, y: self.clicked.emit(index, x, y))
        plot.zoomed.connect(self._update_legend_and_caption)
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        cell = column(title)
        cell.addWidget(plot, 1)
        cell.setSpacing(0)
        self._grid.addWidget(boxed(cell), 0, index)
        self.plots.append(plot)
        self._titles.append(title)
        return plot

    def show_chart(self, chart: Chart) -> None:
        self.show_figure(Figure(self.recipe.key, self.recipe.title, [chart]))

    def show_figure(self, figure: Figure) -> None:
        first = self.figure is None
        self.figure, self._next_panel = figure, 0
        for plot in self.plots[len(figure.panels) :]:
            plot.parentWidget().hide()
        self._show_next_panel()
        zoom = self.document.viewpoint.zooms.get(self.recipe.slot(self.document.setup))
        if first and zoom and all(ends is None or ends[0] < ends[1] for ends in zoom):
            self.plot.set_zoom(*zoom)
        self._update_legend_and_caption()

    def _show_next_panel(self) -> None:
        """Draw one panel for each turn of the event loop, so that a large grid does not freeze."""
        figure, index = self.figure, self._next_panel
        if figure is None or index >= len(figure.panels):
            return
        plot = self.plots[index] if index < len(self.plots) else self._add_plot()
        cell, place = plot.parentWidget(), divmod(index, figure.columns)
        if self._grid.getItemPosition(self._grid.indexOf(cell))[:2] != place:  # type: ignore[index]
            self._grid.addWidget(cell, *place)
        cell.show()
        self._titles[index].setText(figure.panels[index].title)
        self._titles[index].setVisible(bool(figure.panels[index].title))
        plot.show_chart(figure.labelled(index))
        self._highlight_selection_in(plot)
        self._next_panel += 1
        if self._next_panel < len(figure.panels):
            self._panel_timer.start()

    def _update_legend_and_caption(self) -> None:
        """Describe what is drawn now, which zooming may have changed, and record the zoom."""
        figure = self.figure
        if figure is None:
            return
        if len(figure.panels) == 1 and self.plot.chart is not None:
            figure = Figure(figure.key, figure.title, [self.plot.chart])
        legend = figure.legend
        if self.plot.compact:
            # The slider beside the plot already names the line that it moves.
            legend = [
                each for each in legend if not (isinstance(each, VerticalLine) and each.handle)
            ]
        self.legend.setText(_legend_html(legend))
        self.legend.setVisible(bool(legend))
        zoomed = any(plot.zoom != (None, None) for plot in self.plots)
        # The count of what lies outside holds only for the view that it was made for.
        if zoomed and self.plot.resample is None:
            figure = replace(figure, panels=[replace(each, outside="") for each in figure.panels])
        self.caption.setText(figure.caption)
        self.caption.setVisible(bool(figure.caption))
        self._reset.setVisible(zoomed)
        zooms, slot = self.document.viewpoint.zooms, self.recipe.slot(self.document.setup)
        if self.plot.zoom == (None, None):
            zooms.pop(slot, None)
        else:
            zooms[slot] = self.plot.zoom

    def reset_zoom(self) -> None:
        for plot in self.plots:
            if plot.zoom != (None, None):
                plot.set_zoom()

    def _hover_text(self, table_row: int, x: float, y: float) -> HoverText:
        table, label = self.document.study.table, self.document.setup.label
        known = table_row < table.rows
        return HoverText(x, y, row_labels(table, label, np.array([table_row]))[0] if known else "")

    def _highlight_selection(self) -> None:
        for plot in self.plots:
            self._highlight_selection_in(plot)

    def _highlight_selection_in(self, plot: Plot) -> None:
        if plot.resample is not None:
            return
        marks = []
        for layer in plot.row_points:
            chosen = np.isin(np.asarray(layer.rows), self.document.selection, kind="table")
            marks.append(Points(layer.x[chosen], layer.y[chosen], "second", weight=1.7))
        plot.set_overlay(marks)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "figure", None):
            self._update_legend_and_caption()
            for plot in self.plots:
                plot.redraw()
        super().changeEvent(event)
