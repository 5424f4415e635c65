"""A quick search for a mixture of normals that stand apart, with the uncertainty of its density."""

from itertools import islice

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.mixtures.normals import Likelihood, Mixture
from nbfreq_desktop.engine.mixtures.starts import partitions

#: Components that stand apart start close to their best fit, and need no more steps than this.
_STEPS = 6


@np.errstate(all="ignore")
def fit_separated(low: Floats, high: Floats, rows: Floats, most: int) -> Mixture:
    """The best mixture by BIC of up to `most` normals, with one SD or with their own.

    The cells are as for `fit_mixtures`. This takes a few milliseconds, since the count is chosen
    among the best cuts of the cells. It may miss components that overlap.
    """
    own, common = (Likelihood(low, high, rows, common_sd) for common_sd in (False, True))
    cuts = list(islice(partitions(own.edges[own.low], own.edges[own.high], own.rows), most))
    found = []
    # Least squares gives the cuts that suit a common SD.
    for likelihood, kind in ((common, 0), (own, 1)):
        start = min((each[kind] for each in cuts), key=lambda p: likelihood.mixture_at(p).bic)
        found.append(likelihood.mixture_at(likelihood.climb(start[None], _STEPS)))
    return min(found, key=lambda mixture: mixture.bic)


@np.errstate(all="ignore")
def draw_densities(
    mixture: Mixture, cells: tuple[Floats, Floats, Floats], x: Floats, noise: Floats
) -> Floats:
    """Posterior draws of the density at `x`, by Laplace's approximation on the log scale.

    `cells` are the `low`, `high` and `rows` that were fitted. `noise` holds standard normal
    numbers: a row for each draw, and at least three columns for each component.
    """
    likelihood = Likelihood(*cells, mixture.common_sd)
    curvature = likelihood.derivatives(likelihood.point_of(mixture)[None])[2][0]
    z = (x - mixture.means[:, None]) / mixture.sds[:, None]
    logs = np.log(mixture.shares / mixture.sds / np.sqrt(2 * np.pi))[:, None] - z**2 / 2
    log_density = np.logaddexp.reduce(logs)
    memberships = np.exp(logs - log_density)
    # How the log density moves with each log share, mean in SDs, and log SD.
    slopes = np.vstack((memberships, memberships * z, memberships * (z**2 - 1)))
    free = likelihood.free_parameters(mixture.count)
    strengths, axes = np.linalg.eigh(free.T @ curvature @ free)
    changes = (free @ axes / np.sqrt(np.abs(strengths).clip(1))).T @ slopes
    # Far from every component a straight line is no guide, and must not raise a peak there.
    moved = (noise[:, : len(changes)] @ changes).clip(max=np.maximum(-log_density / 2, 0) + 1)
    return np.exp((log_density + moved).clip(-200, 200))
