"""Keeping steps and settings with what they were made on, after an edit or a reload."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.categories import (
    Successors,
    named_categories,
    successors_by_majority,
    successors_by_rows,
    unfound,
    with_categories,
)
from nbfreq_desktop.study.data.identity import RowMatch
from nbfreq_desktop.study.data.series import row_labels, rows_called
from nbfreq_desktop.study.derivation.amending import merged
from nbfreq_desktop.study.derivation.deriving import inputs_of, steps_behind
from nbfreq_desktop.study.derivation.naming import Reference, rewritten
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Contains
from nbfreq_desktop.study.setup.steps import ColumnStep, Finding, FromFeatures, Merge, Retype, Step
from nbfreq_desktop.tables import Column
from nbfreq_desktop.wording import quoted_names


def with_categories_followed(
    before: Study, after: Study, progress: Progress, match: RowMatch | None = None
) -> Study:
    """Updates the references to categories that an edit of the steps, or a reload, has renamed.

    A merge renames the categories of its column, and with them those of columns that are made from
    it. An analysis that is run again may number its groups differently.

    Parameters
    ----------
    before, after
        The study before and after the edit. Their columns have the same names.
    progress
        Told how far a long step has come.
    match
        For a reload, where the rows are now.
    """
    old, new_rows = before.table, None if match is None else match.rows
    relabelled = {step.column for step in _relabellings(before) ^ _relabellings(after)}
    makers = {n: s for s in after.setup.steps if isinstance(s, ColumnStep) for n in s.makes}
    findings = {name for name, step in makers.items() if isinstance(step, Finding)}
    named = named_categories(after).keys()
    names = [c.name for c in old.columns if c.name in {*named, *relabelled, *findings}]
    renames: dict[str, Successors] = {}
    for name in sorted(names, key=lambda name: len(steps_behind(after.setup.steps, [name]))):
        # A step that fails is reported when the whole table is worked out.
        with suppress(UserError):
            step = makers.get(name)
            if isinstance(step, Finding) and relabelled and name == step.makes[0]:
                _keep_if_only_renamed(before, after, step, renames, progress)
            if step is not None and (name in findings or relabelled):
                was = before.deriver.as_made(before.setup, name)
                now = after.deriver.as_made(after.setup, name, progress)
                if was is not now and was.kind == now.kind == "text":
                    renames[name] = _successors_as_made(step, was, now, new_rows)
                    after = with_categories(after, old, name, renames[name], in_merges=True)
            if name in relabelled:
                now = after.deriver.column(after.setup, name, progress)
                renames[name] = successors_by_rows(old.column(name), now, new_rows)
                after = with_categories(after, old, name, renames[name])
    return after


def _relabellings(study: Study) -> set[Merge | Retype]:
    return {step for step in study.setup.steps if isinstance(step, Merge | Retype)}


def _successors_as_made(
    step: Step, was: Column, now: Column, new_rows: np.ndarray | None
) -> Successors:
    """The present names of the categories that a step makes."""
    old_names, new_names = set(was.groups()[1]), set(now.groups()[1])
    if isinstance(step, FromFeatures):
        is_renumbered = step.source == "groups"
    else:  # peaks are named by their order, which holds while there are as many
        mostly_same_rows = new_rows is None or (new_rows >= 0).mean() > 0.5
        is_renumbered = (
            isinstance(step, Finding) and len(old_names) != len(new_names) and mostly_same_rows
        )
    if is_renumbered:
        return successors_by_majority(was, now, new_rows)
    return {
        name: successors
        for name, successors in successors_by_rows(was, now, new_rows).items()
        if name not in new_names and old_names.isdisjoint(successors)
    }


def _same_but_for_names(one: Column, other: Column) -> bool:
    """Whether two columns hold the same numbers, or part the rows into the same categories."""
    if one is other or one.kind != other.kind:
        return one is other
    if one.kind != "text":
        return np.array_equal(one.numbers("limit"), other.numbers("limit"), equal_nan=True)
    (codes, names), (other_codes, other_names) = one.groups(), other.groups()
    pairs = np.unique((codes * len(other_names) + other_codes)[codes >= 0])
    same_gaps = np.array_equal(codes < 0, other_codes < 0)
    return same_gaps and len(names) == len(other_names) == len(pairs)


def _keep_if_only_renamed(
    before: Study,
    after: Study,
    step: Finding,
    renames: Mapping[str, Successors],
    progress: Progress,
) -> None:
    """Hands on a finding's columns, if only the names of categories that it reads have changed."""
    reads_letters = {each.column for each in step.basis.filters if isinstance(each, Contains)}
    if isinstance(step, FromFeatures) and step.choices.kind == "text":
        reads_letters.update(step.choices.columns)
    for name in inputs_of(step):
        was, now = before.table.column(name), after.deriver.column(after.setup, name, progress)
        if not _same_but_for_names(was, now) or (name in reads_letters and renames.get(name)):
            return
    columns = {name: before.deriver.as_made(before.setup, name) for name in step.makes}
    if isinstance(step, FromFeatures) and step.source == "predictions":
        classes = {old: new[0] for old, new in renames.get(step.choices.label or "", {}).items()}
        columns = {name: merged(column, classes) for name, column in columns.items()}
    after.deriver.as_made(after.setup, step.makes[0], progress, columns)


def with_row_labels_followed(
    before: Study, after: Study, match: RowMatch | None = None
) -> tuple[Study, list[str]]:
    """Keeps the followed rows named. Returns the study, and the labels whose rows are gone."""
    old, new, lost = before.table, after.table, []
    shared = {c.name for c in old.columns} & {c.name for c in new.columns}

    def changed(reference: Reference) -> Any:
        if reference.refers.to != "row label" or not reference.value:
            return reference.value
        label = reference.nearest("label")
        label = label if label in shared else None
        if match is None and (label is None or old.column(label) is new.column(label)):
            return reference.value
        rows = rows_called(old, label, reference.value)
        new_rows = rows if match is None else match.rows[rows]
        now: dict[str, list[str]] = {name: [] for name in row_labels(old, label, rows)}
        found = new_rows >= 0
        for name, new_name in zip(
            row_labels(old, label, rows[found]),
            row_labels(new, label, new_rows[found]),
            strict=True,
        ):
            now[name].append(new_name)
        # A name holds for whichever rows bear it, but a place or a running number does not.
        positional = set(old.places_of(rows))
        if match is not None and label in match.renumbered:
            positional = set(now)
        kept = []
        for name in reference.value:
            if now.get(name) and name not in now[name]:
                kept += now[name]
            elif now.get(name) or name not in positional:
                kept.append(name)
            else:
                lost.append(name)
        return tuple(dict.fromkeys(kept))

    return replace(after, setup=rewritten(after.setup, changed)), list(dict.fromkeys(lost))


def side_effects(before: Study, after: Study) -> list[str]:
    """Sentences on what an edit of the steps has changed, beyond what was asked for."""
    old, new = ({c.name: c for c in each.table.columns} for each in (before, after))
    messages = unfound(before, after)
    if len(after.setup.filters) < len(before.setup.filters):
        messages.append("A filter on that column no longer fits, and is off.")
    edited = {step.column for step in _relabellings(before) ^ _relabellings(after)}
    if old.keys() != new.keys() or not edited:
        return messages
    if all(_same_but_for_names(old[name], new[name]) for name in edited):
        changed = [name for name in old if not _same_but_for_names(old[name], new[name])]
        changed += [
            each.describe(after.table)
            for each in after.setup.filters
            if isinstance(each, Contains)
            and (each.keeps(before.table, "omit") != each.keeps(after.table, "omit")).any()
        ]
        if changed:
            messages.append(f"The new spelling changes the result of {quoted_names(changed)}.")
    return messages
