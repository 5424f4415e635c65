"""A table under the view for what was just asked about: a word, a cell or another file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.controls import card, column, row, tool_button
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import heading

#: The table rows to select, if any, and the sheet.
Found = tuple[np.ndarray | None, ResultTable]
_LINES = 5


class Detail(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._source = document, Path()
        self._finding, self._saving = TaskRunner(self), TaskRunner(self, must_finish=True)
        self.title, self.table = heading(wrap=True), ResultTableView(_LINES)
        copy = tool_button(
            "Copy",
            "Copy for Word or Excel, as a table.",
            self.table.copy_action.trigger,
            icon="copy",
        )
        self.save = tool_button("Save…", "As a CSV file.", self._save)
        top = row(copy, self.save, tool_button("Close", "Hide this table.", self.forget))
        top.insertWidget(0, self.title, 1)
        self.setLayout(column(card(column(top, self.table))))
        self.hide()

    def forget(self) -> None:
        self._finding.discard()
        self.hide()

    def find_out(
        self, doing: str, find: Callable[[Progress], Found], source: Path = Path()
    ) -> None:
        """`source` is a file that it reads, and so must never write."""

        def land(found: Found) -> None:
            rows, sheet = found
            self._source = source
            self.title.setText(sheet.title)
            self.table.show_table(sheet)
            self.show()
            if rows is not None:
                self.document.select(rows)

        self._finding.run(doing, find, land, partial(tell, self.window()))

    def _save(self) -> None:
        session, sheet, source = self.document.session, self.table.table_model.sheet, self._source
        if (path := dialogs.ask_save_path(self, "Save", sheet.key, "csv")) is None:
            return

        def write(progress: Progress) -> None:
            if path.exists() and source.exists() and path.samefile(source):
                raise UserError(f"{path.name} is your data file; choose another name.")
            outputs.write_file(session, path, outputs.csv_writer(session, sheet), progress)

        self._saving.run(
            f"Writing {path.name}", write, lambda _: None, partial(tell, self.window())
        )
