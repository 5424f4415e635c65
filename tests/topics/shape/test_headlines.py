"""What the headline says of thin evidence, dependent rows, broad tops and far groups."""

import re

import numpy as np
import pytest
from numpy.random import default_rng

from nbfreq_desktop.charts.model import Note, VerticalLine
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.topics.overview.columns import summarise_column
from nbfreq_desktop.topics.overview.text import about_summaries
from nbfreq_desktop.topics.shape import peaks
from nbfreq_desktop.topics.shape.findings import further_findings, main_finding
from nbfreq_desktop.topics.shape.headline import headline
from nbfreq_desktop.topics.shape.histogram import density_curve, histogram_chart
from nbfreq_desktop.topics.shape.methods import methods_paragraph
from nbfreq_desktop.topics.shape.record import record
from nbfreq_desktop.topics.shape.summary import explanation, in_words
from tests.helpers import study_of


def analysis_of(x, subject=(), **columns):
    study = study_of(x=x, **columns).changed(column="x", rows=RowOptions(subject=subject, time=()))
    return Session(study).analysis()


def of_mice(means, rows=100):
    names = np.repeat([f"M{number}" for number in range(len(means))], rows)
    return analysis_of(default_rng(0).normal(np.repeat(means, rows)), ("mouse",), mouse=names)


def test_the_worth_of_the_rows_is_in_the_headline_the_methods_and_the_record():
    analysis = of_mice(20 + np.linspace(-1, 1, 12))
    found = record(analysis)
    assert (found["subject"], found["time"]) == ("mouse", None)
    assert 12 < found["effective_n"] < 100
    worth = f"the 1,200 rows in 12 mice are worth about {found['effective_n']:.0f} independent ones"
    assert headline(analysis).startswith("One peak: ") and worth in headline(analysis)
    assert methods_paragraph(analysis).count(worth) == 1
    # The window's banner says this, so its explanation does not.
    assert "count mice" in " ".join(in_words(analysis)) and "mice" not in explanation(analysis)


def test_humps_on_few_subjects_are_named_and_marked_on_their_own_curve():
    analysis = of_mice([20, 27, 20])
    assert re.match(
        r"These rows show two humps, at [\d.]+ \(67% of rows; mice M0 and M2\) and [\d.]+ "
        r"\(33%; mouse M1\), which may not hold beyond them",
        headline(analysis),
    )
    layers = histogram_chart(analysis).layers
    (curve,) = [layer for layer in layers if layer.name == "Fitted curve"]
    marks = [each.x for each in layers if isinstance(each, VerticalLine) and each.ink == "mode"]
    assert marks == pytest.approx([20, 27], abs=0.3)
    assert (np.interp(marks, curve.x, curve.y) > 10 * np.interp(23.5, curve.x, curve.y)).all()


def test_a_level_top_is_called_broad_and_no_place_on_it_is_marked():
    rng = default_rng(0)
    analysis = analysis_of(rng.uniform(30, 80, 5000) + rng.normal(0, 4, 5000))
    ends = re.match(r"A broad top from (\d+) to (\d+),", headline(analysis)).groups()
    # The density is at 0.8 of its height 0.84 σ inside each end of the uniform part.
    assert list(map(int, ends)) == pytest.approx([33.4, 76.6], abs=2)
    layers = histogram_chart(analysis).layers
    assert not [each for each in layers if isinstance(each, VerticalLine) and each.ink == "mode"]


@pytest.mark.parametrize(("factor", "words"), [(0.01, "a hundredth of"), (1000, "1,000 times")])
def test_a_far_group_is_in_the_headline_the_plot_and_the_overview(factor, words):
    heights = default_rng(0).normal(170, 8, 300)
    heights[:5] = factor * np.array([169, 169.5, 170, 170.5, 171]) if factor < 1 else 170 * factor
    analysis = analysis_of(heights)
    assert re.search(f"; 5 rows lie far apart, at .*, about {words} the rest", headline(analysis))
    assert "no other outliers" in explanation(analysis)
    chart = histogram_chart(analysis)
    (note,) = [each for each in chart.layers if isinstance(each, Note) and "5 rows" in each.text]
    assert chart.x.limits[0] < note.x < chart.x.limits[1]
    summary = summarise_column(study_of(x=heights), "x")
    assert summary.words.endswith("5 rows far apart")
    assert "Rows far apart in x." in about_summaries({"x": summary})


def test_the_share_of_a_pile_up_is_that_of_its_value():
    rng = default_rng(0)
    low = rng.geometric(0.3, 330)
    scores = np.concatenate((np.zeros(240), low, rng.normal(40, 7, 430).round()))
    assert "at 0 (24% of rows)" in headline(analysis_of(scores))


@pytest.mark.parametrize("counts", [[300, 40, 260], [300, 40, 30, 260]])
def test_the_overview_finds_no_peaks_in_codes(counts):
    summary = summarise_column(study_of(x=np.repeat(np.arange(len(counts)), counts)), "x")
    assert summary.peaks == 0 and "peak" not in summary.words


def test_row_numbers_are_not_printed_as_names():
    values = np.append(default_rng(0).normal(50, 5, 99), 90)
    study = study_of(rownames=np.arange(1, 101), x=values).changed(column="x", label="rownames")
    analysis = Session(study).analysis()
    notes = [each.text for each in histogram_chart(analysis).layers if isinstance(each, Note)]
    assert analysis.result.outlier_count == 1
    assert "rownames" not in " ".join([*notes, explanation(analysis)])


def test_partly_favoured_values_give_a_density_of_unit_area_and_a_p_value_above_zero():
    rng = default_rng(0)
    values = rng.normal(np.repeat([2, 4.4], 300), 0.3)
    values = np.where(rng.random(600) < 0.4, values.round(1), values.round(3))
    analysis = analysis_of(values)
    assert analysis.result.sample.rounding.heaped
    for zeta in (0.11, 0.19):
        x, y = density_curve(analysis.result.at(zeta), (0, 7))
        assert np.trapezoid(y, x) == pytest.approx(1, abs=0.1)
    assert analysis.result.dip.p_value > 0
    assert list(peaks._dip_table(analysis).columns["Dip p-value"]) == ["< 0.001"]


def test_a_report_has_whole_sentences_and_no_aids_to_reading():
    draw = default_rng(0)
    analysis = analysis_of(np.r_[draw.normal(10, 1, 300), draw.normal(20, 1, 100)])
    finding, further = main_finding(analysis), further_findings(analysis)
    assert finding.startswith("The distribution of x had two peaks: ")
    assert finding.count("95% interval") == 1
    assert further.startswith("The median was ") and "n = 400" in further
    assert "outliers" not in further and "Ranges" not in further
    assert main_finding(analysis_of(np.full(9, 3.0))) == "For x, every value is 3."
