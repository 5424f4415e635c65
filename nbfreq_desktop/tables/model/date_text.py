"""The ways in which a date is written, and the seconds since 1970 that it stands for."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.tables.model.notation import DAY

#: The number that a named group holds, or 0; of one text, or an array of those of many.
Field = Callable[[str], Any]
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
SHORT_MONTHS = tuple(name[:3].title() for name in _MONTH_NAMES.split())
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
_CENTURY_PIVOT = 69


def field_of(match: re.Match[str], digits: np.ndarray | None = None) -> Field:
    """A function that gives the number in a named group of `match`.

    With `digits`, it gives the numbers of many texts that have the same pattern: `digits` has one
    row for each character position and one column for each text.
    """

    def field(name: str) -> Any:
        if name not in match.re.groupindex or not match[name]:
            return 0
        if digits is None:
            return float(match[name])
        start, stop = match.span(name)
        return 10.0 ** np.arange(stop - start)[::-1] @ digits[start:stop]

    return field


@lru_cache(4096)
def match_date(text: str) -> re.Match[str] | None:
    """The match of the first date format that fits the text, or None."""
    found = (form.fullmatch(text) for form in _FORMS if 6 <= len(text) <= 40)
    match = next(filter(None, found), None)
    return match if match and match.groupdict().get("name", "may").lower() in MONTHS else None


@cache
def month_starts() -> NDArray[np.float64]:
    """The start of every month from year 0 to 9999, in seconds since 1970."""
    return np.arange("0000-01", "10000-02", dtype="M8[M]").astype("M8[s]").astype(float)


def midnight(year: Any, month: Any, day: Any) -> NDArray[np.float64]:
    """The start of these days in seconds since 1970; NaN for a day that does not exist."""
    at = np.asarray(year * 12 + month - 1, np.intp)
    start, end = (month_starts().take(each, mode="clip") for each in (at, at + 1))
    seconds = start + (day - 1) * DAY
    return np.where((month >= 1) & (month <= 12) & (day >= 1) & (seconds < end), seconds, np.nan)


def date_readings(
    match: re.Match[str], field: Field
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The seconds if the day comes first, and if the month does; NaN for no such day.

    They are those of the clock as written, whatever its zone.
    """
    parts = match.groupdict()
    year, day, hour, minute, second = map(field, ("year", "day", "hour", "minute", "sec"))
    if len(parts["year"]) == 2:
        year = year + 1900 + 100 * (year < _CENTURY_PIVOT)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    month = MONTHS[parts["name"].lower()] if "name" in parts else field("month")
    time = hour * 3600 + minute * 60 + second + field("part") / 10 ** len(parts["part"] or "")
    time = np.where((time <= DAY) & (minute < 60) & (second <= 60), time, np.nan)
    usual = midnight(year, month, day) + time
    return usual, midnight(year, day, month) + time if "either" in parts else usual


def zone_offset(match: re.Match[str], field: Field) -> Any:
    """How many seconds the written clock is ahead of UTC; 0 where no zone is given."""
    return (field("zone") * 3600 + field("past") * 60) * (-1 if match["side"] == "-" else 1)


def moments(text: str) -> list[float]:
    """The times that a text can stand for: none, one, or two as for 01/02/2024."""
    found = date_readings(match, field_of(match)) if (match := match_date(text)) else ()
    return sorted({float(seconds) for seconds in found if not np.isnan(seconds)})
