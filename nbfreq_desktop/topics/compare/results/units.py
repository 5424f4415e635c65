"""Whether columns measure one thing in one unit, so that they may share an axis and be tested."""

import re
from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.tables import Column, period_of

_UNITS = (
    "nm|um|µm|mm|cm|m|km|ft|mg|ug|µg|g|kg|lb|lbs|oz|ml|ms|s|sec|hr|hrs|hours|days|years|yrs|"
    "ha|m2|km2|kwh|mwh|kw|mph|kmh|ppm|ppb|pct|%|°c|°f|usd|eur|gbp|mmhg|bpm|kcal"
)
_IN_NAME = re.compile(rf".+?(?:[ _.]({_UNITS})|[ _]?[(\[]({_UNITS})[)\]])", re.IGNORECASE)
#: Columns with no stated unit are not taken for alike if their sizes differ by more than this.
_LIKE_SIZE = 3


def unit_of(column: Column) -> str:
    """That of the header, or the one that ends the name, as in body_mass_g."""
    if column.unit or not (match := _IN_NAME.fullmatch(column.name)):
        return column.unit
    return match[1] or match[2]


def _stem(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def in_one_unit(columns: Sequence[Column], samples: Sequence[Sample]) -> bool:
    """Stated units decide. Without them, the names or the sizes of the values must agree."""
    units = {unit_of(column).casefold() for column in columns}
    kinds = {(column.clock, sample.period) for column, sample in zip(columns, samples, strict=True)}
    if len(units - {""}) > 1 or len(kinds) > 1:
        return False
    names = [column.name for column in columns]
    if "" not in units or all(period_of(name) is not None for name in names):
        return True
    sizes = np.array([max(abs(sample.quantile([0.1, 0.9]))) for sample in samples])
    related = bool(set.intersection(*map(_stem, names)))
    return bool(sizes.max() <= sizes.min() * _LIKE_SIZE ** (1 + 2 * related))
