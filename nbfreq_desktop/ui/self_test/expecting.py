"""Assertions for the self-test. They avoid `assert`, which `python -O` removes."""

import numpy as np
from numpy.typing import ArrayLike


def expect(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(f"Expected {what}")


def expect_equal(found: object, wanted: object, what: str) -> None:
    expect(found == wanted, f"{what} to be {wanted!r}, but found {found!r}")


def expect_near(found: ArrayLike, wanted: ArrayLike, what: str, within: float = 1e-9) -> None:
    near = np.shape(found) == np.shape(wanted) and np.allclose(found, wanted, 0, within)
    expect(near, f"{what} to be {wanted!r}, but found {found!r}")
