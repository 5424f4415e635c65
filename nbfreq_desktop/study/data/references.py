"""Settings that name columns or rows, checked against the table that they are used with."""

from dataclasses import replace

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import row_edits
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.derivation.deriving import BrokenStep
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Condition, Filter, LeftOut
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.tables import Table, guess_label_column
from nbfreq_desktop.tables.formats.signal_tables import value_column
from nbfreq_desktop.wording import quoted_names


def _fits(rule: Filter, table: Table, kinds: dict[str, str]) -> bool:
    """Whether a filter can be applied to the table, whose columns are of these `kinds`."""
    if isinstance(rule, LeftOut):
        return len(rule.bits) == (table.rows + 7) // 8
    return rule.column in kinds and not (
        isinstance(rule, Condition) and kinds[rule.column] == "text"
    )


def without_broken_steps(study: Study, progress: Progress = silent) -> tuple[Study, list[str]]:
    """Removes each step that cannot be computed. Returns the study, and a sentence for each."""
    messages: list[str] = []
    while True:
        steps = study.setup.steps
        try:
            study.derive(progress)
        except BrokenStep as broken:
            messages.append(f"A step is off. {broken}")
            study = study.changed(steps=tuple(each for each in steps if each is not broken.step))
        else:
            return study, list(dict.fromkeys(messages))


def without_stale(study: Study) -> tuple[Study, list[str]]:
    """Resets the settings that do not fit the table. Returns the study and a sentence for each."""
    setup, table = study.setup, study.table
    kinds: dict[str, str] = {column.name: column.kind for column in table.columns}
    messages = [
        "A list of left-out rows does not fit these data, so those rows are back."
        if isinstance(rule, LeftOut)
        else f"The filter on “{rule.column}” does not fit these data, and is off."
        for rule in setup.filters
        if not _fits(rule, table, kinds)
    ]
    study = study.changed(filters=tuple(r for r in setup.filters if _fits(r, table, kinds)))
    if setup.column is not None and kinds.get(setup.column) != "number":
        column = value_column(table)
        study = study.changed(column=None) if column is None else edits.choose_column(study, column)
        messages.append(f"There is no column of numbers called “{setup.column}” any more.")
    if setup.label is not None and setup.label not in kinds:
        study = study.changed(label=guess_label_column(table))
        messages.append(f"There is no column “{setup.label}” to name the rows by any more.")
    if setup.comparing.by is not None and setup.comparing.by not in kinds:
        study = edits.compare_by(study, None)
        messages.append(f"There is no column “{setup.comparing.by}” to group by any more.")
    elif setup.comparing.second is not None and setup.comparing.second not in kinds:
        study = edits.compare_by(study, setup.comparing.by)
        messages.append(f"There is no column “{setup.comparing.second}” to group by any more.")
    if setup.weighting and kinds.get(setup.weighting.column) != "number":
        study = edits.weigh_by(study, None)
        messages.append(
            f"There are no numbers in “{setup.weighting.column}” to weight by any more."
        )
    for field in ("subject", "time"):
        if gone := [name for name in getattr(setup.rows, field) or () if name not in kinds]:
            study = study.changed(rows=replace(study.setup.rows, **{field: None}))  # type: ignore[arg-type]
            messages.append(
                f"There is no {quoted_names(gone)} any more, so the {field} is guessed."
            )
    periods = {name: each for name, each in setup.periods.items() if kinds.get(name) == "number"}
    study = study.changed(periods=periods)
    for events in setup.events:
        name = events.times
        if kinds.get(name) != "number" or events.column not in kinds:
            study = row_edits.set_events(study, name, None)
            messages.append(f"“{events.column}” no longer says which of “{name}” are censored.")
    compared = setup.comparing.columns or ()
    if gone := [name for name in compared if kinds.get(name) != "number"]:
        remaining = tuple(name for name in compared if name not in gone)
        study = study.changed_part(CompareOptions, columns=remaining or None)
        messages.append(
            f"The comparison goes on without {quoted_names(gone)}, which holds no numbers now."
        )
    if setup.features and not kinds.keys() >= {*setup.features.columns, *setup.features.roles}:
        study = study.changed(features=guess_choices(table))
        messages.append("A column that the Map used is gone, so its choices start afresh.")
    return study, messages
