"""Fitted families, against SciPy and hand formulas."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from nbfreq_desktop.engine import AnalysisError, analyze
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS

GALLERY = {shape.name: shape for shape in DISTRIBUTIONS}


def by_family(values, **settings):
    return {fit.family: fit for fit in analyze(values, **settings).fits()}


@pytest.mark.parametrize(
    "name",
    ["Normal", "Lognormal", "Logistic", "Gamma", "Weibull", "Gumbel", "Laplace", "Beta", "Uniform"],
)
def test_the_true_family_ranks_first(name):
    best = analyze(GALLERY[name].draw(20_000)).fits()[0]
    assert (best.family, best.behind, best.verdict) == (name, 0, "fits")
    assert np.corrcoef(*best.qq())[0, 1] > 0.99


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_a_fit_has_the_textbook_parameters_intervals_and_aic(unit, origin):
    values = default_rng(0).normal(size=300) * unit + origin
    fits = {fit.family: fit for fit in analyze([*values, 500 * unit + origin]).fits(outliers=False)}
    normal, mean, sigma = fits["Normal"], values.mean(), values.std()
    assert normal.parameters == pytest.approx({"mean": mean, "σ": sigma}, rel=0, abs=1e-4 * unit)
    error = 1.96 * sigma / 300**0.5
    assert normal.intervals["mean"] == pytest.approx(
        (mean - error, mean + error), rel=0, abs=0.01 * error
    )
    assert normal.aic == pytest.approx(4 - 2 * stats.norm.logpdf(values, mean, sigma).sum())
    assert normal.distance == pytest.approx(
        stats.kstest(values, stats.norm(mean, sigma).cdf).statistic, abs=1e-4
    )
    assert ("Lognormal" in fits, "Beta" in fits) == (origin > 0, False)


@pytest.mark.parametrize("n", [400, 50_000])
def test_skewed_fits_are_scipys_also_where_rows_are_pooled(n):
    values = default_rng(0).gamma(3, 2, n)
    fits = by_family(values)
    for name, family in (("Gamma", stats.gamma), ("Weibull", stats.weibull_min)):
        shape, _, scale = family.fit(values, floc=0)
        for key, expected in (("shape", shape), ("scale", scale)):
            low, high = fits[name].intervals[key]
            assert fits[name].parameters[key] == pytest.approx(expected, abs=(high - low) / 10)


@pytest.mark.parametrize("seed", range(5))
def test_rounded_values_count_as_intervals(seed):
    values = default_rng(seed).normal(20, 0.8, 1000).round()
    fits = by_family(values)
    assert fits["Normal"].bic < fits["Laplace"].bic - 10
    mean, sigma = stats.norm.fit(stats.CensoredData.interval_censored(values - 0.5, values + 0.5))
    assert fits["Normal"].parameters == pytest.approx({"mean": mean, "σ": sigma}, abs=1e-3)


@pytest.mark.parametrize(("name", "back"), [("normals", np.asarray), ("lognormals", np.exp)])
def test_a_mixture_is_found_with_its_parts(name, back):
    random = default_rng(0)
    low, high = random.normal(0, 0.5, 240), random.normal(6, 1, 560)
    best = analyze(back(np.r_[low, high])).fits()[0]
    assert (best.family, best.verdict) == (f"Mixture of 2 {name}", "fits")
    # So far apart, each part is simply its own rows.
    expected = [low.mean(), low.std(), 0.3, high.mean(), high.std(), 0.7]
    assert list(best.parameters.values()) == pytest.approx(expected, abs=0.01)
    error = 1.96 * (0.3 * 0.7 / 800) ** 0.5
    assert best.intervals["share 1"] == pytest.approx((0.3 - error, 0.3 + error), abs=0.002)


def test_only_their_mixture_fits_five_groups():
    values = default_rng(0).normal(np.repeat([-20, -10, 0, 10, 20], 200))
    fitting = [fit.family for fit in analyze(values).fits() if fit.verdict != "misses"]
    assert fitting == ["Mixture of 5 normals"]


@pytest.mark.parametrize("side", ["left", "right"])
def test_censored_fits_are_scipys(side):
    true, limits = default_rng(0).lognormal(0, 0.8, (2, 300))
    beyond = true < limits / 2 if side == "left" else true > limits
    values = np.where(beyond, limits / 2 if side == "left" else limits, true)
    fits = by_family(values, **{"below" if side == "left" else "above": beyond})
    data = getattr(stats.CensoredData, f"{side}_censored")(values, beyond)
    sigma, _, scale = stats.lognorm.fit(data, floc=0)
    assert fits["Lognormal"].parameters == pytest.approx({"μ": np.log(scale), "σ": sigma}, abs=2e-3)
    assert (fits["Lognormal"].verdict, fits["Normal"].verdict) == ("fits", "misses")


def test_weights_count_for_their_effective_size():
    values, weights = default_rng(0).normal(size=400), default_rng(1).lognormal(size=400)
    normal = by_family(values, weights=1e6 * weights)["Normal"]
    mean = np.average(values, weights=weights)
    sigma = np.average((values - mean) ** 2, weights=weights) ** 0.5
    error = 1.96 * sigma * np.linalg.norm(weights) / weights.sum()
    assert normal.intervals["mean"] == pytest.approx((mean - error, mean + error), abs=0.002)


def test_a_failed_fit_says_so():
    fits = analyze([2] * 9).fits()
    assert all(fit.failure and fit.aic is None for fit in fits)
    with pytest.raises(AnalysisError, match="failed"):
        fits[0].pdf([1])
