"""Mixtures fitted to cells, against scikit-learn's fit to the rows themselves."""

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from nbfreq_desktop.engine.mixtures.normals import fit_mixtures


def best_for(values, **options):
    counts, edges = np.histogram(values, 160)
    found = fit_mixtures(edges[:-1], edges[1:], counts.astype(float), **options)
    return min(found, key=lambda mixture: mixture.bic)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_the_fit_is_that_of_scikit_learn(unit, origin):
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(0, 1, 3000), rng.normal(4, 1.5, 2000)]
    expected = GaussianMixture(2, tol=1e-7, max_iter=999, means_init=[[0], [4]]).fit(
        values[:, None]
    )
    found = best_for(values * unit + origin)
    assert found.shares == pytest.approx(expected.weights_, abs=0.003)
    assert (found.means - origin) / unit == pytest.approx(expected.means_.ravel(), abs=0.01)
    assert found.sds / unit == pytest.approx(expected.covariances_.ravel() ** 0.5, abs=0.01)


def test_many_even_peaks_and_a_small_far_one_are_found():
    rng = np.random.default_rng(0)
    assert best_for(rng.normal(6 * rng.integers(12, size=2000)), most=14).count == 12
    small = best_for(np.r_[rng.normal(100, 10, 99_500), rng.normal(160, 3, 500)])
    assert small.shares == pytest.approx([0.995, 0.005], abs=1e-4)


def test_a_common_sd_is_the_pooled_one():
    rng = np.random.default_rng(0)
    low, high = rng.normal(0, 1, 300), rng.normal(20, 1.2, 100)
    found = best_for(np.r_[low, high], common_sd=True)
    assert found.sds == pytest.approx([(0.75 * low.var() + 0.25 * high.var()) ** 0.5] * 2, abs=0.01)
