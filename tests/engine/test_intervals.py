"""The standard intervals, against SciPy and printed tables."""

import pytest
from scipy import stats

from nbfreq_desktop.engine.intervals import freedom_discount, t_critical, wilson_interval


@pytest.mark.parametrize(("hits", "rows"), [(0, 7), (3, 10), (81, 263), (20, 20)])
def test_wilsons_interval_is_scipys(hits, rows):
    expected = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson_interval(hits / rows, rows) == pytest.approx((hits / rows, *expected))


def test_critical_values_are_those_of_a_t_table():
    assert t_critical([1, 10]).tolist() == pytest.approx([12.706, 2.228], abs=1e-3)
    assert t_critical(10, level=0.9) == pytest.approx(1.812, abs=1e-3)


def test_few_degrees_of_freedom_lower_the_effective_size():
    assert freedom_discount(121, 120) == 1
    assert freedom_discount(121, 3) == pytest.approx((1.980 / 3.182) ** 2, abs=1e-3)
