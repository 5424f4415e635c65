"""How well noise about one level explains a series: AR(1), alone or under errors of reading."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats

_CORRELATIONS = 1 - np.geomspace(1e-4, 1, 128)
#: The grid for AR(1) under white noise: its correlation, and its shocks' variance over the noise's.
_HIDDEN_CORRELATIONS = np.array([0.5, 0.8, 0.9, 0.95, 0.98, 0.995, 0.9995])
_VARIANCE_RATIOS = np.geomspace(1e-4, 1e3, 22)


def persistence(series: Floats) -> tuple[float, float]:
    """The correlation of the AR(1) series that best fits one centred on zero, and its deviance."""
    squares, products = series @ series, series[1:] @ series[:-1]
    inner = squares - series[0] ** 2 - series[-1] ** 2
    innovations = squares - 2 * _CORRELATIONS * products + _CORRELATIONS**2 * inner
    deviances = len(series) * np.log(innovations.clip(1e-300)) - np.log(1 - _CORRELATIONS**2)
    return float(_CORRELATIONS[deviances.argmin()]), float(deviances.min())


class Drift(NamedTuple):
    #: The share of the variance that drifts, and is no error of reading.
    share: float
    deviance: float


@lru_cache(maxsize=4)
def _spectra(size: int) -> tuple[Floats, Floats, Floats]:
    """For each model of the grid: 1 / its spectrum, the sum of the log of that, and its share."""
    cosines = np.cos(np.pi * np.arange(1, size) / size)
    r, ratio = _HIDDEN_CORRELATIONS[:, None, None], _VARIANCE_RATIOS[:, None]
    spectra = (1 + ratio / (1 + r**2 - 2 * r * cosines)).reshape(-1, size - 1)
    return 1 / spectra, np.log(spectra).sum(axis=1), 1 - 1 / spectra.mean(axis=1)


def hidden_drift(series: Floats) -> Drift:
    """The best fit of AR(1) plus white noise, by Whittle's likelihood on the cosine transform."""
    from scipy.fft import dct

    inverses, log_determinants, shares = _spectra(len(series))
    squares = inverses @ dct(series, norm="ortho")[1:] ** 2
    deviances = (len(series) - 1) * np.log(squares.clip(1e-300)) + log_determinants
    return Drift(float(shares[deviances.argmin()]), float(deviances.min()))
