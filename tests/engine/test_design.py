"""Variances under a design, against statsmodels and against theory. The data are simulated."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

import nbfreq_desktop as nb
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.sample.autocorrelation import variance_inflation

RANDOM = np.random.default_rng(0)
SUBJECTS = RANDOM.integers(0, 15, 400)
VALUES = RANDOM.normal(size=15)[SUBJECTS] + RANDOM.normal(size=400)
WEIGHTS = np.exp(VALUES / 2)


def autoregressive(correlation, size, seed=0):
    return lfilter([1], [1, -correlation], np.random.default_rng(seed).normal(size=size))


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("subjects", [None, SUBJECTS])
def test_the_variance_of_a_mean_is_the_sandwich_estimate(weights, subjects):
    model = sm.WLS(VALUES, np.ones(400), weights=1.0 if weights is None else weights)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": subjects}}
    fit = model.fit(**({"cov_type": "HC1"} if subjects is None else robust))
    variance = Sample(VALUES, weights=weights, subjects=subjects).design.variance_of_mean(VALUES)
    assert variance.value == pytest.approx(fit.bse[0] ** 2)
    assert subjects is None or variance.degrees_of_freedom == 14


@pytest.mark.parametrize("subjects", [None, SUBJECTS])
def test_counts_give_what_their_rows_would(subjects):
    counts = np.arange(400) % 3 + 1
    tallied = Sample(VALUES, counts=counts, subjects=subjects)
    listed = Sample(
        VALUES.repeat(counts), subjects=None if subjects is None else subjects.repeat(counts)
    )
    assert tallied.design.variance_of_mean(VALUES) == pytest.approx(
        listed.design.variance_of_mean(listed.values)
    )
    assert tallied.effective_n == pytest.approx(listed.effective_n)


@pytest.mark.parametrize("size", [10_000, 300_000])
@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_an_autoregressive_series_is_inflated_as_theory_says(correlation, size):
    series = autoregressive(correlation, size)
    expected = (1 + correlation) / (1 - correlation)
    assert variance_inflation(series - series.mean()) == pytest.approx(expected, rel=0.25)


def test_labels_and_dates_in_any_order_give_the_same_worth():
    by_number = nb.analyze(VALUES, subjects=SUBJECTS).effective_n
    assert by_number < 60
    assert nb.analyze(VALUES, subjects=[f"m{k}" for k in SUBJECTS]).effective_n == pytest.approx(
        by_number
    )
    series, order = autoregressive(0.9, 400), np.random.default_rng(1).permutation(400)
    in_order = nb.analyze(series, times=np.arange(400)).effective_n
    assert in_order < 60
    for zone in (None, "UTC"):
        dates = pd.Series(pd.date_range("2020-01-01", periods=400, tz=zone))
        assert nb.analyze(series[order], times=dates[order]).effective_n == pytest.approx(in_order)


def test_subjects_must_match_the_values():
    with pytest.raises(nb.AnalysisError, match="one subject for each value"):
        nb.analyze(VALUES, subjects=SUBJECTS[1:])
