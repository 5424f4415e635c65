import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.charts.framing import beyond, frame
from nbfreq_desktop.charts.model import Area, Axis, Line, Note, Points
from nbfreq_desktop.charts.placement import place
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.wording import number, percent
from nbfreq_desktop.engine import AnalysisError, Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.tables import read_pasted, read_table
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.compare import curves
from nbfreq_desktop.topics.shape import alternatives, methods, summary
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.hover import nearest_row
from tests.helpers import DEGREES, HEIGHTS, normal_session, study_of, trees


def layers(chart, kind):
    return [layer for layer in chart.layers if isinstance(layer, kind)]


def test_the_histogram_shows_each_degree_and_names_mode_and_outlier():
    study = trees().changed_part(ShapeOptions, points=True, full_range=True)
    chart = histogram_chart(Session(study).analysis())
    curve, best_linked, outliers = layers(chart, Points)
    assert (curve.x.tolist(), curve.y.tolist()) == (HEIGHTS[:6], DEGREES)
    assert outliers.x.tolist() == [40]
    assert (best_linked.x.tolist(), best_linked.y.tolist()) == ([2.5], [3])
    names = {note.text: note.x for note in layers(chart, Note) if note.ink != "mode"}
    assert names == {"Bay and Fir": 2.5, "Yew": 40}


def test_a_number_that_names_a_row_does_not_read_as_a_value():
    study = study_of(id=[11, 12, 13, 14, 15, 16], x=[1, 2, 2.5, 3, 4, 40])
    analysis = Session(study.changed(column="x", label="id", settings=Settings(zeta=1))).analysis()
    assert summary.in_words(analysis)[1:3] == [
        "id 12 and id 14 (mean 2.5) have the most neighbours.",
        "There is 1 outlier (16.7%): id 16 (40).",
    ]
    assert "id 16" in {note.text for note in layers(histogram_chart(analysis), Note)}


def test_the_line_claims_no_data_between_clusters():
    study = study_of(x=[1, 1.2, 1.4, 9, 9.2, 9.4]).changed(settings=Settings(zeta=1))
    line, *_ = layers(histogram_chart(Session(study).analysis()), Line)
    assert np.interp(5, line.x, line.y) == 0


def test_ratings_show_their_plain_counts_on_whole_ticks():
    counts = [2, 8, 30, 60, 20]
    chart = histogram_chart(Session(study_of(x=np.repeat([1, 2, 3, 4, 5], counts))).analysis())
    assert layers(chart, Line)[-1].y[1::3].tolist() == counts
    assert [text for _, text in ticks_for(chart.x, *chart.x.limits, 60, True)] == list("12345")


def test_a_unit_under_the_name_reaches_the_axis_and_the_ratio_scale_is_called_so():
    study = Study.begin(read_pasted("site\tAs\n\t(µg/L)\na\t10\nb\t100\nc\t100\nd\t1000\n"))
    analysis = Session(edits.set_log10(study, True)).analysis()
    assert histogram_chart(analysis).x.label == "As (µg/L), ratio scale"
    assert summary.in_words(analysis)[0].startswith("On the ratio scale, ")


def test_words_and_hovering():
    analysis = Session(trees()).analysis()
    assert summary.in_words(analysis)[1:] == [
        "Bay and Fir (mean 2.5) have the most neighbours.",
        "There is 1 outlier (16.7%): Yew (40).",
        "The link range ζ = 1 was set by you.",
    ]
    assert nearest_row(analysis, 2.4)[3] == "Elm\n2.5, with 2 neighbours"
    assert nearest_row(analysis, 30)[3] == "Yew\n40, with 0 neighbours (outlier)"


@pytest.mark.parametrize("n", [5, 30, 5000])
@pytest.mark.parametrize("wild", [1e4, 1e300])
def test_a_wild_value_does_not_squash_the_first_view(n, wild):
    bulk = np.random.default_rng(1).normal(10, 1, n)
    result = Session(study_of(x=np.r_[bulk, wild])).analysis().result
    low, high = frame(result)
    assert low < bulk.min() < bulk.max() < high < 20
    assert beyond(result.sample, (low, high)) == "Outside this view: 1 value higher"


def test_a_far_group_stays_in_the_first_view():
    random = np.random.default_rng(1)
    values = np.r_[random.normal(0, 1, 850), random.normal(60, 1, 150)]
    assert frame(Session(study_of(x=values)).analysis().result)[1] > values.max()


@pytest.mark.parametrize("recipe", [alternatives.DENSITIES, curves.OVERLAY])
def test_wider_limits_bring_in_the_rest_of_the_curve(recipe):
    values = np.random.default_rng(0).lognormal(0, 1.5, 3000)
    study = study_of(**{"2000": values, "2001": values}).changed_part(Settings, log10=False)
    assert "Outside this view" in recipe.build(Session(study)).caption
    study = edits.edit_figure(study, recipe.slot(study.setup), FigureEdits(x_limits=(None, 1000)))
    (chart,) = recipe.build(Session(study)).panels
    assert values.max() in np.concatenate([line.x for line in layers(chart, Line)])
    assert "Outside" not in chart.caption


def test_all_densities_have_an_area_of_one():
    (chart,) = alternatives.DENSITIES.build(normal_session(4000)).panels
    areas = [np.trapezoid(line.y, line.x) for line in layers(chart, Line)]
    assert areas == pytest.approx([1, 1, 1], abs=0.02)


def test_curves_of_unlike_size_compare_fairly():
    sizes = [2000, 60_000]
    study = study_of(
        x=np.random.default_rng(0).normal(size=sum(sizes)), g=np.repeat(["a", "b"], sizes)
    )
    figure = curves.MULTIPLES.build(Session(edits.compare_by(study, "g")))
    peaks = [layers(chart, Area)[0].high.max() for chart in figure.panels]
    assert peaks == pytest.approx([(2 * np.pi) ** -0.5] * 2, rel=0.08)
    assert len({(chart.x.limits, chart.y.limits) for chart in figure.panels}) == 1


def test_every_figure_and_table_made_without_undetected_values_says_so():
    values = np.random.default_rng(0).lognormal(size=(60, 2)).round(2)
    lines = ["\t".join(f"{v}" if v >= 0.5 else "<0.5" for v in row) for row in values]
    study = Study.begin(read_pasted("\n".join(["2001\t2002", *lines]))).changed(limits="omit")
    session = Session(study.changed(followed=("row 4",), timing=TimeOptions(stretch=(2001, 2001))))
    for recipe in catalogue.recipes_for(session):
        if recipe.key != "compare-columns":  # which is for columns in different units
            assert "detected values only" in recipe.build(session).caption.lower(), recipe.key
    for sheet in catalogue.tables_for(session, silent):
        if sheet.key != "settings":
            notes = sheet.columns.get("note", sheet.columns.get("Note"))
            assert "detected values only" in notes[0], sheet.key
    assert "detected values only" in methods.methods_paragraph(session.analysis())


AWKWARD = {
    "constant": [5.0] * 9,
    "three": [1, 2, 7],
    "two kinds": [0, 1] * 30,
    "ratings": [1, 2, 3, 3, 3, 4, 4, 5] * 9,
    "spike": np.r_[np.zeros(40), np.random.default_rng(0).lognormal(size=60)],
    "tiny": np.random.default_rng(0).normal(0, 1e-12, 80),
    "timestamps": np.random.default_rng(0).normal(1.7e18, 1e10, 80),
    "negative": -np.random.default_rng(0).lognormal(size=80),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("log", [False, True])
def test_awkward_data_give_a_drawable_figure_or_a_sentence(name, log):
    from nbfreq_desktop.charts.styling import limits_of

    study = study_of(**{"2000": AWKWARD[name], "2001": AWKWARD[name]}).changed(followed=("row 1",))
    session, drawn = Session(study.changed_part(ShapeOptions, log_x=log, log_y=log)), 0
    for recipe in catalogue.recipes_for(session):
        try:
            figure = recipe.build(session)
        except (UserError, AnalysisError):
            continue
        drawn += 1
        for chart, which in itertools.product(figure.panels, "xy"):
            low, high = limits_of(chart, which)
            assert -np.inf < low < high < np.inf, recipe.key
    assert drawn >= 18


def test_the_papers_preset_leads_with_the_papers_answer_and_its_methods_give_the_sweep(shared_data):
    study = Study.begin(
        read_table(shared_data / "paper" / "life_expectancy_1960_2012_countries.csv")
    )
    settings = Settings("paper", step_percent=0.2, window=5)
    analysis = Session(study.changed(column="2012", settings=settings)).analysis()
    paragraph = methods.methods_paragraph(analysis)
    for fact in ("ζ = 1.176", "a step of 0.2% of the median and a window of 5 steps"):
        assert paragraph.count(fact) == 1
    assert summary.in_words(analysis)[0] == (
        "The mode is 74.07 (Sri Lanka; degree 37), at ζs = 1.176, with homogeneity H = 0.0159."
    )


@pytest.mark.parametrize(
    ("value", "against", "text"),
    [
        (74.06805, None, "74.07"),
        (1234567.8, None, "1,234,568"),
        (273.1549, 0.01, "273.155"),
        (2.5e-9, None, "2.5e-09"),
        (float("nan"), None, "–"),
    ],
)
def test_numbers_read_as_a_person_writes_them(value, against, text):
    assert number(value, against=against) == text


def test_a_share_short_of_all_is_not_100_percent():
    assert percent(0.99996) == "99.996%"


@given(st.floats(-1e15, 1e15), st.floats(1e-9, 1e3), st.floats(8, 80), st.booleans())
def test_ticks_lie_inside_and_read_as_their_values(low, share, length, across):
    high = low + share * max(abs(low), 1e-9)
    ticks = ticks_for(Axis(), low, high, length, across)
    assert ticks
    for value, text in ticks:
        assert low - 1e-6 * (high - low) <= value <= high + 1e-6 * (high - low)
        for word, power in ((" million", "e6"), (" billion", "e9"), (" trillion", "e12")):
            text = text.replace(word, power)
        assert abs(float(text.replace(",", "").replace("−", "-")) - value) <= 0.01 * (high - low)


@given(st.lists(st.tuples(st.floats(0, 300), st.floats(0, 200), st.floats(5, 120)), max_size=15))
def test_notes_never_overlap_or_leave_the_plot(notes):
    spots = place([note[:2] for note in notes], [(note[2], 12) for note in notes], (300, 200), 4)
    boxes = [(*s.corner, s.corner[0] + s.size[0], s.corner[1] + s.size[1]) for s in spots if s]
    assert bool(boxes) == bool(notes)
    for left, bottom, right, top in boxes:
        assert left >= 0 and bottom >= 0 and right <= 300.001 and top <= 200.001
    for a, b in itertools.combinations(boxes, 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) - max(a[1], b[1]) < 0.1


def test_names_on_a_row_of_points_climb_clear_of_each_others_leaders():
    spots = place([(10 + 12 * step, 0) for step in range(4)], [(80, 12)] * 4, (300, 200), 4)
    # Each name runs to the right, so it must lie above the leaders of those on its right.
    assert [spot.corner for spot in spots] == [(14, 40), (26, 28), (38, 16), (50, 4)]


def test_a_name_is_not_written_over_another_named_point():
    # The outer name has no room on its right, and on its left it would lie over the inner point.
    outer, inner = place([(290, 0), (250, 0)], [(60, 12)] * 2, (300, 200), 4)
    assert (outer.corner, outer.leader) == ((226, 16), (286, 22))
    assert (inner.corner, inner.leader) == ((186, 4), None)


def test_a_note_takes_the_side_that_no_line_runs_through():
    (spot,) = place([(150, 50)], [(60, 12)], (300, 200), 4, lines=[150, 180])
    assert spot.corner == (86, 54)
