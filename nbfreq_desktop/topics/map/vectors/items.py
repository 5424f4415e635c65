"""The things that become vectors: a table's rows, or the series of a long table."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.setup.map_choices import MOST_CLASSES, MapChoices
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.tables.model.table import counted
from nbfreq_desktop.topics.map.vectors import signals
from nbfreq_desktop.topics.map.vectors.records import (
    Records,
    anything_measured,
    number_grid,
    records_of,
    unused_notes,
)
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import Bag, bag_of

NO_LABEL = "(no label)"
FEWEST = 3


@dataclass(frozen=True, eq=False)
class Items:
    content: Records | Bag | Signals
    #: The table row that stands for each item: of a long series, its first.
    rows: np.ndarray
    #: The item that each table row belongs to, or -1.
    owners: np.ndarray
    #: Each item's place in `classes`, or -1. Hidden classes keep their places, and so colours.
    labels: np.ndarray
    classes: list[str]
    #: What the user should know of how the data were taken.
    notes: list[str]
    #: Rows with nothing measured, or with no text.
    set_aside: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    def class_of(self, item: int) -> str:
        return self.classes[self.labels[item]] if self.labels[item] >= 0 else ""


def classes_of(table: Table, label: str | None, rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each of these rows' class or -1, and the classes that occur."""
    if label is None:
        return np.full(len(rows), -1), []
    codes, names = table.column(label).groups()
    present, codes = np.unique(np.r_[-1, codes[rows]], return_inverse=True)
    if len(present) - 1 > MOST_CLASSES:
        raise UserError(
            f"“{label}” has {len(present) - 1:,} different entries, and a label may have at most "
            f"{MOST_CLASSES}; choose another label column, or none."
        )
    return codes[1:] - 1, [names[code] for code in present[1:]]


def items_of(
    table: Table,
    choices: MapChoices,
    kept: np.ndarray | None = None,
    limits: Limits = "omit",
    progress: Progress = silent,
) -> Items:
    """`kept` masks the rows that pass the filters."""
    named = {column.name: column for column in table.columns}
    columns = [named.get(n) or table.column(n) for n in choices.columns if n not in choices.roles]
    if not columns:
        raise UserError("No column that suits this kind of data is chosen; choose some columns.")
    rows = np.arange(table.rows) if kept is None else np.flatnonzero(kept)
    labels, classes = classes_of(table, choices.label, rows)
    notes: list[str] = []
    if choices.kind == "long":
        rows, members, labels = _long_members(table, choices, rows, labels, notes)
    else:
        members = np.arange(len(rows))
    shown = np.array([name not in choices.hidden for name in (*classes, NO_LABEL)])[labels]
    rows, members, labels = _keeping(shown, rows, members, labels)

    content: Records | Bag | Signals
    filled = np.ones(0, bool)
    if choices.kind == "table":
        check_map_size(len(rows) * len(columns))
        filled = anything_measured(columns, rows, limits)
        rows, members, labels = _keeping(filled, rows, members, labels)
        content, more = records_of(columns, rows, limits, progress)
    elif choices.kind == "text":
        texts = [" ".join(t) for t in zip(*(c.texts(rows) for c in columns), strict=True)]
        filled = np.array([bool(text.strip()) for text in texts])
        rows, members, labels = _keeping(filled, rows, members, labels)
        content, more = bag_of(list(compress(texts, filled)), progress, choices.phrases), []
    else:
        arrays, more = _arrays(table, choices, columns, rows, members, limits, progress)
        whole = np.array([array is not None for array in arrays])
        if lost := int((~whole).sum()):
            what = "image with a missing pixel" if choices.kind == "images" else "empty series"
            more.append(f"Left out: each {what} ({lost:,}).")
        rows, members, labels = _keeping(whole, rows, members, labels)
        content = _signals([array for array in arrays if array is not None], choices, columns)
    owners = np.full(table.rows, -1)
    owners[rows] = members
    first = np.flatnonzero(np.diff(members, prepend=-1))
    firsts, blank = np.minimum.reduceat(rows, first), int((~filled).sum())
    return Items(content, firsts, owners, labels, classes, notes + more, blank)


def _keeping(
    kept: np.ndarray, rows: np.ndarray, members: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Drops items. `members` is the item of each of the `rows`, ascending."""
    if kept.sum() < FEWEST:
        raise UserError(
            f"A map needs at least {FEWEST} rows or series and has {kept.sum()}; show more "
            "classes, remove a filter or choose other columns."
        )
    staying = kept[members]
    return rows[staying], (np.cumsum(kept) - 1)[members[staying]], labels[kept]


def _times(table: Table, choices: MapChoices, rows: np.ndarray) -> np.ndarray:
    assert choices.time is not None
    column = table.column(choices.time)
    if column.kind == "text":
        raise UserError(f"“{column.name}” holds neither numbers nor dates; choose another time.")
    return column.numbers()[rows]


def _long_members(
    table: Table, choices: MapChoices, rows: np.ndarray, labels: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows by series and time, the series of each, and each series' label."""
    if choices.series_by is None:
        raise UserError("A long table needs a column that tells its series apart; choose one.")
    codes = table.column(choices.series_by).groups()[0][rows]
    times = rows if choices.time is None else _times(table, choices, rows)
    placed = np.flatnonzero((codes >= 0) & ~np.isnan(times))
    if lost := len(rows) - len(placed):
        notes.append(f"Left out: {counted(lost, 'row')} with no series or no time.")
    order = placed[np.lexsort((times[placed], codes[placed]))]
    distinct, members = np.unique(codes[order], return_inverse=True)
    labels, own = labels[order], np.full(len(distinct), -1)
    np.maximum.at(own, members, labels)
    if (mixed := (labels >= 0) & (labels != own[members])).any():
        name = table.column(choices.series_by).texts(rows[order][mixed][:1])[0]
        raise UserError(
            f"“{choices.label}” changes within the series “{name}”, so it cannot be its label; "
            "choose another label column, or none."
        )
    return rows[order], members, own


def _arrays(
    table: Table,
    choices: MapChoices,
    columns: list[Column],
    rows: np.ndarray,
    members: np.ndarray,
    limits: Limits,
    progress: Progress,
) -> tuple[list[np.ndarray | None], list[str]]:
    if choices.kind == "images":
        # A bright pixel is no missing-value code.
        columns = [column.with_missing_codes(()) for column in columns]
    grid, rest = number_grid(columns, rows, limits, part(progress, 0, 0.5)), part(progress, 0.5, 1)
    if choices.kind == "images":
        broken = np.isnan(grid).any(axis=1)
        images = signals.images_of(grid, choices.width)
        return [None if gap else image for gap, image in zip(broken, images, strict=True)], []
    if choices.kind == "series":
        arrays, notes = signals.wide_series(grid, choices.channels, rest)
    else:
        lines = np.arange(len(rows))
        times = lines if choices.time is None else _times(table, choices, rows)
        time = None if choices.time is None else table.column(choices.time)
        each = np.split(lines, np.flatnonzero(np.diff(members)) + 1)
        arrays, notes = signals.long_series(grid, times, each, time, rest)
    return arrays, unused_notes(columns, rows, limits) + notes


def _signals(arrays: list[np.ndarray], choices: MapChoices, columns: list[Column]) -> Signals:
    names = [column.name for column in columns]
    if choices.kind == "long":
        return Signals(arrays, names)
    if choices.kind == "images":
        return Signals(arrays, (), names)
    channels = [f"Channel {number + 1}" for number in range(choices.channels)]
    return Signals(arrays, channels, names if arrays[0].size == len(names) else ())
