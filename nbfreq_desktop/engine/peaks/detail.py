"""More detail for a curve, where the counts call for it: more splines, or a mixture of normals.

The usual splines hold about eight peaks, and need many rows to follow even five. The rules for
when to try more are our own, set by simulation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.mixtures.separated import draw_densities, fit_separated
from nbfreq_desktop.engine.peaks.curve import draw_heights
from nbfreq_desktop.engine.peaks.models import Models
from nbfreq_desktop.engine.peaks.splines import (
    FINE,
    Posterior,
    fit_splines,
    fixed_log_marginal_likelihood,
    normal_draws,
)

#: More detail is tried where Pearson's χ² is this many standard deviations too high.
_MISFIT = 2.0
#: A mixture is also tried where a cell in a valley has fewer rows than this.
_THIN_VALLEY_ROWS = 100
#: The log prior weight of each more detailed candidate, against the usual splines.
_LOG_PRIOR = -2.0
#: The fine splines try only this many of the prior shapes: those that the usual ones drew most.
_FINE_MODELS = 2
#: A mixture has at most this many components, and at most one for every few cells with rows.
_MOST_COMPONENTS, _CELLS_PER_COMPONENT = 16, 3
#: A component whose SD is under this share of its cell's width, or under the step that values
#: were rounded to, is a heap of equal values.
_NARROWEST = 0.4


class Density(NamedTuple):
    """A fit's log marginal likelihood, and a function that draws its density at given positions.

    Positions are in robust σ from the median, and the density is in rows for each σ.
    """

    log_marginal_likelihood: float
    draw: Callable[[Floats], Floats]


def _of_splines(posterior: Posterior, models: Models, edges: Floats) -> Density:
    def draw(positions: Floats) -> Floats:
        warped, slopes = models.warp(np.concatenate((edges[:1], positions, edges[-1:])))
        places = (warped[:, 1:-1] - warped[:, :1]) / (warped[:, -1:] - warped[:, :1])
        return draw_heights(posterior, places, slopes[:, 1:-1], closed=False)

    return Density(posterior.log_marginal_likelihood, draw)


def _of_mixture(counts: Floats, edges: Floats, step: float) -> list[Density]:
    """The best mixture, scored by BIC; none if it is one normal, or has a heap for a component."""
    cells = edges[:-1], edges[1:], counts
    most = min(_MOST_COMPONENTS, int(np.count_nonzero(counts)) // _CELLS_PER_COMPONENT)
    if most < 2:
        return []
    mixture = fit_separated(*cells, most)
    cell_widths = np.diff(edges).take(edges.searchsorted(mixture.means) - 1, mode="clip")
    if mixture.count < 2 or not (mixture.sds >= np.maximum(_NARROWEST * cell_widths, step)).all():
        return []
    fit = fixed_log_marginal_likelihood(counts, np.diff(mixture.cdf(edges)) + 1e-300)
    # BIC charges each parameter as if all the rows bore on it, which is too much for many
    # components. This is midway, on the log scale, between that and one component's rows.
    penalty = mixture.parameter_count / 2 * np.log(max(counts.sum() / np.sqrt(mixture.count), np.e))
    noise = normal_draws(3 * _MOST_COMPONENTS)
    return [
        Density(
            fit - penalty,
            lambda positions: counts.sum() * draw_densities(mixture, cells, positions, noise),
        )
    ]


def _misses(counts: Floats, expected: Floats) -> bool:
    """Whether the expected counts miss the observed ones by more than chance."""
    # One row is added to each variance, so that a stray row in an empty tail is no misfit.
    variances = expected + 1
    excess = (((counts - expected) ** 2 - expected) / variances).sum()
    spread = np.sqrt(((2 * expected**2 + expected) / variances**2).sum())
    return bool(excess > _MISFIT * spread)


def _has_thin_valley(expected: Floats, edges: Floats) -> bool:
    """Whether a valley rests on so few rows that a mixture could tell more of it."""
    falling = np.diff(expected / np.diff(edges)) < 0
    return bool((expected[1:-1][falling[:-1] & ~falling[1:]] < _THIN_VALLEY_ROWS).any())


def fit_density(counts: Floats, edges: Floats, models: Models, step: float) -> Density:
    """The most probable of the usual splines and, if they fall short, the more detailed fits.

    `edges`, and the `step` that values were rounded to, are in robust σ.
    """
    usual = fit_splines(counts, edges, models, closed=False)
    best = _of_splines(usual, models, edges)
    misses = _misses(counts, usual.expected_counts)
    if not misses and not _has_thin_valley(usual.expected_counts, edges):
        return best
    detailed = _of_mixture(counts, edges, step)
    if misses and len(counts) > FINE.splines:
        # The first model is the unwarped one, on which evenly spaced peaks are easiest to follow.
        drawn = np.argsort(-np.bincount(usual.warps), kind="stable")[:_FINE_MODELS]
        few = models.take(np.union1d(drawn, 0))
        detailed.append(_of_splines(fit_splines(counts, edges, few, False, FINE), few, edges))
    weighted = [Density(score + _LOG_PRIOR, draw) for score, draw in detailed]
    return max([best, *weighted], key=lambda density: density.log_marginal_likelihood)
