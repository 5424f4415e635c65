import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nbfreq_desktop as nb
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import tests_of as differences_of
from nbfreq_desktop.topics.compare.results.explanations import explain_peaks
from nbfreq_desktop.topics.time.results.orbits import orbits_of
from nbfreq_desktop.topics.time.results.trends import at_equal_size
from tests.helpers import study_of

FIGURES = ("n", "zeta", "mode", "mean", "pg", "diameter", "avg_path_length", "homogeneity")


def wide_and_long(values, years):
    names = [f"place {index}" for index in range(len(values))]
    wide = study_of(name=names, **dict(zip(years, values.T, strict=True))).changed(label="name")
    order = np.random.default_rng(0).permutation(values.size)
    long = study_of(
        name=np.repeat(names, len(years))[order],
        year=np.tile([float(year) for year in years], len(names))[order],
        value=values.ravel()[order],
    )
    return wide, edits.compare_by(long.changed(column="value", label="name"), "year")


@given(st.integers(0, 10**6), st.booleans())
def test_wide_and_long_tables_give_the_same_answers(seed, shared):
    random = np.random.default_rng(seed)
    values = random.lognormal(2, 0.4, (40, 3)).round(2)
    values[random.random(values.shape) < 0.2] = np.nan
    studies = [
        study.changed_part(CompareOptions, shared=shared)
        for study in wide_and_long(values, ["2010", "1995", "2000"])
    ]
    wide, long = (compare(Session(study)) for study in studies)
    assert wide.names == long.names == ["1995", "2000", "2010"]
    for name in FIGURES:
        np.testing.assert_allclose(wide.values_of(name), long.values_of(name), rtol=1e-12)
    one, other = orbits_of(wide, studies[0].setup, False), orbits_of(long, studies[1].setup, False)
    assert one.names == other.names
    np.testing.assert_array_equal(one.positions, other.positions)
    tests = [differences_of(Session(study)).differences for study in studies]
    pd.testing.assert_frame_equal(tests[0].pairs, tests[1].pairs)
    assert tests[0].p_same_distribution == pytest.approx(tests[1].p_same_distribution)
    assert wide.values_of("mode")[2] == nb.analyze(values[:, 0], zeta=wide.shared_zeta).mode


def test_a_series_too_small_is_reported_and_stops_nothing():
    study = study_of(a=[1, 2, 2, 3], b=[5, np.nan, np.nan, np.nan], c=[7, 8, 8, 9])
    comparison = compare(Session(study.changed_part(CompareOptions, columns=("a", "b", "c"))))
    np.testing.assert_array_equal(comparison.values_of("mode"), [2, np.nan, 8])
    assert "3" in comparison.all_series[1].problem


def test_unrelated_columns_are_not_compared_unasked():
    with pytest.raises(UserError, match="two series or more"):
        compare(Session(study_of(a=[1, 2, 2, 3], b=[9, 7, 8, 8])))


def test_sample_size_alone_makes_no_trend():
    sizes = [400, 4000, 40_000, 200_000]
    values = np.random.default_rng(3).normal(100, 10, sum(sizes))
    study = study_of(year=np.repeat([2000.0, 2001, 2002, 2003], sizes), value=values)
    comparison = compare(Session(edits.compare_by(study.changed(column="value"), "year")))
    equal = at_equal_size(comparison)
    assert (equal.size, equal.thinned) == (400, 3)
    for name in ("zeta", "homogeneity", "avg_path_length"):
        raw, matched = comparison.values_of(name), equal.measures[name]
        assert raw.max() / raw.min() > 1.6
        assert matched.max() / matched.min() < 1.25


def test_positions_and_speeds_by_hand():
    # The mode is 10 throughout. The last row is 2.5, 0.5 and then −1.2 link ranges from it.
    values = np.array([[10.0] * 4] * 5 + [[15, 11, 7.6, np.nan]])
    for study in wide_and_long(values, ["2000", "2001", "2002", "2003"]):
        study = edits.share_zeta(study, 2.0).changed(followed=("place 5",))
        comparison = compare(Session(study))
        np.testing.assert_allclose(comparison.values_of("mode"), 10)
        orbits = orbits_of(comparison, study.setup, followed_only=True)
        np.testing.assert_array_equal(orbits.positions, [[3, 1, -2, np.nan]])
        assert orbits.speeds.tolist() == [-2.5]


def test_opening_a_group_leaves_the_comparison_whole():
    values = np.random.default_rng(0).normal(size=(30, 2))
    study = edits.open_series(wide_and_long(values, ["2000", "2001"])[1], "2001", None)
    assert Session(study).analysis().result.mode == nb.analyze(values[:, 1]).mode
    assert compare(Session(study)).names == ["2000", "2001"]


def grouped(by, second=None, **columns):
    study = edits.compare_by(study_of(**columns).changed(column="x", label=None), by)
    return edits.split_again(study, second)


def test_groups_share_one_scale():
    random = np.random.default_rng(0)
    narrow, wide = random.lognormal(0, 0.3, 300), random.lognormal(1, 2.5, 300)
    assert not nb.analyze(narrow).log10
    comparison = compare(Session(grouped("g", x=np.r_[narrow, wide], g=["a"] * 300 + ["b"] * 300)))
    assert [each.result.log10 for each in comparison.analyses] == [True, True]


def test_rows_in_no_group_are_not_tested():
    x = np.random.default_rng(0).normal(size=30)
    session = Session(grouped("g", x=x, g=["a", "b", ""] * 10))
    assert differences_of(session).differences.names == ["a", "b"]
    assert [member.series.name for member in compare(session).ungrouped] == ["(empty)"]


@pytest.mark.parametrize(
    ("names", "scale", "alike"),
    [
        (("length_mm", "mass_g"), 1, False),
        (("length_mm", "depth_mm"), 50, True),
        (("Control", "LPS"), 40, True),
        (("before", "after"), 1.5, True),
        (("1990", "2020"), 500, True),
    ],
)
def test_columns_share_an_axis_only_in_one_unit(names, scale, alike):
    values = np.random.default_rng(0).normal(10, 1, (2, 40)) * [[1], [scale]]
    study = study_of(**dict(zip(names, values, strict=True)))
    assert compare(Session(study.changed_part(CompareOptions, columns=names))).same_unit == alike


def test_two_factors_are_paired_off_within_each_other_and_agree_with_anova():
    # Every cell has the same spread, where the statistic is exactly the classical F.
    spread = np.random.default_rng(0).normal(size=10)
    cells = [spread + shift for shift in (0, 1, 0.5, 3)]
    study = grouped(
        "a",
        "b",
        x=np.concatenate(cells),
        a=np.repeat(["p", "q"], 20),
        b=np.tile(np.repeat(["u", "v"], 10), 2),
    )
    tested = differences_of(Session(study))
    assert sorted(tested.differences.pair_indices) == [(0, 1), (0, 2), (1, 3), (2, 3)]
    for effect, contrast in zip(tested.contrasts.factors, (2.5, 3.5, 1.5), strict=True):
        f = contrast**2 / (4 * spread.var(ddof=1) / 10)
        assert (effect.statistic, effect.p) == pytest.approx((f, stats.f.sf(f, 1, 36)))


def swapping_peaks():
    """The lower peak is the higher in 2000, and the upper in 2001. Nothing else changes."""
    low, high = (stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (130, 70))
    values = np.column_stack([np.r_[20 + low, 40 + high], np.r_[20 + high, 40 + low]])
    values[0] = 30
    return wide_and_long(values, ["2000", "2001"])[1]


def test_a_switch_of_peak_moves_no_position_and_is_no_difference():
    session = Session(swapping_peaks())
    comparison = compare(session)
    assert np.ptp(comparison.values_of("mode")) > 15
    orbits = orbits_of(comparison, session.setup, followed_only=False)
    assert abs(orbits.speeds[orbits.names.index("place 0")]) <= 1 < 5 / comparison.usual_zeta
    peaks = differences_of(Session(session.study.changed_part(CompareOptions, statistic="peak")))
    assert abs(peaks.contrasts.pairs[0].difference.value) < 0.5


def test_the_column_that_splits_the_peaks_ranks_first():
    random = np.random.default_rng(0)
    kind = random.integers(2, size=400)
    study = study_of(
        name=[f"case {index}" for index in range(400)],
        x=random.normal(6 * kind),
        noise=random.normal(size=400),
        kind=np.array(["small", "large"])[kind],
    )
    best, *others = explain_peaks(Session(study.changed(column="x"))).candidates
    assert (best.column.name, best.found.right) == ("kind", pytest.approx(1, abs=0.02))
    assert max(each.found.score for each in others) < 0.03
    noise = next(each for each in others if each.banded)
    ends = [name.removeprefix("up to ") for name in noise.categories[:-1]]
    assert max(map(len, ends)) <= 8
    below = [np.count_nonzero(noise.column.numbers() <= float(end)) for end in ends]
    assert below == list(range(50, 401, 50))


def test_a_billion_counts_are_thinned_as_a_table():
    counts = np.outer([10**7, 10**8], [1, 4, 6, 4, 1]).ravel()
    study = grouped("g", x=np.tile(np.arange(5.0), 2), g=[*"aaaaabbbbb"], n=counts)
    equal = at_equal_size(compare(Session(edits.weigh_by(study, "n", "counts"))))
    assert (equal.size, equal.thinned) == (16 * 10**7, 1)
    assert np.ptp(equal.measures["avg_path_length"]) < 0.001
