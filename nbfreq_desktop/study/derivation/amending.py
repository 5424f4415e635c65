"""Corrections, merges and changes of type, applied to one column."""

from collections.abc import Sequence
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

_TYPED_AS_IS = (State.EMPTY, State.MARK, State.BELOW, State.ABOVE, State.UNDETECTED)


def amended(
    column: Column,
    amendments: Sequence[steps.Amendment],
    options: ImportOptions,
    progress: Progress = silent,
) -> Column:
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
                case steps.Kept():
                    column = replace(column, made=True)
                case steps.Merge():
                    column = _merged(column, step)
                case steps.Retype():
                    asked = replace(options, day_first=step.day_first)
                    column = _in_place_of(column, retyped(column, step.to, asked, progress))
    return column


def typed_cell(column: Column, text: str) -> tuple[float, str, State]:
    """The value, word and state of a cell of numbers or dates. Refuses what is neither."""
    cell = read_cell(text)
    if cell.state in (_TYPED_AS_IS if column.kind == "number" else _TYPED_AS_IS[:2]):
        return cell.value, text, cell.state
    labels = column.notation.labels
    if named := [value for value, label in labels.items() if label == text]:
        return named[0], text, State.VALUE
    value = parse_date(text) if column.kind == "date" else parse_number(text)
    return value, labels.get(value, ""), State.VALUE


def _corrected(column: Column, texts: dict[int, str]) -> Column:
    rows = list(texts)
    if column.values is None or column.classes is not None:
        words = column.texts().copy()
        words[rows] = list(texts.values())
        return _with_texts(column, words)
    cells = []
    for text in texts.values():
        try:
            cells.append(typed_cell(column, text))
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
    return _in_place_of(column, class_column(column.name, words))


def _merged(column: Column, merge: steps.Merge) -> Column:
    if column.kind != "text":
        return column
    codes, names = column.groups()
    chosen = set(merge.categories)
    merged = text_array(merge.into if name in chosen else name for name in (*names, ""))
    return replace(column, words=merged[codes])


def _in_place_of(old: Column, new: Column) -> Column:
    description = old.description or new.description
    return replace(new, description=description, given_unit=old.given_unit, made=old.made)
