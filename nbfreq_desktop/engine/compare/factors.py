"""Whether means depend on one factor, or on each of two and on their interaction.

The test is the ANOVA-type statistic of Brunner, Dette and Munk (1997), which allows for unequal
spreads and sizes. Where subjects recur it takes the covariance of the means from them, and for one
factor it is then the repeated-measures ANOVA with Greenhouse and Geisser's correction.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.contrasts import Outcome
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.units import Units

ANOVA_TYPE, REPEATED_MEASURES = "ANOVA-type test", "repeated-measures ANOVA"
#: The test takes matrices of groups × groups.
MOST_GROUPS = 400


def _correlations(units: Sequence[Units]) -> Floats:
    """The correlations between the groups' means, from the units that they share."""
    from scipy.sparse import csr_array

    influences = []
    for each in units:
        amounts = 1.0 if each.design.amounts is None else each.design.amounts
        weights = np.sqrt(amounts) if each.design.weighting == "counts" else amounts
        deviations = (each.values - each.mean.centre) * weights
        influences.append(deviations / (np.linalg.norm(deviations) or 1))
    keys = np.concatenate([each.keys for each in units if each.keys is not None])
    starts = np.append(0, np.cumsum([len(own) for own in influences]))
    columns = np.unique(keys, return_inverse=True)[1]
    matrix = csr_array((np.concatenate(influences), columns, starts))
    return (matrix @ matrix.T).toarray()


def without_shared_course(units: Sequence[Units]) -> list[Units]:
    """Series on one clock, less their mean at each time. Only what is left bears on a test."""
    keys = units[0].keys
    if units[0].design.times is None or not all(np.array_equal(u.keys, keys) for u in units):  # type: ignore[arg-type]
        return list(units)
    course = np.mean([each.values for each in units], axis=0)
    readings = [each.values if each.readings is None else each.readings for each in units]
    return [
        replace(each, values=each.values - course, readings=own)
        for each, own in zip(units, readings - np.mean(readings, axis=0), strict=True)
    ]


def _centring(size: int) -> Floats:
    return np.eye(size) - 1 / size


@np.errstate(all="ignore")
def _anova_type(
    groups: ComparedGroups, units: Sequence[Units], projections: Sequence[Floats]
) -> list[Outcome]:
    """One test for each projection of the groups' means."""
    from scipy.special import fdtrc

    units = without_shared_course(units)
    centres, errors, freedoms = np.array([each.mean for each in units]).T
    centres, errors = (centres - centres.mean()) / errors.max(), errors / errors.max()
    paired, sets = groups.paired.any(), groups.paired_sets
    covariance = np.outer(errors, errors) * (_correlations(units) if paired else np.eye(len(units)))
    # Satterthwaite's degrees of freedom, over the sets of groups that share no units.
    variances = errors**2
    if paired:
        variances, freedoms = np.array([(variances[s].sum(), freedoms[s].min()) for s in sets]).T
    within = variances.sum() ** 2 / np.sum(variances**2 / freedoms)
    name = REPEATED_MEASURES if paired and len(sets) == 1 else ANOVA_TYPE
    outcomes = []
    for projection in projections:
        noise = projection @ covariance
        between = np.trace(noise) ** 2 / np.sum(noise * noise.T)
        # Each contrast within the subjects brings degrees of freedom of its own.
        residual = within * max(1, between / max(len(sets) - 1, 1)) if paired else within
        f = centres @ projection @ centres / np.trace(noise) if np.trace(noise) > 1e-12 else np.nan
        freedom = float(between), float(residual)
        outcomes.append(Outcome(name, float(fdtrc(*freedom, f)), "F", float(f), freedom))
    return outcomes


def one_factor_test(groups: ComparedGroups, units: Sequence[Units]) -> Outcome:
    """Test that all the groups have one mean. Unless they are paired, any may be left out."""
    if not 1 < len(units) <= MOST_GROUPS:
        return Outcome()
    return _anova_type(groups, units, [_centring(len(units))])[0]


def two_factor_tests(groups: ComparedGroups, units: Sequence[Units]) -> tuple[Outcome, ...]:
    """Test the first factor, the second and their interaction; empty if they cannot be tested."""
    if groups.grid is None or min(groups.grid) < 2 or len(units) > MOST_GROUPS:
        return ()
    (a_mean, a_centring), (b_mean, b_centring) = (
        (np.full((size, size), 1 / size), _centring(size)) for size in groups.grid
    )
    projections = [
        np.kron(a_centring, b_mean),
        np.kron(a_mean, b_centring),
        np.kron(a_centring, b_centring),
    ]
    outcomes = _anova_type(groups, units, projections)
    return tuple(outcomes) if all(np.isfinite(each.p) for each in outcomes) else ()
