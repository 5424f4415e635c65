import numpy as np

from nbfreq_desktop.charts.model import Line
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.results.structure import found_groups
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.hover import nearest_row, share_between
from nbfreq_desktop.topics.shape.rotation import rows_between
from tests.helpers import study_of

OFFSETS = np.random.default_rng(0).normal(0, 25, 200).round(1)


def wind(centre):
    return Session(study_of(bearing=(centre + OFFSETS) % 360).changed(periods={"bearing": 360.0}))


def test_a_north_wind_is_drawn_as_the_south_wind_is():
    north, south = (histogram_chart(wind(centre).analysis()) for centre in (0, 180))
    assert [name for _, name in north.x.ticks] == ["180", "270", "0", "90", "180"]
    assert south.x.limits == (0, 360)
    own, other = (next(a for a in chart.layers if isinstance(a, Line)) for chart in (north, south))
    assert (np.diff(own.x) >= 0).all()
    assert np.allclose(np.interp(OFFSETS, own.x, own.y), np.interp(OFFSETS + 180, other.x, other.y))


def test_a_north_wind_is_one_group_on_the_map():
    session = wind(0)
    assert found_groups(session).count == 1
    assert found_groups(session.on(session.study.changed(periods={}))).count == 2


def test_pointing_and_selecting_reach_across_north():
    analysis = wind(0).analysis()
    near = np.flatnonzero(abs(OFFSETS) <= 20)
    assert rows_between(analysis, -20, 20).tolist() == near.tolist()
    assert share_between(analysis, -20, 20).startswith("340 to 20: ")
    assert share_between(analysis, -20, 20).endswith(f"({len(near)})")
    place, _, row, _ = nearest_row(analysis, -100)
    assert row == OFFSETS.argmin()
    assert rows_between(analysis, place, place).tolist() == [row]
