"""Rows in any order, reduced to one level for each time."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.sample.design import Design, Variance

#: Subjects are followed only where at least this share of the rows is of those seen at two times.
_LEAST_FOLLOWED = 0.5


@dataclass(frozen=True, eq=False)
class Levels:
    """The mean of the rows at each time.

    Attributes
    ----------
    times
        Ascending, and all different.
    values
        The (weighted) mean at each time. Where subjects are followed, each one's own level is taken
        out first, so that subjects who come and go make no change.
    subjects
        How many subjects are seen at two times or more; 0 where subjects are not followed.
    slope, slope_variance
        The slope within those subjects, and its variance from how they differ.
    rows
        The values and design of those subjects' rows, in the order of time.
    """

    times: Floats
    values: Floats
    subjects: int = 0
    slope: float = np.nan
    slope_variance: Variance | None = None
    rows: tuple[Floats, Design] | None = None

    def changes_within_subjects(self, start: float, cut: float, end: float) -> Floats:
        """Each subject's mean after the time `cut` less its mean up to then, where it has both."""
        assert self.rows is not None
        values, design = self.rows
        assert design.times is not None and design.subjects is not None
        first = design.times.searchsorted(start)
        middle, stop = design.times.searchsorted([cut, end], "right")
        size, means = design.subjects.max() + 1, []
        for part in (slice(first, middle), slice(middle, stop)):
            counts = np.bincount(design.subjects[part], minlength=size)
            sums = np.bincount(design.subjects[part], values[part], size)
            means.append(sums / np.where(counts > 0, counts, np.nan))
        differences = means[1] - means[0]
        return differences[np.isfinite(differences)]


def run_starts(keys: np.ndarray) -> Ints:
    """The index at which each run of equal keys begins."""
    return np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])


def run_means(values: Floats, starts: Ints, weights: Floats | None = None) -> Floats:
    """The (weighted) mean of each run of values, given where the runs begin."""
    if len(starts) == len(values):
        return values
    if weights is None:
        return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
    return np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)


def block_starts(size: int, most: int) -> Ints:
    """Where each of at most `most` blocks of nearly equal length begins."""
    blocks = min(size, most)
    return np.arange(blocks) * size // max(blocks, 1)


def levels_of(values: Floats, design: Design) -> Levels:
    """The levels of the rows that have both a value and a time."""
    assert design.times is not None
    used = np.isfinite(values) & np.isfinite(design.times)
    if design.amounts is not None:
        used &= design.amounts > 0
    if not used.all():
        values, design = values[used], design.take(used)
    assert design.times is not None
    if (design.times[1:] < design.times[:-1]).any():
        order = np.argsort(design.times, kind="stable")
        values, design = values[order], design.take(order)
    assert design.times is not None
    starts = run_starts(design.times)
    if design.is_clustered and (panel := _panel_levels(values, design, starts)):
        return panel
    return Levels(design.times[starts], run_means(values, starts, design.amounts))


def _panel_levels(values: Floats, design: Design, starts: Ints) -> Levels | None:
    """The levels of subjects that are followed through time; None if they are not."""
    times, subjects = design.times, design.subjects
    assert times is not None and subjects is not None
    weights = np.ones(len(values)) if design.amounts is None else design.amounts
    totals = np.bincount(subjects, weights)[subjects]

    def subject_means(per_row: Floats) -> Floats:
        return np.bincount(subjects, per_row * weights)[subjects] / totals

    one_of_its_times = np.empty(subjects.max() + 1)
    one_of_its_times[subjects] = times
    is_followed = np.bincount(subjects, times != one_of_its_times[subjects]) > 0
    followed = is_followed[subjects]
    if followed.mean() < _LEAST_FOLLOWED:
        return None
    elapsed = times - times[0]
    within = np.where(followed, elapsed - subject_means(elapsed), 0)
    spread = np.average(within**2, weights=weights)
    centred = values - subject_means(values)
    slope = np.average(within * centred, weights=weights) / spread
    influence = np.where(followed, within * (centred - slope * within) / spread, np.nan)
    variance = design.variance_of_mean(influence * followed.mean())
    own_levels = subject_means(values - slope * elapsed)
    adjusted = values - own_levels + np.average(own_levels, weights=weights)
    means = run_means(adjusted, starts, design.amounts)
    count = int(is_followed.sum())
    return Levels(times[starts], means, count, float(slope), variance, (values, design))
