"""A first guess at what a table holds, so that a plot appears without a question."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.study.setup.map_choices import MOST_CLASSES, Kind, MapChoices
from nbfreq_desktop.tables import Column, Table, period_of
from nbfreq_desktop.tables.formats import labelled_blocks, picture_folders, recordings
from nbfreq_desktop.tables.formats.recordings import time_column
from nbfreq_desktop.tables.guess import counts_rows, name_words, numbers_rows
from nbfreq_desktop.tables.values.prose import words_of

_SAMPLE = 2_000
_LABEL = re.compile(
    r"(?i)(.*[\W_])?(label|class|category|species|group|target|outcome|condition|diagnosis|type|"
    r"kind|digit|folder)"
)
_ID = re.compile(r"(?i)(.*[\W_])?(id|no|nr|number|index|row)|#|column 1|unnamed.*")
_ONLY_ID = re.compile(r"(.* )?id")
_ROW_NAMES = re.compile(r"row ?names?|row (no|number)|unnamed 0")
_SERIES = re.compile(r"(?i)(.*[\W_])?(id|series|subject|trial|run|sensor|recording|participant)")
_STEP = re.compile(r"(?i)(t|time|step|sample|day|week|frame)?[\W_]*\d+([.,]\d+)?")
_UNNAMED = re.compile(r"(?i)(column|pixel|px|p)[\W_]*\d+")


def _sample(column: Column) -> list[str]:
    return [text for text in column.texts(slice(None, None, len(column) // _SAMPLE + 1)) if text]


def _wordiness(column: Column) -> float:
    """The mean number of words in a text column whose cells mostly differ, or else 0."""
    texts = _sample(column) if column.kind == "text" else []
    if len(set(texts)) <= min(MOST_CLASSES, len(texts) / 2):
        return 0
    return float(np.mean([len(words_of(text[:500])) for text in texts[:200]]))


def _names_rows(column: Column) -> bool:
    if column.kind == "text":
        texts = _sample(column)
        return len(texts) > 5 and len(set(texts)) > 0.9 * len(texts)
    values = column.numbers()
    if numbers_rows(column) or (_ID.fullmatch(column.name) and counts_rows(values)):
        return True
    if _ROW_NAMES.fullmatch(name_words(column.name)):
        return True
    if len(values) < 8 or (values % 1).any():
        return False
    steps = np.diff(values)
    thinned = 0 <= values[0] <= 10 and steps.min() > 0 and np.mean(steps == 1) >= 0.8
    # Row numbers that were since sorted or thinned, and IDs in any order, leak the label as well.
    shuffled = len(values) >= 20 and np.ptp(values) == len(values) - 1 and values.min() in (0, 1)
    named = _ONLY_ID.fullmatch(name_words(column.name))
    return bool(named or thinned or (shuffled and len(np.unique(values)) == len(values)))


def _is_categorical(column: Column) -> bool:
    texts = _sample(column)
    return column.kind != "date" and 2 <= len(set(texts)) <= min(MOST_CLASSES, len(texts) / 2)


def _label(columns: Sequence[Column]) -> str | None:
    """By its name, or else as the last column, or else the text with the fewest categories."""
    named = [column for column in columns if _LABEL.fullmatch(column.name)]
    texts = [column for column in columns if column.kind == "text"]
    ends = [c for c in (*columns[-1:], *columns[:1]) if c.kind == "text" or _is_code(c, columns)]
    fewest = sorted(texts[:50], key=lambda column: len(set(_sample(column))))
    return next((c.name for c in (*named, *ends, *fewest) if _is_categorical(c)), None)


def _is_code(column: Column, columns: Sequence[Column]) -> bool:
    """Whole numbers at one end of a table without a header."""
    unnamed = (
        column.name.startswith("Column ") and not math.sqrt(max(len(columns), 63)).is_integer()
    )
    return unnamed and not (np.nan_to_num(column.numbers()) % 1).any()


def _long_layout(columns: Sequence[Column], sure: bool) -> tuple[str | None, str | None]:
    """The columns of series and of time, where together they tell the rows apart."""
    time = time_column(columns)
    if time is None and not sure:
        return None, None
    others = [
        c for c in columns if c is not time and (c.kind == "text" or _SERIES.fullmatch(c.name))
    ]
    others.sort(key=lambda column: not _SERIES.fullmatch(column.name))
    for column in others[:10]:
        codes, names = column.groups()
        if 3 <= len(names) <= len(column) / 5:
            if time is None:
                return column.name, None
            # Series follow one another in time; events that merely have a date need not.
            own = time.numbers()[codes == 0]
            steps = np.diff(own)
            if max((steps > 0).sum(), (steps < 0).sum()) > 0.9 * len(steps):
                return column.name, time.name
    return others[0].name if sure and others else None, time.name if sure and time else None


def _kind(columns: Sequence[Column], rows_only: bool) -> Kind:
    numbers = [column for column in columns if column.kind == "number" and not _names_rows(column)]
    if numbers and all(picture_folders.PIXEL.fullmatch(column.name) for column in numbers):
        return "images"
    if numbers and all(labelled_blocks.READING.fullmatch(column.name) for column in numbers):
        return "series"
    prose = [column for column in columns[:100] if _wordiness(column) >= 4]
    if prose and len(numbers) <= (0 if rows_only else 3):
        rest = [c for c in columns if c not in prose and not _names_rows(c)]
        if not (rows_only and rest):
            return "text"
    if not rows_only and _long_layout(columns, sure=False)[0] and numbers:
        return "long"
    if rows_only and any(c.kind != "number" and not _names_rows(c) for c in columns):
        return "table"
    unnamed = len(numbers) >= 64 and all(_UNNAMED.fullmatch(column.name) for column in numbers)
    if unnamed and math.sqrt(len(numbers)).is_integer():
        middle = numbers[len(numbers) // 2].numbers()
        if (middle >= 0).all():
            return "images"
    stepped = all(_STEP.fullmatch(c.name) or period_of(c.name) is not None for c in numbers)
    return "series" if len(numbers) >= 8 and stepped and not rows_only else "table"


def guess_choices(table: Table, kind: Kind | None = None, rows_only: bool = False) -> MapChoices:
    """With `rows_only`, every row stays one item and no column of data is passed over."""
    choices = guess_choices_with_label(table, _label(_own_columns(table)), kind, rows_only)
    # The only column that could be mapped is no label.
    usable = set(choices.columns) - set(choices.roles)
    return choices if usable else guess_choices_with_label(table, None, kind, rows_only)


def _own_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if not column.made]


def guess_choices_with_label(
    table: Table, label: str | None, kind: Kind | None = None, rows_only: bool = False
) -> MapChoices:
    """The rest of the guess, once the label is known."""
    every = _own_columns(table)
    columns = [column for column in every if column.name != label and column.used("limit").any()]
    recorded = bool(every) and every[0].name == recordings.RECORDING
    if kind is None and recorded:
        kind = "long"
    elif kind is None:
        long = not rows_only and _kind(every, rows_only) == "long"
        kind = "long" if long else _kind(columns, rows_only)
    choices = MapChoices(kind, label=label)
    if kind == "text":
        texts = [column for column in columns if column.kind == "text"]
        return replace(choices, columns=tuple(c.name for c in sorted(texts, key=_wordiness)[-1:]))
    if kind == "long":
        series_by, time = _long_layout(every, sure=True)
        series_by = recordings.RECORDING if recorded else series_by
        choices = replace(choices, series_by=series_by, time=time)
        if series_by is not None and not _labels_series(table, label, series_by):
            fitting = [c for c in every if _labels_series(table, c.name, series_by)]
            choices = replace(choices, label=_label(fitting))
    elif kind == "table":
        # The label is listed, though unused, so that it joins in when another takes its place.
        columns = [column for column in every if column.used("limit").any()]
    else:
        # An empty column still has its place in a run of steps or pixels.
        end = every.index(columns[-1]) + 1 if columns else 0
        columns = [column for column in every[:end] if column.name != label]
    names = tuple(
        column.name
        for column in columns
        if (kind == "table" or (column.kind == "number" and column.name not in choices.roles))
        and not _names_rows(column)
    )
    last = names[-1] if names else ""
    if kind == "images" and (pixel := picture_folders.PIXEL.fullmatch(last)):
        choices = replace(choices, width=int(pixel[1]))
    if kind == "series" and (reading := labelled_blocks.READING.fullmatch(last)):
        choices = replace(choices, channels=int(reading[1]))
    # Sounds are never in step with one another, so their readings cannot be compared one by one.
    tokens = _differ_in_length(table, choices, names) or (recorded and last == recordings.SOUND)
    return replace(choices, columns=names, tokens=tokens)


def _differ_in_length(table: Table, choices: MapChoices, names: tuple[str, ...]) -> bool:
    if choices.kind == "series" and names:
        return not table.column(names[-1]).used("limit").all()
    if choices.kind == "long" and choices.series_by:
        return len(set(np.bincount(table.column(choices.series_by).groups()[0] + 1)[1:])) > 1
    return False


def _labels_series(table: Table, label: str | None, series_by: str) -> bool:
    """Whether a column is another than that of the series, and constant within each."""
    if label is None or label == series_by or not _is_categorical(table.column(label)):
        return False
    series, classes = table.column(series_by).groups()[0], table.column(label).groups()[0]
    series, classes = series[classes >= 0], classes[classes >= 0]
    return len(np.unique(series * (classes.max() + 1) + classes)) == len(np.unique(series))
