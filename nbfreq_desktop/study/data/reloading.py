"""Carrying a study's steps and settings over to a fresh reading of its data."""

from dataclasses import replace

import msgspec
import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.identity import same_rows
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.references import without_broken_steps, without_stale
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import with_each_setup
from nbfreq_desktop.study.setup import steps
from nbfreq_desktop.study.setup.filters import Condition, Filter, LeftOut
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.formats.signal_tables import holds_signals


def carry_over(study: Study, base: Table, progress: Progress = silent) -> tuple[Study, list[str]]:
    """The study on the new reading, and a sentence for each thing that could not be kept."""
    move = _Move(study, base)
    filters = move.filters(study.setup.filters, told=True)
    carried = replace(study, base=move.base).changed(steps=move.carried_steps(), filters=filters)
    carried = with_each_setup(carried, lambda own: replace(own, filters=move.filters(own.filters)))
    carried, broken = without_broken_steps(carried, progress)
    old, new = ({c.name: c.kind for c in each.table.columns} for each in (study, carried))
    for each in filters:
        if not isinstance(each, LeftOut) and (
            each.column not in new
            or (isinstance(each, Condition) and new[each.column] != old[each.column])
        ):
            move.lost.append(
                f"The filter “{each.describe(study.table)}” no longer fits and is off."
            )
            carried = carried.changed(filters=tuple(f for f in carried.setup.filters if f != each))
    if (features := study.setup.features) is not None:
        carried = carried.changed(features=_with_new_signals(features, study.table, carried.table))
    carried, stale = without_stale(carried)
    return carried, move.lost + broken + stale


class _Move:
    """Takes whatever names a row to where that row is now."""

    def __init__(self, study: Study, base: Table) -> None:
        self._study, self.base = study, base
        self.lost: list[str] = []
        self._found: np.ndarray | None = None
        self._in_file = {
            step.column: step.in_file
            for step in study.setup.steps
            if isinstance(step, steps.Rename)
        }
        self._keep_old_columns()

    @property
    def _rows(self) -> np.ndarray:
        if self._found is None:
            label = self._study.setup.label
            self._found = same_rows(
                self._study.base, self.base, label and self._in_file.get(label, label)
            )
        return self._found

    def _keep_old_columns(self) -> None:
        """Those that version 1 made hold only for as long as the data are what they were."""
        old, kept = self._study.base, self._study.setup.steps
        names = {self._in_file.get(s.column, s.column) for s in kept if isinstance(s, steps.Kept)}
        read = [column for column in old.columns if column.name not in names]
        same = len(read) == len(self.base.columns)
        if names and same and all(map(_same_cells, read, self.base.columns)):
            self.base = self.base.with_columns(old.column(name) for name in sorted(names))

    def filters(self, filters: tuple[Filter, ...], told: bool = False) -> tuple[Filter, ...]:
        moved = []
        for each in filters:
            if isinstance(each, LeftOut):
                places = self._rows[each.rows(self._study.base)]
                if told and (places < 0).any():
                    self.lost.append(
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
                if why := self._why_not(step):
                    said = step.describe(self._study.table)
                    self.lost.append(f"The correction ({said}) is off, since {why}.")
                    continue
                step = msgspec.structs.replace(step, row=int(self._rows[step.row]))
            elif isinstance(step, steps.Finding):
                step = msgspec.structs.replace(step, filters=self.filters(step.filters))
            moved.append(step)
        return tuple(moved)

    def _why_not(self, step: steps.Correction) -> str:
        """A cell that has changed in the file is newer than its correction."""
        name, row = self._in_file.get(step.column, step.column), self._rows[step.row]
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
    """Longer series or larger pictures bring columns of their own."""
    if holds_signals(table) and choices.kind == (new := guess_choices(table)).kind:
        before = guess_choices(old)
        if choices.columns == before.columns and before.columns != new.columns:
            return replace(choices, columns=new.columns, channels=new.channels, width=new.width)
    return choices
