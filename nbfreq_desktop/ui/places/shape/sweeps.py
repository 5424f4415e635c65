"""The plots against ζ. Dragging in any of them moves ζ."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.figures import MORE_SWEEPS, PATHS, PG
from nbfreq_desktop.topics.shape.sweeps import metric_chart, paths_chart, pg_chart
from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import row
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder

_HOW = "Click or drag in this plot to try another link range ζ."
_TABS = {"mode": "Mode", "homogeneity": "Homogeneity", "giant_density": "Density"}
#: Paths take a pass over the distinct values at every ζ. With more values than this, that would
#: slow everything else for many seconds, so it waits until the user asks.
_MOST_SWEPT_UNASKED = 2_000_000


def _sweep_if_quick(analysis: Analysis, progress: Progress) -> None:
    distinct, _ = analysis.result.sample.scaled.pooled
    if len(distinct) <= _MOST_SWEPT_UNASKED:
        analysis.sweep(progress)


def _small(document: Document, recipe: Recipe) -> FigureView:
    view = FigureView(document, recipe)
    view.pin_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
    view.format_button.hide()  # a double click or the menu opens the pane; the card has no room
    return view


class SweepPlots(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.pg, self.paths = _small(document, PG), _small(document, PATHS)
        self.more: dict[str, FigureView] = {}
        self.tabs = QTabWidget(tabBarAutoHide=True, documentMode=True)
        # It would hand the focus to its bar even while that is hidden, and Tab would stick there.
        self.tabs.setFocusProxy(None)  # type: ignore[arg-type]
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBar().setAccessibleName("Plots against ζ")
        self.tabs.addTab(self.paths, "Paths")
        self.tabs.currentChanged.connect(self._draw)
        self.later = ContentOrPlaceholder(self.tabs)
        layout = row()
        layout.addWidget(self.pg, 1)
        layout.addWidget(self.later, 1)
        self.setLayout(layout)
        self.setMinimumHeight(9 * self.fontMetrics().height())
        for view in (self.pg, self.paths):
            view.plot.setStatusTip(_HOW)
            view.plot.compact = True
        self._swept: object = None
        self._runner = TaskRunner(self)
        self._runner.cancelled.connect(
            lambda: self.later.notify(CANCELLED, "Start again", self._sweep)
        )
        document.edited.connect(self._follow_edit)
        document.analysed.connect(self._follow_analysis)

    def _follow_edit(self) -> None:
        wanted = self.document.setup.view.more_sweeps
        if wanted and not self.more:
            for key, recipe in MORE_SWEEPS.items():
                self.more[key] = _small(self.document, recipe)
                self.more[key].plot.setStatusTip(_HOW)
                self.more[key].plot.compact = True
        if wanted != (self.tabs.count() > 1):
            for key, view in self.more.items():
                if wanted:
                    self.tabs.addTab(view, _TABS[key])
                else:
                    self.tabs.removeTab(1)
            self.tabs.setCurrentIndex(int(wanted))
        if self.document.same_series:
            self._draw()
        else:
            self._runner.discard()
            self._swept = None

    def _follow_analysis(self) -> None:
        analysis = self.document.analysis
        if analysis is not None and analysis.selected is not self._swept:
            self._swept = analysis.selected
            self._sweep(_sweep_if_quick)
            self._draw()

    def _sweep(self, sweep: Callable[[Analysis, Progress], object] = Analysis.sweep) -> None:
        if (analysis := self.document.analysis) is not None:
            self.later.notify("Measuring path lengths across the sweep…")
            self._runner.run(
                "Sweeping ζ",
                partial(sweep, analysis),
                self._draw_or_offer,
                self.later.notify,
                self.document.large,
            )

    def _draw_or_offer(self, _: object) -> None:
        if (analysis := self.document.analysis) and analysis.finished_sweep is None:
            self.later.notify(
                "With so many values, path lengths take a while.", "Measure paths", self._sweep
            )
        self._draw()

    def _draw(self, _: object = None) -> None:
        analysis, zeta = self.document.analysis, self.document.setup.settings.zeta
        if analysis is None:
            return
        self.pg.show_chart(pg_chart(analysis, zeta))
        if (metrics := analysis.finished_sweep) is not None:
            self.later.reveal()
            if self.tabs.currentWidget() is self.paths:
                self.paths.show_chart(paths_chart(analysis, zeta, metrics))
            for key, view in self.more.items():
                if self.tabs.currentWidget() is view:
                    view.show_chart(metric_chart(analysis, zeta, metrics, key))
