"""Keeping linear algebra to one thread."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_thread() -> Iterator[None]:
    """For runs of small products, over which NumPy's and SciPy's thread pools fight.

    Only libraries that are loaded already are held to it.
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield
