"""Percentiles, shares and moments, against SciPy, statsmodels and published tables."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import signal, stats

from nbfreq_desktop.engine import AnalysisError, Sample, analyze
from nbfreq_desktop.engine.classic.moments import moments, shapiro_wilk
from nbfreq_desktop.engine.classic.percentiles import percentiles, reference_limits, share_above

VALUES = default_rng(0).lognormal(0, 0.6, 300)


def test_percentiles_are_numpys_with_scipys_exact_intervals():
    table = analyze(VALUES).percentiles([2.5, 50, 90])
    assert table.columns.tolist() == ["percent", "value", "low", "high"]
    for percent, value, low, high in table.values:
        assert value == pytest.approx(np.percentile(VALUES, percent))
        assert (low, high) == stats.quantile_test(VALUES, p=percent / 100).confidence_interval()


def test_what_is_not_known_is_not_made_up():
    assert analyze(VALUES[:20]).percentiles([2.5]).low[0] == -np.inf
    table = analyze(VALUES.clip(0.9), below=VALUES < 0.9).percentiles([10, 75])
    assert table.iloc[0, 1:].isna().all()
    assert table.value[1] == pytest.approx(np.percentile(VALUES, 75), abs=0.01)
    assert np.isnan(share_above(Sample(VALUES.clip(0.9), below=VALUES < 0.9), 0.5).value)
    with pytest.raises(AnalysisError, match="from 0 to 100"):
        analyze(VALUES).percentiles([101])


def test_reference_limits_have_the_ranks_of_the_standard():
    # For 120 values, CLSI EP28 has the limits at ranks 3 and 118, within 1 to 7 and 114 to 120.
    lower, upper = reference_limits(Sample(np.arange(1, 121)))
    assert (*lower, *upper) == pytest.approx((3.025, 1, 7, 117.975, 114, 120))


def test_a_share_has_clopper_and_pearsons_interval():
    above = int((VALUES > 2).sum())
    expected = above / 300, *stats.binomtest(above, 300).proportion_ci()
    assert share_above(Sample(VALUES), 2) == pytest.approx(expected)


def test_intervals_cover_where_rows_are_alike_within_subjects():
    rng, subjects, hits = default_rng(0), np.arange(12).repeat(30), []
    for _ in range(150):
        sample = Sample(rng.normal(rng.normal(size=12)[subjects]), subjects=subjects)
        found = percentiles(sample, [50])[0], share_above(sample, 0), moments(sample).mean
        hits.append([e.low <= true <= e.high for e, true in zip(found, (0, 0.5, 0), strict=True)])
    assert (np.mean(hits, axis=0) >= 0.9).all()


def test_the_interval_of_an_sd_covers_in_a_short_stretch_of_slow_drift():
    rng, hits = default_rng(1), []
    for _ in range(150):
        values = signal.lfilter([np.sqrt(1 - 0.99**2)], [1, -0.99], rng.normal(size=1500))[1000:]
        sd = moments(Sample(values, times=np.arange(500))).sd
        hits.append(sd.low <= 1 <= sd.high)
    assert np.mean(hits) >= 0.85


def test_moments_are_scipys_and_the_sd_has_the_jackknifes_interval():
    found = moments(Sample(VALUES))
    assert found.mean[1:] == pytest.approx(stats.ttest_1samp(VALUES, 0).confidence_interval())
    assert found.geometric_mean.value == pytest.approx(stats.gmean(VALUES))
    assert found.cv.value == pytest.approx(stats.variation(VALUES, ddof=1))
    assert found.skewness == pytest.approx(stats.skew(VALUES, bias=False))
    without_each = np.log([np.delete(VALUES, row).std() for row in range(300)])
    reach = stats.t.ppf(0.975, 299) * np.sqrt(299 * without_each.var())
    assert found.sd == pytest.approx(VALUES.std(ddof=1) * np.exp([0, -reach, reach]))


def test_counts_give_what_their_repeated_rows_would():
    counts = np.arange(300) % 4
    counted, repeated = Sample(VALUES, counts=counts), Sample(VALUES.repeat(counts))
    assert percentiles(counted, [10, 50]) == percentiles(repeated, [10, 50])
    assert moments(counted).cv == pytest.approx(moments(repeated).cv)
    assert shapiro_wilk(counted) == pytest.approx(stats.shapiro(VALUES.repeat(counts)))


def test_normality_is_not_tested_where_the_test_does_not_hold():
    assert shapiro_wilk(Sample(VALUES, subjects=np.arange(300) // 10)) is None
    assert shapiro_wilk(Sample(VALUES, weights=VALUES)) is None
    assert shapiro_wilk(Sample(VALUES), of_logs=True) == pytest.approx(
        stats.shapiro(np.log(VALUES))
    )


def test_percentiles_of_classes_are_interpolated():
    sample = Sample([5, 15, 25], amounts=[10, 60, 30], classes=([0, 10, 20], [10, 20, 30]))
    assert [each.value for each in percentiles(sample, [5, 40, 100])] == pytest.approx([5, 15, 30])
    assert share_above(sample, 25).value == pytest.approx(0.15)
