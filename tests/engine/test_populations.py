"""Populations in simulated samples whose truth is known."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from nbfreq_desktop.engine import AnalysisError, analyze


def two_normals(seed=0, size=1000, gap=5):
    rng = default_rng(seed)
    return rng.normal(10 + gap * (rng.random(size) < 0.3))


def test_populations_far_apart_have_the_textbook_estimates_and_intervals():
    low, high = default_rng(0).normal(0, 1, 1400), default_rng(1).normal(20, 2, 600)
    table = analyze(np.r_[low, high]).populations().table
    assert table.centre.tolist() == pytest.approx([low.mean(), high.mean()], abs=0.01)
    assert table.sd.tolist() == pytest.approx([low.std(), high.std()], rel=0.01)
    assert table.share.tolist() == pytest.approx([0.7, 0.3], abs=0.001)
    reach = 1.96 * np.array([low.std() / 1400**0.5, high.std() / 600**0.5])
    assert (table.centre_high - table.centre).tolist() == pytest.approx(reach, rel=0.03)
    assert table.share_low[0] == pytest.approx(0.7 - 1.96 * (0.21 / 2000) ** 0.5, abs=0.001)


@pytest.mark.parametrize("back", [np.asarray, np.exp])
def test_a_cut_off_is_where_both_are_equally_probable(back):
    values = back(two_normals(size=50_000, gap=4))
    found = analyze(values).populations()
    assert (found.count, found.family) == (2, "Lognormal" if back is np.exp else "Normal")
    true = 12 + np.log(0.7 / 0.3) / 4
    ((value, low, high, misassigned),) = found.cutoffs.values
    assert low < back(true) < high < back(true + 0.1)
    wrong = 0.7 * stats.norm.sf(true - 10) + 0.3 * stats.norm.cdf(true - 14)
    assert misassigned == pytest.approx(wrong, abs=0.002)
    assert ((found.probabilities[:, 1] > 0.5) == (values > value)).all()
    assert (found.membership == 1 + (values > value)).all()


def test_one_skewed_population_is_not_split():
    shapes = stats.gamma(2), stats.lognorm(0.8), stats.weibull_min(1.5), stats.t(4)
    found = [analyze(shape.rvs(800, seed)).populations() for shape in shapes for seed in (1, 2)]
    assert [each.count for each in found] == [1] * 8
    assert found[0].table.centre[0] == pytest.approx(shapes[0].median(), abs=0.1)
    assert found[0].cutoffs.empty


def test_non_detects_count_in_the_shares():
    true = np.exp(two_normals() - 10)
    found = analyze(true.clip(1), below=true < 1).populations()
    assert found.table.share[0] == pytest.approx(0.7, abs=0.03)
    assert found.table.centre[0] == pytest.approx(1, abs=0.15)
    assert (found.membership[true < 1] == 1).all()


def test_a_slip_and_a_spike_make_no_population():
    values = np.r_[two_normals(), 1e9, np.zeros(300), np.nan]
    found = analyze(values).populations()
    assert found.table.centre.tolist() == pytest.approx([10, 15], abs=0.2)
    assert not found.membership[-301:].any()
    assert np.isnan(found.probabilities[-301:]).all()


def test_rows_repeated_within_subjects_add_no_certainty():
    values = two_normals(size=200)
    repeated = values.repeat(5) + default_rng(1).normal(0, 0.01, 1000)
    plain = analyze(values).populations(2).table
    nested = analyze(repeated, subjects=np.arange(200).repeat(5)).populations(2).table
    assert nested.share_low.tolist() == pytest.approx(plain.share_low.tolist(), abs=0.005)


def test_weights_move_the_shares():
    values = two_normals(gap=10)
    weights = np.where(values > 15, 7, 3)
    found = analyze(values, weights=weights).populations()
    assert found.table.share[1] == pytest.approx(
        np.average(values > 15, weights=weights), abs=0.002
    )


@pytest.mark.parametrize(
    ("values", "options", "count", "message"),
    [
        (two_normals(), {}, 0, "from 1 to 10"),
        (two_normals(), {}, 2.5, "from 1 to 10"),
        (two_normals(size=9), {}, 5, "too few different values"),
        ([1, 2, 3] * 30, {}, None, "too few different values"),
        ([4] * 30, {}, None, "too few different values"),
        (two_normals(), {"period": 24}, None, "go round"),
    ],
)
def test_what_cannot_be_fitted_is_refused(values, options, count, message):
    with pytest.raises(AnalysisError, match=message):
        analyze(values, **options).populations(count)


def test_copies_within_subjects_are_allowed_for_once():
    """They show both as overdispersion and as a design effect, of which the larger counts."""
    values = two_normals(size=400)
    copied = analyze(values.repeat(5), subjects=np.arange(400).repeat(5))
    assert copied.overdispersion > 3
    once, again = analyze(values).populations().table, copied.populations().table
    widths = [(each.centre_high - each.centre_low).to_numpy() for each in (once, again)]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)
    behind = [
        next(fit.behind for fit in result.fits() if fit.family == "Normal")
        for result in (analyze(values), copied)
    ]
    assert behind[1] == pytest.approx(behind[0], rel=0.3)
