"""Starting values for the maximum-likelihood fit of a family."""

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.classic.families import Family
from nbfreq_desktop.engine.common import Floats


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
    mean = np.average(scaled, weights=cells.rows)
    deviation = unit * np.sqrt(np.average((scaled - mean) ** 2, weights=cells.rows))
    # Moments suit thin tails, and quartiles survive a wild value.
    pairs = (middle + unit * mean, deviation), (middle, (upper - lower) / 2)
    return [np.array([location, np.log(width), *family.extra]) for location, width in pairs]
