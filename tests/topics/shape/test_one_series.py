"""What the plots and sentences of one series say, against hand calculations."""

import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import stats

from nbfreq_desktop.charts.model import Area, Points, Span, VerticalLine
from nbfreq_desktop.engine import AnalysisError, Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.tables import Notation, read_pasted
from nbfreq_desktop.topics.shape import alternatives, fitting, peaks
from nbfreq_desktop.topics.shape.estimates import estimate, zeta_text
from nbfreq_desktop.topics.shape.headline import headline, short_headline
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.hover import share_between
from nbfreq_desktop.topics.shape.methods import methods_paragraph
from nbfreq_desktop.topics.shape.network import edge_table
from nbfreq_desktop.topics.shape.record import record, rows_table, summary_table
from nbfreq_desktop.topics.shape.summary import how_zeta_was_chosen, in_words
from tests.helpers import study_of, trees


def named(chart, name):
    (layer,) = [layer for layer in chart.layers if layer.name == name]
    return layer


@pytest.mark.parametrize("log", [False, True])
def test_the_cumulative_share_is_read_on_its_own_scale(log):
    study = trees().changed_part(ShapeOptions, cumulative=True, full_range=True, log_y=log)
    chart = histogram_chart(Session(study).analysis())
    line, heights = named(chart, "Cumulative share"), {t: y for y, t in chart.right.ticks}
    # Three of the six heights are 2.5 or less.
    assert np.interp([2.7, 40.1], line.x, line.y) == pytest.approx(
        [heights["50%"], heights["100%"]]
    )


@pytest.mark.parametrize(
    ("centre", "interval", "more", "texts"),
    [
        (4.3712, (4.261, 4.483), {}, ("4.4", "4.3–4.5")),
        (131, (0, 552), {}, ("130", "0–550")),
        (3641.7, (3432, 3741), {}, ("3600", "3400–3700")),
        (20_100, (19_600, 21_600), {}, ("20,100", "19,600–21,600")),
        (9_700, (8_400, 10_600), {}, ("10,000", "8,000–11,000")),
        (12.34e9, (11.9e9, 12.8e9), {}, ("12.3 billion", "11.9–12.8 billion")),
        (-0.004, (-0.21, 0.19), {}, ("0.0", "-0.2 to 0.2")),
        (
            1e9 + 0.52,
            (1e9 + 0.4, 1e9 + 0.7),
            {},
            ("1,000,000,000.5", "1,000,000,000.4–1,000,000,000.7"),
        ),
        (36.2, (28.6, 54.6), {}, ("36", "29–55")),
        (8.3, (0.042, 31), {"by_ratio": True}, ("8", "0.04–31")),
        (2.2, (351, 13), {"period": 360}, ("0", "350 to 10")),
        (9264, (9011, 9570), {"notation": Notation("duration")}, ("2:34:00", "2:30:00 to 2:40:00")),
        (4, (4, 4), {"notation": Notation(labels={4: "Agree"}), "exact": True}, ("4 (Agree)", "")),
    ],
)
def test_an_estimate_has_the_digits_that_its_interval_supports(centre, interval, more, texts):
    assert estimate(centre, interval, **more) == texts


def normal(mean, sigma, n):
    """Without noise, so that the peak is known."""
    return stats.norm.ppf((np.arange(n) + 0.5) / n, mean, sigma)


def analysis_of(values, **changes):
    return Session(
        study_of(x=values).changed(**{"column": "x", "label": None} | changes)
    ).analysis()


TWO = np.r_[normal(2, 0.25, 100), normal(4.5, 0.4, 200)]
SHAPES = [
    (
        normal(50, 5, 400),
        r"One peak: 50(\.0)? \(95% interval 4[89]\S*–5[01]\S*\)\.",
        "One peak: 50",
    ),
    (
        TWO,
        r"Two peaks: 2\.0+ \(1\.\d+–2\.\d+; 33% of rows\) and 4\.50? \(\S+; 67%\)\.",
        "Two peaks: 2.0",
    ),
    (
        np.arange(1, 201),
        r"Flat: no peak, with values spread evenly from 1 to 200\.",
        "Flat: no peak",
    ),
    (
        stats.expon.ppf((np.arange(500) + 0.5) / 500),
        r"The values pile up at their lower edge, about 0, and thin out from there\.",
        "Pile-up at about 0",
    ),
    (
        np.r_[np.zeros(300), 10 ** normal(1, 1, 700)],
        r"On the ratio scale, a spike at 0 \(30% of rows\) and a peak at 10 \(\S+; 70%\)\.",
        "Spike at 0 and peak at 10",
    ),
    (
        np.repeat([1, 2, 3, 4, 5], [4, 16, 40, 100, 40]),
        r"One peak: 4, the value of 50% of rows\.",
        "One peak: 4",
    ),
    (
        [0] * 30 + [1] * 10,
        r"Two values only: 0 \(75% of rows\) and 1 \(25%\)\.",
        "Two values: 0 and 1",
    ),
    ([2.5] * 5, r"Every value is 2\.5\.", "Always 2.5"),
]


@pytest.mark.parametrize(("values", "sentence", "words"), SHAPES, ids=[each[2] for each in SHAPES])
def test_the_headline_gives_the_shape(values, sentence, words):
    analysis = analysis_of(values)
    assert re.fullmatch(sentence, headline(analysis))
    assert short_headline(analysis.result).startswith(words)


def test_every_peak_is_marked_with_its_interval_and_each_row_knows_its_peak():
    analysis = analysis_of(TWO)
    layers = [layer for layer in histogram_chart(analysis).layers if layer.ink == "mode"]
    found = record(analysis)
    assert [each.x for each in layers if isinstance(each, VerticalLine)] == pytest.approx(
        [4.5, 2], abs=0.05
    )
    assert [(each.low, each.high) for each in layers if isinstance(each, Span)] == [
        mode["interval"] for mode in found["modes"]
    ]
    assert rows_table(analysis).columns["peak"].tolist() == [2] * 100 + [1] * 200
    assert summary_table([found]).columns["peak_2_share"] == pytest.approx([1 / 3])


def test_the_sentence_on_zeta_tells_of_the_jump_in_its_plot():
    assert "jumps" not in how_zeta_was_chosen(analysis_of(TWO[100:]))
    gap = TWO[100] - TWO[99]
    near = analysis_of(np.r_[TWO[:100] + gap - 0.4, TWO[100:]])
    assert re.search(
        r"holds 6\d% of rows there, and jumps to (99|100)\S*% .* ζ = 0\.40",
        how_zeta_was_chosen(near),
    )


def test_the_ratio_scale_keeps_the_datas_units_at_any_zeta():
    values = 10 ** normal(2, 1, 400)
    automatic = analysis_of(values)
    typed = analysis_of(values, settings=Settings(zeta=automatic.result.zeta))
    assert record(typed) == record(automatic) | {"zeta_chosen_by": "user"}
    assert record(typed)["median"] == pytest.approx(100, rel=0.01)
    assert histogram_chart(typed).x.log
    assert "analysed on a log scale" in methods_paragraph(typed)


def test_counts_draw_and_read_as_their_repeated_rows():
    values, counts = np.unique(TWO.round(1), return_counts=True)
    table = study_of(x=values, n=counts).changed(column="x", label=None)
    counted = Session(edits.weigh_by(table, "n", "counts")).analysis()
    repeated = analysis_of(values.repeat(counts))
    assert in_words(counted) == in_words(repeated)
    assert share_between(counted, 0, 3) == "0 to 3: 33.3% of rows (100)"
    own, expected = (named(histogram_chart(a), f"ζ = {zeta_text(a)}") for a in (counted, repeated))
    assert own.y.tolist() == expected.y.tolist()
    assert edge_table(counted).length == repeated.result.links


def test_classes_are_bars_that_allow_for_their_width():
    table = read_pasted("age\tpeople\n0-10\t30\n10-20\t50\n20-30\t60\n30-50\t80\n50-60\t10\n")
    study = edits.weigh_by(Study.begin(table).changed(column="age"), "people", "counts")
    (bars,) = [
        each for each in histogram_chart(Session(study).analysis()).layers if isinstance(each, Area)
    ]
    assert bars.x[::4].tolist() == [0, 10, 20, 30, 50]
    assert bars.high[1::4].tolist() == [30, 50, 60, 40, 10]


def test_a_peak_at_north_is_shaded_on_both_sides_of_north():
    analysis = analysis_of(normal(0, 25, 200) % 360, periods={"x": 360})
    chart = histogram_chart(analysis)
    first, second = (layer for layer in chart.layers if isinstance(layer, Span))
    assert -20 < second.low < second.high == 0 == first.low < first.high < 20


def test_a_computed_difference_has_the_stems_of_its_rounded_values():
    tare = np.linspace(20, 30, 200).round(2)
    gross = (tare + np.repeat([0.1, 0.2, 0.3, 0.4], [20, 100, 60, 20])).round(2)
    analysis = analysis_of(gross - tare)
    assert headline(analysis) == "One peak: 0.2, the value of 50% of rows."
    (heads,) = [each for each in histogram_chart(analysis).layers if isinstance(each, Points)]
    assert set(zip(heads.x.round(6), heads.y, strict=True)) == {
        (0.1, 20),
        (0.2, 100),
        (0.3, 60),
        (0.4, 20),
    }


@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(st.floats(-1e300, 1e300) | st.integers(0, 9).map(float), min_size=3, max_size=40))
def test_any_numbers_get_their_sentences_or_a_plain_refusal(values):
    session = Session(study_of(x=values).changed(column="x", label=None))
    with suppress(UserError, AnalysisError):
        words = [*in_words(session.analysis()), methods_paragraph(session.analysis())]
        for view in (peaks, alternatives, fitting):
            words += view.section(session, silent).paragraphs
        assert not re.search(r"\b(nan|inf)\b", " ".join(words))
