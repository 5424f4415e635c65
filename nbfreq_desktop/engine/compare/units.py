"""The independent units that are tested: a group's rows, its subjects, or its times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Ints, Mask, lazy
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import Sample

Unit = Literal["row", "subject", "time"]
#: Counted rows are repeated, for the tests that take no counts, if that makes no more than this.
_MOST_REPEATED = 2_000_000
#: Changes are rounded to this many digits of the values, so that equal ones stay equal as floats.
_DIGITS = 13


class Mean(NamedTuple):
    """A mean, its standard error, and the degrees of freedom of that error."""

    centre: float
    error: float
    freedom: float


@dataclass(frozen=True, eq=False)
class Units:
    """One finite number for each unit of a group.

    Attributes
    ----------
    values
        The numbers.
    design
        The units' weights or counts, and their times. They have no subjects of their own.
    keys
        The ascending number of each subject or time, which groups share. None for plain rows.
    readings
        In time, the series that the numbers are scores of. A coarse score, such as a sign, hides
        how long its memory is, so it is taken to be no less autocorrelated than this series.
    """

    values: Floats
    design: Design
    keys: Ints | None = None
    readings: Floats | None = None

    @property
    def is_plain(self) -> bool:
        """Whether the units are independent and count once each, as the classical tests ask."""
        return self.design.amounts is None and self.design.times is None

    @lazy
    def n(self) -> int:
        counts = self.design.amounts if self.design.weighting == "counts" else None
        return len(self.values) if counts is None else int(counts.sum())

    @lazy
    def mean(self) -> Mean:
        if not len(self.values):
            return Mean(np.nan, np.nan, np.nan)
        centre = float(np.average(self.values, weights=self.design.amounts))
        if self.design.weighting == "amounts":
            return Mean(centre, np.nan, np.nan)
        size = float(np.abs(self.values).max()) or 1.0  # so that no square overflows
        variance, freedom = self.design.variance_of_mean(self.values / size)
        if self.readings is not None and self.readings.any() and len(self.values) > 1:
            readings, apart = (
                self.readings / np.abs(self.readings).max(),
                replace(self.design, times=None),
            )
            serial, independent = (each.variance_of_mean(readings) for each in (self.design, apart))
            if independent.value > 0:
                inflation = serial.value / independent.value
                variance = max(
                    variance, inflation * apart.variance_of_mean(self.values / size).value
                )
                freedom = min(freedom, serial.degrees_of_freedom)
        # Weights that rest on one row leave nothing to estimate the variance from.
        return Mean(centre, size * float(np.sqrt(variance)) if freedom >= 1 else np.nan, freedom)

    @lazy
    def sd(self) -> float:
        if self.n < 2:
            return np.nan
        size = float(np.abs(self.values).max()) or 1.0
        squares = ((self.values - self.mean.centre) / size) ** 2
        variance = np.average(squares, weights=self.design.amounts) * self.n / (self.n - 1)
        return size * float(np.sqrt(variance))

    @lazy
    def _ascending(self) -> tuple[Floats, Floats]:
        """The values in order, and the share of the units that comes before each place."""
        if (amounts := self.design.amounts) is None:
            return np.sort(self.values), np.linspace(0, 1, len(self.values) + 1)
        order = np.argsort(self.values)
        return self.values[order], np.append(0, amounts[order].cumsum()) / amounts.sum()

    def placements(self, values: Floats) -> Floats:
        """The share of the units below each value, with ties counted as half."""
        own, below = self._ascending
        return (below[own.searchsorted(values)] + below[own.searchsorted(values, "right")]) / 2

    def quantile(self, shares: ArrayLike) -> Floats:
        """As NumPy's default; with weights, the value that has that share of them below it."""
        (own, below), shares = self._ascending, np.asarray(shares, float)
        if not len(own):
            return np.full(shares.shape, np.nan)
        if self.design.amounts is None:
            return np.interp(shares * (len(own) - 1), np.arange(len(own)), own)
        return own[below[1:].searchsorted(shares).clip(max=len(own) - 1)]

    def scored(self, values: Floats) -> "Units":
        """The same units with other numbers."""
        return replace(self, values=values)

    def among(self, keys: Ints) -> "Units":
        """Those with these keys, all of which must be present."""
        assert self.keys is not None
        if len(keys) == len(self.keys):
            return self
        places = self.keys.searchsorted(keys)
        readings = None if self.readings is None else self.readings[places]
        return Units(self.values[places], self.design.take(places), keys, readings)


def shared_keys(first: Ints, second: Ints) -> Ints:
    if np.array_equal(first, second):
        return first
    return np.intersect1d(first, second, assume_unique=True)


def complete_pairs(first: Units, second: Units) -> tuple[Units, Units]:
    """The units that both groups have, in one order, each with the mean of its two weights."""
    assert first.keys is not None
    assert second.keys is not None
    keys = shared_keys(first.keys, second.keys)
    first, second = first.among(keys), second.among(keys)
    one, other = first.design.amounts, second.design.amounts
    if one is None or other is None or not len(keys):
        return first, second
    if first.design.weighting == "counts":
        design = replace(first.design, amounts=np.minimum(one, other))
    else:
        design = replace(first.design, amounts=one / one.sum() + other / other.sum())
    return replace(first, design=design), replace(second, design=design)


def changes(first: Units, second: Units) -> Units:
    """The change within each of the `complete_pairs`."""
    change = second.values - first.values
    size = max(np.abs(first.values).max(initial=0), np.abs(second.values).max(initial=0))
    if 1e-200 < size < 1e200:
        change = change.round(_DIGITS - int(np.ceil(np.log10(size))))
    if first.readings is None or second.readings is None:
        return first.scored(change)
    return replace(first, values=change, readings=second.readings - first.readings)


def pooled(groups: Sequence[Units]) -> Units:
    """The units of several groups together. Each group weighs as much as it has units."""
    values = np.concatenate([each.values for each in groups])
    amounts = [
        each.design.amounts * (each.n / each.design.amounts.sum())
        for each in groups
        if each.design.amounts is not None and each.n
    ]
    return Units(values, Design("weights", np.concatenate(amounts)) if amounts else Design())


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of one group that have a value.

    Attributes
    ----------
    values
        In the data's units. A censored row has its limit.
    design
        Their weights and limits.
    unit
        What is taken to be independent.
    keys
        The number of each row's subject or time, which groups share. None if the unit is the row.
    """

    values: Floats
    design: Design
    unit: Unit = "row"
    keys: Ints | None = None

    @lazy
    def membership(self) -> tuple[Ints, Ints]:
        """The distinct keys in ascending order, and the index among them of each row's."""
        keys = np.arange(len(self.values)) if self.keys is None else self.keys
        if (keys[1:] > keys[:-1]).all():
            return keys, np.arange(len(keys))
        if keys.max() < 4 * len(keys):  # counting is much quicker than sorting
            is_present = np.bincount(keys) > 0
            return np.flatnonzero(is_present), (is_present.cumsum() - 1)[keys]
        distinct, places = np.unique(keys, return_inverse=True)
        return distinct, places

    @property
    def unit_count(self) -> int:
        return len(self.membership[0])

    @property
    def are_repeated(self) -> bool:
        """Whether any subject or time has several rows."""
        return self.unit_count < len(self.values)

    @lazy
    def weights(self) -> Floats:
        return np.ones(len(self.values)) if self.design.amounts is None else self.design.amounts

    def totals(self, per_row: Floats) -> Floats:
        """The weighted sum for each unit. NaN is skipped."""
        weighted = per_row if self.design.amounts is None else per_row * self.design.amounts
        if not (known := np.isfinite(weighted)).all():
            weighted = np.where(known, weighted, 0)
        return np.bincount(self.membership[1], weighted, self.unit_count).astype(float)

    @lazy
    def sizes(self) -> Floats:
        """The number of rows in each unit, or their weight."""
        return np.bincount(self.membership[1], self.design.amounts).astype(float)

    def _sizes_of(self, used: Mask | None) -> Floats:
        return self.sizes if used is None or used.all() else self.totals(used.astype(float))

    @np.errstate(invalid="ignore")
    def means(self, scores: Floats) -> Floats:
        """Each unit's mean score; NaN if it has none."""
        if self.are_repeated:
            return self.totals(scores) / self._sizes_of(np.isfinite(scores))
        in_order = np.empty(len(scores))
        in_order[self.membership[1]] = scores
        return in_order

    def quantiles(self, share: float) -> Floats:
        """Each unit's value with this share of its rows below it; midway if that is between two."""
        order, passed = self._by_unit_and_value
        sizes = self.sizes
        targets = sizes.cumsum() - sizes * (1 - share)
        low, high = (passed.searchsorted(targets + sizes * slack) for slack in (-1e-9, 1e-9))
        return self.values[order[low]] / 2 + self.values[order[high]] / 2

    @lazy
    def _by_unit_and_value(self) -> tuple[Ints, Floats]:
        """The rows in that order, and their running weight."""
        order = np.argsort(self.values)
        # The narrowest integers, since NumPy sorts those of 16 bits by radix.
        places = self.membership[1].astype(np.min_scalar_type(self.unit_count))
        order = order[np.argsort(places[order], kind="stable")]
        return order, self.weights[order].cumsum()

    @property
    def usual_unit_size(self) -> float:
        """The median number of rows in a unit."""
        return float(np.median(np.bincount(self.membership[1])))

    def units(self, scores: Floats, repeated: bool) -> Units:
        """The mean score of each unit that has one. See `units_of` for `repeated`."""
        return self.units_of(self.means(scores), repeated, np.isfinite(scores))

    def units_of(self, numbers: Floats, repeated: bool, used: Mask | None = None) -> Units:
        """The units whose number is finite.

        With `repeated`, the units of some group have several rows. Subjects then count equally
        unless the rows have sampling weights, and a time counts by its `used` rows.
        """
        weighting = self.design.weighting
        if repeated and weighting in (None, "counts"):
            weighting = "weights" if self.unit == "time" else None
        keys, known = self.membership[0], np.isfinite(numbers)
        amounts = None if weighting is None else self._sizes_of(used)[known]
        times = keys[known].astype(float) if self.unit == "time" else None
        design = Design(weighting, amounts, times=times)
        return Units(numbers[known], design, None if self.keys is None else keys[known])


def rows_of(samples: Sequence[Sample], paired_rows: bool) -> list[Rows]:
    """Each sample's rows, with the unit that the designs call for.

    Subjects outrank times, unless no group has more than one. With `paired_rows` and no times, the
    same place in every sample is one subject.
    """
    places = [np.flatnonzero(np.isfinite(sample.recorded)) for sample in samples]
    designs = [sample.design.take(own) for sample, own in zip(samples, places, strict=True)]
    subjects = [each.subjects for each in designs if each.subjects is not None and not paired_rows]
    times = [each.times for each in designs if each.times is not None]
    unit: Unit = "row"
    keys: Sequence[Ints | None] = [None] * len(samples)
    if subjects and (not times or any(design.is_clustered for design in designs)):
        unit, keys = "subject", subjects
    elif times:
        ticks = np.unique(np.concatenate(times), return_inverse=True, equal_nan=False)[1]
        unit, keys = "time", np.split(ticks, np.cumsum([len(own) for own in times])[:-1])
    elif paired_rows:
        unit, keys = "subject", places
    return _with_counts_repeated(
        [
            Rows(sample.recorded[own], replace(design, subjects=None, times=None), unit, key)
            for sample, own, design, key in zip(samples, places, designs, keys, strict=True)
        ]
    )


def _with_counts_repeated(groups: list[Rows]) -> list[Rows]:
    """Each row as often as its count says, if that is affordable."""
    total = sum(rows.weights.sum() for rows in groups)
    if groups[0].design.weighting != "counts" or total > _MOST_REPEATED:
        return groups
    counts = [rows.weights.astype(np.intp) for rows in groups]
    # Where each subject has one row, that row is a tally of subjects, who need keys of their own.
    are_tallies = groups[0].unit == "subject" and not any(rows.are_repeated for rows in groups)
    stride = max(int(own.max()) for own in counts)
    repeated = []
    for rows, own in zip(groups, counts, strict=True):
        index = np.repeat(np.arange(len(own)), own)
        keys = None if rows.keys is None else rows.keys[index]
        if are_tallies and keys is not None:
            keys = keys * stride + np.arange(len(index)) - (own.cumsum() - own)[index]
        design = replace(rows.design, weighting=None, amounts=None).take(index)
        repeated.append(Rows(rows.values[index], design, rows.unit, keys))
    return repeated
