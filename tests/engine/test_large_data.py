"""The curve, cancelling and the fast paths at their real sizes."""

import threading

import numpy as np
import pytest
from numpy.random import default_rng

from nbfreq_desktop.engine import Sample, analyze, curve


def test_a_chain_has_the_textbook_path_lengths():
    n = 300_000
    result = analyze(default_rng(0).permutation(n) / 10, zeta=0.1)
    assert (result.diameter, result.links, result.max_degree) == (n - 1, n - 1, 2)
    assert result.avg_path_length == pytest.approx((n + 1) / 3, rel=1e-12)
    assert result.mode == pytest.approx((n - 1) / 20)


@pytest.mark.parametrize("zeta", [3, 2000, 10**7])
def test_degrees_and_mode_equal_a_count_in_whole_numbers(zeta):
    values = (default_rng(0).lognormal(size=250_000) * 50_000).astype(int)
    ordered = np.sort(values)
    degrees = ordered.searchsorted(values + zeta, "right") - ordered.searchsorted(values - zeta) - 1
    result = analyze(values, zeta=zeta)
    np.testing.assert_array_equal(result.degrees, degrees)
    assert (degrees[result.mode_rows] == degrees.max()).all()
    assert (result.max_degree, result.links) == (degrees.max(), degrees.sum() // 2)
    assert result.cluster_count == 1 + (np.diff(ordered) > zeta).sum()


@pytest.mark.parametrize("log", [False, True])
def test_the_curve_is_a_few_real_values_with_exact_degrees(log):
    values = default_rng(0).lognormal(0, 2, 50_000)
    shown, degrees = curve(Sample(values), 0.1, 0.01, 40, points=200, log=log)
    assert 150 < len(shown) < 320
    assert np.isin(shown, values).all()
    assert shown[0] < 0.01 <= shown[1] and shown[-2] <= 40 < shown[-1]
    assert degrees.tolist() == [(np.abs(values - value) <= 0.1).sum() - 1 for value in shown]
    assert np.diff(np.log(shown) if log else shown).max() < (0.15 if log else 0.6)


def test_the_curve_shows_every_value_of_tied_data():
    values = [*[0] * 50_000, 1, 2, 3, 4, *[5] * 50_000, 1e9]
    assert curve(Sample(values), 1)[0].tolist() == [0, 1, 2, 3, 4, 5, 1e9]
    assert curve(Sample(values), 1, 6, 7)[0].tolist() == [5, 1e9]


@pytest.mark.parametrize("work", ["sweep", "uncertainty", "fits"])
@pytest.mark.parametrize("n", [3000, 200_000])
def test_progress_can_cancel_and_leaves_no_thread(work, n):
    class Cancelled(ValueError):
        pass

    def progress(fraction):
        assert threading.current_thread() is threading.main_thread()
        if 0 < fraction < 1:
            raise Cancelled

    result = analyze(default_rng(0).normal(size=n))
    before = threading.active_count()
    with pytest.raises(Cancelled):
        getattr(result, work)(progress=progress)
    assert threading.active_count() == before


@pytest.mark.parametrize("origin", [0, 1.7e9, -1.7e9, 1e15])
def test_rows_keep_their_weights_through_the_quick_sort(origin):
    rng = default_rng(0)
    values = np.append(origin + rng.normal(size=250_000), [np.nan, 0.0, -0.0, 5e-324, -5e-324])
    counts = rng.integers(1, 9, len(values))
    sample = Sample(values, counts=counts)
    np.testing.assert_array_equal(sample.sorted, np.sort(values)[:-1])
    np.testing.assert_array_equal(values[sample.order], sample.sorted)
    np.testing.assert_array_equal(sample.scaled.amounts, counts[sample.order])
    assert len(np.unique(sample.order)) == len(values) - 1
