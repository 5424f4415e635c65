"""Rows in the bar, its dialog and its question. The mice are simulated."""

import numpy as np
from PySide6.QtWidgets import QApplication

from nbfreq_desktop.study import edits
from tests.helpers import study_of
from tests.ui.driving import click, pick, press, show_study


def mice():
    random = np.random.default_rng(0)
    area = np.repeat(random.normal(100, 8, 8), 25) + random.normal(0, 10, 200)
    columns = {
        "Drug": np.repeat(["Saline", "Aspirin"], 100),
        "Mouse": np.tile(np.arange(4).repeat(25) + 1, 2),
    }
    return study_of(**columns, **{"Cell area": area, "w": np.arange(200) % 3 + 0.5}).changed(
        column="Cell area"
    )


def test_the_note_takes_the_guess_back(window, settle):
    show_study(window, mice())
    settle()
    rows = window.workspace.bar.rows
    assert rows.state.text == "200 cells in 4 mice"
    assert window.document.analysis.result.effective_n < 100
    press(window.workspace.account, "Count each row")
    settle()
    assert rows.state.text == "200 independent"
    assert window.document.analysis.result.effective_n == 200


def test_compare_asks_whether_the_mice_are_the_same(window, settle):
    show_study(window, edits.compare_by(mice(), "Drug"))
    settle()
    workspace = window.workspace
    assert not workspace.question.isVisible()
    workspace.show_place("compare")
    settle()
    assert "same mice?" in workspace.question.text.text()
    assert workspace.bar.rows.state.text == "200 cells in 8 mice"
    click(workspace.question.yes)
    settle()
    assert not workspace.question.isVisible()
    assert workspace.bar.rows.state.text == "200 cells in 4 mice"


def test_the_dialog_sets_subject_and_weight(window, settle):
    show_study(window, mice())
    settle()
    click(window.workspace.bar.rows)
    dialog = QApplication.activeModalWidget()
    pick(dialog.within, "Drug")
    settle()
    assert "200 cells in 8 mice" in dialog.said.text()
    pick(dialog.subject, "None: each row stands alone")
    pick(dialog.weight, "w")
    settle()
    assert window.workspace.bar.rows.state.text.startswith("200 weighted rows")
    click(dialog.guess)
    settle()
    assert window.workspace.bar.rows.state.text == "200 cells in 4 mice, weighted"
    dialog.accept()
