"""Saving the study, and asking about unsaved changes before it is closed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from nbfreq_desktop.files import safe_name
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.ui.document_manager import DocumentManager
from nbfreq_desktop.ui.tasks import TaskRunner, activity
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.focus import finish_typing
from nbfreq_desktop.ui.widgets.problems import tell

if TYPE_CHECKING:
    from nbfreq_desktop.ui.document import Document


class Saver(QObject):
    def __init__(self, documents: DocumentManager) -> None:
        super().__init__(documents)
        self._documents = documents
        self._runner = TaskRunner(self, must_finish=True)
        self._queued_save: Callable[[], object] | None = None
        self._runner.cancelled.connect(lambda: setattr(self, "_queued_save", None))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        """Saves the study, asking for a path if `ask` is set. `then` runs only after success."""
        from nbfreq_desktop.ui.editor import Editor

        document, runners = self._documents.document, activity().runners(self._documents.window)
        if self._runner.busy:
            self._queued_save = partial(self.save, ask, then)
        elif document and any(isinstance(runner.parent(), Editor) for runner in runners):
            # Wait for a cell edit that is still being applied, so that the file includes it.
            QTimer.singleShot(20, document, partial(self.save, ask, then))
        elif document and (target := self._choose_target(document, ask)):
            self._write(document, *target, then)

    def _choose_target(self, document: "Document", ask: bool) -> tuple[Path, str | None] | None:
        """Where to save, and the fingerprint of what the user has agreed to replace there."""
        from nbfreq_desktop.study.storage.file import fingerprint_of

        window, path = self._documents.window, document.path
        if ask or path is None:
            name = path.stem if path else safe_name(Path(document.study.table.name).stem)
            path = dialogs.ask_save_path(window, "Save the study", name, "nbfreq")
        if path is None:
            return None
        on_disk = fingerprint_of(path)
        if path != document.path or on_disk in (None, document.fingerprint):
            return path, on_disk
        question = (
            f"{path.name} has changed since this window read it, perhaps in another window. "
            "Replacing it loses those changes."
        )
        answer = dialogs.choose(window, question, ["Save under another name…", "Replace it"])
        if answer == 0:
            return self._choose_target(document, ask=True)
        return None if answer is None else (path, on_disk)

    def _write(
        self,
        document: "Document",
        path: Path,
        replacing: str | None,
        then: Callable[[], object] | None,
    ) -> None:
        from nbfreq_desktop.study.storage.file import Context, save_study
        from nbfreq_desktop.topics.saved_values import figures_to_record

        session, viewpoint = document.session, document.viewpoint.copy()

        def write(progress: Progress) -> str:
            context = Context(figures_to_record(session, part(progress, 0, 0.3)), viewpoint)
            return save_study(session.study, path, part(progress, 0.3, 1), context, replacing)

        def saved(fingerprint: str) -> None:
            document.mark_saved(session.study, path, fingerprint)
            self._documents.used.emit(path)
            self._documents.said.emit(f"Saved {path}")
            queued, self._queued_save = self._queued_save, None
            if queued is not None:
                queued()
            if then is not None:
                self.when_safe(then)

        def failed(problem: str) -> None:
            self._queued_save = None
            tell(self._documents.window, problem)

        document.expect_file()
        self._runner.run(f"Saving {path.name}", write, saved, failed)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once all writing has ended and any changes are saved or discarded."""
        finish_typing(self._documents.window)
        if self._documents.must_wait:
            self._documents.when_free(partial(self.when_safe, proceed))
            return
        document = self._documents.document
        if document is None or not document.modified:
            proceed()
            return
        question = f"Your work on {document.title} is not saved."
        answer = dialogs.choose(self._documents.window, question, ["Save", "Discard"])
        if answer == 0:
            self.save(then=proceed)
        elif answer == 1:
            proceed()
