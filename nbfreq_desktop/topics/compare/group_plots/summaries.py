"""Each group's centre and error bar. Where the rows have subjects, the bars count subjects."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.study.setup.figure_options import ErrorBars

_BARS = {"sd": " and SD", "sem": " and SEM", "interval": " and its 95% confidence interval"}


@dataclass(frozen=True)
class Summary:
    """A centre and the ends of its bar, in the data's units. NaN where there is none."""

    centre: float
    low: float
    high: float


def summarise(sample: Sample, bars: ErrorBars, subject_means: np.ndarray | None = None) -> Summary:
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
    if bars == "median":
        shares = np.array([0.5, 0.25, 0.75])
        if sample.censored:
            quartiles = sample.distribution.quantile(shares)
            # A bar ends at the limit that its quartile lies beyond. A median there is not drawn.
            ends = quartiles[1:].clip(*sample.distribution.known_range)
            return Summary(quartiles[0] if np.isfinite(quartiles[0]) else np.nan, *ends)
        if subject_means is not None:
            return Summary(*np.quantile(subject_means, shares))
        return Summary(*sample.quantile(shares))
    mean, deviation, error, freedom = _moments(sample, subject_means)
    if bars == "interval":
        from scipy.special import stdtrit

        error *= stdtrit(freedom, 0.975)
    half = {"sd": deviation, "none": np.nan}.get(bars, error)
    return Summary(*sample.to_data(np.array([mean, mean - half, mean + half])))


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
