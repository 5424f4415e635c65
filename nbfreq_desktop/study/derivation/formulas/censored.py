"""What a formula gives for a cell such as `<0.5`, whose number is not known.

The formula is tried on numbers from the limit outwards. If the result never changes it is known, as
for `x > 10`. If it moves steadily one way it has a limit of its own, as for `1000 * x`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.study.derivation.formulas.values import Value
from nbfreq_desktop.tables import Column, State
from nbfreq_desktop.tables.model.column import number_text, text_array

#: The numbers that are tried, as multiples of a lower limit. The first is the limit itself.
_TRIALS = (1, 1 - 1e-9, 0.9, 0.7, 0.5, 0.3, 0.1, 0.01, 1e-6)


def _beyond(limits: np.ndarray, sides: np.ndarray, factor: float) -> np.ndarray:
    """Numbers beyond the limits, on the sides -1 and 1. What is below a positive one stays so."""
    outwards = limits + sides * np.where(limits == 0, 1, np.abs(limits)) * (1 / factor - 1)
    return np.where((sides < 0) & (limits > 0), limits * factor, outwards)


def with_censored_rows(
    result: Column, inputs: Sequence[Column], compute: Callable[[dict[str, Value], int], Column]
) -> Column:
    """Fills the rows of `result` that are empty because just one of the `inputs` is censored.

    `compute` gives the formula's column from the values of the inputs, and their number of rows.
    """
    censored = {}
    for column in inputs:
        if column.limited:
            limits, below, above = column.censoring()
            censored[column.name] = limits, above.astype(int) - below
    is_empty = result.texts() == "" if result.values is None else np.isnan(result.values)
    rows = np.flatnonzero(is_empty & (sum(abs(sides) for _, sides in censored.values()) == 1))
    values = {column.name: Value.of_column(column, "censor") for column in inputs}
    values = {name: replace(value, data=value.data[rows]) for name, value in values.items()}
    trials = []
    for factor in _TRIALS:
        for name, (limits, sides) in censored.items():
            values[name] = replace(values[name], data=_beyond(limits[rows], sides[rows], factor))
        trials.append(compute(values, len(rows)))
    if result.values is None:
        tried = np.array([each.texts() for each in trials[1:]])
        words = result.texts().copy()
        words[rows] = np.where((tried == tried[0]).all(axis=0), tried[0], "")
        return replace(result, words=words)
    at_limit, *others = (each.numbers() for each in trials)
    changes = np.sign(np.diff(others, axis=0))
    numbers, states = result.values.copy(), result.cell_states.copy()
    words = text_array([""] * len(numbers))
    for change, state, sign in (
        (0, State.VALUE, ""),
        (-1, State.BELOW, "<"),
        (1, State.ABOVE, ">"),
    ):
        steady = (changes == change).all(axis=0) & np.isfinite(at_limit)
        if result.kind == "number" or not change:
            found = (at_limit if change else others[0])[steady]
            numbers[rows[steady]], states[rows[steady]] = found, state
            words[rows[steady]] = [
                sign + number_text(each) if sign else "" for each in found.tolist()
            ]
    return replace(result, values=numbers, states=states, words=words)
