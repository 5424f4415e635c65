"""Classes such as 63-125, <63 and >2000, as the limits that they stand for."""

import re
from math import isnan, nan

import numpy as np

from nbfreq_desktop.tables.model.column import Column, State, Texts
from nbfreq_desktop.tables.values.cells import read_cell

#: More different entries than this are no classes.
MOST_CLASSES = 1_000
_NUMBER = r"[$£€]?([-−]?(?:\d[\d.,]*\d|\d|\.\d+)(?:e[-+]?\d+)?)"
_UNIT = r"(?: ?(?!k\b)(?:[^\W\d_]{1,7}|[%°]C?))??"
_BETWEEN = re.compile(
    rf"{_NUMBER}{_UNIT} ?(?:[-–—~]|to|bis|à|\.\.) ?(?:<|under )? ?{_NUMBER}{_UNIT}|"
    rf"[(\[]{_NUMBER}(?:, ?|; ?){_NUMBER}[)\]]",
    re.IGNORECASE,
)
_BELOW = re.compile(
    rf"(?:<=?|≤|under|below|less than|up to) ?{_NUMBER}{_UNIT}|"
    rf"{_NUMBER}{_UNIT} (?:or|and) (?:less|under|below|fewer|younger)",
    re.IGNORECASE,
)
_ABOVE = re.compile(
    rf"(?:>=?|≥|over|above|more than) ?{_NUMBER}{_UNIT}|"
    rf"{_NUMBER}{_UNIT} ?(?:\+{_UNIT}|(?:or|and) (?:more|over|above|older))",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[-−]?[1-9]\d{0,2}(?:,\d{3})+")


def _numbers(match: re.Match[str]) -> list[float]:
    texts = [text for text in match.groups() if text]
    return [read_cell(t.replace(",", "") if _THOUSANDS.fullmatch(t) else t).value for t in texts]


def read_class(text: str) -> tuple[float, float]:
    """NaN for an open end, and for both where the text is no class. 3 is the class from 3 to 3."""
    if len(text) > 40:
        return nan, nan
    if match := _BETWEEN.fullmatch(text):
        low, high = _numbers(match)
        return (low, high) if low < high else (nan, nan)
    if match := _BELOW.fullmatch(text):
        return nan, _numbers(match)[0]
    if match := _ABOVE.fullmatch(text):
        return _numbers(match)[0], nan
    cell = read_cell(text)
    return (cell.value, cell.value) if cell.state == State.VALUE and not cell.unit else (nan, nan)


def holds_classes(column: Column) -> bool:
    """Whether nearly all its entries are classes, of which none overlaps another."""
    if column.kind != "text" or column.words is None:
        return False
    if not any(character.isdecimal() for word in column.words[:20] for character in word):
        return False
    names = set(column.words[: 10 * MOST_CLASSES].tolist()) - {""}
    if not 3 <= len(names) <= MOST_CLASSES:
        return False
    limits = np.array([read_class(name) for name in names])
    limits = limits[~np.isnan(limits).all(axis=1)]
    if len(limits) < max(3, 0.8 * len(names)) or (limits[:, 0] < limits[:, 1]).sum() < 2:
        return False
    lows, highs = _in_order(limits)[0].T
    return bool((highs[:-1] <= lows[1:]).all())


def _in_order(limits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.lexsort(
        (np.nan_to_num(limits[:, 1], nan=np.inf), np.nan_to_num(limits[:, 0], nan=-np.inf))
    )
    return limits[order], order


def _without_gaps(limits: np.ndarray) -> np.ndarray:
    """10-19 and 20-29 meet at 19.5: what parts them is only the rounding of the values."""
    ordered, order = _in_order(limits)
    lows, highs = ordered.T
    gaps = lows[1:] - highs[:-1]
    if (gaps > 0).any():
        step = gaps[gaps > 0].min()
        widths = (highs - lows)[highs > lows]
        if np.isclose(10 ** np.round(np.log10(step)), step) and (step <= widths * 1.001).all():
            rounded = np.isclose(gaps, step)
            highs[:-1][rounded] += step / 2
            lows[1:][rounded] = highs[:-1][rounded]
    return ordered[np.argsort(order)]


def class_column(name: str, words: Texts) -> Column:
    """Each row stands at the middle of its class. An open class is as wide as its neighbour."""
    import pandas as pd

    codes, names = pd.factorize(words)
    limits = np.full((len(names), 2), nan)
    if len(names) <= MOST_CLASSES:
        limits[:] = np.reshape([read_class(text) for text in names], (-1, 2))
    known = ~np.isnan(limits).all(axis=1)
    middles = limits.mean(axis=1)
    limits[known] = _without_gaps(limits[known])
    closed = limits[limits[:, 0] < limits[:, 1]]
    for column_index in np.flatnonzero(known & np.isnan(middles)):
        low, high = limits[column_index]
        end = high if isnan(low) else low
        width = np.ptp(closed[abs(closed - end).min(axis=1).argmin()]) if len(closed) else 1
        below = min(width, end) if end > 0 else width
        middles[column_index] = end - below / 2 if isnan(low) else end + width / 2
    states = np.where(known, State.VALUE, np.where(names == "", State.EMPTY, State.UNREADABLE))
    classes = limits[codes, 0], limits[codes, 1]
    return Column(
        name, "number", middles[codes], words, states.astype("u1")[codes], classes=classes
    )
