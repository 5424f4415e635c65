"""Builds a table from columns whose kinds the file states, as R, SPSS, Stata and SAS files do."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.layout.names import unique_names
from nbfreq_desktop.tables.model.column import Column, text_array
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.raw import RawColumn, sample_of
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.clocks import clock_column, holds_clocks, with_clock
from nbfreq_desktop.tables.values.interpreting import with_codes
from nbfreq_desktop.tables.values.notices import about_cells
from nbfreq_desktop.tables.values.retyping import retyped


def labelled(column: Column, labels: Mapping[Any, str]) -> Column:
    """The column with the file's value labels as the texts of its cells."""
    if not labels or column.values is None:
        return column
    distinct, where = np.unique(column.values, return_inverse=True)
    words = text_array(labels.get(value, "") for value in distinct.tolist())[where]
    own = None if column.words is None else column.words[:]
    return replace(column, words=words if own is None else np.where(own == "", words, own))


def _holds_clocks(column: Column) -> bool:
    sample = sample_of(len(column), column.texts, lambda rows: column.texts(rows) == "")
    return holds_clocks(column.name, sample)


def table_of(name: str, variables: Iterable[Column], options: ImportOptions) -> Table:
    found = list(variables)
    if not found or not len(found[0]):
        raise UserError(f"{name} has no rows of data; choose another file.")
    types, columns, notices = dict(options.column_types), [], []
    for title, variable in zip(unique_names([c.name for c in found]), found, strict=True):
        column, kind = replace(variable, name=title), types.get(title)
        if column.kind == "text" and kind in (None, "number") and _holds_clocks(column):
            column, told = clock_column(title, RawColumn.of(None, column.texts()), options)
            notices += told
        elif column.clock:
            column, told = with_clock(column, options)
            notices += told
        column = replace(
            retyped(column, kind or column.kind, options), description=variable.description
        )
        plain = column.kind == "number" and not column.clock
        columns.append(with_codes(column, options) if plain else column)
    notices += about_cells(columns, [], options)
    resolved = replace(options, column_types=tuple((c.name, c.kind) for c in columns))
    rows = np.arange(1, len(found[0]) + 1)
    return Table(name, tuple(columns), rows, options, resolved, remarks=tuple(notices))
