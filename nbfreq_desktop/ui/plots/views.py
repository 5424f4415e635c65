"""Plots with their legends and captions, tied to the document's selection, ζ and export."""

import html
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QMenu

from nbfreq_desktop.charts import styling
from nbfreq_desktop.charts.model import Chart, Figure, Layer, Line, Points, VerticalLine
from nbfreq_desktop.charts.palette import Palette
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.pins import can_pin
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.plots.plot import HoverText, Plot
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import boxed, column, pin_button, row, styled, tool_button
from nbfreq_desktop.ui.widgets.text import SMALL, heading, plain_label, scale_font
from nbfreq_desktop.ui.widgets.theme import is_dark
from nbfreq_desktop.wording import isolated

_POINT_GLYPHS = {"circle": "●", "cross": "✕", "diamond": "◆", "square": "■", "triangle": "▲"}
_LINE_GLYPHS = {"solid": "━", "dashed": "╍", "dotted": "┅", "dashdot": "╸·"}
_VERTICAL_GLYPHS = {"solid": "┃", "dashed": "╏", "dotted": "┋", "dashdot": "╏"}


def _legend_html(layers: Sequence[Layer], palette: Palette, stacked: bool) -> str:
    entries = []
    for layer in layers:
        glyph = "▇"
        if isinstance(layer, Points):
            glyph = _POINT_GLYPHS[layer.symbol]
        elif isinstance(layer, Line | VerticalLine):
            glyph = (_LINE_GLYPHS if isinstance(layer, Line) else _VERTICAL_GLYPHS)[layer.dash]
        alpha = int(255 * min(1, 1.5 * getattr(layer, "opacity", 1)))
        colour = f"#{alpha:02x}{palette.colour(layer.ink)[1:]}"
        name = html.escape(isolated(layer.name)).replace(" ", "&nbsp;")
        entries.append(f'<span style="color:{colour}">{glyph}</span>&nbsp;{name}')
    return ("<br>" if stacked else "&nbsp;&nbsp; ").join(entries)


class FigureView(QFrame):
    """A card that shows one figure, in the format that the user has given it.

    Attributes
    ----------
    figure
        What is on show, before the user's styling. None until there is something.
    plot, plots
        The first, and often only, panel; and all of them.
    """

    #: The index of a panel, and the value under the pointer.
    clicked = Signal(int, float, float)

    def __init__(self, document: Document, recipe: Recipe) -> None:
        super().__init__()
        self.document, self.recipe = document, recipe
        self.figure: Figure | None = None
        self._given: Figure | None = None
        self._styled: Figure | None = None
        self._format: tuple[FigureOptions, FigureEdits] = FigureOptions(), FigureEdits()
        self._built_with, self._problem = FigureEdits(), ""
        self._builder = TaskRunner(self)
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
        self._menu.addAction("Format…", lambda: document.format_requested.emit(self, "title"))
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
        self.format_button = tool_button(
            "Format",
            "Format this figure: titles, axes, colours and layers.",
            lambda: document.format_requested.emit(self, ""),
            icon="format",
        )
        self.format_button.setAccessibleName(f"Format the figure {recipe.title}")
        self.title.installEventFilter(self)
        self.title.setMinimumWidth(1)
        self.header = row(
            self.title, None, self._reset, self.format_button, self.pin_button, self.export_button
        )
        if not can_pin(recipe):
            self.pin_button.hide()
        self.header.setSpacing(4)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._beside_plots = row(self._grid)
        self._beside_plots.setStretch(0, 1)
        layout = self._layout = column(self.header, self.legend)
        layout.setContentsMargins(12, 5, 6, 6)
        layout.addLayout(self._beside_plots, 1)
        layout.addWidget(self.caption)
        layout.setSpacing(1)
        self.setLayout(layout)
        styled(self, "card")
        self._next_panel = 0
        self._panel_timer = QTimer(self, singleShot=True, interval=0)
        self._panel_timer.timeout.connect(self._show_next_panel)
        self.plot = self._add_plot()
        document.selected.connect(self._highlight_selection)
        document.edited.connect(self._follow_format)

    def _request(self, request: SignalInstance) -> None:
        """Emit one of the document's requests, with this figure's recipe and zoom."""
        zoom = self.plot.zoom if self.figure and len(self.figure.panels) == 1 else (None, None)
        request.emit(
            self.recipe, zoom[::-1] if self.plot.chart and self.plot.chart.upright else zoom
        )

    def _add_plot(self) -> Plot:
        plot, title, index = Plot(), plain_label(), len(self.plots)
        plot.setAccessibleName(self.recipe.title)
        plot.hint_of_row = self._hover_text
        plot.zeta_dragged.connect(self.document.set_zeta)
        plot.rows_selected.connect(self.document.select)
        plot.clicked.connect(lambda x, y: self.clicked.emit(index, x, y))
        plot.axis_activated.connect(partial(self._format_axis, plot))
        plot.zoomed.connect(self._update_legend_and_caption)
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        cell = column(title)
        cell.addWidget(plot, 1)
        cell.setSpacing(0)
        self._grid.addWidget(boxed(cell), 0, index)
        self.plots.append(plot)
        self._titles.append(title)
        return plot

    def _format_axis(self, plot: Plot, which: str, on_title: bool) -> None:
        if plot.chart is not None:
            named = on_title or getattr(plot.chart, which).ticks is not None
            option = f"{plot.chart.drawn_axis(which)}_{'label' if named else 'limits'}"
            self.document.format_requested.emit(self, option)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.MouseButtonDblClick:
            return False
        self.document.format_requested.emit(self, "title")
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_format()
        self.document.figure_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.figure_changed.emit()

    def show_chart(self, chart: Chart) -> None:
        """Show a chart that was made for the range and scale that the user has set."""
        self._built_with = self.recipe.edits_to_build(self.document.setup)
        self._draw_figure(self._figure_of(chart))

    def show_figure(self, figure: Figure) -> None:
        """Show a figure that was built without the user's edits."""
        self._given = figure
        self.rebuild()

    def rebuild(self) -> None:
        """Draw the figure, built anew if the user has set options that change how it is built."""
        recipe, session = self.recipe, self.document.session
        self._built_with = recipe.edits_to_build(session.setup)
        if self._given is None:
            return
        if self._built_with == FigureEdits():
            self._builder.discard()
            self._draw_figure(self._given)
        else:
            failed = partial(self._draw_figure, self._given)
            self._builder.run("", partial(recipe.build, session), self._draw_figure, failed)

    def _follow_format(self) -> None:
        setup = self.document.setup
        if self.figure is None or not self.isVisible():
            return
        # The figure on show may be of the last column, and is about to be replaced.
        if self.figure.slot != self.recipe.slot(setup):
            return
        if self.recipe.edits_to_build(setup) != self._built_with:
            self.rebuild()
        elif self._format != (replace(setup.figures, edits={}), self.recipe.edits(setup)):
            self._draw_figure(self.figure)

    def _figure_of(self, chart: Chart) -> Figure:
        slot = self.recipe.slot(self.document.setup)
        return Figure(self.recipe.key, self.recipe.title, [chart], slot=slot)

    def styled_chart(self, chart: Chart) -> Chart:
        """A chart of this figure in the user's format."""
        return self._with_format(self._figure_of(chart))[0].panels[0]

    def _with_format(self, figure: Figure) -> tuple[Figure, str]:
        """The figure in the user's format, and what is wrong if its limits had to be ignored."""
        options, edits = self._format
        try:
            return styling.styled(figure, replace(options, edits={figure.slot: edits}), False), ""
        except UserError as refusal:
            edits = replace(edits, x_limits=(None, None), y_limits=(None, None))
            options = replace(options, edits={figure.slot: edits})
            return styling.styled(figure, options, False), str(refusal)

    def _take_format(self) -> None:
        """Read the figure's format from the study, and apply what lies outside the plots."""
        setup, (old_options, old) = self.document.setup, self._format
        self._format = options, edits = replace(setup.figures, edits={}), self.recipe.edits(setup)
        if edits.title != old.title:
            self.title.setText(edits.title or self.recipe.title)
        if (edits.x_limits, edits.y_limits) != (old.x_limits, old.y_limits):
            for plot in self.plots:
                plot.zoom = (None, None)
        if options.legend != old_options.legend:
            self.legend.setWordWrap(options.legend != "right")
            self.legend.setMinimumWidth(0 if options.legend == "right" else 1)
            if options.legend == "right":
                self._beside_plots.addWidget(self.legend, 0, Qt.AlignmentFlag.AlignTop)
            else:
                self._layout.insertWidget(1, self.legend)

    def _draw_figure(self, figure: Figure, problem: str = "") -> None:
        first = self.figure is None
        self._take_format()
        self._styled, refusal = self._with_format(figure)
        self.figure, self._next_panel, self._problem = figure, 0, problem or refusal
        for plot in self.plots[len(figure.panels) :]:
            plot.parentWidget().hide()
        self._show_next_panel()
        zoom = self.document.viewpoint.zooms.get(self.recipe.slot(self.document.setup))
        if first and zoom and all(ends is None or ends[0] < ends[1] for ends in zoom):
            self.plot.set_zoom(*zoom)
        self._update_legend_and_caption()
        self.document.figure_changed.emit()

    def _show_next_panel(self) -> None:
        """Draw one panel for each turn of the event loop, so that a large grid does not freeze."""
        figure, index = self._styled, self._next_panel
        if figure is None or index >= len(figure.panels):
            return
        plot = self.plots[index] if index < len(self.plots) else self._add_plot()
        cell, place = plot.parentWidget(), divmod(index, figure.columns)
        if self._grid.getItemPosition(self._grid.indexOf(cell))[:2] != place:  # type: ignore[index]
            self._grid.addWidget(cell, *place)
        cell.show()
        self._titles[index].setText(figure.panels[index].title)
        self._titles[index].setVisible(bool(figure.panels[index].title))
        plot.set_style(self._format[0], self._format[1].points)
        plot.show_chart(figure.labelled(index))
        self._highlight_selection_in(plot)
        self._next_panel += 1
        if self._next_panel < len(figure.panels):
            self._panel_timer.start()

    def _update_legend_and_caption(self) -> None:
        """Describe what is drawn now, which zooming may have changed, and record the zoom."""
        figure, options = self._styled, self._format[0]
        if figure is None:
            return
        if len(figure.panels) == 1 and self.plot.chart is not None:
            figure = Figure(figure.key, figure.title, [self.plot.chart])
        legend = figure.legend if options.legend else []
        if self.plot.compact:
            # The slider beside the plot already names the line that it moves.
            legend = [
                each for each in legend if not (isinstance(each, VerticalLine) and each.handle)
            ]
        palette = styling.palette_of(options, is_dark())
        self.legend.setText(_legend_html(legend, palette, options.legend == "right"))
        self.legend.setVisible(bool(legend))
        zoomed = any(plot.zoom != (None, None) for plot in self.plots)
        # The count of what lies outside holds only for the view that it was made for.
        if zoomed and self.plot.resample is None:
            figure = replace(figure, panels=[replace(each, outside="") for each in figure.panels])
        self.caption.setText(self._problem or figure.caption)
        self.caption.setVisible(bool(self.caption.text()))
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
