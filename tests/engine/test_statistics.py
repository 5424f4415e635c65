"""Each statistic's tests against SciPy, statsmodels or a calculation by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.duration.survfunc import survdiff
from statsmodels.stats import contingency_tables, proportion
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.nonparametric import rank_compare_2indep

import nbfreq_desktop as nb
from nbfreq_desktop.engine.compare.populations import compare_populations
from nbfreq_desktop.engine.compare.shifts import DECILES, shift_function


def normals(*sizes, seed=0):
    random = np.random.default_rng(seed)
    return [random.normal(10 + 0.7 * turn, 1 + turn / 3, n) for turn, n in enumerate(sizes)]


def compared(groups, statistic=None, **options):
    """`nb.compare` on lists, and the lines of its statistic."""
    by_name = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in options.items()}
    found = nb.compare(dict(enumerate(groups)), statistic=statistic, **by_name)
    return found, found.pairs[found.pairs.statistic == found.statistic]


def test_the_first_choice_follows_the_kind_of_data():
    random = np.random.default_rng(0)
    ratings, values = random.integers(1, 6, (2, 30)), normals(30, 30)
    assert compared(values)[0].statistic == "mean"
    assert compared(ratings)[0].statistic == "ranks"
    assert compared([[1, 2, 4], [3, 4, 5]])[0].statistic == "mean"
    assert compared(ratings // 3)[0].statistic == "share"
    assert compared(values, below=[each < 9 for each in values])[0].statistic == "ranks"
    with pytest.raises(nb.AnalysisError, match="no peak"):
        compared(ratings // 3, "peak")


def test_students_t_and_hedges_g():
    a, b = normals(12, 20)
    found, lines = compared([a, b], equal_spread=True)
    theirs = stats.ttest_ind(b, a)
    assert (found.test, found.p) == ("Student's t-test", pytest.approx(theirs.pvalue))
    g = theirs.statistic * np.sqrt(1 / 12 + 1 / 20) * (1 - 3 / (4 * 30 - 1))
    assert lines.effect.item() == pytest.approx(g)
    limits = lines[["effect_low", "effect_high"]].iloc[0] / np.sqrt(1 / 12 + 1 / 20)
    assert stats.nct.cdf(theirs.statistic, 30, limits) == pytest.approx([0.975, 0.025])


@pytest.mark.parametrize("paired", [False, True])
def test_the_interval_of_hedges_g_agrees_with_the_test_in_tiny_groups(paired):
    random = np.random.default_rng(0)
    for shift in (0, 2, 4, 8, 1e7):
        found = nb.compare(
            {"a": random.normal(0, 1, 3), "b": random.normal(shift, 1, 3)},
            "mean",
            paired=paired,
            log10=False,
        )
        line = found.pairs.set_index("statistic").loc["mean"]
        assert line.effect_low < line.effect < line.effect_high
        assert (line.effect_low * line.effect_high > 0) == (found.p < 0.05)


def test_pandas_objects_are_taken_or_refused_in_a_sentence():
    import pandas as pd

    found = nb.compare({"a": [1.5, 2, None, 4], "b": [3, 4.5, 5, pd.NA]})
    assert found.p == pytest.approx(
        stats.ttest_ind([1.5, 2, 4], [3, 4.5, 5], equal_var=False).pvalue
    )
    with pytest.raises(nb.AnalysisError, match="by name"):
        nb.compare(pd.DataFrame({"v": range(6), "g": list("aaabbb")}).groupby("g").v)


@pytest.mark.parametrize(("sizes", "pooled"), [((12, 20, 15), False), ((4, 4, 4, 4), True)])
def test_anova_with_games_howell_or_in_small_groups_tukey(sizes, pooled):
    groups = normals(*sizes)
    found, lines = compared(groups)
    assert found.p == pytest.approx(stats.f_oneway(*groups, equal_var=pooled).pvalue)
    overall = found["mean"].overall
    assert stats.f.sf(overall.statistic, *overall.freedom) == pytest.approx(found.p)
    theirs = stats.tukey_hsd(*groups, equal_var=pooled).pvalue[np.triu_indices(len(sizes), 1)]
    assert lines.p_adjusted.tolist() == pytest.approx(theirs)


def test_dunnett_against_a_control():
    a, b, c = normals(8, 9, 10)
    lines = compared([a, b, c], reference=1, equal_spread=True)[1]
    theirs = stats.dunnett(a, c, control=b, rng=1).pvalue
    assert lines.p_adjusted.tolist() == pytest.approx(theirs, abs=0.002)


def test_repeated_measures_with_greenhouse_and_geissers_correction():
    table = np.array(normals(9, 9, 9, 9)) + np.arange(9)
    overall = compared(table, paired=True)[0]["mean"].overall
    long = pd.DataFrame(table).melt(ignore_index=False).reset_index()
    f = AnovaRM(long, "value", "variable", ["index"]).fit().anova_table["F Value"].item()
    centred = np.cov(table - table.mean(axis=0))
    epsilon = np.trace(centred) ** 2 / (3 * (centred**2).sum())
    expected = f, stats.f.sf(f, 3 * epsilon, 24 * epsilon)
    assert (overall.statistic, overall.p) == pytest.approx(expected)


def test_two_groups_by_ranks():
    a, b = (each.round() for each in normals(25, 30))
    found, lines = compared([a, b], "ranks")
    assert found.p == pytest.approx(stats.brunnermunzel(a, b).pvalue)
    limits = 2 * np.array(rank_compare_2indep(b, a).conf_int()) - 1
    expected = np.sign(b[:, None] - a).mean(), *limits
    assert lines[["effect", "effect_low", "effect_high"]].iloc[0].tolist() == pytest.approx(
        expected
    )
    asked = compared([a, b], "ranks", equal_spread=True)[0]
    assert asked.p == pytest.approx(stats.mannwhitneyu(a, b).pvalue)
    assert compared([a, b[:25]], "ranks", paired=True)[0].p == stats.wilcoxon(a, b[:25]).pvalue


def test_small_or_separate_groups_take_mann_whitney_and_keep_an_interval():
    for a, b in (normals(6, 8), (np.arange(12) + 0.5, np.arange(12) + 20.5)):
        found, lines = compared([a, b], "ranks")
        assert found.p == pytest.approx(stats.mannwhitneyu(a, b).pvalue)
        assert lines.low.item() < lines.difference.item() <= lines.high.item() <= 1


def test_several_groups_by_ranks():
    groups = [each.round() for each in normals(12, 12, 12)]
    found, lines = compared(groups, "ranks")
    assert found.p == pytest.approx(stats.kruskal(*groups).pvalue)
    ranks = stats.rankdata(groups).reshape(3, 12)
    ties = np.unique(groups, return_counts=True)[1]
    variance = (36 * 37 / 12 - (ties**3 - ties).sum() / (12 * 35)) * (2 / 12)
    z = (ranks[1].mean() - ranks[0].mean()) / np.sqrt(variance)
    assert lines.p.iloc[0] == pytest.approx(2 * stats.norm.sf(abs(z)))
    paired = compared(groups, "ranks", paired=True)[0]
    assert paired.p == pytest.approx(stats.friedmanchisquare(*groups).pvalue)


@pytest.mark.parametrize("count", [2, 3])
def test_log_rank(count):
    random = np.random.default_rng(0)
    times = [np.ceil(random.exponential(20 + 10 * turn, 40)) for turn in range(count)]
    above = list(random.random((count, 40)) < 0.3)
    found = compared(times, above=above)[0]
    theirs = survdiff(np.ravel(times), 1 - np.ravel(above), np.repeat(range(count), 40))
    assert (found.test, found.p) == ("log-rank test", pytest.approx(theirs[1]))


def test_unlike_limits_make_no_difference():
    values = np.exp(stats.norm.ppf((np.arange(200) + 0.5) / 200))
    groups, below = [values.clip(0.3), values.clip(1)], [values < 0.3, values < 1]
    assert compared(groups, below=below)[0].p == pytest.approx(1)


def test_shares():
    a, b, c = (np.repeat([1, 0], [yes, 40 - yes]) for yes in (10, 21, 18))
    found, lines = compared([a, b])
    assert found.p == pytest.approx(stats.fisher_exact([[10, 30], [21, 19]]).pvalue)
    limits = proportion.confint_proportions_2indep(21, 40, 10, 40, method="newcomb")
    ratio = proportion.confint_proportions_2indep(21, 40, 10, 40, method="log", compare="ratio")
    ours = lines[["low", "high", "effect_low", "effect_high"]].iloc[0].tolist()
    assert ours == pytest.approx([*limits, *ratio])
    table = [[10, 30], [21, 19], [18, 22]]
    assert compared([a, b, c])[0].p == pytest.approx(stats.chi2_contingency(table).pvalue)
    b = np.roll(b, 4)
    mcnemar = contingency_tables.mcnemar(pd.crosstab(a, b)).pvalue
    assert compared([a, b], paired=True)[0].p == pytest.approx(mcnemar)
    cochran = contingency_tables.cochrans_q(np.column_stack([a, b, c])).pvalue
    assert compared([a, b, c], paired=True)[0].p == pytest.approx(cochran)


def test_a_share_above_a_threshold():
    a, b = normals(30, 30)
    lines = compared([a, b], "share", threshold=10.5)[1]
    assert lines.difference.item() == pytest.approx(np.mean(b > 10.5) - np.mean(a > 10.5))


@pytest.mark.parametrize("sizes", [(20, 31), (20, 31, 15)])
def test_spread_is_brown_and_forsythes_test(sizes):
    groups = normals(*sizes)
    found, lines = compared(groups, "spread")
    assert found.p == pytest.approx(stats.levene(*groups, center="median").pvalue)
    assert lines.effect.iloc[0] == pytest.approx(groups[1].std(ddof=1) / groups[0].std(ddof=1))


def test_ties_count_for_neither_side_of_the_sign_test():
    before = np.arange(100.0)
    found = compared([before, before + np.repeat([1, -1, 0], [40, 2, 58])], "median", paired=True)[
        0
    ]
    assert found.p == pytest.approx(stats.binomtest(2, 42).pvalue)


def test_a_spike_is_not_set_against_a_peak():
    a, b = normals(300, 300)
    assert compared([a, b.clip(max=10.7)], "peak")[0].p is None


def test_round_data_do_not_depend_on_north_and_take_watsons_test():
    random = np.random.default_rng(0)
    a = random.uniform(0, 360, 40)
    b = random.normal(180 * random.integers(2, size=50), 25) % 360
    found, turned = (compared([(a + x) % 360, (b + x) % 360], period=360)[0] for x in (0, 77))
    assert (found.test, found.p) == ("Watson's U² test", pytest.approx(turned.p))
    both = np.sort(np.r_[a, b])
    gaps = stats.ecdf(a).cdf.evaluate(both) - stats.ecdf(b).cdf.evaluate(both)
    u2 = 40 * 50 / 90 * gaps.var()
    # Midranks move the statistic a little from that of the steps themselves.
    assert found.overall.statistic == pytest.approx(u2, rel=0.03)
    assert found.p == pytest.approx(2 * np.exp(-2 * np.pi**2 * u2), rel=0.25)


def mice(count, first=0, seed=0):
    random = np.random.default_rng(seed)
    subjects = first + np.repeat(np.arange(count), random.integers(12, 40, count))
    return random.normal(10 + random.normal(size=count)[subjects - first]), subjects


@pytest.mark.parametrize(
    ("statistic", "number"),
    [
        ("mean", np.mean),
        ("median", np.median),
        ("share", lambda x: np.mean(x > 10)),
        ("spread", lambda x: np.log(np.std(x, ddof=1))),
    ],
)
@pytest.mark.parametrize("paired", [False, True])
def test_each_subject_gives_one_number(statistic, number, paired):
    (a, a_mice), (b, b_mice) = mice(6), mice(5, 0 if paired else 6, seed=1)
    labels = [np.char.add("mouse ", each.astype(str)) for each in (a_mice, b_mice)]
    found, lines = compared([a, b], statistic, subjects=labels, threshold=10)
    one, other = ([number(x[s == m]) for m in np.unique(s)] for x, s in ((a, a_mice), (b, b_mice)))
    theirs = (
        stats.ttest_rel(one[:5], other) if paired else stats.ttest_ind(one, other, equal_var=False)
    )
    assert found.p == pytest.approx(theirs.pvalue)
    assert (lines.first_n.item(), lines.second_n.item()) == (5 if paired else 6, 5)


def test_one_subject_in_a_group_gives_no_test():
    found = compared(normals(50, 50), subjects=[["a"] * 50, ["b"] * 50])[0]
    assert (found.p, found.p_same_distribution, found.pairs.p.count()) == (None, None, 0)


@pytest.mark.parametrize("clustered", [False, True])
def test_weights_take_the_linearised_variance(clustered):
    groups, subjects = zip(mice(9), mice(8, 9, seed=1), strict=True)
    weights = [np.exp(each - 10) for each in groups]
    errors = []
    for values, own, weight in zip(groups, subjects, weights, strict=True):
        model = sm.WLS(values, np.ones(len(values)), weight)
        fit = (
            model.fit(cov_type="cluster", cov_kwds={"groups": own})
            if clustered
            else model.fit(cov_type="HC1")
        )
        errors.append(fit.bse.item())
    found = compared(groups, weights=weights, subjects=list(subjects) if clustered else None)[0]
    pair = found["mean"].pairs[0]
    assert pair.difference.value / pair.test.statistic == pytest.approx(np.hypot(*errors))


def test_series_on_one_clock_are_paired_by_time():
    random, times = np.random.default_rng(0), np.arange(600)
    a = 20 * np.sin(times / 100) + random.normal(size=600)
    b = 20 * np.sin(times / 100) + random.normal(0.5, size=600)
    one_each = [np.zeros(600, int), np.ones(600, int)]
    found, lines = compared([a, b[::-1]], times=[times, times[::-1]], subjects=one_each)
    theirs = sm.OLS(b - a, np.ones(600)).fit(cov_type="HAC", cov_kwds={"maxlags": 6})
    assert lines.paired.item()
    assert found["mean"].overall.statistic == pytest.approx(theirs.tvalues.item(), rel=0.12)
    assert compared([a, b], times=[times, times + 600])[0].p > 0.5


def test_the_shift_function_finds_a_change_in_the_upper_tail_alone():
    a = stats.norm.ppf((np.arange(400) + 0.5) / 400)
    b = np.where(a > 0.6, 3 * a, a)
    (deciles,) = shift_function(compared([a, b])[0])
    expected = np.quantile(b, DECILES) - np.quantile(a, DECILES)
    assert [each.difference.value for each in deciles] == pytest.approx(expected, abs=0.02)
    assert [each.p_adjusted < 0.05 for each in deciles] == [False] * 7 + [True] * 2


def test_populations_differ_in_share_and_not_in_centre():
    random = np.random.default_rng(0)
    a, b = (random.normal(np.repeat([10, 20], sizes)) for sizes in ([160, 40], [100, 100]))
    lower, upper = compare_populations(compared([a, b])[0])
    assert 12 < lower.high == upper.low < 18
    assert upper.shares.overall.p == pytest.approx(
        stats.fisher_exact([[40, 160], [100, 100]]).pvalue
    )
    theirs = stats.ttest_ind(a[160:], b[100:], equal_var=False)
    assert upper.centres.overall.p == pytest.approx(theirs.pvalue)
    assert not compare_populations(compared(normals(200, 200))[0])


def test_a_ceiling_is_a_tie_and_no_time_to_an_event():
    a, b = (each.clip(max=11) for each in normals(30, 30))
    found = compared([a, b], above=[a == 11, b == 11])[0]
    assert found.p == pytest.approx(stats.brunnermunzel(a, b).pvalue)
