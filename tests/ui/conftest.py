import pytest
from PySide6.QtCore import QSettings

from nbfreq_desktop.ui import problems
from nbfreq_desktop.ui.tasks import activity


@pytest.fixture(autouse=True)
def private_profile(qapp, tmp_path, monkeypatch):
    """Keeps tests out of the user's settings, and fails one that leaves a thread running."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "set"))
    qapp.setOrganizationName("NBFreq tests")
    monkeypatch.setattr(problems, "data_folder", lambda: tmp_path / "profile")
    yield
    leaked = [task.title for task in activity().running if not task.cancelled]
    activity().shut_down()
    assert not leaked


@pytest.fixture
def settle(qtbot):
    """Waits until no worker is left, including those that finished ones start."""

    def wait():
        for _ in range(2):
            qtbot.wait(5)
            qtbot.waitUntil(lambda: not activity().running, timeout=120_000)

    return wait
