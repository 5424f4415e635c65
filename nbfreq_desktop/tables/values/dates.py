"""Dates, as seconds since 1970. Columns, names of periods and typed dates are all read here."""

import re
from dataclasses import replace
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.model.column import Column, Floats, State, Texts, blank_texts
from nbfreq_desktop.tables.model.date_text import (
    Field,
    date_readings,
    match_date,
    midnight,
    month_starts,
    zone_offset,
)
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.values.patterns import read_alike

_SPREADSHEET_1970 = 25_569


class Dates(NamedTuple):
    seconds: Floats
    #: None where no cell is like 01/02/2024.
    day_first: bool | None = None
    #: A cell that could be either of two days, where nothing in the column says which.
    doubtful: str = ""
    #: Whether the clocks as written are of several zones, as around a change to summer time.
    mixes_zones: bool = False


#: The rule that keeps times as they are written. Without it, they become UTC.
LOCAL_TIMES = "local-times"


def _readings_and_offset(match: re.Match[str], field: Field) -> Any:
    return np.broadcast_arrays(*date_readings(match, field), zone_offset(match, field))


def read_dates(
    words: Texts, day_first: bool | None, progress: Progress = silent, in_utc: bool = False
) -> Dates:
    """NaN for what is no date. All the words decide between day-first and month-first."""
    days, months, offsets = read_alike(words, match_date, _readings_and_offset, 3, progress)
    mixes_zones = not in_utc and np.fmax.reduce(offsets, initial=-np.inf) > np.fmin.reduce(
        offsets, initial=np.inf
    )
    if in_utc:
        days, months = days - offsets, months - offsets
    doubtful = ""
    if day_first_lead := int(np.isnan(months).sum() - np.isnan(days).sum()):
        day_first = day_first_lead > 0
    elif not (differing := np.abs(days - months) > 0).any():
        return Dates(days, mixes_zones=bool(mixes_zones))
    elif day_first is None:
        day_first, doubtful = True, words[differing.argmax()]
    return Dates(days if day_first else months, day_first, doubtful, bool(mixes_zones))


def on_clock_of(zone: str, seconds: Floats) -> Floats:
    """Moments in UTC as the clock of a zone, such as "Australia/Sydney", shows them.

    They stay in UTC where the zone is not stated, or is unknown.
    """
    import pandas as pd

    if zone not in available_timezones():
        return seconds
    in_range = (seconds >= month_starts()[24]) & (seconds < month_starts()[-2])
    moments = pd.DatetimeIndex(np.where(in_range, seconds, 0).astype("M8[s]"))
    clocks = moments.tz_localize("UTC").tz_convert(ZoneInfo(zone)).tz_localize(None)
    return seconds + (clocks - moments).total_seconds().to_numpy()


def as_dates(column: Column, seconds: Floats) -> Column:
    """A column of numbers as the dates that they count; its missing codes stay missing."""
    states = column.cell_states.copy()
    states[states == State.CODE] = State.MARK
    inside = (seconds >= month_starts()[12]) & (seconds < month_starts()[-1])
    states[~inside & (states != State.EMPTY) & (states != State.MARK)] = State.UNREADABLE
    dates = Column(column.name, "date", np.where(column.used() & inside, seconds, np.nan))
    if not (odd := states > State.EMPTY).any():
        return dates
    words = blank_texts(len(column))
    shown = replace(dates, values=np.where(inside, seconds, np.nan)).texts(odd)
    words[odd] = np.where(shown == "", column.texts(odd), shown)
    return replace(dates, words=words, states=states)


def dates_from_numbers(values: Floats) -> Floats | None:
    """Dates written as 20240131, or as a spreadsheet's count of days; None if they are neither."""
    known = values[~np.isnan(values)]
    if len(known) and known.min() >= 20_000 and known.max() <= 60_000:
        return np.round((values - _SPREADSHEET_1970) * DAY)
    if len(known) and known.min() >= 1800_0101 and known.max() <= 2199_1231:
        whole = np.where(values % 1 == 0, values, 0)
        seconds = midnight(whole // 10_000, whole // 100 % 100, whole % 100)
        return seconds if np.count_nonzero(~np.isnan(seconds)) == len(known) else None
    return None
