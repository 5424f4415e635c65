"""Each group's centre and error bar. Where the rows have subjects, the bars count subjects."""

import numpy as np

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.intervals import Estimate, t_critical
from nbfreq_desktop.study.setup.figure_options import ErrorBars

_MEDIAN_AND_QUARTILES = [0.5, 0.25, 0.75]
_BARS = {"sd": " and SD", "sem": " and SEM", "interval": " and its 95% confidence interval"}


def drawn_quartiles(sample: Sample) -> Estimate:
    """The median between its quartiles, allowing for censored rows.

    A quartile beyond a limit is put at that limit. A median there is NaN, and so is not drawn.
    """
    if not sample.censored:
        return Estimate(*sample.quantile(_MEDIAN_AND_QUARTILES))
    median, *quartiles = sample.distribution.quantile(_MEDIAN_AND_QUARTILES)
    ends = np.clip(quartiles, *sample.distribution.known_range)
    return Estimate(median if np.isfinite(median) else np.nan, *ends)


def summarise(sample: Sample, bars: ErrorBars, subject_means: np.ndarray | None = None) -> Estimate:
    """A group's mean or median with its bar. On the ratio scale, mean and SD are geometric.

    Parameters
    ----------
    sample
        The group's rows.
    bars
        What the bar shows.
    subject_means
        If given, these are summarised in place of the rows, each counting once.
    """
    if subject_means is not None and not len(subject_means) and not sample.censored:
        return Estimate()
    if bars != "median" and sample.log10 and sample.max == 0:
        return Estimate()  # zeros have no geometric mean
    if bars == "median":
        if subject_means is None or sample.censored:
            return drawn_quartiles(sample)
        return Estimate(*np.quantile(subject_means, _MEDIAN_AND_QUARTILES))
    mean, deviation, error, freedom = _moments(sample, subject_means)
    if bars == "interval":
        error *= t_critical(freedom)
    half = {"sd": deviation, "none": np.nan}.get(bars, error)
    return Estimate(*sample.to_data(np.array([mean, mean - half, mean + half])))


def _moments(sample: Sample, subject_means: np.ndarray | None) -> tuple[float, float, float, float]:
    """The mean, SD, standard error and degrees of freedom, on the scale in use."""
    if subject_means is not None:
        positions = sample.to_position(subject_means)
        deviation = float(positions.std(ddof=1)) if len(positions) > 1 else np.nan
        return positions.mean(), deviation, deviation / np.sqrt(len(positions)), len(positions) - 1
    positions = sample.to_position(sample.values)
    design = sample.design.take(used := np.isfinite(positions))
    mean = float(np.average(positions[used], weights=design.amounts))
    variance = np.average((positions[used] - mean) ** 2, weights=design.amounts)
    size = sample.weighted_n or np.inf
    deviation = np.sqrt(variance * (1 + 1 / (size - 1))) if size > 1 else np.nan
    of_mean = design.variance_of_mean(positions[used])
    return mean, deviation, np.sqrt(of_mean.value), of_mean.degrees_of_freedom


def bars_text(bars: ErrorBars, ratio_scale: bool) -> str:
    """What the lines and bars show, as in "the mean and SD"."""
    if bars == "median":
        return "the median and quartiles"
    return f"the {'geometric ' if ratio_scale else ''}mean{_BARS.get(bars, '')}"
