"""Whether the means of crossed groups depend on each factor, and on the two together.

The test is the ANOVA-type statistic of Brunner, Dette and Munk (1997), which allows for unequal
spreads and sizes, and here for subjects that stand in several groups.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.estimates import Mean
from nbfreq_desktop.engine.compare.testing import Differences


@dataclass(frozen=True)
class Effect:
    f: float
    freedom: tuple[float, float]
    p: float


def _correlations(found: Differences) -> Floats:
    """Between the groups' means."""
    if (matching := found.matching) is None:
        return np.eye(len(found.names))
    values = found.samples[0].to_position(matching.values) if found.geometric else matching.values
    values = np.nan_to_num(values)
    centres = np.average(values, axis=1, weights=matching.weights)
    parts = (values - centres[:, None]) * matching.shares * np.sqrt(matching.copies)
    parts = np.nan_to_num(parts / np.linalg.norm(parts, axis=1, keepdims=True))
    return parts @ parts.T


@np.errstate(all="ignore")
def two_factor_effects(found: Differences, shape: tuple[int, int]) -> tuple[Effect, ...]:
    """Of the first factor, the second and their interaction; none where they cannot be tested.

    The groups fill a grid of `shape`, row by row.
    """
    from scipy.special import fdtrc

    means: list[Mean] = found.means
    centres, errors, freedoms = np.array([(m.centre, m.error, m.freedom) for m in means]).T
    if found.period is not None or min(shape) < 2 or not errors.max() > 0:
        return ()
    centres, errors = (centres - centres.mean()) / errors.max(), errors / errors.max()
    covariance = _correlations(found) * np.outer(errors, errors)
    within = (errors @ errors) ** 2 / np.sum(errors**4 / freedoms)
    if found.matching is not None:
        within = min(within, found.matching.copies.sum() - 1)
    (a_mean, a_rest), (b_mean, b_rest) = (
        (np.full((size, size), 1 / size), np.eye(size) - 1 / size) for size in shape
    )
    effects = []
    for projection in np.kron(a_rest, b_mean), np.kron(a_mean, b_rest), np.kron(a_rest, b_rest):
        noise = projection @ covariance
        f = centres @ projection @ centres / np.trace(noise)
        between = np.trace(noise) ** 2 / np.sum(noise * noise.T)
        effects.append(Effect(float(f), (between, within), float(fdtrc(between, within, f))))
    return tuple(effects) if all(np.isfinite(each.p) for each in effects) else ()
