"""Ordinary sequences that must never lose work, through the real widgets."""

import os
import sys
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from nbfreq_desktop.study.data import opening
from nbfreq_desktop.study.storage import file
from nbfreq_desktop.study.storage.file import load_study, save_study
from nbfreq_desktop.ui.files import recovery
from nbfreq_desktop.ui.files.exporting.figure_dialog import FigureDialog
from nbfreq_desktop.ui.files.importing import ImportDialog
from nbfreq_desktop.ui.shell.filter_dialog import FilterDialog
from nbfreq_desktop.ui.widgets import dialogs, problems
from nbfreq_desktop.ui.widgets.dialogs import ask_save_path
from tests.helpers import normal_session, trees, trees_csv, write_csv
from tests.study.test_store import rewritten
from tests.ui.driving import click, command, message, pick, show_study, shown, type_in


@pytest.fixture
def hold(monkeypatch):
    """Makes a function of a worker wait until the test lets it go, as a large file would."""
    go = threading.Event()

    def slow_down(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: go.wait(60) and real(*a, **k))
        return go.set

    yield slow_down
    go.set()


@pytest.fixture
def opened(window, settle, tmp_path):
    window.opener.open_file(trees_csv(tmp_path))
    settle()
    return window


@pytest.fixture
def saved(opened, user, settle, tmp_path):
    user.paths = [tmp_path / "work.nbfreq"]
    command(opened, "Save study")
    settle()
    return tmp_path / "work.nbfreq"


def wheel(plot):
    middle = QPointF(plot.viewport().rect().center())
    keys, phase = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase
    turn = (QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, keys, phase, False)
    QApplication.sendEvent(plot.viewport(), QWheelEvent(middle, middle, *turn))


def heat_map(window, settle):
    page = window.workspace.show_place("shape", "evidence").views["evidence"]
    while page.busy:
        settle()
    settle()
    return page.figures["heat-map"]


def test_a_study_saves_after_a_zoomed_heat_map_was_pinned(window, user, settle, tmp_path):
    show_study(window, normal_session().study)
    view = heat_map(window, settle)
    wheel(view.plot)
    click(view.pin_button)
    settle()
    user.paths = [tmp_path / "a.nbfreq"]
    command(window, "Save study")
    settle()
    (item,) = load_study(tmp_path / "a.nbfreq").setup.report.items
    assert item.pins[0].edits.x_limits == view.plot.zoom[0]


def test_closing_waits_for_a_save(opened, user, hold, settle, qtbot, tmp_path):
    go, user.paths = hold(file, "save_study"), [tmp_path / "a.nbfreq"]
    command(opened, "Save study")
    assert not opened.close()
    qtbot.wait(120)
    assert opened.isVisible()
    assert opened.isWindowModified()
    go()
    settle()
    assert not opened.isVisible()
    assert load_study(tmp_path / "a.nbfreq").table.rows == 7


def test_a_save_that_fails_keeps_the_window_open(opened, user, settle, qtbot, tmp_path):
    user.paths, user.answers = [tmp_path / "none" / "a.nbfreq"], [None]
    command(opened, "Save study")
    opened.close()
    settle()
    assert "was not written" in message(opened)
    qtbot.waitUntil(lambda: bool(user.questions))
    assert "not saved" in user.questions[0]
    assert opened.isVisible()


def test_a_second_save_does_not_cancel_the_first(opened, user, hold, settle, tmp_path):
    go, user.paths = hold(file, "save_study"), [tmp_path / "a.nbfreq", tmp_path / "b.nbfreq"]
    command(opened, "Save study")
    command(opened, "Save study as…")
    go()
    settle()
    assert sorted(path.name for path in tmp_path.glob("*.nbfreq")) == ["a.nbfreq", "b.nbfreq"]


def filter_heights(window):
    dialog = shown(window, FilterDialog)
    type_in(dialog.typed, "2")


def skip_the_last_rows(window):
    dialog = shown(window, ImportDialog)
    dialog._change("last_row", 6)
    while not dialog.import_button.isEnabled():
        QApplication.processEvents()
    click(dialog.import_button)


@pytest.mark.parametrize(
    ("action", "finish", "rows"),
    [("Filter rows…", filter_heights, 7), ("Import settings…", skip_the_last_rows, 5)],
)
def test_an_edit_stays_with_its_study(
    opened, user, hold, settle, qtbot, tmp_path, action, finish, rows
):
    go = hold(opening, "read_aside")
    opened.opener.open_file(write_csv(tmp_path / "b.csv", "speed\n5\n6\n7\n9\n"))
    command(opened, action)
    go()
    settle()
    user.answers, user.paths = ["Save"], [tmp_path / "a.nbfreq"]
    finish(opened)
    qtbot.waitUntil(lambda: opened.document.title == "b.csv", timeout=30_000)
    first, second = load_study(tmp_path / "a.nbfreq"), opened.document
    assert (first.table.rows, len(first.setup.filters)) == (rows, rows == 7)
    assert (second.study.table.rows, second.setup.filters, second.modified) == (4, (), False)


def test_a_stale_setting_is_dropped_with_a_notice(window, settle, tmp_path):
    def go_stale(index, _):
        index["setup"]["filters"][1]["column"] = "speed"

    window.opener.open_file(rewritten(tmp_path, go_stale))
    settle()
    assert "The filter on “speed”" in message(window)
    assert len(window.document.setup.filters) == 3


@pytest.mark.parametrize(
    ("answer", "zeta"), [(None, 2), ("Save under another name…", 2), ("Replace it", 3)]
)
def test_the_second_of_two_windows_asks(opened, saved, user, settle, tmp_path, answer, zeta):
    other = opened.new_window()
    other.opener.open_file(saved)
    settle()
    user.answers, user.paths = [answer, "Discard"], [tmp_path / "other.nbfreq"]
    for each, own in ((opened, 2), (other, 3)):
        each.document.set_zeta(own)
        command(each, "Save study")
        settle()
    assert "has changed since" in user.questions[0]
    assert load_study(saved).setup.settings.zeta == zeta
    assert other.isWindowModified() == (answer is None)
    assert other.close()


def test_a_file_that_was_only_touched_is_saved_unasked(opened, saved, user, settle):
    os.utime(saved, (1, 1))
    opened.document.set_zeta(2)
    command(opened, "Save study")
    settle()
    assert (user.questions, load_study(saved).setup.settings.zeta) == ([], 2)


def test_reopening_a_study_that_is_saved_on_the_way(opened, saved, user, settle):
    opened.document.set_zeta(2)
    user.answers = ["Save"]
    opened.opener.open_file(saved)
    settle()
    assert (opened.document.history.undo_name, opened.document.setup.settings.zeta) == (None, 2)


@pytest.mark.parametrize(("action", "suffix"), [("Save study", "nbfreq"), ("Rows as CSV…", "csv")])
def test_the_final_name_is_checked(opened, user, settle, tmp_path, monkeypatch, action, suffix):
    def type_the_name():
        dialog = shown(opened, QFileDialog)
        dialog.setDirectory(str(tmp_path))
        dialog.findChild(QLineEdit, "fileNameEdit").setText("thesis")
        dialog.accept()

    monkeypatch.setattr(dialogs, "ask_save_path", ask_save_path)
    (mine := tmp_path / f"thesis.{suffix}").write_text("mine")
    for answer, kept in ((None, True), ("Replace it", False)):
        user.answers = [answer]
        QTimer.singleShot(0, type_the_name)
        command(opened, action)
        settle()
        assert user.questions.pop() == f"thesis.{suffix} exists already."
        assert (mine.read_bytes() == b"mine") == kept


def test_a_recovered_study_keeps_its_name_and_file(opened, saved, user, settle, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    opened.document.set_zeta(2)
    qtbot.waitUntil(lambda: opened.autosave.path.is_file())
    left, source = opened.autosave.path.read_bytes(), opened.document.study.source
    user.answers = ["Discard", "Recover it"]
    command(opened, "Close study")
    (problems.data_folder() / "recovery" / "crashed-1.nbfreq").write_bytes(left)
    opened.autosave.offer_recovery()
    settle()
    assert "work.nbfreq" in user.questions[-1]
    assert opened.windowTitle().startswith("work.nbfreq[*]")
    assert opened.document.study.source == source
    command(opened, "Save study")
    settle()
    assert load_study(saved).setup.settings.zeta == 2


@pytest.mark.parametrize("save_last", [True, False])
def test_a_study_reopens_where_it_was_left(opened, saved, settle, tmp_path, save_last):
    wheel(opened.workspace.shape.histogram.plot)
    wheel(heat_map(opened, settle).plot)
    zooms = opened.workspace.shape.histogram.plot.zoom, heat_map(opened, settle).plot.zoom
    assert not opened.isWindowModified()
    if save_last:
        command(opened, "Save study")
        settle()
        assert file.open_study(saved).context.viewpoint == opened.document.viewpoint
    command(opened, "Close study")
    opened.opener.open_file(saved)
    settle()
    page = opened.workspace.shape.views["evidence"]
    assert page.isVisible()
    assert (opened.workspace.shape.histogram.plot.zoom, page.figures["heat-map"].plot.zoom) == zooms


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_a_data_file_whose_name_is_not_utf8(window, user, settle, tmp_path):
    source = trees_csv(tmp_path).rename(tmp_path / os.fsdecode(b"H\xf6he.csv"))
    window.opener.open_file(source)
    settle()
    user.paths = [tmp_path / "a.nbfreq"]
    command(window, "Save study")
    settle()
    assert load_study(tmp_path / "a.nbfreq").source == source


@pytest.mark.parametrize("action", ["Import settings…", "Reload the file"])
def test_a_moved_data_file_can_be_found_again(opened, user, settle, tmp_path, action):
    moved = (tmp_path / "trees.csv").rename(tmp_path / "moved.csv")
    user.answers, user.paths = ["Find it…"], [moved]
    command(opened, action)
    settle()
    if action == "Import settings…":
        click(shown(opened, ImportDialog).import_button)
        settle()
    assert opened.document.study.source == moved


def test_a_very_large_figure_reaches_the_clipboard(opened, settle):
    command(opened, "Figure…")
    settle()
    dialog = shown(opened, FigureDialog)
    for field, text in zip(
        (*dialog.form.sides, dialog.form.controls["dpi"]), (174, 180, 1200), strict=True
    ):
        type_in(field, str(text))
    settle()
    click(dialog.copy)
    settle()
    assert QGuiApplication.clipboard().image().size().toTuple() == (8220, 8504)


@pytest.mark.parametrize(
    ("test", "typed", "kept"),
    [
        ("is at most", "2024-03-02", 8),
        ("is less than", "2024-03-02", 4),
        ("equals", "2024-03-02", 4),
        ("differs from", "2024-03-02", 8),
        ("is more than", "2024-03-02", 4),
        ("is at most", "2024-03-02 08:00", 6),
    ],
)
def test_a_typed_day_is_the_whole_day(window, settle, tmp_path, test, typed, kept):
    times = [f"2024-03-0{day} {hour:02}:30" for day in (1, 2, 3) for hour in (0, 7, 12, 23)]
    lines = [f"{time},{index**2 % 7}.5" for index, time in enumerate(times)]
    window.opener.open_file(write_csv(tmp_path / "a.csv", "\n".join(["time,x", *lines])))
    settle()
    command(window, "Filter rows…")
    dialog = shown(window, FilterDialog)
    pick(dialog.columns, "time")
    pick(dialog.test, test)
    type_in(dialog.typed, typed)
    settle()
    assert window.document.analysis.result.n == kept


def test_moved_figures_are_shown_old_beside_new(window, settle, tmp_path):
    context = file.Context({"": {"mode": 2.4, "diameter": 3}})
    save_study(trees(), tmp_path / "a.nbfreq", context=context)
    window.opener.open_file(tmp_path / "a.nbfreq")
    settle()
    assert shown(window, QMessageBox).text().splitlines()[1:] == ["Mode was 2.4, and is now 2.5."]


def half_type_a_title(window, settle):
    window.activateWindow()
    title = window.workspace.show_place("report").title
    settle()
    title.setFocus()
    QTest.keyClicks(title, "Oaks")


def test_saving_enters_what_is_still_being_typed(opened, saved, settle, qtbot):
    half_type_a_title(opened, settle)
    command(opened, "Save study")
    settle()
    assert load_study(saved).setup.report.title == "Oaks"
    sheet = opened.workspace.show_place("data").sheet
    settle()
    sheet.setCurrentIndex(sheet.model().index(0, 1))
    sheet.begin_editing()
    QTest.keyClicks(opened.focusWidget(), "77")
    command(opened, "Save study")
    qtbot.waitUntil(lambda: bool(load_study(saved).setup.steps), timeout=30_000)
    settle()
    assert [step.text for step in load_study(saved).setup.steps] == ["77"]
    assert not opened.document.modified


def test_closing_asks_about_what_is_still_being_typed(opened, saved, user, settle):
    half_type_a_title(opened, settle)
    user.answers = [None]
    assert not opened.close()
    assert opened.document.setup.report.title == "Oaks"
