"""The live NB histogram."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from nbfreq_desktop.charts.model import Chart
from nbfreq_desktop.charts.styling import Limits
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.topics.report.formatting import FormatTarget
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.hover import nearest_row, selection_layer, share_between
from nbfreq_desktop.topics.shape.rotation import plot_positions, rotated_scale
from nbfreq_desktop.ui.document import NO_ROWS, Document
from nbfreq_desktop.ui.plots.plot import HoverText
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import styled, tool_button
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

_SWITCHES = {
    "full_range": "All values, however far out",
    "log_x": "Log scale for the values",
    "log_y": "Log scale for the neighbours",
    "points": "Points instead of a line",
    "rug": "A tick for each value (rug)",
    "centres": "Mean and median",
    "cumulative": "Cumulative share",
    "more_sweeps": "Mode, homogeneity and density against ζ",
}
#: The Format pane sets these. The menu lists one only while an opened study has it switched.
_IN_FORMAT_PANE = ("log_x", "log_y", "rug", "centres")
_HOW = (
    "Point at the curve to see who is there. Drag across it to select rows and see their share. "
    "Scroll to zoom, hold Shift and drag to pan, and double-click to go back."
)


class HistogramView(FigureView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, HISTOGRAM)
        self.title.setToolTip(tooltip(f"Network-based histogram. {_HOW}"))
        menu = QMenu(self)
        self.switches = {name: menu.addAction(text) for name, text in _SWITCHES.items()}
        for name, action in self.switches.items():
            action.setCheckable(True)
            action.triggered.connect(lambda on, name=name: self._switch(name, on))
        show = tool_button("Show ▾", "Choose what the plot shows")
        show.setMenu(menu)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._all = tool_button(
            "Show all values",
            "Some values lie outside this view",
            self.switches["full_range"].trigger,
        )
        self.header.insertWidget(3, show)
        self.header.insertWidget(3, self._all)
        self.share = styled(plain_label(wrap=False), "selection")
        self.share.hide()
        self.share.setToolTip(tooltip("All rows from the lowest selected value to the highest."))
        self.header.insertWidget(1, self.share)
        self.plot.resample, self.plot.hint_at = self._zoomed_chart, self._hint
        self.plot.selects_range = self.plot.wheel_zooms = True
        self.plot.setStatusTip("Drag across the curve to select rows. Scroll to zoom.")
        self.plot.range_selected.connect(document.select_between)
        self.plot.clicked.connect(self._select_near)
        self.plot.zoomed.connect(self._draw_selection)
        self._series: Series | None = None
        self._indexed = False
        self._selected_values = np.empty(0)
        self._indexing, self._marking = TaskRunner(self), TaskRunner(self)
        document.edited.connect(self._preview)
        document.analysed.connect(self._show)
        document.selected.connect(self._find_selection)

    def _switch(self, name: str, on: Any) -> None:
        if name in ("full_range", "log_x", "cumulative"):
            self.plot.zoom = (None, None)
        study = self.document.study.changed_part(ShapeOptions, **{name: on})
        if getattr(HISTOGRAM.edits(study.setup), name, None) is not None:
            study = FormatTarget(HISTOGRAM).changed(study, **{name: None})  # it would overrule this
        self.document.edit("change of view", study)

    def rebuild(self) -> None:
        self.plot.zoom = (None, None)
        self._draw()

    def _framed_analysis(self) -> Analysis | None:
        """The analysis, with the range and the scale that the user has given this figure."""
        if (analysis := self.document.analysis) is None:
            return None
        framed = HISTOGRAM.framed(self.document.session)
        view = replace(
            analysis.setup.view, log_x=framed.setup.view.log_x, log_y=framed.setup.view.log_y
        )
        return replace(analysis, setup=replace(analysis.setup, view=view), x_limits=framed.x_limits)

    def _chart(self, window: Limits | None) -> Chart | None:
        analysis, zeta = self._framed_analysis(), self.document.setup.settings.zeta
        if analysis is None:
            return None
        preview = None if zeta == analysis.setup.settings.zeta else zeta or analysis.selected.zeta
        with suppress(UserError):  # limits that cannot be; the caption says so
            return histogram_chart(analysis, window, preview)
        return histogram_chart(replace(analysis, x_limits=(None, None)), window, preview)

    def _zoomed_chart(self, window: Limits | None) -> Chart | None:
        chart = self._chart(window)
        return chart and self.styled_chart(chart)

    def _preview(self) -> None:
        document = self.document
        for name, action in self.switches.items():
            action.setChecked(on := getattr(document.setup.view, name))
            action.setVisible(name not in _IN_FORMAT_PANE or on != getattr(ShapeOptions(), name))
        if document.same_series and document.analysis and document.large:
            self._draw()

    def _show(self) -> None:
        analysis = self._framed_analysis()
        if analysis is None:
            return
        if self.plot.chart and self.plot.chart.x.log != analysis.log_x:
            self.plot.zoom = (None, None)
        if analysis.series is not self._series:
            self._series, self._indexed = analysis.series, False
            self.plot.zoom = (None, None)
            self._selected_values = np.empty(0)
            self._find_selection()
            self._indexing.run(
                "",
                lambda _: analysis.result.sample.order,
                lambda _: setattr(self, "_indexed", True),
                lambda _: None,
                debounce=self.document.large,
            )
        self._draw()

    def _draw(self) -> None:
        analysis = self.document.analysis
        if analysis and (chart := self._chart(self.plot.zoom[0])):
            self.show_chart(chart)
            self._draw_selection()
            hidden = analysis.result.sample.max > self.plot.across.high or (
                analysis.result.sample.min < self.plot.across.low and not chart.x.log
            )
            hidden = hidden and analysis.result.sample.period is None
            self._all.setVisible(hidden and not analysis.setup.view.full_range)

    def _hint(self, x: float) -> HoverText | None:
        analysis = self._framed_analysis()
        if analysis is None or self.document.pending or not self._indexed:
            return None
        value, height, _, text = nearest_row(analysis, x)
        return HoverText(value, height, text)

    def _select_near(self, x: float, _: float) -> None:
        hint, across = self._hint(x), self.plot.across
        if (
            hint
            and not len(self.document.selection)
            and abs(across.to_unit(hint.x) - across.to_unit(x)) < 0.02
        ):
            self.document.select_between(hint.x, hint.x)
        else:
            self.document.select(NO_ROWS)

    def _find_selection(self) -> None:
        analysis, rows = self.document.analysis, self.document.selection
        if analysis is None or not self.document.same_series:
            return

        def land(values: np.ndarray) -> None:
            self._selected_values = values
            self._draw_selection()

        self._marking.run("", lambda _: analysis.sorted_values_of(rows), land, lambda _: None)

    def _draw_selection(self) -> None:
        document, window = self.document, (self.plot.across.low, self.plot.across.high)
        analysis = None if document.pending else self._framed_analysis()
        values = self._selected_values
        if analysis and len(values):
            self.plot.set_overlay([selection_layer(analysis, values, window)])
            places = (
                np.sort(plot_positions(analysis, values)) if rotated_scale(analysis) else values
            )
            self.share.setText(share_between(analysis, places[0], places[-1]))
        else:
            self.plot.set_overlay([])
            self.share.setText("")
        self.share.setVisible(bool(self.share.text()))
