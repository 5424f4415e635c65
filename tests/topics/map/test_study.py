import csv
import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from nbfreq_desktop.charts.model import Heat, Points
from nbfreq_desktop.export import vectors as exporting
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Categories, Condition
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.storage.file import load_study, save_study
from nbfreq_desktop.tables import Column, Table, read_pasted
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.examples import simulated_maps
from nbfreq_desktop.topics.map.opening import begin
from nbfreq_desktop.topics.map.plots import scatter
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.results.columns import with_columns
from nbfreq_desktop.topics.map.sections import main_view


@pytest.mark.parametrize(
    ("name", "kind", "rows"),
    [("survey", "table", 450), ("messages", "text", 600), ("traces", "long", 120),
     ("pictures", "images", 300)],
)  # fmt: skip
def test_each_example_is_guessed_and_can_be_classified(name, kind, rows):
    session = Session(getattr(simulated_maps, name)())
    assert "Simulated" in session.study.table.name
    assert (session.setup.features.kind, len(inputs.items(session))) == (kind, rows)
    assert inputs.cross_validation(session).accuracy() > 0.8


def test_a_derived_column_counts_each_series_once():
    session = Session(simulated_maps.traces())
    made = session.on(with_columns(session, "resonances"))
    assert (made.setup.column, made.analysis().result.n) == ("Resonance 1", 120)
    assert inputs.vectors(made) is inputs.vectors(session)


def test_a_filter_on_a_derived_column_keeps_or_drops_whole_series():
    session = Session(simulated_maps.traces())
    study, lengths = with_columns(session, "components"), inputs.items(session).content.lengths
    scores, first_rows = structure.projection(session).scores[:, 0], inputs.items(session).rows
    positive = Session(edits.add_filter(study, Condition("Component 1", ">", 0)))
    assert inputs.items(positive).content.lengths.tolist() == lengths[scores > 0].tolist()
    excluded = Session(edits.exclude_outliers(study, first_rows[:2]))
    assert inputs.items(excluded).content.lengths.tolist() == lengths[2:].tolist()


def test_columns_are_never_replaced_nor_made_twice():
    study = simulated_maps.survey()
    own = Column.of_numbers("Component 2", np.arange(450))
    once = with_columns(Session(begin(study.table.with_columns([own]))), "components")
    assert once.table.column("Component 2") is own
    assert once.setup.column == "Component 1 (2)"
    assert with_columns(Session(once), "components") == once


def test_filters_unticked_rows_and_hidden_classes_apply():
    study = edits.add_filter(simulated_maps.survey(), Categories("Home", ("city",)))
    study = edits.tick_rows(study, np.arange(100), False).changed_part(MapChoices, hidden=("car",))
    home, way = (study.table.column(name).texts() for name in ("Home", "Travels by"))
    expected = (home == "city") & (way != "car") & (np.arange(450) >= 100)
    scores = with_columns(Session(study), "components").table.column("Component 1").numbers()
    assert (np.isfinite(scores) == expected).all()
    assert np.nanmean(scores) == pytest.approx(0, abs=1e-9)


def test_an_entry_below_a_limit_is_not_given_the_mean():
    session = Session(
        begin(read_pasted("x\n<0.5\n10\n20\n30")).changed_part(MapChoices, standardise=False)
    )
    assert inputs.vectors(session).matrix.ravel().tolist() == [0.5, 10, 20, 30]


def test_a_saved_study_keeps_tokens_and_columns(tmp_path):
    study = simulated_maps.pictures()
    token = inputs.items(Session(study)).content.cut(0, 2, 3, (4, 4))
    study = study.changed_part(
        MapChoices, tokens=True, picked=(token,), learned=2, hidden=("ring",)
    )
    study = with_columns(Session(study), "resonances")
    save_study(study, tmp_path / "s.nbfreq")
    loaded = load_study(tmp_path / "s.nbfreq")
    assert loaded.setup == study.setup
    assert with_columns(Session(loaded), "resonances").table is loaded.table


def test_reloading_keeps_the_choices_and_tells_of_lost_columns():
    fresh = simulated_maps.messages()
    study = with_columns(Session(fresh.changed_part(MapChoices, weighting="count")), "components")
    carried, lost = carry_over(study, fresh.table)
    assert (carried.setup.column, carried.setup.features.weighting) == ("Component 1", "count")
    assert not lost
    renamed = [replace(column, name=column.name.upper()) for column in fresh.table.columns]
    carried, lost = carry_over(study, replace(fresh.table, columns=tuple(renamed)))
    assert (carried.setup.column, carried.setup.features.columns) == (None, ("MESSAGE",))
    assert "“Component 1” cannot be worked out" in " ".join(lost)


def test_the_report_has_the_map_only_once_it_is_used():
    study = simulated_maps.messages()
    titles = [s.title for s in catalogue.sections_for(Session(study), silent)]
    assert titles == ["Data", "Map", "Groups", "Odd rows", "Words"]
    unused = Session(simulated_maps.survey().changed(features=None))
    assert main_view.SCATTER not in catalogue.recipes_for(unused)


def test_a_crowd_is_thinned_without_losing_an_outlier():
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    x[123] = 9
    session = Session(begin(Table.from_arrays("t", {"x": x, "y": y})))
    layers = main_view.SCATTER.build(session).panels[0].layers
    rows = np.concatenate([layer.rows for layer in layers if isinstance(layer, Points)])
    assert len(rows) <= scatter.MOST_DRAWN
    assert 123 in rows
    assert isinstance(layers[0], Heat)


def exported(session):
    file = io.BytesIO()
    exporting.vectors_writer(session)(file, silent)
    return list(csv.reader(file.getvalue().decode("utf-8-sig").splitlines()))


def test_vectors_as_csv_keep_text_as_text(monkeypatch):
    table = Table.from_arrays("t", {"text": ["=a a", "b, a", "b"], "y": ["+p", "q", ""]})
    choices = MapChoices("text", ("text",), "y", weighting="count", more_than=0)
    session = Session(begin(table, choices=choices))
    assert exported(session) == [
        ["Row", "Label", "a", "b"],
        ["'=a a", "'+p", "2", "0"],
        ["b, a", "q", "1", "1"],
        ["b", "", "0", "1"],
    ]
    monkeypatch.setattr(exporting, "MAX_MAP_NUMBERS", 5)
    lines = exported(session)
    assert lines[:2] == [
        ["Vector", "Row", "Label", "Feature", "Value"],
        ["1", "'=a a", "'+p", "a", "2"],
    ]
    assert len(lines) == 5


def test_the_weights_are_for_the_tokens_that_are_shown():
    session = Session(simulated_maps.traces())
    validation, matrix = inputs.cross_validation(session), inputs.vectors(session).matrix
    pushes = matrix @ validation.weights.T
    for one, other in combinations(range(4), 2):
        both = np.isin(validation.truth, (one, other))
        assert (
            roc_auc_score(validation.truth[both] == one, (pushes[:, one] - pushes[:, other])[both])
            > 0.95
        )


CELLS = [
    st.sampled_from([0.0, 1.0, 2.0, np.nan]),
    st.sampled_from([0.0, -1.5, 1e-300, 1e90, np.inf]),
    st.sampled_from(["a", "b", "c", ""]),
    st.sampled_from(["one two three four", "!", "", "two two"]),
]
TABLES = st.sampled_from([1, 3, 12, 24]).flatmap(
    lambda rows: st.dictionaries(
        st.sampled_from(["id", "t", "label", "Column 1", "x", "Pixel 1,2", "Channel 2, step 1"]),
        st.one_of(*(st.lists(cell, min_size=rows, max_size=rows) for cell in CELLS)),
        min_size=1,
    )
)


@given(TABLES, st.sampled_from([None, "table", "text", "series", "long", "images"]), st.booleans())
def test_any_table_gives_results_or_a_sentence(columns, kind, tokens):
    table = Table.from_arrays("t", columns)
    choices = replace(
        guess_choices(table, kind), tokens=tokens, learned=3, more_than=1, classify=True
    )
    sections = catalogue.sections_for(
        Session(begin(table, None, choices).changed(column=None)), silent
    )
    for section in sections[1:]:
        assert section.figures or section.paragraphs[0].endswith(".")
