"""Reading a data file for a window, with the questions that this can raise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.problems import tell

# The rest of the product loads on a worker, so that the start screen need not wait for it.
if TYPE_CHECKING:
    from nbfreq_desktop.tables import ImportOptions, Table

#: A data file or folder, several to stack, or pasted text.
Source = Path | tuple[Path, ...] | str
Arrived = Callable[["Table"], object]


class Reader(QObject):
    #: A file that is gone or empty.
    missed = Signal(Path)

    def __init__(self, parent: QObject, window: QWidget, must_finish: bool = False) -> None:
        super().__init__(parent)
        self._window = window
        self._runner = TaskRunner(self, must_finish)

    def run(
        self,
        title: str,
        compute: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        self._runner.run(title, compute, done, failed or partial(tell, self._window))

    def read(
        self,
        source: Source,
        options: "ImportOptions | None",
        arrived: Arrived,
        blocks: bool | None = None,
    ) -> None:
        """`blocks` says how readily to see labelled blocks in a file: at once, if clear, never."""

        def read(progress: Progress) -> "Table":
            from nbfreq_desktop.study.data.opening import holds_tables, read_aside
            from nbfreq_desktop.tables import ImportOptions
            from nbfreq_desktop.tables.formats.signal_tables import read_signals

            wanted = options or ImportOptions()
            signals = None
            if blocks is not None and isinstance(source, Path):
                stacked = source.is_dir() and not blocks and holds_tables(source)
                signals = None if stacked else read_signals(source, wanted, blocks, progress)
            return signals or read_aside(source, wanted, progress)

        others = "the clipboard" if isinstance(source, str) else "the files"
        self.run(
            f"Reading {source.name if isinstance(source, Path) else others}",
            read,
            partial(self._settle_doubts, source, arrived),
            partial(self._offer_settings, source, options, arrived),
        )

    def _settle_doubts(self, source: Source, arrived: Arrived, table: "Table") -> None:
        if not table.ambiguities:
            arrived(table)
            return
        doubt = table.ambiguities[0]
        answer = dialogs.choose(self._window, doubt.question, [text for text, _ in doubt.readings])
        if answer is not None:
            self.read(source, doubt.readings[answer][1], arrived)

    def _offer_settings(
        self, source: Source, options: "ImportOptions | None", arrived: Arrived, problem: str
    ) -> None:
        if isinstance(source, tuple):
            tell(self._window, problem)
        elif isinstance(source, Path) and not (source.is_file() and source.stat().st_size):
            if not source.is_dir():
                self.missed.emit(source)
            tell(self._window, problem)
        elif dialogs.choose(self._window, problem, ["Import settings…"], "OK") == 0:
            self.ask_settings(source, options, arrived)

    def ask_settings(
        self, source: Source, options: "ImportOptions | None", arrived: Arrived
    ) -> None:
        from nbfreq_desktop.tables import ImportOptions
        from nbfreq_desktop.tables.stacking import data_files
        from nbfreq_desktop.ui.files.importing import ImportDialog

        shown = source[0] if isinstance(source, tuple) else source
        if isinstance(shown, Path) and shown.is_dir():
            shown = next(iter(data_files(shown)), shown)

        def accepted() -> None:
            """Of a stack, the first file stands for them all."""
            if dialog.table is not None and shown == source:
                arrived(dialog.table)
            elif dialog.table is not None:
                self.read(source, dialog.table.requested, arrived)

        dialog = ImportDialog(shown, options or ImportOptions(), self._window)
        dialog.accepted.connect(accepted)
        dialog.finished.connect(dialog.deleteLater)
        self.destroyed.connect(dialog.reject)
        dialog.open()
