"""Where each row stands relative to the mode, period by period, and how fast that changes.

After Ahmad, Derrible and Managi (2018), J. Environ. Manage. 218:348–354.
"""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats
from nbfreq_desktop.engine.network.links import SLACK


@np.errstate(over="ignore", invalid="ignore")
def positions(values: ArrayLike, modes: ArrayLike, zetas: ArrayLike) -> Floats:
    """(value − mode) / ζ, rounded away from zero, for an array of rows × periods.

    `modes` and `zetas` have one entry per period, NaN where it was not analysed. The position is
    NaN there and where the value is missing. A row exactly ζ from the mode is at ±1.
    """
    table, mode, zeta = (np.asarray(given, dtype=np.float64) for given in (values, modes, zetas))
    if table.ndim != 2 or not mode.shape == zeta.shape == table.shape[1:] or (zeta <= 0).any():
        raise AnalysisError("Orbits need rows × periods, and a mode and a ζ above 0 per period.")
    offset = table - mode
    slack = 2 * SLACK * (np.abs(table) + np.abs(mode))
    # Adding 0 turns −0 into 0.
    return np.sign(offset) * np.ceil(np.maximum(np.abs(offset) - slack, 0) / zeta) + 0.0


def speeds(orbit_positions: ArrayLike) -> Floats:
    """Each row's mean change in position between consecutive periods that both have one.

    Positive means moving up relative to the mode. NaN for a row with no such pair of periods.
    """
    changes = np.diff(np.asarray(orbit_positions, dtype=np.float64), axis=1)
    with np.errstate(invalid="ignore"):
        return np.nansum(changes, axis=1) / np.isfinite(changes).sum(axis=1)
