"""Durations and times of day, as seconds."""

import re
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any

import numpy as np

from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.date_text import Field, field_of, match_date
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.raw import SAMPLE, RawColumn
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.values.parsing import column_of, mostly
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
    """1:80 is no time, and shows that the 1:40 beside it is a ratio too."""
    matches = [match for match in map(_CLOCK.fullmatch, set(sample)) if match]
    if not matches or _RATIO_NAME.search(name):
        return False
    if any(match["fraction"] for match in matches):
        sample = [word for word in sample if read_cell(word).state != State.VALUE]
    ratios = any(_COLONS.fullmatch(word) and not _CLOCK.fullmatch(word) for word in sample)
    return not ratios and mostly(_CLOCK.fullmatch, sample)


def clock_column(name: str, raw: RawColumn, options: ImportOptions) -> tuple[Column, list[Notice]]:
    """The whole column, and then its name, say what 4:13 means."""
    words = raw.words
    matches = list(filter(None, map(_CLOCK.fullmatch, words[:: len(words) // SAMPLE + 1])))
    halves, timed = (any(match[part] for match in matches) for part in ("half", "fraction"))
    named = bool(_DAILY_NAME.search(name)) and not _DURATION_NAME.search(name)
    short = [m for m in matches if not (m["third"] or m["fraction"] or m["half"])]
    notices = []
    # Beside 1:02:10, 59:30 is a faster time; and no clock shows 36:47.
    minutes = timed or len(short) < len(matches) or any(int(m["first"]) > 24 for m in short)
    minutes = bool(minutes or _MINUTES_NAME.search(name))
    minutes = minutes and not (halves or named or _HOURS_NAME.search(name))
    if short and not (halves or named):
        units = {False: "hours and minutes", True: "minutes and seconds"}
        rule = "minutes-first" if minutes else "hours-first"
        if rule in options.rules_off:
            minutes = not minutes
        else:
            text = f"Times like {short[0][0]} in “{name}” were read as {units[minutes]}."
            undo = options.without(rule)
            notices.append(Notice(rule, text, undo, f"Read {units[not minutes]}", (name,)))
    (seconds,) = read_alike(words, _CLOCK.fullmatch, partial(_seconds, minutes))
    if timed:  # Stopwatches write 59.3 below a minute, and 1:02.5 above.
        odd = np.flatnonzero(np.isnan(seconds))
        cells = map(read_cell, words[odd])
        seconds[odd] = [nan if cell.state or cell.unit else cell.value for cell in cells]
    column, told = with_clock(column_of(name, "number", raw, seconds), options, halves)
    return column, notices + told


def with_clock(
    column: Column, options: ImportOptions, halves: bool = False
) -> tuple[Column, list[Notice]]:
    """Seconds are times of day if they carry am or pm, are so named, or reach the afternoon."""
    name = column.name
    low, high = (end.reduce(column.numbers(), initial=nan) for end in (np.fmin, np.fmax))
    likely = (_DAILY_NAME.search(name) or high >= DAY / 2) and not _DURATION_NAME.search(name)
    if halves:
        return replace(column, clock="time of day"), []
    if not (likely and low >= 0 and high <= DAY) or "time-of-day" in options.rules_off:
        return replace(column, clock="duration"), []
    text = f"“{name}” was read as times of day, in which 23:59 lies next to 0:00."
    notice = Notice("time-of-day", text, options.without("time-of-day"), "Read durations", (name,))
    return replace(column, clock="time of day"), [notice]
