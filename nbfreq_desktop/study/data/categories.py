"""Keeping steps and settings with their categories, when those get other names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nbfreq_desktop.study.data.query import grouping, level_name
from nbfreq_desktop.study.derivation.formulas.parsing import comparisons_in, with_compared_texts
from nbfreq_desktop.study.derivation.naming import Reference, references_in, rewritten
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.steps import Finding, Merge
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.model.column import text_array
from nbfreq_desktop.wording import quoted_names

#: For each old name, the names that its rows have now. A name that is not listed stays.
Successors = Mapping[str, tuple[str, ...]]
#: A group that was found again is the same if this share of the old one and of the new one agree.
#: It lets a few rows at the border change sides, and is not met where a group is split or joined.
_SAME_GROUP_SHARE = 0.8


def _overlaps(
    old: Column, new: Column, new_rows: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair of an old and a new category that share rows, and how many. "" is none."""
    (old_codes, old_names), (new_codes, new_names) = old.groups(), new.groups()
    if new_rows is not None:
        old_codes, new_codes = old_codes[new_rows >= 0], new_codes[new_rows[new_rows >= 0]]
    width = len(new_names) + 1
    pairs, sizes = np.unique((old_codes + 1) * width + new_codes + 1, return_counts=True)
    before, after = text_array(["", *old_names]), text_array(["", *new_names])
    return before[pairs // width], after[pairs % width], sizes


def successors_by_rows(old: Column, new: Column, new_rows: np.ndarray | None = None) -> Successors:
    """What the rows of each category are called now. `new_rows` gives each old row's new index."""
    before, after, _ = _overlaps(old, new, new_rows)
    involved = {*before[before != after], *after[before != after]}
    found: dict[str, tuple[str, ...]] = {}
    for name, successor in zip(before, after, strict=True) if involved else ():
        if name in involved:
            found[name] = (*found.get(name, ()), successor)
    return found


def successors_by_majority(old: Column, new: Column, new_rows: np.ndarray | None) -> Successors:
    """Which of the groups that an analysis finds now is each one that it found before.

    A group that is no longer found for sure gets a name that no row has.
    """
    before, after, sizes = _overlaps(old, new, new_rows)
    found = {name: (gone(name),) for name in old.groups()[1]}
    for name, successor, size in zip(before, after, sizes, strict=True):
        larger = max(sizes[before == name].sum(), sizes[after == successor].sum())
        if name and successor and size >= _SAME_GROUP_SHARE * larger:
            found[name] = (successor,)
    return found


def gone(name: str) -> str:
    """A name for what cannot be found, whose own name may now belong to something else."""
    return f"{name} (no longer found)"


def _followed(reference: Reference, successors: Successors) -> Any:
    """The value of a reference to categories, with their present names."""
    value = reference.value

    def now(name: str) -> tuple[str, ...]:
        return successors.get(name, (name,))

    if isinstance(value, dict):
        moved = {new: each for name, each in value.items() for new in now(name)}
        return moved | {name: each for name, each in value.items() if name in now(name)}
    if isinstance(value, tuple):
        names = dict.fromkeys(new for name in value for new in now(name))
        if not reference.refers.hides:
            return tuple(names)
        shown = {new for name in successors.keys() - set(value) for new in now(name)}
        return tuple(name for name in names if name not in shown)
    # One name cannot follow a category that was split, so it stays, and `unfound` tells of it.
    return now(value)[0] if value is not None and len(now(value)) == 1 else value


def _series_successors(
    table: Table, factors: tuple[str, ...], column: str, successors: Successors
) -> Successors:
    """The same for the names of compared series: the levels of `column`, and crossed levels."""
    found = {level_name(name): tuple(map(level_name, new)) for name, new in successors.items()}
    if len(factors) == 1:
        return found
    groups, place = grouping(table, factors), factors.index(column)
    if place:  # a level that both factors have is the first's
        first = {levels[0] for levels in groups.levels}
        crossed = {name: new for name, new in found.items() if name not in first}
    else:
        crossed = dict(found)
    for name, levels in zip(groups.names, groups.levels, strict=True):
        crossed[name] = tuple(
            ", ".join((*levels[:place], new, *levels[place + 1 :]))
            for new in found.get(levels[place], (levels[place],))
        )
    return crossed


def with_categories(
    study: Study, old: Table, column: str, successors: Successors, in_merges: bool = False
) -> Study:
    """Gives a column's categories their new names in every step, setting and pin.

    Parameters
    ----------
    study
        The study whose references still have the old names.
    old
        The table in which the categories have the old names.
    column
        The column that they belong to.
    successors
        Their new names.
    in_merges
        Whether the names changed before the column's own merges, which must then follow too.
    """
    known = {each.name for each in old.columns}

    def changed(reference: Reference) -> Any:
        refers, value = reference.refers, reference.value
        if refers.to == "formula":
            return with_compared_texts(value, column, successors)
        if not value or (isinstance(reference.holders[0], Merge) and not in_merges):
            return value
        if refers.to == "category" and reference.nearest(refers.column) == column:
            return _followed(reference, successors)
        if refers.to == "series" and column in (factors := reference.nearest("comparing.factors")):
            factors = tuple(name for name in factors if name in known)
            return _followed(reference, _series_successors(old, factors, column, successors))
        return value

    return replace(study, setup=rewritten(study.setup, changed)) if successors else study


def named_categories(study: Study) -> dict[str, set[str]]:
    """By column, the categories that steps and settings name. Series count for their factors."""
    found: dict[str, set[str]] = {}
    for reference in references_in(study.setup):
        refers = reference.refers
        if refers.to == "formula":
            for each in comparisons_in(reference.value):
                found.setdefault(each.column, set()).add(each.text)
        elif refers.to == "category" and reference.names:
            names = () if isinstance(reference.holders[0], Merge) else reference.names
            found.setdefault(reference.nearest(refers.column), set()).update(names)
        elif refers.to == "series" and reference.names:
            factors = reference.nearest("comparing.factors")
            # Colours are kept for groups that are not on display.
            is_level = len(factors) == 1 and not isinstance(reference.value, dict)
            for factor in factors:
                found.setdefault(factor, set()).update(reference.names if is_level else ())
    return found


def _unfound(study: Study) -> set[tuple[str, str]]:
    """Each category, with its column, that is named somewhere and that no row has."""
    named, setup, found = named_categories(study), study.setup, set()
    made = {name for step in setup.steps if isinstance(step, Finding) for name in step.makes}
    for column in study.table.columns:
        if column.name not in named or column.kind == "date" or column.clock:
            continue
        names = set(column.groups()[1])
        missing = named[column.name] - names - {"", *map(level_name, ["", *names])}
        if column.name in made:
            merges = [s for s in setup.steps if isinstance(s, Merge) and s.column == column.name]
            as_made = study.deriver.as_made(setup, column.name).groups()[1]
            merged = {name for merge in merges for name in merge.categories}
            missing |= merged - {*as_made, *(merge.into for merge in merges)}
        found |= {(column.name, name) for name in missing}
    return found


def unfound(before: Study, after: Study) -> list[str]:
    """A sentence for each column in which an edit has left a named category without rows."""
    known = {name for _, name in _unfound(before)}
    by_column: dict[str, list[str]] = {}
    for column, name in sorted(_unfound(after)):
        if name not in known:
            by_column.setdefault(column, []).append(name)
    return [
        f"No row of “{column}” is {quoted_names(names, 'or')}; check the filters, steps and "
        "settings that name it."
        for column, names in by_column.items()
    ]
