"""The error, type names and caching that every part of the engine shares."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Progress = Callable[[float], None]

T = TypeVar("T")


class AnalysisError(ValueError):
    """The data or the settings cannot be analysed. The message says why, in one sentence."""


def read_only(value: T) -> T:
    """Protect an array that is cached and handed to every caller; anything else passes as is."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    return value


def report(progress: Progress | None, fraction: float) -> None:
    """Tell the caller's `progress` function, if any, what fraction of the work is done."""
    if progress is not None:
        progress(fraction)


class lazy(Generic[T]):
    """A cached property with no lock, so that a slow computation never blocks another thread.

    Two threads may both compute it; both then get the copy that was stored first.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = read_only(self._compute(instance))
        return instance.__dict__.setdefault(self._compute.__name__, value)
