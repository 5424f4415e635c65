"""The options of an analysis. `ZetaChoice` holds what they came to for a given sample."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from nbfreq_desktop.engine.common import AnalysisError

Preset = Literal["automatic", "paper", "script"]
PRESETS: tuple[Preset, ...] = get_args(Preset)
OutlierRule = Literal["network", "iqr", "z-score"]
OUTLIER_RULES: tuple[OutlierRule, ...] = get_args(OutlierRule)
MAX_STEPS = 10_000


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def positive(value: float, name: str = "ζ") -> float:
    """`value` as a float. Raises `AnalysisError`, naming it, unless it is finite and above zero."""
    if not _is_number(value) or value <= 0:
        raise AnalysisError(f"{name} must be a number above zero, not {value}.")
    return float(value)


def _checked_count(value: int, name: str) -> int:
    if not _is_number(value) or value != int(value) or not 1 <= value <= MAX_STEPS:
        raise AnalysisError(f"{name} must be a whole number from 1 to {MAX_STEPS:,}, not {value}.")
    return int(value)


def _checked_share(value: float) -> float:
    if not _is_number(value) or not 0 <= value <= 1:
        raise AnalysisError(f"The pg minimum must be a share from 0 to 1, not {value}.")
    return float(value)


def _checked_log10(value: bool) -> bool:
    if value not in (True, False):
        raise AnalysisError(f"log10 must be True, False or None, not {value!r}.")
    return bool(value)


def zeta_list(zetas: Iterable[float]) -> tuple[float, ...]:
    """`zetas` as a tuple. Raises `AnalysisError` unless it holds 1 to `MAX_STEPS` valid ζ."""
    if isinstance(zetas, str) or not isinstance(zetas, Iterable):
        raise AnalysisError("The ζ values must be given as a list of numbers.")
    checked = tuple(positive(zeta) for zeta in zetas)
    if not 1 <= len(checked) <= MAX_STEPS:
        raise AnalysisError(f"A list of ζ must have from 1 to {MAX_STEPS:,} values.")
    return checked


@dataclass(frozen=True)
class Settings:
    """How to choose ζ, the scale and the outliers. None leaves a setting to the preset.

    Parameters
    ----------
    preset : {"automatic", "paper", "script"}, default "automatic"
        The rules by which ζ is chosen: ours, those of Derrible and Ahmad (2015), or those of the
        authors' program.
    step_percent : float, optional
        The step of the sweep, as a percentage of the median under "paper" and "script", and of a
        robust spread under "automatic".
    steps : int, optional
        How many values of ζ the sweep tries: 100, or 10 under "script".
    window : int, optional
        For how many steps in a row pg must hold steady: 10, or 3 under "script".
    min_pg : float, optional
        The least share of the rows that the largest cluster must hold: 0.68, or 0 under "script".
    zetas : tuple of float, optional
        The values of ζ to try, in place of even steps. They are kept in ascending order, without
        repeats.
    zeta : float, optional
        A fixed ζ. The preset's other rules still apply.
    log10 : bool, optional
        Whether to link rows by ratio, so that ζ is a difference of logarithms to base 10. If None,
        "automatic" decides from the data, unless `zeta` or `zetas` is given.
    outlier_rule : {"network", "iqr", "z-score"}, default "network"
        Outliers are rows outside the network's large clusters, beyond Tukey's fences, or over three
        standard deviations from the mean.

    Raises
    ------
    AnalysisError
        If a setting is out of range.
    """

    preset: Preset = "automatic"
    step_percent: float | None = None
    steps: int | None = None
    window: int | None = None
    min_pg: float | None = None
    zetas: tuple[float, ...] | None = None
    zeta: float | None = None
    log10: bool | None = None
    outlier_rule: OutlierRule = "network"

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise AnalysisError(
                f"There is no preset called {self.preset!r}; choose from {', '.join(PRESETS)}."
            )
        if self.outlier_rule not in OUTLIER_RULES:
            raise AnalysisError(
                f"There is no outlier rule called {self.outlier_rule!r}; "
                f"choose from {', '.join(OUTLIER_RULES)}."
            )
        for name, check in _CHECKS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check(value))


_CHECKS = {
    "step_percent": lambda value: positive(value, "The step"),
    "steps": lambda value: _checked_count(value, "The number of steps"),
    "window": lambda value: _checked_count(value, "The window"),
    "min_pg": _checked_share,
    "zetas": lambda value: tuple(sorted(set(zeta_list(value)))),
    "zeta": positive,
    "log10": _checked_log10,
}
