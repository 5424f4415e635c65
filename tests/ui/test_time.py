import numpy as np
import pytest

from nbfreq_desktop.topics.examples import simulated
from tests.helpers import study_of
from tests.ui.driving import click, drag, pick, show_study, shows_content


@pytest.fixture
def wait(settle, qtbot):
    def wait(page):
        settle()
        qtbot.waitUntil(lambda: not page.busy, timeout=30_000)
        qtbot.wait(30)
        return page

    return wait


def river():
    flow = 4.0 * (np.arange(100) >= 30) + np.random.default_rng(0).normal(size=100)
    return study_of(marker=np.arange(1901, 2001) * 7.0, flow=flow).changed(column="flow")


def test_a_time_is_chosen_a_stretch_dragged_and_filtered_to(window, wait):
    show_study(window, river())
    page = wait(window.workspace.show_place("time"))
    assert not shows_content(page.body)
    pick(page.settings.time, "marker")
    assert wait(page).text.startswith("Flow rose by about")
    drag(page.figures["time-record"].plot, 7 * 1950.5, 7 * 1960, 7 * 1970.5)
    assert "20 readings" in wait(page).stretch.text.text()
    assert page.stretch.view.isVisible()
    click(page.stretch.filter)
    assert wait(page).text.startswith("No clear change")
    assert window.document.analysis.result.n == 20
    assert not page.stretch.isVisible()


def test_the_example_zooms_shows_its_cycle_and_hands_its_stretches_to_compare(window, wait):
    show_study(window, simulated.logger())
    page = wait(window.workspace.show_place("time"))
    plot = page.figures["time-record"].plot
    assert "highest and lowest" in plot.chart.explanation
    plot.set_zoom((plot.across.low, plot.across.to_value(0.1)))
    assert "highest and lowest" not in plot.chart.explanation
    page.tabs.choose("cycles")
    pick(wait(page).settings.cycle, "Hour")
    assert "is highest at 1" in wait(page).text
    page.tabs.choose("record")
    click(wait(page).settings.make_column)
    wait(page)
    assert (window.workspace.place, window.document.setup.comparing.by) == ("compare", "Stretch")


def test_group_by_offers_the_parts_of_a_date_and_not_its_thousands_of_stamps(window, settle):
    show_study(window, simulated.logger())
    groups = window.workspace.bar.groups
    assert groups.findText("Time") < 0
    pick(groups, "Month of Time")
    settle()
    assert window.document.study.table.column(groups.value).groups()[1] == [
        "Feb",
        "Mar",
        "Apr",
        "May",
    ]
