"""The Compare place, through the real widgets."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.ui.files.exporting.figure_dialog import FigureDialog
from nbfreq_desktop.ui.places.compare.ordering import OrderDialog
from nbfreq_desktop.ui.widgets.ticklist import TickDialog
from tests.helpers import study_of
from tests.ui.driving import LEFT, PLAIN, click, pick, pixel, press, show_study, shown, type_in


@pytest.fixture
def visit(window, settle, qtbot):
    def go(study):
        show_study(window, study)
        page = window.workspace.show_place("compare")
        wait(page)
        return page

    def wait(page):
        settle()
        qtbot.waitUntil(lambda: not page.busy, timeout=30_000)
        qtbot.wait(30)

    go.wait = wait
    return go


def years():
    random = np.random.default_rng(0)
    columns = {str(1960 + step): random.normal(step, 1, 80) for step in range(53)}
    return study_of(name=[f"Place {index}" for index in range(80)], **columns)


def birds():
    kind = np.repeat(["Crow", "Raven", "Rook"], 80)
    mass = np.random.default_rng(0).normal(500 + 400 * (kind == "Raven"), 40)
    return study_of(species=kind, mass_g=mass, sex=["f", "m"] * 120)


def test_it_opens_on_the_likeliest_groups_with_a_sentence_to_paste(window, visit):
    page = visit(birds())
    assert window.document.setup.comparing.by == "species"
    assert "g lower for Rook than for Raven" in page.answer.headline.text()
    page.tabs.choose("differences")
    pick(page.settings.reference, "Rook")
    visit.wait(page)
    assert page.tables["differences"].table_model.table.columns["Comparison"] == [
        "Crow vs Rook",
        "Raven vs Rook",
    ]
    click(page.copy)
    assert QGuiApplication.clipboard().text().startswith("The mean of mass_g differed")
    pick(page.settings.second, "sex")
    visit.wait(page)
    assert page.answer.headline.text().startswith("The mean of mass_g differs by species")


def test_the_groups_that_explain_the_peaks_are_one_click_away(window, visit):
    page = visit(edits.compare_by(birds(), "sex"))
    page.tabs.choose("peaks")
    visit.wait(page)
    assert "are split by species" in page.text
    press(page, "Compare them")
    visit.wait(page)
    assert (window.document.setup.comparing.by, page.tabs.current) == ("species", "groups")


def test_a_colour_is_picked_and_ridges_are_spaced(window, visit):
    page = visit(birds())
    click(page.figures["compare-box"].format_button)
    window.workspace.format.pane.group_colours.swatches["Raven"].menu().actions()[0].trigger()
    picker = shown(window, QColorDialog)
    picker.setCurrentColor(QColor("#ff0000"))
    picker.accept()
    pick(page.settings.drawing, "Ridgeline")
    visit.wait(page)
    chart = page.figures["compare-ridgeline"].plot.chart
    assert "#ff0000" in [layer.ink for layer in chart.layers]
    page.settings.spacing.setValue(100)
    visit.wait(page)
    assert page.figures["compare-ridgeline"].plot.chart.y.limits[1] < chart.y.limits[1]


def test_many_groups_are_drawn_before_they_are_tested(window, qtbot):
    x = np.random.default_rng(0).normal(size=2100)
    study = study_of(x=x, g=[f"group {index % 70}" for index in range(2100)])
    show_study(window, edits.compare_by(study.changed(column="x"), "g"))
    page, seen = window.workspace.show_place("compare"), []
    follow = page.follow_section
    page.follow_section = lambda section: (seen.append(section), follow(section))
    qtbot.waitUntil(lambda: len(seen) == 2 and not page.busy, timeout=30_000)
    assert [(each.early, len(each.figures)) for each in seen] == [(True, 1), (False, 1)]
    assert page.answer.headline.text() == seen[1].paragraphs[0]


def test_the_six_decade_figure_takes_six_clicks(window, visit, settle):
    page = visit(years())
    pick(page.settings.drawing, "Small multiples")
    visit.wait(page)
    click(page.settings.series)
    settle()
    press(shown(window, TickDialog), "Every 10th")
    press(shown(window, TickDialog), "OK")
    visit.wait(page)
    view = page.figures["compare-panels"]
    assert [chart.title for chart in view.figure.panels] == [str(y) for y in range(1960, 2011, 10)]
    click(view.export_button)
    settle()
    assert shown(window, FigureDialog).measures.text().startswith("174 × 90 mm")


def test_rows_are_followed_unasked_or_as_chosen_and_a_click_opens_a_series(window, visit, settle):
    visit(years())
    page = window.workspace.show_place("time", "orbits")
    visit.wait(page)
    assert sum(each.name.startswith("Place") for each in page.section.figures[0].legend) == 3
    click(page.settings.follow_rows)
    settle()
    dialog = shown(window, TickDialog)
    dialog.list.tick(["Place 3"])
    press(dialog, "OK")
    for place, view in (("compare", "groups"), ("time", "orbits"), ("time", "trends")):
        page = window.workspace.show_place(place, view)
        visit.wait(page)
        assert "Place 3" in [layer.name for layer in page.section.figures[0].legend]
    plot = page.figures["compare-trends"].plot
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, pixel(plot, 1985))
    assert window.document.setup.column == "1985"
    assert window.workspace.shape.isVisible()


def test_the_time_slider_plays_and_one_zeta_can_be_shared(visit, qtbot):
    values = np.random.default_rng(0).normal(size=90)
    study = study_of(x=values, year=np.repeat([2003.0, 2001, 2002], 30)).changed(column="x")
    page = visit(edits.compare_by(study, "year"))
    pick(page.settings.drawing, "One at a time")
    visit.wait(page)
    click(page.settings.shared)
    type_in(page.settings.zeta, "0.75")
    visit.wait(page)
    view = page.figures["compare-one"]
    assert "share the link range ζ = 0.75" in view.caption.text()
    assert view.plot.chart.title == "2001"
    click(page.player.play)
    qtbot.waitUntil(lambda: page.player.play.text() == "Play")
    visit.wait(page)
    assert view.plot.chart.title == "2003"


def test_the_statistic_and_the_order_are_chosen(window, visit):
    page = visit(birds())
    page.tabs.choose("differences")
    visit.wait(page)
    pick(page.settings.statistic.statistic, "Share")
    visit.wait(page)
    type_in(page.settings.statistic.threshold, "700")
    click(page.settings.order)
    dialog = shown(window, OrderDialog)
    press(dialog, "Down")
    press(dialog, "OK")
    visit.wait(page)
    assert page.answer.headline.text().startswith(
        "The share with mass_g above 700 g differs between Raven, Crow and Rook"
    )


def test_there_is_no_p_value_until_the_question_is_answered(window, visit):
    values = np.random.default_rng(0).normal(10, 1, (2, 30))
    study = study_of(ash=values[0], elm=values[1])
    page = visit(study.changed_part(CompareOptions, columns=("ash", "elm")))
    assert "question above" in page.text
    assert "p =" not in page.text
    press(window, "Yes, they are paired")
    visit.wait(page)
    assert "30 subjects, paired" in page.answer.headline.text()
