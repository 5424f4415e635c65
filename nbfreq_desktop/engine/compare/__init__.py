"""Whether groups differ: in one chosen statistic, pair by pair, and in distribution overall."""

from nbfreq_desktop.engine.compare.contrasts import Contrasts, Outcome
from nbfreq_desktop.engine.compare.estimates import row_weights
from nbfreq_desktop.engine.compare.peaks import find_every_peak
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.statistics import STATISTICS
from nbfreq_desktop.engine.compare.testing import Differences, compare, wants_one_ratio_scale
from nbfreq_desktop.engine.intervals import ALPHA

__all__ = [
    "ALPHA",
    "STATISTICS",
    "Contrasts",
    "Differences",
    "Outcome",
    "Statistic",
    "compare",
    "find_every_peak",
    "row_weights",
    "wants_one_ratio_scale",
]
