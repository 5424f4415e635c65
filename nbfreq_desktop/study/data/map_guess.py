"""A first guess at the Map's choices for a table, so that a plot appears without a question."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.study.data.summary_guess import suits_summary
from nbfreq_desktop.study.setup.map_choices import MOST_CLASSES, Kind, Look, MapChoices
from nbfreq_desktop.tables import Column, Table, period_of, vocabulary
from nbfreq_desktop.tables.formats import labelled_blocks, recordings
from nbfreq_desktop.tables.formats.picture_folders import PIXEL, TINT
from nbfreq_desktop.tables.formats.recordings import time_column
from nbfreq_desktop.tables.roles.columns import is_regular_sequence, is_row_number, is_time
from nbfreq_desktop.tables.values.prose import words_of

_SAMPLED_CELLS = 2_000
# Fewer codes than this may well be doses or grades.
_FEWEST_UNITS = 8
# Fewer columns than an image of 8 by 8 has are not taken for pixels unless named so.
_FEWEST_PIXELS = 64
# The name of a column that is one time step of a series: "t1", "Day 3", "0.5".
_STEP_NAME = re.compile(r"(?i)(t|time|step|sample|day|week|frame)?[\W_]*\d+([.,]\d+)?")
# The name of a column that could be one pixel: "pixel12", "Column 7".
_NUMBERED_NAME = re.compile(r"(?i)(column|pixel|px|p)[\W_]*\d+")


def _sampled_texts(column: Column) -> list[str]:
    step = len(column) // _SAMPLED_CELLS + 1
    return [text for text in column.texts(slice(None, None, step)) if text]


def _words_per_cell(column: Column) -> float:
    """The mean number of words in a text column whose cells mostly differ, or else 0."""
    texts = _sampled_texts(column) if column.kind == "text" else []
    if len(set(texts)) <= min(MOST_CLASSES, len(texts) / 2):
        return 0
    return float(np.mean([len(words_of(text[:500])) for text in texts[:200]]))


def _identifies_rows(column: Column) -> bool:
    """Whether a column holds names, IDs or row numbers.

    These make no features, and in a table that is sorted by class they would leak the label.
    """
    if column.kind == "text":
        texts = _sampled_texts(column)
        return len(texts) > 5 and len(set(texts)) > 0.9 * len(texts)
    values = column.numbers()
    has_id_name = vocabulary.is_id_name(column.name) or vocabulary.is_counter_name(column.name)
    if is_row_number(column) or (has_id_name and is_regular_sequence(values)):
        return True
    if vocabulary.is_row_number_name(column.name):
        return True
    if len(values) < 8 or (values % 1).any():
        return False
    steps = np.diff(values)
    # Row numbers count even if some rows have since been removed, or all were reordered.
    with_gaps = 0 <= values[0] <= 10 and steps.min() > 0 and np.mean(steps == 1) >= 0.8
    shuffled = len(values) >= 20 and np.ptp(values) == len(values) - 1 and values.min() in (0, 1)
    is_surely_id = vocabulary.ends_with_id(column.name)
    return bool(is_surely_id or with_gaps or (shuffled and len(np.unique(values)) == len(values)))


def _numbers_units(column: Column) -> bool:
    """Whether a column says which animal, plot or other sampled unit a row comes from.

    It does if it is named so, or if it runs 1, 2, 3… with as many rows for each, as no measurement
    would.
    """
    if (
        column.kind == "date"
        or is_time(column)
        or (column.kind == "number" and (column.numbers() % 1 > 0).any())
    ):
        return False
    sizes = np.bincount(column.groups()[0] + 1)[1:]
    if len(sizes) < _FEWEST_UNITS:
        return False
    if vocabulary.is_cluster_name(column.name) or vocabulary.ends_with_id(column.name):
        return True
    if column.kind != "number" or sizes.min() < 2 or np.ptp(sizes):
        return False
    return bool(np.nanmin(column.numbers()) == 1 and np.nanmax(column.numbers()) == len(sizes))


def _is_categorical(column: Column) -> bool:
    texts = _sampled_texts(column)
    return column.kind != "date" and 2 <= len(set(texts)) <= min(MOST_CLASSES, len(texts) / 2)


def _guess_label(columns: Sequence[Column]) -> str | None:
    """The likeliest column of classes.

    One that is named like a label comes first, then the last or first column of the table, and then
    the text column with the fewest categories. One that names subjects comes last.
    """
    named_as_label = [column for column in columns if vocabulary.is_class_name(column.name)]
    texts = [column for column in columns if column.kind == "text"]
    ends = [
        c for c in (*columns[-1:], *columns[:1]) if c.kind == "text" or _is_class_code(c, columns)
    ]
    by_category_count = sorted(texts[:50], key=lambda column: len(set(_sampled_texts(column))))
    ranked = sorted((*named_as_label, *ends, *by_category_count), key=_is_named_as_subject)
    return next((c.name for c in ranked if _is_categorical(c)), None)


def _is_named_as_subject(column: Column) -> bool:
    unit = vocabulary.sampled_unit_in(column.name)
    return (
        unit is not None and unit.kind == "individual" and not vocabulary.is_class_name(column.name)
    )


def _is_class_code(column: Column, columns: Sequence[Column]) -> bool:
    """Whether a column of a table without a header holds whole numbers that may be classes.

    Not so where the columns could all be the pixels of a square image.
    """
    could_be_image = len(columns) >= _FEWEST_PIXELS and math.sqrt(len(columns)).is_integer()
    unnamed = column.name.startswith("Column ") and not could_be_image
    return unnamed and not (np.nan_to_num(column.numbers()) % 1).any()


def _series_and_time(columns: Sequence[Column], known_long: bool) -> tuple[str | None, str | None]:
    """The columns that name the series and give the time, if the table is a long one.

    With `known_long` the best candidates are returned even if they fit badly.
    """
    time = time_column(columns)
    if time is None and not known_long:
        return None, None
    candidates = [
        c
        for c in columns
        if c is not time and (c.kind == "text" or vocabulary.is_series_name(c.name))
    ]
    candidates.sort(key=lambda column: not vocabulary.is_series_name(column.name))
    for column in candidates[:10]:
        codes, names = column.groups()
        if 3 <= len(names) <= len(column) / 5:
            if time is None:
                return column.name, None
            # The rows of a series are in order of time. Events that merely have a date need not be.
            times = time.numbers()[codes == 0]
            steps = np.diff(times)
            if max((steps > 0).sum(), (steps < 0).sum()) > 0.9 * len(steps):
                return column.name, time.name
    if not known_long:
        return None, None
    return candidates[0].name if candidates else None, time.name if time else None


def _guess_kind(columns: Sequence[Column], rows_only: bool) -> Kind:
    """What a row holds, judged by the names and the contents of the columns."""
    numbers = [
        column for column in columns if column.kind == "number" and not _identifies_rows(column)
    ]
    if numbers and all(PIXEL.fullmatch(c.name) or TINT.fullmatch(c.name) for c in numbers):
        return "images"
    if numbers and all(labelled_blocks.READING.fullmatch(column.name) for column in numbers):
        return "series"
    prose = [column for column in columns[:100] if _words_per_cell(column) >= 4]
    if prose and len(numbers) <= (0 if rows_only else 3):
        rest = [c for c in columns if c not in prose and not _identifies_rows(c)]
        if not (rows_only and rest):
            return "text"
    if not rows_only and _series_and_time(columns, known_long=False)[0] and numbers:
        return "long"
    if rows_only and any(c.kind != "number" and not _identifies_rows(c) for c in columns):
        return "table"
    unnamed = len(numbers) >= _FEWEST_PIXELS and all(
        _NUMBERED_NAME.fullmatch(column.name) for column in numbers
    )
    if unnamed and math.sqrt(len(numbers)).is_integer():
        middle = numbers[len(numbers) // 2].numbers()
        if (middle >= 0).all():
            return "images"
    named_as_steps = all(
        _STEP_NAME.fullmatch(c.name) or period_of(c.name) is not None for c in numbers
    )
    return "series" if len(numbers) >= 8 and named_as_steps and not rows_only else "table"


def guess_choices(table: Table, kind: Kind | None = None, rows_only: bool = False) -> MapChoices:
    """Guess what a row of this table is, which columns make its vector, and the label.

    Parameters
    ----------
    table
        The data.
    kind
        What a row is, if the user has said so.
    rows_only
        Keep every row as one item, and pass over no column of data, as the command line does.
    """
    label = guess_label(table)
    choices = guess_choices_with_label(table, label, kind, rows_only)
    # Among many categories, one is not singled out until the user asks for a prediction.
    if label and choices.kind == "table" and not (rows_only or _is_declared(label, table)):
        choices = replace(choices, label=None)
    # If the guessed label is the only usable column, map it and do without a label.
    usable = set(choices.columns) - set(choices.roles)
    return choices if usable else guess_choices_with_label(table, None, kind, rows_only)


def _is_declared(label: str, table: Table) -> bool:
    """Whether a column is a label by its name, or by ending a table that has no header."""
    return vocabulary.is_class_name(label) or label == f"Column {len(_original_columns(table))}"


def guess_label(table: Table) -> str | None:
    """The column that a classifier would most likely be asked to predict."""
    return _guess_label(_original_columns(table))


def _original_columns(table: Table) -> list[Column]:
    """The columns that came from the file, and not from a step of the study."""
    return [column for column in table.columns if not column.made]


def guess_choices_with_label(
    table: Table, label: str | None, kind: Kind | None = None, rows_only: bool = False
) -> MapChoices:
    """As `guess_choices`, where the label (or that there is none) is already decided."""
    original = _original_columns(table)
    columns = [column for column in original if column.name != label and column.used("limit").any()]
    from_recordings = bool(original) and original[0].name == recordings.RECORDING
    if kind is None and from_recordings:
        kind = "long"
    elif kind is None:
        long = not rows_only and _guess_kind(original, rows_only) == "long"
        kind = "long" if long else _guess_kind(columns, rows_only)
    choices = MapChoices(kind, label=label, look=Look(by_groups=True))
    if kind == "text":
        texts = [column for column in columns if column.kind == "text"]
        return replace(
            choices, columns=tuple(c.name for c in sorted(texts, key=_words_per_cell)[-1:])
        )
    if kind == "long":
        series_by, time = _series_and_time(original, known_long=True)
        series_by = recordings.RECORDING if from_recordings else series_by
        choices = replace(choices, series_by=series_by, time=time)
        if series_by is not None and not _is_constant_within_series(table, label, series_by):
            fitting = [c for c in original if _is_constant_within_series(table, c.name, series_by)]
            choices = replace(choices, label=_guess_label(fitting))
    elif kind == "table":
        # The label is listed, though unused, so that it joins in when another takes its place.
        columns = [column for column in original if column.used("limit").any()]
    else:
        # An empty column still has its place in a run of steps or pixels.
        end = original.index(columns[-1]) + 1 if columns else 0
        columns = [column for column in original[:end] if column.name != label]
    names = tuple(
        column.name
        for column in columns
        if (kind == "table" or (column.kind == "number" and column.name not in choices.roles))
        and not _identifies_rows(column)
        and not (kind == "table" and _numbers_units(column))
    )
    last = names[-1] if names else ""
    if kind == "images" and (pixels := [*filter(None, map(PIXEL.fullmatch, names))]):
        choices = replace(choices, width=int(pixels[-1][1]))
    if kind == "series" and (reading := labelled_blocks.READING.fullmatch(last)):
        choices = replace(choices, channels=int(reading[1]))
    choices = replace(choices, columns=names)
    # Sounds are never in step with one another, so their readings cannot be compared one by one.
    if (from_recordings and last == recordings.SOUND) or suits_summary(table, choices):
        return replace(choices, summarised=True)
    return replace(choices, tokens=_differ_in_length(table, choices, names))


def _differ_in_length(table: Table, choices: MapChoices, names: tuple[str, ...]) -> bool:
    if choices.kind == "series" and names:
        return not table.column(names[-1]).used("limit").all()
    if choices.kind == "long" and choices.series_by:
        return len(set(np.bincount(table.column(choices.series_by).groups()[0] + 1)[1:])) > 1
    return False


def _is_constant_within_series(table: Table, label: str | None, series_by: str) -> bool:
    """Whether `label` is a column of categories, other than `series_by`, with one to a series."""
    if label is None or label == series_by or not _is_categorical(table.column(label)):
        return False
    series, classes = table.column(series_by).groups()[0], table.column(label).groups()[0]
    series, classes = series[classes >= 0], classes[classes >= 0]
    return len(np.unique(series * (classes.max() + 1) + classes)) == len(np.unique(series))
