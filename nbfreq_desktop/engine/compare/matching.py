"""Series that hold the same subjects, and the changes within each subject."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.compare.contrasts import ALPHA, t_test
from nbfreq_desktop.engine.compare.estimates import (
    FEWEST_ROWS,
    effective_size,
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
    """The values of several series, aligned by subject.

    Attributes
    ----------
    samples
        The series.
    values, weights
        Arrays of series × subjects. A subject that a series lacks has NaN and weight 0 there.
    """

    samples: Sequence[Sample]
    values: Floats
    weights: Floats

    @classmethod
    def of(cls, samples: Sequence[Sample], subjects: Sequence[Ints]) -> "Matching":
        """Align the samples. `subjects` has each input row's subject, from 0, once per sample."""
        shape = len(samples), max(int(numbers.max()) for numbers in subjects) + 1
        values, weights = np.full(shape, np.nan), np.zeros(shape)
        for index, (sample, numbers) in enumerate(zip(samples, subjects, strict=True)):
            weight = row_weights(sample)
            used = weight > 0
            values[index, numbers[used]] = sample.values[used]
            weights[index, numbers[used]] = weight[used]
        return cls(samples, values, weights)

    @property
    def counted(self) -> bool:
        return self.samples[0].weighting == "counts"

    @lazy
    def copies(self) -> Floats:
        """How many subjects each column of `values` stands for: its count, or else one."""
        most = self.weights.max(axis=0)
        return most if self.counted else (most > 0).astype(float)

    @lazy
    def shares(self) -> Floats:
        """Each subject's weight as a share of its series."""
        totals = self.weights.sum(axis=1, keepdims=True)
        return self.weights / totals / np.maximum(self.copies, 1)

    def overlap(self, first: int, second: int) -> float:
        """How many subjects are in both."""
        return float(self.copies @ ((self.weights[first] > 0) & (self.weights[second] > 0)))

    def are_paired(self, first: int, second: int) -> bool:
        fewest = min(self.samples[first].n, self.samples[second].n)
        return self.overlap(first, second) >= max(LEAST_OVERLAP * fewest, MIN_VALUES)

    def _sample(self, values: Floats, weights: Floats) -> Sample:
        kind = self.samples[0].weighting
        return Sample(values, **({kind: weights} if kind else {}))  # type: ignore[arg-type]

    def _complete_pairs(self, first: int, second: int) -> tuple[Floats, Floats, Floats]:
        """Of the subjects in both series: the value in each, and the mean of the two weights."""
        both = (self.weights[first] > 0) & (self.weights[second] > 0)
        weights = self.weights[first, both] / 2 + self.weights[second, both] / 2
        return self.values[first, both], self.values[second, both], weights

    def _changes(self, first: int, second: int) -> Sample:
        """Each subject's change from the first series to the second, on the working scale."""
        scale = self.samples[first]
        before, after, weights = self._complete_pairs(first, second)
        changes = wrapped(scale.to_position(after) - scale.to_position(before), scale.period)
        return self._sample(changes, weights)

    @np.errstate(all="ignore")
    def median_change(self, first: int, second: int) -> Change:
        """The median change within subjects, by the sign test."""
        return _sign_test(self._changes(first, second))

    @np.errstate(all="ignore")
    def mean_change(self, first: int, second: int, geometric: bool) -> Change:
        """The mean change within subjects, by the paired t-test."""
        if self.samples[first].log10 and not geometric:
            # Zeros have no logarithm, so the ratio of the means is tested by the delta method.
            before, after, weights = self._complete_pairs(first, second)
            a, b = np.average(before, weights=weights), np.average(after, weights=weights)
            if not a * b:
                return _UNTESTED
            linear = np.log10(b / a) + (after / b - before / a) / np.log(10)
            mean = mean_estimate(self._sample(linear, weights), False)
        else:
            mean = mean_estimate(self._changes(first, second), False)
        low, high, p = map(float, t_test(*np.array([mean.centre, mean.error, mean.freedom])))
        return mean.centre, low, high, p

    @np.errstate(all="ignore")
    def influence(self, index: int, peak: Peak) -> Floats:
        """Each subject's influence on a peak's position, as a vector of length 1.

        The dot product of two series' influences estimates the correlation of their peaks. Rows
        beside a peak draw it their way, and distant rows do not move it.
        """
        sample, weights = self.samples[index], self.weights[index]
        offsets = sample.to_position(self.values[index]) - sample.to_position(peak.centre)
        offsets = np.nan_to_num(wrapped(offsets, sample.period))
        # The kernel's bandwidth takes in the nearer half of the peak's rows.
        bandwidth = np.quantile(
            np.abs(offsets), peak.share / 2, weights=weights, method="inverted_cdf"
        )
        influences = np.nan_to_num(offsets / bandwidth * np.exp(-((offsets / bandwidth) ** 2) / 2))
        influences = (influences - np.average(influences, weights=weights)) * self.shares[index]
        influences *= np.sqrt(self.copies)
        return np.nan_to_num(influences / np.linalg.norm(influences))


def _sign_test(changes: Sample) -> Change:
    """The exact test and interval for a median. A change of zero counts against a difference."""
    from scipy.special import bdtrik, betainc

    rows = effective_size(changes)
    if not rows >= FEWEST_ROWS:
        return changes.median, np.nan, np.nan, np.nan
    against = rows * min(float(changes.share_below(0, "right")), 1 - float(changes.share_below(0)))
    p = min(1.0, 2 * betainc(max(rows - against, 0), against + 1, 0.5))
    outside = np.floor(bdtrik(ALPHA / 2, rows, 0.5)) + 0.5
    low, high = changes.scaled.at_rank(
        np.array([outside, rows - outside]) * (changes.scaled.total / rows)
    )
    return changes.median, low, high, p
