"""The plots of subjects on the ratio scale, where some values are zero."""

import numpy as np
import pytest

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions, RowOptions
from nbfreq_desktop.topics.compare.group_plots import dots
from nbfreq_desktop.topics.compare.results.differences import tests_of as run_tests
from tests.helpers import study_of

#: Groups × mice × cells. The first mouse has only zeros.
VALUES = np.random.default_rng(0).lognormal(2, 1.5, (2, 5, 4)).round(2)
VALUES[0, 0] = VALUES[:, :, 0] = 0


def plotted(values, statistic):
    mice = [f"m{k // 4}" for k in range(40)]
    study = study_of(x=values.ravel(), g=np.repeat(["a", "b"], 20), mouse=mice)
    study = study.changed(column="x", rows=RowOptions(subject=("mouse",), time=()))
    study = edits.compare_by(study, "g").changed_part(Settings, log10=True)
    session = Session(study.changed_part(CompareOptions, statistic=statistic))
    return dots.GroupRows(session, "dots", dots.DOTS.edits(session.setup))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_figure_and_the_table_give_one_median():
    groups = plotted(VALUES, "ranks")
    expected = pytest.approx(np.median(VALUES.mean(axis=2), axis=1))
    assert [each.value for each in groups.summaries] == expected
    assert [each.centre for each in run_tests(groups.session).contrasts.summaries] == expected
    assert "geometric" not in dots.DOTS.build(groups.session).panels[0].explanation


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_group_of_zeros_has_no_geometric_mean():
    first, second = plotted(VALUES * [[[0]], [[1]]], "mean").summaries
    assert np.isnan(first.value)
    assert second.value == pytest.approx(np.exp(np.log(VALUES[1, :, 1:]).mean()))
