"""Message boxes for errors, and the log of unexpected exceptions."""

import logging
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.wording import isolated

_log = logging.getLogger("nbfreq_desktop")


def data_folder() -> Path:
    """This user's folder for the log and for recovery files."""
    if (app := QApplication.instance()) and (profile := app.property("profile")):
        return Path(profile)
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(location))


def log_path() -> Path:
    return data_folder() / "errors.log"


def message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    """A box that shows its text as typed and deletes itself. The caller opens it."""
    box = QMessageBox(icon, APP_NAME, isolated(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget, text: str, details: str = "") -> None:
    """Shows a warning box without blocking. Does nothing if `text` is empty."""
    if text:
        box = message_box(parent, text, QMessageBox.Icon.Warning)
        box.setDetailedText(details)
        box.open()


def catch_unexpected_errors() -> None:
    """Sends uncaught exceptions to the log file and to a message box."""
    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(
        log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _log.addHandler(handler)
    sys.excepthook = report_unexpected


def report_unexpected(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    _log.error("Unexpected error", exc_info=(kind, error, trace))
    windows = QApplication.topLevelWidgets()
    # A fault in painting repeats many times a second; one dialog is enough.
    if any(window.objectName() == "unexpected" and window.isVisible() for window in windows):
        return
    shown = (window for window in windows if window.isVisible())
    box = message_box(
        QApplication.activeWindow() or next(shown, None),
        f"Something unexpected went wrong. Your work is still open.\n\n"
        f"The details were written to {log_path()}",
        QMessageBox.Icon.Critical,
    )
    box.setObjectName("unexpected")
    box.setDetailedText("".join(traceback.format_exception(kind, error, trace)))
    box.open()
