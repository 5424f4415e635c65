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
from nbfreq_desktop.tables.stacking.stack import UNLIKE_FILES
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.reading import Reader, Source
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.wording import count

_PATTERNS = f"Data ({' '.join(FILE_PATTERNS)})"
#: A message names this many things that were lost, and keeps the rest under its details.
_MOST_TOLD = 4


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
        source = self._locate_source()
        if isinstance(source, Path | tuple) and (
            more := dialogs.ask_open_paths(self._window, "Add files", _PATTERNS)
        ):
            paths = (*(source if isinstance(source, tuple) else [source]), *more)
            self.read(paths, self._document.study.base.requested, partial(self._add, paths))

    def _add(self, paths: tuple[Path, ...], table: Table) -> None:
        """Takes the larger stack. If it leaves out more files for their columns, asks first."""
        apply = partial(self._apply_to_study, "adding of files", paths)
        unlike = next((each for each in table.remarks if each.rule == UNLIKE_FILES), None)
        if unlike is None or unlike in self._document.study.base.remarks:
            apply(table)
            return
        question = (
            "These files have different columns. They can stand in one table, each with empty "
            "cells in the columns of the others, so that one report can hold them all."
        )
        if dialogs.choose(self._window, question, ["Add all the same"]) is not None:
            self.read(paths, unlike.undo, apply)

    def use_another_file(self) -> None:
        """Runs the study, with its steps and its report, on other data."""
        base, title = self._document.study.base, "Use another file"
        source: Path | tuple[Path, ...] | None
        if any(path.is_dir() for path in self._document.study.paths):
            source = dialogs.ask_folder(self._window, "Use another folder")
        elif base.files:
            source = tuple(dialogs.ask_open_paths(self._window, title, _PATTERNS))
        else:
            source = dialogs.ask_open_path(self._window, title, _PATTERNS)
        if source:
            on_read = partial(self._apply_to_study, "change of file", source, other_data=True)
            # Next week's table may be longer, so it is not cut off where this one was.
            options = replace(base.requested, last_row=None)
            self.read(source, options, on_read, holds_signals(base) or None)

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
        return dialogs.ask_open_path(self._window, title, _PATTERNS)

    def _apply_to_study(
        self, name: str, source: Source, table: Table, other_data: bool = False
    ) -> None:
        """Replaces the study's table with `table`, keeping its steps and settings."""
        document, before = self._document, self._document.study

        def commit(outcome: tuple[Study, list[str]]) -> None:
            # An open dialog lists the old columns, so wait until it closes.
            if isinstance(QApplication.activeModalWidget(), dialogs.Dialog):
                QTimer.singleShot(50, self, partial(commit, outcome))
                return
            if document.study != before:
                self._apply_to_study(name, source, table, other_data)
                return
            study, lost = outcome
            document.edit(name, study)
            self.finished.emit(f"Read {table.name}, and kept the settings.")
            self._tell_of(lost)

        path = None if isinstance(source, str) else source
        carry = partial(carry_over, before, table, source=path, other_data=other_data)
        self.run("Applying the settings", carry, commit)

    def _tell_of(self, lost: list[str]) -> None:
        if len(lost) <= _MOST_TOLD:
            tell(self._window, "\n\n".join(lost))
            return
        first = lost[: _MOST_TOLD - 1]
        rest = f"The details list {count(len(lost) - len(first), 'more change')}."
        tell(self._window, "\n\n".join([*first, rest]), "\n".join(lost))
