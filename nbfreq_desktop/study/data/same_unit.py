"""Whether columns measure one thing in one unit, so that they may share an axis and be tested."""

import re
from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.tables import Column, period_of

#: Columns with no stated unit are taken to differ in unit if their values differ in size by
#: more than this factor, or by its cube if their names share a word.
_MOST_SIZE_RATIO = 3


def _words_of(name: str) -> set[str]:
    """The words of a name, without its digits and single letters."""
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def in_one_unit(columns: Sequence[Column], samples: Sequence[Sample]) -> bool:
    """Stated units decide. Without them, the names or the sizes of the values must agree."""
    units = {column.unit.casefold() for column in columns}
    kinds = {(column.clock, sample.period) for column, sample in zip(columns, samples, strict=True)}
    if len(units - {""}) > 1 or len(kinds) > 1:
        return False
    names = [column.name for column in columns]
    if "" not in units or all(period_of(name) is not None for name in names):
        return True
    sizes = np.array([max(abs(sample.quantile([0.1, 0.9]))) for sample in samples])
    related = bool(set.intersection(*map(_words_of, names)))
    return bool(sizes.max() <= sizes.min() * _MOST_SIZE_RATIO ** (1 + 2 * related))
