"""How much less a series is worth than independent readings, given its autocorrelation."""

import numpy as np

from nbfreq_desktop.engine.common import Floats

#: A longer series is first summed in blocks, which keeps its long-run variance and bounds the cost.
_MOST_BLOCKS = 1 << 14
#: Keeps (1 + r) / (1 − r) finite.
_HIGHEST_CORRELATION = 0.9999


def variance_inflation(residuals: Floats, fitted_means: int = 0) -> float:
    """The variance of a series' sum, over what independent readings would give. At least 1.

    Parameters
    ----------
    residuals
        In the order of time, with no NaN, and centred on zero.
    fitted_means
        How many means or other parameters were fitted to get the residuals. Tests give this, since
        the sum of the autocorrelations comes out too low in a short series. The result is then at
        least that of an AR(1) series whose lag-one correlation r is raised by (1 + 3r)·k / n.

    References
    ----------
    Geyer CJ (1992). Practical Markov chain Monte Carlo. Statistical Science 7(4), 473–483. Its
    initial monotone sequence cuts the sum off. The AR(1) floor is our own.
    """
    squares = float(residuals @ residuals)
    if len(residuals) < 4 or not 0 < squares < np.inf:
        return 1.0
    length = -(-len(residuals) // _MOST_BLOCKS)
    blocks = np.add.reduceat(residuals, np.arange(0, len(residuals), length))
    covariances = _autocovariances(blocks)
    long_run = _initial_monotone_sum(covariances)
    if fitted_means and covariances[0] > 0:
        lag_one = covariances[1] / covariances[0]
        lag_one += (1 + 3 * lag_one) * fitted_means / len(blocks)
        lag_one = min(lag_one, _HIGHEST_CORRELATION)
        long_run = max(long_run, covariances[0] * (1 + lag_one) / (1 - lag_one))
    return float(np.clip(long_run / squares, 1, len(residuals)))


def _autocovariances(series: Floats) -> Floats:
    """The sum of the products at each lag, from 0 up."""
    padded = 1 << (2 * len(series) - 1).bit_length()
    return np.fft.irfft(np.abs(np.fft.rfft(series, padded)) ** 2, padded)[: len(series)]


def _initial_monotone_sum(covariances: Floats) -> float:
    """The sum over all lags, both ways, for as long as pairs of lags stay positive and fall."""
    pairs = covariances[: len(covariances) // 2 * 2].reshape(-1, 2).sum(axis=1)
    return float(2 * np.minimum.accumulate(pairs).clip(0).sum() - covariances[0])
