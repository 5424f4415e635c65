"""The controls of Numbers and Populations, and the offer of a column of events."""

import numpy as np
from PySide6.QtGui import QGuiApplication

from nbfreq_desktop.ui.shell.rows_control import RowsDialog
from tests.ui.driving import click, pick


def pasted(window, settle, lines):
    QGuiApplication.clipboard().setText("\n".join(lines))
    click(window.start.paste)
    settle()
    return window.workspace


def test_a_threshold_and_a_column_of_populations(window, user, settle):
    values = np.random.default_rng(0).normal(np.tile([10, 20], 60)).round(2)
    workspace = pasted(window, settle, ["x", *map(str, values)])
    workspace.show_place("shape", "numbers")
    page = workspace.shape.views["numbers"]
    for field, text in ((page.threshold, "15"), (page.percentiles, "10; 90")):
        field.setText(text)
        field.editingFinished.emit()
    settle()
    table = page.section.tables[0].columns
    assert "90th percentile" in table["Number"]
    assert (table["Number"][-1], table["Value"][-1]) == ("Share above 15", "50%")

    workspace.show_place("shape", "populations")
    settle()
    click(workspace.shape.views["populations"].make)
    settle()
    made = window.document.study.table.column("Population of x")
    assert made.texts().tolist() == ["Population 1", "Population 2"] * 60


def test_rows_sets_the_event(window, user, settle):
    rows = ["20.5\t1", "8.5\t0", "31.5\t1", "12.5\t1", "23.5\t0", "5.5\t1", "40.5\t1"]
    click(pasted(window, settle, ["survival\tdied", *rows]).bar.rows)
    dialog = window.findChild(RowsDialog)
    pick(dialog.events, "died")
    settle()
    assert window.workspace.shape.summary.headline.text() == "Median 31.5, with 29% censored."
    dialog.accept()
