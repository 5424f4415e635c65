import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.random import default_rng
from scipy import stats

import nbfreq_desktop as nb
from nbfreq_desktop.engine.time.cycles import DAY, YEAR
from tests.benchmarks.series import RISE_AND_RETURN, STEADY, STEP, TREND, seasonal, wandering


def test_a_step_is_dated_as_the_times_were_given():
    values = default_rng(0).normal(size=60) + 8 * (np.arange(60) > 30)
    days = pd.date_range("2020-01-01", periods=60)
    for times in (days.to_period("D"), list(days.strftime("%Y-%m-%d")), days.date):
        assert nb.changes(values, times).steps["time"].tolist() == [days[30]]
    zoned = days.tz_localize("Asia/Tokyo")
    assert str(nb.changes(values, pd.Series(zoned)).steps["time"].item()) == str(zoned[30])
    with pytest.raises(nb.AnalysisError, match="2024-01-31"):
        nb.changes(values, list(days.strftime("%d/%m/%Y")))


def test_the_nile_fell_after_1898():
    nile = sm.datasets.nile.load_pandas().data
    found = nb.changes(nile["volume"], nile["year"])
    assert (found.form, found.p < 0.005) == ("steps", True)
    (step,) = found.steps.itertuples()
    assert step.low < step.time == 1898 < step.high <= step.low + 8
    means = nile.groupby(nile["year"] > 1898)["volume"].mean()
    assert (step.before, step.after) == pytest.approx(tuple(means))


@pytest.mark.parametrize(
    "name",
    [
        *("AR 0, n = 100", "AR 0.9, n = 100", "AR 0.99, n = 100", "Undated cycle, 10 of 12"),
        *("Log-normal, AR 0.9", "Rare events, 3%", "Gaps, AR 0.8"),
        *("AR 0.99 with errors of 0.3 SD, n = 100", "AR 0.99 with errors of 1 SD, n = 1,000"),
        *("AR 0.99 rounded to 0.5 SD, n = 100", "AR 0.2, n = 100"),
    ],
)
def test_steady_series_are_seldom_said_to_change(name):
    random = default_rng(0)
    found = [nb.changes(*STEADY[name](random)) for _ in range(80)]
    assert sum(each.form != "steady" for each in found) <= 8
    assert all((each.p < 0.05) == (each.form != "steady") for each in found)


def noisy(levels):
    random = default_rng(0)
    return [nb.changes(levels + random.normal(size=len(levels))) for _ in range(100)]


def test_a_small_step_is_found_and_its_interval_holds_its_time():
    found = noisy(STEP)
    assert sum(each.form != "steady" for each in found) >= 85
    steps = [each.step_list[0] for each in found if each.form == "steps"]
    assert len(steps) > 50
    assert np.mean([step.low <= 49 <= step.high for step in steps]) >= 0.9


def test_a_rise_and_return_is_two_steps():
    assert sum(len(each.steps) == 2 for each in noisy(RISE_AND_RETURN)) >= 90


def test_a_trend_is_seldom_called_a_step():
    forms = [each.form for each in noisy(TREND)]
    assert forms.count("trend") >= 85
    assert forms.count("steps") <= 12


def test_the_slope_is_that_of_least_squares():
    times = np.sort(default_rng(0).uniform(0, 50, 400))
    values = 0.1 * times + default_rng(1).normal(size=400)
    found, theirs = nb.changes(values, times), stats.linregress(times, values)
    assert (found.form, found.curve, found.slope) == ("trend", None, pytest.approx(theirs.slope))
    assert 1 <= np.ptp(found.slope_interval) / (2 * 1.96 * theirs.stderr) < 1.2


def test_a_smooth_hump_is_no_pair_of_steps():
    found = nb.changes(4 * np.sin(np.linspace(0, np.pi, 200)) + default_rng(0).normal(size=200))
    assert found.form == "trend"
    assert found.curve(np.array([0, 100, 199])) == pytest.approx([0, 4, 0], abs=0.7)


def test_a_late_steep_rise_is_a_curve_whether_or_not_it_is_clear():
    for found in noisy((np.arange(100) - 80).clip(0))[:20]:
        seen = found.apparent or found
        assert (seen.form, seen.curve is not None) == ("trend", True)


def test_a_flight_of_modest_steps_is_no_curve():
    found = nb.changes(2 * (np.arange(1000) // 250) + default_rng(0).normal(size=1000))
    assert found.steps["time"].tolist() == pytest.approx([249, 499, 749], abs=4)


def test_noise_shows_no_apparent_change():
    assert sum(each.apparent is not None for each in noisy(np.zeros(100))) <= 2


def test_a_large_step_is_placed_exactly_though_the_series_wanders():
    values = 8.0 * (np.arange(20_000) >= 3001) + wandering(default_rng(0), 20_000, 0.99)
    assert nb.changes(values).steps["time"].tolist() == [3000]


@pytest.mark.parametrize(("unit", "length", "period"), [("h", 24, DAY), ("D", 365.25, YEAR)])
def test_a_cycle_is_taken_out_and_steps_are_dates(unit, length, period):
    values, times = seasonal(default_rng(0), 1500, length, unit)
    found = nb.changes(values + 1.5 * (np.arange(1500) >= 900), times)
    assert found.cycles == (period,)
    (step,) = found.steps.itertuples()
    assert step.low <= pd.Timestamp(times[899]) <= step.high
    assert step.after - step.before == pytest.approx(1.5, abs=0.25)


def test_order_gaps_and_units_change_nothing():
    values, times = 6 * STEP + default_rng(0).normal(size=100), np.arange(100.0)
    order = default_rng(1).permutation(101)
    other = nb.changes(np.append(1e-6 * values + 5, np.nan)[order], np.append(times, 7)[order])
    found = nb.changes(values, times)
    assert other.p == pytest.approx(found.p)
    assert other.steps["time"].tolist() == found.steps["time"].tolist() == [49]


def test_a_short_panel_is_tested_by_its_subjects_slopes():
    random = default_rng(0)
    values = random.normal(0, 10, (12, 1)) + random.normal(1, 1, (12, 1)) * np.arange(4)
    found = nb.changes(values.ravel(), np.tile(np.arange(4), 12), subjects=np.repeat(range(12), 4))
    theirs = stats.ttest_1samp(np.polyfit(np.arange(4), values.T, 1)[0], 0)
    assert found.p == pytest.approx(theirs.pvalue)
    assert found.slope_interval == pytest.approx(tuple(theirs.confidence_interval()))


def test_subjects_who_join_late_make_no_step():
    subjects, times = np.divmod(np.arange(400), 40)
    values = 10.0 * (subjects > 4) + default_rng(0).normal(size=400)
    values[(subjects > 4) & (times < 20)] = np.nan
    assert nb.changes(values, times).form == "steps"
    assert nb.changes(values, times, subjects=subjects).form == "steady"


def test_a_step_in_a_panel_must_hold_within_its_subjects():
    subjects, times = np.divmod(np.arange(400), 40)
    noise, later = default_rng(0).normal(0, 0.1, 400), times >= 20
    assert nb.changes(noise + later, times, subjects=subjects).form == "steps"
    assert nb.changes(noise + later * (subjects == 0), times, subjects=subjects).form == "steady"


def test_a_smooth_series_that_nearly_always_rises_is_a_trend():
    times = np.arange(100)
    assert nb.changes(times + 8 * np.sin(times**1.3 / 25)).form == "trend"


def test_a_steep_trend_is_found_in_ten_readings_but_never_for_certain():
    found = noisy(np.linspace(0, 12, 10))
    assert sum(each.form == "trend" for each in found) >= 78
    assert min(each.p for each in found) > 1e-12


@pytest.mark.parametrize("values", [[5.0] * 50, [0.1] * 9, [0, 1] * 20, [0] * 49 + [1]])
def test_flat_series_are_steady(values):
    assert nb.changes(values).form == "steady"


@pytest.mark.parametrize(
    ("values", "times", "words"),
    [
        ([], [], "At least 8"),
        ([np.nan] * 9, None, "At least 8"),
        (range(20), [1, 2] * 10, "only 2"),
        (range(20), range(19), "one time for each"),
        (range(9), list("abcdefghi"), "must all be numbers"),
        ([1e308, -1e308] * 9, None, "too large"),
    ],
)
def test_bad_input_gets_a_sentence(values, times, words):
    with pytest.raises(nb.AnalysisError, match=words):
        nb.changes(values, times)
