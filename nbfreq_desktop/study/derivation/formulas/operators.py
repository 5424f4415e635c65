"""Arithmetic, comparisons and conditions."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.derivation.formulas.values import Value, truth, with_shared_codes
from nbfreq_desktop.study.setup.filters import RELATIONS
from nbfreq_desktop.tables.model.notation import DAY

#: The limit on the characters in one joined text.
MOST_TEXT = 1_000
#: The limit on the characters in all the distinct texts that one & makes.
MOST_JOINED = 200_000_000
#: Numbers this close, relative to their size, are equal: by hand, 0.1 + 0.2 is 0.3.
_RELATIVE_TOLERANCE = 4 * np.finfo(float).eps


def _arithmetic(sign: str, compute: np.ufunc, first: Value, second: Value) -> Value:
    return Value("number", compute(first.numbers(f"“{sign}”"), second.numbers(f"“{sign}”")))


def _add(sign: str, compute: np.ufunc, first: Value, second: Value) -> Value:
    """Adds or subtracts. A number added to a date is days, and so is a difference of dates."""
    if sign == "-":
        first, second = first.coerced_like(second), second.coerced_like(first)
    elif second.kind == "date":
        first, second = second, first
    if first.kind == "date":
        if second.kind == "date" and sign == "-":
            return Value("number", (first.data - second.data) / DAY)
        days = second.numbers(f"“{sign}”")
        return Value("date", compute(first.data, days if second.clock else days * DAY))
    if sign == "+" and first.kind == second.kind == "text":
        raise first.type_error("“+”", "numbers", "& joins texts")
    data = _arithmetic(sign, compute, first, second).data
    return Value("number", data, clock="duration" if first.clock and second.clock else None)


def _power(base: Value, exponent: Value) -> Value:
    data = _arithmetic("^", np.power, base, exponent).data
    if exponent.data.ndim or not abs(exponent.data) > 0:  # NumPy takes NaN⁰, and 1 to the NaN, as 1
        data = np.where(base.missing | exponent.missing, np.nan, data)
    return Value("number", data)


def _compare(sign: str, first: Value, second: Value) -> Value:
    first, second = first.coerced_like(second), second.coerced_like(first)
    kinds = {first.kind, second.kind}
    if "empty" in kinds or any(e.kind == "text" and not e.names for e in (first, second)):
        if sign not in "=≠":
            raise UserError(f"“{sign}” cannot compare with nothing; use isempty(…).")
        return truth(RELATIONS[sign](first.missing, second.missing))
    if len(kinds) > 1 and not kinds <= {"number", "truth"}:
        raise second.type_error(f"“{sign}”", f"the same kind as {first.title} on both sides")
    if first.kind == "text":
        if sign not in "=≠":
            raise first.type_error(f"“{sign}”", "numbers or dates")
        (one, other), _ = with_shared_codes([first, second])
        return truth(RELATIONS[sign](one, other), first, second)
    tolerance = abs(second.data) * _RELATIVE_TOLERANCE
    low, high = second.data - tolerance, second.data + tolerance
    if sign in "=≠":
        found = ((first.data >= low) & (first.data <= high)) == (sign == "=")
    else:
        found = RELATIONS[sign](first.data, low if sign in "<≥" else high)
    return truth(found, first, second)


def _and_or(sign: str, deciding: int, first: Value, second: Value) -> Value:
    """Computes "and" or "or". A side equal to `deciding` settles it, even if one is missing."""
    one, other = first.truths(f"“{sign}”"), second.truths(f"“{sign}”")
    settled = (one == deciding) | (other == deciding)
    return Value("truth", np.where(settled, deciding, np.maximum(one, other)))


def _join(first: Value, second: Value) -> Value:
    """Joins two texts, once for each distinct pair."""
    if "truth" in (first.kind, second.kind):
        raise UserError("& joins texts; write “and” to join conditions.")
    first, second = first.as_text(), second.as_text()
    width = len(second.names) + 1
    pairs = np.where(first.missing | second.missing, -1, first.data * width + second.data)
    distinct, places = np.unique(pairs, return_inverse=True)
    longest = sum(max(map(len, each.names), default=0) for each in (first, second))
    if longest > MOST_TEXT or longest * len(distinct) > MOST_JOINED:
        raise UserError(
            f"A joined text can have at most {MOST_TEXT:,} characters, and a column of them "
            f"{MOST_JOINED:,}."
        )
    texts = [
        "" if pair < 0 else first.names[pair // width] + second.names[pair % width]
        for pair in distinct.tolist()
    ]
    return Value.of_texts(places.reshape(pairs.shape), texts)


def choose(*parts: Value) -> Value:
    """Computes if(…): pairs of a condition and its result, then an optional default."""
    otherwise = parts[-1] if len(parts) % 2 else Value("empty", np.asarray(np.nan))
    results = [*parts[1::2], otherwise]
    results = [
        Value("empty", np.asarray(np.nan)) if each.kind == "text" and not each.names else each
        for each in results
    ]
    given = [each for each in results if each.kind != "empty"] or results
    kinds = {each.kind for each in given}
    if len(kinds) > 1 and not kinds <= {"number", "truth"}:
        raise UserError("The results of if(…) must all be numbers, all text or all dates.")
    textual = kinds == {"text"}
    data, names = with_shared_codes(results) if textual else ([e.data for e in results], [])
    chosen = data.pop()
    for condition, result in zip(parts[: len(data) * 2 : 2][::-1], data[::-1], strict=True):
        chosen = np.where(condition.truths("if(…)") == 1, result, chosen)
        if (unknown := condition.missing).any():
            chosen = np.where(unknown, -1 if textual else np.nan, chosen)
    return Value(given[0].kind if len(kinds) == 1 else "number", chosen, names, given[0].clock)


OPERATORS: dict[str, Callable[..., Value]] = {
    "+": partial(_add, "+", np.add),
    "-": partial(_add, "-", np.subtract),
    "*": partial(_arithmetic, "*", np.multiply),
    "/": partial(_arithmetic, "/", np.divide),
    "%": partial(_arithmetic, "%", np.mod),
    "^": _power,
    "&": _join,
    "and": partial(_and_or, "and", 0),
    "or": partial(_and_or, "or", 1),
    **{sign: partial(_compare, sign) for sign in RELATIONS},
}
UNARY_OPERATORS: dict[str, Callable[..., Value]] = {
    "negative": lambda value: Value("number", -value.numbers("“-”")),
    "not": lambda value: Value("truth", 1 - value.truths("“not”")),
}
