import os
import subprocess
import sys

from PySide6.QtCore import QTimer

from nbfreq_desktop.ui import self_test


def test_the_program_passes_and_leaves_the_users_files_alone(tmp_path):
    home, folder = tmp_path / "home", tmp_path / "résultats ζ"
    home.mkdir()
    own = {"XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home)}
    command = [sys.executable, "-m", "nbfreq_desktop.ui.app", "--self-test", folder]
    status = subprocess.run(command, env=os.environ | own, check=False).returncode
    assert status == 0, (folder / self_test.REPORT).read_text(encoding="utf-8")
    assert {"rows.csv", "histogram.png"} <= {file.name for file in folder.iterdir()}
    assert not [file for file in home.rglob("*") if "nbfreq" in file.name.lower()]


def test_each_failure_is_reported_and_the_other_checks_still_run(tmp_path, monkeypatch, qapp):
    def lost_module(_):
        import nbfreq_desktop.lost  # noqa: F401

    def fault_in_a_slot(_):
        QTimer.singleShot(0, lambda: 1 / 0)
        qapp.processEvents()

    def sound(_):
        pass

    monkeypatch.setattr(self_test, "_checks", lambda: [lost_module, fault_in_a_slot, sound])
    assert self_test.self_test(tmp_path) == 1
    report = (tmp_path / self_test.REPORT).read_text(encoding="utf-8")
    for wanted in ("FAILED lost module", "nbfreq_desktop.lost", "ZeroDivision", "passed sound"):
        assert wanted in report


def test_a_folder_that_cannot_be_made_gets_a_sentence(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert self_test.self_test(tmp_path / "file") == 2
    assert "choose another" in capsys.readouterr().err
