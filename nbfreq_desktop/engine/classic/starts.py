"""Starting values for the maximum-likelihood fit of a family."""

from itertools import combinations

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.classic.families import Family
from nbfreq_desktop.engine.common import Floats

_EM_ROUNDS = 25
#: A part of a mixture that rests on fewer rows describes those rows and no distribution.
_MIN_ROWS_IN_A_PART = 3
#: Trial splits of the data fall at these shares of the rows.
_SPLITS = (0.1, 0.3, 0.5, 0.7, 0.9)


def starts_for(family: Family, cells: Cells) -> list[Floats]:
    """Points of `family` near which its best fit is likely to lie."""
    if family.anchored:
        location, width = family.anchored(cells)
        return [np.array([location, np.log(width)])]
    x = family.on_axis(cells)
    lower, middle, upper = x[cells.at_shares(np.array([0.25, 0.5, 0.75]))]
    # Scaled first, so that squares neither overflow nor vanish.
    unit = np.abs(x - middle).max()
    scaled = (x - middle) / unit
    if family.parts > 1:
        found = _mixtures(scaled, cells, family.parts)
    else:
        mean = np.average(scaled, weights=cells.rows)
        deviation = np.sqrt(np.average((scaled - mean) ** 2, weights=cells.rows))
        # Moments suit thin tails, and quartiles survive a wild value.
        pairs = (mean, deviation), (0, (upper - lower) / unit / 2)
        found = [np.array([location, np.log(width), *family.extra]) for location, width in pairs]
    for point in found:
        point[: family.parts] = middle + unit * point[: family.parts]
        point[family.parts : 2 * family.parts] += np.log(unit)
    return found


def _mixtures(x: Floats, cells: Cells, parts: int) -> list[Floats]:
    """Mixtures of normals, by expectation–maximisation from several splits of the rows at once."""
    gaps = np.diff(x)
    cuts = {*cells.at_shares(np.array(_SPLITS)), *np.argsort(gaps)[1 - parts :]}
    splits = np.array(list(combinations(sorted(cuts), parts - 1)), int).reshape(-1, parts - 1)
    part_of = (np.arange(len(x)) > splits[..., None]).sum(axis=1)
    # The axes are split, part and cell.
    responsibilities = (part_of[:, None] == np.arange(parts)[:, None]).astype(float)
    rounding = np.where(cells.high > cells.low, np.gradient(x) ** 2 / 12, 0)
    rounding = np.minimum(rounding, np.median(rounding))
    for _ in range(_EM_ROUNDS):
        rows_by_part = responsibilities * cells.rows
        rows = rows_by_part.sum(axis=2, keepdims=True)
        means = (rows_by_part * x).sum(axis=2, keepdims=True) / rows
        squares = (x - means) ** 2 + rounding
        variances = (rows_by_part * squares).sum(axis=2, keepdims=True) / rows
        logs = np.log(rows) - 0.5 * (np.log(variances) + squares / variances)
        responsibilities = np.exp(logs - logs.max(axis=1, keepdims=True))
        responsibilities /= responsibilities.sum(axis=1, keepdims=True)
    found = []
    for size, mean, variance in zip(rows[..., 0], means[..., 0], variances[..., 0], strict=True):
        order = mean.argsort()
        odds = np.log(size[order[1:]] / size[order[0]])
        if size.min() >= _MIN_ROWS_IN_A_PART:
            found.append(np.concatenate((mean[order], 0.5 * np.log(variance[order]), odds)))
    return found
