"""The things that become vectors: a table's rows, or the series of a long table."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.formats import recordings
from nbfreq_desktop.tables.formats.picture_folders import TINT, tint_shape
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.topics.map.vectors import signals
from nbfreq_desktop.topics.map.vectors.labels import classes_of
from nbfreq_desktop.topics.map.vectors.records import (
    Records,
    number_matrix,
    records_of,
    reinterpretation_notes,
    rows_with_data,
)
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords, count_words
from nbfreq_desktop.wording import count

NO_LABEL = "(no label)"
_FEWEST_ITEMS = 3


@dataclass(frozen=True, eq=False)
class Items:
    """The things that the Map shows as dots, with their data and their classes."""

    content: Records | BagOfWords | Signals
    #: The table row that stands for each item. For a series of a long table, it is the first.
    rows: np.ndarray
    #: For each table row, the index of its item, or -1 if it is left out.
    item_of_row: np.ndarray
    #: Each item's index in `classes`, or -1 if it has no label.
    labels: np.ndarray
    #: The names of the classes. Hidden ones stay listed, so that the others keep their colours.
    classes: list[str]
    #: Sentences for the user about how the data were read.
    notes: list[str]
    #: The number of rows that were left out for having no measurement or no text.
    set_aside: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    def class_of(self, item: int) -> str:
        """The name of an item's class; empty if it has no label."""
        return self.classes[self.labels[item]] if self.labels[item] >= 0 else ""


def items_of(
    table: Table,
    choices: MapChoices,
    kept: np.ndarray | None = None,
    limits: Limits = "omit",
    progress: Progress = silent,
) -> Items:
    """Turn a table into items, as `choices` says. `kept` masks the rows that pass the filters."""
    by_name = {column.name: column for column in table.columns}
    columns = [by_name.get(n) or table.column(n) for n in choices.columns if n not in choices.roles]
    if not columns:
        raise UserError("No column that suits this kind of data is chosen; choose some columns.")
    rows = np.arange(table.rows) if kept is None else np.flatnonzero(kept)
    labels, classes = classes_of(table, choices, rows)
    notes: list[str] = []
    if choices.kind == "long":
        rows, item_indices, labels = _split_into_series(table, choices, rows, labels, notes)
    else:
        item_indices = np.arange(len(rows))
    visible = np.array([name not in choices.hidden for name in (*classes, NO_LABEL)])[labels]
    rows, item_indices, labels = _keep_items(visible, rows, item_indices, labels)

    content: Records | BagOfWords | Signals
    has_data = np.ones(0, bool)
    if choices.kind == "table":
        check_map_size(len(rows) * len(columns))
        has_data = rows_with_data(columns, rows, limits)
        rows, item_indices, labels = _keep_items(has_data, rows, item_indices, labels)
        content, content_notes = records_of(columns, rows, limits, progress, choices.by_content)
    elif choices.kind == "text":
        texts = [" ".join(t) for t in zip(*(c.texts(rows) for c in columns), strict=True)]
        has_data = np.array([bool(text.strip()) for text in texts])
        rows, item_indices, labels = _keep_items(has_data, rows, item_indices, labels)
        content = count_words(list(compress(texts, has_data)), progress, choices.phrases)
        content_notes = []
    else:
        tint_columns = [c for c in columns if choices.kind == "images" and TINT.fullmatch(c.name)]
        columns = [c for c in columns if not (tint_columns and TINT.fullmatch(c.name))]
        arrays, content_notes = _signal_arrays(
            table, choices, columns, rows, item_indices, limits, progress
        )
        complete = np.array([array is not None for array in arrays])
        if lost := int((~complete).sum()):
            what = "image with a missing pixel" if choices.kind == "images" else "empty series"
            content_notes.append(f"Left out: each {what} ({lost:,}).")
        rows, item_indices, labels = _keep_items(complete, rows, item_indices, labels)
        content = _signals([array for array in arrays if array is not None], choices, columns)
        if tint_columns:
            content = _with_tints(content, tint_columns, rows)
        elif choices.kind == "long" and choices.time == recordings.TIME:
            steps = np.diff(_times(table, choices, rows))
            content = replace(
                content, rate=1 / np.median(steps[steps > 0]) if (steps > 0).any() else None
            )
    item_of_row = np.full(table.rows, -1)
    item_of_row[rows] = item_indices
    starts = np.flatnonzero(np.diff(item_indices, prepend=-1))
    first_rows, set_aside = np.minimum.reduceat(rows, starts), int((~has_data).sum())
    return Items(
        content, first_rows, item_of_row, labels, classes, notes + content_notes, set_aside
    )


def _keep_items(
    kept: np.ndarray, rows: np.ndarray, item_indices: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, their items' new indices and the labels that remain when only `kept` items stay.

    `kept` and `labels` have an entry for each item. `item_indices` has the item of each of the
    `rows`, in ascending order.
    """
    if kept.sum() < _FEWEST_ITEMS:
        raise UserError(
            f"A map needs at least {_FEWEST_ITEMS} rows or series and has {kept.sum()}; show more "
            "classes, remove a filter or choose other columns."
        )
    staying = kept[item_indices]
    return rows[staying], (np.cumsum(kept) - 1)[item_indices[staying]], labels[kept]


def _times(table: Table, choices: MapChoices, rows: np.ndarray) -> np.ndarray:
    assert choices.time is not None
    column = table.column(choices.time)
    if column.kind == "text":
        raise UserError(f"“{column.name}” holds neither numbers nor dates; choose another time.")
    return column.numbers()[rows]


def _split_into_series(
    table: Table, choices: MapChoices, rows: np.ndarray, labels: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sort a long table's rows by series and time.

    Returns those rows, the series of each, and each series' label. Adds to `notes`.
    """
    if choices.series_by is None:
        raise UserError("A long table needs a column that tells its series apart; choose one.")
    codes = table.column(choices.series_by).groups()[0][rows]
    times = rows if choices.time is None else _times(table, choices, rows)
    usable = np.flatnonzero((codes >= 0) & ~np.isnan(times))
    if lost := len(rows) - len(usable):
        notes.append(f"Left out: {count(lost, 'row')} with no series or no time.")
    order = usable[np.lexsort((times[usable], codes[usable]))]
    distinct, item_indices = np.unique(codes[order], return_inverse=True)
    labels, series_labels = labels[order], np.full(len(distinct), -1)
    np.maximum.at(series_labels, item_indices, labels)
    if (mixed := (labels >= 0) & (labels != series_labels[item_indices])).any():
        name = table.column(choices.series_by).texts(rows[order][mixed][:1])[0]
        raise UserError(
            f"“{choices.label}” changes within the series “{name}”, so it cannot be its label; "
            "choose another label column, or none."
        )
    return rows[order], item_indices, series_labels


def _signal_arrays(
    table: Table,
    choices: MapChoices,
    columns: list[Column],
    rows: np.ndarray,
    item_indices: np.ndarray,
    limits: Limits,
    progress: Progress,
) -> tuple[list[np.ndarray | None], list[str]]:
    """An array for each series or image (None if it is unusable), and notes for the user."""
    if not columns:
        raise UserError("Only columns of colour are chosen; choose the pixels too.")
    if choices.kind == "images":
        # A pixel value such as 99 must not be read as a code for "missing".
        columns = [column.with_missing_codes(()) for column in columns]
    matrix = number_matrix(columns, rows, limits, part(progress, 0, 0.5))
    rest = part(progress, 0.5, 1)
    if choices.kind == "images":
        broken = np.isnan(matrix).any(axis=1)
        images = signals.images_of(matrix, choices.width)
        return [None if gap else image for gap, image in zip(broken, images, strict=True)], []
    if choices.kind == "series":
        arrays, notes = signals.wide_series(matrix, choices.channels, rest)
    else:
        positions = np.arange(len(rows))
        times = positions if choices.time is None else _times(table, choices, rows)
        time = None if choices.time is None else table.column(choices.time)
        rows_by_series = np.split(positions, np.flatnonzero(np.diff(item_indices)) + 1)
        arrays, notes = signals.long_series(matrix, times, rows_by_series, time, rest)
    return arrays, reinterpretation_notes(columns, rows, limits) + notes


def _with_tints(pictures: Signals, columns: list[Column], rows: np.ndarray) -> Signals:
    shape = 2, *tint_shape(*pictures.arrays[0].shape)
    if len(columns) != np.prod(shape):
        raise UserError(
            "The columns of redness and blueness do not fit these pixels; choose all of them or "
            "none, and the pictures’ own width."
        )
    tints = number_matrix([c.with_missing_codes(()) for c in columns], rows, "omit", silent)
    return replace(
        pictures,
        tints=np.nan_to_num(tints).reshape(-1, *shape),
        names=[*pictures.names, *(c.name for c in columns)],
    )


def _signals(arrays: list[np.ndarray], choices: MapChoices, columns: list[Column]) -> Signals:
    """The arrays together with the names of their channels and features."""
    names = [column.name for column in columns]
    if choices.kind == "long":
        return Signals(arrays, names)
    if choices.kind == "images":
        return Signals(arrays, (), names)
    channels = [f"Channel {number + 1}" for number in range(choices.channels)]
    return Signals(arrays, channels, names if arrays[0].size == len(names) else ())
