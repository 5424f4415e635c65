"""Carrying a study's steps and settings over to a fresh reading of its data."""

from dataclasses import replace

import msgspec
import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.identity import match_rows
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.references import without_broken_steps, without_stale
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import in_every_pin
from nbfreq_desktop.study.setup import steps
from nbfreq_desktop.study.setup.filters import Condition, Filter, LeftOut
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.formats.signal_tables import holds_signals


def carry_over(study: Study, base: Table, progress: Progress = silent) -> tuple[Study, list[str]]:
    """Moves a study to a new reading, `base`. Returns it, and a sentence for each thing lost."""
    matcher = _RowMatcher(study, base)
    filters = matcher.filters(study.setup.filters, report=True)
    carried = replace(study, base=matcher.base).changed(
        steps=matcher.carried_steps(), filters=filters
    )
    carried = in_every_pin(
        carried,
        lambda setup_of_pin: replace(setup_of_pin, filters=matcher.filters(setup_of_pin.filters)),
    )
    carried, broken = without_broken_steps(carried, progress)
    old, new = ({c.name: c.kind for c in each.table.columns} for each in (study, carried))
    for each in filters:
        if not isinstance(each, LeftOut) and (
            each.column not in new
            or (isinstance(each, Condition) and new[each.column] != old[each.column])
        ):
            matcher.messages.append(
                f"The filter “{each.describe(study.table)}” no longer fits and is off."
            )
            carried = carried.changed(filters=tuple(f for f in carried.setup.filters if f != each))
    if (features := study.setup.features) is not None:
        carried = carried.changed(features=_with_new_signals(features, study.table, carried.table))
    carried, stale = without_stale(carried)
    return carried, matcher.messages + broken + stale


class _RowMatcher:
    """Updates the steps and filters that refer to rows, to match those rows in a new reading."""

    def __init__(self, study: Study, base: Table) -> None:
        self._study, self.base = study, base
        self.messages: list[str] = []
        self._new_rows: np.ndarray | None = None
        self._name_in_file = {
            step.column: step.in_file
            for step in study.setup.steps
            if isinstance(step, steps.Rename)
        }
        self._copy_format_1_columns()

    @property
    def _rows(self) -> np.ndarray:
        """The new index of each old row, or -1 where it is gone. Computed on first use."""
        if self._new_rows is None:
            label = self._study.setup.label
            self._new_rows = match_rows(
                self._study.base, self.base, label and self._name_in_file.get(label, label)
            )
        return self._new_rows

    def _copy_format_1_columns(self) -> None:
        """Copies the columns that a format 1 study made, if the data are unchanged."""
        old, all_steps = self._study.base, self._study.setup.steps
        names = {
            self._name_in_file.get(s.column, s.column)
            for s in all_steps
            if isinstance(s, steps.StoredColumn)
        }
        read = [column for column in old.columns if column.name not in names]
        same = len(read) == len(self.base.columns)
        if names and same and all(map(_same_cells, read, self.base.columns)):
            self.base = self.base.with_columns(old.column(name) for name in sorted(names))

    def filters(self, filters: tuple[Filter, ...], report: bool = False) -> tuple[Filter, ...]:
        """The filters with their rows updated. With `report`, rows that are gone are reported."""
        moved = []
        for each in filters:
            if isinstance(each, LeftOut):
                places = self._rows[each.rows(self._study.base)]
                if report and (places < 0).any():
                    self.messages.append(
                        f"“{each.describe(self._study.table)}” now matches "
                        f"{(places >= 0).sum():,} in the file; check the ticks."
                    )
                if (places < 0).all():
                    continue
                rows = np.zeros(self.base.rows, bool)
                rows[places[places >= 0]] = True
                each = LeftOut.of(rows, each.outliers_of)
            moved.append(each)
        return tuple(moved)

    def carried_steps(self) -> tuple[steps.Step, ...]:
        moved = []
        for step in self._study.setup.steps:
            if isinstance(step, steps.Correction):
                if why := self._reason_to_drop(step):
                    description = step.describe(self._study.table)
                    self.messages.append(f"The correction ({description}) is off, since {why}.")
                    continue
                step = msgspec.structs.replace(step, row=int(self._rows[step.row]))
            elif isinstance(step, steps.Finding):
                basis = replace(step.basis, filters=self.filters(step.basis.filters))
                step = msgspec.structs.replace(step, basis=basis)
            moved.append(step)
        return tuple(moved)

    def _reason_to_drop(self, step: steps.Correction) -> str:
        """Why a correction no longer applies, or "". A change in the file overrides it."""
        name, row = self._name_in_file.get(step.column, step.column), self._rows[step.row]
        if row < 0 or name not in {column.name for column in self.base.columns}:
            return "that cell is no longer in the file"
        now = self.base.column(name).texts([row])[0]
        same = now == self._study.base.column(name).texts([step.row])[0]
        return "" if same else f"the file now has “{now}” there"


def _same_cells(one: Column, other: Column) -> bool:
    if (one.name, one.kind, len(one)) != (other.name, other.kind, len(other)):
        return False
    if one.kind == "text":
        return np.array_equal(one.texts(), other.texts())
    return np.array_equal(one.numbers("limit"), other.numbers("limit"), equal_nan=True)


def _with_new_signals(choices: MapChoices, old: Table, table: Table) -> MapChoices:
    """Updates the Map's guessed columns, since longer series or larger pictures have more."""
    if holds_signals(table) and choices.kind == (new := guess_choices(table)).kind:
        before = guess_choices(old)
        if choices.columns == before.columns and before.columns != new.columns:
            return replace(choices, columns=new.columns, channels=new.channels, width=new.width)
    return choices
