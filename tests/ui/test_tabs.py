"""The tabs beyond the first, through the real widgets."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from nbfreq_desktop.charts.model import Line
from nbfreq_desktop.study.setup.model import ShapeOptions
from tests.helpers import study_of, trees
from tests.ui.driving import LEFT, PLAIN, click, drag, pick, pixel, show_study


@pytest.fixture
def visit(window, settle, qtbot):
    def go(study, name):
        show_study(window, study)
        if name == "compare":
            page = window.workspace.show_place(name)
        else:
            page = window.workspace.show_place("shape", name).views[name]
        wait(page)
        return page

    def wait(page):
        settle()
        qtbot.waitUntil(lambda: not page.busy)
        qtbot.wait(30)

    go.wait = wait
    return go


def two_normals():
    random = np.random.default_rng(0)
    return study_of(x=np.r_[random.normal(10, 1, 600), random.normal(16, 1, 400)])


def test_the_modes_tab(visit, settle):
    page = visit(two_normals(), "evidence")
    modes = page.tables["modes"].table_model.table.columns
    assert modes["Centre"] == pytest.approx([10, 16], abs=0.4)
    assert modes["Share (%)"] == pytest.approx([60, 40], abs=1)
    assert "finds more than one peak" in page.text
    assert all(page.figures[key].isVisible() for key in ("modes", "heat-map", "sweep-mode"))
    page.tables["modes"].copy_action.trigger()
    settle()
    assert f">{modes['Rows'][0]}</td>" in QGuiApplication.clipboard().mimeData().html()

    def band():
        (area,) = [each for each in page.figures["modes"].figure.legend if "band" in each.name]
        return area.high.tolist()

    before = band()
    page.window().workspace.shape.summary.seed.setValue(7)
    visit.wait(page)
    assert band() != before


def test_an_edge_peak_is_told_in_words(visit, window):
    visit(study_of(x=np.random.default_rng(0).exponential(size=1000)), "evidence")
    assert "pile up at their lower edge" in window.workspace.shape.summary.headline.text()


def test_the_ratio_scale_is_chosen_and_undone_in_one_click(window, settle):
    show_study(window, study_of(x=np.random.default_rng(0).lognormal(3, 2, 500)))
    settle()
    shape = window.workspace.shape
    assert shape.summary.scale.isChecked()
    assert shape.histogram.plot.across.log
    assert shape.summary.headline.text().startswith("On the ratio scale, one peak")
    QTest.keyClick(shape.summary.scale, Qt.Key.Key_Space)
    settle()
    assert not (shape.summary.scale.isChecked() or shape.histogram.plot.across.log)
    assert "ratio" not in shape.summary.headline.text()


def test_the_outlier_rule_and_the_share_of_a_selection(window, settle):
    show_study(window, trees())
    settle()
    shape = window.workspace.shape
    pick(shape.summary.rule, "By the z-score rule")
    settle()
    assert "By the z-score rule, there are no outliers." in shape.summary.words.text()
    drag(shape.histogram.plot, 1.7, 3.3)
    settle()
    assert shape.histogram.share.text() == "2 to 3: 50% of rows (3)"


def test_the_other_methods_tab(visit):
    page = visit(trees(), "methods")
    pick(page.rule, "Sturges")
    click(page.kde)
    visit.wait(page)
    names = [layer.name for layer in page.figures["alternatives"].figure.legend]
    assert names == ["Histogram (Sturges)", "NB curve, ζ = 1"]
    # With six values no z-score can reach 3.
    flags = page.tables["outlier-rules"].table_model.table.columns
    assert [list(flags[name]) for name in ("Row", "network", "IQR", "z-score")] == [
        ["Yew"],
        [1],
        [1],
        [0],
    ]


def test_the_fit_tab(visit):
    page = visit(study_of(x=np.random.default_rng(0).lognormal(0, 0.8, 1500)), "fit")
    assert "Lognormal fits best" in page.text
    pick(page.family, "Normal")
    visit.wait(page)
    assert page.figures["q-q"].plot.chart.x.label == "Expected: Normal"


def test_the_network_is_linked_to_the_selection(visit, window):
    page = visit(trees().changed_part(ShapeOptions, full_range=True), "network")
    figures = page.tables["centralities"].table_model.table.columns
    assert figures["Betweenness"].tolist() == [0, 3, 0, 3, 0, 0]
    plot = page.figures["network"].plot
    (links,) = [layer for layer in plot.chart.layers if isinstance(layer, Line)]
    assert np.isnan(links.x).sum() == 5
    outlier = plot.row_points[-1]
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, pixel(plot, outlier.x[0], outlier.y[0]))
    assert window.document.selection.tolist() == [5]


def test_a_network_past_the_limit_draws_an_even_sample_and_says_so(visit):
    page = visit(study_of(x=np.random.default_rng(0).normal(size=6000)), "network")
    (chart,) = page.figures["network"].figure.panels
    drawn = np.concatenate([layer.x for layer in page.figures["network"].plot.row_points])
    assert chart.caption.startswith(f"An even sample of {len(drawn)} of the 6,000 rows")
    assert np.quantile(drawn, [0.16, 0.84]) == pytest.approx([-1, 1], abs=0.05)


def test_the_gallery_draws_again(window, visit):
    from nbfreq_desktop.topics.examples import simulated

    page = visit(simulated.gallery(), "gallery")
    assert len(page.figures["gallery"].figure.panels) == 12
    page.values.setValue(500)
    visit.wait(page)
    assert window.document.analysis.result.n == 500
