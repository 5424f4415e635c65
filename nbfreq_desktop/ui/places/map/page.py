"""The Map: its answer, what a row is, and a view of the groups, odd rows or predictions."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.map_guess import guess_label
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables.formats.signal_tables import came_from_folder
from nbfreq_desktop.topics.map.results import columns, inputs
from nbfreq_desktop.topics.map.results.columns import ColumnSource
from nbfreq_desktop.topics.map.sections import groups, prediction, vocabulary
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.topics.map.views import VIEWS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.map import controls
from nbfreq_desktop.ui.places.map.controls import edit_choices
from nbfreq_desktop.ui.places.map.detail import Detail, DetailContent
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


class MapPage(QWidget):
    """The Map's place: the headline, the choices, a tab for each view, and its results."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._column_runner = document, TaskRunner(self)
        self.answer = Answer()
        self.tabs, self.picker = ViewTabs(document, "map", VIEWS), TokenPicker(document)
        self.results, self.detail = Results(document, self.picker), Detail(document)
        self.make_button = button("", self._make_columns_of_view)
        self.look, self.groups = controls.LookControls(document), controls.GroupControls(document)
        self.words = controls.WordControls(self._look_up_word)
        add_predictions = partial(self.make_columns, "predictions")
        self.predict = controls.PredictControls(document, add_predictions, self._predict_file)
        self._controls: dict[str, QWidget] = {
            "look": self.look,
            "groups": self.groups,
            "words": self.words,
            "tokens": self.picker,
            "classify": self.predict,
        }
        self._folded = {"look": self.look.folded, "classify": self.predict.folded}
        self.panel = ChoicesPanel(document, self._controls.values(), self._folded.values())
        layout = column(row(self.tabs, None, self.make_button), self.answer, self.panel)
        layout.addWidget(self.results, 1)
        layout.addWidget(self.detail)
        self.setLayout(page_margins(layout))
        self.answer.say("Working…")
        self.tabs.chosen.connect(self._show_view)
        self.picker.moved.connect(lambda: self.results.refresh(again=True))
        self.results.arrived.connect(self._follow_results)
        self.results.withdrawn.connect(self.answer.say)
        self.results.cell_clicked.connect(self._list_confusion_cell)
        self.results.word_clicked.connect(self._look_up_word)
        self.results.groups_clicked.connect(self._list_texts)
        document.edited.connect(self._follow_edit)
        document.selected.connect(self._follow_selection)
        self.results.show_view(self.tabs.current)

    @property
    def text(self) -> str:
        return f"{self.answer.text} {self.results.details.text()}".strip()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_setup()

    def _show_view(self, view: str) -> None:
        self.detail.dismiss()
        if view == "classify" and (choices := inputs.known_choices(self.document.session)):
            label = choices.label
            if label is None and choices.kind == "table" and not choices.classify:
                label = guess_label(self.document.study.table)
            edit_choices(self.document, "classifier", classify=True, label=label)
        self.results.show_view(view)
        self._follow_setup()

    def _follow_edit(self) -> None:
        self.detail.dismiss()
        if self.isVisible():
            self._follow_setup()

    def _follow_setup(self) -> None:
        """Bring the tabs and controls into line with the study's choices."""
        session, content = self.document.session, self.results.content
        choices = inputs.known_choices(session)
        if content is None or inputs.known_items(session) is not content.items:
            self.picker.plotted = None
        self.panel.follow()
        # Undo can take back the request for a classifier, and its tab then closes too.
        classifier_undone = self.tabs.current == "classify" and not (choices and choices.classify)
        if classifier_undone or not VIEWS[self.tabs.current].is_offered(choices):
            self.tabs.choose("look")
        for view in VIEWS.values():
            self.tabs.offer(view.id, view.is_offered(choices))
        for view_id, widget in (*self._controls.items(), *self._folded.items()):
            widget.setVisible(view_id == self.tabs.current)
        column_button = VIEWS[self.tabs.current].column_button
        self.make_button.setVisible(column_button is not None)
        if column_button is not None:
            self.make_button.setText(column_button.text)
            self.make_button.setToolTip(tooltip(column_button.tip))
        if choices is not None:
            self.look.follow(choices)
            self.predict.follow(choices)

    def _follow_results(self, content: MapContent | None) -> None:
        """Show the headline of results that have arrived; None says that there are none."""
        item_data = self.panel.item_data = content.items.content if content else None
        if content:
            self.answer.say(content.headline, content.explanation)
        else:
            self.answer.say("")
            if self.tabs.current == "look":  # what a row is may need to be changed
                self.panel.more.toggle.setChecked(True)
        for each in (self.make_button, self.predict.add_predictions, self.predict.predict_file):
            each.setEnabled(content is not None)
        self._follow_setup()
        if content and content.plane:
            self.look.follow_plane(content.plane)
        if content and content.groups:
            self.groups.follow_groups(*content.groups)
        if content and content.view == "tokens" and isinstance(item_data, Signals):
            self.picker.follow(item_data, content.tables[0].length if content.tables else 0)

    def _follow_selection(self) -> None:
        if self.panel.signals and len(items := self.results.items_at(self.document.selection)):
            self.picker.show_item(int(items[0]))
            self.results.refresh(again=self.tabs.current == "tokens")

    def _look_up_word(self, word: str) -> None:
        if (content := self.results.content) is None or not word.strip():
            self.detail.dismiss()
            return

        def find(_: Progress) -> DetailContent:
            items, table = vocabulary.contexts(content.session, word)
            return content.rows_of(items), table

        self.detail.load("Looking up a word", find)

    def _list_texts(self, items: np.ndarray) -> None:
        if (content := self.results.content) and isinstance(content.items.content, BagOfWords):
            self.detail.load(
                "Listing texts", lambda _: (None, groups.member_texts(content.session, items))
            )

    def _list_confusion_cell(self, true: int, predicted: int) -> None:
        if (content := self.results.content) is None:
            return
        class_count = len(set(content.items.labels.tolist()) - {-1})
        if not (0 <= true < class_count and 0 <= predicted < class_count):
            return

        def find(_: Progress) -> DetailContent:
            items, table = prediction.cell_items(content.session, true, predicted)
            return content.rows_of(items), table

        self.detail.load("Listing rows", find)

    def _predict_file(self) -> None:
        session = self.document.session
        if came_from_folder(session.study.table):
            path = dialogs.ask_folder(self, "Choose the folder to predict")
        else:
            path = dialogs.ask_open_path(self, "Choose the file to predict", "All data files (*)")
        if path is not None:

            def predict(progress: Progress) -> DetailContent:
                return None, prediction.predicted_file(session, path, progress)[1]

            self.detail.load("Predicting", predict, path)

    def _make_columns_of_view(self) -> None:
        if (column_button := VIEWS[self.tabs.current].column_button) is not None:
            self.make_columns(column_button.source)

    def make_columns(self, source: ColumnSource) -> None:
        """Add results to the table as columns, and go to the place that shows them."""
        session = self.document.session

        def apply(study: Study) -> None:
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

        add_columns = partial(columns.with_columns, session, source)
        self._column_runner.run("Making columns", add_columns, apply, partial(tell, self))
