"""The Time place: whether the values have changed, and when."""

from collections.abc import Callable
from functools import partial

from nbfreq_desktop.charts.model import Chart, Figure, ResultTable, Section
from nbfreq_desktop.charts.styling import Limits
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.topics.time import stretch, trends
from nbfreq_desktop.topics.time.record_plot import RECORD, record_chart
from nbfreq_desktop.topics.time.views import VIEWS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.compare.opening import open_series
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.places.time.content import TimeContent, build_content
from nbfreq_desktop.ui.places.time.controls import TimeControls
from nbfreq_desktop.ui.places.time.stretch import StretchPanel
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.answer import WAITING
from nbfreq_desktop.ui.widgets.controls import boxed, column, row
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.tabs import ViewTabs

_TOO_SHORT = "A stretch needs at least three readings, and must leave three out."


class TimePage(SectionPage):
    """The Time place: its tabs, its answer and their controls."""

    def __init__(self, document: Document) -> None:
        recipes = [recipe for view in VIEWS.values() for recipe in view.figures]
        super().__init__(document, partial(build_content, "record"), recipes)
        self.content, self._editor = TimeContent(""), Editor(document, self)
        self._working_timer.timeout.connect(partial(self.answer.say, WAITING))
        self._runner.cancelled.connect(partial(self.answer.say, ""))
        self.tabs = ViewTabs(document, "time", VIEWS)
        self.tabs.chosen.connect(self._choose_view)
        self.settings = TimeControls(document, self._make_column)
        self.stretch = StretchPanel(
            document, partial(self._apply, "filter", stretch.filter_to_stretch)
        )
        self._stack.removeWidget(self.answer)
        self._stack.insertWidget(0, boxed(column()))
        beside = row(self.body, self.stretch)
        beside.setStretch(0, 2)
        beside.setStretch(1, 1)
        self._layout.addLayout(beside, 1)
        self.set_controls(column(row(self.tabs, None), self.answer, self.settings))
        self._offer_tabs()
        self._choose_view()

    def _choose_view(self) -> None:
        self.build = partial(build_content, self.tabs.current)
        self.refresh(again=True)

    def _offer_tabs(self) -> None:
        for view in VIEWS:
            self.tabs.offer(view, view in (*self.content.views, self.tabs.current))

    def follow_setup(self) -> None:
        self.settings.follow(self.tabs.current, self.content)
        if self.tabs.current != "record" or self.document.setup.timing.stretch is None:
            self.stretch.hide()

    def show_text(self, section: Section) -> None:
        self.answer.say(section.headline, section.explanation)

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        figures = [each for each in section.figures if each.key != stretch.STRETCH.key]
        return [*figures, *section.tables]

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, TimeContent)
        self.content = section
        self._offer_tabs()
        self.follow_setup()
        shape = next((each for each in section.figures if each.key == stretch.STRETCH.key), None)
        self.stretch.show_stretch(shape, section.stretch_text)

    def _show(self, section: Section) -> None:
        super()._show(section)
        if self.content.problem:
            self.body.notify(self.content.problem)
        elif (view := self.figures.get(RECORD.key)) and view.isVisible() and view.plot.zoom[0]:
            view.plot.set_zoom(*view.plot.zoom)

    def show_problem(self, problem: str) -> None:
        self.answer.say("")
        self.stretch.hide()
        self.body.notify(problem)

    # The record

    def _zoomed_chart(self, view: FigureView, window: Limits | None) -> Chart | None:
        if (session := self.content.session) is None or self._runner.busy:
            return view.plot.chart
        limits = window or RECORD.edits(self.document.setup).x_limits
        return view.styled_chart(record_chart(session, limits))

    def _choose_stretch(self, first: float, last: float) -> None:
        if self.content.readings is None:
            return
        if (chosen := stretch.snapped(self.content.readings, (first, last))) is None:
            self.document.refused.emit(_TOO_SHORT)
        else:
            self.document.change_part("choice of stretch", TimeOptions, stretch=chosen)

    def _apply(
        self,
        name: str,
        edit: Callable[[Session, Progress], Study],
        done: Callable[[], object] | None = None,
    ) -> None:
        session = self.document.session
        self._editor.apply(
            name,
            lambda study, progress: edit(session.on(study), progress),
            self.document.refused.emit,
            done,
        )

    def _make_column(self) -> None:
        self._apply("new column", stretch.group_by_stretches, partial(self.document.go, "compare"))

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe is RECORD:
            view.plot.resample, view.plot.selects_range = partial(self._zoomed_chart, view), True
            view.plot.setStatusTip("Drag across a stretch to see its shape. Ctrl+scroll zooms.")
            view.plot.range_selected.connect(self._choose_stretch)
        elif view.recipe in (trends.TRENDS, trends.NETWORK):
            view.setStatusTip("Click a series to open it in full.")
            view.clicked.connect(self._open_clicked)

    # The series of a panel

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        if key in ("series", "series-peaks"):
            view.setStatusTip("Double-click a series to open it in full.")
            view.activated.connect(
                lambda index: self._open(str(view.table_model.value(index.row(), 0)))
            )

    def _open_clicked(self, panel: int, x: float, y: float) -> None:
        comparison = self.content.comparison
        if comparison and not self.busy and (compared := trends.series_at(comparison, x, y)):
            self._open(compared.series.name)

    def _open(self, name: str) -> None:
        comparison, study = self.content.comparison, self.document.study
        if comparison is None or name not in comparison.names:
            return
        if comparison.factors != study.setup.comparing.factors:  # Time grouped them by itself
            by, second = (*comparison.factors, None)[:2]
            self.document.edit(
                "choice of groups", edits.split_again(edits.compare_by(study, by), second)
            )
        open_series(self.document, comparison, name)
