"""Progress callbacks, which take a fraction from 0 to 1. One that raises cancels the task."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None]
T = TypeVar("T")


def silent(fraction: float) -> None:
    """For callers that show no progress and never cancel."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for one stage, which maps its 0 to 1 onto `start` to `end` of the whole."""
    return lambda fraction: progress(start + (end - start) * fraction)


def stages(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Yields each item with a callback for its equal share of the whole."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item, part(progress, index / len(items), (index + 1) / len(items))
