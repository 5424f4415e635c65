"""Autosave, and recovery after a crash.

Each window locks its own autosave file. A file that is not locked was left by a crash.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from nbfreq_desktop.files import remove_abandoned_drafts, safe_name
from nbfreq_desktop.ui.document_manager import DocumentManager
from nbfreq_desktop.ui.files.opening import Opener
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs, problems

if TYPE_CHECKING:
    from nbfreq_desktop.study.storage.file import Opened

#: How long after an edit the autosave comes, and how much longer for each million cells.
DELAY_MS, MS_PER_MILLION_CELLS = 3000, 2000


def _folder() -> Path:
    return problems.data_folder() / "recovery"


def _take_lock(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # Stale only once its process is gone, never by age.
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    def __init__(
        self, documents: DocumentManager, opener: Opener, free_autosave: Callable[[], "Autosave"]
    ) -> None:
        """`free_autosave` gives the autosave of a window that holds no study."""
        super().__init__(documents)
        self._documents, self._opener, self._free_autosave = documents, opener, free_autosave
        self.path = _folder()
        self._lock: QLockFile | None = None
        self._runner = TaskRunner(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        documents.leaving.connect(self._discard)
        documents.changed.connect(self._schedule)

    def _schedule(self) -> None:
        document = self._documents.document
        if document is None or not document.modified:
            self._discard()
        elif not self._timer.isActive():
            table = document.study.table
            cells = table.rows * len(table.columns)
            self._timer.start(DELAY_MS + MS_PER_MILLION_CELLS * cells // 10**6)

    def _save(self) -> None:
        from nbfreq_desktop.study.storage.file import (
            Context,
            Origin,
            encode_path,
            encode_source,
            save_study,
        )

        if (document := self._documents.document) is None:
            return
        if self._lock is None:
            with suppress(OSError):  # the write then fails, and says why
                _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            name = safe_name(Path(document.title).stem)
            self.path = _folder() / f"{name}-{secrets.token_hex(8)}.nbfreq"
            self._lock = _take_lock(self.path)
        path, source = (
            None if document.path is None else encode_path(document.path),
            encode_source(document.study.source),
        )
        origin = Origin(document.title, path, document.fingerprint, source)
        context = Context(None, document.viewpoint.copy(), origin)
        self._runner.run(
            "",
            partial(save_study, document.study, self.path, context=context),
            lambda _: None,
            lambda problem: self._documents.said.emit(f"Autosave failed: {problem}"),
        )

    def _discard(self) -> None:
        self._timer.stop()
        if self._lock is not None:
            self._runner.discard_and_wait()
            with suppress(OSError):
                self.path.unlink()
            self._lock.unlock()
            self._lock = None

    def offer_recovery(self) -> None:
        """Offers each study that a crash left behind; each gets a window of its own."""
        remove_abandoned_drafts(_folder())
        for path in sorted(_folder().glob("*.nbfreq")):
            if (lock := _take_lock(path)) is None or not path.exists():
                continue
            from nbfreq_desktop.study.storage.file import origin_of

            origin = origin_of(path)
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d at %H:%M")
            question = (
                "The app closed unexpectedly. It kept your unsaved work on "
                f"{origin.title if origin else path.stem.rpartition('-')[0]}, as it was on {when}."
            )
            answer = dialogs.choose(
                self._documents.window, question, ["Recover it", "Delete it"], dismiss="Later"
            )
            if answer == 1:
                path.unlink(missing_ok=True)
            elif answer == 0:
                self._free_autosave().recover(path, lock)
                continue
            lock.unlock()

    def recover(self, path: Path, lock: QLockFile) -> None:
        self._opener.read_study(path, partial(self._adopt, path, lock))

    def _adopt(self, path: Path, lock: QLockFile, opened: "Opened") -> None:
        """The recovered file becomes this window's autosave, so a second crash loses nothing."""
        from nbfreq_desktop.study.storage.file import decode_path, decode_source
        from nbfreq_desktop.ui.document import Document

        study, file, fingerprint = opened.study, None, None
        if origin := opened.context.origin:
            file = decode_path(origin.path) if origin.path else None
            source = decode_source(origin.source)
            study, fingerprint = replace(study, source=source), origin.fingerprint
        self._documents.put(
            Document(study, file, fingerprint, opened.context.viewpoint, unsaved=True)
        )
        self.path, self._lock = path, lock
        problems.tell(self._documents.window, "\n".join(opened.notices))
