"""Separate groups that lie far from the rest of the values, in words."""

import numpy as np

from nbfreq_desktop.charts.wording import alike, count, value
from nbfreq_desktop.engine import Result, SeparateGroup
from nbfreq_desktop.tables.model.notation import Notation

#: A wrong unit or a slipped decimal point makes values 10, 100 or 1,000 times too large or small.
_FACTORS = {
    -3: "a thousandth of",
    -2: "a hundredth of",
    -1: "a tenth of",
    1: "10 times",
    2: "100 times",
    3: "1,000 times",
}
#: How near to such a power of ten the ratio of the medians must be: within about a quarter.
_NEAR_POWER = 0.1
#: The rest are compact if their upper quartile is under this many times the lower.
_COMPACT = 3


def range_text(group: SeparateGroup, notation: Notation) -> str:
    """As in "1.5 to 1.86", or one value where the group has no other."""
    ends = dict.fromkeys((group.low, group.high))
    return " to ".join(alike([value(end, notation, 3, group.high - group.low) for end in ends]))


def factor_text(result: Result, group: SeparateGroup) -> str:
    """As in "about a hundredth of the rest". Empty unless the group is such a power of ten away."""
    sample = result.sample
    above = group.low > sample.median
    rest = sample.plain.between(*((-np.inf, group.low) if above else (group.high, np.inf)))
    lower, upper = rest.quantile([0.25, 0.75])
    # Values that themselves span a power of ten would find one anywhere.
    if group.low <= 0 or not 0 < upper < _COMPACT * lower or sample.period:
        return ""
    own = sample.plain.between(group.low, group.high)
    power = float(np.log10(own.quantile(0.5)) - np.log10(rest.quantile(0.5)))
    factor = _FACTORS.get(round(power)) if abs(power - round(power)) < _NEAR_POWER else None
    return f"about {factor} the rest" if factor else ""


def far_groups_phrase(result: Result, notation: Notation) -> str:
    """As in "5 rows lie far apart, at 1.5 to 1.86, about a hundredth of the rest"; or empty."""
    if not (groups := result.far_groups):
        return ""
    rows, largest = sum(group.rows for group in groups), max(groups, key=lambda group: group.rows)
    where = "at" if len(groups) == 1 else f"in {len(groups):,} groups, the largest at"
    lie = f"{count(rows, 'row')} {'lies' if rows == 1 else 'lie'} far apart"
    parts = lie, f"{where} {range_text(largest, notation)}", factor_text(result, largest)
    return ", ".join(filter(None, parts))
