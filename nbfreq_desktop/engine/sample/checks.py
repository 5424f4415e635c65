"""Checking the input: values, and the counts, weights or amounts that go with them."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints
from nbfreq_desktop.engine.sample.sorted_values import CHUNK

Weighting = Literal["counts", "weights", "amounts"]
MAX_TOTAL = 10**14
#: Weights become whole numbers with a total below 2 to this power, which a float holds exactly.
_WEIGHT_BITS = 52


def as_floats(values: ArrayLike, name: str = "values") -> Floats:
    """One column of floats, with NaN where masked. `name` is what an error calls the input."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fiubO":
            raise TypeError
        if array.dtype.kind == "O":
            import pandas as pd

            array = np.where(pd.isna(array), np.nan, array)
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise AnalysisError(
            f"The {name} must all be numbers, with NaN for a missing one."
        ) from None
    if array.ndim != 1:
        raise AnalysisError(f"The {name} must be a single column of numbers.")
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def _refuse(wrong: np.ndarray, given: Floats, name: str, fault: str, remedy: str) -> None:
    """Raise an `AnalysisError` that counts the `wrong` rows, if there are any."""
    if rows := int(np.count_nonzero(wrong)):
        first = given[wrong.argmax()]
        example = ""
        if np.isfinite(first):
            example = f" (such as {first:g})" if rows > 1 else f" ({first:g})"
        subject = f"1 {name} is" if rows == 1 else f"{rows:,} {name}s are"
        raise AnalysisError(f"{subject} {fault}{example}; {remedy}.")


def checked_amounts(values: Floats, amounts: ArrayLike, weighting: Weighting) -> Floats:
    """One valid count, weight or amount for each row, which is 0 where the row has no value."""
    given, name = as_floats(amounts, weighting), weighting[:-1]
    if len(given) != len(values):
        raise AnalysisError(
            f"There must be one {name} for each value, "
            f"and there are {len(given):,} for {len(values):,}."
        )
    used = np.isfinite(values)
    given = given if used.all() else np.where(used, given, 0.0)
    lowest, highest = given.min(initial=0), given.max(initial=0)
    if not 0 <= lowest <= highest < np.inf:
        remedy = "correct or filter out the rows concerned"
        _refuse(~np.isfinite(given), given, name, "missing", f"type 0 for none, or {remedy}")
        _refuse(given < 0, given, name, "negative", remedy)
    if weighting == "counts":
        whole = np.rint(given)
        if (whole != given).any():
            # A computed count, such as 0.07 × 100, may carry floating-point error.
            fractional = np.abs(given - whole) > 1e-9
            _refuse(fractional, given, name, "not whole", "use the column as weights instead")
        with np.errstate(over="ignore"):
            if whole.sum() > MAX_TOTAL:
                raise AnalysisError(
                    f"The counts add up to more than {MAX_TOTAL:,}; use them as weights instead."
                )
        given = whole
    if used.any() and not highest:
        raise AnalysisError(f"All the {weighting} are zero, so there is nothing to analyse.")
    return given


def cumulative_amounts(amounts: Floats, weighting: Weighting) -> Ints:
    """The running total of positive amounts from 0, in whole numbers."""
    scale = 0
    if weighting != "counts":
        # Scaled by a power of two, so that whole weights stay exactly in proportion.
        scale = _WEIGHT_BITS - len(amounts).bit_length() - int(np.frexp(amounts.max())[1])
    cumulative = np.zeros(len(amounts) + 1, np.intp)
    for start in range(0, len(amounts), CHUNK):
        part = cumulative[start : start + CHUNK + 1]
        part[1:] = np.ceil(np.ldexp(amounts[start : start + CHUNK], scale)).clip(1)
        part.cumsum(out=part)
    return cumulative
