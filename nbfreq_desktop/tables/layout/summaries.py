"""Recognises rows of totals, means and other statistics, by recomputing them.

A label alone is not enough. Each sign (a label, a gap, a matching number) has a rough chance of
occurring in an ordinary row. These are multiplied, and the product must be small. The method and
its chances are this project's own heuristics.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.tables.model.column import Floats
from nbfreq_desktop.tables.model.raw import SAMPLE

Statistic = Callable[[Floats], float]


def _sd(values: Floats) -> float:
    return float(np.std(values, ddof=1))


def _sem(values: Floats) -> float:
    return _sd(values) / len(values) ** 0.5


_TOTAL = r"(?:(?:grand|overall|sub)[- ]?)?(?:total[es]?|totaal|sum|summe|suma|(?:ins)?gesamt)"
_MEAN = (
    r"average|avg|mean|mittelwert|durchschnitt|gemiddelde|moyenne|promedio|m[eé]dia|平均|среднее"
)
#: By the label of a row, the statistics that it may hold. Those with none are not recomputed.
_STATISTICS: dict[str, tuple[Statistic, ...]] = {
    rf"{_TOTAL}|zusammen|ensemble|合计|合計|总计|итого|всего": (np.sum, np.mean),
    r"geo(?:metric)? ?mean": (lambda values: np.exp(np.log(values).mean()),),
    rf"(?:\w+ )?(?:{_MEAN})(?: ?(?:±|\+/?-) ?\w+|(?: \w+){{0,2}})": (np.mean,),
    r"q[13]": (partial(np.quantile, q=0.25), partial(np.quantile, q=0.75)),
    r"median": (np.median,),
    r"s\.?d|st\.?d\.?(?: ?dev\w*)?|st\.? ?dev|standard deviation": (_sd, np.std),
    r"s\.?e\.?m?|st\.?d\.? ?err\w*|standard error": (_sem,),
    r"var(?:iance)?": (lambda values: _sd(values) ** 2,),
    r"min(?:imum)?": (np.min,),
    r"max(?:imum)?": (np.max,),
    r"n|count": (len,),
    r"%? ?(?:cv|rsd) ?%?|coef.* var\w*|range|gsd|iqr|95 ?% ?ci|mode|p[- ]?value|t[- ]?test": (),
}
_LABELS = {
    re.compile(rf"(?i)(?:{names})\.?(?: value)?(?: ?\(.*\))? ?[:=]?"): statistics
    for names, statistics in _STATISTICS.items()
}
#: "Total", "All sites", "North total".
SUBTOTAL_LABEL = re.compile(rf"(?i)(?:{_TOTAL}|all|overall)\b.*|.*\b{_TOTAL}")
#: A label that may mark the total or mean of some rows.
SUMMARY_LABEL = re.compile(rf"{SUBTOTAL_LABEL.pattern}|(?:{_MEAN}):?")
#: A label that hardly marks anything else.
CLEAR_TOTAL_LABEL = re.compile(rf"(?i)(?:.* )?(?:{_TOTAL}|{_MEAN})(?: ?\(.*\))?:?")
#: The chance that an ordinary row shows each sign of being a summary, roughly.
_CALLED_TOTAL = 0.01
_CALLED_STATISTIC = 0.05
_UNLABELLED = 0.1
_AFTER_GAP = 0.05
_AT_FOOT = 0.1
_EQUALS_A_VALUE = 0.6
_EXCEEDS_ALL = 0.05
#: A row with no label or gap must summarise at least so many different numbers.
_FEWEST_DISTINCT = 5
#: Rounded numbers may differ by this share and still stand in a whole ratio.
_RATIO_TOLERANCE = 0.01
#: Rows are summaries if all their signs together have less chance than this. Every table has a
#: first and a last row, so those that nothing marks need more.
_MOST_CHANCE, _MOST_CHANCE_UNMARKED = 0.001, 0.00005
#: Fewer rows than this are not summed up.
_FEWEST_ROWS = 2
#: A total is large if it is this many times what rounding its parts could shift it by.
_LARGE_TOTAL = 100


class SummaryRow(NamedTuple):
    """A possible summary. `label` is "" if it lacks one, and None if it has an ordinary one."""

    label: str | None
    numbers: Floats
    after_gap: bool = False
    at_foot: bool = False

    @property
    def filled_columns(self) -> list[int]:
        """Where it has a number."""
        return np.flatnonzero(np.isfinite(self.numbers)).tolist()


def names_statistic(label: str) -> bool:
    """Whether a label is the name of a statistic, such as "Total" or "SD"."""
    return _statistics_named(label) is not None


def _statistics_named(label: str) -> tuple[Statistic, ...] | None:
    """The statistics that a label may stand for; None if it names none."""
    found = (statistics for names, statistics in _LABELS.items() if names.fullmatch(label))
    return next(found, (np.sum,) if SUBTOTAL_LABEL.fullmatch(label) else None)


def are_summaries(rows: list[SummaryRow], others: Callable[[int], Floats]) -> bool:
    """Whether consecutive rows are all statistics of some other rows.

    `others` takes a column's index and gives its finite numbers in those other rows.
    """
    chance, any_match = _AFTER_GAP if rows[0].after_gap else 1.0, False
    if rows[0].at_foot and CLEAR_TOTAL_LABEL.fullmatch(rows[0].label or ""):
        chance *= _AT_FOOT
    for at, row in enumerate(rows):
        named = _statistics_named(row.label or "")
        unnamed = (np.sum, np.mean, _sd, _sem, np.median, np.min, np.max)[: None if at else 2]
        found = (
            _row_match_chance(row, statistic, others, named is not None)
            for statistic in (unnamed if named is None else named)
        )
        match = next((each for each in found if each is not None), None)
        if match is None and _is_total_with_withheld_parts(row, others):
            match = _EXCEEDS_ALL
        if match is not None:
            chance *= match * _chance_of_label(row.label, named is not None)
            any_match = True
        # A row that names its statistic need not match if it follows a gap or another summary.
        elif named is None or not (at or row.after_gap):
            return False
    return any_match and chance < _MOST_CHANCE


def is_total_of_others(rows: list[SummaryRow], others: Callable[[int], Floats]) -> bool:
    """Whether one row is the others' sum in enough columns, or their mean in all."""
    (row,), chance = rows, 1.0
    for column_index in row.filled_columns:
        written, parts = row.numbers[column_index], _if_varied(others(column_index))
        match = _match_chance(written, np.sum, parts)
        # The sum is about the largest part if that dwarfs the rest, and twice it among doublings.
        if (
            match
            and not np.isclose(abs(written / abs(parts).max()), (1, 2), _RATIO_TOLERANCE).any()
        ):
            chance *= match
    as_mean = _row_match_chance(row, np.mean, lambda at: _if_varied(others(at)), False)
    return min(chance, as_mean or 1) < _MOST_CHANCE_UNMARKED


def _if_varied(values: Floats) -> Floats:
    """The values, or none if few differ: a low, middle and high dose often add up by design."""
    return values if len(np.unique(values[:SAMPLE])) >= _FEWEST_DISTINCT else values[:0]


def _chance_of_label(label: str | None, named: bool) -> float:
    if named:
        return _CALLED_TOTAL if CLEAR_TOTAL_LABEL.fullmatch(label or "") else _CALLED_STATISTIC
    return _UNLABELLED if label == "" else 1


def _is_total_with_withheld_parts(row: SummaryRow, others: Callable[[int], Floats]) -> bool:
    """Whether a row is labelled as a total and exceeds every other row."""
    column_indices = row.filled_columns
    above = (
        len(others(col)) > _FEWEST_ROWS and row.numbers[col] > others(col).max()
        for col in column_indices
    )
    total = CLEAR_TOTAL_LABEL.fullmatch(label := row.label or "") and np.sum in (
        _statistics_named(label) or ()
    )
    return bool(total and column_indices) and all(above)


def _row_match_chance(
    row: SummaryRow, statistic: Statistic, others: Callable[[int], Floats], named: bool
) -> float | None:
    """The chance that a row's numbers are this measure by accident; None if they are not."""
    column_indices, chances = row.filled_columns, []
    for column_index in column_indices:
        if (
            found := _match_chance(row.numbers[column_index], statistic, others(column_index))
        ) is not None:
            chances.append(found)
        elif not named:
            return None
    # A named row may hold other things too, such as its own number, or a rate that no sum gives.
    total = statistic is np.sum and CLEAR_TOTAL_LABEL.fullmatch(row.label or "")
    enough = len(chances) * 2 >= len(column_indices) + bool(
        SUBTOTAL_LABEL.fullmatch(row.label or "")
    )
    return float(np.prod(chances)) if chances and (total or enough) else None


def _match_chance(written: float, statistic: Statistic, values: Floats) -> float | None:
    """The chance of matching this closely by accident; None if `written` is not the statistic."""
    # In a column that does not vary, every row is the mean, the median and the maximum.
    if len(values) < _FEWEST_ROWS or (statistic is not np.sum and np.ptp(values) == 0):
        return None
    computed = float(statistic(values))
    last_digit = 10.0 ** min(int(Decimal(repr(float(written))).normalize().as_tuple().exponent), 0)
    # Large totals are often those of numbers that were rounded later.
    rounding_drift = last_digit * len(values) ** 0.5
    tolerance = (
        rounding_drift
        if statistic is np.sum and abs(written) > _LARGE_TOTAL * rounding_drift
        else last_digit / 2
    )
    tolerance += 1e-9 * abs(computed)
    if not abs(written - computed) <= tolerance:
        return None
    if statistic in (np.min, np.max, np.median, len):
        return _EQUALS_A_VALUE
    # A sum is as likely to be hit as the other rows are to come near it.
    scale = abs(computed - values.mean()) * len(values) if statistic is np.sum else _sd(values)
    return min(2 * tolerance / scale, 1) if scale else 1
