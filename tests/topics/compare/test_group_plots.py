"""The plots of groups, against SciPy and hand calculations."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure as Page
from matplotlib.text import Text
from scipy import stats

from nbfreq_desktop.charts.brackets import stack
from nbfreq_desktop.charts.styling import styled
from nbfreq_desktop.engine import Sample, Settings
from nbfreq_desktop.export.figures import render
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.topics.compare.group_plots import dots
from nbfreq_desktop.topics.compare.group_plots.choosing import drawing_of
from nbfreq_desktop.topics.compare.group_plots.cumulative import staircase
from nbfreq_desktop.topics.compare.group_plots.difference import WITH_DIFFERENCE
from nbfreq_desktop.topics.compare.group_plots.spreading import spread
from tests.helpers import study_of


def groups(*values, who=None, paired=False):
    names = np.repeat([f"dose {'ABCDEF'[i]}" for i in range(len(values))], list(map(len, values)))
    columns = {"mass": np.concatenate(values), "diet": names}
    study = study_of(**columns, **({} if who is None else {"mouse": who})).changed(
        column="mass",
        settings=Settings(log10=False),
        rows=RowOptions(subject=() if who is None else ("mouse",), time=()),
    )
    return edits.compare_by(study, "diet").changed_part(CompareOptions, paired=paired)


def normals(count, size, step=1.0):
    return np.random.default_rng(0).normal(20, 1, (count, size)) + step * np.arange(count)[:, None]


def chart_of(study, recipe=dots.DOTS, **own):
    study = edits.edit_figure(study, recipe.slot(study.setup), FigureEdits(**own))
    return recipe.build(Session(study)).panels[0]


def heights(chart, part):
    found = [layer.y for layer in chart.layers if layer.part == part]
    return [y[np.isfinite(y)] for y in found]


@pytest.mark.parametrize("bars", ["sd", "sem", "interval"])
def test_a_superplots_bars_count_subjects(bars):
    cells = normals(8, 30, 0.4)
    who = np.repeat([f"m{index}" for index in range(8)], 30)
    chart = chart_of(groups(cells[:4].ravel(), cells[4:].ravel(), who=who), error_bars=bars)
    means = cells[4:].mean(axis=1)
    error = stats.sem(means)
    half = {"sd": means.std(ddof=1), "sem": error, "interval": error * stats.t.ppf(0.975, 3)}[bars]
    assert sorted(heights(chart, "means of subjects")[1]) == pytest.approx(sorted(means))
    assert heights(chart, "error bars")[1][:2] == pytest.approx(
        [means.mean() - half, means.mean() + half]
    )


def test_bars_of_independent_rows():
    values = normals(2, 9)
    low, high = heights(chart_of(groups(*values), error_bars="interval"), "error bars")[0][:2]
    assert (low, high) == pytest.approx(stats.ttest_1samp(values[0], 0).confidence_interval())


def test_pairs_are_joined_and_their_bars_are_of_those_that_were_tested():
    before, after = [9.0, 11, 12, 14, 15, 40], [17.5, 15, 13.5, 12, 10]
    study = groups(before, after, who=[*"abcdef", *"edcba"], paired=True)
    assert drawing_of(Session(study)) is dots.PAIRS
    chart = chart_of(study, dots.PAIRS)
    (line,) = heights(chart, "lines between pairs")
    assert line.tolist() == [9, 10, 11, 12, 12, 13.5, 14, 15, 15, 17.5, 40]
    assert heights(chart, "line at the centre")[0][0] == pytest.approx(np.mean(before[:5]))


@pytest.mark.parametrize(("size", "plot"), [(4, dots.DOTS), (100, dots.BOX), (900, dots.VIOLIN)])
def test_the_first_choice_suits_the_number_of_values(size, plot):
    assert drawing_of(Session(groups(*normals(2, size)))) is plot


def test_brackets_and_the_difference_are_those_of_the_test():
    values = normals(2, 12, 0.4)
    study = groups(*values).changed_part(CompareOptions, equal_spread=False)
    test = stats.ttest_ind(values[1], values[0], equal_var=False)
    (bracket,) = chart_of(study).brackets
    assert float(bracket.text.split()[-1]) == pytest.approx(test.pvalue, abs=0.005)
    chart = chart_of(study, WITH_DIFFERENCE)
    zero = next(at for at, text in chart.right.ticks if text.strip("0.") == "")
    assert heights(chart, "differences")[0] - zero == pytest.approx(test.confidence_interval())


def test_the_value_axis_keeps_its_edits_when_the_plot_is_turned():
    for upright in (True, False):
        own = FigureEdits(upright=upright, x_label="Grams", x_limits=(0, 30))
        study = groups(*normals(2, 9))
        study = edits.edit_figure(study, dots.BOX.slot(study.setup), own)
        (chart,) = styled(dots.DOTS.build(Session(study)), study.setup.figures).panels
        axis = chart.y if upright else chart.x
        assert (axis.label, axis.limits) == ("Grams", (0, 30))


def test_the_survival_curve_is_scipys():
    times = np.array([3.0, 5, 5, 8, 10, 12, 15, 20])
    ended = np.array([0, 0, 1, 0, 1, 0, 0, 1], bool)
    x, y = staircase(Sample(times, above=ended), 0)
    expected = stats.ecdf(stats.CensoredData.right_censored(times, ended)).cdf
    assert y[::2] == pytest.approx(expected.evaluate(x[::2]))
    assert (x[0], x[-1]) == (0, 20)


def test_equal_values_stand_side_by_side():
    assert sorted(spread(np.full(3, 0.5), 0.1, 0.4)) == pytest.approx([-0.1, 0, 0.1])


@given(
    st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4), st.floats(0, 3)), max_size=20),
)
def test_brackets_of_one_level_never_touch(brackets):
    spans, widths = [(a, a + length) for a, length, _ in brackets], [each[2] for each in brackets]
    drawn = zip(spans, widths, stack(spans, widths, 0.1), strict=True)
    for (one, width, level), (other, other_width, other_level) in itertools.combinations(drawn, 2):
        if level == other_level:
            assert one[1] <= other[0] or other[1] <= one[0]
            assert abs(sum(one) - sum(other)) / 2 >= (width + other_width) / 2


@pytest.mark.parametrize("upright", [True, False])
def test_printed_brackets_are_clear_of_each_other_and_on_the_page(upright, monkeypatch):
    boxes = []

    def inspect(page, *_, **__):
        page.canvas.draw()
        texts = [each for each in page.findobj(Text) if each.get_text().startswith("p ")]
        boxes.extend(each.get_window_extent().padded(-0.5) for each in texts)
        assert all(page.bbox.contains(*box.p0) and page.bbox.contains(*box.p1) for box in boxes)

    monkeypatch.setattr(Page, "savefig", inspect)
    study = groups(*normals(6, 8))
    own = FigureEdits(upright=upright, all_brackets=True)
    study = edits.edit_figure(study, dots.DOTS.slot(study.setup), own)
    render(dots.DOTS.build(Session(study)), study.setup.figures, "svg")
    assert len(boxes) == 15
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
