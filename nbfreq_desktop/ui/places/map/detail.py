"""A table under the view, for a word in context, a confusion matrix's cell, or another file."""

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

#: The rows of the data to select, if any, and the table to show.
DetailContent = tuple[np.ndarray | None, ResultTable]
_VISIBLE_ROWS = 5


class Detail(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._source = document, Path()
        self._load_runner, self._save_runner = TaskRunner(self), TaskRunner(self, must_finish=True)
        self.title, self.table = heading(wrap=True), ResultTableView(_VISIBLE_ROWS)
        copy = tool_button(
            "Copy",
            "Copy for Word or Excel, as a table.",
            self.table.copy_action.trigger,
            icon="copy",
        )
        self.save = tool_button("Save…", "As a CSV file.", self._save)
        top = row(copy, self.save, tool_button("Close", "Hide this table.", self.dismiss))
        top.insertWidget(0, self.title, 1)
        self.setLayout(column(card(column(top, self.table))))
        self.hide()

    def dismiss(self) -> None:
        """Hide the table, and discard any that is still being computed."""
        self._load_runner.discard()
        self.hide()

    def load(
        self, task_name: str, compute: Callable[[Progress], DetailContent], source: Path = Path()
    ) -> None:
        """Compute a table in the background, and show it.

        `source` is a file that `compute` reads, which Save must never overwrite.
        """

        def show_content(content: DetailContent) -> None:
            rows, result_table = content
            self._source = source
            self.title.setText(result_table.title)
            self.table.show_table(result_table)
            self.table.horizontalHeader().setStretchLastSection(len(result_table.columns) == 1)
            self.show()
            if rows is not None:
                self.document.select(rows)

        self._load_runner.run(task_name, compute, show_content, partial(tell, self.window()))

    def _save(self) -> None:
        session = self.document.session
        result_table = self.table.table_model.table
        source = self._source
        if (path := dialogs.ask_save_path(self, "Save", result_table.key, "csv")) is None:
            return

        def write(progress: Progress) -> None:
            if path.exists() and source.exists() and path.samefile(source):
                raise UserError(f"{path.name} is your data file; choose another name.")
            outputs.write_file(session, path, outputs.csv_writer(session, result_table), progress)

        self._save_runner.run(
            f"Writing {path.name}", write, lambda _: None, partial(tell, self.window())
        )
