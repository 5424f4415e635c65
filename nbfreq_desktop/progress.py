"""How long work reports its progress. A callback that raises cancels the work."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None]
T = TypeVar("T")


def silent(fraction: float) -> None:
    """For callers that show no progress and never cancel."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage that fills `start` to `end` of the whole."""
    return lambda fraction: progress(start + (end - start) * fraction)


def stages(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with its equal share of the progress."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item, part(progress, index / len(items), (index + 1) / len(items))
