"""Histograms, the KDE, fences and the gallery, against NumPy and SciPy."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from nbfreq_desktop.engine import alternatives, analyze, curve
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS

SKEWED = default_rng(0).gamma(3, size=3000)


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


@pytest.mark.parametrize(
    "values", [SKEWED - 3, SKEWED.round() - 3, SKEWED[:5] + 1e9, [*SKEWED - 3, 500]]
)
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


def beyond(fence, values):
    return (values < fence.low) | (values > fence.high)


def test_fences():
    fences = analyze([*SKEWED, np.inf]).fences
    lower, upper = np.quantile(SKEWED, [0.25, 0.75])
    by_iqr = np.abs(SKEWED - (lower + upper) / 2) > 2 * (upper - lower)
    by_z = np.abs(stats.zscore(SKEWED, ddof=1)) > 3
    for fence, expected in zip(fences, (by_iqr, by_z), strict=True):
        assert beyond(fence, SKEWED).tolist() == expected.tolist()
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


def test_nothing_of_the_kde_lies_beyond_a_natural_bound():
    waits = default_rng(0).exponential(2, 500)
    grid, plain = np.linspace(0, 30, 3001), stats.gaussian_kde(waits)
    density = analyze(waits).kde(grid)
    assert density == pytest.approx(plain(grid) + plain(-grid), abs=1e-3)
    assert np.trapezoid(density, grid) == pytest.approx(1, abs=1e-3)
    assert analyze(waits).kde([-0.01]) == 0


def test_the_kde_of_round_values_wraps():
    bearings, grid = default_rng(0).normal(0, 20, 500), np.linspace(0, 360, 721)
    expected = stats.gaussian_kde(bearings)((grid + 180) % 360 - 180)
    assert analyze(bearings % 360, period=360).kde(grid) == pytest.approx(expected, abs=1e-4)


def test_on_the_ratio_scale_all_work_on_logarithms_and_answer_in_the_datas_units():
    logs = default_rng(0).standard_t(5, 600)
    result, grid = analyze([0] * 400 + list(10**logs), log10=True), np.linspace(-3, 3, 50)
    expected = 0.6 * stats.gaussian_kde(logs)(grid) / 10**grid / np.log(10)
    assert result.kde(10**grid) == pytest.approx(expected, rel=0.01)
    counts, edges = np.histogram(logs, "scott")
    found = result.histogram("scott")
    assert found.edges == pytest.approx(10**edges)
    assert found.density * np.diff(found.edges) * 1000 == pytest.approx(counts)
    lower, upper = np.quantile(logs, [0.25, 0.75])
    fence = result.fences.iqr
    assert fence.high == pytest.approx(10 ** (upper + 1.5 * (upper - lower)))
    assert fence.count == (np.abs(logs - (lower + upper) / 2) > 2 * (upper - lower)).sum()
    flagged = beyond(fence, result.sample.values) & (result.sample.values > 0)
    assert flagged.tolist() == result.judged_by("iqr").outliers.tolist()


def test_counts_give_what_the_repeated_rows_give():
    values, counts = np.unique(SKEWED.round(1), return_counts=True)
    table, rows = analyze(values, counts=counts), analyze(values.repeat(counts))
    for rule in alternatives.RULES:
        for own, expected in zip(table.histogram(rule), rows.histogram(rule), strict=True):
            assert own == pytest.approx(expected)
    assert table.kde(values) == pytest.approx(rows.kde(values), abs=1e-4)
    assert [f.count for f in table.fences] == [f.count for f in rows.fences]
    assert table.dip == rows.dip
    assert [fit.bic for fit in table.fits()] == pytest.approx([fit.bic for fit in rows.fits()])


def test_the_weighted_kde_is_scipys():
    values, weights = default_rng(0).normal(size=400), default_rng(1).lognormal(size=400)
    grid = np.linspace(-4, 4, 80)
    expected = stats.gaussian_kde(values, weights=weights)(grid)
    assert analyze(values, weights=weights).kde(grid) == pytest.approx(expected, abs=1e-3)
