"""Predicting the classes of the rows of another file, with a study's classifier."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Column, ImportOptions, Limits, Table, read_table
from nbfreq_desktop.tables.formats.picture_folders import read_folder
from nbfreq_desktop.tables.formats.signal_tables import holds_signals, read_signals
from nbfreq_desktop.topics.map.models.classifier import predict
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL, items_of
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.wording import quoted_names


class Predicted(NamedTuple):
    """The predictions for the items of another table."""

    #: The row that stands for each item.
    rows: np.ndarray
    #: Their log-odds by class.
    scores: np.ndarray
    #: A mask of those that are unlike the training data.
    unlike: np.ndarray


def _stacked(first: Column, second: Column, choices: MapChoices, limits: Limits) -> Column:
    """One column of the study's table with that of the other file below it.

    The other file's series are renamed, so that none merges with a series of the same name.
    """
    name = first.name
    if name == choices.series_by:
        return Column.of_texts(
            name, [*first.texts(), *(t and f"{t} (new)" for t in second.texts())]
        )
    if first.kind == "text" or (name == choices.label and choices.label_parts is None):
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
    training_rows: np.ndarray,
    other: Table,
    choices: MapChoices,
    limits: Limits,
    margin_scale: float,
    progress: Progress,
) -> Predicted:
    """Predict the items of `other`.

    The model is trained on the rows of `table` that `training_rows` masks. The two tables are
    stacked, so that both become vectors in the same way. Any labels in `other` are ignored.
    """
    other_columns = {
        column.name: column for column in other.columns if column.name != choices.label
    }
    names = list(dict.fromkeys((*choices.columns, *choices.roles)))
    missing = [name for name in names if name not in other_columns and name != choices.label]
    # A shorter series simply has fewer columns.
    if missing and (choices.kind != "series" or names[0] in missing):
        raise UserError(
            f"{other.name} lacks {quoted_names(missing)}; give it the columns of this table."
        )
    blank = Column.of_texts("", [""] * other.rows)
    columns = [
        _stacked(table.column(n), other_columns.get(n, blank), choices, limits) for n in names
    ]
    both = Table(other.name, tuple(columns), np.arange(table.rows + other.rows))
    choices = replace(choices, hidden=tuple(set(choices.hidden) - {NO_LABEL}))
    kept = np.r_[training_rows, np.ones(other.rows, bool)]
    items = items_of(both, choices, kept, limits, part(progress, 0, 0.4))
    if not (new := items.rows >= table.rows).any():
        raise UserError(f"{other.name} has no row with anything to predict from.")
    scores, unlike = predict(items, choices, margin_scale, part(progress, 0.4, 1))
    order = np.flatnonzero(new)[np.argsort(items.rows[new])]
    return Predicted(items.rows[order] - table.rows, scores[order], unlike[order])


def _read_like_study(session: Session, path: Path, progress: Progress) -> Table:
    """Read a file or folder. Pictures are resized to the size of the study's."""
    content = inputs.items(session).content
    if path.is_dir():
        size = None
        if isinstance(content, Signals) and content.are_images:
            size = content.arrays[0].shape
        return read_folder(path, progress, size)
    blocks = read_signals(path, ImportOptions(), holds_signals(session.study.table), progress)
    return blocks or read_table(path, progress=progress)


def predict_file(session: Session, path: Path, progress: Progress) -> tuple[Table, Predicted]:
    """The file's table, and the predictions for its items."""
    validation = inputs.cross_validation(session, part(progress, 0, 0.3))
    items = inputs.items(session)
    other = _read_like_study(session, path, part(progress, 0.3, 0.6))
    labelled = np.r_[items.labels >= 0, False][items.item_of_row]
    predicted = predict_table(
        session.study.table,
        labelled,
        other,
        inputs.choices_in_force(session),
        inputs.limits(session),
        validation.margin_scale,
        part(progress, 0.6, 1),
    )
    return other, predicted
