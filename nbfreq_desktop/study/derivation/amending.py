"""Corrections, merges and changes of type, applied to one column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup import steps
from nbfreq_desktop.tables import Column, ImportOptions, State, parse_date, parse_number
from nbfreq_desktop.tables.model.column import blank_texts, text_array
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.values.classes import class_column
from nbfreq_desktop.tables.values.retyping import retyped

#: Cells that hold no ordinary value, but may be typed: missing ones, and limits such as `<0.8`.
_MISSING = (State.EMPTY, State.MARK)
_MISSING_OR_LIMIT = (*_MISSING, State.BELOW, State.ABOVE, State.UNDETECTED)


def amended(
    column: Column,
    amendments: Sequence[steps.Amendment],
    options: ImportOptions,
    progress: Progress = silent,
) -> Column:
    """The column after these steps, applied in their order."""
    for kind, group in groupby(amendments, type):
        run = list(group)
        if kind is steps.Correction:  # together, so that the column is copied once
            column = _corrected(column, {s.row: s.text for s in run if isinstance(s, kind)})
        for step in run:
            match step:
                case steps.Rename():
                    column = replace(column, name=step.column)
                case steps.Unit():
                    column = replace(column, given_unit=step.unit)
                case steps.MissingCodes():
                    column = column.with_missing_codes(step.codes)
                case steps.Merge():
                    column = merged(column, dict.fromkeys(step.categories, step.into))
                case steps.Retype():
                    asked = replace(options, day_first=step.day_first)
                    column = _with_metadata_of(column, retyped(column, step.to, asked, progress))
    return column


def parse_typed_cell(column: Column, text: str) -> tuple[float, str, State]:
    """Parses text typed into a column of numbers or dates, as (value, text to keep, state)."""
    cell = read_cell(text)
    if cell.state in (_MISSING_OR_LIMIT if column.kind == "number" else _MISSING):
        return cell.value, text, cell.state
    labels = column.notation.labels
    if named := [value for value, label in labels.items() if label == text]:
        return named[0], text, State.VALUE
    value = parse_date(text) if column.kind == "date" else parse_number(text)
    return value, labels.get(value, ""), State.VALUE


def _corrected(column: Column, texts: dict[int, str]) -> Column:
    """The column with new texts in some rows."""
    rows = list(texts)
    if column.values is None or column.classes is not None:
        words = column.texts().copy()
        words[rows] = list(texts.values())
        return _with_texts(column, words)
    cells = []
    for text in texts.values():
        try:
            cells.append(parse_typed_cell(column, text))
        except UserError:  # typed when the column was of another type
            cells.append((np.nan, text, State.UNREADABLE))
    new_values, new_words, new_states = zip(*cells, strict=True)
    values = column.values.copy()
    values[rows] = new_values
    if column.states is None and column.words is None and max(new_states) <= State.EMPTY:
        return replace(column, values=values)
    words = blank_texts(len(values)) if column.words is None else column.words[:].copy()
    states = np.isnan(values).astype(np.uint8) if column.states is None else column.states.copy()
    words[rows], states[rows] = new_words, new_states
    return replace(column, values=values, words=words, states=states)


def _with_texts(column: Column, words: np.ndarray) -> Column:
    if column.classes is None:
        return replace(column, words=words)
    return _with_metadata_of(column, class_column(column.name, words))


def merged(column: Column, new_names: Mapping[str, str]) -> Column:
    """The column with these categories renamed."""
    if column.kind != "text":
        return column
    codes, names = column.groups()
    words = text_array(new_names.get(name, name) for name in (*names, ""))
    return replace(column, words=words[codes])


def _with_metadata_of(old: Column, new: Column) -> Column:
    """The new column, with the description, unit and origin of the one that it replaces."""
    description = old.description or new.description
    return replace(new, description=description, given_unit=old.given_unit, made=old.made)
