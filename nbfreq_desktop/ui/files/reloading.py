"""Reading a study's data again, as an edit of that study."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import FILE_PATTERNS, ImportOptions, Table
from nbfreq_desktop.tables.formats.signal_tables import holds_signals
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.reading import Reader, Source
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.problems import tell


class Reloader(Reader):
    #: A sentence for the status bar.
    finished = Signal(str)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, window, must_finish=True)
        self._document = document

    def reload(self) -> None:
        self.reread(self._document.study.base.requested, "reload")

    def reread(self, options: ImportOptions, name: str = "change of import settings") -> None:
        if source := self._locate_source():
            blocks = holds_signals(self._document.study.base) or None
            self.read(source, options, partial(self._apply_to_study, name, source), blocks)

    def add_files(self) -> None:
        """Appends the rows of more files, keeping the study's steps and settings."""
        patterns = f"Data ({' '.join(FILE_PATTERNS)})"
        source = self._locate_source()
        if isinstance(source, Path | tuple) and (
            more := dialogs.ask_open_paths(self._window, "Add files", patterns)
        ):
            paths = (*(source if isinstance(source, tuple) else [source]), *more)
            on_read = partial(self._apply_to_study, "adding of files", paths)
            self.read(paths, self._document.study.base.requested, on_read)

    def change_settings(self) -> None:
        source = self._locate_source()
        if (
            isinstance(source, Path)
            and source.is_dir()
            and holds_signals(self._document.study.base)
        ):
            tell(self._window, "This kind of folder has no import settings; reload it instead.")
        elif source:
            on_read = partial(self._apply_to_study, "change of import settings", source)
            self.ask_settings(source, self._document.study.base.requested, on_read)

    def _locate_source(self) -> Source | None:
        """The study's source. If the file has moved, asks the user where it is now."""
        source = self._document.source
        if not isinstance(source, Path) or source.exists():
            return source
        question = (
            f"{source.name} is no longer in {source.parent}. The study has its own copy of the "
            "data; the file is needed only to read it again."
        )
        if dialogs.choose(self._window, question, ["Find it…"]) is None:
            return None
        title = f"Where is {source.name} now?"
        if not source.suffix and (holds_signals(base := self._document.study.base) or base.files):
            return dialogs.ask_folder(self._window, title)
        return dialogs.ask_open_path(self._window, title, f"Data ({' '.join(FILE_PATTERNS)})")

    def _apply_to_study(self, name: str, source: Source, table: Table) -> None:
        """Replaces the study's table with `table`, keeping its steps and settings."""
        document, before = self._document, self._document.study

        def commit(outcome: tuple[Study, list[str]]) -> None:
            # An open dialog lists the old columns, so wait until it closes.
            if isinstance(QApplication.activeModalWidget(), dialogs.Dialog):
                QTimer.singleShot(50, self, partial(commit, outcome))
                return
            if document.study != before:
                self._apply_to_study(name, source, table)
                return
            study, lost = outcome
            document.edit(name, study if isinstance(source, str) else replace(study, source=source))
            self.finished.emit(f"Read {table.name} again and kept the settings.")
            tell(self._window, " ".join(lost))

        self.run("Applying the settings", partial(carry_over, before, table), commit)
