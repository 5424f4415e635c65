"""Reading a data file in the background, and asking the user where it is ambiguous."""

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

# Imported on first use, so that the start screen appears quickly.
if TYPE_CHECKING:
    from nbfreq_desktop.tables import ImportOptions, Table

#: A data file or folder, several to stack, or pasted text.
Source = Path | tuple[Path, ...] | str
TableCallback = Callable[["Table"], object]


class Reader(QObject):
    """The base of `Opener` and `Reloader`."""

    #: A file that is gone or empty.
    not_found = Signal(Path)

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
        on_read: TableCallback,
        blocks: bool | None = None,
    ) -> None:
        """Reads a table on a worker thread.

        Parameters
        ----------
        source : Source
            What to read.
        options : ImportOptions or None
            None guesses every setting.
        on_read : callable
            Gets the table, once the user has answered any questions about it.
        blocks : bool or None
            Whether a file is read as labelled blocks of readings, for the Map: True wherever it can
            be, False only if it clearly is such a file, and None never.
        """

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
            partial(self._resolve_ambiguities if options else self._check_guess, source, on_read),
            partial(self._offer_settings, source, options, on_read),
        )

    def _check_guess(self, source: Source, on_read: TableCallback, table: "Table") -> None:
        """Lets the user point at the cells, where the guess would leave out most of them."""
        if table.is_one_of_many:
            self.ask_settings(source, None, on_read)
        else:
            self._resolve_ambiguities(source, on_read, table)

    def _resolve_ambiguities(self, source: Source, on_read: TableCallback, table: "Table") -> None:
        if not table.ambiguities:
            on_read(table)
            return
        ambiguity = table.ambiguities[0]
        answer = dialogs.choose(
            self._window, ambiguity.question, [text for text, _ in ambiguity.readings]
        )
        if answer is not None:
            self.read(source, ambiguity.readings[answer][1], on_read)

    def _offer_settings(
        self, source: Source, options: "ImportOptions | None", on_read: TableCallback, problem: str
    ) -> None:
        if isinstance(source, tuple):
            tell(self._window, problem)
        elif isinstance(source, Path) and not (source.is_file() and source.stat().st_size):
            if not source.is_dir():
                self.not_found.emit(source)
            tell(self._window, problem)
        elif dialogs.choose(self._window, problem, ["Import settings…"], "OK") == 0:
            self.ask_settings(source, options, on_read)

    def ask_settings(
        self, source: Source, options: "ImportOptions | None", on_read: TableCallback
    ) -> None:
        from nbfreq_desktop.tables import ImportOptions
        from nbfreq_desktop.tables.stacking import data_files
        from nbfreq_desktop.ui.files.importing import ImportDialog

        shown = source[0] if isinstance(source, tuple) else source
        if isinstance(shown, Path) and shown.is_dir():
            shown = next(iter(data_files(shown)), shown)

        def accepted() -> None:
            # When files are stacked, the settings chosen for the first apply to all.
            if dialog.table is not None and shown == source:
                on_read(dialog.table)
            elif dialog.table is not None:
                self.read(source, dialog.table.requested, on_read)

        dialog = ImportDialog(shown, options or ImportOptions(), self._window)
        dialog.accepted.connect(accepted)
        dialog.finished.connect(dialog.deleteLater)
        self.destroyed.connect(dialog.reject)
        dialog.open()
