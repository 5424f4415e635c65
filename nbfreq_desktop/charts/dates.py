"""Dates as people write them, and ticks at round dates. A date is its seconds since 1970."""

import math
from datetime import datetime, timedelta

import numpy as np

from nbfreq_desktop.tables.model.date_text import SHORT_MONTHS, month_starts
from nbfreq_desktop.tables.model.notation import DAY, FIRST_MONDAY

_MONTH = 30.44 * DAY
#: In seconds, and then in months.
_SHORT_STEPS = (
    *(0.001, 0.01, 0.1, 0.2, 0.5),
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(hours * 3600 for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 7, 14)),
)
_LONG_STEPS = (1, 2, 3, 6, *(12 * n * 10**power for power in range(5) for n in (1, 2, 5)))
#: The years 1 to 9999.
_RANGE = (-62_135_596_800, 253_402_300_799)


def _moment(seconds: float) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=min(max(seconds, _RANGE[0]), _RANGE[1]))


def _clock(moment: datetime, step: float) -> str:
    precision = "minutes" if step >= 60 else "seconds" if step >= 1 else "milliseconds"
    return moment.time().isoformat(precision)


def date_text(seconds: float, step: float) -> str:
    """A date, as exact as readings `step` seconds apart need: "1898", "Feb 1983", "3 May 2013"."""
    moment = _moment(float(seconds))
    parts = [str(moment.day), SHORT_MONTHS[moment.month - 1], str(moment.year)]
    text = " ".join(parts[2 if step > 300 * DAY else 1 if step > 27 * DAY else 0 :])
    return text if step > 0.9 * DAY else f"{text} {_clock(moment, step)}"


def date_range_text(first: float, last: float, step: float) -> str:
    """Two dates, with their day or year given once if they share it: "3 May to 9 Jun 2013"."""
    start, end = _moment(float(first)), _moment(float(last))
    if step <= 0.9 * DAY and start.date() == end.date():
        return f"{date_text(first, step)} to {_clock(end, step)}"
    opening = date_text(first, step)
    if start.year == end.year:
        opening = opening.removesuffix(f" {start.year}")
    return f"{opening} to {date_text(last, step)}"


def date_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """About `most` ticks at round times. A tick at midnight names its day."""
    least = (high - low) / most
    if step := next((each for each in _SHORT_STEPS if each >= least), None):
        first, last = (
            math.ceil((low - FIRST_MONDAY) / step),
            math.floor((high - FIRST_MONDAY) / step),
        )
        places = [FIRST_MONDAY + count * step for count in range(first, last + 1)]
        return [(at, _short_label(at, step)) for at in places]
    months = next((each for each in _LONG_STEPS if each * _MONTH >= least), _LONG_STEPS[-1])
    starts = month_starts()[::months]
    places = starts[np.searchsorted(starts, low) : np.searchsorted(starts, high, "right")].tolist()
    return [(at, date_text(at, months * _MONTH)) for at in places]


def _short_label(seconds: float, step: float) -> str:
    moment = _moment(seconds)
    return (
        _clock(moment, step) if seconds % DAY else f"{moment.day} {SHORT_MONTHS[moment.month - 1]}"
    )
