"""Whatever is edited, undone and redone, the file gives it back and the cache tells the truth.

Two laws hold besides. A rename changes no number. A reload of the same rows, in any order and with
any numbering, changes no result and moves no edit.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from nbfreq_desktop.engine import PRESETS, AnalysisError, Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits, pinning
from nbfreq_desktop.study.data import editing, row_edits
from nbfreq_desktop.study.data.following import side_effects
from nbfreq_desktop.study.data.query import kept_rows
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.data.series import row_labels, rows_called
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.filters import Categories, Condition, Contains
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.steps import TYPE_NAMES
from nbfreq_desktop.study.setup.weighting import WEIGHT_KINDS
from nbfreq_desktop.study.storage.encoding import to_json
from nbfreq_desktop.study.storage.file import open_study, save_study
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.tables import Table
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.report.pins import pin_figure
from nbfreq_desktop.topics.saved_values import figures_to_record
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from nbfreq_desktop.topics.shape.record import record
from tests.helpers import study_of

ROWS = 36
NUMBERS = st.sampled_from(["mass", "dose"])
ANY_FLOAT = st.floats() | st.floats(0, 60) | st.floats(0, 60).map(np.float64)
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=4)
COLUMNS = st.sampled_from(["mass", "dose", "site", "name", "made", "kg"])
CELLS = st.sampled_from(["", "41", "7,5", "<3", "NA", "B", "1-2"])
FORMULAS = st.sampled_from(
    [
        *("mass / dose", "made * 2", "1 / (mass - 50)", 'if(site = "A", mass, dose)'),
        *("more & site", "mass - groupmean(mass, site)", "dose / sd(dose)"),
    ]
)
FILTERS = (
    st.builds(Condition, NUMBERS, st.sampled_from("<≥≠"), ANY_FLOAT)
    | st.builds(Contains, st.just("name"), ANY_TEXT, st.booleans())
    | st.builds(Categories, st.just("site"), st.just(("A",)), st.booleans())
)


def simulated():
    random = np.random.default_rng(0)
    return study_of(
        no=np.arange(1, ROWS + 1),
        name=[f"case {row}" for row in range(ROWS)],
        mass=np.append(random.normal(50, 5, ROWS - 2).round(), [99, 99]),
        dose=random.lognormal(2, 1, ROWS),
        site=list("ABC") * (ROWS // 3),
    )


def results(session):
    try:
        found = [record(session.analysis())]
        if is_compared(session.study):
            found += [record(each) for each in compare(session).analyses]
    except (UserError, AnalysisError) as refusal:
        return str(refusal)
    return to_json(found)


def every_number(study):
    """The headline values of the study and of each pin, in order and without their names."""
    pinned = (pinning.as_pinned(study, each) for each in pinning.setups_of(study))
    sessions = map(Session(study).on, pinned)
    found = [each for session in sessions for each in figures_to_record(session).values()]
    return np.array([value for each in found for value in each.values()], float)


def edits_by_row(study):
    """For the study and each pin, which rows are kept and which are followed."""
    found = []
    for setup in pinning.setups_of(study):
        pinned = pinning.as_pinned(study, setup)
        with suppress(UserError):
            kept = kept_rows(pinned)
            found.append(np.ones(ROWS, bool) if kept is None else kept)
            found.append(
                np.isin(range(ROWS), rows_called(pinned.table, setup.label, setup.followed))
            )
    return np.array(found).reshape(-1, ROWS)


def assert_same_results(before, after, order=slice(None)):
    """`order` gives the old row of each new one."""
    if after is before:  # the edit was refused
        return
    assert every_number(after) == pytest.approx(every_number(before), nan_ok=True)
    assert np.array_equal(edits_by_row(after), edits_by_row(before)[:, order])
    for old, new in zip(before.table.columns[1:], after.table.columns[1:], strict=True):
        assert new.numbers("limit") == pytest.approx(old.numbers("limit")[order], nan_ok=True)


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.history = History(simulated())
        self.session = Session(self.history.study)
        self.folder = TemporaryDirectory()
        #: What undo and redo must give, kept apart from `History`.
        self.past, self.future = [], []
        self.checked = None

    @initialize(label=st.sampled_from([None, "no", "name"]), well_used=st.booleans())
    def begin(self, label, well_used):
        """Few random edits would leave the laws little to hold on to."""
        self.edit(self.study.changed(column="mass", label=label))
        if well_used:
            self.follow(3)
            self.tick(5, False)
            self.correct("mass", 7, "41")
            self.add_filter(Categories("site", ("C",), False))
            self.compute("made", 'if(site = "A", mass, dose)', False)
            self.compare_by("site", False)
            self.choose_control("B", ("B", "A"))
            self.pin()

    def teardown(self):
        self.folder.cleanup()

    @property
    def study(self):
        return self.history.study

    def edit(self, study):
        before = self.study
        try:
            if without_stale(study)[1]:  # the window offers only the columns that there are
                return
            study = without_stale(study)[0]
            if self.history.record("edit", study):
                self.past, self.future = [*self.past, before], []
        except UserError:
            assert self.study is before

    @rule(name=NUMBERS)
    def choose_column(self, name):
        self.edit(edits.choose_column(self.study, name))

    @rule(on=st.booleans())
    def change_scale(self, on):
        self.edit(edits.set_log10(self.study, on))

    @rule(preset=st.sampled_from(PRESETS))
    def choose_preset(self, preset):
        self.edit(edits.choose_preset(self.study, preset))

    @rule(zeta=st.none() | st.floats(0.05, 9).map(np.float32))
    def set_zeta(self, zeta):
        self.edit(self.study.changed_part(Settings, zeta=zeta))

    @rule(new=FILTERS)
    def add_filter(self, new):
        self.edit(edits.add_filter(self.study, new))

    @rule()
    def remove_filter(self):
        self.edit(edits.remove_filter(self.study, 0))

    @rule(row=st.integers(0, ROWS - 1), ticked=st.booleans())
    def tick(self, row, ticked):
        self.edit(edits.tick_rows(self.study, np.array([row]), ticked))

    @rule(codes=st.lists(st.sampled_from([50.0, np.float64(99)]), max_size=2))
    def set_missing_codes(self, codes):
        self.attempt(editing.set_missing_codes, "mass", codes)

    @rule(by=st.sampled_from([None, "site"]), shared=st.booleans())
    def compare_by(self, by, shared):
        study = edits.compare_by(self.study, by)
        self.edit(edits.share_zeta(study, None) if shared else study)

    @rule(group=st.sampled_from("AB"))
    def open_group(self, group):
        self.edit(edits.open_series(edits.compare_by(self.study, "site"), group, None))

    @rule(low=ANY_FLOAT, side=ANY_FLOAT, title=ANY_TEXT)
    def edit_figure(self, low, side, title):
        own = FigureEdits(size=(side, 60), title=title, x_limits=(low, None))
        self.edit(edits.edit_figure(self.study, "histogram", own))

    def attempt(self, edit, *arguments):
        """`edit` may be refused, as when its column has been renamed, retyped or removed."""
        with suppress(UserError):
            self.edit(edit(self.study, *arguments))

    @rule(name=COLUMNS, row=st.integers(0, ROWS - 1), text=CELLS)
    def correct(self, name, row, text):
        self.attempt(editing.correct, name, row, text)

    @rule(old=COLUMNS, new=COLUMNS | ANY_TEXT)
    def renaming_a_column_changes_no_number(self, old, new):
        before = self.study
        self.attempt(editing.rename, old, new)
        assert_same_results(before, self.study)

    @rule(place=st.integers(0, 2), new=st.sampled_from(["Z", "0", "control", "(empty)", 'a "b"']))
    def renaming_a_category_changes_no_number(self, place, new):
        before, site = self.study, self.study.table.columns[4]
        names = site.groups()[1]
        if names and new not in names:
            self.attempt(editing.merge, site.name, [names[place % len(names)]], new)
            assert side_effects(before, self.study) == []
            assert_same_results(before, self.study)

    @rule(row=st.integers(0, ROWS - 1))
    def follow(self, row):
        labels = row_labels(self.study.table, self.study.setup.label, np.array([row]))
        self.edit(self.study.changed(followed=tuple(labels)))

    @rule(control=st.sampled_from([None, "B"]), order=st.sampled_from([(), ("C", "A")]))
    def choose_control(self, control, order):
        self.edit(self.study.changed_part(CompareOptions, reference=control, order=order))

    @rule()
    def pin(self):
        if not self.study.setup.report.items:
            self.edit(
                pinning.add_items(self.study, Item((pin_figure(Session(self.study), HISTOGRAM),)))
            )

    @rule(name=COLUMNS, unit=ANY_TEXT)
    def set_unit(self, name, unit):
        self.attempt(editing.set_unit, name, unit)

    @rule(name=COLUMNS, to=st.sampled_from(list(TYPE_NAMES)))
    def retype(self, name, to):
        self.attempt(editing.retype, name, to)

    @rule(into=st.sampled_from(["A", "Z", ""]))
    def merge(self, into):
        self.attempt(editing.merge, "site", ["A", "B"], into)

    @rule(name=st.sampled_from(["made", "more"]), formula=FORMULAS, again=st.booleans())
    def compute(self, name, formula, again):
        instead_of = name if again and editing.step_that_makes(self.study, name) else None
        self.attempt(editing.compute, name, formula, instead_of)
        self.choose_column(name)

    @rule()
    def add_peak_column(self):
        self.attempt(editing.add_peak_column)

    @rule()
    def add_population_columns(self):
        self.attempt(editing.add_population_columns, 2)

    @rule(event=st.sampled_from([None, "site"]))
    def censor(self, event):
        self.attempt(row_edits.set_events, "mass", event, "A")

    @rule(subject=st.sampled_from([None, (), ("site",)]), time=st.sampled_from([None, ("dose",)]))
    def say_what_the_rows_are(self, subject, time):
        self.edit(self.study.changed(rows=RowOptions(subject, time)))

    @rule(statistic=st.sampled_from([None, "ranks", "share", "median"]))
    def choose_statistic(self, statistic):
        self.edit(self.study.changed_part(CompareOptions, statistic=statistic))

    @rule(place=st.integers(0, 9))
    def remove_step(self, place):
        if steps := self.study.setup.steps:
            self.attempt(editing.remove_step, place % len(steps))

    @rule(name=st.none() | NUMBERS, kind=st.sampled_from(list(WEIGHT_KINDS)))
    def weigh(self, name, kind):
        self.edit(edits.weigh_by(self.study, name, kind))

    @rule(period=st.sampled_from([None, 24.0]))
    def go_round(self, period):
        self.edit(edits.set_period(self.study, "dose", period))

    @rule(seed=st.integers(0, 9), first=st.sampled_from([None, 0, 1, 101]))
    def reloading_the_same_rows_changes_nothing(self, seed, first):
        study, order = self.study, np.random.default_rng(seed).permutation(ROWS)
        cells = {c.name: (c.words if c.values is None else c.values) for c in study.base.columns}
        cells = {name: each[order] for name, each in cells.items()}
        if first is not None:
            cells["no"] = first + np.arange(ROWS)
        carried, lost = carry_over(study, Table.from_arrays("test", cells))
        assert not lost
        for before, after in zip(study.table.columns[1:], carried.table.columns[1:], strict=True):
            assert (before.made and before.kind == "number") or before.texts(
                order
            ).tolist() == after.texts().tolist()
        assert_same_results(study, carried, order)
        self.edit(carried)

    @rule()
    def undo(self):
        self.step(self.history.undo, self.past, self.future)

    @rule()
    def redo(self):
        self.step(self.history.redo, self.future, self.past)

    def step(self, move, source, target):
        expected = self.study
        if source:
            target.append(expected)
            expected = source.pop()
        move()
        assert self.study is expected

    @invariant()
    def the_cache_and_the_file_agree_with_a_fresh_start(self):
        if self.study is self.checked:
            return
        self.checked, self.session = self.study, self.session.on(self.study)
        fresh = results(Session(Study(self.study.base, self.study.setup)))
        assert results(self.session) == fresh
        save_study(self.study, path := Path(self.folder.name) / "a.nbfreq")
        opened = open_study(path)
        assert (opened.study.setup, opened.notices) == (self.study.setup, [])
        assert results(Session(opened.study)) == fresh


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=25, stateful_step_count=16)


def test_an_edit_that_could_not_be_saved_is_refused():
    history = History(study := simulated())
    with pytest.raises(UserError, match="cannot be kept"):
        history.record("edit", edits.add_filter(study, Condition("mass", "<", float("inf"))))
    with pytest.raises(UserError, match="cannot be kept"):
        history.record("edit", replace(study, setup=replace(study.setup, followed=("\udcff",))))
    assert history.study is study
