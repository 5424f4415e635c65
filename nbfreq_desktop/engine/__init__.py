"""Network-based frequency analysis: arrays in, read-only results out.

Importing it loads NumPy alone. The method and its limits are described in docs/method.md.
"""

from . import alternatives, fits, gallery, graph, orbits
from .choice import Choice
from .common import AnalysisError
from .curves import curve, degrees_at
from .dip import Dip
from .fits import Fit
from .modes import Mode
from .outliers import Group
from .persistence import HeatMap, PathPeaks, path_peaks
from .result import Result, analyze, analyze_sample
from .sample import Sample
from .settings import MAX_STEPS, PRESETS, Preset, Settings
from .sweeps import sweep, sweep_metrics
from .uncertainty import Uncertainty

__all__ = [
    "MAX_STEPS",
    "PRESETS",
    "AnalysisError",
    "Choice",
    "Dip",
    "Fit",
    "Group",
    "HeatMap",
    "Mode",
    "PathPeaks",
    "Preset",
    "Result",
    "Sample",
    "Settings",
    "Uncertainty",
    "alternatives",
    "analyze",
    "analyze_sample",
    "curve",
    "degrees_at",
    "fits",
    "gallery",
    "graph",
    "orbits",
    "path_peaks",
    "sweep",
    "sweep_metrics",
]
