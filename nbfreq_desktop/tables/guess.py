"""The former home of `tables.roles`, until its importers have moved."""

from nbfreq_desktop.tables.roles.columns import guess_period, guess_weight_kind, is_time
from nbfreq_desktop.tables.roles.columns import is_regular_sequence as counts_rows
from nbfreq_desktop.tables.roles.columns import is_row_number as numbers_rows
from nbfreq_desktop.tables.roles.defaults import guess_group_column
from nbfreq_desktop.tables.vocabulary import name_words

__all__ = [
    "counts_rows",
    "guess_group_column",
    "guess_period",
    "guess_weight_kind",
    "is_time",
    "name_words",
    "numbers_rows",
]
