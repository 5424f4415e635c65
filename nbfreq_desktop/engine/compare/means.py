"""Means: arithmetic, geometric on the ratio scale, and the mean direction on a circle."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import Contrasts, as_ratios
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.scores import score_contrasts
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import shorter_way_round

#: Values have a direction if Rayleigh's n·R² reaches this, which even ones do once in a hundred.
_LEAST_RAYLEIGH = 4.6
#: Too few rows cannot reach that, and have one if their mean resultant length R is at least this.
_TIGHT_RESULTANT = 0.9


def _resultant_length(sample: Sample) -> float:
    assert sample.period is not None
    return float(np.exp(-((2 * np.pi * sample.std / sample.period) ** 2) / 2))


def has_direction(sample: Sample) -> bool:
    """Whether values that go round gather on one side, so that their mean means something."""
    length, rows = _resultant_length(sample), sample.effective_n or np.inf
    return length >= _TIGHT_RESULTANT or rows * length**2 >= _LEAST_RAYLEIGH


def _direction_scores(groups: ComparedGroups, period: float) -> list[Floats]:
    """Scores whose mean is each group's mean direction, and whose variance is that of it.

    Directions are unrolled about that of all the groups, so north plays no part.
    """
    radians_per_unit = 2 * np.pi / period
    directions = np.array([sample.mean for sample in groups.samples])
    middle = np.angle(np.exp(1j * radians_per_unit * directions).sum()) / radians_per_unit
    unrolled, scores = middle + shorter_way_round(directions - middle, period), []
    for sample, rows, direction in zip(groups.samples, groups.rows, unrolled, strict=True):
        sideways = np.sin(radians_per_unit * (rows.values - direction)) / radians_per_unit
        length = _resultant_length(sample) if has_direction(sample) else np.nan
        scores.append(direction + sideways / length)
    return scores


def _mean_directions(groups: ComparedGroups, period: float, progress: Progress | None) -> Contrasts:
    found = score_contrasts(groups, groups.units(_direction_scores(groups, period)), progress)

    def on_circle(position: float) -> float:
        return float(groups.samples[0].scale.to_data(position))

    return replace(
        found,
        pairs=[
            pair._replace(
                first=on_circle(pair.first), second=on_circle(pair.second), effect=Estimate()
            )
            for pair in found.pairs
        ],
        summaries=[
            each._replace(centre=on_circle(each.centre), sd=np.nan) for each in found.summaries
        ],
    )


def _mean_contrasts(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    if groups.period is not None:
        return _mean_directions(groups, groups.period, progress)
    found = score_contrasts(groups, groups.units(groups.positions), progress)
    return replace(as_ratios(found) if groups.log10 else found, effect="Hedges' g")


def _refusal(groups: ComparedGroups) -> str:
    if groups.is_censored:
        return "Values beyond a limit have no mean; compare their ranks."
    if groups.period is not None and sum(map(has_direction, groups.samples)) < 2:
        return "These values lie all round the circle, so they have no mean direction."
    return ""


def _noun(groups: ComparedGroups) -> str:
    if groups.period is not None:
        return "mean direction"
    return "geometric mean" if groups.geometric else "mean"


MEAN = Statistic(
    name="mean",
    tip="Is the average higher in one group? By t-tests and ANOVA.",
    test=_mean_contrasts,
    refusal=_refusal,
    noun=_noun,
    subject_number=lambda groups: "geometric mean" if groups.geometric else "mean",
    has_equal_spread_tests=True,
)
