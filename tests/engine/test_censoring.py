"""Values beyond a limit, against SciPy's Kaplan–Meier estimate and hand calculations."""

import numpy as np
import pytest
from scipy import optimize, stats

import nbfreq_desktop as nb
from nbfreq_desktop.engine import AnalysisError, Sample
from nbfreq_desktop.engine.sample.censoring import tied_beyond_limits


def follow_up(size=200, seed=0):
    """Simulated survival times in whole days, and which patients were still alive."""
    rng = np.random.default_rng(seed)
    death, end = np.ceil(rng.exponential(30, (2, size)) * [[1], [2]])
    return np.minimum(death, end), end < death


def non_detects(size=200, seed=0):
    """Simulated concentrations with a median of 1, from three laboratories with unlike limits."""
    rng = np.random.default_rng(seed)
    true, limits = rng.lognormal(0, 1, size), rng.choice([0.5, 0.8, 1.1], size)
    return np.maximum(true, limits), true < limits


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
@pytest.mark.parametrize("sign", [1, -1])
def test_shares_and_their_variance_are_those_of_scipy_and_greenwood(sign):
    times, alive = follow_up()
    sample = Sample(sign * times, **{"above" if sign > 0 else "below": alive})
    expected = stats.ecdf(stats.CensoredData.right_censored(times, alive)).sf
    for day in (3, 20, 45):
        surviving = expected.evaluate(day)
        at = sign * (day + 0.5)
        found = sample.distribution.share_below(at)
        assert found == pytest.approx(1 - surviving if sign > 0 else surviving)
        high = expected.confidence_interval().high.evaluate(day)
        variance = sample.design.variance_of_mean(sample.distribution.influence(at)).value
        assert np.sqrt(variance * 199 / 200) == pytest.approx((high - surviving) / 1.959964)


def test_limits_on_both_sides_give_the_most_likely_distribution():
    values = np.array([1, 2, 3, 4, 2.5, 3.5, 1.5, 2.5])
    side = np.array([0, 0, 0, 0, -1, -1, 1, 1])
    found = Sample(values, below=side < 0, above=side > 0).distribution.shares[1:-1]
    possible = np.sign(np.arange(1, 5) - values[:, None]) == side[:, None]

    def loss(logits):
        return -np.log(possible @ np.exp(logits) / np.exp(logits).sum()).sum()

    best = np.exp(optimize.minimize(loss, np.zeros(4)).x)
    assert found == pytest.approx(best / best.sum(), abs=1e-4)


def test_counts_give_what_their_repeated_rows_would():
    values, below = non_detects(30)
    counts = np.arange(30) % 4
    counted = Sample(values, counts=counts, below=below)
    repeated = Sample(values.repeat(counts), below=below.repeat(counts))
    assert (counted.n, counted.censored) == (repeated.n, repeated.censored)
    assert counted.distribution.shares == pytest.approx(repeated.distribution.shares)


def test_censored_rows_count_in_n_but_not_in_the_network():
    values, below = non_detects()
    result, measured = nb.analyze(values, below=below), nb.analyze(values[~below])
    assert (result.n, result.missing, result.effective_n) == (200, 0, pytest.approx(200))
    assert (result.zeta, result.mode, result.links) == (
        measured.zeta,
        measured.mode,
        measured.links,
    )
    assert result.sample.without(values > 5).censored == below.sum()


def test_a_quantile_beyond_the_limit_is_not_made_up():
    found = Sample([0.5, 0.5, 0.5, 0.5, 1, 2, 3], below=[1, 1, 1, 1, 0, 0, 0]).distribution
    assert found.quantile([0.5, 0.6, 1]).tolist() == [-np.inf, 1, 3]
    assert found.known_range == (0.5, np.inf)
    assert np.isnan(found.share_below(0.2))


def test_ranks_tie_all_below_the_highest_limit_of_any_group():
    first = Sample([0.5, 0.6, 0.7, 2, 3], below=[1, 0, 0, 0, 0])
    second = Sample([1, 1, 1.5, 4, np.nan], below=[1, 0, 0, 0, 0])
    tied = tied_beyond_limits([first.recorded, second.recorded], [first.design, second.design])
    ranks = stats.rankdata(np.concatenate(tied)[:-1])
    assert ranks.tolist() == [2.5, 2.5, 2.5, 7, 8, 2.5, 5, 6, 9]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"below": [1, 0]}, "one “below” for each value"),
        ({"above": [2, 0, 0, 0]}, "True or False"),
        ({"below": [1, 0, 0, 0], "above": [1, 0, 0, 0]}, "both below and above"),
        ({"below": [1, 1, 0, 0]}, "2 of the 4 values are known only to lie below limits of 1 to 2"),
        ({"below": [1, 0, 0, 0], "period": 24}, "go round"),
    ],
)
def test_bad_marks_are_refused(options, message):
    with pytest.raises(AnalysisError, match=message):
        nb.analyze([1, 2, 3, 4], **options)
