"""Durations and times of day, as seconds."""

import re
from dataclasses import replace
from functools import partial
from math import nan, sqrt
from typing import Any

import numpy as np

from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.date_text import Field, field_of, match_date
from nbfreq_desktop.tables.model.notation import DAY, clock_text
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.raw import SAMPLE, RawColumn
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.values.parsing import mostly, time_column_of
from nbfreq_desktop.tables.values.patterns import read_alike

_CLOCK = re.compile(
    r"(?P<sign>[-−])?(?:(?P<days>\d{1,9}) ?(?:days?,?|d)? )?(?P<first>\d{1,6})"
    r"(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d{1,12}))?|(?= ?[ap]))"
    r"(?: ?(?P<half>[ap])\.?m\.?)?",
    re.ASCII | re.IGNORECASE,
)
_COLONS = re.compile(r"\d+(?::\d+)+")
_RATIO_NAME = re.compile(r"(?i)(?<![a-z])(?:ratio|dilution|tit(?:er|re)|odds|score|scale|verse)")
_MINUTES_NAME = re.compile(r"(?i)(?<![a-z])(?:min(?:ute)?s?|m?m:ss|pace|lap|split)(?![a-z])")
_HOURS_NAME = re.compile(r"(?i)(?<![a-z])(?:h(?:ou)?rs?|h?h:mm)(?![a-z])")
_DURATION_NAME = re.compile(r"(?i)duration|elapsed|length|stay|wait|spent|finish|dauer|dur[ée]e")
_DAILY_NAME = re.compile(
    r"(?i)of.?day|clock|start|arriv|depart|onset|bed.?time|wake|sun(?:rise|set)|uhrzeit|hora|heure"
)


def read_clock(text: str) -> float:
    """The seconds in 4:13:58, 2 days 4:13:58, 1:02.5 or 4:13 pm; NaN for any other text."""
    match = _CLOCK.fullmatch(text)
    return float(_seconds(False, match, field_of(match))) if match else nan


def with_hours(text: str, column: Column) -> str:
    """A time typed for a column of durations, with 4:15 as 0:04:15 if that is more like the others.

    Any other text stays as it is, and 4:15 then means hours and minutes.
    """
    match = _CLOCK.fullmatch(text.strip())
    if match is None or column.clock != "duration" or not column.used().any():
        return text
    hours, minutes = (float(_seconds(each, match, field_of(match))) for each in (False, True))
    usual = np.nanmedian(abs(column.numbers()))
    # The two readings differ sixtyfold, so the nearer one by ratio is seldom in doubt.
    return clock_text(minutes) if minutes != hours and usual < sqrt(hours * minutes) else text


def _seconds(minutes_first: bool, match: re.Match[str], field: Field) -> Any:
    first, second, third = map(field, ("first", "second", "third"))
    valid, scale = (second < 60) & (third < 60), 10 ** len(match["fraction"] or "")
    if half := match["half"]:
        valid, first = valid & (first <= 12), first % 12 + 12 * (half in "pP")
    elif not match["third"] and (minutes_first or match["fraction"]):
        first, second, third = 0, first, second
    whole = field("days") * DAY + first * 3600 + second * 60 + third
    seconds = (whole * scale + field("fraction")) / scale
    return np.where(valid, -seconds if match["sign"] else seconds, nan)


def is_moment(text: str) -> bool:
    """A date, a time of day or a duration."""
    return bool(match_date(text) or _CLOCK.fullmatch(text))


def holds_clocks(name: str, sample: list[str]) -> bool:
    """Whether a column holds times, and not ratios: 1:80 shows that 1:40 is a ratio too."""
    matches = [match for match in map(_CLOCK.fullmatch, set(sample)) if match]
    if not matches or _RATIO_NAME.search(name):
        return False
    if any(match["fraction"] for match in matches):
        sample = [word for word in sample if read_cell(word).state != State.VALUE]
    ratios = any(_COLONS.fullmatch(word) and not _CLOCK.fullmatch(word) for word in sample)
    return not ratios and mostly(_CLOCK.fullmatch, sample)


def clock_column(name: str, raw: RawColumn, options: ImportOptions) -> tuple[Column, list[Notice]]:
    """A column of seconds. Its other cells, then its name, say if 4:13 is h:mm or m:ss."""
    words = raw.words
    matches = list(filter(None, map(_CLOCK.fullmatch, words[:: len(words) // SAMPLE + 1])))
    has_am_pm, has_fractions = (
        any(match[part] for match in matches) for part in ("half", "fraction")
    )
    named_as_time_of_day = bool(_DAILY_NAME.search(name)) and not _DURATION_NAME.search(name)
    two_part = [m for m in matches if not (m["third"] or m["fraction"] or m["half"])]
    notices = []
    # Beside 1:02:10, 59:30 is a faster time; and no clock shows 36:47.
    is_minutes = (
        has_fractions or len(two_part) < len(matches) or any(int(m["first"]) > 24 for m in two_part)
    )
    is_minutes = bool(is_minutes or _MINUTES_NAME.search(name))
    is_minutes = is_minutes and not (has_am_pm or named_as_time_of_day or _HOURS_NAME.search(name))
    if two_part and not (has_am_pm or named_as_time_of_day):
        units = {False: "hours and minutes", True: "minutes and seconds"}
        rule = "minutes-first" if is_minutes else "hours-first"
        if rule in options.rules_off:
            is_minutes = not is_minutes
        else:
            text = f"Times like {two_part[0][0]} in “{name}” were read as {units[is_minutes]}."
            undo = options.without(rule)
            notices.append(Notice(rule, text, undo, f"Read {units[not is_minutes]}", (name,)))
    (seconds,) = read_alike(words, _CLOCK.fullmatch, partial(_seconds, is_minutes))
    if has_fractions:  # Stopwatches write 59.3 below a minute, and 1:02.5 above.
        unread = np.flatnonzero(np.isnan(seconds))
        cells = map(read_cell, words[unread])
        seconds[unread] = [nan if cell.state or cell.unit else cell.value for cell in cells]
    column, clock_notices = with_clock(
        time_column_of(name, "number", raw, seconds), options, has_am_pm
    )
    return column, notices + clock_notices


def with_clock(
    column: Column, options: ImportOptions, has_am_pm: bool = False
) -> tuple[Column, list[Notice]]:
    """Seconds are times of day if they carry am or pm, are so named, or reach the afternoon."""
    name = column.name
    low, high = (end.reduce(column.numbers(), initial=nan) for end in (np.fmin, np.fmax))
    likely = (_DAILY_NAME.search(name) or high >= DAY / 2) and not _DURATION_NAME.search(name)
    if has_am_pm:
        return replace(column, clock="time of day"), []
    if not (likely and low >= 0 and high <= DAY) or "time-of-day" in options.rules_off:
        return replace(column, clock="duration"), []
    text = f"“{name}” was read as times of day, in which 23:59 lies next to 0:00."
    notice = Notice("time-of-day", text, options.without("time-of-day"), "Read durations", (name,))
    return replace(column, clock="time of day"), [notice]
