"""Further peaks, edge peaks and their uncertainty, in seeded simulations."""

import numpy as np
import pytest
from numpy.random import default_rng

from nbfreq_desktop.engine import AnalysisError, analyze, path_peaks
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS

GALLERY = {shape.name: shape for shape in DISTRIBUTIONS}


def mixture(centres, n, seed=0):
    return default_rng(seed).normal(size=n) + np.resize(centres, n)


@pytest.mark.parametrize("n", [100, 2000, 20_000])
@pytest.mark.parametrize("name", ["Normal", "Lognormal", "Exponential"])
def test_one_peak_rarely_shows_a_clear_second(name, n):
    results = (analyze(GALLERY[name].draw(n, seed)) for seed in range(40))
    assert np.mean([any(mode.clear for mode in result.modes[1:]) for result in results]) <= 0.05


@pytest.mark.parametrize(("centres", "n"), [([0, 4], 500), ([0, 6, 12], 450), ([0, 5], 50_000)])
def test_separate_peaks_are_all_found(centres, n):
    right = []
    for seed in range(40):
        modes = analyze(mixture(centres, n, seed)).modes
        found = sorted(mode.value for mode in modes if mode.clear)
        right.append(len(modes) == len(centres) and found == pytest.approx(centres, abs=1.2))
        assert [mode.degree for mode in modes] == sorted((m.degree for m in modes), reverse=True)
    assert np.mean(right) >= 0.95


def test_a_second_mode_is_the_exact_top_of_its_basin():
    values = mixture([0, 0, 0, 7], 40_000)
    result = analyze(values)
    first, second = result.modes
    inside = (values >= second.low) & (values <= second.high)
    top = result.degrees[inside].max()
    assert (second.degree, second.rows) == (top, inside.sum())
    assert second.value == pytest.approx(values[inside & (result.degrees == top)].mean())
    assert (first.share, second.share) == pytest.approx((0.75, 0.25), abs=0.01)


def test_tied_peaks_are_ranked_by_rows_and_then_by_the_median():
    values = [0, 1, 2, 10, 11, 12, 20, 20.5, 21, 30, 31, 32]
    assert analyze(values, zeta=1).mode == 20.5
    assert analyze([*values[:6], *values[9:]], zeta=1).mode == 11


def test_polarised_ratings_have_two_modes():
    result = analyze(np.repeat([1, 2, 3, 4, 5], [200, 30, 20, 60, 300]))
    assert [(mode.value, mode.clear, mode.at_edge) for mode in result.modes] == [
        (5, True, False),
        (1, True, False),
    ]


@pytest.mark.parametrize(
    ("name", "least", "most"), [("Exponential", 0.9, 1), ("Power", 0.9, 1), ("Normal", 0, 0.05)]
)
def test_edge_peaks_are_flagged(name, least, most):
    flags = [analyze(GALLERY[name].draw(1000, seed)).modes[0].at_edge for seed in range(60)]
    assert least <= np.mean(flags) <= most


def test_a_gross_error_does_not_hide_the_edge():
    values = GALLERY["Exponential"].draw(1000)
    assert analyze([*values, -999]).modes[0].centre == values.min()


@pytest.mark.parametrize("decimals", [0, 1, 9])
@pytest.mark.parametrize("n", [1000, 80_000])
def test_the_dip_test_sees_peaks_and_not_rounding(decimals, n):
    assert analyze(mixture([0], n).round(decimals)).dip.p_value > 0.05
    assert analyze(mixture([0, 5], n).round(decimals)).dip.p_value < 0.01


def test_the_dip_test_needs_varied_values():
    assert analyze([1, 2, 3]).dip is None
    assert analyze([4] * 10).dip is None


@pytest.mark.parametrize("name", ["Normal", "Gamma", "Exponential"])
def test_the_interval_covers_the_true_mode(name):
    shape = GALLERY[name]
    intervals = [analyze(shape.draw(200, seed)).uncertainty() for seed in range(60)]
    assert np.mean([found.low <= shape.mode <= found.high for found in intervals]) >= 0.9
    assert np.median([found.width for found in intervals]) < 1.6 * shape.draw(5000).std()


def test_the_band_has_the_width_of_a_binomial_count():
    values = mixture([0], 10_000)
    result = analyze(values, zeta=0.5)
    found = result.uncertainty(seed=3)
    k = found.values.searchsorted(0)
    rows = (np.abs(values - found.values[k]) <= 0.5).sum()
    margin = 1.96 * np.sqrt(rows * (1 - rows / 10_000))
    assert (found.band_low[k], found.band_high[k]) == pytest.approx(
        (rows - margin, rows + margin), abs=0.2 * margin
    )
    np.testing.assert_array_equal(found.band_low, result.uncertainty(seed=3).band_low)
    assert (found.band_low != result.uncertainty(seed=4).band_low).any()
    with pytest.raises(AnalysisError, match="seed"):
        result.uncertainty(seed=-1)


@pytest.mark.parametrize(("counts", "ends"), [([10, 200, 50], (2, 2)), ([10, 100, 98], (2, 3))])
def test_the_interval_for_ratings_is_in_ratings(counts, ends):
    found = analyze(np.repeat([1, 2, 3], counts)).uncertainty()
    assert (found.low, found.high) == ends


def test_lasting_peaks_stand_out_on_the_heat_map():
    heat = analyze([*mixture([0, 8], 4000), 1e9]).heat_map()
    assert heat.relative_degree.shape == (len(heat.zetas), len(heat.values))
    assert heat.values[-1] < 50
    middling = heat.relative_degree[(heat.zetas > 0.3) & (heat.zetas < 1.2)]
    at = heat.values.searchsorted([0, 4, 8])
    assert (middling[:, at] > 0.8).all(axis=0).tolist() == [True, False, True]


def test_paths_peak_where_the_clusters_join():
    assert path_peaks(analyze([0, 1, 3, 5, 7], zetas=[0.5, 1, 2, 4, 8]).sweep()) == (2, 2)
    assert path_peaks(analyze([0, 1, 3], zetas=[0.5]).sweep()) == (None, None)
