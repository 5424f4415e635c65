"""Names that stand for a time, and the order in which people expect names."""

import re

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.tables.model.date_text import MONTHS, moments, month_starts
from nbfreq_desktop.tables.model.notation import DAY

_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        # R writes X2012, Stata y2012 or yr2012, the World Bank "2012 [YR2012]".
        rf"(?:x|y|yr|fy|year)?[ _]?{_YEAR}(?:\.0| ?\[yr\d+\]| ?\*+)?",
        rf"{_YEAR}[-/. ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[-/. ]?{_YEAR}",
        rf"{_YEAR}[-/. ]?[hs](?P<half>[12])",
        rf"{_YEAR}[-/. ]?w(?P<week>\d\d?)",
        rf"{_YEAR}(?:[-/]|-?m)(?P<month>\d\d?)",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?P<name>[a-z]+)[-., ]*{_YEAR}",
        rf"{_YEAR}[-. ]*(?P<name>[a-z]+)",
        rf"{_YEAR} ?[-/–] ?(?:\d\d|\d{{4}})",
        r"(?P<name>[a-z]+)\.?",
        r"q(?P<quarter>[1-4])",
    )
]
_DIGITS = re.compile(r"\d{1,18}", re.ASCII)
_NATURAL_SORT_LIMIT = 20_000
#: In months: the error of three decimals of a year, which is well under a day.
_MONTH_ROUNDING = 0.007


def period_of(name: str) -> float | None:
    """The start of a year, half, quarter, month, week or day, in years; None for other names.

    A month or quarter with no year lies in year 0. 01/02/2020 could be two days, so it is none.
    """
    if len(days := moments(name.strip())) == 1:
        month = np.datetime64(int(days[0]), "s").astype("M8[M]")
        years, months = divmod(int(month.astype(int)), 12)
        since = days[0] - int(month.astype("M8[s]").astype(int))
        return 1970 + years + months / 12 + since / (372 * DAY)
    name = name.strip().lower()
    if len(name) > 24:
        return None
    for form in _FORMS:
        if (match := form.fullmatch(name)) and (time := _time(match.groupdict())) is not None:
            return time
    return None


def is_dated(name: str) -> bool:
    """Whether a name is a period with a year, as "1990 Q1" is and "March" is not."""
    return (period_of(name) or 0) > 1


def years_as_seconds(years: np.ndarray | float) -> np.ndarray:
    """Years such as 1990.25 as seconds since 1970. Each month is a twelfth of its year."""
    months, starts = 12 * np.asarray(years), month_starts()
    # February is often written as 1990.083.
    months = np.where(abs(months - np.rint(months)) < _MONTH_ROUNDING, np.rint(months), months)
    return np.asarray(np.interp(months, np.arange(len(starts)), starts, np.nan, np.nan)).round()


def _time(parts: dict[str, str | None]) -> float | None:
    def part(key: str, default: int = 1) -> int:
        return int(parts.get(key) or default)

    month = MONTHS.get(word, 0) if (word := parts.get("name")) else part("month")
    month += 3 * (part("quarter") - 1) + 6 * (part("half") - 1)
    start = part("year", 0) + (month - 1) / 12 + (part("week") - 1) / 53
    return start if 1 <= month <= 12 else None


def natural_order(names: list[str]) -> NDArray[np.intp]:
    """Indices that sort names: times by time, and "Site 2" before "Site 10"."""
    if len(names) > _NATURAL_SORT_LIMIT:
        # NumPy sorts its own strings without the interpreter, so the window stays alive.
        step = _NATURAL_SORT_LIMIT
        pieces = [
            np.array([name.casefold() for name in names[at : at + step]], dtype="T")
            for at in range(0, len(names), step)
        ]
        return np.argsort(np.concatenate(pieces), kind="stable")
    if all(period_of(name) is not None for name in names):
        return np.argsort(np.array([period_of(name) for name in names]), kind="stable")
    keys = [_DIGITS.sub(lambda run: run[0].zfill(18), name.casefold()) for name in names]
    return np.array(sorted(range(len(names)), key=keys.__getitem__), dtype=np.intp)
