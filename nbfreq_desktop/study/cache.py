"""A thread-safe cache that holds the latest result under each name."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from nbfreq_desktop.progress import Progress, silent

T = TypeVar("T")


class Cache:
    """Holds one value for each name, and computes it again when its key changes."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[object, Any]] = {}
        self._locks: dict[str, Lock] = {}

    def copy(self) -> "Cache":
        """A cache that starts with these values. What is stored in it later does not come here."""
        other = Cache()
        other._entries = dict(self._entries)
        return other

    def peek(self, name: str, key: object) -> Any:
        """The value stored under this name and key, or else None. Never waits."""
        cached = self._entries.get(name)
        return cached[1] if cached and cached[0] == key else None

    def get(self, name: str, key: object, make: Callable[[], T], progress: Progress = silent) -> T:
        """The cached value, computed first if need be.

        If another thread is computing a value of this name, it waits for that thread.

        Parameters
        ----------
        name
            Which result is wanted.
        key
            Everything that the result depends on. It is compared with `==`, so need not be
            hashable.
        make
            Computes the value. A value of None is not cached.
        progress
            Called while waiting, so that the wait can be cancelled.
        """
        if (cached := self.peek(name, key)) is not None:
            return cached
        lock = self._locks.setdefault(name, Lock())
        while not lock.acquire(timeout=0.05):
            progress(0.0)
        try:
            if (cached := self.peek(name, key)) is not None:
                return cached
            value = make()
            self._entries[name] = (key, value)
            return value
        finally:
            lock.release()
