"""Network-based frequency analysis: arrays in, read-only results out.

Importing it loads NumPy alone. The method and its limits are described in docs/method.md.
"""

from .choice import Choice
from .common import AnalysisError
from .curves import curve, degrees_at
from .modes import Mode
from .outliers import Group
from .result import Result, analyze, analyze_sample
from .sample import Sample
from .settings import MAX_STEPS, PRESETS, Preset, Settings
from .sweeps import sweep, sweep_metrics

__all__ = [
    "MAX_STEPS",
    "PRESETS",
    "AnalysisError",
    "Choice",
    "Group",
    "Mode",
    "Preset",
    "Result",
    "Sample",
    "Settings",
    "analyze",
    "analyze_sample",
    "curve",
    "degrees_at",
    "sweep",
    "sweep_metrics",
]
