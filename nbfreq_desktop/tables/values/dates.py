"""Dates, as seconds since 1970. Columns, names of periods and typed dates are all read here."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.model.column import Column, Floats, State, Texts, blank_texts
from nbfreq_desktop.tables.model.date_text import date_readings, match_date, midnight, month_starts
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.values.patterns import read_alike

_SPREADSHEET_1970 = 25_569


class Dates(NamedTuple):
    seconds: Floats
    #: None where no cell is like 01/02/2024.
    day_first: bool | None = None
    #: A cell that could be either of two days, where nothing in the column says which.
    doubtful: str = ""


def read_dates(words: Texts, day_first: bool | None, progress: Progress = silent) -> Dates:
    """NaN for what is no date. All the words decide between day-first and month-first."""
    days, months = read_alike(words, match_date, date_readings, 2, progress)
    doubtful = ""
    if day_first_lead := int(np.isnan(months).sum() - np.isnan(days).sum()):
        day_first = day_first_lead > 0
    elif not (differing := np.abs(days - months) > 0).any():
        return Dates(days)
    elif day_first is None:
        day_first, doubtful = True, words[differing.argmax()]
    return Dates(days if day_first else months, day_first, doubtful)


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
