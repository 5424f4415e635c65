"""Corrections and made columns: through edits, undo, a reload, the file and the report."""

import weakref
from pathlib import Path

import numpy as np
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits, pinning
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.identity import match_rows
from nbfreq_desktop.study.data.notices import study_notices, unreadable_rows
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Categories, Condition
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.study.storage.file import load_study, open_study, save_study
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.topics import derived_columns
from nbfreq_desktop.topics.overview.source import source_section
from nbfreq_desktop.topics.report.pins import pin_figure
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from tests.helpers import study_of

LINES = ["Ann,F,12.4o,2", "Bea,f,8,2", "Cy,M,9,3", "Di,female,4,1", "Ed,M,6,1"]


def read(lines=LINES, header="name,sex,mass,length"):
    return read_pasted("\n".join([header, *lines]))


def cells(study, name):
    return ",".join(study.table.column(name).texts())


def prepared():
    study = editing.compute(Study.begin(read()), "index", "Mass / length^2")
    study = editing.correct(study, "mass", 0, "12,4")
    return editing.merge(study, "sex", ["F", "f"], "female")


def test_a_formula_follows_a_later_correction_and_the_data_as_read_stay():
    study = prepared()
    assert cells(study, "index") == "3.1,2,1,4,6"
    assert cells(study, "sex") == "female,female,M,female,M"
    assert study.base.column("mass").texts()[0] == "12.4o"
    assert cells(editing.remove_step(study, 1), "index") == ",2,1,4,6"


def test_an_unreadable_cell_is_pointed_to_until_it_is_corrected():
    study = Study.begin(read())
    (notice,) = study_notices(study)
    assert (*notice.columns, *unreadable_rows(study, "mass")) == ("mass", 0)
    assert not study_notices(prepared())


def test_a_cell_has_one_step_and_none_once_it_is_put_back():
    study = editing.correct(Study.begin(read()), "mass", 1, "7")
    study = editing.correct(study, "mass", 1, "<5")
    assert [(s.was, s.text) for s in study.setup.steps] == [("8", "<5")]
    assert study.table.column("mass").limited == 1
    assert editing.correct(study, "mass", 1, "8").setup.steps == ()


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda s: editing.correct(s, "mass", 1, "heavy"), "not a number"),
        (lambda s: editing.correct(s, "index", 1, "3"), "correct those instead"),
        (lambda s: editing.rename(s, "mass", "length"), "already"),
        (lambda s: editing.retype(s, "name", "number"), "Nothing in"),
        (lambda s: editing.retype(s, "mass", "text"), "“index” cannot be worked out"),
        (lambda s: editing.compute(s, "index", "index + 1", "index"), "from itself"),
        (lambda s: editing.remove_step(editing.compute(s, "more", "index"), 0), "rests on it"),
    ],
)
def test_refusals(edit, said):
    with pytest.raises(UserError, match=said):
        edit(prepared())


def test_everything_follows_a_renamed_column():
    study = edits.add_filter(prepared(), Condition("mass", ">", 5))
    study = edits.compare_by(edits.weigh_by(study, "length"), "sex")
    renamed = editing.rename(editing.rename(study, "mass", "Mass (g)"), "length", "mass")
    assert renamed.setup.steps[0].formula == "[Mass (g)] / mass^2"
    assert np.array_equal(Session(renamed).series().values, [12.4, 8, 9, 6])
    assert np.array_equal(Session(renamed).series().weights, [2, 2, 3, 1])
    assert editing.remove_step(editing.remove_step(renamed, 4), 3).setup == study.setup


def test_a_filter_follows_merged_categories():
    study = edits.add_filter(Study.begin(read()), Categories("sex", ("M",)))
    assert Session(editing.merge(study, "sex", ["M"], "male")).series().values.tolist() == [9, 6]


def test_types_and_units():
    study = Study.begin(read(["a,x,1,2", "b,y,2,3", "c,z,3,4"]))
    study = editing.set_unit(editing.retype(study, "length", "text"), "mass", "µg per litre of sea")
    assert study.number_columns == ["mass"]
    assert Session(study).series().quantity == "mass (µg per litre of sea)"
    assert len(editing.retype(study, "length", "number").setup.steps) == 1


def test_steps_survive_a_reload_where_their_rows_do():
    study = editing.correct(editing.correct(prepared(), "mass", 2, "18"), "mass", 3, "5")
    study = editing.rename(editing.correct(study, "mass", 4, "7"), "mass", "kg")
    now = ["New,f,1,1", "Ed,M,6,2", "Di,female,44,1", "Bea,f,8,2", "Ann,F,12.4o,2"]
    carried, lost = carry_over(study, read(now))
    assert cells(carried, "kg") == "1,7,44,8,12.4"
    assert cells(carried, "index") == "1,1.75,44,2,3.1"
    assert ["no longer in the file" in lost[0], "now has “44”" in lost[1]] == [True, True]


def test_a_formula_whose_input_is_gone_is_named():
    carried, lost = carry_over(prepared(), read(header="name,sex,mass,width"))
    assert "“index” cannot be worked out" in lost[0]
    assert cells(carried, "mass").startswith("12.4,")


def test_rows_are_told_apart_only_where_that_is_sure():
    old = read(["1,1,1", "1,1,1", "2,2,2", "3,3,3", "4,4,4"], "a,b,c")
    new = read(["3,3,8", "1,1,1", "2,2,7", "2,2,9", "1,1,1"], "a,b,c")
    assert match_rows(old, new).rows.tolist() == [1, 4, -1, 0, -1]


def two_peaks():
    random = np.random.default_rng(1)
    return study_of(x=np.append(random.normal(10, 1, 60), random.normal(30, 1, 90)).round(2))


def test_peaks_are_worked_out_again_and_saved_as_they_are(tmp_path, monkeypatch):
    study = editing.add_peak_column(two_peaks())
    assert cells(study, "Peak of x") == ",".join(["Lower peak"] * 60 + ["Upper peak"] * 90)
    study = editing.correct(study, "x", 0, "30")
    assert cells(study, "Peak of x").startswith("Upper peak,Lower peak")
    save_study(study, tmp_path / "a.nbfreq")
    monkeypatch.setattr(derived_columns, "columns_of", None)
    assert cells(load_study(tmp_path / "a.nbfreq"), "Peak of x") == cells(study, "Peak of x")


def test_a_column_of_version_1_keeps_its_numbers_while_the_data_do():
    study = open_study(Path(__file__).parents[1] / "samples/version-1-made-columns.nbfreq").study
    made = [column for column in study.table.columns if column.made]
    base = study.base
    read = type(base)(base.name, base.columns, base.source_rows)
    assert cells(carry_over(study, read)[0], made[0].name) == cells(study, made[0].name)
    other = type(base)(base.name, read.columns[1:], base.source_rows)
    assert made[0].name not in carry_over(study, other)[0].number_columns


def test_undo_keeps_no_copies_of_the_data():
    history, copies = History(two_peaks()), []
    for row in range(12):
        history.record("correction", editing.correct(history.study, "x", row, "1"))
        copies.append(weakref.ref(history.study.table.column("x").values))
    assert sum(each() is not None for each in copies) <= 3
    for _ in range(10):
        history.undo()
    assert (history.study.table.column("x").values == 1).sum() == 2


def test_an_edit_remakes_only_what_rests_on_it():
    study = prepared()
    edited = editing.correct(study, "name", 0, "Anne")
    assert edited.table.column("index") is study.table.column("index")
    assert edited.changed(label=None).table is edited.table


def test_the_report_states_each_step():
    sheets = {sheet.key: sheet for sheet in source_section(Session(prepared()), silent).tables}
    assert list(sheets["steps"].columns["What"]) == [
        "index = mass / length^2",
        "mass, row 2: “12.4o” changed to “12,4”",
        "sex: “F” and “f” changed to “female”",
    ]


def test_pins_and_made_columns_keep_their_rows_when_a_category_is_renamed():
    study = edits.add_filter(prepared(), Categories("sex", ("M",), wanted=False))
    study = edits.compare_by(study.changed(column="mass"), "sex")
    study = editing.add_peak_column(study.changed_part(CompareOptions, hidden_groups=("M",)))
    study = pinning.add_items(study, Item((pin_figure(Session(study), HISTOGRAM),)))
    after = editing.merge(edits.remove_filter(study, 0), "sex", ["M"], "male")
    pinned = pinning.as_pinned(after, after.setup.report.items[0].pins[0].setup)
    assert Session(pinned).analysis().result.n == 3
    assert after.setup.comparing.hidden_groups == pinned.setup.comparing.hidden_groups == ("male",)
    assert cells(after, "Peak of mass") == cells(study, "Peak of mass")


@pytest.mark.parametrize(("into", "hidden"), [("male", ("male",)), ("female", ())])
def test_a_class_that_the_map_hides_follows_its_name(into, hidden):
    study = prepared().changed(features=MapChoices(columns=("mass",), label="sex", hidden=("M",)))
    assert editing.merge(study, "sex", ["M"], into).setup.features.hidden == hidden


def test_na_is_no_value_unless_a_column_is_so_called():
    study = study_of(Na=[1.5, -2], K=[2.0, 3])
    assert cells(editing.compute(study, "salt", "if(Na < 0, NA, na)"), "salt") == "1.5,"
    assert cells(editing.compute(study_of(NA=[1.4, 0.9]), "twice", "2 * NA"), "twice") == "2.8,1.8"
