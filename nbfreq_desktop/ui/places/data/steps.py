"""The list of what has been done to the data, where any step can be taken out again."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListView, QListWidget, QWidget

from nbfreq_desktop.study.setup.steps import Formula, Step
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import button, column, row
from nbfreq_desktop.ui.widgets.text import heading, plain_label


class StepsPanel(QWidget):
    """Hidden while there is no step."""

    #: Each with a `Step`.
    chosen = Signal(object)
    change_requested = Signal(object)
    removal_requested = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._steps: tuple[Step, ...] = ()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Steps")
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setLayoutMode(QListView.LayoutMode.Batched)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._update_buttons)
        self.list.itemClicked.connect(lambda: self.chosen.emit(self.step))
        self.change = button("Change…", lambda: self.change_requested.emit(self.step))
        self.remove = button(
            "Remove", lambda: self.removal_requested.emit(self.step), "Take this one step back."
        )
        note = plain_label("The report lists them. Your file is never changed.", muted=True)
        self.setLayout(column(heading("Steps"), self.list, row(self.remove, self.change), note))
        self.setFixedWidth(14 * self.fontMetrics().height())
        document.edited.connect(self.follow)

    @property
    def step(self) -> Step | None:
        return self._steps[self.list.currentRow()] if self.list.currentRow() >= 0 else None

    def follow(self) -> None:
        study = self.document.study
        if study.setup.steps != self._steps:
            self.list.clear()
            self._steps = study.setup.steps
            self.list.addItems([step.describe(study.table)[:300] for step in self._steps])
            self.list.setCurrentRow(len(self._steps) - 1)
        self.setVisible(bool(self._steps))

    def _update_buttons(self) -> None:
        self.change.setEnabled(isinstance(self.step, Formula))
