"""Opening files, pasted text and examples. The open study stays until the new one is read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.document_manager import DocumentManager
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.files.reading import Reader, Source
from nbfreq_desktop.ui.files.saving import Saver
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.problems import tell

# Imported on first use, so that the start screen appears quickly.
if TYPE_CHECKING:
    from nbfreq_desktop.study.model import Study
    from nbfreq_desktop.study.storage.file import Opened
    from nbfreq_desktop.tables import Table

_MAX_MESSAGE_LINES = 12


class Opener(Reader):
    def __init__(
        self, documents: DocumentManager, saver: Saver, preload: Callable[[], object]
    ) -> None:
        """`preload` imports the rest of the app. It is called on the worker, before each task."""
        super().__init__(documents, documents.window)
        self._documents, self._saver, self._preload = documents, saver, preload

    def run(
        self,
        title: str,
        compute: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def preload_and_compute(progress: Progress) -> Any:
            self._preload()
            return compute(progress)

        super().run(title, preload_and_compute, done, failed)

    def ask_for_file(self) -> None:
        from nbfreq_desktop.tables import FILE_PATTERNS

        patterns = f"Data and studies (*.nbfreq {' '.join(FILE_PATTERNS)})"
        if paths := dialogs.ask_open_paths(self._window, "Open one file, or several", patterns):
            self.open_files(paths)

    def ask_for_folder(self) -> None:
        if path := dialogs.ask_folder(self._window, "Choose a folder of data files"):
            self.read(path.absolute(), None, partial(self._start_study, path.absolute()))

    def open_files(self, paths: Sequence[Path]) -> None:
        """Opens one file, or stacks the rows of several data files into one table."""
        stack = tuple(path.absolute() for path in paths)
        if len(stack) == 1:
            self.open_file(stack[0])
        elif any(path.suffix.lower() == ".nbfreq" for path in stack):
            tell(self._window, "A study opens alone; choose one, or choose data files to stack.")
        else:
            self.read(stack, None, partial(self._start_study, stack))

    def ask_for_map_data(self) -> None:
        from nbfreq_desktop.tables import FILE_PATTERNS

        patterns = f"Data ({' '.join(FILE_PATTERNS)})"
        if path := dialogs.ask_open_path(self._window, "Open text, series or categories", patterns):
            self.open_file(path, in_map=True)

    def ask_for_images(self) -> None:
        if path := dialogs.ask_folder(self._window, "Choose a folder of images or recordings"):
            self.open_file(path, in_map=True)

    def open_file(self, path: Path, in_map: bool = False) -> None:
        path = path.absolute()
        if path.suffix.lower() != ".nbfreq":
            begin = self._start_map_study if in_map else self._start_study
            self.read(path, None, partial(begin, path), blocks=in_map)
            return
        self.read_study(
            path, lambda opened: self._when_replaceable(partial(self._reopen, path, opened))
        )

    def read_study(self, path: Path, on_read: Callable[["Opened"], object]) -> None:
        def load(progress: Progress) -> "Opened":
            from nbfreq_desktop.study.storage.file import open_study

            return open_study(path, progress)

        self.run(f"Opening {path.name}", load, on_read)

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open_files([Path(u.toLocalFile()) for u in content.urls() if u.isLocalFile()])
        elif (text := QGuiApplication.clipboard().text()).strip():
            self.read(text, None, partial(self._start_study, text))
        else:
            tell(self._window, "The clipboard holds no text; copy some cells or numbers first.")

    def open_example(self, name: str) -> None:
        example = EXAMPLES[name]

        def show(study: "Study") -> None:
            from nbfreq_desktop.ui.document import Document

            document = Document(study)
            document.go(example.place, example.view)
            self._documents.put(document)

        self.run(
            "Opening the example",
            lambda _: example.make(),
            lambda study: self._when_replaceable(partial(show, study)),
        )

    def _start_study(self, source: Source, table: "Table") -> None:
        from nbfreq_desktop.study.model import Study
        from nbfreq_desktop.tables.formats.signal_tables import holds_signals

        def offer(problem: str) -> None:
            answer = dialogs.choose(self._window, problem, ["Open in Map", "Import settings…"])
            if answer == 0:
                self._start_map_study(source, table)
            elif answer == 1:
                self.ask_settings(source, table.requested, partial(self._start_study, source))

        def begin(_: Progress) -> Study:
            path = None if isinstance(source, str) else source
            try:
                return Study.begin(table, path)
            except UserError:
                from nbfreq_desktop.study.data.map_guess import guess_choices
                from nbfreq_desktop.topics.map import opening

                if (choices := guess_choices(table)).kind != "text":
                    raise
                return replace(opening.begin(table, choices=choices), source=path)

        if holds_signals(table):
            self._start_map_study(source, table)
            return
        self.run("Choosing columns", begin, partial(self._show, source), offer)

    def _start_map_study(self, source: Source, table: "Table") -> None:
        from nbfreq_desktop.topics.map.opening import begin

        self.run(
            "Choosing columns",
            lambda _: replace(begin(table), source=None if isinstance(source, str) else source),
            partial(self._show, source),
        )

    def _when_replaceable(self, show: Callable[[], object]) -> None:
        """Calls `show` once running edits have finished and unsaved changes are dealt with."""
        self._documents.when_free(partial(self._saver.when_safe, show))

    def _show(self, source: Source | None, study: "Study") -> None:
        from nbfreq_desktop.ui.document import Document

        def show() -> None:
            pasted = source if isinstance(source, str) else ""
            self._documents.put(Document(study, unsaved=bool(pasted), pasted=pasted))
            if isinstance(source, Path):
                self._documents.used.emit(source)

        self._when_replaceable(show)

    def _reopen(self, path: Path, opened: "Opened") -> None:
        from nbfreq_desktop.study.storage.file import fingerprint_of
        from nbfreq_desktop.topics.saved_values import moved_figures
        from nbfreq_desktop.ui.document import Document
        from nbfreq_desktop.ui.files.viewpoints import last_viewpoint

        here = self._documents.document
        if here and here.fingerprint == fingerprint_of(path) != opened.fingerprint:
            self.open_file(path)  # this window saved it after it was read
            return
        viewpoint = last_viewpoint(opened.fingerprint) or opened.context.viewpoint
        document = Document(opened.study, path, opened.fingerprint, viewpoint)
        self._documents.put(document)
        self._documents.used.emit(path)

        def report(moved: list[str]) -> None:
            lines = [*opened.notices, *moved]
            tell(
                self._window,
                "\n".join(lines[:_MAX_MESSAGE_LINES]),
                "\n".join(lines[_MAX_MESSAGE_LINES:]),
            )

        check = partial(moved_figures, opened, document.session)
        TaskRunner(document).run("", check, report, lambda _: report([]))
