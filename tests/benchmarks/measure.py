"""What every benchmark shares: timing beside a peer, peak memory, and one kind of result row."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measured figure. `ours` and `peer` are in `unit`; `limit` bounds their ratio."""

    name: str
    ours: float
    peer: float | None = None
    beside: str = ""
    limit: float | None = None
    unit: str = "s"
    peak_mb: float | None = None

    @property
    def figure(self) -> float:
        """The ratio to the peer, or our own figure where there is no peer."""
        return self.ours if self.peer is None else self.ours / self.peer


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best(call: Callable[[], object], repeats: int = 5) -> float:
    return min(seconds(call) for _ in range(repeats))


def peak_megabytes(call: Callable[[], object]) -> float:
    """Peak of what Python and NumPy allocate during the work, in a run that is not timed."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def race(
    name: str,
    ours: Callable[[], object],
    beside: str,
    peer: Callable[[], object],
    limit: float | None = None,
    repeats: int = 5,
) -> Row:
    """Time both in turns, so that a busy machine slows them alike, and keep the best of each."""
    times = [(seconds(ours), seconds(peer)) for _ in range(repeats)]
    our_time, peer_time = map(min, zip(*times, strict=True))
    return Row(name, our_time, peer_time, beside, limit, peak_mb=peak_megabytes(ours))
