"""How much likelier a fit makes a series than noise about one level does."""

from functools import lru_cache

import numpy as np

from nbfreq_desktop.engine.common import Floats

#: The grid of models: the correlation of AR(1), and its shocks' variance over that of the errors.
_CORRELATIONS = 1 - np.r_[np.linspace(0.9, 0.2, 8), np.geomspace(0.13, 0.003, 7), 0.0005]
_VARIANCE_RATIOS = np.geomspace(1e-5, 30, 22)
#: What AR(1) noise is charged against independent readings, and AR(1) under errors of reading. A
#: small step or trend looks like a faint drift, so a drift that came free would hide them all.
_AR_CHARGE, _DRIFT_CHARGE = 3.8, 14.0
#: About one level, noise pays this share of its charge, and less as the correlation of neighbouring
#: readings rises, down to nothing at this one.
_STEADY_SHARE, _FREE_CORRELATION = 0.9, 0.69


@lru_cache(maxsize=4)
def _models(size: int) -> tuple[Floats, Floats, Floats]:
    """For each model, 1 / its spectrum, and its deviance's constant without and with a change."""
    cosines = np.cos(np.pi * np.arange(1, size) / size)
    r = _CORRELATIONS[:, None]
    plain = 1 / (1 + r**2 - 2 * r * cosines)
    drifts = (1 + _VARIANCE_RATIOS[:, None, None] * plain).reshape(-1, size - 1)
    spectra = np.vstack([np.ones(size - 1), plain, drifts])
    charges = np.repeat([0, _AR_CHARGE, _DRIFT_CHARGE], [1, len(plain), len(drifts)])
    lag_one = spectra @ cosines / spectra.sum(axis=1)
    steady_charges = charges * np.interp(lag_one, (0, _FREE_CORRELATION), (_STEADY_SHARE, 0))
    log_determinants = np.log(spectra).sum(axis=1)
    return 1 / spectra, log_determinants + steady_charges, log_determinants + charges


def likelihood_gains(series: Floats, fits: Floats) -> Floats:
    """Twice the log likelihood that each row of `fits` gains on one level, less the charges.

    Each side takes the noise that suits it best: independent, AR(1), or AR(1) under errors of
    reading, which is ARMA(1, 1). The likelihood is Whittle's, on the cosine transform.
    """
    from scipy.fft import dct

    inverses, steady, changed = _models(len(series))
    powers = dct(np.vstack([series, series - fits]), norm="ortho")[:, 1:] ** 2
    deviances = (len(series) - 1) * np.log((powers @ inverses.T).clip(1e-300))
    return (deviances[0] + steady).min() - (deviances[1:] + changed).min(axis=1)
