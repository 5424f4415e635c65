"""Entries such as <0.5, and columns of events, from the table to the series."""

import numpy as np
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing, row_edits
from nbfreq_desktop.study.data.notices import apply_action, study_notices
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Condition
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.tables.roles.events import guess_events


def arsenic():
    return Study.begin(read_pasted("As\n<0.5\n1.5\n2\n3.5\nND\n>10\n"))


def trial(name="status", happened=2, other=1):
    times = [5, 8, 12, 20, 23, 31, 40]
    outcomes = [happened, other, happened, happened, other, happened, happened]
    lines = (f"{time}\t{outcome}" for time, outcome in zip(times, outcomes, strict=True))
    return edits.choose_column(
        Study.begin(read_pasted("\n".join([f"time\t{name}", *lines]))), "time"
    )


def test_entries_beyond_a_limit_are_censored_by_default():
    analysis = Session(arsenic()).analysis()
    assert (analysis.result.n, analysis.result.sample.censored, analysis.caveat) == (6, 3, "")
    assert analysis.series.recorded.tolist() == [0.5, 1.5, 2, 3.5, 0.5, 10]
    assert analysis.result.percentiles([50]).value[0] == 1.75


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("As * 1000", ["<500", "1500", "2000", "3500", "<500", ">10000"]),
        ("0 - As", [">-0.5", "-1.5", "-2", "-3.5", ">-0.5", "<-10"]),
        ("As > 3", ["no", "no", "no", "yes", "no", "yes"]),
        ("As > 0.2", ["", "yes", "yes", "yes", "", "yes"]),
        ("max(As, 1)", ["1", "1.5", "2", "3.5", "1", ">10"]),
        ("As - min(As)", ["", "0", "0.5", "2", "", ""]),
    ],
)
def test_a_formula_says_what_is_known_of_a_censored_row(formula, expected):
    assert (
        editing.compute(arsenic(), "new", formula).table.column("new").texts().tolist() == expected
    )


def test_rows_that_a_formula_loses_are_told_of():
    study = edits.choose_column(editing.compute(arsenic(), "new", "As / mean(As)"), "new")
    assert Session(study).analysis().caveat == "detected values only"


@pytest.mark.parametrize(
    ("relation", "value", "kept"),
    [("<", 0.5, [0, 4]), (">", 0, [0, 1, 2, 3, 4, 5]), (">", 0.2, [1, 2, 3, 5]), (">", 10, [5])],
)
def test_a_filter_keeps_the_censored_rows_that_surely_pass(relation, value, kept):
    passes = Condition("As", relation, value).keeps(arsenic().table, "censor")
    assert np.flatnonzero(passes).tolist() == kept


@pytest.mark.parametrize(
    ("name", "happened", "other"),
    [
        ("status", 2, 1),
        ("event", 1, 0),
        ("censored", 0, 1),
        ("status", "dead", "alive"),
        ("outcome", "Relapse", "censored"),
        ("died", "TRUE", "FALSE"),
        ("alive", "no", "yes"),
    ],
)
def test_a_column_of_events_is_offered(name, happened, other):
    study = trial(name, happened, other)
    (offer,) = (each for each in study_notices(study) if each.rule == "offered-events")
    study = apply_action(study, offer)
    assert np.flatnonzero(Session(study).series().above).tolist() == [1, 4]
    # By hand, the shares that survive are 6/7, 24/35, 18/35 and then 9/35 at day 31.
    assert Session(study).analysis().result.percentiles([50]).value[0] == 31
    assert all(each.rule != "offered-events" for each in study_notices(study))


def test_a_status_that_names_no_outcome_is_not_offered():
    table = trial("status", "single", "married").table
    assert guess_events(table, table.column("time")) is None


def test_events_follow_a_rename_and_refuse_an_unknown_entry():
    study = editing.rename(row_edits.set_events(trial(), "time", "status"), "status", "fate")
    assert Session(editing.rename(study, "time", "days")).analysis().result.sample.censored == 2
    with pytest.raises(UserError, match="has no “3”"):
        row_edits.set_events(study, "time", "fate", "3")


def test_percentile_and_rank_skip_unticked_rows():
    study = Study.begin(read_pasted("x\n30\n10\n20\n20\n99\n"))
    study = edits.tick_rows(study, np.array([4]), False)
    study = editing.compute(editing.compute(study, "r", "rank(x)"), "p", "percentile(x, 90)")
    assert study.table.column("r").values[:4].tolist() == [4, 1, 2.5, 2.5]
    assert study.table.column("p").values[0] == pytest.approx(np.percentile([30, 10, 20, 20], 90))


def test_a_column_of_populations_keeps_the_settings_that_it_was_made_with():
    values = np.random.default_rng(0).normal(np.tile([10, 20, 40], 60)).round(2)
    study = Study.begin(read_pasted("\n".join(["x", *map(str, values)])))
    study = editing.add_population_columns(edits.add_filter(study, Condition("x", "<", 30)), 2)
    names, chances = edits.remove_filter(study, 0).table.columns[1:]
    assert names.texts().tolist() == ["Population 1", "Population 2", ""] * 60
    assert np.nanmin(chances.values) > 0.99
