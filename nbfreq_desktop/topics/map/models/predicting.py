"""The classes of the rows of a second table, which is laid out like the first."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.model.table import listed
from nbfreq_desktop.topics.map.models.classifier import predict
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL, items_of


def _joined(first: Column, second: Column, choices: MapChoices, limits: Limits) -> Column:
    name = first.name
    if name == choices.series_by:
        return Column.of_texts(
            name, [*first.texts(), *(t and f"{t} (new)" for t in second.texts())]
        )
    if first.kind == "text" or name == choices.label:
        return Column.of_texts(name, [*first.texts(), *second.texts()])
    if second.kind == "text" and second.used().any():
        raise UserError(f"“{name}” holds text in the second file, and numbers here; mend it there.")
    if choices.kind == "images":
        first, second = first.with_missing_codes(()), second.with_missing_codes(())
    else:
        second = second.with_missing_codes({*first.missing_codes, *second.missing_codes})
    new = np.full(len(second), np.nan) if second.kind == "text" else second.numbers(limits)
    return Column(name, first.kind, np.r_[first.numbers(limits), new])


def predict_table(
    table: Table,
    learn_from: np.ndarray,
    other: Table,
    choices: MapChoices,
    limits: Limits,
    sharpness: float,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `other` that stand for its items, and their log-odds. Its labels are not read.

    `learn_from` masks the rows of `table`.
    """
    theirs = {column.name: column for column in other.columns if column.name != choices.label}
    names = list(dict.fromkeys((*choices.columns, *choices.roles)))
    lacking = [name for name in names if name not in theirs and name != choices.label]
    # A shorter series simply has fewer columns.
    if lacking and (choices.kind != "series" or names[0] in lacking):
        raise UserError(f"{other.name} lacks {listed(lacking)}; give it the columns of this table.")
    blank = Column.of_texts("", [""] * other.rows)
    columns = [_joined(table.column(n), theirs.get(n, blank), choices, limits) for n in names]
    both = Table(other.name, tuple(columns), np.arange(table.rows + other.rows))
    choices = replace(choices, hidden=tuple(set(choices.hidden) - {NO_LABEL}))
    kept = np.r_[learn_from, np.ones(other.rows, bool)]
    items = items_of(both, choices, kept, limits, part(progress, 0, 0.4))
    if not (new := items.rows >= table.rows).any():
        raise UserError(f"{other.name} has no row with anything to predict from.")
    scores = predict(items, choices, sharpness, part(progress, 0.4, 1))[new]
    order = np.argsort(items.rows[new])
    return items.rows[new][order] - table.rows, scores[order]
