"""Counts, weights and amounts by class."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

from nbfreq_desktop.engine import AnalysisError, Sample, Settings, analyze, analyze_sample

SCALARS = "n zeta reason mode max_degree homogeneity pg diameter links outlier_count form groups"
TABLES = {
    "ratings": lambda rng: (np.arange(1.0, 8), rng.integers(0, 60, 7)),
    "measured": lambda rng: (rng.normal(50, 5, 80).round(1), rng.integers(0, 6, 80)),
    "two peaks": lambda rng: (rng.normal(np.resize([9, 16], 900)), rng.integers(1, 30, 900)),
    "wide": lambda rng: (np.append(0, rng.lognormal(0, 2.5, 200)), rng.integers(1, 4, 201)),
    "errors": lambda rng: (np.append(rng.normal(170, 9, 60), [17, 1700]), np.resize([3, 2], 62)),
}


def assert_same(counted, repeated, counts):
    for name in SCALARS.split():
        assert getattr(counted, name) == getattr(repeated, name), name
    assert counted.modes == repeated.modes
    assert counted.avg_path_length == pytest.approx(repeated.avg_path_length, rel=1e-12)
    for name in ("degrees", "clusters", "outliers", "membership"):
        assert getattr(counted, name).repeat(counts).tolist() == getattr(repeated, name).tolist()


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("how", [{}, {"preset": "paper"}, {"period": 24}, {"outlier_rule": "iqr"}])
def test_counts_equal_the_repeated_rows(kind, how):
    for seed in range(3):
        values, counts = TABLES[kind](default_rng(seed))
        counted = analyze(values, counts=counts, **how)
        repeated = analyze(values.repeat(counts), **how)
        assert_same(counted, repeated, counts)
        for name in ("median", "mean", "std"):
            assert getattr(counted.sample, name) == pytest.approx(getattr(repeated.sample, name))


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9)), min_size=1, max_size=25))
def test_any_table_of_counts_equals_its_rows(table):
    values, counts = np.transpose([*table, (20, 3)])
    counted, repeated = analyze(values, counts=counts), analyze(values.repeat(counts))
    assert_same(counted, repeated, counts)
    assert counted.graph().get_edgelist() == repeated.graph().get_edgelist()
    for name, metrics in repeated.sweep().items():
        np.testing.assert_allclose(counted.sweep()[name], metrics, rtol=1e-12)


@pytest.mark.parametrize("each", [10**8, 10**12])
def test_a_huge_total_costs_no_more_than_its_table(each):
    tracemalloc.start()
    result = analyze([1, 2, 3], counts=[each, 8 * each, each])
    metrics = result.n, result.mode, result.max_degree, result.diameter, result.modes[0].interval
    paths, _ = result.avg_path_length, result.sweep()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert metrics == (10 * each, 2, 10 * each - 1, 2, (2, 2))
    # Only the pairs of a 1 and a 3, which are 2% of all pairs, are two links apart.
    assert paths == pytest.approx(1.02)
    assert peak < 20e6


def test_weights_by_hand():
    result = analyze([1, 2, 3, 10, 11], weights=[1, 1, 2, 10, 6], zeta=1)
    assert result.degrees.tolist() == [0.1, 0.2, 0.15, 0.8, 0.8]
    assert (result.pg, result.max_degree, result.mode) == (0.8, 0.8, (10 * 10 + 11 * 6) / 16)
    assert (result.n, result.diameter, result.avg_path_length, result.links) == (5, 2, 1.25, 3)
    assert result.clusters.tolist() == [2, 2, 2, 1, 1]
    assert result.sample.effective_n == pytest.approx(20**2 / 142)
    assert (result.sample.median, result.sample.mean) == (10, pytest.approx(175 / 20))


@pytest.mark.parametrize("unit", [1, 0.3, 1e-200, 1e300])
def test_equal_weights_of_any_unit_change_nothing(unit):
    values = default_rng(0).gamma(4, size=300).round(2)
    plain, weighed = analyze(values), analyze(values, weights=np.full(300, unit))
    assert (weighed.zeta, weighed.mode) == pytest.approx((plain.zeta, plain.mode))
    assert weighed.modes[0].interval == pytest.approx(plain.modes[0].interval, rel=1e-3)
    np.testing.assert_allclose(weighed.degrees, (plain.degrees + 1) / 300)


def test_weights_move_the_peak_and_widen_its_interval():
    # Weighing a standard normal by exp(x / 2) gives a normal centred on a half.
    covered, widths = [], []
    for seed in range(30):
        values = default_rng(seed).normal(size=1000)
        low, high = analyze(values, weights=np.exp(values / 2)).modes[0].interval
        covered.append(low <= 0.5 <= high)
        widths.append((high - low) / np.ptp(analyze(values).modes[0].interval))
    assert np.mean(covered) >= 0.9
    assert 1.02 < np.median(widths) < 3


def test_amounts_by_class_give_a_shape_but_no_interval():
    bounds = [np.nan, 63, 125, 250, 500, 1000, 2000, np.nan]
    values, grams = [32, 94, 188, 375, 750, 1500, 3000], [2.1, 8.4, 31, 44.2, 10.3, 3.1, 0.9]
    sample = Sample(values, amounts=grams, classes=(bounds[:-1], bounds[1:]))
    result = analyze_sample(sample, Settings())
    (peak,) = result.modes
    assert (result.log10, result.mode, peak.interval, result.outlier_count) == (True, 375, None, 0)
    assert 250 < peak.centre < 375


def test_a_wide_class_is_no_peak():
    edges = np.array([0, 5, 10, 15, 20, 60, 65, 70])
    counts = np.diff(edges) * [100, 90, 80, 70, 45, 20, 15]
    sample = Sample((edges[1:] + edges[:-1]) / 2, counts=counts, classes=(edges[:-1], edges[1:]))
    (peak,) = analyze(sample).modes
    assert peak.centre < 10


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"counts": [1, -2, 3, 4]}, r"1 count is negative \(-2\)"),
        (
            {"counts": [1, 2.5, 3.5, 4]},
            r"2 counts are not whole \(such as 2.5\); use .* as weights",
        ),
        ({"counts": [1, np.nan, 3, 4]}, "1 count is missing"),
        ({"weights": [1, np.inf, 3, 4]}, "1 weight is missing"),
        ({"weights": [0, 0, 0, 0]}, "All the weights are zero"),
        ({"weights": [1, 2]}, "one weight for each value"),
        ({"counts": list("abcd")}, "counts must all be numbers"),
        ({"counts": [1e308] * 4}, "add up to more than"),
        ({"counts": [1, 1, 0, 0]}, "At least 3 values"),
        ({"counts": [1] * 4, "weights": [1] * 4}, "either counts or weights"),
    ],
)
def test_bad_amounts_are_refused_in_words(given, message):
    with pytest.raises(AnalysisError, match=message):
        analyze([1, 2, 3, 4], **given)


def test_a_row_with_no_value_needs_no_count():
    result = analyze([1, np.nan, 2, 3], counts=[2, np.nan, 0.07 * 100, 0])
    assert (result.n, result.missing, result.mode_rows.tolist()) == (9, 1, [2])
