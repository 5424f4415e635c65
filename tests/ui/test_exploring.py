"""The main job, through the real widgets: open, look, move ζ, select, filter."""

import gc
import logging
import sys
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest

from nbfreq_desktop.charts.model import VerticalLine
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import LeftOut
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.places.shape.zeta import SweepDialog
from nbfreq_desktop.ui.shell.filter_dialog import FilterDialog
from nbfreq_desktop.ui.shell.rows_control import RowsDialog
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.widgets import problems, theme
from tests.helpers import study_of, trees, trees_csv, write_csv
from tests.ui.driving import (
    LEFT,
    PLAIN,
    click,
    command,
    drag,
    listed,
    message,
    pick,
    pixel,
    press,
    show_study,
    shown,
    shows_content,
    type_in,
)


@pytest.fixture
def workspace(window, settle):
    show_study(window, trees())
    settle()
    return window.workspace


def figures(workspace):
    labels = workspace.shape.summary.value_list.values | workspace.shape.zeta.value_list.values
    return {key: label.text() for key, label in labels.items()}


def test_a_dropped_file_shows_its_result_with_no_further_click(window, settle, tmp_path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(trees_csv(tmp_path)))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    settle()
    workspace = window.workspace
    assert (workspace.bar.values.value, workspace.rows.labels.value) == ("height", "name")
    assert workspace.account.tally.text() == "7 rows: 6 used, 1 empty"
    assert "1 outlier (16.7%): Yew" in workspace.shape.summary.words.text()
    assert workspace.shape.histogram.isVisible()
    command(window, "Close study")
    assert [link.text() for link in window.start.recent] == ["trees.csv"]


def test_the_papers_life_expectancy(window, settle, shared_data):
    window.opener.open_file(shared_data / "paper" / "life_expectancy_1960_2012_countries.csv")
    settle()
    workspace = window.workspace
    pick(workspace.bar.values, "2012")
    click(workspace.shape.zeta.settings)
    dialog = shown(window, SweepDialog)
    pick(dialog.preset, "As in the paper")
    type_in(dialog.fields["step_percent"], "0,2")
    type_in(dialog.fields["window"], "5")
    settle()
    assert "The mode is 74.07 (Sri Lanka; degree 37)" in workspace.shape.summary.headline.text()
    assert (figures(workspace)["diameter"], figures(workspace)["avg_path_length"]) == (
        "33",
        "9.764",
    )


def test_typing_zeta_and_going_back(workspace, settle):
    assert figures(workspace)["avg_path_length"] == "1.6"
    type_in(workspace.shape.zeta.typed, "3")
    assert figures(workspace)["avg_path_length"] == "…"
    settle()
    assert listed(workspace, 2) == ["4", "4", "4", "4", "4", "0", ""]
    for refused, cause in (("-2", "above zero"), ("abc", "not a number"), ("1,234", "two ways")):
        type_in(workspace.shape.zeta.typed, refused)
        assert cause in message(workspace.window())
        assert workspace.shape.zeta.typed.text() == "3"
    click(workspace.shape.zeta.back)
    settle()
    assert workspace.document.analysis.result.reason != "user"


def test_paths_of_very_many_values_are_measured_on_request(window, settle, monkeypatch):
    monkeypatch.setattr("nbfreq_desktop.ui.places.shape.sweeps._MOST_SWEPT_UNASKED", 10)
    window.opener.open_example("two_peaks")
    settle()
    sweeps = window.workspace.shape.sweeps
    assert window.document.analysis.finished_sweep is None
    assert sweeps.pg.plot.chart is not None
    click(sweeps.later.button)
    settle()
    assert sweeps.paths.isVisible()
    assert sweeps.paths.plot.chart is not None


def test_a_long_list_of_rows_is_made_when_it_is_shown(window, settle, monkeypatch):
    monkeypatch.setattr("nbfreq_desktop.ui.document._LARGE_ROWS", 10)
    show_study(window, study_of(x=np.arange(50.0)))
    settle()
    rows = window.workspace.rows
    assert not rows.isVisible()
    assert rows.model.listing is None
    window.document.select(np.array([7]))
    command(window, "find")
    settle()
    assert (rows.model.total, rows.model.rows[0]) == (50, 7)


def test_dragging_in_one_plot_moves_zeta_in_all_as_one_undo_step(window, settle):
    window.opener.open_example("two_peaks")
    settle()
    workspace, sweeps = window.workspace, window.workspace.shape.sweeps
    workspace.shape.histogram.switches["more_sweeps"].trigger()
    sweeps.tabs.setCurrentIndex(0)
    drag(sweeps.pg.plot, 1.2, 1.6, 2.0)
    settle()
    zeta = window.document.analysis.result.zeta
    assert zeta == pytest.approx(2, abs=0.03)
    for index in range(4):
        sweeps.tabs.setCurrentIndex(index)
        layers = sweeps.tabs.currentWidget().plot.chart.layers
        assert [
            layer.x for layer in layers if isinstance(layer, VerticalLine) and layer.handle
        ] == [zeta]
    assert f"ζ = {zeta:g}" in [each.name for each in workspace.shape.histogram.plot.chart.legend]
    command(window, "undo")
    assert window.document.setup.settings.zeta is None
    command(window, "redo")
    settle()
    QTest.keyClick(workspace.shape.zeta.slider, Qt.Key.Key_PageUp)
    assert window.document.setup.settings.zeta > zeta


def test_hovering_names_the_row(workspace):
    plot = workspace.shape.histogram.plot
    QTest.mouseMove(plot.viewport(), pixel(plot, 1.5))
    QTest.mouseMove(plot.viewport(), pixel(plot, 2.9))
    assert plot.hint_box.isVisible()
    assert plot._hint_text.text() == "Fir\n3, with 3 neighbours"


def test_a_range_selects_rows_and_rows_are_marked_on_the_curve(workspace, settle):
    plot, view = workspace.shape.histogram.plot, workspace.rows.view
    drag(plot, 2.2, 3.5)
    settle()
    assert [index.data() for index in view.selectionModel().selectedRows()] == ["Elm", "Fir"]
    line = listed(workspace).index("Oak")
    QTest.mouseClick(
        view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(line, 1)).center()
    )
    settle()
    (marks,) = plot._overlay
    assert (marks.x.tolist(), marks.y.tolist()) == ([4], [1])


def test_sorting_searching_and_copying_rows(workspace, settle):
    workspace.rows.view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    QTest.keyClicks(workspace.rows.search, "A")
    settle()
    assert listed(workspace) == ["Oak", "Bay", "Ash", "Gap"]
    workspace.rows.view.copy_action.trigger()
    settle()
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("Oak\t4\t1\t1\t\t")


def test_a_search_does_not_outlive_its_study(window, workspace, settle):
    QTest.keyClicks(workspace.rows.search, "A")
    show_study(window, trees())
    settle()
    assert listed(window.workspace, 2) == ["1", "3", "2", "3", "1", "0", ""]


def test_zoom_pan_and_the_values_outside_the_first_view(workspace, settle):
    view = workspace.shape.histogram
    assert view.plot.across.high < 5
    assert view.caption.text() == "Outside this view: 1 value higher"
    first = view.plot.across
    QTest.keyClick(view.plot, Qt.Key.Key_Plus)
    assert view.plot.across.low > first.low
    low = view.plot.across.low
    drag(view.plot, 3, 2, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert view.plot.across.low == pytest.approx(low + 1, abs=0.02)
    press(view, "Show all values")
    assert not view.switches["log_x"].isVisible()
    press(view, "Format")
    workspace.format.pane.controls["log_x"].click()
    settle()
    assert view.plot.across.log
    assert view.plot.across.high > 40
    assert [p.x.tolist() for p in view.plot.chart.layers if p.ink == "outlier" and p.name] == [[40]]


def test_filters_are_in_view_and_can_be_removed(window, workspace, settle):
    click(workspace.shape.summary.exclude)
    settle()
    click(workspace.bar.filter)
    dialog = shown(window, FilterDialog)
    pick(dialog.columns, "kind")
    settle()
    dialog.categories.model.setData(dialog.categories.model.index(0, 0), True)
    press(dialog, "Keep these rows")
    click(workspace.bar.filter)
    type_in(shown(window, FilterDialog).typed, "2")
    settle()
    chips = ["1 outlier of height excluded", "kind is broad", "height ≥ 2"]
    assert [chip.text for chip in workspace.bar.filters.chips] == chips
    assert listed(workspace) == ["Bay", "Elm", "Oak"]
    click(workspace.bar.filters.chips[1].remove)
    settle()
    assert figures(workspace)["n"] == "4"


def test_unticking_a_row(workspace, settle):
    view = workspace.rows.view
    view.setCurrentIndex(view.model().index(0, 0))
    QTest.keyClick(view, Qt.Key.Key_Space)
    settle()
    assert workspace.document.analysis.result.sample.min == 2
    assert listed(workspace)[0] == "Ash"
    QTest.keyClick(view, Qt.Key.Key_Space)
    settle()
    assert workspace.document.setup.filters == ()


def test_too_few_values_get_an_explanation_and_a_way_back(window, settle):
    show_study(
        window, study_of(a=[1.0, 2, 2, 5], b=[1, np.nan, np.nan, np.nan]).changed(column="a")
    )
    pick(window.workspace.bar.values, "b")
    settle()
    body = window.workspace.shape.body
    assert "3" in body.text.text()
    click(body.button)
    settle()
    assert shows_content(body)


def test_entries_below_a_limit_are_censored_unless_rows_says_otherwise(window, user, settle):
    QGuiApplication.clipboard().setText("As\n<0.8\n1.5\n2\n3.5\n")
    click(window.start.paste)
    settle()
    assert (window.document.analysis.result.n, user.questions) == (4, [])
    click(window.workspace.bar.rows)
    dialog = window.findChild(RowsDialog)
    pick(dialog.limits, "Use half of the limit")
    settle()
    assert window.document.analysis.result.sample.min == 0.4
    pick(dialog.limits, "Leave them out")
    settle()
    assert "detected values only" in window.workspace.shape.summary.headline.text()
    dialog.accept()


def test_an_ambiguous_file_offers_both_readings(window, user, settle, tmp_path, monkeypatch):
    path = write_csv(tmp_path / "a.tsv", "n\tx\na\t1,234\nb\t2,345\nc\t7,125\n")
    highest = []
    for answer in (0, 1):
        monkeypatch.setattr(
            "nbfreq_desktop.ui.widgets.dialogs.choose", lambda *_, answer=answer: answer
        )
        window.opener.open_file(path)
        settle()
        highest.append(window.document.analysis.result.sample.max)
    assert sorted(highest) == [7.125, 7125]


def test_a_bad_file_leaves_the_open_work_alone(window, workspace, user, settle, tmp_path):
    before = window.document.study
    window.opener.open_file(tmp_path / "gone.csv")
    settle()
    assert "gone.csv" in message(window)
    user.answers = [None]
    window.opener.open_file(write_csv(tmp_path / "words.csv", "a,b\nx,y\nz,w\n"))
    settle()
    assert "no column of numbers" in user.questions[0]
    assert window.document.study is before


def test_reloading_keeps_the_settings(window, settle, tmp_path):
    path = trees_csv(tmp_path)
    window.opener.open_file(path)
    settle()
    type_in(window.workspace.shape.zeta.typed, "1")
    path.write_text(path.read_text() + "Box,2.2\n")
    command(window, "Reload the file")
    settle()
    assert (figures(window.workspace)["n"], window.workspace.shape.zeta.typed.text()) == ("7", "1")


@pytest.fixture
def stuck(monkeypatch):
    """Makes every analysis report progress without end, until the event is set."""
    release, real = threading.Event(), Session.analysis

    def slow(session, progress=lambda _: None):
        while not release.wait(0.005):
            progress(0.5)
        return real(session, progress)

    monkeypatch.setattr(Session, "analysis", slow)
    return release


def test_progress_cancel_and_starting_again(window, stuck, qtbot, settle):
    show_study(window, trees())
    qtbot.waitUntil(window.busy.isVisible)
    assert window.busy.bar.value() == 50
    click(window.busy.cancel_button)
    settle()
    assert window.document.analysis is None
    stuck.set()
    press(window.workspace.shape, "Start again")
    settle()
    assert window.document.analysis.result.mode == 2.5


def test_only_the_newest_request_lands(window, stuck, settle):
    show_study(window, trees())
    landed = []
    window.document.analysed.connect(lambda: landed.append(window.document.analysis.result.zeta))
    for zeta in (2, 3, 4):
        window.document.set_zeta(zeta)
    stuck.set()
    settle()
    assert landed == [4]


def test_closing_in_the_middle_of_a_run(window, stuck, settle):
    show_study(window, trees())
    assert window.close()
    settle()
    assert not stuck.is_set()


def test_an_unexpected_error_is_shown_and_logged(window, workspace, settle, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logging.getLogger("nbfreq_desktop"), "handlers", [])
    problems.catch_unexpected_errors()
    with monkeypatch.context() as broken:
        broken.setattr(Session, "analysis", lambda *_: 1 / 0)
        window.document.set_zeta(2)
        settle()
    assert "still open" in message(window)
    assert "ZeroDivisionError" in problems.log_path().read_text()
    logging.getLogger("nbfreq_desktop").handlers[0].close()
    window.document.set_zeta(3)
    settle()
    assert shows_content(workspace.shape.body)


def test_the_plots_follow_the_theme(window, workspace, settle):
    plot = workspace.shape.histogram.plot
    try:
        command(window, "Dark")
        settle()
        assert plot.grab().toImage().pixelColor(2, 2).lightness() < 60
    finally:
        theme.use_theme("system")
    settle()
    assert plot.grab().toImage().pixelColor(2, 2).lightness() > 200


def test_the_layout_is_remembered(window, workspace, settle):
    workspace.shape.splitter.setSizes([1, 0])
    window.close()
    again = MainWindow()
    again.show()
    show_study(again, trees())
    settle()
    assert again.workspace.shape.splitter.sizes()[1] == 0
    again.close()


def test_large_numbers_are_shown_whole_and_can_be_typed_as_shown(window, settle):
    show_study(window, study_of(x=np.random.default_rng(0).normal(2e10, 3e8, 50)))
    settle()
    workspace = window.workspace
    view = workspace.rows.view
    widest = max(map(view.fontMetrics().horizontalAdvance, listed(workspace, 1)))
    assert widest + 8 <= view.columnWidth(1)
    assert workspace.shape.zeta.typed.text().isdigit()
    type_in(workspace.shape.zeta.typed, "5,497,000")
    settle()
    assert window.document.analysis.result.zeta == 5_497_000


def test_a_typed_zeta_keeps_its_scale_when_a_filter_would_change_it(window, settle):
    values = np.random.default_rng(0).lognormal(0, 2, 300)
    show_study(window, study_of(x=values))
    settle()
    document = window.document
    type_in(window.workspace.shape.zeta.typed, "0.2")
    assert document.same_series
    document.edit("filter", edits.add_filter(document.study, LeftOut.of(values > 2)))
    settle()
    result = document.analysis.result
    assert not result.sample.wants_ratio_scale
    assert (result.log10, result.zeta) == (True, 0.2)


def test_a_closed_study_is_freed(window, settle):
    window.opener.open_example("two_peaks")
    settle()
    table = weakref.ref(window.document.study.table)
    command(window, "format")
    for place in PLACES:
        window.document.go(place)
        settle()
    window.documents.put(None)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    gc.collect()
    assert table() is None
