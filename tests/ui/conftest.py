import sys

import pytest
from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets import dialogs, theme


@pytest.fixture(autouse=True)
def private_profile(qapp, tmp_path):
    """Keeps tests out of the user's settings, and fails one that leaves a thread running."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "set"))
    qapp.setOrganizationName("NBFreq tests")
    qapp.setProperty("profile", str(tmp_path / "profile"))
    theme.install()
    yield
    leaked = [task.title for task in activity().running if not task.cancelled]
    activity().shut_down()
    # The offscreen clipboard outlives Python, and would crash at exit freeing what Python made.
    qapp.clipboard().clear()
    assert not leaked


@pytest.fixture(autouse=True)
def no_unanswered_dialogs(qapp, monkeypatch):
    """Fails a test that opens a blocking dialog and does not answer it, where it would hang."""

    def exec_briefly(dialog):
        timer = QTimer(singleShot=True, interval=1000)
        timer.timeout.connect(dialog.reject)
        what = dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
        timer.timeout.connect(lambda: unanswered.append(what))
        timer.start()
        result = QDialog.exec(dialog)
        timer.stop()
        assert not unanswered, "nothing answered this dialog"
        return result

    unanswered = []
    for kind in (QMessageBox, QFileDialog):
        monkeypatch.setattr(kind, "exec", exec_briefly)


@pytest.fixture
def uncaught_errors(monkeypatch):
    """The exceptions raised in slots and workers so far. pytest-qt fails the test for them."""
    errors, report = [], sys.excepthook

    def record(kind, error, trace):
        errors.append(error)
        report(kind, error, trace)

    monkeypatch.setattr(sys, "excepthook", record)
    return errors


@pytest.fixture
def settle(qtbot, uncaught_errors):
    """Waits until no worker is left, including those that finished ones start."""

    def idle():
        pages = (page for each in MainWindow._open for page in each.findChildren(SectionPage))
        # A page whose slot has raised stays busy for ever.
        filling = not uncaught_errors and any(page.busy for page in pages)
        return not activity().running and not filling

    def wait():
        for _ in range(2):
            qtbot.wait(5)
            qtbot.waitUntil(idle, timeout=60_000)

    return wait


class User:
    """Answers the app's questions from a script, and notes what was asked."""

    def __init__(self):
        self.answers, self.questions, self.paths = [], [], []

    def choose(self, parent, question, answers, dismiss=None):
        self.questions.append(question)
        answer = self.answers.pop(0)
        return None if answer is None else list(answers).index(answer)

    def pick_path(self, *_):
        return self.paths.pop(0)

    def pick_paths(self, *_):
        picked = self.pick_path()
        return picked if isinstance(picked, list) else [picked] * (picked is not None)


@pytest.fixture
def user(monkeypatch):
    scripted = User()
    monkeypatch.setattr(dialogs, "choose", scripted.choose)
    for name in ("ask_open_path", "ask_save_path", "ask_folder"):
        monkeypatch.setattr(dialogs, name, scripted.pick_path)
    monkeypatch.setattr(dialogs, "ask_open_paths", scripted.pick_paths)
    return scripted


@pytest.fixture
def window(qapp, private_profile, user, settle):
    made = MainWindow()
    made.resize(1280, 720)
    made.show()
    yield made
    settle()
    boxes = made.findChildren(QMessageBox, "unexpected")
    errors = [box.detailedText() for box in boxes if box.isVisible()]
    for box in boxes:
        box.close()  # an open modal box would keep the window from closing
    user.answers[:] = ["Discard"]
    assert made.close()
    made.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not errors, "an unexpected error was shown"
