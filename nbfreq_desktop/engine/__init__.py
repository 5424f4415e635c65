"""Network-based frequency analysis: arrays in, read-only results out.

Importing it loads NumPy alone. The method and its limits are described in docs/method.md.
"""

from nbfreq_desktop.engine import gallery
from nbfreq_desktop.engine.analysis import analyze, analyze_sample
from nbfreq_desktop.engine.classic import alternatives, fits
from nbfreq_desktop.engine.classic.dip import Dip
from nbfreq_desktop.engine.classic.fits import Fit
from nbfreq_desktop.engine.clustering.groups import Groups, find_groups
from nbfreq_desktop.engine.common import AnalysisError
from nbfreq_desktop.engine.compare import compare
from nbfreq_desktop.engine.network import graph
from nbfreq_desktop.engine.network.choice import ZetaChoice
from nbfreq_desktop.engine.network.curves import curve, degrees_at
from nbfreq_desktop.engine.network.persistence import HeatMap, PathPeaks, path_peaks
from nbfreq_desktop.engine.network.sweeps import sweep, sweep_metrics
from nbfreq_desktop.engine.network.uncertainty import Uncertainty
from nbfreq_desktop.engine.outliers import SeparateGroup
from nbfreq_desktop.engine.peak_rows import Hump, Peak
from nbfreq_desktop.engine.populations import Populations
from nbfreq_desktop.engine.result import Result, clear_peaks
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import (
    MAX_STEPS,
    OUTLIER_RULES,
    PRESETS,
    OutlierRule,
    Preset,
    Settings,
)
from nbfreq_desktop.engine.time import orbits
from nbfreq_desktop.engine.time.changes import Changes, changes

__all__ = [
    "MAX_STEPS",
    "OUTLIER_RULES",
    "PRESETS",
    "AnalysisError",
    "Changes",
    "Dip",
    "Fit",
    "Groups",
    "HeatMap",
    "Hump",
    "OutlierRule",
    "PathPeaks",
    "Peak",
    "Populations",
    "Preset",
    "Result",
    "Sample",
    "SeparateGroup",
    "Settings",
    "Uncertainty",
    "ZetaChoice",
    "alternatives",
    "analyze",
    "analyze_sample",
    "changes",
    "clear_peaks",
    "compare",
    "curve",
    "degrees_at",
    "find_groups",
    "fits",
    "gallery",
    "graph",
    "orbits",
    "path_peaks",
    "sweep",
    "sweep_metrics",
]
