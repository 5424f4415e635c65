"""The Format pane, beside a plot and in the report."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from nbfreq_desktop.charts.model import Rug
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from nbfreq_desktop.ui.places.report.composer import Composer
from nbfreq_desktop.ui.widgets.text import plain_label
from tests.helpers import study_of
from tests.ui.driving import LEFT, PLAIN, click, command, pick, show_study, shown, type_in


@pytest.fixture
def view(window, settle):
    titres = np.random.default_rng(0).lognormal(3, 1.5, 300)
    show_study(window, study_of(titre=titres))
    settle()
    return window.workspace.shape.histogram


def test_changes_show_at_once_and_recompute_nothing(window, view, settle):
    analysis = window.document.analysis
    click(view.format_button)
    pane = window.workspace.format.pane
    assert pane.isVisible() and not window.workspace.rows.isVisible()
    type_in(pane.controls["title"], "Titres")
    click(pane.controls["layers"].names["Rug muted"])
    pane.go_to("x_limits")
    type_in(pane.controls["x_limits"].ends[1], "500")
    assert (view.title.text(), view.plot.across.high) == ("Titres", 500)
    assert not any(isinstance(layer, Rug) for layer in view.plot.chart.layers)
    settle()
    assert window.document.analysis is analysis
    window.document.undo()
    assert view.plot.across.high > 500
    command(window, "rows")
    assert window.workspace.rows.isVisible() and not pane.isVisible()


def test_a_double_click_goes_to_the_title_or_the_axis(window, view):
    area = view.plot.box.geometry().toRect()
    for widget, point, name in (
        (view.title, QPoint(3, 3), "title"),
        (view.plot.viewport(), QPoint(area.center().x(), area.bottom() + 8), "x_limits"),
        (view.plot.viewport(), QPoint(5, area.center().y()), "y_label"),
    ):
        QTest.mouseDClick(widget, LEFT, PLAIN, point)
        control = window.workspace.format.pane.controls[name]
        assert window.focusWidget() is (control.focusProxy() or control)


@pytest.mark.parametrize("place", ["compare", "time"])
def test_the_pane_follows_the_user_to_another_place(window, settle, place):
    values = np.random.default_rng(0).normal(50, 5, 60)
    study = study_of(year=np.arange(1950, 2010), flow=values, bank=["east", "west"] * 30)
    show_study(window, study.changed(column="flow"))
    settle()
    click(window.workspace.shape.histogram.format_button)
    window.workspace.show_place(place)
    settle()
    type_in(window.workspace.format.pane.controls["title"], "Flow")
    assert window.workspace.shown_figure().title.text() == "Flow"
    assert HISTOGRAM.edits(window.document.setup).title is None


def test_limits_that_cannot_be_are_explained_under_the_plot(window, view):
    click(view.format_button)
    type_in(window.workspace.format.pane.controls["x_limits"].ends[0], "-5")
    assert "must start above zero" in view.caption.text()


def test_a_title_survives_a_move_of_zeta_and_a_new_name_for_the_column(window, view, settle):
    document = window.document
    assert document.analysis.result.log10 and document.setup.settings.log10 is None
    click(view.format_button)
    type_in(window.workspace.format.pane.controls["title"], "Titres")
    document.set_zeta(0.3)
    settle()
    document.edit("name", editing.rename(document.study, "titre", "IgG"))
    settle()
    assert view.title.text() == HISTOGRAM.edits(document.setup).title == "Titres"


def test_edits_pass_between_the_screen_and_the_report(window, view, settle):
    click(view.pin_button)
    settle()
    click(view.format_button)
    type_in(window.workspace.format.pane.controls["x_label"], "IgG titre")
    contents = window.workspace.show_place("report").contents
    contents.list.setCurrentRow(0)
    click(contents.arrange)
    settle()
    composer = shown(window, Composer)
    assert composer.drawing.figure.panels[0].x.label == "IgG titre"
    pick(composer.form.controls["x_format"], "1.5×10⁶")
    composer.accept()
    window.workspace.show_place("shape")
    settle()
    assert view.plot.chart.x.numbers == "powers"


def test_a_label_cannot_reverse_a_sentence_in_the_window(window):
    label = plain_label("In \u202eAdelie, p < 0.001")
    assert QLabel.text(label) == "In Adelie, p\xa0<\xa00.001"
