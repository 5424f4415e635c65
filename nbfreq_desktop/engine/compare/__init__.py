"""Whether groups differ: in peak, median and mean, pair by pair, and in distribution overall."""

from nbfreq_desktop.engine.compare.contrasts import ALPHA, Contrasts
from nbfreq_desktop.engine.compare.distributions import Overall
from nbfreq_desktop.engine.compare.estimates import (
    FEWEST_ROWS,
    row_weights,
)
from nbfreq_desktop.engine.compare.factors import Effect, two_factor_effects
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.compare.statistics import MEAN, STATISTICS, Statistic
from nbfreq_desktop.engine.compare.testing import (
    Differences,
    compare,
    find_every_peak,
    wants_one_ratio_scale,
)

__all__ = [
    "ALPHA",
    "FEWEST_ROWS",
    "MEAN",
    "STATISTICS",
    "Contrasts",
    "Differences",
    "Effect",
    "Matching",
    "Overall",
    "Statistic",
    "compare",
    "find_every_peak",
    "row_weights",
    "two_factor_effects",
    "wants_one_ratio_scale",
]
