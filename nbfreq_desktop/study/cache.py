"""Remembering the latest answer to each question, across threads."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from nbfreq_desktop.progress import Progress, silent

T = TypeVar("T")


class Cache:
    """Keeps one value for each name, for as long as the key asked with stays equal."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}
        self._locks: dict[str, Lock] = {}

    def copy(self) -> "Cache":
        """One that starts with these answers, and does not displace them with its own."""
        other = Cache()
        other._kept = dict(self._kept)
        return other

    def peek(self, name: str, key: object) -> Any:
        """The value if it is already there, or else None. Never waits."""
        kept = self._kept.get(name)
        return kept[1] if kept and kept[0] == key else None

    def get(self, name: str, key: object, make: Callable[[], T], progress: Progress = silent) -> T:
        """Waits for a thread that is making the same thing, rather than making it twice."""
        if (kept := self.peek(name, key)) is not None:
            return kept
        lock = self._locks.setdefault(name, Lock())
        while not lock.acquire(timeout=0.05):
            progress(0.0)
        try:
            if (kept := self.peek(name, key)) is not None:
                return kept
            made = make()
            self._kept[name] = (key, made)
            return made
        finally:
            lock.release()
