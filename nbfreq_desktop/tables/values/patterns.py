"""Reads texts that differ only in their digits, such as dates and times, all at once."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.model.column import Floats, Texts
from nbfreq_desktop.tables.model.date_text import Field, field_of
from nbfreq_desktop.tables.model.raw import STEP, distinct

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_LONGEST = 40


def read_alike(
    words: Texts,
    form: Callable[[str], re.Match[str] | None],
    read: Callable[[re.Match[str], Field], Any],
    readings: int = 1,
    progress: Progress = silent,
) -> Floats:
    """Reads many texts quickly, by matching each pattern of digits only once.

    Parameters
    ----------
    words : array of str
    form : callable
        Matches a text whose digits have all been replaced by 0, or returns None.
    read : callable
        Given that match and a `Field`, returns the numbers of all texts with that pattern.
    readings : int
        How many numbers `read` gives for each text.

    Returns
    -------
    array of shape (readings, len(words))
        NaN for the texts that `form` does not match.
    """
    found = np.full((readings, len(words)), np.nan)
    for at in range(0, len(words), STEP):
        progress(at / len(words))
        lengths = np.fromiter(map(len, some := words[at : at + STEP].tolist()), np.intp)
        for length in np.flatnonzero(np.bincount(lengths.clip(0, _LONGEST + 1))[1:][:_LONGEST]) + 1:
            rows = np.flatnonzero(lengths == length) + at
            text = "".join(some if len(rows) == len(some) else words[rows].tolist())
            data = text.replace("−", "-").encode("ascii", "replace")
            zeroed = data.translate(_ZEROS)
            codes, patterns = distinct(np.frombuffer(zeroed, f"S{length}"))
            digits = np.frombuffer(data, np.uint8).reshape(-1, length) & 15
            for code, pattern in enumerate(patterns):
                if match := form(pattern.decode()):
                    own = codes == code if len(patterns) > 1 else slice(None)
                    found[:, rows[own]] = read(match, field_of(match, digits[own].T))
    return found
