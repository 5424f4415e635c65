"""The log-rank test of times to an event. SciPy's takes two groups, and gives no hazard ratio."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.engine.compare.contrasts import Outcome
from nbfreq_desktop.engine.compare.units import Rows
from nbfreq_desktop.engine.intervals import Z95, Estimate

LOG_RANK = "log-rank test"


@np.errstate(all="ignore")
def log_rank(groups: Sequence[Rows]) -> tuple[Outcome, Estimate]:
    """Mantel's (1966) test, and the hazard ratio of the last group to the first.

    That is the ratio of their observed over expected events, with the variance 1/E₁ + 1/E₂ for its
    logarithm (Machin, Cheung and Parmar 2006, Survival Analysis, 2nd edition). Where either has no
    event that would be 0 or infinite, so it is Peto's exp((O − E) / V) (Yusuf et al. 1985).
    """
    from scipy.special import chdtrc

    events = [
        rows.values if rows.design.above is None else rows.values[~rows.design.above]
        for rows in groups
    ]
    times, deaths = np.unique(np.concatenate(events), return_counts=True)
    at_risk = np.array(
        [len(rows.values) - np.sort(rows.values).searchsorted(times) for rows in groups]
    )
    total = at_risk.sum(axis=0)
    shares, spread = at_risk / total, deaths * (total - deaths) / np.maximum(total - 1, 1)
    observed, expected = np.array([len(own) for own in events]), shares @ deaths
    covariance = (np.diag(shares @ spread) - (shares * spread) @ shares.T)[1:, 1:]
    excess, freedom = (observed - expected)[1:], len(groups) - 1.0
    chi_squared = float(excess @ np.linalg.pinv(covariance) @ excess)
    ratio = observed[-1] / expected[-1] / (observed[0] / expected[0])
    factor = np.exp(Z95 * np.sqrt(1 / expected[0] + 1 / expected[-1]))
    if not observed[0] * observed[-1]:
        variance = covariance[-1, -1]
        ratio, factor = np.exp(excess[-1] / variance), np.exp(Z95 / np.sqrt(variance))
    return (
        Outcome(LOG_RANK, float(chdtrc(freedom, chi_squared)), "χ²", chi_squared, (freedom,)),
        Estimate(float(ratio), float(ratio / factor), float(ratio * factor)),
    )
