"""The Data place: five ordinary jobs, done without leaving the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox

from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.setup.steps import Correction
from nbfreq_desktop.ui.places.data.column_dialog import ColumnDialog
from nbfreq_desktop.ui.places.data.formula_dialog import FormulaDialog
from nbfreq_desktop.ui.places.data.merge_dialog import MergeDialog
from tests.helpers import study_of, write_csv
from tests.ui.driving import (
    LEFT,
    PLAIN,
    click,
    command,
    listed,
    message,
    pick,
    press,
    show_study,
    shown,
    type_in,
)

BIRDS = "name,sex,mass,length\nAnn,F,12.4o,2\nBea,f,8,2\nCy,M,9,3\nDi,female,4,0\nEd,male,6,1\n"


@pytest.fixture
def birds(window, settle, tmp_path):
    window.opener.open_file(write_csv(tmp_path / "birds.csv", BIRDS))
    settle()
    return window.workspace


@pytest.fixture
def page(birds, settle):
    found = birds.show_place("data")
    settle()
    return found


def lines(view, place=0):
    model = view.model()
    return [model.index(line, place).data() for line in range(model.rowCount())]


def click_cell(view, line, place, modifier=PLAIN):
    centre = view.visualRect(view.model().index(line, place)).center()
    QTest.mouseClick(view.viewport(), LEFT, modifier, centre)


def click_header(view, place):
    header = view.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(place) + 15, 8)
    )


def test_a_typo_leads_to_its_cell_and_is_corrected(window, birds, settle, tmp_path):
    click(birds.account.notices.buttons["unreadable"])
    page = birds.pages["data"]
    field = shown(page.sheet, QLineEdit)
    assert field.text() == "12.4o"
    type_in(field, "12.4")
    settle()
    assert window.document.analysis.result.sample.max == 12.4
    assert page.steps.list.item(0).text() == "mass, row 2: “12.4o” changed to “12.4”"
    assert not birds.account.isVisible()
    assert not window.document.study.table.notices
    assert page.sheet.currentIndex().row() == 1
    assert (tmp_path / "birds.csv").read_text() == BIRDS
    write_csv(tmp_path / "birds.csv", BIRDS.replace("\nAnn", "\nFlo,F,7,1\nAnn"))
    command(window, "reload")
    settle()
    assert lines(page.sheet, 2)[:3] == ["7", "12.4", "8"]
    click(page.steps.remove)
    settle()
    assert lines(page.sheet, 2)[1] == "12.4o"
    assert not page.steps.isVisible()


def test_a_cell_that_is_no_number_is_refused_with_the_reason(page, settle):
    page.correct_cell("mass", 1)
    type_in(shown(page.sheet, QLineEdit), "heavy")
    settle()
    assert "not a number" in page.problem.text.text()
    assert lines(page.sheet, 2)[1] == "8"


def test_sorting_searching_selecting_and_copying(window, page, settle, qapp):
    click_header(page.sheet, 2)
    settle()
    assert lines(page.sheet) == ["Di", "Ed", "Bea", "Cy", "Ann"]
    assert not len(window.document.selection)
    click_cell(page.sheet, 0, 0)
    click_cell(page.sheet, 1, 2, Qt.KeyboardModifier.ShiftModifier)
    assert window.document.selection.tolist() == [3, 4]
    page.sheet.copy_action.trigger()
    settle()
    assert qapp.clipboard().text().split()[3:] == ["Di", "female", "4", "Ed", "male", "6"]
    window.document.select_between(7.5, 9.5)
    settle()
    click(page.only_selected)
    settle()
    assert lines(page.sheet) == ["Bea", "Cy"]
    click(page.only_selected)
    type_in(page.search, "MALE")
    settle()
    assert lines(page.sheet) == ["Di", "Ed"]
    type_in(page.search, "9")
    settle()
    assert lines(page.sheet) == ["Cy"]


def test_a_new_column_is_previewed_made_and_changed(window, birds, settle):
    command(window, "new_column")
    dialog, page = shown(window, FormulaDialog), birds.pages["data"]
    click_cell(dialog.columns, 2, 0)
    QTest.keyClicks(dialog.formula, " / lenght")
    settle()
    assert "did you mean “length”" in dialog.problem.text.text()
    dialog.formula.setText("mass / length^2")
    settle()
    assert "1 with no result" in dialog.account.text()
    assert lines(dialog.preview, 3) == ["2", "1", "no result", "6"]
    type_in(dialog.name, "index")
    settle()
    assert (lines(page.sheet, 4), window.document.setup.column) == (["", "2", "1", "", "6"], "mass")
    click(page.steps.change)
    type_in(shown(window, FormulaDialog).formula, "mass * 2")
    settle()
    assert lines(page.sheet, 4) == ["", "16", "18", "8", "12"]
    command(window, "undo")
    assert lines(page.sheet, 4) == ["", "2", "1", "", "6"]


def test_name_unit_and_circle_are_one_edit(window, birds, settle):
    command(window, "edit_column")
    dialog = shown(window, ColumnDialog)
    dialog.unit.setText("h")
    pick(dialog.circle, "Yes, in 24 hours")
    type_in(dialog.name, "waking")
    settle()
    series = window.document.analysis.series
    assert (series.title, series.period) == ("waking (h)", 24)
    command(window, "undo")
    assert window.document.setup.steps == ()


def test_the_overview_leads_to_spellings_that_are_merged_in_two_clicks(window, page, settle):
    page.tabs.choose("overview")
    settle()
    assert lines(page.overview, 5) == ["", "1", "1", ""]
    click_cell(page.overview, 1, 5)
    settle()
    dialog = shown(window, MergeDialog)
    for _ in range(2):
        press(dialog, "Merge")
        settle()
    assert lines(page.sheet, 1) == ["female", "female", "male", "female", "male"]


def test_the_overview_finds_the_two_peaked_column(window, settle):
    random = np.random.default_rng(0)
    columns = {f"v{place}": random.normal(0, 1, 300) for place in range(8)}
    columns["v5"][:150] += 9
    show_study(window, study_of(**columns))
    page = window.workspace.show_place("data", "overview")
    settle()
    assert "Several peaks in v5." in page.answer.text
    click_header(page.overview, 2)
    click_cell(page.overview, 0, 0)
    assert (window.workspace.place, window.document.setup.column) == ("shape", "v5")


def test_several_files_open_together_and_more_can_be_added(window, user, settle, tmp_path):
    runs = [write_csv(tmp_path / f"run{n}.csv", f"x\n{n}.5\n{n}.7\n9\n") for n in (1, 2, 3)]
    user.paths = [runs[:2], runs[2:]]
    command(window, "open")
    settle()
    page = window.workspace.show_place("data")
    page.correct_cell("x", 5)
    type_in(shown(page.sheet, QLineEdit), "2.9")
    settle()
    click(page.add_files)
    settle()
    assert page.answer.text.startswith("9 rows and 2 columns, from 3 files.")
    assert lines(page.sheet, 1)[2::3] == ["9", "2.9", "9"]


def test_a_dropped_folder_of_tables_is_stacked(window, settle, tmp_path):
    (folder := tmp_path / "runs").mkdir()
    for n in (1, 2):
        write_csv(folder / f"run{n}.csv", f"x\n{n}.5\n{n}.7\n")
    window.opener.open_file(folder)
    settle()
    write_csv(folder / "run3.csv", "x\n7\n")
    command(window, "reload")
    settle()
    assert window.document.analysis.result.n == 5


def test_more_rows_arrive_while_some_are_selected(window, birds, settle, tmp_path):
    window.document.select(np.array([1]))
    settle()
    write_csv(tmp_path / "birds.csv", BIRDS + "Flo,F,7,1\n")
    command(window, "reload")
    settle()
    assert listed(birds, 1)[-1] == "7"


def test_one_value_is_pasted_into_its_cell(page, settle, qapp):
    qapp.clipboard().setText("7,5\n")
    click_cell(page.sheet, 1, 2)
    QTest.keyClick(page.sheet, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert lines(page.sheet, 2)[:3] == ["12.4o", "7.5", "9"]


def test_a_study_runs_on_another_file(window, birds, user, settle, tmp_path):
    window.document.edit("new column", editing.compute(window.document.study, "twice", "2 * mass"))
    user.paths = [write_csv(tmp_path / "next.csv", "name,sex,mass,length\nGus,M,1,2\nHal,M,3,2\n")]
    command(window, "other_file")
    settle()
    study = window.document.study
    assert (study.source.name, study.table.column("twice").values.tolist()) == ("next.csv", [2, 6])
    command(window, "undo")
    assert window.document.study.source.name == "birds.csv"


@pytest.mark.parametrize(("answer", "rows"), [("Add all the same", 12), (None, 5)])
def test_a_file_with_other_columns_is_added_on_request(
    window, page, user, settle, tmp_path, answer, rows
):
    user.paths = [write_csv(tmp_path / "trees.csv", "girth\n1\n2\n3\n5\n8\n13\n21\n")]
    user.answers = [answer]
    click(page.add_files)
    settle()
    assert (window.document.study.table.rows, window.document.setup.column) == (rows, "mass")


def test_many_lost_corrections_make_a_short_message(window, settle, tmp_path):
    path = write_csv(tmp_path / "a.csv", "x\n" + "".join(f"{n}.5\n" for n in range(121)))
    window.opener.open_file(path)
    settle()
    corrections = tuple(Correction("x", row, f"{row}.5", "1") for row in range(1, 121))
    window.document.change("corrections", steps=corrections)
    write_csv(path, "x\n0.5\n1.25\n7.75\n")
    command(window, "reload")
    settle()
    box = shown(window, QMessageBox)
    assert box.height() < 400
    assert len(box.detailedText().splitlines()) == 120
    assert "117 more" in message(window)
