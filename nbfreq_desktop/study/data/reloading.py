"""Carrying a study's steps and settings over to a fresh reading of its data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nbfreq_desktop.files import replace_surrogates
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.categories import (
    gone,
    named_categories,
    successors_by_rows,
    unfound,
    with_categories,
)
from nbfreq_desktop.study.data.following import with_categories_followed, with_row_labels_followed
from nbfreq_desktop.study.data.guesses import ALL_GUESSES, GROUP_ORDER, keeping_guesses
from nbfreq_desktop.study.data.identity import RowMatch, file_column, match_rows
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.references import without_broken_steps, without_stale
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import Reference, names_in, renamed, rewritten
from nbfreq_desktop.study.model import Source, Study
from nbfreq_desktop.study.pinning import in_every_pin
from nbfreq_desktop.study.setup import steps
from nbfreq_desktop.study.setup.filters import Condition, LeftOut, unticked_rows
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.formats.signal_tables import holds_signals
from nbfreq_desktop.tables.stacking import data_files
from nbfreq_desktop.wording import count, quoted_names


def carry_over(
    study: Study,
    base: Table,
    progress: Progress = silent,
    source: Source | None = None,
    other_data: bool = False,
) -> tuple[Study, list[str]]:
    """Moves a study to a new reading. Returns it, and a sentence for each thing that was lost.

    Parameters
    ----------
    study
        The study with its old reading.
    base
        The new reading.
    progress
        Told how far a long step has come.
    source
        Where `base` was read from, if not from the study's own source.
    other_data
        Whether it is another file, so that edits of single rows may not apply to it.
    """
    study = study if other_data else _respelled(study, base)
    fresh = replace(study, base=base, source=source or study.source)
    files, label = _present_file_names(study, fresh), study.setup.label
    match = match_rows(study.base, base, label and _name_in_file(study, label), files, other_data)
    lost: list[str] = []

    def carry(old: Study) -> Study:
        carried, messages = _carried(old, replace(fresh, setup=old.setup), match, files, progress)
        lost.extend(messages)
        return carried

    # New rows or columns, such as one that names the subject, are reason to guess afresh.
    old_kinds, kinds = ({c.name: c.kind for c in each.columns} for each in (study.base, base))
    unchanged = match.same_rows and old_kinds == kinds
    carried = keeping_guesses(study, carry, ALL_GUESSES if unchanged else [GROUP_ORDER])
    if other_data:
        carried = carried.changed(gallery=None)  # only the simulated table has known densities
        if ranges := base.requested.ranges:
            lost.append(f"As before, only the cells {', '.join(ranges)} were read.")
    return carried, [*unfound(study, carried), *lost]


def _carried(
    study: Study, carried: Study, match: RowMatch, files: dict[str, str], progress: Progress
) -> tuple[Study, list[str]]:
    """Updates `carried`, which has the new reading and still the setup of `study`."""
    carried, dropped = _with_rows_followed(study, carried, match)
    carried = _with_files_followed(study, carried, files)
    match = replace(match, renumbered=tuple(_present_name(study, n) for n in match.renumbered))
    carried, renumbered = _with_numbers_followed(study, carried, match)
    if match.same_rows and not dropped:
        _hand_on_findings(study, carried, match)
    carried = with_categories_followed(study, carried, progress, match)
    carried, broken = without_broken_steps(carried, progress)
    carried, unfitting = _without_unfitting_filters(study, carried)
    if (features := carried.setup.features) is not None:
        carried = carried.changed(features=_with_new_signals(features, study.table, carried.table))
    carried, unnamed = with_row_labels_followed(study, carried, match)
    carried, stale = without_stale(carried)
    lost = [*broken, *unfitting, *stale, *renumbered]
    if unnamed:
        lost.append(f"The plots no longer name {quoted_names(unnamed)}, which cannot be found.")
    return carried, lost + dropped


def _respelled(study: Study, base: Table) -> Study:
    """The study with its columns named as in `base`, if only the encoding was chosen anew."""
    old, encoding = study.base, base.requested.encoding
    is_same_table = (old.rows, len(old.columns)) == (base.rows, len(base.columns))
    if not is_same_table or encoding in (old.requested.encoding, old.options.encoding):
        return study
    pairs = zip(old.columns, base.columns, strict=True)
    names = {was.name: now.name for was, now in pairs if not was.name.isascii()}
    names = {was: now for was, now in names.items() if _present_name(study, was) == was != now}
    if not names or not {*names.values()}.isdisjoint(each.name for each in study.table.columns):
        return study
    setup = study.setup
    for was, now in names.items():
        setup = renamed(setup, was, now)
    columns = tuple(replace(each, name=names.get(each.name, each.name)) for each in old.columns)
    return replace(study, base=replace(old, columns=columns), setup=setup)


def _name_in_file(study: Study, name: str) -> str:
    renames = (step for step in study.setup.steps if isinstance(step, steps.Rename))
    return next((step.in_file for step in renames if step.column == name), name)


def _present_name(study: Study, in_file: str) -> str:
    renames = (step for step in study.setup.steps if isinstance(step, steps.Rename))
    return next((step.column for step in renames if step.in_file == in_file), in_file)


# Files


def _paths_by_name(study: Study) -> dict[str, Path]:
    """The path of each of a study's files. A stacked file is called by the end of its path."""
    paths = [p.absolute() for s in study.paths for p in (data_files(s) if s.is_dir() else [s])]
    if not study.base.files:
        return {study.base.name: paths[0]} if len(paths) == 1 else {}
    by_ending: dict[str, set[Path]] = {}
    for path in paths:
        for start in range(len(path.parts)):
            by_ending.setdefault(replace_surrogates("/".join(path.parts[start:])), set()).add(path)
    found = {each.name: by_ending.get(each.name, set()) for each in study.base.files}
    return {name: min(alike) for name, alike in found.items() if len(alike) == 1}


def _present_file_names(study: Study, carried: Study) -> dict[str, str]:
    """What each old file is called in the new stack, where it may have gained its folder."""
    if not carried.base.files:
        return {}
    names = {path: name for name, path in _paths_by_name(carried).items()}
    same_name = {each.name: each.name for each in study.base.files}
    return same_name | {old: names[p] for old, p in _paths_by_name(study).items() if p in names}


def _with_files_followed(study: Study, carried: Study, files: dict[str, str]) -> Study:
    old, new = file_column(study.base), file_column(carried.base)
    if old is None or new is None:
        return carried
    name = _present_name(study, old.name)
    moved = {before: (now,) for before, now in files.items() if before != now}
    carried = with_categories(carried, study.table, name, moved, in_merges=True)
    if old.name == new.name:
        return carried
    # An added file has a column of that name, so the stack has given its own another.
    if name == old.name:
        return replace(carried, setup=renamed(carried.setup, old.name, new.name))
    rename, instead = steps.Rename(name, old.name), steps.Rename(name, new.name)
    return carried.changed(steps=tuple(instead if s == rename else s for s in carried.setup.steps))


# Rows


def _with_rows_followed(study: Study, carried: Study, match: RowMatch) -> tuple[Study, list[str]]:
    """Moves each reference to a row. Returns the study, and a sentence for each that is lost."""
    messages, kept = [], []
    for each in study.setup.filters:
        if isinstance(each, LeftOut) and (match.rows[rows := each.rows(study.base)] < 0).any():
            messages.append(
                f"“{each.describe(study.table)}” now matches {match.mask(rows).sum():,} in the "
                "file; check the ticks."
            )
    for step in study.setup.steps:
        if isinstance(step, steps.Correction) and (why := _why_off(step, study, carried, match)):
            messages.append(f"The correction ({step.describe(study.table)}) is off, since {why}.")
        else:
            kept.append(step)
    if messages and (match.rows < 0).all() and (match.twins < 0).all():
        unticked = int(unticked_rows(study.setup.filters, study.base).sum())
        counts = {"unticked row": unticked, "correction": len(study.setup.steps) - len(kept)}
        left = " and ".join(count(number, noun) for noun, number in counts.items() if number)
        messages = [f"These are other rows, so the study goes on without its {left}."]

    def moved(reference: Reference) -> Any:
        if reference.refers.to == "rows":
            return LeftOut.of(match.mask(LeftOut(reference.value).rows(study.base))).bits
        if reference.refers.to == "row":
            return int(match.rows[reference.value])
        return reference.value

    def without_empty(setup: Setup) -> Setup:
        filters = (f for f in setup.filters if not isinstance(f, LeftOut) or any(f.bits))
        return replace(setup, filters=tuple(filters))

    setup = without_empty(rewritten(replace(study.setup, steps=tuple(kept)), moved))
    return in_every_pin(replace(carried, setup=setup), without_empty), messages


def _why_off(step: steps.Correction, study: Study, carried: Study, match: RowMatch) -> str:
    """Why a correction no longer applies, or "". A change in the file overrides it."""
    name, row = _name_in_file(study, step.column), match.rows[step.row]
    if match.twins[step.row] >= 0:
        return "one of several equal rows has gone, and it may be that one"
    if row < 0 or name not in {column.name for column in carried.base.columns}:
        return "that cell is no longer in the file"
    now = carried.base.column(name).texts([row])[0]
    same = now == study.base.column(name).texts([step.row])[0]
    return "" if same else f"the file now has “{now}” there"


def _with_numbers_followed(
    study: Study, carried: Study, match: RowMatch
) -> tuple[Study, list[str]]:
    """Keeps a running number that a setting names with its row. Tells of what cannot follow."""
    messages, named, setup = [], named_categories(study), study.setup
    for name in match.renumbered:
        old, new = (each.base.column(_name_in_file(study, name)) for each in (study, carried))
        moved = successors_by_rows(old, new, match.rows)
        if name in named and len(old.groups()[1]) == len(old):
            lost = {n: (gone(n),) for n in named[name] - set(old.texts(match.rows >= 0))}
            carried = with_categories(carried, study.table, name, {**moved, **lost}, in_merges=True)
        ranges = (f for f in setup.filters if isinstance(f, Condition) and f.column == name)
        uses = [f"the filter “{each.describe(study.table)}”" for each in ranges]
        if name in (setup.rows.time or ()):
            numbers = new.numbers()[match.rows[match.rows >= 0]]
            in_old_order = numbers[np.argsort(old.numbers()[match.rows >= 0])]
            uses += ["the time, under Rows"] if (np.diff(in_old_order) < 0).any() else []
        if moved and uses:
            messages.append(f"The rows have new numbers in “{name}”; check {' and '.join(uses)}.")
    return carried, messages


# Results and settings


def _hand_on_findings(study: Study, carried: Study, match: RowMatch) -> None:
    """Gives a reading of the same rows the columns that were found, which need not be run again."""
    old_rows, setup = np.argsort(match.rows), study.setup
    in_order = bool((np.diff(old_rows) > 0).all())
    reordered = [
        step
        for step in setup.steps
        if isinstance(step, steps.FromFeatures) and step.choices.reads_row_order and not in_order
    ]
    changed = {*match.renumbered, *(name for step in reordered for name in step.makes)}
    for old in study.base.columns:
        new = next((c for c in carried.base.columns if c.name == old.name), None)
        if new is None or (old.kind, old.missing_codes) != (new.kind, new.missing_codes):
            changed.add(_present_name(study, old.name))
    columns: dict[str, Column] = {}
    for column in study.deriver.findings(setup):
        if changed.isdisjoint(names_in(tuple(steps_behind(setup.steps, [column.name])))):
            columns[column.name] = replace(
                column,
                values=None if column.values is None else column.values[old_rows],
                words=None if column.words is None else column.words[old_rows],
                states=None if column.states is None else column.states[old_rows],
            )
    carried.deriver.remember(carried.setup, columns)


def _without_unfitting_filters(study: Study, carried: Study) -> tuple[Study, list[str]]:
    """Drops the filters whose column is gone, or now holds another kind of value."""
    old, new = ({c.name: c.kind for c in each.table.columns} for each in (study, carried))
    off = [
        each
        for each in carried.setup.filters
        if not isinstance(each, LeftOut)
        and each.column in old
        and (
            each.column not in new
            or (isinstance(each, Condition) and new[each.column] != old[each.column])
        )
    ]
    kept = tuple(each for each in carried.setup.filters if each not in off)
    messages = [f"The filter “{f.describe(study.table)}” no longer fits and is off." for f in off]
    return carried.changed(filters=kept), messages


def _with_new_signals(choices: MapChoices, old: Table, table: Table) -> MapChoices:
    """Updates the Map's guessed columns, since longer series or larger pictures have more."""
    if holds_signals(table) and choices.kind == (new := guess_choices(table)).kind:
        before = guess_choices(old)
        if choices.columns == before.columns and before.columns != new.columns:
            return replace(choices, columns=new.columns, channels=new.channels, width=new.width)
    return choices
