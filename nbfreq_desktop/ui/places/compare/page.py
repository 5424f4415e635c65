"""The Compare place: whether groups or columns differ, and several views of how."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtGui import QGuiApplication, QHideEvent

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.opening import can_take_files
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import guess_group_column
from nbfreq_desktop.topics.compare import caveats, explaining, sections
from nbfreq_desktop.topics.compare.curves import FRAME
from nbfreq_desktop.topics.compare.group_plots.choosing import drawing_of, drawings_for
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.compare.results.differences import finished_tests, tests_if_allowed
from nbfreq_desktop.topics.compare.results.explanations import explain_peaks
from nbfreq_desktop.topics.compare.results.paths import naming_column
from nbfreq_desktop.topics.compare.views import VIEWS
from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.places.compare.controls import CompareControls, ControlState
from nbfreq_desktop.ui.places.compare.opening import open_series
from nbfreq_desktop.ui.places.compare.player import Player
from nbfreq_desktop.ui.places.compare.statistic import StatisticChoice
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import WAITING, Banner
from nbfreq_desktop.ui.widgets.controls import boxed, card, column, row, tool_button
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.tabs import ViewTabs
from nbfreq_desktop.ui.widgets.text import heading, plain_label

#: Of more series than this, the first figure is shown before all peaks are found.
_MOST_WITHOUT_PREVIEW = 60
_NOTHING_CHOSEN = (
    "There is nothing to compare yet. Choose a column under “Group by”, or several columns that "
    "hold the same kind of value."
)
_WAITING_FOR_ANSWER = "The tests wait for your answer to the question above."
_ONE_COLUMN = (
    "There is nothing to compare, since this table has only one column. Add other files, such as "
    "further runs, to compare them with this one."
)


@dataclass(frozen=True, eq=False)
class CompareContent(Section):
    """A section, with what the rest of the page needs."""

    state: ControlState = field(default_factory=ControlState)
    warning: str = ""
    #: A column that is worth grouping by.
    offer: str | None = None
    #: Whether this is a preview, with the peaks and tests still to come.
    early: bool = False


def _control_state(session: Session, progress: Progress) -> ControlState:
    comparison, setup = compare(session, progress), session.setup
    if not comparison.same_unit:
        return ControlState(comparison)
    label, tests = naming_column(comparison, setup), tests_if_allowed(session, progress)
    can_follow = comparison.roles.paired or not comparison.factors or bool(setup.followed and label)
    choice = None if tests is None else StatisticChoice.of(tests.differences)
    return ControlState(
        comparison, drawing_of(session), drawings_for(session), choice, can_follow, label
    )


def _build(view: str, allow_preview: bool, session: Session, progress: Progress) -> CompareContent:
    """The content of a tab. With `allow_preview`, many series first get a preview without tests."""
    if view == "peaks":
        section = explaining.section(session, progress)
        best = explaining.best_of(explain_peaks(session))
        worth = not best.banded and best.found.score >= explaining.HELPS
        return CompareContent(**vars(section), offer=best.column.name if worth else None)
    if not is_compared(session.study):
        raise UserError(_NOTHING_CHOSEN)
    comparison = compare(session, progress)
    early = (
        allow_preview and view == "groups" and len(comparison.all_series) > _MOST_WITHOUT_PREVIEW
    )
    early = early and comparison.same_unit and finished_tests(session) is None
    if view == "groups":
        section = sections.groups_section(session, progress, early, can_ask=True)
    elif comparison.roles.question:
        raise UserError(_WAITING_FOR_ANSWER)
    else:
        section = VIEWS[view].section(session, progress)
    # The question itself stands above the page, in place of what would be assumed.
    warning = "" if comparison.roles.question else " ".join(caveats.warnings(comparison))
    if early:
        state = ControlState(comparison, drawing_of(session), drawings_for(session))
    else:
        state = _control_state(session, progress)
    return CompareContent(**vars(section), state=state, warning=warning, early=early)


class ComparePage(SectionPage):
    """The Compare place: its answer, its tabs and their controls."""

    def __init__(self, document: Document) -> None:
        recipes = [recipe for view in VIEWS.values() for recipe in view.figures]
        super().__init__(document, partial(_build, "groups", True), recipes)
        self._control_state = ControlState()
        self._guessing, self._finishing = TaskRunner(self), TaskRunner(self)
        self._finishing.cancelled.connect(self._offer_restart)
        self._working_timer.timeout.connect(partial(self.answer.say, WAITING))
        self._runner.cancelled.connect(partial(self.answer.say, ""))
        self.tabs = ViewTabs(document, "compare", VIEWS)
        self.tabs.chosen.connect(self._choose_view)
        self.settings = CompareControls(document)
        self.player = Player(document, lambda: self.busy)
        self.warning, self.note, self.sentence = Banner("warning"), Banner("note"), plain_label()
        self.copy = tool_button("Copy", "Copy these sentences.", self._copy, icon="copy")
        self._statement = card(
            column(row(heading("For your paper"), None, self.copy), self.sentence)
        )
        self._stack.removeWidget(self.answer)
        self._stack.insertWidget(0, boxed(column(self.warning, self.note, self._statement)))
        self.set_controls(column(row(self.tabs, None), self.answer, self.settings, self.player))
        self._choose_view()
        self._guess_groups()

    @property
    def busy(self) -> bool:
        return super().busy or self._finishing.busy or self._guessing.busy

    def _guess_groups(self) -> None:
        """Guess a grouping column so that the page is not empty. Only once, so "none" can stay."""
        study = self.document.study

        def take(by: str | None) -> None:
            if by is not None and self.document.study == study and self.isVisible():
                self.document.guess("choice of groups", edits.compare_by(study, by))
            self.refresh(again=True)

        if study.setup.column and not is_compared(study) and self.tabs.current != "peaks":
            guess = partial(guess_group_column, study.table, study.setup.column)
            self._guessing.run("Looking for groups", lambda _: guess(), take, self._fail)

    def _choose_view(self) -> None:
        self.build = partial(_build, self.tabs.current, True)
        self.refresh(again=True)

    def refresh(self, again: bool = False) -> None:
        if not self._guessing.busy:
            super().refresh(again)
        if self._runner.busy:
            self._finishing.discard()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._finishing.busy:
            self._finishing.discard()
            self._requested_study = None
        super().hideEvent(event)

    def follow_setup(self) -> None:
        view, comparison = self.tabs.current, self._control_state.comparison
        self.settings.follow_study(view, self._control_state)
        one_by_one = view == "groups" and self._control_state.drawing is FRAME
        self.player.setVisible(one_by_one and comparison is not None and comparison.same_unit)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, CompareContent)
        self.answer.say(section.headline, section.explanation)
        self.sentence.setText(section.statement)
        self._statement.setVisible(bool(section.statement))
        self.warning.say(section.warning)
        self.note.say("")
        if (by := section.offer) not in (None, self.document.setup.comparing.by):
            act = partial(self._compare_by, by)
            self.note.say(f"See whether the groups of {shorten(by)} differ.", "Compare them", act)
        if (comparison := section.state.comparison) is not None:
            self._control_state = section.state
            self.player.offer([each.series.name for each in comparison.analyses])
        self.follow_setup()
        if section.early:
            self._finish()

    def _finish(self) -> None:
        """Replace the preview with the full result, in the background."""
        self.note.say("")
        build = partial(_build, "groups", False, self.document.session)
        self._finishing.run("Finding the peaks of every group", build, self._show, self._fail)

    def _offer_restart(self) -> None:
        self.answer.say("These series are not tested yet.")
        self.note.say(CANCELLED, "Start again", self._finish)

    def _compare_by(self, by: str) -> None:
        self.document.edit("choice of groups", edits.compare_by(self.document.study, by))
        self.tabs.choose("groups")

    def show_problem(self, problem: str) -> None:
        self.answer.say("")
        study = self.document.study
        if is_compared(study) or self.tabs.current == "peaks":
            self.body.notify(problem)
        elif len(study.table.columns) == 1 and can_take_files(study):
            self._control_state = ControlState()
            self.body.notify(_ONE_COLUMN, "Add files…", partial(self.document.run, "add_files"))
        else:
            self._control_state = ControlState()
            self.body.notify(problem, "Choose columns…", self.settings.series.click)
        self.follow_setup()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.sentence.text())

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe.key in sections.CLICKABLE:
            view.setStatusTip("Click a series to open it in full.")
            view.clicked.connect(partial(self._open_clicked, view))

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        if key == "groups":
            view.setStatusTip("Double-click a series to open it in full.")
            view.activated.connect(
                lambda index: self._open(str(view.table_model.value(index.row(), 0)))
            )

    def _open_clicked(self, view: FigureView, panel: int, x: float, y: float) -> None:
        comparison, frame = self._control_state.comparison, self.document.setup.comparing.frame
        if comparison and view.figure and not self._runner.busy:
            compared = sections.series_at(comparison, view.figure, frame, panel, (x, y))
            self._open(compared.series.name if compared else None)

    def _open(self, name: str | None) -> None:
        comparison = self._control_state.comparison
        if comparison is not None and name is not None and name in comparison.names:
            open_series(self.document, comparison, name)
