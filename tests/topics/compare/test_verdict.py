"""What Compare says about subjects, pairs, each statistic, and groups that it will not test."""

import numpy as np
import pytest
from scipy import stats

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.basis import basis_of
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.steps import Formula, PeakOf
from nbfreq_desktop.topics.compare import along_range, sections, statement
from nbfreq_desktop.topics.compare.results.differences import tests_of as differences_of
from nbfreq_desktop.topics.compare.results.plotted import tested_pairs as pairs_of
from tests.helpers import study_of


def grouped(by, second=None, subject=None, **columns):
    study = edits.compare_by(study_of(**columns).changed(column="x", label=None), by)
    if subject is not None:
        study = study.changed(rows=RowOptions(subject=subject, time=()))
    return edits.split_again(study, second)


def said(study):
    """The headline, the sentences to paste, and the table of the groups."""
    groups = sections.groups_section(Session(study), silent)
    pasted = sections.differences_section(Session(study), silent).statement
    return groups.headline, pasted, groups.tables[0].columns


def cells(mice=4, shift=0.0):
    random = np.random.default_rng(3)
    mouse = np.repeat(np.arange(2 * mice), 30)
    x = random.normal(20 + random.normal(size=2 * mice)[mouse] + shift * (mouse >= mice))
    drug = np.where(mouse < mice, "vehicle", "drug")
    return grouped("drug", subject=("mouse",), x=x, mouse=mouse, drug=drug), x.reshape(2, mice, 30)


def test_mice_are_counted_in_the_headline_sentence_table_and_methods():
    study, x = cells()
    headline, pasted, table = said(study)
    p = stats.ttest_ind(*x.mean(axis=2), equal_var=False).pvalue
    assert headline.endswith(f"between vehicle and drug (p = {p:.2f}; 4 mice in each group).")
    assert pasted.count("n = 4 mice") == 2
    assert (table["n (mice)"].tolist(), table["Rows"].tolist()) == ([4, 4], [120, 120])
    assert table["SD"] == pytest.approx(x.mean(axis=2).std(axis=1, ddof=1))
    assert "The unit of analysis was the mouse" in statement.methods(Session(study))


def test_one_mouse_in_a_group_gets_no_test_and_a_reason():
    headline, pasted, _ = said(cells(1, shift=5)[0])
    assert "only one mouse in each group" in headline
    assert not any(text in headline + pasted for text in ("p =", "p <", "CI"))


def test_drop_outs_keep_the_pairing_and_the_means_are_those_tested():
    pre = np.random.default_rng(0).normal(50, 10, 20)
    post = pre[:8] + np.random.default_rng(1).normal(2, 1, 8)
    patients, when = [f"P{n}" for n in (*range(20), *range(8))], ["pre"] * 20 + ["post"] * 8
    study = grouped("when", x=np.r_[pre, post], patient=patients, when=when)
    headline, pasted, table = said(study)
    assert differences_of(Session(study)).differences.p == pytest.approx(
        stats.ttest_rel(pre[:8], post).pvalue
    )
    assert "higher for post than for pre" in headline
    assert "8 patients, paired" in headline
    assert "lack of a pair: 12 patients" in pasted
    assert table["Mean"] == pytest.approx([pre[:8].mean(), post.mean()])


def test_two_factors_with_subjects_in_one_of_them_agree_with_t_tests():
    # With two levels each, every effect of the split plot is a t-test on sums or changes.
    x = np.random.default_rng(0).normal(size=(2, 6, 2, 5)) + np.arange(6)[:, None, None] / 3
    drug, mouse, day, _ = np.indices(x.shape).reshape(4, -1)
    study = grouped(
        "drug", "day", ("mouse",), x=x.ravel(), drug=drug, mouse=mouse + 6 * drug, day=day
    )
    between, _, interaction = differences_of(Session(study)).contrasts.factors
    means = x.mean(axis=3)
    for ours, numbers in ((between, means.sum(axis=2)), (interaction, np.diff(means)[..., 0])):
        theirs = stats.ttest_ind(*numbers)
        assert ours.statistic == pytest.approx(theirs.statistic**2)
        assert ours.p == pytest.approx(theirs.pvalue, abs=0.02)
    assert "6 mice in each group" in said(study)[0]


def test_sorted_lists_are_not_paired_and_the_window_gives_no_p_until_it_is_told():
    a, b = np.sort(np.random.default_rng(0).normal(10, 1, (2, 30)))
    study = study_of(ash=a, elm=b).changed_part(CompareOptions, columns=("ash", "elm"))
    session = Session(study)
    assert differences_of(session).differences.test == "Welch's t-test"
    assert "taken for separate lists" in said(study)[1]
    asking = sections.groups_section(session, silent, can_ask=True)
    assert "question above" in asking.headline
    assert "p =" not in " ".join(asking.paragraphs)
    assert not pairs_of(session)
    answered = Session(study.changed_part(CompareOptions, paired=True))
    assert pairs_of(answered)[0].p == pytest.approx(stats.ttest_rel(a, b).pvalue)


@pytest.mark.parametrize(
    ("statistic", "claim", "heading"),
    [
        ("mean", "The mean of x is", "Difference in mean"),
        ("ranks", "Values of x tend to be higher", "Cliff's δ"),
        ("share", "percentage points higher", "Difference in share (% points)"),
        ("median", "The median of x is", "Difference in median"),
        ("peak", "The peak of x is", "Difference in peak"),
        ("spread", "The SD of x is 2.0 times as high", "Ratio of SDs"),
    ],
)
def test_everything_follows_the_chosen_statistic(statistic, claim, heading):
    z = stats.norm.ppf((np.arange(200) + 0.5) / 200)
    study = grouped("g", subject=(), x=np.r_[10 + z, 14 + 2 * z], g=np.repeat(["old", "new"], 200))
    session = Session(study.changed_part(CompareOptions, statistic=statistic))
    section = sections.differences_section(session, silent)
    assert claim in section.headline.replace("2.00", "2.0")
    assert (section.tables[0].length, list(section.tables[0].columns)[1]) == (1, heading)
    assert statement.methods(session).count("was compared by") == 1


def test_the_study_file_knows_every_statistic():
    assert set(CompareOptions.__annotations__["statistic"].__args__[0].__args__) == set(STATISTICS)


@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_a_constant_change_is_written_plainly(statistic):
    before = np.random.default_rng(0).normal(15, 3, 12).round(1)
    study = study_of(before=before, after=(before + 0.1).round(1))
    study = study.changed_part(CompareOptions, columns=("before", "after"), statistic=statistic)
    assert not any(run in " ".join(said(study)[:2]) for run in ("0000", "9999"))


def test_a_difference_in_zeros_alone_takes_the_headline():
    positive = np.exp(2 * stats.norm.ppf((np.arange(60) + 0.5) / 60))
    x = np.r_[np.zeros(3), positive, np.zeros(60), positive]
    study = grouped("g", subject=(), x=x, g=np.repeat(["ash", "elm"], [63, 120]))
    headline = said(study.changed_part(Settings, log10=True))[0]
    assert headline == "The share of zeros differs (from 5% for ash to 50% for elm; p < 0.001)."


def test_groups_made_from_the_values_get_no_p_for_them():
    random = np.random.default_rng(0)
    study = study_of(x=random.normal(np.repeat([10, 20], 100)), y=random.normal(size=200))
    steps = PeakOf(("peak",), "x", Settings(), basis_of(study, ["x"])), Formula(("twice",), "2 * x")
    study = edits.compare_by(study.changed(steps=steps), "peak")
    for column in ("x", "twice"):
        session = Session(study.changed(column=column))
        assert "by construction" in sections.groups_section(session, silent).headline
        assert not pairs_of(session)
        with pytest.raises(UserError, match="by construction"):
            sections.differences_section(session, silent)
    assert len(pairs_of(Session(study.changed(column="y")))) == 1


def test_along_the_range_says_where():
    z = stats.norm.ppf((np.arange(400) + 0.5) / 400)
    x = 10 + np.r_[z, np.where(z > 0.6, 3 * z, z)]
    study = grouped("g", subject=(), x=x, g=np.repeat(["vehicle", "drug"], 400))
    headline = along_range.section(Session(study), silent).headline
    assert headline.startswith("Against vehicle, drug is clearly higher at the 80th and 90th perc")


def test_the_headline_names_a_group_that_could_not_be_compared():
    x, trees = (
        np.random.default_rng(0).normal(size=22),
        np.repeat(["ash", "elm", "oak"], [10, 10, 2]),
    )
    assert said(grouped("g", subject=(), x=x, g=trees))[0].endswith("; oak could not be compared.")
