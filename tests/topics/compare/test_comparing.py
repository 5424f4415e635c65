from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nbfreq_desktop.charts.model import Line, Points
from nbfreq_desktop.charts.palette import GREY
from nbfreq_desktop.charts.styling import preset_sizes, styled
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.wording import p_text
from nbfreq_desktop.engine import AnalysisError, Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare import (
    caveats,
    curves,
    explaining,
    sections,
    statement,
)
from nbfreq_desktop.topics.compare.group_plots import raincloud
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.views import VIEWS
from nbfreq_desktop.topics.saved_values import figures_to_record
from nbfreq_desktop.topics.time import orbits, trends
from tests.helpers import study_of


def normal(n):
    return stats.norm.ppf((np.arange(n) + 0.5) / n)


def birds(n=200, **centres):
    centres = centres or {"Crow": 500, "Raven": 900, "Rook": 502}
    random = np.random.default_rng(0)
    mass = np.concatenate(
        [centre + 40 * random.permutation(normal(n)) for centre in centres.values()]
    )
    study = study_of(mass_g=mass, species=np.repeat(list(centres), n))
    return edits.compare_by(study.changed(column="mass_g", label=None), "species")


def words(study):
    """What Compare says on all of its tabs, with its warnings."""
    session = Session(study)
    said = sections.groups_section(session, silent).paragraphs
    with suppress(UserError):
        said.append(sections.differences_section(session, silent).statement)
    comparison = compare(session)
    said += caveats.warnings(comparison)
    if comparison.timeline is not None and comparison.same_unit:
        said.append(trends.headline(comparison, silent))
    with suppress(UserError):
        said += orbits.reported_section(session, silent).paragraphs
    return said


def test_the_headline_gives_the_gap_and_what_is_not_clear():
    headline = words(birds())[0]
    assert headline.startswith("The mean of mass_g differs between Crow, Raven and Rook (p < 0.001")
    assert "it is 400 g higher for Raven than for Crow (95% CI 392 to 408)" in headline
    assert "clear only for Raven against Crow and Rook against Raven." in words(birds())[1]


def test_no_clear_difference_is_never_called_the_same():
    said = words(birds(Crow=500, Rook=502))
    assert said[0] == (
        "No clear difference in the mean of mass_g between Crow and Rook "
        "(p = 0.62; n = 200 in each group)."
    )
    assert "not ruled out" in said[1]
    assert not {"same", "equal", "identical"} & set(" ".join(said).lower().split())


def test_against_a_reference_a_fall_is_told_as_one():
    study = birds(Crow=500, Raven=900).changed_part(CompareOptions, reference="Raven")
    assert "400 g lower for Crow than for Raven" in words(study)[0]


def test_p_is_never_rounded_across_the_threshold():
    assert list(map(p_text, (0.0002, 0.04996, 0.0503, 0.3))) == [
        "p < 0.001",
        "p = 0.0499",
        "p = 0.050",
        "p = 0.30",
    ]


def test_columns_in_different_units_share_no_axis_and_no_headline():
    study = study_of(length_mm=40 + normal(50), mass_g=45 + normal(50))
    session = Session(study.changed_part(CompareOptions, columns=("length_mm", "mass_g")))
    section = sections.groups_section(session, silent)
    (figure,) = section.figures
    assert [chart.x.label for chart in figure.panels] == ["length_mm", "mass_g"]
    assert figure.panels[0].x.limits != figure.panels[1].x.limits
    assert "not tested" in section.paragraphs[0]
    with pytest.raises(UserError, match="one unit"):
        curves.OVERLAY.build(session)


@pytest.mark.parametrize(
    "recipe", [raincloud.RAINCLOUD, curves.OVERLAY, curves.RIDGELINE, curves.MULTIPLES]
)
def test_colours_hold_and_peaks_can_be_unmarked_in_every_figure(recipe):
    def layers(study, **options):
        figure = styled(recipe.build(Session(study)), FigureOptions(**options))
        return [layer for chart in figure.panels for layer in chart.layers]

    def inks(study):
        return [each.ink for each in layers(study) if isinstance(each, Line) and len(each.x) > 20]

    study = birds().changed_part(CompareOptions, colours={"Raven": "#ff0000"})
    assert inks(study)[1] == "#ff0000"
    assert inks(study.changed_part(CompareOptions, hidden_groups=("Crow",))) == inks(study)[1:]
    assert GREY.colour("#ff0000") == "#4c4c4c"
    assert any(layer.ink == "mode" for layer in layers(study))
    assert not any(layer.ink == "mode" for layer in layers(study, note_mode=False))


def test_the_raincloud_has_the_quartiles_and_each_row():
    session = Session(birds(Crow=500, Raven=900))
    (chart,) = raincloud.RAINCLOUD.build(session).panels
    mass = session.study.table.column("mass_g").numbers()
    box = next(each for each in chart.layers if isinstance(each, Line) and len(each.x) == 5)
    assert box.x[:2] == pytest.approx(np.quantile(mass[:200], [0.25, 0.75]))
    for rain in (
        each for each in chart.layers if isinstance(each, Points) and each.rows is not None
    ):
        assert (len(rain.x), rain.x.tolist()) == (200, mass[rain.rows].tolist())


@pytest.mark.parametrize("recipe", [curves.RIDGELINE, trends.TRENDS])
def test_every_name_has_room_in_print(recipe):
    figure = recipe.build(Session(birds(30, **{f"Kind {index}": index for index in range(40)})))
    y, (_, height) = figure.panels[0].y, preset_sizes(figure)["single"]
    type_sizes = (height - 30) / 25.4 * 72 / 7
    assert len(ticks_for(y, *y.limits, type_sizes, across=False)) == 40


def years(sizes=(200, 200, 200)):
    """Two peaks, at 20 and 40, of which the upper takes the lead."""
    columns = {
        str(2000 + step): np.r_[
            20 + normal(n * share // 10),
            40 + normal(n - n * share // 10),
            [np.nan] * (max(sizes) - n),
        ]
        for step, (n, share) in enumerate(zip(sizes, (7, 5, 3), strict=True))
    }
    return study_of(**columns)


def test_every_peak_is_tracked_with_its_share():
    peaks, shares = trends.TRENDS.build(Session(years())).panels
    lines = {layer.name: layer.y for layer in peaks.legend}
    assert lines["Lower peak"] == pytest.approx([20] * 3, abs=0.3)
    assert lines["Upper peak"] == pytest.approx([40] * 3, abs=0.3)
    assert shares.layers[0].y == pytest.approx([70, 50, 30])
    for chart in curves.MULTIPLES.build(Session(years())).panels:
        assert sorted(chart.legend[0].x) == pytest.approx([20, 40], abs=0.3)


def test_the_methods_say_what_was_done():
    same, unequal = (
        " ".join([statement.methods(session), *trends.methods(compare(session), silent)])
        for session in (Session(years((200,) * 3)), Session(years((200, 400, 200))))
    )
    assert "thinned" not in same
    assert "1 larger series was thinned at random to n = 200" in unequal
    assert "paired t-test" in same
    assert "Welch" not in same
    apart = statement.methods(Session(birds()))
    assert "Welch" in apart
    assert not any(word in apart for word in ("paired", "thinned", "position"))


def test_the_peaks_are_explained_by_their_make_up():
    said = explaining.section(Session(birds(Crow=500, Raven=900)), silent).paragraphs[0]
    assert said.startswith("The peaks of mass_g are split by species: the peak at 500 is 100% Crow")


def test_a_study_records_its_differences():
    figures = figures_to_record(Session(birds()))
    assert figures["Raven against Crow"]["difference_in_mean"] == pytest.approx(400)
    assert figures["Rook against Crow"]["adjusted_p_of_the_difference_in_mean"] > 0.5
    assert figures["All series together"]["p_of_the_overall_test"] < 0.001


_VALUES = st.one_of(st.sampled_from([0.0, 1, 2, 1e9, np.nan]), st.floats(-50, 50, width=16))


@given(
    st.lists(
        st.tuples(_VALUES, st.sampled_from("ab"), st.sampled_from([2001, 2002, 2003])),
        min_size=12,
        max_size=60,
    ),
    st.sampled_from([("g", None), ("year", None), ("g", "year"), ("year", "g")]),
    st.sampled_from([None, True]),
)
def test_any_table_gives_figures_and_words_or_a_refusal(rows, factors, log10):
    x, g, year = zip(*rows, strict=True)
    study = study_of(x=x, g=g, year=year, who=[f"p{i // 3}" for i in range(len(x))])
    study = edits.compare_by(study.changed(column="x", label="who", followed=("p1",)), factors[0])
    session = Session(edits.split_again(study, factors[1]).changed_part(Settings, log10=log10))
    recipes = [r for view in VIEWS.values() if view.about == "comparison" for r in view.figures]
    builds = [lambda each=each: each.build(session).caption for each in recipes]
    builds += [
        lambda: " ".join(words(session.study)),
        lambda: statement.methods(session),
    ]
    for build in builds:
        try:
            said = build()
        except (UserError, AnalysisError):
            continue
        assert not {"nan", "inf", "–"} & set(said.replace("(", " ").replace(")", " ").split())
