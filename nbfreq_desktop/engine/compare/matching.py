"""Series that hold the same subjects, and the changes within each subject."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.compare.contrasts import ALPHA, t_test
from nbfreq_desktop.engine.compare.estimates import (
    FEWEST_ROWS,
    evidence_of,
    mean_estimate,
    row_weights,
    wrapped,
)
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.sample.sample import MIN_VALUES, Sample

#: Two series are paired where this share of the smaller one's rows is in the other as well.
LEAST_OVERLAP = 0.5

#: The change, its low and high limits, and p.
Change = tuple[float, float, float, float]
_UNTESTED: Change = (np.nan,) * 4


@dataclass(frozen=True, eq=False)
class Matching:
    """Series × subjects. A subject that is not in a series has no value and no weight there."""

    samples: Sequence[Sample]
    values: Floats
    weights: Floats

    @classmethod
    def of(cls, samples: Sequence[Sample], subjects: Sequence[Ints]) -> "Matching":
        """`subjects` numbers each sample's input rows from 0, none twice in one sample."""
        shape = len(samples), max(int(own.max()) for own in subjects) + 1
        values, weights = np.full(shape, np.nan), np.zeros(shape)
        for index, (sample, own) in enumerate(zip(samples, subjects, strict=True)):
            weight = row_weights(sample)
            used = weight > 0
            values[index, own[used]], weights[index, own[used]] = sample.values[used], weight[used]
        return cls(samples, values, weights)

    @property
    def counted(self) -> bool:
        return self.samples[0].weighting == "counts"

    @lazy
    def copies(self) -> Floats:
        """How many subjects each column stands for."""
        most = self.weights.max(axis=0)
        return most if self.counted else (most > 0).astype(float)

    @lazy
    def shares(self) -> Floats:
        """The share of each series that one subject is."""
        totals = self.weights.sum(axis=1, keepdims=True)
        return self.weights / totals / np.maximum(self.copies, 1)

    def overlap(self, first: int, second: int) -> float:
        """How many subjects are in both."""
        return float(self.copies @ ((self.weights[first] > 0) & (self.weights[second] > 0)))

    def are_paired(self, first: int, second: int) -> bool:
        fewest = min(self.samples[first].n, self.samples[second].n)
        return self.overlap(first, second) >= max(LEAST_OVERLAP * fewest, MIN_VALUES)

    def _sample(self, figures: Floats, weights: Floats) -> Sample:
        kind = self.samples[0].weighting
        return Sample(figures, **({kind: weights} if kind else {}))  # type: ignore[arg-type]

    @np.errstate(all="ignore")
    def changes(self, first: int, second: int, geometric: bool) -> tuple[Change, Change]:
        """The median and the mean change on the working scale, over the subjects in both."""
        scale = self.samples[first]
        both = (self.weights[first] > 0) & (self.weights[second] > 0)
        before, after = self.values[first, both], self.values[second, both]
        weights = self.weights[first, both] / 2 + self.weights[second, both] / 2
        steps = wrapped(scale.to_position(after) - scale.to_position(before), scale.period)
        steps_sample = self._sample(steps, weights)
        if scale.log10 and not geometric:
            # Zeros have no logarithm, so the ratio of the means is tested by its linear part.
            a, b = np.average(before, weights=weights), np.average(after, weights=weights)
            if not a * b:
                return _sign_test(steps_sample), _UNTESTED
            linear = np.log10(b / a) + (after / b - before / a) / np.log(10)
            mean = mean_estimate(self._sample(linear, weights), False)
        else:
            mean = mean_estimate(steps_sample, False)
        low, high, p = map(float, t_test(*np.array([mean.centre, mean.error, mean.freedom])))
        return _sign_test(steps_sample), (mean.centre, low, high, p)

    @np.errstate(all="ignore")
    def pull(self, index: int, mode: Peak) -> Floats:
        """How each subject pulls on a peak, scaled so that two pulls multiply to a correlation.

        Rows beside a peak draw it their way, and rows far off do not move it.
        """
        sample, weights = self.samples[index], self.weights[index]
        offsets = sample.to_position(self.values[index]) - sample.to_position(mode.centre)
        offsets = np.nan_to_num(wrapped(offsets, sample.period))
        # The half of its rows that lie nearest set the reach.
        reach = np.quantile(np.abs(offsets), mode.share / 2, weights=weights, method="inverted_cdf")
        pulls = np.nan_to_num(offsets / reach * np.exp(-((offsets / reach) ** 2) / 2))
        pulls = (pulls - np.average(pulls, weights=weights)) * self.shares[index]
        pulls *= np.sqrt(self.copies)
        return np.nan_to_num(pulls / np.linalg.norm(pulls))


def _sign_test(steps: Sample) -> Change:
    """The exact test and interval for a median. A change of zero counts against a difference."""
    from scipy.special import bdtrik, betainc

    rows = evidence_of(steps)
    if not rows >= FEWEST_ROWS:
        return steps.median, np.nan, np.nan, np.nan
    against = rows * min(float(steps.share_below(0, "right")), 1 - float(steps.share_below(0)))
    p = min(1.0, 2 * betainc(max(rows - against, 0), against + 1, 0.5))
    outside = np.floor(bdtrik(ALPHA / 2, rows, 0.5)) + 0.5
    low, high = steps.scaled.at_rank(
        np.array([outside, rows - outside]) * (steps.scaled.total / rows)
    )
    return steps.median, low, high, p
