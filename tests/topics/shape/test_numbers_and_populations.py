"""What Numbers and Populations say, on simulated tables."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from nbfreq_desktop.charts.model import Area, Line, Span
from nbfreq_desktop.engine import analyze
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.topics.report.references import cited_in
from nbfreq_desktop.topics.shape import fitting, methods, numbers, populations
from nbfreq_desktop.topics.shape.headline import headline
from nbfreq_desktop.topics.shape.record import record


def study_of(cells):
    return Study.begin(read_pasted("\n".join(["x", *map(str, cells)])))


def evenly(shape, size):
    """A sample with no noise, in no order."""
    return default_rng(0).permutation(shape.ppf((np.arange(size) + 0.5) / size))


def non_detects():
    """60% of a lognormal with a median of 0.4 lie below 0.5."""
    values = evenly(stats.lognorm(0.88, scale=0.4), 400)
    return study_of(f"{each:.4f}" if each >= 0.5 else "<0.5" for each in values)


def cells(table):
    names, *others = table.columns.values()
    return dict(zip(names, zip(*others, strict=True), strict=True))


def test_the_table_of_the_numbers_1_to_200():
    study = study_of(default_rng(0).permutation(200) + 1)
    study = edits.set_threshold(edits.set_percentiles(study, (1, 97.5)), 150)
    rows = cells(numbers.section(Session(study), silent).tables[0])
    assert rows["Mean"] == ("100.5", "92.4–108.6")
    assert rows["Median"] == ("100.5", "86.0–115.0")
    assert rows["1st percentile"] == ("2.99", "up to 6")
    assert rows["97.5th percentile"][0] == "195"
    assert rows["Range"] == ("1–200", "")
    assert rows["Share above 150"] == ("25%", "19–32%")
    with pytest.raises(UserError, match="from 0 to 100"):
        edits.set_percentiles(study, (101,))


def test_what_lies_below_a_limit_is_written_as_the_limit_everywhere():
    session = Session(non_detects())
    analysis = session.analysis()
    assert headline(analysis).startswith("Median <0.5, with 60% below the limit of 0.5;")
    rows = cells(numbers.section(session, silent).tables[0])
    assert (rows["n"][0], rows["Median"][0], "Mean" in rows) == ("400", "<0.5", False)
    assert methods.key_values_table(analysis).columns["Lowest"] == ["<0.5"]
    found = record(analysis)
    assert [found[key] for key in ("n", "censored", "median", "mean")] == [400, 240, None, None]
    assert any("Kaplan EL" in each for each in cited_in(methods.methods_paragraph(analysis)))


def test_the_curve_leaves_the_censored_rows_their_share_of_the_area():
    session = Session(non_detects())
    (chart,) = fitting.OVERLAY.build(session).panels
    (shading,) = (each for each in chart.layers if isinstance(each, Span))
    assert (shading.high, shading.name) == (0.5, "60% below the limit of 0.5")
    result, grid = session.analysis().result, [0.6, 1, 2]
    alone = analyze(result.sample.sorted).fitted.density(grid)
    assert result.fitted.density(grid) == pytest.approx(0.4 * alone)


def test_populations_are_drawn_with_their_shares_and_called_a_model_where_they_overlap():
    values = np.r_[evenly(stats.norm(0), 1400), evenly(stats.norm(8), 600)].round(3)
    session = Session(study_of(default_rng(0).permutation(values)))
    section = populations.section(session, silent)
    assert section.headline.startswith("Two normal populations: 0.00 (70%) and 8.00 (30%), with")
    assert "were described by two normal populations: 0.00 (70%)" in section.statement
    layers = section.figures[0].panels[0].layers
    areas = [np.trapezoid(each.high, each.x) for each in layers if isinstance(each, Area)]
    assert areas == pytest.approx([0.7, 0.3], abs=0.003)
    assert any(isinstance(each, Line) and each.name == "Their sum" for each in layers)
    assert len(cited_in(populations.methods(session, silent))) == 2

    three = session.on(session.study.changed_part(ShapeOptions, populations=3))
    section = populations.section(three, silent)
    assert section.headline.startswith("A model of three overlapping")
    assert "Peaks are seen" in section.explanation
