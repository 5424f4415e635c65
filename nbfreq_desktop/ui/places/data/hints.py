"""Notes on the data as they stand, above every place, each with its one click."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.study.data.hints import Hint, hints
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.controls import column, tool_button


class HintsPanel(QWidget):
    #: A column's name and a row.
    cell_wanted = Signal(str, int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        #: By the hint's key.
        self.banners: dict[str, Banner] = {}
        self._hints: list[Hint] = []
        self._dismissed: set[str] = set()
        self._asked: object = None
        self._runner = TaskRunner(self)
        self._lines = column()
        self._lines.setContentsMargins(16, 8, 12, 0)
        self._lines.setSpacing(4)
        self.setLayout(self._lines)
        self.hide()
        document.edited.connect(self._follow)

    def _follow(self) -> None:
        study = self.document.study
        if (key := (self.document.session.series_key, study.setup.label)) != self._asked:
            self._asked = key
            self._runner.run("", lambda _: hints(study), self._show, lambda _: self._show([]))

    def _show(self, found: list[Hint]) -> None:
        self._hints = [hint for hint in found if hint.text not in self._dismissed]
        for key in self.banners.keys() - {hint.key for hint in self._hints}:
            self.banners[key].say("")
        for hint in self._hints:
            if hint.key not in self.banners:
                self.banners[hint.key] = banner = Banner("warning" if hint.warns else "note")
                dismiss = partial(self._dismiss, hint.key)
                banner.line.addWidget(tool_button("", "Put this note away", dismiss, icon="close"))
                self._lines.addWidget(banner)
            self.banners[hint.key].say(hint.text, hint.action, partial(self._act, hint))
        self.setVisible(bool(self._hints))

    def _dismiss(self, key: str) -> None:
        self._dismissed.add(self.banners[key].text.text())
        self._show(self._hints)

    def _act(self, hint: Hint) -> None:
        if self._runner.busy:  # it is of the study before the last edit
            return
        if hint.edit is not None:
            self.document.edit(f"“{hint.action}”", hint.edit(self.document.study))
        elif hint.cell is not None:
            self.cell_wanted.emit(*hint.cell)
