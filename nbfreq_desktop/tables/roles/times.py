"""Which columns put a table's rows in order of time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.periods import is_dated, period_of
from nbfreq_desktop.tables.roles.entries import NEARLY_ALL, Entries, combined, is_panel

#: With fewer times there is no autocorrelation to speak of, and times are groups.
_FEWEST_TIMES = 8
#: Dates that several rows share are a series once there are this many.
_FEWEST_SHARED_DATES = 20
#: A series may have this share of its times twice, as where a clock is put back.
_MOST_REPEATS = 0.1
#: Times are regular if this share of their steps is near the median step. Near is within
#: a little over a tenth, so that February passes among months.
_REGULAR_SHARE, _STEP_TOLERANCE = 0.7, 0.11
#: A clock goes one way in this share of its steps, since it starts again for each series.
_MOSTLY_IN_ORDER = 0.8
#: With no time column, rows a few apart must differ this many times more than neighbours, in at
#: least so many rows. Independent rows then pass about once in 200 tables.
_DRIFT, _FEWEST_UNTIMED = 1.5, 30
#: Where a month, week, day or hour starts again.
_LAST_VALUES: dict[int | None, tuple[int, ...]] = {
    vocabulary.MONTH: (12,),
    vocabulary.WEEK: (52, 53),
    vocabulary.DAY: (28, 29, 30, 31, 365, 366),
    vocabulary.HOUR: (23, 24),
}


def may_be_time(column: Column) -> bool:
    """Whether it is named for a time, or holds dates, or periods such as "1990 Q1"."""
    if column.kind == "date" or vocabulary.is_occasion_name(column.name):
        return True
    # Numbers could be anything, unless their column has no name of its own.
    if column.kind == "number" and not vocabulary.is_counter_name(column.name):
        return False
    first = column.texts(slice(_FEWEST_TIMES)).tolist()
    return all(is_dated(text) for text in first)


def names_occasions(names: Iterable[str]) -> bool:
    """Whether all of these stand for times, as "pre" and "post" or "Day 1" and "Day 7" do."""
    return all(period_of(name) is not None or vocabulary.is_occasion_label(name) for name in names)


def joint_times(columns: Sequence[Column]) -> np.ndarray:
    """Each row's time in the unit of the first column, which each further column divides.

    Dates are seconds since 1970, and texts count from 0 in their natural order.
    """
    first, *finer = columns
    times = _as_numbers(first)
    if wrap := wrap_of(first):
        times = times + wrap.period * (times < wrap.start)
    step = float(DAY) if first.kind == "date" else 1.0
    for column in finer:
        codes, names = column.groups()
        step /= max(len(names), 1)
        times = times + step * np.where(codes < 0, np.nan, codes)
    return times


class Wrap(NamedTuple):
    """Times below `start` belong to the next day or year, and so lie one `period` later."""

    start: float
    period: float


def wrap_of(column: Column) -> Wrap | None:
    """How a record of less than one cycle passes its end, as a clock passes midnight.

    None for any other column, as where the rows are in no order or span more than a cycle.
    """
    is_clock = column.clock == "time of day"
    last_values = _LAST_VALUES.get(vocabulary.time_part_rank(column.name), ())
    if column.kind != "number" or not (is_clock or last_values):
        return None
    times = _as_numbers(column)
    times = times[np.isfinite(times)]
    for ordered in (times, times[::-1]):
        passes_once = np.count_nonzero(np.diff(ordered) < 0) == 1
        if passes_once and len(times) >= _FEWEST_TIMES and ordered[-1] < ordered[0]:
            if is_clock:
                return Wrap(float(ordered[0]), DAY)
            if times.max() in last_values and times.min() in (0, 1):
                return Wrap(float(ordered[0]), float(np.ptp(times)) + 1)
    return None


def _as_numbers(column: Column) -> np.ndarray:
    if column.values is not None:
        return np.where(column.used(), column.values, np.nan)
    codes = column.groups()[0]
    return np.where(codes < 0, np.nan, codes)


def time_keys(columns: Sequence[Column]) -> Iterator[tuple[Column, ...]]:
    """What could be the time: single columns, dates first, and then year, month and so on.

    A part that starts again within larger ones, as a clock does at midnight, is no time by itself.
    """
    timed = [column for column in columns if may_be_time(column)]
    timed.sort(key=lambda each: (each.kind != "date", vocabulary.is_counter_name(each.name)))
    ranks = {vocabulary.time_part_rank(each.name): each for each in reversed(timed)}
    parts = [ranks[rank] for rank in sorted(rank for rank in ranks if rank is not None)]
    joint = [tuple(parts[:count]) for count in range(2, len(parts) + 1)]
    restarting = [key[-1] for key in joint if _starts_again(key)]
    yield from ((each,) for each in timed if each not in restarting)
    yield from joint


def _starts_again(key: Sequence[Column]) -> bool:
    """Whether the rows are in order of all these parts, and not of the last one alone."""
    return not _is_sorted(_as_numbers(key[-1]), share=1) and _is_sorted(joint_times(key), share=1)


def is_series(key: Sequence[Column], rows: slice, splitters: Iterable[Entries]) -> bool:
    """Whether these columns time one series, or one for each entry of one of the `splitters`.

    A series has a row for each time, and its times are regular, or else dates or days in order.
    Times to an event, even if sorted, are neither.
    """
    entries = combined([Entries.of(column, rows) for column in key])
    if entries.count < _FEWEST_TIMES or not _is_like_a_clock(key, rows, entries):
        return False
    is_single = entries.count >= (1 - _MOST_REPEATS) * entries.filled
    return is_single or any(is_panel(each, entries) for each in splitters)


def holds_many_sorted_dates(column: Column, rows: slice) -> bool:
    """Whether it holds many dates in order, each of which several rows may share."""
    if column.kind != "date" or column.values is None:
        return False
    return Entries.of(column, rows).count >= _FEWEST_SHARED_DATES and _is_sorted(
        column.values[rows]
    )


def drifts_in_row_order(columns: Sequence[Column], rows: slice) -> bool:
    """Whether the rows seem to be readings in order, though no column gives their time.

    In a series, neighbouring rows are more alike than rows a few apart. So they are in a table
    that is sorted, but that shows in a column that only rises, or that holds the groups.
    """
    drifting = []
    for column in columns:
        if column.values is None:
            return False
        values = column.values[rows]
        values = values[np.isfinite(values)]
        holds_groups = np.count_nonzero(np.diff(values)) < len(values) / 2
        if len(values) < _FEWEST_UNTIMED or holds_groups or _is_sorted(values, share=1):
            return False
        ranks = values.argsort(kind="stable").argsort()
        near, *far = (np.abs(ranks[lag:] - ranks[:-lag]).mean() for lag in (1, 4, 5, 6, 7))
        drifting.append(np.mean(far) >= _DRIFT * near)
    return bool(drifting) and 2 * sum(drifting) >= len(drifting)


def _is_like_a_clock(key: Sequence[Column], rows: slice, entries: Entries) -> bool:
    column = key[0]
    if len(key) > 1:
        return _is_sorted(joint_times(key)[rows], _MOSTLY_IN_ORDER)
    if column.values is None:
        examples = column.texts(slice(_FEWEST_TIMES)).tolist()
        return all(text[:1].isdigit() or period_of(text) is not None for text in examples)
    times = column.values[rows]
    steps = np.diff(np.unique(times[np.isfinite(times)]))
    usual = np.median(steps)
    # Many durations fill a range of whole numbers as evenly as a clock would, but in no order.
    in_order = _is_sorted(times, _MOSTLY_IN_ORDER)
    if np.mean(np.abs(steps - usual) <= _STEP_TOLERANCE * usual) >= _REGULAR_SHARE:
        return in_order or entries.are_unique or column.kind == "date"
    says_when = column.kind == "date" or vocabulary.name_words(column.name) != "time"
    return in_order and says_when


def _is_sorted(times: np.ndarray, share: float = NEARLY_ALL) -> bool:
    """Whether at least this share of the steps from row to row go the same way."""
    steps = np.diff(times[np.isfinite(times)])
    rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rising, falling) >= share * (rising + falling))
