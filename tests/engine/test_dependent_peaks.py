"""Peaks of rows that share subjects or follow each other in time, in seeded simulations."""

import numpy as np
import pytest
from numpy.random import default_rng

from nbfreq_desktop.engine import analyze, clear_peaks
from tests.benchmarks.dependent_rows import in_subjects, in_time, in_two_halves

DEPENDENT = {
    "2 subjects": lambda rng: in_subjects(rng, [80, 80], 0.9),
    "3 unequal subjects": lambda rng: in_subjects(rng, [30, 60, 150], 0.9),
    "8 subjects": lambda rng: in_subjects(rng, [50] * 8, 0.98),
    "30 subjects": lambda rng: in_subjects(rng, [60] * 30, 0.9),
    "AR 0.99": lambda rng: in_time(rng, 3000, 0.99),
}


@pytest.mark.parametrize("name", DEPENDENT)
def test_dependent_rows_give_no_false_peaks_and_an_interval_that_covers(name):
    results = [analyze(**DEPENDENT[name](default_rng(seed))) for seed in range(60)]
    assert np.mean([len(clear_peaks(result)) > 1 for result in results]) <= 0.07
    low, high = np.transpose([result.modes[0].interval for result in results])
    assert np.mean((low <= 0) & (high >= 0)) >= 0.9
    assert all(result.form == "peaks" for result in results)


@pytest.mark.parametrize("preset", ["automatic", "paper"])
@pytest.mark.parametrize("name", ["8 subjects", "AR 0.99"])
def test_the_network_is_that_of_the_rows(name, preset):
    rows = DEPENDENT[name](default_rng(0))
    rows["values"] = np.append(rows["values"][:-1], 40) + 10
    plain, allowed = analyze(rows["values"], preset=preset), analyze(**rows, preset=preset)
    assert allowed.effective_n < plain.effective_n / 10
    for key in ("zeta", "mode", "pg", "diameter", "avg_path_length", "homogeneity", "groups"):
        assert getattr(allowed, key) == getattr(plain, key)
    for key in ("degrees", "clusters", "outliers"):
        np.testing.assert_array_equal(getattr(allowed, key), getattr(plain, key))


def test_independent_rows_lose_no_power_or_precision():
    ratios, found = [], []
    for seed in range(15):
        rng = default_rng(seed)
        values = rng.normal(size=600) + 3.5 * (rng.random(600) < 0.5)
        plain = analyze(values)
        assert analyze(values, subjects=np.arange(600)).modes == plain.modes
        for design in ({"times": np.arange(600)}, {"subjects": np.arange(600) // 20}):
            result = analyze(values, **design)
            found.append(len(clear_peaks(result)) == 2)
            ratios.append(np.ptp(result.modes[0].interval) / np.ptp(plain.modes[0].interval))
    assert all(found)
    assert np.mean(ratios) < 1.05


@pytest.mark.parametrize(
    "draw", [lambda rng: in_time(rng, 2000, 0), lambda rng: in_subjects(rng, [100] * 8, 0.3)]
)
def test_a_step_and_four_and_four_mice_stay_clear(draw):
    for seed in range(15):
        result = analyze(**in_two_halves(draw(default_rng(seed)), 8))
        assert result.effective_n < 10
        assert [peak.centre for peak in clear_peaks(result)] == pytest.approx([0, 8], abs=1.2)


def test_humps_are_named_with_the_subjects_that_they_rest_on():
    subjects = np.repeat([0, 1, 2], 100)
    values = default_rng(0).normal(np.array([0, 7, 0])[subjects])
    result = analyze(values, subjects=subjects)
    assert len(clear_peaks(result)) < 2
    assert [hump.centre for hump in result.humps] == pytest.approx([0, 7], abs=0.4)
    assert [hump.share for hump in result.humps] == pytest.approx([2 / 3, 1 / 3], abs=0.01)
    assert [set(subjects[hump.sources]) for hump in result.humps] == [{0, 2}, {1}]


def test_humps_are_named_with_their_spells():
    values = default_rng(0).normal(np.repeat([0, 3.5, 0], [300, 400, 300]), 0.9)
    result = analyze(values, times=np.arange(1000))
    assert [len(hump.sources) for hump in result.humps] == [2, 1]


def test_the_dip_test_and_the_bands_count_what_the_rows_are_worth():
    rows = in_subjects(default_rng(1), [400] * 12, 0.98)
    plain, allowed = analyze(rows["values"]), analyze(**rows)
    assert plain.dip.p_value < 0.01 and allowed.dip.p_value > 0.05
    assert allowed.dip.rows == round(allowed.effective_n)

    def widths(result):
        sure = result.uncertainty()
        fitted = np.diff(result.fitted.band(rows["values"]), axis=0)
        return np.array([fitted.mean(), np.mean(sure.band_high - sure.band_low)])

    assert (widths(allowed) > 3 * widths(plain)).all()


def test_humps_on_a_circle_may_cross_north():
    subjects = np.repeat([0, 1, 2], 200)
    bearings = default_rng(0).normal(np.array([0, 120, 240])[subjects], 22) % 360
    humps = analyze(bearings, subjects=subjects, period=360).humps
    assert [hump.share for hump in humps] == pytest.approx([1 / 3] * 3, abs=0.02)
    assert sorted(subjects[hump.sources].item() for hump in humps) == [0, 1, 2]


def test_a_few_heavy_weights_give_humps_and_are_not_called_flat():
    rng = default_rng(0)
    values = rng.normal(np.repeat([42, 65], 70), 5)
    weights = np.where(np.arange(140) % 35 == 0, 60.0, 1.0)
    result = analyze(values, weights=weights)
    assert result.effective_n < 20 and result.form == "peaks" and result.thin
    assert [hump.centre for hump in result.humps] == pytest.approx([42, 65], abs=4)
