"""The functions that a formula can call, each with the words that the picker shows."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.derivation.formulas.operators import choose
from nbfreq_desktop.study.derivation.formulas.values import Value, ValueKind, truth
from nbfreq_desktop.tables.model.date_text import SHORT_MONTHS
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.periods import period_of, years_as_seconds
from nbfreq_desktop.tables.values.cells import read_cell

#: The limit on the number of arguments, and on the characters that left and right take.
_MOST_COUNT = 1_000
_MOST_DIGITS = 15


class Function(NamedTuple):
    """A function of formulas: how the picker shows it, and how many arguments it takes."""

    example: str
    meaning: str
    compute: Callable[..., Value]
    least: int = 1
    most: int = 1
    #: With this many arguments it sums up a column, and takes the mask of rows to skip as `skip`.
    sums_up_with: int | None = None


def _elementwise(name: str, meaning: str, compute: Callable[[np.ndarray], np.ndarray]) -> Function:
    """A function of one number, computed row by row."""
    return Function(
        f"{name}(x)", meaning, lambda x: Value("number", compute(x.numbers(f"{name}(…)")))
    )


def _constant(name: str, meaning: str, kind: ValueKind, value: float) -> Function:
    return Function(name, meaning, lambda: Value(kind, np.asarray(value, float)), 0, 0)


def _whole_number(value: Value, caller: str, least: int, most: int) -> int:
    """An argument that must be one whole number in a range, the same for every row."""
    number = value.numbers(caller)
    if number.ndim or not (least <= number <= most and number % 1 == 0):
        raise UserError(f"{caller} needs one whole number from {least:,} to {most:,} at its end.")
    return int(number)


def _quoted_text(value: Value, caller: str) -> str:
    """An argument that must be a text in quotes."""
    if value.kind != "text" or value.data.ndim:
        raise UserError(f'{caller} needs a text in quotes there, such as "abc".')
    return value.names[int(value.data)] if value.data >= 0 else ""


def _round(value: Value, digits: Value | None = None) -> Value:
    """Rounds halves away from zero, as people and spreadsheets do."""
    decimals = (
        0 if digits is None else _whole_number(digits, "round(…)", -_MOST_DIGITS, _MOST_DIGITS)
    )
    numbers, scale = value.numbers("round(…)"), 10.0 ** abs(decimals)
    scaled = abs(numbers) * scale if decimals >= 0 else abs(numbers) / scale
    # The small allowance rounds 2.675 up, though its nearest float lies just below it.
    whole = np.floor(scaled + 0.5 + np.minimum(np.spacing(scaled) * 2, 0.01))
    return Value(
        "number", np.copysign(whole / scale if decimals >= 0 else whole * scale, numbers) + 0
    )


def _log(value: Value, base: Value | None = None) -> Value:
    if base is None:
        raise UserError("log means different things to different people; write ln(…) or log10(…).")
    return Value("number", np.log(value.numbers("log(…)")) / np.log(base.numbers("log(…)")))


def _counted(numbers: np.ndarray, skip: np.ndarray | bool) -> np.ndarray:
    """The numbers that a statistic of the column is taken over."""
    missing = np.isnan(numbers) | (skip if numbers.ndim else False)
    return numbers[~missing] if missing.any() else np.atleast_1d(numbers)


def _percentile(value: Value, percent: Value, skip: np.ndarray | bool = False) -> Value:
    wanted = percent.numbers("percentile(…)")
    if wanted.ndim or not 0 <= wanted <= 100:
        raise UserError("percentile(…) needs one number from 0 to 100 at its end.")
    known = _counted(value.numbers("percentile(…)"), skip)
    return Value("number", np.asarray(np.percentile(known, wanted) if len(known) else np.nan))


def _rank(value: Value, skip: np.ndarray | bool = False) -> Value:
    numbers = value.data if value.kind == "date" else value.numbers("rank(…)")
    known = np.sort(_counted(numbers, skip))
    ranks = (known.searchsorted(numbers) + known.searchsorted(numbers, "right") + 1) / 2
    return Value("number", np.where(np.isnan(numbers), np.nan, ranks))


def _summary(name: str, meaning: str, statistic: Callable[..., Any], fewest: int = 1) -> Function:
    """A statistic that is taken over all rows of one column, or within each row of several."""

    def compute(*values: Value, skip: np.ndarray | bool = False) -> Value:
        dated = name in ("min", "max") and all(each.kind == "date" for each in values)
        data = [each.data if dated else each.numbers(f"{name}(…)") for each in values]
        if len(data) > 1:
            pairwise = {"min": np.minimum, "max": np.maximum, "sum": np.add}.get(name)
            result = (
                reduce(pairwise, data)
                if pairwise
                else statistic(np.broadcast_arrays(*data), axis=0)
            )
        else:
            known = _counted(data[0], skip)
            result = statistic(known) if len(known) >= fewest else np.asarray(np.nan)
        return Value("date" if dated else "number", result)

    return Function(
        f"{name}(x)",
        f"{meaning} of a column, or of several in each row",
        compute,
        1,
        _MOST_COUNT,
        1,
    )


def _over_gaps(name: str, meaning: str, result: Callable[..., np.ndarray]) -> Function:
    """A statistic of the cells of each row that have a value, from their total and their count."""

    def compute(*values: Value) -> Value:
        numbers = [each.numbers(f"{name}(…)") for each in values]
        total = sum(np.nan_to_num(each) for each in numbers)
        filled = sum((~np.isnan(each)).astype(float) for each in numbers)
        return Value("number", np.asarray(result(np.where(filled, total, np.nan), filled)))

    return Function(f"{name}(x, y)", meaning, compute, 2, _MOST_COUNT)


def _group_mean(value: Value, by: Value, skip: np.ndarray | bool = False) -> Value:
    numbers, codes = np.broadcast_arrays(
        np.atleast_1d(value.numbers("groupmean(…)")), by.as_text().data + 1
    )
    known = ~(np.isnan(numbers) | (skip if len(numbers) > 1 else False)) & (codes > 0)
    sums, sizes = (np.bincount(codes, each) for each in (np.where(known, numbers, 0), known))
    return Value("number", (sums / np.where(sizes > 0, sizes, np.nan))[codes])


def _calendar(name: str, meaning: str, unit: str, within: str | None, first: int) -> Function:
    """A part of a date: how many `unit`s into the period `within` it is, counted from `first`."""

    def compute(value: Value) -> Value:
        if value.kind != "date":
            raise value.type_error(f"{name}(…)", "dates")
        missing = value.missing
        days = np.floor(np.where(missing, 0, value.data) / DAY).astype(np.int64).astype("M8[D]")
        count = days.astype(f"M8[{unit}]").astype(np.int64)
        if within == "week":
            count = (count + 3) % 7  # 1970 began on a Thursday
        elif within:
            count = count - days.astype(f"M8[{within}]").astype(f"M8[{unit}]").astype(np.int64)
        return Value("number", np.where(missing, np.nan, count + first))

    return Function(f"{name}(date)", meaning, compute)


def _hour(value: Value) -> Value:
    if value.kind != "date" and not value.clock:
        raise value.type_error("hour(…)", "dates or times")
    return Value("number", value.data % DAY // 3600)


def _time(value: Value) -> Value:
    if value.kind != "date":
        raise value.type_error("time(…)", "dates")
    return Value("number", value.data % DAY, clock="time of day")


def _date(year: Value, month: Value | None = None, day: Value | None = None) -> Value:
    """A date from its parts. The year may have a fraction, or be a period such as "1990 Q2"."""

    def years_in(value: Value) -> np.ndarray:
        return value.map_to_number(
            "number", lambda t: np.nan if (y := period_of(t)) is None else y
        ).data

    years = years_in(year) if year.kind == "text" else year.numbers("date(…)")
    if month is not None and month.kind == "text":
        years = years + years_in(month) % 1
    elif month is not None:
        years = years + (month.numbers("date(…)") - 1) / 12
    days = 0 if day is None else day.numbers("date(…)") - 1
    return Value("date", years_as_seconds(years) + days * DAY)


def _part(name: str, date: Value) -> np.ndarray:
    return FUNCTIONS[name].compute(date).data


def _named(part: str, names: str, date: Value) -> Value:
    """The name of a part of a date. `names` has one for each number from 1."""
    return Value.of_texts(np.nan_to_num(_part(part, date)).astype(np.intp) - 1, names.split())


_MONTHS = " ".join(SHORT_MONTHS)
_WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun"
# Named by their months, since winter in the north is summer in the south.
_SEASONS = "Dec–Feb " * 2 + "Mar–May " * 3 + "Jun–Aug " * 3 + "Sep–Nov " * 3 + "Dec–Feb"


def _left_or_right(name: str, value: Value, count: Value) -> Value:
    """The first characters of a text if `name` is "left", or else the last."""
    size = _whole_number(count, f"{name}(…)", 1, _MOST_COUNT)
    return value.map_text(lambda text: text[:size] if name == "left" else text[-size:])


def _contains(value: Value, part: Value) -> Value:
    wanted = _quoted_text(part, "contains(…)").casefold()
    return value.map_to_number("truth", lambda text: wanted in text.casefold())


def _without(value: Value, part: Value) -> Value:
    unwanted = _quoted_text(part, "remove(…)")
    return value.map_text(lambda text: text.replace(unwanted, "").strip())


def _number(value: Value) -> Value:
    if value.kind != "text":
        return Value("number", value.numbers("number(…)"))
    return value.map_to_number("number", lambda t: np.nan if (c := read_cell(t)).state else c.value)


_FUNCTIONS = (
    Function('if(x < 18, "child", "adult")', "One result or another", choose, 2, _MOST_COUNT),
    _elementwise("sqrt", "Square root", np.sqrt),
    _elementwise("ln", "Natural logarithm", np.log),
    _elementwise("log10", "Logarithm to base 10", np.log10),
    _elementwise("log2", "Logarithm to base 2", np.log2),
    Function("log(x, 3)", "Logarithm to any base", _log, 1, 2),
    _elementwise("exp", "e to the power of x", np.exp),
    _elementwise("abs", "Size, without the sign", np.abs),
    Function("round(x, 1)", "Rounded to so many decimals", _round, 1, 2),
    _elementwise("floor", "Rounded down", np.floor),
    _elementwise("ceiling", "Rounded up", np.ceil),
    _summary("mean", "Mean", np.mean),
    _summary("median", "Median", np.median),
    _summary("sd", "Standard deviation", partial(np.std, ddof=1), fewest=2),
    _summary("sum", "Total", np.sum),
    _summary("min", "Smallest", np.min),
    _summary("max", "Largest", np.max),
    Function(
        "percentile(x, 90)", "The value with 90% of the column below it", _percentile, 2, 2, 2
    ),
    Function("rank(x)", "Place in the column, from 1; ties share their mean", _rank, 1, 1, 1),
    Function("groupmean(x, group)", "Mean of x in the row's own group", _group_mean, 2, 2, 2),
    _over_gaps("rowmean", "Mean in each row, skipping gaps", np.divide),
    _over_gaps("rowsum", "Total in each row, skipping gaps", lambda total, _: total),
    _over_gaps("rowcount", "How many of them have a value", lambda _, filled: filled),
    _calendar("year", "Year", "Y", None, 1970),
    _calendar("month", "Month, from 1 to 12", "M", "Y", 1),
    _calendar("day", "Day of the month", "D", "M", 1),
    _calendar("weekday", "Day of the week; Monday is 1", "D", "week", 1),
    _calendar("dayofyear", "Day of the year, from 1", "D", "Y", 1),
    Function("hour(date)", "Hour of the day, from 0 to 23", _hour),
    Function("time(date)", "Time of day", _time),
    Function(
        "decade(date)",
        "First year of the decade",
        lambda date: Value("number", np.floor(_part("year", date) / 10) * 10),
    ),
    Function("season(date)", "Dec–Feb, Mar–May and so on", partial(_named, "month", _SEASONS)),
    Function("monthname(date)", "Jan, Feb and so on", partial(_named, "month", _MONTHS)),
    Function("weekdayname(date)", "Mon, Tue and so on", partial(_named, "weekday", _WEEKDAYS)),
    Function("date(x, 1, 31)", "The date of a year, month and day", _date, 1, 3),
    Function("isempty(x)", "Whether the cell has no value", lambda x: truth(x.missing)),
    Function('contains(text, "ab")', "Whether it holds this, in any case", _contains, 2, 2),
    Function("left(text, 3)", "The first characters", partial(_left_or_right, "left"), 2, 2),
    Function("right(text, 3)", "The last characters", partial(_left_or_right, "right"), 2, 2),
    Function('remove(text, "ab")', "The text without this", _without, 2, 2),
    Function("lower(text)", "In small letters", lambda x: x.map_text(str.lower)),
    Function("upper(text)", "In capitals", lambda x: x.map_text(str.upper)),
    Function("length(text)", "Number of characters", lambda x: x.map_to_number("number", len)),
    Function("number(text)", "The number that a text spells", _number),
    Function("text(x)", "A number or date as text", Value.as_text),
    _elementwise("sin", "Sine, of radians", np.sin),
    _elementwise("cos", "Cosine, of radians", np.cos),
    _elementwise("tan", "Tangent, of radians", np.tan),
    _elementwise("asin", "Inverse sine, in radians", np.arcsin),
    _elementwise("acos", "Inverse cosine, in radians", np.arccos),
    _elementwise("atan", "Inverse tangent, in radians", np.arctan),
    _elementwise("radians", "Degrees as radians", np.radians),
    _elementwise("degrees", "Radians as degrees", np.degrees),
    _constant("pi", "3.14159…", "number", np.pi),
    _constant("empty", "No value", "empty", np.nan),
    _constant("true", "Yes", "truth", 1),
    _constant("false", "No", "truth", 0),
)
FUNCTIONS = {each.example.partition("(")[0]: each for each in _FUNCTIONS}
#: What spreadsheets and R call them.
ALIASES = {"average": "mean", "stdev": "sd", "ifelse": "if", "ifs": "if", "len": "length"}
ALIASES |= {"ceil": "ceiling", "isblank": "isempty", "is.na": "isempty", "missing": "isempty"}
