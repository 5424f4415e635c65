"""A user's file becomes a table, plus an account of what was skipped and why."""

from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.tables.model.options import (
    Ambiguity,
    ImportOptions,
    Kind,
    Limits,
    Notice,
    Offer,
    Skipped,
)
from nbfreq_desktop.tables.model.periods import period_of
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reading import (
    FILE_PATTERNS,
    PASTED,
    holds_interpreter,
    read_pasted,
    read_table,
    read_text,
)
from nbfreq_desktop.tables.roles.defaults import (
    guess_group_column,
    guess_label_column,
    guess_value_column,
)
from nbfreq_desktop.tables.values.typed import parse_date, parse_number, parse_numbers

__all__ = [
    "FILE_PATTERNS",
    "PASTED",
    "Ambiguity",
    "Column",
    "ImportOptions",
    "Kind",
    "Limits",
    "Notation",
    "Notice",
    "Offer",
    "Skipped",
    "State",
    "Table",
    "guess_group_column",
    "guess_label_column",
    "guess_value_column",
    "holds_interpreter",
    "parse_date",
    "parse_number",
    "parse_numbers",
    "period_of",
    "read_pasted",
    "read_table",
    "read_text",
]
