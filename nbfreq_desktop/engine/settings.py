"""What the user asked for. `Choice` holds what that came to for a given sample."""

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
    if not _is_number(value) or value <= 0:
        raise AnalysisError(f"{name} must be a number above zero, not {value}.")
    return float(value)


def _count(value: int, name: str) -> int:
    if not _is_number(value) or value != int(value) or not 1 <= value <= MAX_STEPS:
        raise AnalysisError(f"{name} must be a whole number from 1 to {MAX_STEPS:,}, not {value}.")
    return int(value)


def _share(value: float) -> float:
    if not _is_number(value) or not 0 <= value <= 1:
        raise AnalysisError(f"The pg minimum must be a share from 0 to 1, not {value}.")
    return float(value)


def _switch(value: bool) -> bool:
    if value not in (True, False):
        raise AnalysisError(f"log10 must be True, False or None, not {value!r}.")
    return bool(value)


def zeta_list(zetas: Iterable[float]) -> tuple[float, ...]:
    if isinstance(zetas, str) or not isinstance(zetas, Iterable):
        raise AnalysisError("The ζ values must be given as a list of numbers.")
    checked = tuple(positive(zeta) for zeta in zetas)
    if not 1 <= len(checked) <= MAX_STEPS:
        raise AnalysisError(f"A list of ζ must have from 1 to {MAX_STEPS:,} values.")
    return checked


@dataclass(frozen=True)
class Settings:
    """How to choose ζ. None leaves a setting to the preset.

    `step_percent` is a percentage of the median under `paper` and `script`, and of the spread
    under `automatic`. `zetas` replaces the grid, and is kept in ascending order without repeats.
    `zeta` fixes ζ and nothing else. `log10` asks for the ratio scale, on which ζ is a difference
    of logarithms; left open, `automatic` chooses, unless ζ or a list of ζ is given.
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
    "steps": lambda value: _count(value, "The number of steps"),
    "window": lambda value: _count(value, "The window"),
    "min_pg": _share,
    "zetas": lambda value: tuple(sorted(set(zeta_list(value)))),
    "zeta": positive,
    "log10": _switch,
}
