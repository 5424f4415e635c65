"""Edits of the data. Each returns the study with its steps changed, or raises `UserError`.

The new table is computed before an edit returns, so the window runs these on a task runner.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import msgspec

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.basis import basis_of
from nbfreq_desktop.study.data.following import with_categories_followed, with_row_labels_followed
from nbfreq_desktop.study.data.guesses import ALL_GUESSES, GROUP_ORDER, keeping_guesses
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.derivation.amending import parse_typed_cell
from nbfreq_desktop.study.derivation.deriving import inputs_of
from nbfreq_desktop.study.derivation.formulas.parsing import (
    columns_in,
    comparisons_in,
    with_compared_texts,
    with_names,
)
from nbfreq_desktop.study.derivation.naming import renamed
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup import steps
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.model.raw import tidy
from nbfreq_desktop.tables.roles.columns import guess_period
from nbfreq_desktop.tables.values.clocks import with_hours
from nbfreq_desktop.wording import quoted_names

MOST_NAME_LENGTH = 200


def with_steps(study: Study, new: Iterable[steps.Step], progress: Progress = silent) -> Study:
    """Replaces the steps, and computes the table. Settings follow, or are reset if they cannot."""
    edited = with_categories_followed(study, study.changed(steps=tuple(new)), progress)
    edited.derive(progress)
    return without_stale(with_row_labels_followed(study, edited)[0])[0]


def _add(study: Study, step: steps.Step, progress: Progress) -> Study:
    return with_steps(study, (*study.setup.steps, step), progress)


def _steps_except(study: Study, kind: type, column: str) -> list[steps.Step]:
    """All steps except this column's step of this kind."""
    return [s for s in study.setup.steps if not (type(s) is kind and _amended_column(s) == column)]


def _amended_column(step: steps.Step) -> str | None:
    """The name of the column that a step amends. None for a step that makes columns."""
    return step.column if isinstance(step, steps.Amendment) else None


def step_that_makes(study: Study, name: str) -> steps.ColumnStep | None:
    """The step that makes this column, or None if the column was read from the file."""
    return next(
        (s for s in study.setup.steps if isinstance(s, steps.ColumnStep) and name in s.makes), None
    )


def correct(study: Study, name: str, row: int, text: str, progress: Progress = silent) -> Study:
    """Changes a cell's text. A second correction replaces the first, or cancels it."""
    column = study.table.column(name)
    text = with_hours(tidy(text), column)
    if step_that_makes(study, name):
        raise UserError(f"“{name}” is worked out from other columns; correct those instead.")
    was = column.texts([row])[0]
    if text == was:
        return study
    if column.kind != "text" and column.classes is None:
        parse_typed_cell(column, text)  # raises UserError if it is no number or date
    kept = list(study.setup.steps)
    for step in reversed(kept):
        if _amended_column(step) == name and isinstance(step, steps.Merge | steps.Retype):
            break
        if isinstance(step, steps.Correction) and (step.column, step.row) == (name, row):
            was = step.was
            kept.remove(step)
            break
    new = [] if text == was else [steps.Correction(name, int(row), was, text)]
    return with_steps(study, [*kept, *new], progress)


def _checked_name(table: Table, name: str, current: str | None = None) -> str:
    """The tidied name, if it is valid and free. The column's `current` name counts as free."""
    name = " ".join(tidy(name).split())
    if not 0 < len(name) <= MOST_NAME_LENGTH:
        raise UserError(f"Give the column a name, of at most {MOST_NAME_LENGTH} characters.")
    if name != current and any(column.name == name for column in table.columns):
        raise UserError(f"There is a column “{name}” already; choose another name.")
    return name


def free_names(table: Table, names: Sequence[str]) -> tuple[str, ...]:
    """The names, all with a suffix such as " (2)" if any of them is taken."""
    taken = {column.name for column in table.columns}
    suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
    suffix = next(s for s in suffixes if taken.isdisjoint(name + s for name in names))
    return tuple(name + suffix for name in names)


def _renamed(study: Study, old: str, new: str, progress: Progress) -> Study:
    """Renames a column in the steps, the settings and the pins. Findings keep their results."""
    found = {new if c.name == old else c.name: c for c in study.deriver.findings(study.setup)}
    was_read, kept = step_that_makes(study, old) is None, _steps_except(study, steps.Rename, old)
    in_file = next(
        (s.in_file for s in study.setup.steps if isinstance(s, steps.Rename) and s.column == old),
        old,
    )
    if was_read and new != in_file:
        kept.append(steps.Rename(old, in_file))
    setup = renamed(replace(study.setup, steps=tuple(kept)), old, new)
    slots = {
        slot.removesuffix(old) + new if slot.endswith(f": {old}") else slot: each
        for slot, each in setup.figures.edits.items()
    }
    study = replace(study, setup=replace(setup, figures=replace(setup.figures, edits=slots)))
    study.deriver.remember(study.setup, found)
    study.derive(progress)
    return study


def rename(study: Study, old: str, new: str, progress: Progress = silent) -> Study:
    """Renames a column, also in formulas, filters and every other setting."""
    new = _checked_name(study.table, new, study.table.column(old).name)
    if new == old:
        return study
    return keeping_guesses(study, lambda each: _renamed(each, old, new, progress))


def set_unit(study: Study, name: str, unit: str, progress: Progress = silent) -> Study:
    unit = " ".join(unit.split())[:MOST_NAME_LENGTH]
    if unit == study.table.column(name).unit:
        return study
    return with_steps(
        study, [*_steps_except(study, steps.Unit, name), steps.Unit(name, unit)], progress
    )


def set_missing_codes(
    study: Study, name: str, codes: Iterable[float], progress: Progress = silent
) -> Study:
    step = steps.MissingCodes(name, tuple(sorted({float(code) for code in codes})))
    return with_steps(study, [*_steps_except(study, steps.MissingCodes, name), step], progress)


def retype(
    study: Study,
    name: str,
    to: steps.ColumnType,
    day_first: bool | None = None,
    progress: Progress = silent,
) -> Study:
    """Reads a column as another type. Raises `UserError` if none of its cells can be read so."""
    if to == study.table.column(name).type:
        return study
    kept = list(study.setup.steps)
    last = next((step for step in reversed(kept) if _amended_column(step) == name), None)
    # Convert from the original cells, so that what the last change of type lost comes back.
    if isinstance(last, steps.Retype):
        kept.remove(last)
    if study.changed(steps=tuple(kept)).derive(progress).column(name).type != to:
        kept.append(steps.Retype(name, to, day_first))
    study = with_steps(study, kept, progress)
    if not study.table.column(name).used("limit").any():
        raise UserError(f"Nothing in “{name}” can be read as {steps.TYPE_NAMES[to]}.")
    return study


def merge(
    study: Study, name: str, categories: Iterable[str], into: str, progress: Progress = silent
) -> Study:
    """Merges categories into one, or renames a single one. Filters and other settings follow."""
    if study.table.column(name).kind != "text":
        raise UserError(f"“{name}” holds no categories; change its type to text first.")
    into = tidy(into)
    merged = tuple(each for each in dict.fromkeys(categories) if each != into)
    if not merged:
        return study
    only_renames = len(merged) == 1 and into not in ("", *study.table.column(name).groups()[1])
    return keeping_guesses(
        study,
        lambda each: _add(each, steps.Merge(name, merged, into), progress),
        ALL_GUESSES if only_renames else [GROUP_ORDER],
    )


def with_exact_names(formula: str, table: Table) -> str:
    """A typed formula as it is stored, with nothing left to interpret.

    Columns get their exact names, `NA` is `empty` unless a column is so called, and a time such as
    "4:15" gets its hours.
    """
    if all(column.name != "NA" for column in table.columns):
        formula = with_names(formula, {"NA": "empty"}, spell=False)
    by_case: dict[str, list[str]] = {}
    for column in table.columns:
        by_case.setdefault(column.name.casefold(), []).append(column.name)
    alike = {name: by_case.get(name.casefold(), []) for name in columns_in(formula)}
    exact = {n: each[0] if len(each) == 1 else table.column(n).name for n, each in alike.items()}
    formula = with_names(formula, exact)
    for each in comparisons_in(formula):
        text = with_hours(each.text, table.column(each.column))
        formula = with_compared_texts(formula, each.column, {each.text: (text,)})
    return formula.strip().removeprefix("=").strip()


def compute(
    study: Study,
    name: str,
    formula: str,
    instead_of: str | None = None,
    progress: Progress = silent,
    found_in: str | None = None,
) -> Study:
    """Adds a column from a formula, or changes the name and formula of the column `instead_of`."""
    name = _checked_name(study.table, name, instead_of)
    step = steps.Formula((name,), with_exact_names(formula, study.table), found_in=found_in)
    if instead_of is None:
        study = _add(study, step, progress)
        period = guess_period(study.table.column(name))
        return study.changed(periods={**study.setup.periods, name: period}) if period else study
    study = rename(study, instead_of, name, progress)
    old, step = step_that_makes(study, name), renamed(step, instead_of, name)
    if isinstance(old, steps.Formula):
        step = msgspec.structs.replace(step, found_in=old.found_in)
    return with_steps(study, (step if s == old else s for s in study.setup.steps), progress)


def add_finding(study: Study, step: steps.Finding, columns: Sequence[Column]) -> Study:
    """Adds a step whose columns have just been computed, so that they are not computed again."""
    study = study.changed(steps=(*study.setup.steps, step))
    study.deriver.remember(study.setup, dict(zip(step.makes, columns, strict=True)))
    study.derive()
    return study


def add_peak_column(study: Study, progress: Progress = silent) -> Study:
    """Adds a last column that names each row's peak, for the values being analysed."""
    setup = study.setup
    if setup.column is None:
        raise UserError("Choose a column of numbers first.")
    (name,) = free_names(study.table, [f"Peak of {setup.column}"])
    step = steps.PeakOf((name,), setup.column, setup.settings, basis_of(study, [setup.column]))
    return _add(study, step, progress)


def add_population_columns(study: Study, count: int, progress: Progress = silent) -> Study:
    """Adds last columns with each row's population, of `count`, and how probable that is."""
    setup = study.setup
    if setup.column is None:
        raise UserError("Choose a column of numbers first.")
    wanted = [f"Population of {setup.column}", f"Probability of population of {setup.column}"]
    first, second = free_names(study.table, wanted)
    basis = basis_of(study, [setup.column])
    step = steps.PopulationOf((first, second), setup.column, count, setup.settings, basis)
    return _add(study, step, progress)


def remove_step(study: Study, index: int, progress: Progress = silent) -> Study:
    """Removes a step, with any amendments of the columns that it made."""
    step = study.setup.steps[index]
    if isinstance(step, steps.Rename):
        return rename(study, step.column, step.in_file, progress)
    kept = [each for position, each in enumerate(study.setup.steps) if position != index]
    if isinstance(step, steps.ColumnStep):
        column_steps = [each for each in kept if isinstance(each, steps.ColumnStep)]
        if dependents := [m.makes[0] for m in column_steps if {*inputs_of(m)} & {*step.makes}]:
            raise UserError(f"{quoted_names(dependents)} rests on it; remove or change that first.")
        kept = [each for each in kept if _amended_column(each) not in step.makes]
    if isinstance(step, steps.Merge):
        kept[index:] = _before_merge(study, index)
        return keeping_guesses(study, lambda each: with_steps(each, kept, progress), [GROUP_ORDER])
    return with_steps(study, kept, progress)


def _before_merge(study: Study, index: int) -> list[steps.Step]:
    """The steps after a removed merge. If it only renamed, the next merge gets the old name."""
    merge, later = study.setup.steps[index], list(study.setup.steps[index + 1 :])
    assert isinstance(merge, steps.Merge)
    earlier = (*study.setup.steps[:index], *(s for s in later if isinstance(s, steps.ColumnStep)))
    for place, step in enumerate(later):
        if isinstance(step, steps.Merge) and step.column == merge.column:
            if len(merge.categories) > 1 or merge.into not in (*step.categories, step.into):
                continue
            column = study.deriver.column(replace(study.setup, steps=earlier), merge.column)
            if merge.into not in column.groups()[1]:
                names = (*(n for n in step.categories if n != merge.into), *merge.categories)
                later[place] = steps.Merge(step.column, names, step.into)
            break
    return later
