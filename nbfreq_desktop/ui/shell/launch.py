"""The first window, and the files that the system asks the app to open."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from nbfreq_desktop.ui.shell.preload import load_workspace
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import TaskRunner


class _FinderRequests(QObject):
    """macOS passes a double-clicked file as an event, not as an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        windows = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow)]
        window = next((each for each in windows if each.isVisible()), None)
        if window is not None:
            window.free_window().opener.open_file(Path(event.file()))
        return True


def open_first_window(app: QApplication, file: Path | None) -> MainWindow:
    window = MainWindow()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.show()
    if app.platformName() == "cocoa":
        app.installEventFilter(_FinderRequests(app))

    def after_first_paint() -> None:
        if file is not None:
            window.opener.open_file(file)
        else:
            TaskRunner(app).run("", lambda _: load_workspace(), lambda _: None, window.say)
        window.autosave.offer_recovery()

    QTimer.singleShot(30, window, after_first_paint)
    return window
