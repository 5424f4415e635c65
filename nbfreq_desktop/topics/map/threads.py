"""Keeping linear algebra to one thread."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP to one thread, as a context manager or a decorator.

    Many small matrix products run slower when NumPy's and SciPy's thread pools compete. Only
    libraries that are already loaded are limited, so import first.
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield
