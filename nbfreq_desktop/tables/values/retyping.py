"""Reading a column's cells again, as another type."""

from typing import Literal

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.raw import RawColumn
from nbfreq_desktop.tables.values.classes import class_column
from nbfreq_desktop.tables.values.clocks import clock_column, holds_clocks
from nbfreq_desktop.tables.values.dates import LOCAL_TIMES, as_dates, dates_from_numbers, read_dates
from nbfreq_desktop.tables.values.parsing import ParsedColumn, time_column_of

ColumnType = Literal["number", "text", "date", "classes"]


def retyped(
    column: Column, to: ColumnType, options: ImportOptions, progress: Progress = silent
) -> Column:
    """A cell that cannot be read so keeps its text, and is counted as unreadable."""
    if to == column.type:
        return column
    name, words = column.name, column.texts()
    if column.values is not None:
        words = np.where(np.isin(column.cell_states, (State.MARK, State.CODE)), "", words)
    if to == "text":
        return Column(name, "text", words=words)
    if to == "classes":
        return class_column(name, words)
    if to == "date" and (seconds := dates_from_numbers(column.numbers())) is not None:
        return as_dates(column, seconds)
    raw = RawColumn.of(None, words)
    if to == "date":
        in_utc = LOCAL_TIMES in options.rules_off
        seconds = read_dates(raw.words, options.day_first, progress, in_utc).seconds
        return time_column_of(name, "date", raw, seconds)
    if holds_clocks(name, raw.sample()):
        return clock_column(name, raw, options)[0]
    parsed = ParsedColumn.read(raw, True, progress)
    return parsed.to_numbers(name, options.decimal or ".", "flags" not in options.rules_off)


def doubtful_date(column: Column) -> str:
    """A cell that could be either of two days, where nothing in the column says which."""
    return read_dates(RawColumn.of(None, column.texts()).words, None).doubtful
