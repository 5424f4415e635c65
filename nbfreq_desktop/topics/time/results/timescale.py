"""What the time of a study's rows is: dates, years or other numbers, and how to write it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.charts.dates import date_text
from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.engine.time.cycles import DAY, WEEK, YEAR
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.date_parts import holds_years
from nbfreq_desktop.study.derivation.formulas.parsing import spell_column
from nbfreq_desktop.tables import Column, vocabulary
from nbfreq_desktop.tables.model.notation import Notation, clock_text
from nbfreq_desktop.tables.model.periods import is_dated
from nbfreq_desktop.tables.roles.times import wrap_of
from nbfreq_desktop.wording import plural

#: In seconds, from the shortest.
UNITS = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": DAY, "week": WEEK}
UNITS |= {"month": YEAR / 12, "year": YEAR, "decade": 10 * YEAR, "century": 100 * YEAR}
_NUMBERED = re.compile(r"([^\W\d_]+) ?\d+(?:\.\d+)?")
#: A rate is given for the longest unit of which the record spans this many.
_UNITS_IN_A_RECORD = 4


@dataclass(frozen=True)
class TimeScale:
    """The time of the rows.

    Attributes
    ----------
    kind
        Dates are seconds since 1970, and a "clock" is seconds that are written as h:mm:ss.
    label
        The title of its axis.
    formula
        Gives each row's time. It is empty where the times are the names of columns.
    column
        The column that holds the times as they are, if one does.
    unit
        What the numbers are known to count: a key of `UNITS`, or "row". Otherwise empty.
    is_years
        Whether the numbers are years of the calendar.
    is_compound
        Whether the numbers are of our own making, so that a time is written as its cells are.
    passes_midnight
        Whether it is a time of day that runs on beyond 24 hours.
    """

    kind: Literal["date", "clock", "number"]
    label: str
    formula: str = ""
    column: str | None = None
    unit: str = ""
    is_years: bool = False
    is_compound: bool = False
    passes_midnight: bool = False

    @property
    def seconds(self) -> float | None:
        """How many seconds one unit of the times is, where that is known."""
        return UNITS.get(self.unit) if self.kind == "number" else 1.0

    @property
    def periods(self) -> list[float]:
        """A day, a week and a year in the unit of the times, where that is known."""
        return [each / self.seconds for each in (DAY, WEEK, YEAR)] if self.seconds else []

    def axis(self, limits: tuple[float, float]) -> Axis:
        notation = Notation("duration" if self.kind == "clock" else None)
        dates, whole = self.kind == "date", self.is_years
        return Axis(self.label, limits=limits, whole=whole, notation=notation, dates=dates)

    def text(self, time: float, step: float) -> str:
        """A time, as exact as readings `step` apart need."""
        if self.kind == "date":
            return date_text(time, step)
        if self.passes_midnight and time >= DAY:
            return f"{clock_text(time - DAY)} the next day"
        return clock_text(time) if self.kind == "clock" else number(time, 4, against=step)

    @property
    def is_bare(self) -> bool:
        """Whether a time is a mere number, which says nothing without its column's name."""
        return self.kind == "number" and not (self.is_years or self.is_compound)

    def length_text(self, length: float) -> str:
        """A length of time, as in "9.6 years", "10 rows" or "12 units of t"."""
        unit = self.unit or "unit"
        if (seconds := self.seconds) is not None:
            longer = (
                n for n in ("year", "day", "hour", "minute") if 2 * UNITS[n] <= length * seconds
            )
            unit = next(longer, "second")
            length *= seconds / UNITS[unit]
        text = f"{number(length, 3)} {plural(unit, length)}"
        return text if self.unit or seconds else f"{text} of {self.label}"

    def rate_unit(self, span: float) -> tuple[float, str]:
        """The length of time for which a rate is given, and its words: "a decade", "per Visit"."""
        if self.seconds is None:
            length = 10.0 ** np.floor(np.log10(max(span / _UNITS_IN_A_RECORD, 1)))
            return length, f"per {self.length_text(length).removeprefix('1 ')}"
        if self.kind == "number" and self.unit != "year":  # the user counts in this unit
            return 1.0, f"per {self.unit}"
        fits = span * self.seconds / _UNITS_IN_A_RECORD
        name = next((n for n in reversed(UNITS) if UNITS[n] <= max(fits, self.seconds)), "second")
        return UNITS[name] / self.seconds, f"an {name}" if name == "hour" else f"a {name}"

    def literal(self, time: float) -> str:
        """A time as a formula writes it."""
        if self.kind != "date":
            return repr(float(time)).removesuffix(".0")
        return f'"{iso_text(time)}"'


def iso_text(seconds: float) -> str:
    """As in 2013-05-03, with the time of day unless it is midnight."""
    return str(Column("", "date", np.array([seconds])).texts()[0]).replace(" ", "T")


def scale_of(columns: list[Column]) -> TimeScale:
    """The scale of the time that these columns give together, the coarsest first."""
    first, *finer = columns
    name = spell_column(first.name)
    if first.kind == "text":
        return _scale_of_texts(first)
    if vocabulary.is_row_number_name(first.name):
        return TimeScale("number", "row", name, first.name, "row")
    if first.kind == "date":
        formula = name + "".join(map(_time_of_day, finer))
        return TimeScale("date", "Date" if finer else first.name, formula, _only(first, formula))
    if holds_years(first):
        if finer:
            return TimeScale("date", "Date", _calendar_formula(name, finer))
        if (first.numbers() % 1 > 0).any():
            return TimeScale("date", first.name, f"date({name})")
        return TimeScale("number", first.name, name, first.name, "year", is_years=True)
    formula = name + "".join(map(_fraction, finer[:1]))
    if wrap := wrap_of(first):
        formula += f" + if({name} < {wrap.start!r}, {wrap.period!r}, 0)"
    kind: Literal["clock", "number"] = "clock" if first.clock else "number"
    return TimeScale(
        kind,
        first.name,
        formula,
        _only(first, formula),
        _unit_of(first),
        is_compound=kind == "number" and formula != name,
        passes_midnight=kind == "clock" and wrap is not None,
    )


def _scale_of_texts(column: Column) -> TimeScale:
    """Texts give a time if they are periods, as "1990 Q1" is, or numbered, as "Week 3" is."""
    name, texts = spell_column(column.name), column.groups()[1]
    if texts and all(is_dated(each) for each in texts):
        return TimeScale("date", column.name, f"date({name})")
    numbered = [_NUMBERED.fullmatch(each) for each in texts]
    if len(words := {match and match[1] for match in numbered}) == 1 and (word := words.pop()):
        formula = f'number(remove({name}, "{word}"))'
        return TimeScale(
            "number", word, formula, unit=word.lower() if word.lower() in UNITS else ""
        )
    raise UserError(
        f"“{column.name}” holds neither numbers nor dates, so it gives no time; choose another "
        "column."
    )


def _only(column: Column, formula: str) -> str | None:
    return column.name if formula == spell_column(column.name) else None


def _unit_of(column: Column) -> str:
    """The unit of time that a column's unit or name gives, as "day" for "Days" and "t (d)"."""
    short = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
    words = [short.get(column.unit, column.unit), *vocabulary.name_words(column.name).split()]
    return next((word.removesuffix("s") for word in words if word.removesuffix("s") in UNITS), "")


def _calendar_formula(year: str, finer: list[Column]) -> str:
    """The date of a year and its finer parts, which are known by their names."""
    month, day, rest = "1", "1", ""
    for column in finer:
        name, rank = spell_column(column.name), vocabulary.time_part_rank(column.name)
        if rank == vocabulary.MONTH:
            month = name
        elif rank == vocabulary.QUARTER:
            number_of = f"number(right({name}, 1))" if column.kind == "text" else name
            month = f"3 * {number_of} - 2"
        elif rank in (vocabulary.WEEK, vocabulary.DAY) and column.kind == "number":
            day = name if rank == vocabulary.DAY else f"7 * {name} - 6"
        else:
            rest += _time_of_day(column)
    return f"date({year}, {month}, {day}){rest}"


def _time_of_day(column: Column) -> str:
    """The term that adds a column of hours, minutes or clock times to a date; else nothing."""
    name, rank = spell_column(column.name), vocabulary.time_part_rank(column.name)
    if column.clock:
        return f" + {name}"
    if column.kind != "number" or rank not in (vocabulary.HOUR, vocabulary.MINUTE):
        return ""
    # 930 is half past nine.
    if rank == vocabulary.HOUR and np.nanmax(column.numbers(), initial=0) > 24:
        return f" + floor({name} / 100) / 24 + {name} % 100 / 1440"
    return f" + {name} / {24 if rank == vocabulary.HOUR else 1440}"


def _fraction(column: Column) -> str:
    """The term that spreads a finer column of numbers over one unit of the coarser."""
    values = np.unique(column.numbers()[column.used()])
    if column.kind != "number" or len(values) < 2:
        return ""
    span = values[-1] - values[0] + np.diff(values).min()
    return f" + ({spell_column(column.name)} - {values[0]:.15g}) / {span:.15g}"
