"""Puts the rows of several tables under each other, matched by the columns' names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.model.column import Column, State, blank_texts
from nbfreq_desktop.tables.model.limits import check_shape
from nbfreq_desktop.tables.model.options import ImportOptions, Kind, Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.codes import guess_missing_codes
from nbfreq_desktop.tables.values.retyping import retyped
from nbfreq_desktop.wording import count, quoted_names


def column_key(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())


def columns_by_key(table: Table) -> dict[str, Column]:
    """Names match whatever their case and spacing, unless that alone tells two columns apart."""
    found: dict[str, Column] = {}
    for column in table.columns:
        found[
            f" {column.name}" if column_key(column.name) in found else column_key(column.name)
        ] = column
    return found


def free_name(name: str, columns: Iterable[Column]) -> str:
    """A name for a column that stacking adds, which none of `columns` has."""
    taken = {column_key(column.name) for column in columns}
    while column_key(name) in taken:
        name += " (stacked)"
    return name


def join_columns(
    title: str, tables: list[Table], options: ImportOptions, progress: Progress
) -> list[Column]:
    if len(tables) == 1:
        return list(tables[0].columns)
    keyed = [columns_by_key(table) for table in tables]
    keys = list(dict.fromkeys(chain.from_iterable(keyed)))
    check_shape(title, sum(table.rows for table in tables), len(keys))
    columns = []
    for place, key in enumerate(keys):
        progress(place / len(keys))
        columns.append(join_parts([each.get(key) for each in keyed], tables, options))
    return columns


def join_parts(parts: list[Column | None], tables: list[Table], options: ImportOptions) -> Column:
    """One column from each table's part of it, of the kind that most cells have."""
    present = [each for each in parts if each is not None]
    cells: Counter[Kind] = Counter()
    for each in present:
        cells[each.kind] += int(np.count_nonzero(each.cell_states == State.VALUE))
    kind = cells.most_common(1)[0][0]
    template = next(each for each in present if each.kind == kind)
    whole = [
        retyped(Column.of_numbers("", np.full(t.rows, np.nan)) if p is None else p, kind, t.options)
        for p, t in zip(parts, tables, strict=True)
    ]
    words = None
    if any(each.words is not None for each in whole):
        words = np.concatenate(
            [blank_texts(len(c)) if c.words is None else c.words[:] for c in whole]
        )
    if kind == "text":
        return replace(template, words=words)
    values = np.concatenate([each.values for each in whole if each.values is not None])
    states = None
    if any(each.states is not None for each in whole):
        states = np.concatenate([each.with_missing_codes(()).cell_states for each in whole])
    joined = replace(template, values=values, words=words, states=states, missing_codes=())
    codes = options.missing_codes
    if codes is None and kind == "number":
        # A number is a code unless some file has it as an ordinary value.
        own = {code for each in whole for code in each.missing_codes}
        own = {code for code in own if not any((c.numbers() == code).any() for c in whole)}
        codes = (*own, *guess_missing_codes(joined.numbers()))
    return joined.with_missing_codes(codes or ()) if kind == "number" else joined


def merged_notices(tables: list[Table], names: Sequence[Sequence[str]], noun: str) -> list[Notice]:
    """One notice for each decision, with an undo only if that suits every table.

    `names` has, for each table, the files, sheets or blocks that it holds, and `noun` says which.
    """
    if len(tables) == 1:
        return list(tables[0].remarks)
    found: dict[tuple[object, ...], list[tuple[Sequence[str], Notice]]] = {}
    for table, own in zip(tables, names, strict=True):
        for notice in table.remarks:
            # Opposite decisions under one rule are undone in different ways.
            found.setdefault((notice.rule, notice.columns, notice.undo), []).append((own, notice))
    notices = []
    for alike in found.values():
        (own, first), others = alike[0], sum(len(own) for own, _ in alike) - 1
        where = f"{own[0]} and {count(others, f'other {noun}')}" if others else own[0]
        undo = first.undo if len(alike) == len(tables) else None
        notices.append(replace(first, text=f"In {where}: {first.text}", undo=undo))
    return notices


def missing_column_notices(
    tables: list[Table], names: Sequence[Sequence[str]], columns: list[Column]
) -> list[Notice]:
    """Which tables lack which of the joined `columns`. `names` is as for `merged_notices`."""
    lacking: dict[tuple[str, ...], list[str]] = {}
    keyed = [columns_by_key(table) for table in tables]
    for column in columns:
        key = column_key(column.name)
        without = (own for own, has in zip(names, keyed, strict=True) if key not in has)
        if parts := tuple(chain.from_iterable(without)):
            lacking.setdefault(parts, []).append(column.name)
    return [
        Notice(
            "stacking",
            f"{quoted_names(list(parts))} {'has' if len(parts) == 1 else 'have'} no "
            f"{quoted_names(absent, 'or')}, so those cells are empty.",
            columns=tuple(absent),
        )
        for parts, absent in lacking.items()
    ]
