"""The Time place: whether the values have changed, and when."""

from dataclasses import dataclass
from functools import partial

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare, is_compared
from nbfreq_desktop.topics.compare.results.paths import naming_column
from nbfreq_desktop.topics.time import trends
from nbfreq_desktop.topics.time.views import VIEWS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.compare.choosing import choose_followed
from nbfreq_desktop.ui.places.compare.opening import open_series
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.controls import boxed, column, row, tool_button
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.tabs import ViewTabs


@dataclass(frozen=True, eq=False)
class TimeContent(Section):
    """A section, with what the rest of the page needs."""

    comparison: Comparison | None = None
    #: The column that names a row in every series.
    label: str | None = None


def _build(view: str, session: Session, progress: Progress) -> TimeContent:
    if not is_compared(session.study):
        raise UserError("Choose a column of years or dates under “Group by”.")
    section, comparison = VIEWS[view].section(session, progress), compare(session)
    label = naming_column(comparison, session.setup)
    return TimeContent(**vars(section), comparison=comparison, label=label)


class TimePage(SectionPage):
    """The Time place: its answer, its tabs and their controls."""

    def __init__(self, document: Document) -> None:
        recipes = [recipe for view in VIEWS.values() for recipe in view.figures]
        super().__init__(document, partial(_build, "trends"), recipes)
        self._content = TimeContent("")
        self.tabs = ViewTabs(document, "time", VIEWS)
        self.tabs.chosen.connect(self._choose_view)
        self.follow = tool_button(
            "Follow rows…",
            "Mark chosen rows in every view.",
            lambda: choose_followed(document, self, self._content.label),
        )
        self._stack.removeWidget(self.answer)
        self._stack.insertWidget(0, boxed(column()))
        self.set_controls(column(self.answer, row(self.tabs, None, self.follow)))
        self._choose_view()

    def _choose_view(self) -> None:
        self.build = partial(_build, self.tabs.current)
        self.refresh(again=True)

    def show_text(self, section: Section) -> None:
        self.answer.say(section.headline, section.explanation)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, TimeContent)
        self._content = section

    def show_problem(self, problem: str) -> None:
        self.answer.say("")
        self.body.notify(problem)

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe in (trends.TRENDS, trends.NETWORK):
            view.setStatusTip("Click a series to open it in full.")
            view.clicked.connect(self._open_clicked)

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        if key in ("series", "series-peaks"):
            view.setStatusTip("Double-click a series to open it in full.")
            view.activated.connect(
                lambda index: self._open(str(view.table_model.value(index.row(), 0)))
            )

    def _open_clicked(self, panel: int, x: float, y: float) -> None:
        comparison = self._content.comparison
        if comparison and not self.busy and (compared := trends.series_at(comparison, x, y)):
            self._open(compared.series.name)

    def _open(self, name: str) -> None:
        comparison = self._content.comparison
        if comparison is not None and name in comparison.names:
            open_series(self.document, comparison, name)
