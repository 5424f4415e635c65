"""Totals, means and their kin. A label alone proves nothing: the numbers must work out."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.tables.model.column import Floats
from nbfreq_desktop.tables.model.raw import SAMPLE

Measure = Callable[[Floats], float]


def _sd(values: Floats) -> float:
    return float(np.std(values, ddof=1))


def _sem(values: Floats) -> float:
    return _sd(values) / len(values) ** 0.5


_TOTAL = r"(?:(?:grand|overall|sub)[- ]?)?(?:total[es]?|totaal|sum|summe|suma|(?:ins)?gesamt)"
_MEAN = (
    r"average|avg|mean|mittelwert|durchschnitt|gemiddelde|moyenne|promedio|m[eé]dia|平均|среднее"
)
_STATISTICS: dict[str, tuple[Measure, ...]] = {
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
    re.compile(rf"(?i)(?:{names})\.?(?: value)?(?: ?\(.*\))? ?[:=]?"): measures
    for names, measures in _STATISTICS.items()
}
PART_TOTAL = re.compile(rf"(?i)(?:{_TOTAL}|all|overall)\b.*|.*\b{_TOTAL}")
#: A label that may mark the total of some rows, and one that hardly marks anything else.
SUMS_UP = re.compile(rf"{PART_TOTAL.pattern}|(?:{_MEAN}):?")
PLAIN_TOTAL = re.compile(rf"(?i)(?:.* )?(?:{_TOTAL}|{_MEAN})(?: ?\(.*\))?:?")
#: The chance that an ordinary row shows each sign of being a summary, roughly.
_CALLED_TOTAL, _CALLED_STATISTIC, _UNLABELLED, _APART, _EQUALS_A_VALUE = 0.001, 0.05, 0.1, 0.05, 0.6
#: With no sign at all, a mean, or a sum in only some columns, must be this much less likely.
_UNSIGNED = 100
#: And it must sum up so many different numbers.
_FEWEST_UNSIGNED = 5
#: Rounded numbers may differ by this share and still stand in a whole ratio.
_NEAR = 0.01
#: Rows are summaries if all their signs together have less chance than this.
_PROOF = 0.005
#: Fewer rows than this are not summed up.
_FEWEST = 2
#: A total is large if it is this many times what rounding its parts could shift it by.
_LARGE = 100
#: What a row with no name may hold. The first of such rows is one of the first two.
_MOMENTS: tuple[Measure, ...] = (np.sum, np.mean, _sd, _sem)
_ORDERED: tuple[Measure, ...] = (np.median, np.min, np.max)


class SummaryRow(NamedTuple):
    """A row, and what marks it. Its label is None where the table has no labels."""

    label: str | None
    numbers: Floats
    apart: bool = False

    @property
    def places(self) -> list[int]:
        """Where it has a number."""
        return np.flatnonzero(np.isfinite(self.numbers)).tolist()


def names_statistic(label: str) -> bool:
    return _measures(label) is not None


def _measures(label: str) -> tuple[Measure, ...] | None:
    found = (measures for names, measures in _LABELS.items() if names.fullmatch(label))
    return next(found, (np.sum,) if PART_TOTAL.fullmatch(label) else None)


def are_summaries(rows: list[SummaryRow], others: Callable[[int], Floats]) -> bool:
    """`others` gives a column's finite numbers in the rows that these would sum up."""
    chance = _APART if rows[0].apart else 1.0
    for at, row in enumerate(rows):
        named = _measures(row.label or "")
        marked = row.label == "" or row.apart
        unnamed = _MOMENTS[not marked :] + _ORDERED * marked if at else _MOMENTS[: 1 + marked]
        measures = unnamed if named is None else named
        if named is None and not (at or marked or len(row.numbers) > 1):
            measures = ()  # One number alone may well be the sum of those before it.
        found = (_matches(row, measure, others, named is not None) for measure in measures)
        match = next((each for each in found if each is not None), None)
        if match is None and named is None and len(rows) == 1:
            bare = _matches(row, np.mean, lambda place: _if_varied(others(place)), False)
            match = bare and bare * _UNSIGNED
        # Set apart, or below a summary, one that is named need not work out.
        if match is None and (named is None or not (at or row.apart or _exceeds(row, others))):
            return False
        if match is not None or not at:
            chance *= (match or 1) * _chance_of_label(row.label, named is not None)
    return chance < _PROOF


def is_whole(rows: list[SummaryRow], others: Callable[[int], Floats]) -> bool:
    """Whether a row is the sum of the others, whatever its name and its codes and rates."""
    (row,), chance = rows, float(_UNSIGNED)
    for place in row.places:
        written, parts = row.numbers[place], _if_varied(others(place))
        match = _match(written, np.sum, parts)
        # The sum is about the largest part if that dwarfs the rest, and twice it among doublings.
        if match and not np.isclose(abs(written / abs(parts).max()), (1, 2), _NEAR).any():
            chance *= match
    return chance < _PROOF


def _if_varied(values: Floats) -> Floats:
    """A few round numbers, such as a low, a high and a middle dose, often work out by design."""
    return values if len(np.unique(values[:SAMPLE])) >= _FEWEST_UNSIGNED else values[:0]


def _chance_of_label(label: str | None, named: bool) -> float:
    if named:
        return _CALLED_TOTAL if PLAIN_TOTAL.fullmatch(label or "") else _CALLED_STATISTIC
    return _UNLABELLED if label == "" else 1


def _exceeds(row: SummaryRow, others: Callable[[int], Floats]) -> bool:
    """Whether it is a total of which some parts are withheld."""
    places = row.places
    above = (len(others(p)) > _FEWEST and row.numbers[p] > others(p).max() for p in places)
    total = PLAIN_TOTAL.fullmatch(label := row.label or "") and np.sum in (_measures(label) or ())
    return bool(total and places) and all(above)


def _matches(
    row: SummaryRow, measure: Measure, others: Callable[[int], Floats], named: bool
) -> float | None:
    """The chance that a row's numbers are this measure by accident; None if they are not."""
    places, chances = row.places, []
    for place in places:
        if (found := _match(row.numbers[place], measure, others(place))) is not None:
            chances.append(found)
        elif not named:
            return None
    # A named row may hold other things too, such as its own number, or a rate that no sum gives.
    total = measure is np.sum and PLAIN_TOTAL.fullmatch(row.label or "")
    enough = len(chances) * 2 >= len(places) + bool(PART_TOTAL.fullmatch(row.label or ""))
    return float(np.prod(chances)) if chances and (total or enough) else None


def _match(written: float, measure: Measure, values: Floats) -> float | None:
    """The chance of such a match, if the number is that measure to the digits written."""
    if len(values) < _FEWEST:
        return None
    true = float(measure(values))
    digit = 10.0 ** min(int(Decimal(repr(float(written))).normalize().as_tuple().exponent), 0)
    # Large totals are often those of numbers that were rounded later.
    drift = digit * len(values) ** 0.5
    slack = drift if measure is np.sum and abs(written) > _LARGE * drift else digit / 2
    slack += 1e-9 * abs(true)
    if not abs(written - true) <= slack:
        return None
    if measure in (np.min, np.max, np.median, len):
        return _EQUALS_A_VALUE
    # A sum is as likely to be hit as the other rows are to come near it.
    scale = abs(true - values.mean()) * len(values) if measure is np.sum else _sd(values)
    return min(2 * slack / scale, 1) if scale else 1
