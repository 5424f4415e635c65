"""Exports, saving, and recovery, through the real widgets."""

import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication, QImage

from nbfreq_desktop.study.storage.file import load_study
from nbfreq_desktop.ui.files import recovery
from nbfreq_desktop.ui.files.exporting.figure_dialog import FigureDialog
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.widgets import problems
from tests.helpers import trees
from tests.ui.driving import click, command, message, pick, show_study, shown, type_in


@pytest.fixture
def edited(window, settle):
    show_study(window, trees())
    window.document.set_zeta(2.0)
    settle()
    return window


def test_the_preview_is_the_file(edited, user, settle, tmp_path):
    command(edited, "Figure…")
    settle()
    dialog = shown(edited, FigureDialog)
    type_in(dialog.form.controls["dpi"], "600")
    type_in(dialog.form.controls["title"], "$5 <b>")
    settle()
    assert "2,008 × 1,417 pixels" in dialog.measures.text()
    preview = QImage(dialog.picture.image)
    user.paths = [tmp_path / "figure.png"]
    click(dialog.save)
    settle()
    assert QImage(str(tmp_path / "figure.png")) == preview
    assert round(Image.open(tmp_path / "figure.png").info["dpi"][0]) == 600
    command(edited, "Figure…")
    settle()
    assert shown(edited, FigureDialog).form.controls["title"].text() == "$5 <b>"


def test_sizes_in_inches_and_a_size_that_cannot_be(edited, settle):
    command(edited, "Figure…")
    settle()
    dialog = shown(edited, FigureDialog)
    pick(dialog.form.controls["inches"], "in")
    type_in(dialog.form.sides[0], "4")
    settle()
    assert dialog.picture.image.width() == 1200
    type_in(dialog.form.sides[0], "400")
    settle()
    assert "width and height" in dialog.preview.text.text()
    assert not dialog.save.isEnabled()


def test_a_zoomed_plot_is_exported_as_it_is_seen(edited, settle):
    view = edited.workspace.shape.histogram
    view.plot.set_zoom((1.5, 3.5))
    click(view.export_button)
    settle()
    zoomed = view.recipe.zoomed(edited.document.session, shown(edited, FigureDialog).zoom)
    (chart,) = view.recipe.build(zoomed).panels
    assert chart.x.limits == (1.5, 3.5)
    assert chart.y.limits == view.plot.chart.y.limits
    click(shown(edited, FigureDialog).copy)
    settle()
    assert QGuiApplication.clipboard().image().width() == 1004
    view.reset_zoom()
    click(view.export_button)
    settle()
    assert shown(edited, FigureDialog).zoom == (None, None)
    (chart,) = view.recipe.build(edited.document.session).panels
    assert chart.x.limits == view.plot.chart.x.limits


def test_two_exports_at_once_and_one_that_fails(edited, user, settle, tmp_path):
    user.paths = [tmp_path / "rows.csv", tmp_path / "sweep.csv", tmp_path / "none" / "a.csv"]
    for text in ("Rows as CSV…", "Sweep of ζ as CSV…", "Summary as CSV…"):
        command(edited, text)
    settle()
    assert "Elm,2.5,4,1,FALSE" in (tmp_path / "rows.csv").read_text(encoding="utf-8")
    assert (tmp_path / "sweep.csv").read_text(encoding="utf-8-sig").startswith("zeta,pg,")
    assert "was not written" in message(edited)


def test_export_everything_asks_before_it_replaces(edited, user, settle, tmp_path):
    mine = tmp_path / "test_height_results" / "report.html"
    mine.parent.mkdir()
    mine.write_text("mine")
    user.paths, user.answers = [tmp_path], ["Use a new folder"]
    command(edited, "Everything…")
    settle()
    assert mine.read_text() == "mine"
    assert (tmp_path / "test_height_results_2" / "figures" / "overview.pdf").exists()


def test_unsaved_work_is_never_dropped_unasked(edited, user, settle, tmp_path):
    path = tmp_path / "work.nbfreq"
    user.answers, user.paths = [None, "Save", "Save"], [tmp_path / "none" / "a.nbfreq", path]
    assert not edited.close()
    assert not edited.close()
    settle()
    assert "was not written" in message(edited)
    assert edited.isWindowModified()
    edited.close()
    settle()
    assert not edited.isVisible()
    assert load_study(path).setup.settings.zeta == 2


def test_a_saved_study_reopens_and_undo_knows_when_it_is_unchanged(edited, user, settle, tmp_path):
    user.paths = [tmp_path / "work.nbfreq"]
    command(edited, "Save study")
    settle()
    edited.document.set_zeta(5.0)
    assert edited.isWindowModified()
    command(edited, "undo")
    assert not edited.isWindowModified()
    command(edited, "Close study")
    click(edited.start.recent[0])
    settle()
    assert edited.document.analysis.result.zeta == 2


TWO_WINDOWS_AT_WORK = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from nbfreq_desktop.ui.app import start_application
app = start_application(Path(sys.argv[1]))
from nbfreq_desktop.ui.files import recovery
from nbfreq_desktop.ui.shell.window import MainWindow
from tests.helpers import trees
from tests.ui.driving import show_study
recovery.DELAY_MS = 0
for zeta in (7.0, 8.0):
    window = MainWindow()
    show_study(window, trees())
    window.document.set_zeta(zeta)
app.exec()
"""


def test_both_windows_of_a_killed_app_are_recovered(window, user, settle, qtbot, qapp):
    folder = problems.data_folder()
    with subprocess.Popen([sys.executable, "-c", TWO_WINDOWS_AT_WORK, folder]) as other:
        try:
            qtbot.waitUntil(lambda: len(list(folder.glob("*/*.nbfreq"))) == 2, timeout=60_000)
            window.autosave.offer_recovery()
            assert user.questions == [], "the work of a running app is not ours to take"
        finally:
            other.kill()
    user.answers = ["Recover it"] * 2
    window.autosave.offer_recovery()
    settle()
    windows = [w for w in qapp.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()]
    assert sorted(w.document.analysis.result.zeta for w in windows) == [7, 8]
    user.answers = ["Discard"] * 2
    assert all(w.close() for w in windows)
    assert list(folder.glob("*/*.nbfreq")) == []


def test_saving_removes_the_autosave(edited, user, settle, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    command(edited, "undo")
    command(edited, "redo")
    qtbot.waitUntil(lambda: edited.autosave.path.is_file())
    user.paths = [tmp_path / "work.nbfreq"]
    command(edited, "Save study")
    settle()
    assert not edited.autosave.path.exists()
