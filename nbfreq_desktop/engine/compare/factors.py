"""Whether the means of crossed groups depend on each factor, and on the two together.

The test is the ANOVA-type statistic of Brunner, Dette and Munk (1997), which allows for unequal
spreads and sizes, and here for subjects that appear in several groups.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.estimates import Mean
from nbfreq_desktop.engine.compare.groups import ComparedGroups


@dataclass(frozen=True)
class Effect:
    """The F test of one main effect or interaction."""

    f: float
    freedom: tuple[float, float]
    p: float


def _correlations(groups: ComparedGroups) -> Floats:
    """The correlations between the groups' means, which are not zero where subjects recur."""
    if (matching := groups.matching) is None:
        return np.eye(len(groups.names))
    values = groups.samples[0].to_position(matching.values) if groups.geometric else matching.values
    values = np.nan_to_num(values)
    centres = np.average(values, axis=1, weights=matching.weights)
    deviations = (values - centres[:, None]) * matching.shares * np.sqrt(matching.copies)
    deviations = np.nan_to_num(deviations / np.linalg.norm(deviations, axis=1, keepdims=True))
    return deviations @ deviations.T


@np.errstate(all="ignore")
def two_factor_effects(groups: ComparedGroups, shape: tuple[int, int]) -> tuple[Effect, ...]:
    """Test the first factor, the second and their interaction; empty if they cannot be tested.

    The groups fill a grid of `shape`, row by row.
    """
    from scipy.special import fdtrc

    means: list[Mean] = groups.means
    centres, errors, freedoms = np.array([(m.centre, m.error, m.freedom) for m in means]).T
    if groups.period is not None or min(shape) < 2 or not errors.max() > 0:
        return ()
    centres, errors = (centres - centres.mean()) / errors.max(), errors / errors.max()
    covariance = _correlations(groups) * np.outer(errors, errors)
    within = (errors @ errors) ** 2 / np.sum(errors**4 / freedoms)
    if groups.matching is not None:
        within = min(within, groups.matching.copies.sum() - 1)
    (a_mean, a_centring), (b_mean, b_centring) = (
        (np.full((size, size), 1 / size), np.eye(size) - 1 / size) for size in shape
    )
    effects = []
    for projection in (
        np.kron(a_centring, b_mean),
        np.kron(a_mean, b_centring),
        np.kron(a_centring, b_centring),
    ):
        noise = projection @ covariance
        f = centres @ projection @ centres / np.trace(noise)
        between = np.trace(noise) ** 2 / np.sum(noise * noise.T)
        effects.append(Effect(float(f), (between, within), float(fdtrc(between, within, f))))
    return tuple(effects) if all(np.isfinite(each.p) for each in effects) else ()
