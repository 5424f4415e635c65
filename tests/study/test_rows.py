"""Choosing rows: filters, ticks, the log transform, and reloading a changed file."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.data.zeta_lists import read_zetas, typed_zetas
from nbfreq_desktop.study.listing import Order, list_rows
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Categories, Condition, Contains
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.tables import Table, read_pasted
from nbfreq_desktop.topics.map.results.columns import with_columns
from tests.helpers import study_of, trees, write_csv

NONE = np.empty(0, int)


def used(study):
    values = Session(study).series().values
    return values[np.isfinite(values)].tolist()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Condition("height", ">", 2.5), [3, 4, 40]),
        (Condition("height", "≤", 2.5), [1, 2, 2.5]),
        (Condition("height", "≠", 2), [1, 2.5, 3, 4, 40]),
        (Categories("kind", ("needle",)), [3, 40]),
        (Categories("kind", ("needle",), wanted=False), [1, 2, 2.5, 4]),
        (Contains("name", "A"), [1, 2, 4]),
    ],
)
def test_a_filter_keeps_the_right_rows(rule, expected):
    assert used(edits.add_filter(trees(), rule)) == expected


def test_a_filter_that_leaves_nothing_says_so():
    with pytest.raises(UserError, match="No row passes"):
        used(edits.add_filter(trees(), Condition("height", ">", 99)))


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=12))
def test_ticks_behave_like_a_set(clicks):
    study, out = trees(), set()
    for row, ticked in clicks:
        study = edits.tick_rows(study, np.array([row]), ticked)
        (out.discard if ticked else out.add)(row)
    assert used(study) == [h for row, h in enumerate([1, 2, 2.5, 3, 4, 40]) if row not in out]
    assert len(study.setup.filters) == bool(out)


def test_outliers_are_excluded_and_counted():
    study = edits.exclude_outliers(trees(), Session(trees()).analysis().outlier_rows)
    assert used(study) == [1, 2, 2.5, 3, 4]
    assert Session(study).series().account == "7 rows: 5 used, 1 empty, 1 filtered out"
    assert study.setup.filters[0].describe(study.table) == "1 outlier of height excluded"


def test_the_ratio_scale_counts_what_it_drops_and_forgets_a_zeta_in_the_old_unit():
    study = study_of(x=[100, 0, 10, -5, 1000]).changed_part(Settings, zeta=50)
    study = edits.set_log10(study, True)
    assert used(study) == [100, 0, 10, 1000]
    assert "1 below zero" in Session(study).series().account
    assert study.setup.settings.zeta is None


@pytest.mark.parametrize(
    ("limits", "expected", "caveat"),
    [
        (None, [1.5, 2, 3.5], "detected values only"),
        ("limit", [0.8, 1.5, 2, 3.5], ""),
        ("half", [0.4, 1.5, 2, 3.5], ""),
    ],
)
def test_entries_below_a_limit(limits, expected, caveat):
    study = Study.begin(read_pasted("As\n<0.8\n1.5\n2\n3.5\n")).changed(limits=limits)
    assert used(study) == expected
    assert Session(study).analysis().caveat == caveat


def test_a_reload_finds_unticked_rows_that_have_moved_or_been_corrected():
    study = edits.tick_rows(trees(), np.array([5]), False)
    columns = {"name": ["Yew", "New", "Ash"], "height": [41, 7, 1], "kind": ["needle"] * 3}
    carried, lost = carry_over(study, Table.from_arrays("test", columns))
    assert (used(carried), lost) == ([7, 1], [])
    assert carried.setup.settings == study.setup.settings


def test_a_reload_tells_of_settings_that_no_longer_fit():
    study = edits.add_filter(trees(), Categories("kind", ("broad",)))
    carried, lost = carry_over(study, Table.from_arrays("test", {"girth": [3.0, 1.5, 9.0]}))
    assert used(carried) == [3, 1.5, 9]
    assert "kind is broad" in lost[0]
    assert "height" in lost[1]


def test_made_columns_are_worked_out_again_after_a_reload():
    study = with_columns(Session(trees()), "components")
    assert carry_over(study, trees().table)[0].setup.column == "Component 1"
    carried, lost = carry_over(study, trees().table.with_missing_codes("height", [40]))
    assert not lost
    fresh = with_columns(Session(replace(trees(), base=carried.base)), "components")
    again, before = (each.table.column("Component 1").values for each in (carried, study))
    assert np.allclose(again, fresh.table.column("Component 1").values, equal_nan=True)
    assert not np.allclose(again, before)


def test_a_whole_drag_is_one_step_of_the_history():
    history, drag = History(trees()), object()
    for zeta in (2, 3, 4):
        history.record("drag", trees().changed_part(Settings, zeta=zeta), drag)
    history.record("typing", history.study.changed_part(Settings, zeta=9))
    seen = []
    for move in (history.undo, history.undo, history.undo, history.redo):
        move()
        seen.append(history.study.setup.settings.zeta)
    assert seen == [4, 1, 1, 4]


@pytest.mark.parametrize(
    ("order", "first", "expected"),
    [
        (Order(field="value", descending=True), NONE, [5, 4, 3, 2, 1, 0, 6]),
        (Order(field="degree"), NONE, [5, 0, 4, 2, 1, 3, 6]),
        (Order(field="label"), NONE, [0, 1, 2, 3, 6, 4, 5]),
        (Order(search="a"), NONE, [0, 1, 4, 6]),
        (Order(search="2.5"), NONE, [2]),
        (Order(), np.array([4, 2]), [2, 4, 0, 1, 3, 5, 6]),
    ],
)
def test_the_list_of_rows(order, first, expected):
    session = Session(trees())
    assert list_rows(session, session.analysis(), order, first, silent).rows.tolist() == expected


@pytest.mark.parametrize(
    "text", ["0.5 1 2.5", "0.5,1,2.5", "0.5, 1, 2.5", "0,5; 1; 2,5", "0,5 1 2,5"]
)
def test_a_typed_list_of_zetas(text):
    assert typed_zetas(text) == (0.5, 1, 2.5)


@pytest.mark.parametrize("text", ["0.5\n1\n2.5\n", "0.5,1,2.5\n", "pg,zeta\n.1,.5\n.7,1\n1,2.5\n"])
def test_a_loaded_list_of_zetas(tmp_path, text):
    assert read_zetas(write_csv(tmp_path / "list.csv", text), silent) == (0.5, 1, 2.5)
