"""Seeded guards of the error rates. Counting rows as independent gives 25% to 80% in these."""

import numpy as np
import pytest

import nbfreq_desktop as nb
from nbfreq_desktop.engine.compare.shifts import shift_function
from tests import comparing

SAMPLES = 200
#: 5%, and 2.6 standard errors of that over `SAMPLES`.
MOST = 0.09
EVERY = ("mean", "ranks", "share", "median", "spread", "whole")
CASES = {
    "three mice in each group": (comparing.mice(3, 3), EVERY),
    "paired mice that drop out": (comparing.mice(9, 7, paired=True), EVERY),
    "before and after": (comparing.series(0.9, 150), EVERY),
    "one clock": (comparing.series(0.9, 150, one_clock=True), EVERY),
    "weights": (comparing.weights_that_follow_the_values, ("mean", "ranks", "share")),
    "ratings": (comparing.rows(comparing.ratings, 10, 60), EVERY[:-1]),
    "non-detects": (comparing.non_detects, ("ranks", "share", "median")),
    "survival": (comparing.survival, ("ranks", "median")),
}


@pytest.mark.parametrize("case", CASES)
def test_one_population_is_seldom_called_two(case):
    rates = comparing.false_findings(*CASES[case], SAMPLES, log10=False)
    assert 0.015 <= max(rates.values()) <= MOST, rates


def test_zeros_make_no_difference_of_geometric_means():
    make = comparing.rows(comparing.with_zeros, 30, 100)
    assert comparing.false_findings(make, ["mean"], SAMPLES, log10=True)["mean"] <= MOST


@pytest.mark.parametrize(
    "make",
    [comparing.rows(comparing.ratings, 80, 150), comparing.mice(5, 5), comparing.series(0.8, 300)],
)
def test_few_samples_have_a_false_difference_at_any_decile(make):
    random, found = np.random.default_rng(17), []
    for _ in range(60):
        arguments = {key: dict(enumerate(each)) for key, each in make(random).items()}
        (deciles,) = shift_function(nb.compare(**arguments, log10=False))
        assert not np.isnan([each.p_adjusted for each in deciles]).all()
        found.append(any(each.p_adjusted < 0.05 for each in deciles))
    assert np.mean(found) <= MOST
