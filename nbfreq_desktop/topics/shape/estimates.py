"""An estimate and its interval, written with no more digits than the interval supports."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nbfreq_desktop.charts import wording
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.tables.model.notation import PLAIN, Notation

#: Clock times are rounded to tenths of a second and finer, or to one of these.
_CLOCK_STEPS = (1, 10, 60, 600)
_MOST_DECIMALS = 7


class EstimateText(NamedTuple):
    centre: str
    #: As in "1.8–2.0"; empty where there is no interval, or it has no width.
    interval: str


def _step(width: float, notation: Notation) -> float:
    """A power of ten of which the interval spans from 2 to 20."""
    step = 10.0 ** math.floor(math.log10(width / 2))
    if notation.clock and step >= 1:
        return max(each for each in _CLOCK_STEPS if each <= width / 2)
    return step


def _rounded(x: float, step: float, notation: Notation) -> str:
    decimals = -math.floor(math.log10(step) + 1e-9)
    x = (round(x / step) * step if notation.clock else round(x, decimals)) + 0.0
    if notation.clock:
        return wording.value(x, notation, against=step)
    if decimals <= 0:
        return wording.in_millions(x) or wording.number(x, 1, 10 * step)
    if decimals > _MOST_DECIMALS:
        return wording.number(x, 1, 10 * step)
    return f"{x:,.{decimals}f}" if abs(x) >= 10_000 else f"{x:.{decimals}f}"


def span(low: str, high: str) -> str:
    """From one written value to another. A dash serves only between bare, unsigned numbers."""
    (first, _, large), (_, _, also) = low.partition(" "), high.partition(" ")
    if large == also and large.endswith("illion"):
        low, high = first, high
    bare = all(
        text.removesuffix(large).strip().replace(",", "").replace(".", "").isdecimal()
        for text in (low, high)
    )
    return f"{low}–{high}" if bare else f"{low} to {high}"


def estimate(
    centre: float,
    interval: tuple[float, float] | None,
    notation: Notation = PLAIN,
    *,
    by_ratio: bool = False,
    period: float | None = None,
    exact: bool = False,
    finer: bool = False,
) -> EstimateText:
    """Rounds a centre and its interval to the digits that the interval supports.

    Parameters
    ----------
    by_ratio
        The values lie on the ratio scale, so the interval's relative width sets the digits.
    period
        The length of the circle, where the interval may run across its end.
    exact
        The values are levels of the data, and are written as they are.
    finer
        Keeps about one more digit, for a difference, which may be small beside its interval.
    """
    low, high = interval or (centre, centre)
    width = high - low + (period if period and low > high else 0)
    if by_ratio and low > 0:
        width = centre * min(math.log(high / low), 1)
    if not 1e-300 < width < 1e300:
        return EstimateText(wording.value(centre, notation, 6 if exact else 4), "")
    if exact:
        plain = Notation(notation.clock)
        ends = (wording.value(end, plain, 4, width) for end in (low, high))
        return EstimateText(wording.value(centre, notation, 4, width), span(*ends))
    step = _step(width / 5 if finer else width, notation)
    # A centre must not stray from its mark, as 36 would to "40", nor seem to lie on an end.
    allowed = max(width / 10, abs(centre) / 20)
    if abs(centre) > step:  # however wide the interval, 130 is not "100"
        allowed = min(allowed, abs(centre) / 8)
    strays = abs(math.remainder(centre, step)) > allowed
    if strays or any(
        round(centre / step, 0) == round(end / step, 0) and abs(centre - end) > step / 5
        for end in (low, high)
    ):
        step = _step(step, notation)
    # A ratio's lower end may lie far below the step, and must not be rounded to zero.
    finest = min(step, _step(2 * low, notation)) if by_ratio and low > 0 else step
    texts = wording.alike(
        [_rounded(*each, notation) for each in ((centre, step), (low, finest), (high, step))]
    )
    # "350–10" would read as a slip.
    return EstimateText(texts[0], span(*texts[1:]) if low <= high else " to ".join(texts[1:]))


def roughly(
    values: Sequence[float], distance: float, notation: Notation, by_ratio: bool
) -> list[str]:
    """Values that are only roughly known, with digits enough to show a `distance` between them."""
    if by_ratio or not 1e-300 < distance < 1e300:
        return wording.alike(
            [wording.value(wording.significant(each, 2), notation) for each in values]
        )
    step = _step(distance / 4, notation)
    return wording.alike([_rounded(each, step, notation) for each in values])


def ratio_text(zeta: float) -> str:
    """A link range on the ratio scale, as a person thinks of it."""
    factor = 10 ** min(zeta, 300)
    if factor < 1.5:
        return f"±{wording.number(100 * (factor - 1), 2)}%"
    return f"a factor of {wording.number(factor, 2)}"


def zeta_text(analysis: Analysis, zeta: float | None = None, ratio: bool = True) -> str:
    """`zeta`, or the one in use, as in "0.19" or "0.13 (±35%)"."""
    zeta = zeta or analysis.result.zeta
    if not analysis.result.log10:
        return wording.amount(zeta, analysis.series.column.notation)
    return wording.number(zeta, 3) + (f" ({ratio_text(zeta)})" if ratio else "")
