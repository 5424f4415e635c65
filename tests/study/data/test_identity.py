"""An edit stays with what it was made on, through renames, merges and reloads."""

import weakref
from dataclasses import replace

import numpy as np
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.study import edits, pinning
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.following import side_effects
from nbfreq_desktop.study.data.query import kept_rows
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.derivation import deriving
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.filters import Categories, Condition, Contains
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.tables import ImportOptions, Table, read_pasted, read_table
from nbfreq_desktop.tables.stacking import read_stack
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.examples.real import penguins
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.results.columns import with_columns
from nbfreq_desktop.topics.overview.source import cleaned_table
from nbfreq_desktop.topics.report.pins import pin_figure
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from tests.helpers import study_of, write_csv


def pasted(*lines):
    return read_pasted("\n".join(lines))


def numbered(values):
    return pasted("no,x", *(f"{place},{value}" for place, value in enumerate(values, 1)))


def numbers(study, name):
    return study.table.column(name).numbers()


def texts(study, name):
    return study.table.column(name).texts().tolist()


def kept(study, name):
    rows = kept_rows(study)
    return study.table.column(name).texts(slice(None) if rows is None else rows).tolist()


def untick(study, *rows):
    return edits.tick_rows(study, np.array(rows), False)


def with_rows(table, rows):
    cells = {c.name: (c.texts() if c.kind == "text" else c.numbers())[rows] for c in table.columns}
    return Table.from_arrays(table.name, cells)


# Rows

VALUES = [5.1, 6.2, 7.3, 8.4, 99.5, 9.6, 4.7]


def test_edits_follow_their_rows_when_a_running_number_is_renumbered():
    study = Study.begin(numbered(VALUES)).changed(column="x", label="no", followed=("6",))
    study = editing.correct(untick(study, 4), "x", 3, "8")
    study = edits.add_filter(study, Categories("no", ("7",), wanted=False))
    carried, lost = carry_over(study, numbered(VALUES[1:]))
    assert (kept(carried, "x"), lost) == (["6.2", "7.3", "8", "9.6"], [])
    assert carried.setup.followed == ("5",)


def test_an_edit_of_a_deleted_row_does_not_pass_to_the_row_that_takes_its_number():
    study = Study.begin(numbered(VALUES)).changed(column="x", label="no", followed=("5",))
    study = edits.add_filter(untick(study, 4), Condition("no", "≥", 1))
    carried, lost = carry_over(study, numbered([*VALUES[:4], *VALUES[5:], 3.8]))
    assert (len(kept(carried, "x")), carried.setup.followed) == (7, ())
    assert [word in " ".join(lost) for word in ("ticks", "“5”", "new numbers")] == [True] * 3


def test_a_running_number_that_gives_the_time_is_told_of_once_it_gives_another():
    study = Study.begin(numbered(VALUES)).changed(column="x", rows=RowOptions(time=("no",)))
    assert carry_over(study, numbered(VALUES[1:]))[1] == []
    assert "check the time" in carry_over(study, numbered(sorted(VALUES)))[1][0]


def test_a_year_names_its_row_though_every_value_has_changed():
    old, new = (pasted("year,x", *(f"{2000 + n},{k * n}.5" for n in range(1, 6))) for k in (1, 10))
    carried, lost = carry_over(untick(Study.begin(old).changed(label="year"), 1), new)
    assert (kept(carried, "year"), lost) == (["2001", "2003", "2004", "2005"], [])


def test_a_number_that_stays_with_its_row_tells_equal_rows_apart():
    study = untick(Study.begin(numbered([4, 7, 7, 5, 6])), 2)
    carried, lost = carry_over(study, pasted("no,x", "1,4", "3,7", "4,5", "5,6"))
    assert (kept(carried, "no"), lost) == (["1", "4", "5"], [])


def test_a_followed_row_is_followed_through_a_sort():
    study = Study.begin(pasted("x", *map(str, VALUES))).changed(followed=("row 6",))
    study = pinning.add_items(study, Item((pin_figure(Session(study), HISTOGRAM),)))
    carried, _ = carry_over(study, pasted("x", *map(str, sorted(VALUES))))
    assert [each.followed for each in pinning.setups_of(carried)] == [("row 8",)] * 2


def test_a_followed_row_keeps_its_mark_when_its_name_is_corrected():
    study = study_of(name=["Ash", "Bya", "Elm"], x=[1, 2, 4.5]).changed(followed=("Bya",))
    assert editing.correct(study, "name", 1, "Bay").setup.followed == ("Bay",)


@pytest.mark.parametrize(("unticked", "left"), [((1,), ["3", "7", "5"]), ((1, 2), ["3", "5"])])
def test_the_survivor_of_equal_rows_is_unticked_only_if_both_were(unticked, left):
    study = untick(Study.begin(pasted("x", "3", "7", "7", "5")), *unticked)
    carried, lost = carry_over(study, pasted("x", "3", "7", "5"))
    assert kept(carried, "x") == left
    assert "check the ticks" in lost[0]


def test_another_file_gets_the_steps_but_not_the_edits_of_single_rows():
    study = Study.begin(pasted("well,x", "A1,3", "A2,70", "A3,5", "A4,4"))
    study = editing.compute(untick(study, 1), "twice", "2 * x")
    next_week = pasted("well,x", "A1,6", "A2,7", "A3,5", "A4,8")
    carried, lost = carry_over(study, next_week, other_data=True)
    assert kept(carried, "twice") == ["12", "14", "10", "16"]
    assert lost == ["These are other rows, so the study goes on without its 1 unticked row."]
    mended = pasted("well,x", "A1,3", "A2,70", "A3,5", "A4,4.5")
    assert kept(carry_over(study, mended, other_data=True)[0], "x") == ["3", "5", "4.5"]


# Categories


def sexes():
    return study_of(sex=["f", "female", "M"] * 20, mass=np.arange(60.0) ** 1.5)


@pytest.mark.parametrize(
    "formula",
    ['if(sex = "f", 1, 2)', "if('f' <> [sex], 2, 1)", 'if(((sex)) = ("f") and true, 1, 2)'],
)
def test_a_formula_follows_a_category_through_a_rename_a_merge_and_back(formula):
    study = editing.compute(sexes(), "code", formula)
    renamed = editing.merge(study, "sex", ["f"], 'F "old"')
    assert (numbers(renamed, "code")[:3].tolist(), side_effects(study, renamed)) == ([1, 2, 2], [])
    merged = editing.merge(study, "sex", ["f", "female"], "F")
    assert numbers(merged, "code")[:3].tolist() == [1, 1, 2]
    assert numbers(editing.remove_step(merged, 1), "code")[:3].tolist() == [1, 1, 2]


@pytest.mark.parametrize("into", ["female", "F"])
def test_a_filter_keeps_its_rows_when_a_merge_is_removed(into):
    study = edits.add_filter(sexes(), Categories("sex", ("f", "female")))
    merged = editing.merge(study, "sex", ["f", "female"], into)
    assert kept(editing.remove_step(merged, 0), "sex") == ["f", "female"] * 20


def test_a_later_merge_follows_when_a_rename_is_removed():
    study = editing.merge(editing.merge(sexes(), "sex", ["f"], "F"), "sex", ["F", "female"], "w")
    assert texts(editing.remove_step(study, 0), "sex")[:3] == ["w", "w", "M"]


def test_a_filter_on_a_joined_text_follows_the_rename_of_a_part():
    study = editing.compute(sexes(), "both", 'sex & "!"')
    study = edits.add_filter(study, Categories("both", ("M!",)))
    assert kept(editing.merge(study, "sex", ["M"], "male"), "both") == ["male!"] * 20


def test_what_reads_the_letters_of_a_renamed_category_is_named():
    study = edits.add_filter(editing.compute(sexes(), "n", "length(sex)"), Contains("sex", "f"))
    (told,) = side_effects(study, editing.merge(study, "sex", ["f"], "woman"))
    assert "“n”" in told and "sex contains" in told


def test_a_control_that_is_split_again_is_told_of():
    merged = edits.compare_by(editing.merge(sexes(), "sex", ["f", "female"], "F"), "sex")
    merged = merged.changed_part(CompareOptions, reference="F")
    assert "is “F”" in side_effects(merged, editing.remove_step(merged, 0))[0]


def test_a_group_of_two_factors_follows_either():
    study = study_of(a=list("xy") * 6, b=list("pqr") * 4, v=np.arange(12.0) ** 2)
    study = edits.split_again(edits.compare_by(study, "a"), "b").changed(group="y, q")
    renamed = editing.merge(editing.merge(study, "b", ["q"], "Q"), "a", ["y"], "Y")
    assert Session(renamed).series().values.tolist() == [1, 49]


def test_a_category_called_empty_is_a_group_and_empty_cells_are_none():
    cages = enumerate(["(empty)", "full", ""] * 8)
    study = Study.begin(pasted("cage,x", *(f"{cage},{n**1.5}" for n, cage in cages)))
    found = compare(Session(edits.compare_by(study, "cage")))
    assert [each.series.values[0] for each in found.analyses] == [0, 1]


# Guesses


def test_a_renamed_subject_is_still_the_subject():
    random = np.random.default_rng(0)
    mice = np.repeat(np.arange(8), 10)
    area = random.normal(50, 5, 8)[mice] + random.normal(0, 1, 80)
    study = study_of(mouse=[f"k{k}" for k in mice], area=area)
    renamed = editing.rename(study, "mouse", "dose")
    assert Session(renamed).series().roles.subject == ("dose",)
    assert editing.rename(study, "area", "size").setup.rows == study.setup.rows


def test_a_column_that_is_added_to_the_same_rows_is_guessed_at():
    years = {year: np.arange(9.0) ** 2 * int(year) for year in ("2019", "2020", "2021")}
    study = study_of(**{year: years[year] for year in ("2019", "2020")})
    carried, _ = carry_over(study, Table.from_arrays("test", years))
    assert [each.series.name for each in compare(Session(carried)).analyses] == list(years)


def test_groups_keep_their_order_through_a_sort_and_a_rename():
    study = edits.compare_by(study_of(diet=["oats", "hay"] * 6, x=np.arange(12.0) ** 2), "diet")
    carried, _ = carry_over(study, with_rows(study.base, np.arange(12)[::-1]))
    renamed = editing.merge(study, "diet", ["hay"], "control")
    for each in (study, carried, renamed):
        assert compare(Session(each)).analyses[0].series.name == "oats"


def test_a_renamed_year_is_still_compared():
    study = study_of(**{year: np.arange(9.0) ** 2 * int(year) for year in ("2019", "2020")})
    found = compare(Session(editing.rename(study, "2019", "start")))
    assert [each.series.name for each in found.analyses] == ["start", "2020"]


# The Map


def classified():
    study = penguins()
    choices = replace(inputs.choices(Session(study)), label="Species", classify=True)
    return study.changed(features=choices)


def test_class_scores_stay_with_their_class_when_it_is_renamed():
    study = with_columns(Session(classified()), "scores")
    study = with_columns(Session(study), "predictions")
    study = edits.add_filter(study, Categories("Predicted Species", ("Adelie",)))
    renamed = editing.merge(study, "Species", ["Adelie"], "P. adeliae")
    afresh = Study(renamed.base, renamed.setup)
    adelie = np.array(texts(study, "Species")) == "Adelie"
    assert np.nanmean(numbers(study, "Score for Adelie")[adelie]) > 3
    for each in (renamed, afresh):
        for name in ("Score for Adelie", "Score for Gentoo"):
            assert numbers(each, name) == pytest.approx(numbers(study, name), abs=0.01, nan_ok=True)
        assert np.array_equal(kept_rows(each), kept_rows(study))


def test_a_classifier_does_not_depend_on_the_order_of_the_rows():
    study, order = classified(), np.random.default_rng(0).permutation(344)
    shuffled = carry_over(study, with_rows(study.base, order))[0]
    one, other = (with_columns(Session(each), "scores") for each in (study, shuffled))
    expected = pytest.approx(numbers(one, "Score for Adelie")[order], abs=0.01, nan_ok=True)
    assert numbers(other, "Score for Adelie") == expected


def test_the_groups_of_a_table_of_categories_do_not_depend_on_their_names():
    random = np.random.default_rng(0)
    columns = {name: random.choice(list("abc"), 120) for name in "pq"}
    study = study_of(**columns, x=random.normal(size=120).round())
    study = study.changed(features=MapChoices(columns=("p", "q", "x"), categories=True, groups=4))
    renamed = editing.merge(study, "p", ["a"], "z")
    assert np.array_equal(*(structure.groups(Session(each)).labels for each in (study, renamed)))


def test_map_columns_keep_their_periods():
    random = np.random.default_rng(0)
    bearing = np.append(random.normal(0, 12, 80), random.normal(180, 12, 80)) % 360
    study = study_of(bearing=bearing, speed=random.normal(9, 1, 160), mass=random.normal(5, 1, 160))
    choices = MapChoices(columns=("bearing", "speed", "mass"))
    study = edits.set_period(study, "bearing", 360).changed(features=choices)
    study = with_columns(Session(study), "components")
    # Worked out again, and not handed on.
    afresh = Study(study.base, replace(study.setup, periods={}))
    for each in (carry_over(study, with_rows(study.base, slice(None)))[0], afresh):
        assert numbers(each, "Component 1") == pytest.approx(numbers(study, "Component 1"))


def two_clouds(small, large):
    """The rows of a cloud do not depend on how many the other has."""
    near = np.random.default_rng(0).normal(0, 1, (small, 2))
    far = np.random.default_rng(1).normal(12, 1, (large, 2))
    a, b = np.vstack([near, far]).T
    return Table.from_arrays("test", {"a": a, "b": b})


def named_groups():
    study = Study.begin(two_clouds(80, 40)).changed(features=MapChoices(columns=("a", "b")))
    study = with_columns(Session(study), "groups")
    assert texts(study, "Map group")[-1] == "Group 2"
    return editing.merge(study, "Map group", ["Group 2"], "Far")


def test_a_named_group_keeps_its_rows_when_it_becomes_the_largest():
    carried, lost = carry_over(named_groups(), two_clouds(80, 160))
    assert (texts(carried, "Map group"), lost) == (["Group 2"] * 80 + ["Far"] * 160, [])


def test_a_named_group_that_cannot_be_found_names_no_other():
    other = Table.from_arrays("test", {c.name: c.values + 1 for c in two_clouds(40, 80).columns})
    carried, lost = carry_over(named_groups(), other, other_data=True)
    assert "Far" not in texts(carried, "Map group")
    assert "Group 2 (no longer found)" in lost[0]


def test_corrections_do_not_pile_up_the_columns_of_findings(monkeypatch):
    monkeypatch.setattr(deriving, "_CACHED_FINDING_CELLS", 500)
    study = Study.begin(two_clouds(80, 40)).changed(features=MapChoices(columns=("a", "b")))
    study, made = with_columns(Session(study), "components"), []
    for row in range(10):
        study = editing.correct(study, "a", row, "1")
        made.append(weakref.ref(study.table.column("Component 1").values))
    assert sum(each() is not None for each in made) <= 3


# Files


@pytest.fixture
def plates(tmp_path):
    (folder := tmp_path / "monday").mkdir()
    for plate in (1, 2):
        write_csv(folder / f"plate{plate}.csv", f"x,y\n{plate}.5,1\n{plate}.7,2\n9,9\n")
    return folder


def stacked(source):
    return Study.begin(read_stack(source, ImportOptions()), source)


def test_an_excluded_file_stays_out_when_files_gain_their_folder(plates, tmp_path):
    study = edits.add_filter(untick(stacked(plates), 2), Categories("File", ("plate2.csv",), False))
    (tmp_path / "friday").mkdir()
    # It comes first, and has the name and some of the rows of the excluded file.
    source = write_csv(tmp_path / "friday/plate2.csv", "x,y\n2.5,1\n9,9\n"), plates
    carried, lost = carry_over(study, read_stack(source, ImportOptions()), source=source)
    assert kept(carried, "File") == ["friday/plate2.csv"] * 2 + ["monday/plate1.csv"] * 2
    assert (lost, carried.source) == ([], source)


def test_the_cleaned_table_in_the_open_folder_is_not_read_as_data(plates):
    session = Session(study := stacked(plates))
    writer = outputs.csv_writer(session, cleaned_table(session))
    outputs.write_file(session, plates / "cleaned.csv", writer)
    again = read_stack(plates, ImportOptions())
    assert again.rows == 6
    assert "cleaned.csv was left out" in again.notices[0].text
    unrecognisable = editing.merge(study, "File", ["plate1.csv", "plate2.csv"], "control")
    for refusing, folder in ((unrecognisable, plates), (stacked(plates.parent), plates.parent)):
        with pytest.raises(UserError, match="would be read as data"):
            refusing.protect_source(folder / "export.csv")


def test_files_that_share_no_column_are_stacked_on_request(plates):
    first, other = plates / "plate1.csv", write_csv(plates / "birds.csv", "wing\n3\n4\n5\n6\n")
    study = untick(Study.begin(read_table(first), first), 2)
    (notice,) = read_stack((first, other), ImportOptions()).notices
    carried, lost = carry_over(
        study, read_stack((first, other), notice.undo), source=(first, other)
    )
    assert (kept(carried, "x"), lost) == (["1.5", "1.7", "", "", "", ""], [])
    assert kept(carried, "wing")[2:] == ["3", "4", "5", "6"]


# Cells, formulas and figures


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [(["lap", "4:13", "3:58", "4:40"], 255), (["finish", "4:13:58", "3:58:02", "4:40:11"], 15_300)],
)
def test_a_typed_time_is_read_like_the_others_of_its_column(cells, seconds):
    study, name = Study.begin(pasted(*cells)), cells[0]
    assert numbers(editing.correct(study, name, 0, "4:15"), name)[0] == seconds
    fast = editing.compute(study, "fast", f'{name} < "4:15"')
    assert texts(fast, "fast") == ["yes", "yes", "no"]


def test_means_skip_unticked_rows_but_not_filtered_ones():
    study = study_of(x=[4.0, 5000, 5, 6, 9], kind=list("aaabb")).changed(column="x")
    study = editing.compute(study, "z", "(x - mean(x)) / sd(x)")
    study = editing.compute(study, "centred", "x - groupmean(x, kind)")
    study = edits.add_filter(untick(study, 1), Condition("z", "<", 1))
    others = np.array([4.0, 5, 6, 9])
    assert numbers(study, "z")[[0, 2, 3, 4]] == pytest.approx((others - 6) / others.std(ddof=1))
    assert numbers(study, "centred")[[0, 2]].tolist() == [-0.5, 0.5]
    assert numbers(edits.tick_rows(study, np.array([1]), True), "z")[1] < 2


def test_a_tick_remakes_no_table_that_does_not_rest_on_it():
    study = editing.compute(sexes(), "larger", "max(mass, 3)")
    assert untick(study, 0).table is study.table


def test_a_figure_keeps_its_edits_when_zeta_fixes_an_automatic_ratio_scale():
    study = study_of(x=np.random.default_rng(0).lognormal(0, 2, 200))
    own = FigureEdits(size=(90, 60), title="Lead")
    study = edits.edit_figure(study, HISTOGRAM.slot(study.setup), own)
    assert Session(study).analysis().result.log10
    moved = edits.set_zeta(edits.set_log10(study, True), 0.2)
    assert HISTOGRAM.edits(editing.rename(moved, "x", "lead").setup) == own
