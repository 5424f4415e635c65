"""Numbers and lists as a person would write them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.notation import DAY, Notation, clock_text
from nbfreq_desktop.wording import count as count
from nbfreq_desktop.wording import listing as listing
from nbfreq_desktop.wording import without_overrides

UNDEFINED = "–"
_LARGE = {6: "million", 9: "billion", 12: "trillion"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def number(value: float | None, digits: int = 4, against: float | None = None) -> str:
    """Write a number for people to read, or a dash if it is undefined.

    Parameters
    ----------
    value
        The number.
    digits
        How many significant digits to give. Trailing zeros after the point are dropped.
    against
        A distance that must stay visible, such as the width of an interval. Digits are added until
        it does.
    """
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if against and math.isfinite(against):
        digits = min(15, max(digits, magnitude - math.floor(math.log10(abs(against))) + 2))
    if not -7 < magnitude < 15:
        return f"{value:.{digits}g}"
    text = f"{value:{',' if magnitude >= 4 else ''}.{max(0, digits - 1 - magnitude)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def significant(value: float, digits: int) -> float:
    """A number rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")


def amount(
    size: float | None, notation: Notation, digits: int = 4, against: float | None = None
) -> str:
    """A distance between a column's values, such as a width, an SD or ζ."""
    if not notation.clock or size is None or not math.isfinite(size):
        return number(size, digits, against)
    # Parts of a second are shown only where the size, or the distance to resolve, is that fine.
    finest = min(abs(size) * 10 ** (2 - digits) or 1, abs(against or 1), 1)
    text = clock_text(size, min(math.ceil(-math.log10(finest)), 6))
    return text.rstrip("0").rstrip(".") if "." in text else text


def value(
    x: float | None, notation: Notation, digits: int = 4, against: float | None = None
) -> str:
    """A value of a column, as in 4.25, 2:34:24 or 5 (Very happy)."""
    if x is None or not math.isfinite(x):
        return UNDEFINED
    label = notation.labels.get(x)
    text = amount(x % DAY if notation.clock == "time of day" else x, notation, digits, against)
    return f"{text} ({shorten(label)})" if label else text


def with_minus_signs(text: str) -> str:
    """Written numbers with true minus signs. A hyphen within a label or an exponent stays."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def in_millions(value: float, digits: int = 4) -> str | None:
    """Write "12 billion" and the like. None if the value is smaller, or needs more `digits`."""
    short = significant(value, digits)
    if 1e6 <= abs(short) < 1e15 and short == value:
        power = int(math.log10(abs(short))) // 3 * 3
        return f"{number(short / 10**power, digits)} {_LARGE[power]}"
    return None


def alike(texts: Sequence[str]) -> list[str]:
    """Give four-digit numbers a thousands separator if any of the other texts has one."""
    if not any(re.search(r"\d,\d{3}", text) for text in texts):
        return list(texts)
    return [re.sub(r"(?<![\d.,])(\d)(\d{3})(?!\d)", r"\1,\2", text) for text in texts]


def cell(value: object) -> str:
    """How one cell of a `ResultTable` reads on screen and in the report."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None:
        return UNDEFINED
    if isinstance(value, int | np.integer | float | np.floating):
        return number(float(value), 6)
    return str(value)


def percent(fraction: float, digits: int = 3) -> str:
    # A share just short of everything must not round to 100%.
    return f"{number(100 * fraction, digits, against=min(1000 * (1 - fraction), 100))}%"


def whole_percent(fraction: float) -> str:
    """A percentage without decimals, unless that would round it to 0% or 100%."""
    return f"{fraction:.0%}" if 0.01 <= fraction <= 0.99 else percent(fraction, 1)


def with_unit(text: str, column: Column, difference: bool = False) -> str:
    """A written value of the column, or a `difference` of two, followed by the column's unit."""
    unit = column.unit
    if not unit or column.notation.clock or text.endswith(")"):
        return text
    if unit in ("%", "pct"):
        return f"{text} percentage points" if difference else f"{text}%"
    return f"{text}°" if unit == "°" else f"{text} {unit}"


def p_text(p: float) -> str:
    """A p-value as journals print it, and never rounded across 0.05."""
    if p < 0.001:
        return "p < 0.001"
    if p > 0.99:
        return "p > 0.99"
    digits = 4 if 0.0495 <= p < 0.05 else 3 if p < 0.1 else 2
    return f"p = {min(p, 0.0499) if digits == 4 else p:.{digits}f}"


def sentence_case(text: str) -> str:
    """Capitalise the first letter, unless it is not ASCII: ζ and Ζ are different symbols."""
    return text[:1].upper() + text[1:] if text[:1].isascii() else text


def printable(text: str, keep: str = "") -> str:
    """Replace control characters, which no font draws and XML refuses, except those in `keep`."""
    text = without_overrides(text)
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else " ", text)


def shorten(text: str, length: int = 32) -> str:
    """Put a text on one line, and cut it with an ellipsis if it is longer than `length`."""
    text = " ".join(without_overrides(text).split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
