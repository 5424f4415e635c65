"""The Map: its answer, what a row is, and a view of the groups, odd rows or predictions."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables.formats.signal_tables import came_from_folder
from nbfreq_desktop.topics.map.results import columns, inputs
from nbfreq_desktop.topics.map.results.columns import ColumnSource
from nbfreq_desktop.topics.map.sections import prediction, vocabulary
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.views import VIEWS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.map import controls
from nbfreq_desktop.ui.places.map.controls import revise
from nbfreq_desktop.ui.places.map.detail import Detail, Found
from nbfreq_desktop.ui.places.map.panel import ChoicesPanel
from nbfreq_desktop.ui.places.map.picking import TokenPicker
from nbfreq_desktop.ui.places.map.results import MapContent, Results
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.answer import Answer
from nbfreq_desktop.ui.widgets.controls import button, column, page_margins, row
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.tabs import ViewTabs
from nbfreq_desktop.ui.widgets.text import tooltip

#: What each view can add to the table: its source, the button's text, and its tooltip.
_MAKES: dict[str, tuple[ColumnSource, str, str]] = {
    "look": ("components", "Make columns", "Add the components, and open the first in Shape."),
    "groups": ("groups", "Make column", "Add each row's group, and compare the groups."),
    "odd": ("oddness", "Make column", "Add each row's oddness, and open it in Shape."),
    "tokens": ("resonances", "Make columns", "Add the resonances, and open the first in Shape."),
    "classify": (
        "scores",
        "Make columns",
        "Add each class's log-odds, from a model that did not see the row, and open them in Shape.",
    ),
}


class MapPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._making = document, TaskRunner(self)
        self.answer, self.panel = Answer(), ChoicesPanel(document)
        self.tabs, self.picker = ViewTabs(document, "map", VIEWS), TokenPicker(document)
        self.results, self.detail = Results(document, self.picker), Detail(document)
        self.make = button("", lambda: self.make_columns(_MAKES[self.tabs.current][0]))
        self.look, self.groups = controls.LookControls(document), controls.GroupControls(document)
        self.words = controls.WordControls(self._look_up)
        keep = partial(self.make_columns, "predictions")
        self.predict = controls.PredictControls(document, keep, self._predict_file)
        self._controls: dict[str, QWidget] = {
            "look": self.look,
            "groups": self.groups,
            "words": self.words,
            "tokens": self.picker,
            "classify": self.predict,
        }
        layout = column(self.answer, self.panel, row(self.tabs, None, self.make))
        for widget in self._controls.values():
            layout.addWidget(widget)
        layout.addWidget(self.results, 1)
        layout.addWidget(self.detail)
        self.setLayout(page_margins(layout))
        self.answer.say("Working…")
        self.tabs.chosen.connect(self._show_view)
        self.picker.moved.connect(lambda: self.results.refresh(again=True))
        self.results.arrived.connect(self._follow_results)
        self.results.withdrawn.connect(self.answer.say)
        self.results.cell_clicked.connect(self._list_cell)
        self.results.word_clicked.connect(self._look_up)
        document.edited.connect(self._follow_edit)
        document.selected.connect(self._follow_selection)
        self.results.show_view(self.tabs.current)

    @property
    def text(self) -> str:
        return f"{self.answer.text} {self.results.details.text()}".strip()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_setup()

    def _show_view(self, view: str) -> None:
        self.detail.forget()
        if view == "classify":
            revise(self.document, "classifier", classify=True)
        self.results.show_view(view)
        self._follow_setup()

    def _follow_edit(self) -> None:
        self.detail.forget()
        if self.isVisible():
            self._follow_setup()

    def _follow_setup(self) -> None:
        session, shown = self.document.session, self.results.shown
        choices = inputs.known_choices(session)
        if shown is None or inputs.known_items(session) is not shown.items:
            self.picker.shown = None
        self.panel.follow()
        offered = {
            "words": bool(choices and choices.kind == "text"),
            "tokens": bool(choices and choices.has_signals),
            "classify": choices is not None,
        }
        classified = bool(choices and choices.classify)
        if not (offered | {"classify": classified}).get(self.tabs.current, True):
            self.tabs.choose("look")
        for each, wanted in offered.items():
            self.tabs.offer(each, wanted)
        view = self.tabs.current
        for each, widget in self._controls.items():
            widget.setVisible(each == view)
        self.make.setVisible(view in _MAKES)
        if view in _MAKES:
            self.make.setText(_MAKES[view][1])
            self.make.setToolTip(tooltip(_MAKES[view][2]))
        if choices is not None:
            self.look.follow(choices)
            self.predict.follow(choices)

    def _follow_results(self, shown: MapContent | None) -> None:
        content = self.panel.content = shown.items.content if shown else None
        self.answer.say(*(shown.headline, shown.explanation) if shown else [""])
        for each in (self.make, self.predict.keep, self.predict.other):
            each.setEnabled(shown is not None)
        self._follow_setup()
        if shown and shown.plane:
            self.look.follow_plane(shown.plane)
        if shown and shown.groups:
            self.groups.follow_groups(shown.groups)
        if shown and shown.view == "tokens" and isinstance(content, Signals):
            self.picker.follow(content, shown.tables[0].length if shown.tables else 0)

    def _follow_selection(self) -> None:
        if self.panel.signals and len(items := self.results.items_at(self.document.selection)):
            self.picker.show_item(int(items[0]))
            self.results.refresh(again=self.tabs.current == "tokens")

    def _look_up(self, word: str) -> None:
        if (shown := self.results.shown) is None or not word.strip():
            self.detail.forget()
            return

        def find(_: Progress) -> Found:
            items, sheet = vocabulary.contexts(shown.session, word)
            return shown.rows_of(items), sheet

        self.detail.find_out("Looking up a word", find)

    def _list_cell(self, true: int, predicted: int) -> None:
        shown = self.results.shown
        if shown is None or not 0 <= min(true, predicted) <= max(true, predicted) < len(
            set(shown.items.labels.tolist()) - {-1}
        ):
            return

        def find(_: Progress) -> Found:
            items, sheet = prediction.cell_items(shown.session, true, predicted)
            return shown.rows_of(items), sheet

        self.detail.find_out("Listing rows", find)

    def _predict_file(self) -> None:
        session = self.document.session
        if came_from_folder(session.study.table):
            path = dialogs.ask_folder(self, "Choose the folder to predict")
        else:
            path = dialogs.ask_open_path(self, "Choose the file to predict", "All data files (*)")
        if path is not None:
            self.detail.find_out(
                "Predicting", lambda p: (None, prediction.predicted_file(session, path, p)[1]), path
            )

    def make_columns(self, source: ColumnSource) -> None:
        session = self.document.session

        def land(study: Study) -> None:
            if self.document.study == session.study:
                self.document.edit("making of columns", study)
                if source == "predictions":
                    self.document.go("data")
                elif source != "groups":
                    self.document.go("shape", "curve")
                else:
                    self.document.go("compare" if study.setup.column else "data")
            else:
                tell(self, "The study changed meanwhile, so no columns were made; try again.")

        make = partial(columns.with_columns, session, source)
        self._making.run("Making columns", make, land, partial(tell, self))
