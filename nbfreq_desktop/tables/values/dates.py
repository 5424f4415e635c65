"""Dates, as seconds since 1970. Columns, names of periods and typed dates are all read here."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.model.column import Column, Floats, State, Texts, blank_texts
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.values.patterns import Field, field_of, read_alike

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<sec>\d\d)(?:[.,](?P<part>\d{1,12}))?)?"
    r" ?(?P<half>[AaPp][Mm])? ?(?:Z|UTC|GMT|(?P<side>[-+])(?P<zone>\d\d)(?::?(?P<past>\d\d))?)?)?"
)
_FORMS = [
    re.compile(form + _TIME, re.ASCII)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        r"(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)(?P=either)(?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)[-. ]{0,2}(?P<name>[A-Za-z]{3,9})[-., ]{0,3}(?P<year>\d{4}|\d\d)",
        r"(?P<name>[A-Za-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    )
]
#: Two-digit years below this are in the 2000s, as in POSIX.
_PIVOT = 69
_SPREADSHEET_1970 = 25_569


class Dates(NamedTuple):
    seconds: Floats
    #: None where no cell is like 01/02/2024.
    day_first: bool | None = None
    #: A cell that could be either of two days, where nothing in the column says which.
    doubtful: str = ""


@lru_cache(4096)
def match_date(text: str) -> re.Match[str] | None:
    found = (form.fullmatch(text) for form in _FORMS if 6 <= len(text) <= 40)
    match = next(filter(None, found), None)
    return match if match and match.groupdict().get("name", "may").lower() in MONTHS else None


@cache
def _month_starts() -> Floats:
    return np.arange("0000-01", "10000-02", dtype="M8[M]").astype("M8[s]").astype(float)


def _midnight(year: Any, month: Any, day: Any) -> Floats:
    at = np.asarray(year * 12 + month - 1, np.intp)
    start, end = (_month_starts().take(each, mode="clip") for each in (at, at + 1))
    seconds = start + (day - 1) * DAY
    return np.where((month >= 1) & (month <= 12) & (day >= 1) & (seconds < end), seconds, np.nan)


def _readings(match: re.Match[str], field: Field) -> tuple[Floats, Floats]:
    """With the day first, and with the month first where it may be; NaN for no such day."""
    parts = match.groupdict()
    year, day, hour, minute, second = map(field, ("year", "day", "hour", "minute", "sec"))
    if len(parts["year"]) == 2:
        year = year + 1900 + 100 * (year < _PIVOT)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    month = MONTHS[parts["name"].lower()] if "name" in parts else field("month")
    time = hour * 3600 + minute * 60 + second + field("part") / 10 ** len(parts["part"] or "")
    time = np.where((time <= DAY) & (minute < 60) & (second <= 60), time, np.nan)
    time -= (field("zone") * 3600 + field("past") * 60) * (-1 if parts["side"] == "-" else 1)
    usual = _midnight(year, month, day) + time
    return usual, _midnight(year, day, month) + time if "either" in parts else usual


def moments(text: str) -> list[float]:
    """Those that a text can stand for: none, one, or two as for 01/02/2024."""
    found = _readings(match, field_of(match)) if (match := match_date(text)) else ()
    return sorted({float(seconds) for seconds in found if not np.isnan(seconds)})


def read_dates(words: Texts, day_first: bool | None, progress: Progress = silent) -> Dates:
    """NaN for what is no date. All the words decide between day-first and month-first."""
    days, months = read_alike(words, match_date, _readings, 2, progress)
    doubtful = ""
    if lead := int(np.isnan(months).sum() - np.isnan(days).sum()):
        day_first = lead > 0
    elif not (differing := np.abs(days - months) > 0).any():
        return Dates(days)
    elif day_first is None:
        day_first, doubtful = True, words[differing.argmax()]
    return Dates(days if day_first else months, day_first, doubtful)


def as_dates(column: Column, seconds: Floats) -> Column:
    """A column of numbers as the dates that they count; its missing codes stay missing."""
    states = column.cell_states.copy()
    states[states == State.CODE] = State.MARK
    inside = (seconds >= _month_starts()[12]) & (seconds < _month_starts()[-1])
    states[~inside & (states != State.EMPTY) & (states != State.MARK)] = State.UNREADABLE
    dates = Column(column.name, "date", np.where(column.used() & inside, seconds, np.nan))
    if not (odd := states > State.EMPTY).any():
        return dates
    words = blank_texts(len(column))
    shown = replace(dates, values=np.where(inside, seconds, np.nan)).texts(odd)
    words[odd] = np.where(shown == "", column.texts(odd), shown)
    return replace(dates, words=words, states=states)


def spelled_dates(values: Floats) -> Floats | None:
    """Dates written as 20240131, or as a spreadsheet's count of days; None if they are neither."""
    known = values[~np.isnan(values)]
    if len(known) and known.min() >= 20_000 and known.max() <= 60_000:
        return np.round((values - _SPREADSHEET_1970) * DAY)
    if len(known) and known.min() >= 1800_0101 and known.max() <= 2199_1231:
        whole = np.where(values % 1 == 0, values, 0)
        seconds = _midnight(whole // 10_000, whole // 100 % 100, whole % 100)
        return seconds if np.count_nonzero(~np.isnan(seconds)) == len(known) else None
    return None
