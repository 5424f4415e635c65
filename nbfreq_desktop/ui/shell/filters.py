"""The active filters, shown as removable chips under the bar, and the commands that add one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QWidget

from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.shell.filter_dialog import FilterDialog
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import row, styled, tool_button
from nbfreq_desktop.ui.widgets.flow import Flow
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip


class Chip(QFrame):
    def __init__(self, text: str, remove: Callable[[], object]) -> None:
        super().__init__()
        styled(self, "chip")
        self.setToolTip(tooltip(text))
        self.text = text
        self.remove = tool_button("", "Remove this filter", remove, icon="close")
        self.remove.setIconSize(QSize(12, 12))
        self.remove.setAccessibleName(f"Remove the filter {text}")
        layout = row(plain_label(shorten(text, 90), wrap=False), self.remove)
        layout.setContentsMargins(10, 1, 4, 1)
        layout.setSpacing(2)
        self.setLayout(layout)


class FilterChips(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.chips: list[Chip] = []
        self._chips = Flow()
        self.setLayout(self._chips)
        self._shown: object = None
        self._runner = TaskRunner(self)
        document.edited.connect(self._update_chips)

    def _update_chips(self) -> None:
        document, setup = self.document, self.document.setup
        if self._shown == (setup.filters, setup.group):
            return
        self._shown = (setup.filters, setup.group)
        for chip in self.chips:
            self._chips.removeWidget(chip)
            chip.hide()
            chip.deleteLater()
        self.chips = [
            Chip(each.describe(document.study.table), partial(self._remove, index))
            for index, each in enumerate(setup.filters)
        ]
        if setup.group is not None:
            close = partial(document.change, "closing of the group", group=None)
            text = f"{setup.comparing.by} is {setup.group}; Compare still shows every group"
            self.chips.append(Chip(text, close))
        for chip in self.chips:
            self._chips.addWidget(chip)
        self.setVisible(bool(self.chips))

    def _remove(self, index: int) -> None:
        self.document.edit("removal of a filter", edits.remove_filter(self.document.study, index))

    def ask_for_filter(self) -> None:
        FilterDialog(self.document, self).open()

    def exclude_outliers(self) -> None:
        session = self.document.session

        def commit(study: Study) -> None:
            if self.document.study == session.study:
                self.document.edit("exclusion of outliers", study)
            else:
                tell(self, "The study changed meanwhile, so no outliers were excluded; try again.")

        def exclude(progress: Progress) -> Study:
            if not len(rows := session.analysis(progress).outlier_rows):
                raise UserError("There are no outliers to exclude.")
            return edits.exclude_outliers(session.study, rows)

        self._runner.run("Excluding outliers", exclude, commit, partial(tell, self))
