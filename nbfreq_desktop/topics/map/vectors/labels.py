"""The classes of a label column, which may be a measurement that is cut into a few."""

from itertools import pairwise

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.map_choices import MOST_CLASSES, MOST_LABEL_PARTS, MapChoices
from nbfreq_desktop.tables import Column, Table, vocabulary


def is_measurement(column: Column) -> bool:
    """Whether a label has many different numbers, and is not named as codes of classes are."""
    if column.kind != "number":
        return False
    values = column.numbers("limit")[:: len(column) // 5_000 + 1]
    values = np.unique(values[~np.isnan(values)])
    is_named_as_code = vocabulary.is_class_name(column.name) or vocabulary.is_id_name(column.name)
    are_codes = is_named_as_code and len(values) <= MOST_CLASSES and not (values % 1).any()
    return len(values) > MOST_LABEL_PARTS and not are_codes


def is_cut_label(table: Table, choices: MapChoices) -> bool:
    if choices.label is None or choices.label_parts is None:
        return False
    return table.column(choices.label).kind == "number"


def _cut(column: Column, parts: int) -> tuple[np.ndarray, list[str]]:
    """Classes of about equal size, named by their ranges. Equal values stay together."""
    values = column.numbers("limit")
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    if not len(order):
        return np.full(len(values), -1), []
    ordered = values[order]
    starts = np.unique(np.searchsorted(ordered, ordered[len(order) * np.arange(parts) // parts]))
    ranges = (column.texts(order[[a, b - 1]]) for a, b in pairwise([*starts, len(order)]))
    codes = np.searchsorted(ordered[starts], values, side="right") - 1
    return np.where(np.isnan(values), -1, codes), [" to ".join(dict.fromkeys(r)) for r in ranges]


def classes_of(table: Table, choices: MapChoices, rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each of these rows' class as an index (-1 for none), and the names of those that occur."""
    if choices.label is None:
        return np.full(len(rows), -1), []
    column = table.column(choices.label)
    if choices.label_parts and is_cut_label(table, choices):
        codes, names = _cut(column, choices.label_parts)
    else:
        codes, names = column.groups()
    present, codes = np.unique(np.r_[-1, codes[rows]], return_inverse=True)
    if len(present) - 1 > MOST_CLASSES:
        if is_measurement(column):
            raise UserError(
                f"“{column.name}” is a measurement, and a label may have at most {MOST_CLASSES} "
                "classes; cut it into a few, or choose another label column."
            )
        raise UserError(
            f"“{column.name}” has {len(present) - 1:,} different entries, and a label may have at "
            f"most {MOST_CLASSES}; choose another label column, or none."
        )
    return codes[1:] - 1, [names[code] for code in present[1:]]
