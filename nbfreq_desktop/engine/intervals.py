"""The level of every test and interval, and the standard intervals at that level."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

#: The significance level of every test, and the coverage of every interval and band.
ALPHA, LEVEL = 0.05, 0.95
#: How many standard errors a normal interval of that coverage reaches to either side.
Z95 = 1.959963984540054


class Estimate(NamedTuple):
    """A number and the ends of its interval. What is not known is NaN."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def t_critical(freedom: ArrayLike, level: float = LEVEL) -> Any:
    """How many standard errors Student's interval reaches to either side; shaped as `freedom`."""
    from scipy.special import stdtrit

    return stdtrit(freedom, (1 + level) / 2)


def freedom_discount(rows: float, freedom: float, level: float = LEVEL) -> float:
    """The factor that lowers an effective size whose variance has few degrees of `freedom`.

    References
    ----------
    Korn EL, Graubard BI (1998). Survey Methodology 24, 193–201.
    """
    return float((t_critical(rows - 1, level) / t_critical(max(freedom, 1), level)) ** 2)


def wilson_interval(share: float, rows: float) -> Estimate:
    """A share of so many independent rows, with Wilson's (1927) 95% interval."""
    hits = share * rows
    centre = (hits + Z95**2 / 2) / (rows + Z95**2)
    half = Z95 / (rows + Z95**2) * np.sqrt(hits * (rows - hits) / rows + Z95**2 / 4)
    return Estimate(float(share), float(max(centre - half, 0)), float(min(centre + half, 1)))
