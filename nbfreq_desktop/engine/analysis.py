"""The engine's entry points for one column: from values and options to a `Result`."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import OutlierRule, Preset, Settings, zeta_list


def analyze_sample(sample: Sample, settings: Settings) -> Result:
    """As `analyze`, for a `Sample` and `Settings` that are already made."""
    sample.require_shape()
    log10 = settings.log10
    if log10 is None:
        may_choose = settings.preset == "automatic" and not (settings.zeta or settings.zetas)
        log10 = sample.log10 or (may_choose and sample.wants_ratio_scale)
    result = Result(sample.on_scale(log10), settings)
    # Choose ζ now, so that settings which do not suit the data fail here and not on a later read.
    _ = result.zeta
    return result


def analyze(
    values: ArrayLike | Sample,
    *,
    zeta: float | None = None,
    preset: Preset = "automatic",
    step_percent: float | None = None,
    steps: int | None = None,
    window: int | None = None,
    min_pg: float | None = None,
    zetas: Iterable[float] | None = None,
    log10: bool | None = None,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    subjects: ArrayLike | None = None,
    times: ArrayLike | None = None,
    below: ArrayLike | None = None,
    above: ArrayLike | None = None,
    period: float | None = None,
    outlier_rule: OutlierRule = "network",
) -> Result:
    """Network-based frequency analysis of one column of numbers.

    Rows are linked when their values differ by at most ζ, and the value with most links is the
    mode. The peaks in `Result.modes` are our addition to the published method. They are read from a
    smooth curve fitted to the counts, and allow for `subjects` and `times`. The network is that
    of the rows, whatever those are.

    Parameters
    ----------
    values : array_like of shape (rows,), or Sample
        At least three numbers. NaN and ±inf are missing.
    zeta : float, optional
        A fixed link range. By default the preset chooses it.
    preset : {"automatic", "paper", "script"}, default "automatic"
        The rules by which ζ is chosen: ours, the paper's, or those of its authors' program.
    step_percent, steps, window, min_pg, zetas : optional
        Changes to the preset's sweep of ζ; see `Settings`.
    log10 : bool, optional
        Whether to link rows by ratio. By default the automatic preset decides from the data, unless
        `zeta` or `zetas` is given.
    counts : array_like of shape (rows,), optional
        How many observations each row stands for.
    weights : array_like of shape (rows,), optional
        Sampling weights. They cannot be given with `counts`.
    subjects : array_like of shape (rows,), optional
        The label of the sampled unit that each row belongs to, such as an animal or a school.
    times : array_like of shape (rows,), optional
        When each row of a series was measured, as numbers or dates. Subjects outrank them.
    below, above : array_like of bool, of shape (rows,), optional
        The censored rows, whose value is only a limit: "<0.5" is 0.5 and `below`, and a patient
        still alive is `above`. They count in `n`, the percentiles, the fits and the populations.
        The network is that of the measured values.
    period : float, optional
        The length of one turn of circular data, such as 360 for bearings.
    outlier_rule : {"network", "iqr", "z-score"}, default "network"
        How outliers are found; see `Settings`.

    Returns
    -------
    Result

    Raises
    ------
    AnalysisError
        If the data or the settings cannot be analysed. The message says why.

    References
    ----------
    Derrible S, Ahmad N (2015). Network-based and binless frequency analyses. PLoS ONE 10(11),
    e0142108.

    Examples
    --------
    >>> result = analyze([1, 2, 3, 10], zeta=1)
    >>> result.mode, result.pg
    (2.0, 0.75)
    """
    listed = None if zetas is None else zeta_list(zetas)
    settings = Settings(
        preset, step_percent, steps, window, min_pg, listed, zeta, log10, outlier_rule
    )
    about_rows: dict[str, Any] = {
        "counts": counts,
        "weights": weights,
        "subjects": subjects,
        "times": times,
        "below": below,
        "above": above,
        "period": period,
    }
    if not isinstance(values, Sample):
        values = Sample(values, **about_rows)
    elif any(given is not None for given in about_rows.values()):
        raise AnalysisError("A Sample has its own counts, weights, subjects, limits and so on.")
    return analyze_sample(values, settings)
