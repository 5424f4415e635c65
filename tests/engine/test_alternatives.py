"""Histograms, the KDE, fences, fits and the gallery, against NumPy and SciPy."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from nbfreq_desktop.engine import AnalysisError, alternatives, analyze, curve
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS

SKEWED = default_rng(0).gamma(3, size=3000)
GALLERY = {shape.name: shape for shape in DISTRIBUTIONS}


@pytest.mark.parametrize("rule", alternatives.RULES)
@pytest.mark.parametrize("values", [SKEWED, SKEWED.round(), [2.0] * 4])
def test_histograms_are_numpys(rule, values):
    density, edges = np.histogram(values, rule, density=True)
    found = analyze(values).histogram(rule)
    assert found.edges == pytest.approx(edges)
    assert found.density == pytest.approx(density)


def test_a_wild_outlier_makes_few_bins_and_keeps_the_bulk():
    values = np.append(SKEWED, 1e15)
    edges, density = analyze(values).histogram("fd")
    assert len(density) <= alternatives.MAX_BINS
    assert density == pytest.approx(np.histogram(values, edges, density=True)[0])
    assert np.median(np.diff(edges)) == pytest.approx(
        2 * stats.iqr(values) / len(values) ** (1 / 3)
    )


@pytest.mark.parametrize("values", [SKEWED, SKEWED.round(), SKEWED[:5] + 1e9, [*SKEWED, 500]])
def test_the_kde_is_scipys(values):
    grid = np.linspace(min(values) - 1, max(values) + 1, 300)
    expected = stats.gaussian_kde(values)(grid)
    assert analyze(values).kde(grid) == pytest.approx(expected, abs=1e-3 * expected.max())


@pytest.mark.parametrize(("decimals", "zeta"), [(9, 0.3), (1, 0.1), (1, 0.19), (0, 0.2), (0, None)])
def test_the_curve_as_a_density_has_area_one(decimals, zeta):
    result = analyze(default_rng(0).normal(0, 3, 20_000).round(decimals), zeta=zeta)
    values, degrees = curve(result.sample, result.zeta)
    area = np.trapezoid(alternatives.degree_density(result, degrees), values)
    assert area == pytest.approx(1, abs=0.01)


def test_fences():
    fences = analyze([*SKEWED, np.inf]).fences
    lower, upper = np.quantile(SKEWED, [0.25, 0.75])
    by_iqr = np.abs(SKEWED - (lower + upper) / 2) > 2 * (upper - lower)
    by_z = np.abs(stats.zscore(SKEWED, ddof=1)) > 3
    for fence, expected in zip(fences, (by_iqr, by_z), strict=True):
        assert fence.flags(np.append(SKEWED, np.inf)).tolist() == [*expected, False]
        assert fence.count == expected.sum() > 0


@pytest.mark.parametrize("shape", DISTRIBUTIONS, ids=lambda shape: shape.name)
def test_the_gallery_draws_from_its_own_densities(shape):
    values = shape.draw(200_000, 1)
    density, edges = np.histogram(values, 60, np.quantile(values, [0, 0.995]), density=True)
    assert density == pytest.approx(
        shape.pdf((edges[1:] + edges[:-1]) / 2), abs=0.07 * density.max()
    )
    if shape.mode is not None:
        assert shape.pdf(shape.mode) >= shape.pdf(values).max()
    np.testing.assert_array_equal(shape.draw(5, 2), shape.draw(5, 2))


@pytest.mark.parametrize(
    "name", ["Lognormal", "Logistic", "Gamma", "Weibull", "Gumbel", "Laplace", "Beta", "Uniform"]
)
def test_the_true_family_ranks_first(name):
    fits = analyze(GALLERY[name].draw(20_000)).fits()
    assert (fits[0].family, fits[0].delta_aic, fits[0].subsample) == (name, 0, True)
    expected, observed = fits[0].qq()
    assert np.corrcoef(expected, observed)[0, 1] > 0.99


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_a_fit_has_the_textbook_parameters_and_aic(unit, origin):
    values = default_rng(0).normal(size=300) * unit + origin
    fits = {fit.family: fit for fit in analyze([*values, 500 * unit + origin]).fits(outliers=False)}
    normal, truth = fits["Normal"], stats.norm(values.mean(), values.std())
    assert normal.parameters == pytest.approx(
        {"mean": values.mean(), "σ": values.std()}, abs=1e-6 * unit
    )
    assert normal.aic == pytest.approx(4 - 2 * truth.logpdf(values).sum())
    assert normal.pdf(values) == pytest.approx(truth.pdf(values), rel=1e-5)
    assert (normal.rows, normal.subsample) == (300, False)
    assert ("Lognormal" in fits, "Beta" in fits) == (origin > 0, False)


def test_a_failed_fit_says_so():
    assert all(fit.failure and fit.aic is None for fit in analyze([2] * 9).fits())
    last = analyze([0] * 80 + SKEWED[:20].tolist()).fits()[-1]
    assert (last.family, last.aic) == ("Student's t", None)
    with pytest.raises(AnalysisError, match="failed"):
        last.pdf([1])
