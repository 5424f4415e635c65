"""The guess at what the rows are. All tables here are simulated."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import row_edits
from nbfreq_desktop.study.data.notices import apply_action, study_notices
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.topics.rows import rows_text
from tests.helpers import study_of


def table(**columns):
    size = len(next(iter(columns.values())))
    return study_of(**columns, y=np.random.default_rng(0).normal(size=size)).changed(column="y")


def mice(name="Mouse", numbers=(1, 2, 3, 4) * 3):
    return table(
        Treatment=np.repeat(["Control", "Low", "High"], 40), **{name: np.repeat(numbers, 10)}
    )


def roles(study, *factors):
    return row_roles(study, ["y"], factors)


@pytest.mark.parametrize("name", ["Mouse", "animal_no", "PatientID", "Replicate", "Lot", "Tank"])
def test_a_subject_is_found_by_its_name(name):
    study = mice(name, range(101, 113))
    assert roles(study) == roles(study, "Treatment") == RowRoles((name,), paired=True)


def test_codes_nested_in_the_groups_need_no_telling_name():
    study = mice("Who", [f"K{number}" for number in range(12)])
    assert roles(study, "Treatment") == RowRoles(("Who",), paired=True)


def test_bare_numbers_nested_in_the_groups_are_asked_about():
    study = mice("x", range(1, 13))
    found = roles(study, "Treatment")
    assert (found.subject, found.question) == (("x",), "is a subject")
    assert roles(row_edits.answer(study, found, yes=True), "Treatment").question is None
    assert roles(row_edits.answer(study, found, yes=False), "Treatment") == RowRoles()


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_clock_that_passes_midnight_needs_its_date(newest_first):
    minutes = range(18 * 60, 34 * 60, 10)
    lines = [f"2024-03-0{1 + m // 1440},{m // 60 % 24}:{m % 60:02},{m % 7}.5" for m in minutes]
    text = "\n".join(["Date,Time,y", *(reversed(lines) if newest_first else lines)])
    assert roles(Study.begin(read_pasted(text))).time == ("Date", "Time")


@pytest.mark.parametrize("name", ["N", "No.", "#"])
def test_a_counter_of_blocks_in_each_group_is_asked_about(name):
    found = roles(mice(name), "Treatment")
    assert (found.subject[0], found.question) == (name, "is a subject")
    running = table(Treatment=np.repeat(["A", "B"], 40), **{name: np.tile(range(1, 41), 2)})
    assert roles(running, "Treatment").question != "is a subject"


@pytest.mark.parametrize(("name", "entry"), [("File", "scan {}.tif"), ("Prep date", "2021-03-{}")])
def test_files_or_dates_nested_in_the_groups_are_asked_about(name, entry):
    lines = [f"{'AB'[i % 6 // 3]},{entry.format(10 + i % 6)},{i * 7 % 11}.5" for i in range(60)]
    study = Study.begin(read_pasted("\n".join([f"Treatment,{name},y", *lines])))
    found = roles(study, "Treatment")
    assert (found.subject, found.question) == ((name,), "is a subject")
    assert roles(study) == roles(study, name) == RowRoles()


@pytest.mark.parametrize("name", ["Species", "grade", "Age", "dose", "age_group"])
def test_a_category_is_no_subject(name):
    assert roles(mice(name, range(1, 13)), "Treatment") == RowRoles()


def test_a_count_or_a_yes_or_no_under_a_subjects_name_is_no_subject():
    assert roles(table(child=np.random.default_rng(0).poisson(0.8, 500))) == RowRoles()
    assert roles(table(student=["Yes", "No", "No"] * 20)) == RowRoles()


def test_numbers_that_restart_are_other_subjects_until_the_user_says():
    study = edits.compare_by(mice(), "Treatment")
    found = roles(study, "Treatment")
    assert found == RowRoles(("Mouse", "Treatment"), question="same subjects")
    assert rows_text(series_of(study, "y", "Treatment")) == "120 rows in 12 mice"
    assert rows_text(series_of(study, "y")) == "120 rows in 12 mice"
    same, others = (row_edits.answer(study, found, yes) for yes in (True, False))
    assert roles(same, "Treatment") == RowRoles(("Mouse",), paired=True)
    assert rows_text(series_of(same, "y", "Treatment")) == "120 rows in 4 mice"
    assert roles(others, "Treatment") == RowRoles(("Mouse", "Treatment"))


def test_numbers_that_recur_at_each_time_or_with_a_trait_are_the_same_subjects():
    patients = np.tile(np.arange(1, 11), 2)
    assert roles(table(patient=patients, when=np.repeat(["pre", "post"], 10)), "when").paired
    crossover = table(patient=patients, drug=np.repeat(["A", "B"], 10), age=40 + patients % 4)
    assert roles(crossover, "drug") == RowRoles(("patient",), paired=True)


def test_no_subject_changes_its_sex():
    study = table(rat=np.tile(np.arange(1, 6), 6), sex=np.repeat(["f", "m"], 15))
    assert roles(study, "sex") == RowRoles(("rat", "sex"))


def test_the_outermost_level_below_the_grouping_counts():
    rows = np.arange(240)
    study = table(district=rows // 60, school=rows // 20, pupil=rows // 4)
    assert roles(study, "district").subject == ("school",)
    assert roles(study, "school").subject == ("pupil",)
    assert roles(study, "pupil").subject == ()


def test_one_animal_for_each_treatment_stays_a_subject():
    assert roles(mice(numbers=np.repeat([7, 8, 9], 4)), "Treatment").subject == ("Mouse",)


def test_a_panel_gives_both_and_a_few_long_series_only_their_time():
    panel = table(fi=np.repeat([3, 14, 15, 92, 65, 35], 9), year=np.tile(np.arange(1990, 1999), 6))
    assert (roles(panel).subject, roles(panel).time) == (("fi",), ("year",))
    airports = table(origin=np.repeat(["EWR", "JFK", "LGA"], 50), day=np.tile(np.arange(50), 3))
    assert roles(airports) == roles(airports, "origin") == RowRoles(time=("day",))


def test_a_time_may_be_several_columns():
    study = table(month=np.tile(np.arange(1, 13), 5), year=np.repeat(np.arange(2001, 2006), 12))
    assert roles(study).time == ("year", "month")
    assert series_of(study, "y")[0].times == pytest.approx(2001 + np.arange(60) / 12)


def test_sorted_rows_are_no_series():
    waits = np.sort(np.random.default_rng(1).exponential(300, 80).round())
    assert roles(table(time=waits)) == roles(table(number=np.arange(80))) == RowRoles()


def test_a_logger_says_what_it_is_worth():
    lines = [f"2024-01-{1 + hour // 24:02} {hour % 24:02}:00,{hour % 7}.5" for hour in range(240)]
    study = Study.begin(read_pasted("\n".join(["when,temp", *lines])))
    assert rows_text(series_of(study, "temp"), 44.6) == "240 hourly readings, worth about 45"


@pytest.mark.parametrize(
    ("names", "more", "expected"),
    [
        (("control", "treated"), {}, RowRoles(question="rows are subjects")),
        (("control", "treated"), {"No.": np.arange(1, 21)}, RowRoles(question="rows are subjects")),
        (("control", "treated"), {"patient": np.arange(1, 21)}, RowRoles(paired=True)),
        (("before", "after"), {}, RowRoles(paired=True)),
        (("Day 0", "Day 7"), {}, RowRoles(paired=True)),
    ],
)
def test_columns_are_paired_by_names_and_never_by_values(names, more, expected):
    values = np.sort(np.random.default_rng(2).normal(size=(2, 20)))
    assert row_roles(study_of(**more, **dict(zip(names, values, strict=True))), names) == expected


def test_the_note_undoes_the_guess_and_an_old_study_is_only_offered_it():
    (note,) = study_notices(study := mice())
    assert roles(apply_action(study, note)) == RowRoles()
    assert not study_notices(apply_action(study, note))
    old = study.changed(rows=RowOptions(applies_guesses=False))
    assert roles(old, "Treatment") == RowRoles()
    (offer,) = study_notices(old)
    assert apply_action(old, offer) == study


@given(st.permutations(range(60)))
def test_the_order_of_the_rows_changes_no_named_subject(order):
    rows = np.array(order)
    study = table(group=rows // 30, litter=rows // 10, mouse=rows // 2, dose=rows % 2)
    assert roles(study, "group").subject == ("litter",)
