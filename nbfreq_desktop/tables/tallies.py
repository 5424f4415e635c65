"""Recognising a table that is already a tally: values or classes, beside how many fell in each."""

import re
from typing import Literal, NamedTuple

import numpy as np

from nbfreq_desktop.tables.guess import (
    COUNT_NAME,
    guess_weight_kind,
    is_index_name,
    name_words,
    numbers_rows,
)
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.classes import holds_classes

#: A tally of more rows than this is no longer one that people type or print.
_MOST_ROWS = 20_000
#: "count" and "n" also name things that were measured; these name nothing but a tally.
_TALLY_NAME = re.compile(r"(?:.* )?(?:freq|frequency|tally|häufigkeit|effectifs?|frecuencia)")
_SHARE_NAME = re.compile(
    r"\b(?:percent(?:age)?|pct|share|proportion|fraction|relative|cum|cumulative|expected)\b|%"
)
_AMOUNT_NAME = re.compile(r"\b(?:mass|weight|wt|retained|volume|vol|amount|population|area)\b")
_NO_AMOUNT = re.compile(r"\b(?:mean|median|average|avg|rate|per|cum|cumulative|passing|finer)\b")


class FrequencyTable(NamedTuple):
    values: str
    by: str
    kind: Literal["counts", "weights", "amounts"]


def guess_tally(table: Table) -> FrequencyTable | None:
    """Each row must be a different case of the other columns, and no column may name the rows."""
    if not 3 <= table.rows <= _MOST_ROWS:
        return None
    numeric = [c for c in table.columns if c.kind == "number" and (c.numbers() >= 0).all()]
    counts = [c for c in numeric if COUNT_NAME.fullmatch(name_words(c.name))]
    counts = [c for c in counts if not _is_share(c) and np.ptp(c.numbers()) > 0]
    counts.sort(key=lambda c: not _TALLY_NAME.fullmatch(name_words(c.name)))
    classes = next(filter(holds_classes, table.columns), None)
    if classes is not None:
        by = next(iter(counts), None) or next(filter(_is_amount, numeric), None)
        factors = [c for c in table.columns if c.kind == "text" and not _is_row_name(c)]
        if not counts and len(factors) > 2:  # only a count says clearly enough what it is
            by = None
        if by is not None and _each_once(classes, factors):
            whole = guess_weight_kind(table, by.name) == "counts"
            return FrequencyTable(classes.name, by.name, "counts" if whole else "amounts")
    if not counts:
        return None
    by = counts[0]
    others = [c for c in table.columns if not (c is by or _is_share(c) or _is_row_name(c))]
    measured = [c for c in others if c.kind == "number"]
    kind = guess_weight_kind(table, by.name)
    if not _TALLY_NAME.fullmatch(name_words(by.name)) and (len(measured) > 1 or kind != "counts"):
        return None
    for column in measured:
        if not is_index_name(column.name) and _on_a_grid(column) and _each_once(column, others):
            # Fractions come of rows that were shared between classes, or of percentages.
            return FrequencyTable(column.name, by.name, "counts" if kind == "counts" else "amounts")
    return None


def _is_share(column: Column) -> bool:
    return bool(_SHARE_NAME.search(f"{name_words(column.name)} {column.name}"))


def _is_amount(column: Column) -> bool:
    words = name_words(column.name)
    if _NO_AMOUNT.search(words) or is_index_name(column.name) or numbers_rows(column):
        return False
    things = words.endswith(("s", "people")) and not (column.numbers() % 1).any()
    return things or _is_share(column) or bool(_AMOUNT_NAME.search(words))


def _is_row_name(column: Column) -> bool:
    """Unlike a value that runs 1, 2, 3, a row number has no name of its own."""
    unnamed = re.fullmatch(r"rownames|row|index|unnamed 0|column 1", name_words(column.name))
    counting = [str(row + 1) for row in range(len(column))]
    return bool(unnamed) and column.texts().tolist() == counting


def _on_a_grid(column: Column) -> bool:
    values = column.numbers("limit")
    gaps = np.diff(np.unique(values[np.isfinite(values)]))
    return len(gaps) >= 2 and np.isclose(gaps, np.median(gaps), rtol=0.05).mean() > 0.6


def _each_once(values: Column, factors: list[Column]) -> bool:
    codes = {column: column.groups()[0] for column in (values, *factors)}
    rows = len(values)
    if any(len(np.unique(each)) > rows / 2 for c, each in codes.items() if c is not values):
        return False
    return len(np.unique(np.column_stack(list(codes.values())), axis=0)) == rows
