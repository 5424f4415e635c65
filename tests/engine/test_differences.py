import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nbfreq_desktop as nb


def row(found, statistic):
    return found.pairs.set_index("statistic").loc[statistic]


def normals(*sizes, seed=0):
    random = np.random.default_rng(seed)
    return [random.normal(10 + 0.4 * turn, 1 + turn, n) for turn, n in enumerate(sizes)]


def test_means_are_welchs_test():
    a, b = normals(25, 60)
    ours, theirs = row(nb.compare({"a": a, "b": b}), "mean"), stats.ttest_ind(b, a, equal_var=False)
    assert (ours["first"], ours["second"]) == ("a", "b")
    expected = b.mean() - a.mean(), *theirs.confidence_interval(), theirs.pvalue
    assert ours[["difference", "low", "high", "p"]].tolist() == pytest.approx(expected)


def test_the_ratio_scale_gives_ratios():
    a, b = (10**each for each in normals(80, 90))
    found = nb.compare({"a": a, "b": b})
    theirs = stats.ttest_ind(np.log(b), np.log(a), equal_var=False)
    expected = stats.gmean(b) / stats.gmean(a), *np.exp(theirs.confidence_interval())
    assert found.log10
    assert row(found, "mean")[["difference", "low", "high"]].tolist() == pytest.approx(expected)
    assert row(found, "median").difference == pytest.approx(np.median(b) / np.median(a))


def test_zeros_are_compared_apart_and_a_median_of_zero_has_no_ratio():
    a, b = (np.r_[np.zeros(100), np.exp(each)] for each in normals(60, 200))
    found = nb.compare({"a": a, "b": b}, log10=True)
    assert row(found, "mean").difference == pytest.approx(
        stats.gmean(b[100:]) / stats.gmean(a[100:])
    )
    assert row(found, "zeros").p == pytest.approx(
        stats.fisher_exact([[100, 60], [100, 200]]).pvalue
    )
    assert row(found, "median")[["difference", "p"]].isna().all()


def test_the_interval_of_medians_is_near_the_bootstraps():
    a, b = normals(400, 300)
    theirs = stats.bootstrap(
        (b, a),
        lambda x, y, axis: np.median(x, axis) - np.median(y, axis),
        method="percentile",
        rng=0,
    ).confidence_interval
    ours = row(nb.compare({"a": a, "b": b}), "median")
    assert [ours.low, ours.high] == pytest.approx(theirs, abs=0.15 * (theirs.high - theirs.low))


def test_paired_tests_are_the_t_test_and_the_sign_test_on_complete_pairs():
    a, change = normals(40, 40)
    b = a + change - 10
    found = nb.compare({"a": np.r_[a, 99], "b": np.r_[b, np.nan]}, paired=True)
    for statistic, theirs in (
        ("mean", stats.ttest_rel(b, a)),
        ("median", stats.quantile_test(b - a)),
    ):
        expected = *theirs.confidence_interval(), theirs.pvalue
        assert row(found, statistic)[["low", "high", "p"]].tolist() == pytest.approx(expected)


def test_holm_by_hand_and_a_reference():
    found = nb.compare(dict(zip("abcd", normals(50, 50, 50, 50), strict=True)), reference="b")
    means = found.pairs.query("statistic == 'mean'")
    assert list(zip(means["first"], means["second"], strict=True)) == [
        ("b", each) for each in "acd"
    ]
    p1, p2, p3 = sorted(means.p)
    expected = np.minimum([3 * p1, max(3 * p1, 2 * p2), max(3 * p1, 2 * p2, p3)], 1)
    assert sorted(means.p_adjusted) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("sizes", [(8, 9), (60, 50, 70)])
def test_the_overall_test_agrees_with_scipys_permutations_under_ties(sizes):
    random = np.random.default_rng(2)
    groups = [random.poisson(2 + 0.3 * turn, n) for turn, n in enumerate(sizes)]
    method = stats.PermutationMethod(1999, rng=np.random.default_rng(0))
    theirs = stats.anderson_ksamp(groups, method=method).pvalue
    ours = nb.compare(dict(enumerate(groups))).p_same_distribution
    assert ours == pytest.approx(theirs, abs=0.04)


def test_the_paired_overall_test_agrees_with_swapping():
    a, change = normals(12, 12)
    b = a + (change - 10) / 4

    def statistic(x, y):
        return nb.compare({"a": x, "b": y}, log10=False).overall.statistic

    swaps = np.random.default_rng(0).random((150, 12)) < 0.5
    drawn = np.array([statistic(np.where(s, a, b), np.where(s, b, a)) for s in swaps])
    ours = nb.compare({"a": a, "b": b}, paired=True).overall
    assert ours.p == pytest.approx(np.mean(drawn >= ours.statistic - 1e-9), abs=0.1)


def test_a_difference_in_shape_alone_is_found():
    random = np.random.default_rng(0)
    two = random.normal(0, 0.4, 400) + np.repeat([-0.9, 0.9], 200)
    found = nb.compare({"one": random.normal(size=400), "two": two})
    assert found.p_same_distribution < 0.01 < row(found, "mean").p
    assert found.groups.peaks.tolist() == [1, 2]


def test_a_shifted_peak_is_found_and_a_change_of_lead_is_not():
    random = np.random.default_rng(0)
    shifted = row(
        nb.compare({"a": random.gamma(6, size=3000), "b": random.gamma(6, size=3000) + 2}), "peak"
    )
    assert 0 < shifted.low < 2 < shifted.high
    a, b = (random.normal(np.repeat([0, 8], sizes)) for sizes in ([160, 140], [140, 160]))
    assert abs(row(nb.compare({"a": a, "b": b}), "peak").difference) < 1


def test_peaks_that_only_lean_apart_do_not_differ():
    lopsided = stats.triang(0.2, -1, 5).ppf((np.arange(500) + 0.5) / 500)
    found = row(nb.compare({"a": lopsided, "b": -lopsided}), "peak")
    assert found.low < 0 < found.high


def test_levels_that_nearly_tie_are_no_difference_in_peak():
    counts = {"a": [5, 41, 39, 5], "b": [5, 39, 41, 5]}
    found = row(nb.compare(dict.fromkeys("ab", range(1, 5)), counts=counts), "peak")
    assert (found.difference, found.low <= 0, found.p > 0.5) == (1, True, True)


@pytest.mark.parametrize("paired", [False, True])
def test_counts_equal_the_repeated_rows(paired):
    random = np.random.default_rng(1)
    groups = {"a": random.integers(20, size=30), "b": random.integers(22, size=30)}
    counts = random.integers(1, 9, 30)
    repeated = nb.compare({k: np.repeat(v, counts) for k, v in groups.items()}, paired=paired)
    counted = nb.compare(groups, counts=dict.fromkeys(groups, counts), paired=paired)
    pd.testing.assert_frame_equal(counted.pairs, repeated.pairs)
    assert counted.p_same_distribution == pytest.approx(repeated.p_same_distribution)


def test_weights_have_no_unit_and_add_no_evidence():
    groups = dict(zip("ab", normals(50, 50), strict=True))
    plain = row(nb.compare(groups), "mean")
    heavy = row(nb.compare(groups, weights=dict.fromkeys("ab", np.full(50, 1e6))), "mean")
    assert heavy.p == pytest.approx(plain.p)
    weights = np.random.default_rng(0).lognormal(size=50)
    means = [np.average(each, weights=weights) for each in groups.values()]
    found = nb.compare(groups, weights=dict.fromkeys("ab", weights))
    assert row(found, "mean").difference == pytest.approx(means[1] - means[0])


def test_values_that_go_round_differ_by_the_shorter_way():
    random = np.random.default_rng(0)
    groups = {name: random.normal(at, 15, 500) % 360 for name, at in (("a", 350), ("b", 10))}
    found = nb.compare(groups, period=360)
    for statistic in ("peak", "mean"):
        assert 10 < row(found, statistic).low < 20 < row(found, statistic).high < 30


@given(
    st.lists(st.lists(st.integers(-3, 40), min_size=3, max_size=25), min_size=2, max_size=3),
    st.booleans(),
)
def test_intervals_and_p_values_agree(groups, paired):
    if paired:
        groups = [each[: min(map(len, groups))] for each in groups]
    found = nb.compare(dict(enumerate(groups)), paired=paired)
    tested = found.pairs.dropna(subset="p")
    none = float(found.log10)
    assert ((tested.p < 0.05) == ((tested.low > none) | (tested.high < none))).all()
    assert (tested.p <= tested.p_adjusted).all()
    assert 0 <= found.p_same_distribution <= 1


@pytest.mark.parametrize(
    ("groups", "more", "said"),
    [
        ({"a": [1, 2, 3]}, {}, "two groups"),
        ([[1, 2, 3], [4, 5, 6]], {}, "by name"),
        ({"a": [1, 2, 3], "b": [1]}, {}, "Group 'b': At least 3"),
        ({"a": [1, 2, 3], "b": [1, 2, 3, 4]}, {"paired": True}, "equally long"),
        ({"a": [1, 2, 3], "b": [1, 2, 3]}, {"reference": "c"}, "no group 'c'"),
        ({"a": [1, 2, 3], "b": [1, 2, 3]}, {"counts": {"a": [1, 1, 1]}}, "'b' has no counts"),
    ],
)
def test_bad_input_is_refused_in_a_sentence(groups, more, said):
    with pytest.raises(nb.AnalysisError, match=said):
        nb.compare(groups, **more)
