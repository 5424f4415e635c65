"""Series and images, which are together called signals, taken from a table's columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.map_choices import PickedToken
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.formats.picture_folders import in_colour
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.wording import count

# Time stamps that are off by less than this share of a step are regular, and merely rounded.
_TIME_TOLERANCE = 0.02
# The squared mean as a share of the mean square, for a signal whose mean is twice its SD.
_LARGE_OFFSET_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Signals:
    """The content of items that are series or images."""

    #: One array for each item: channels by time steps, or an image's height by its width.
    arrays: list[np.ndarray]
    #: The names of the channels. Empty for images.
    channels: Sequence[str] = ()
    #: The name of each number of an array, if all arrays have one shape and the table names them.
    names: Sequence[str] = ()
    #: For pictures in colour: items, by redness and blueness, by a coarser height and width.
    tints: np.ndarray | None = None
    #: The steps in a second, where that is known.
    rate: float | None = None

    def colours(self, item: int) -> np.ndarray | None:
        """A picture's RGB bytes; None unless it is in colour."""
        if self.tints is None:
            return None
        return in_colour(self.arrays[item], self.tints[item]).astype(np.uint8)

    @property
    def are_images(self) -> bool:
        return not self.channels

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of steps in each series, or the width of each image."""
        return np.array([array.shape[1] for array in self.arrays])

    @property
    def equal_lengths(self) -> bool:
        return bool(self.lengths.min() == self.lengths.max())

    @cached_property
    def has_large_offset(self) -> bool:
        """Whether the mean is so large beside the variation that all windows would look alike."""
        shares = []
        for array in self.arrays[:: len(self.arrays) // 200 + 1]:
            scaled = array / (abs(array).max() or 1)
            mean = scaled.mean(axis=None if self.are_images else 1)
            shares.append(np.mean(mean**2) / (np.mean(scaled**2) or 1))
        return bool(np.median(shares) > _LARGE_OFFSET_SHARE)

    def token_shape(self, size: int | None) -> tuple[int, int]:
        """The height and width of a token of this size, or of a size that suits the signals."""
        height, median_length = len(self.arrays[0]), int(np.median(self.lengths))
        if not self.are_images:
            return height, size or min(max(median_length // 5, 4), 64, median_length)
        side = size or min(max(min(height, median_length) // 3, 4), height, median_length)
        return side, side

    def cut(self, item: int, top: int, left: int, shape: tuple[int, int]) -> PickedToken:
        """A window of one item, as a token."""
        window = self.arrays[item][top : top + shape[0], left : left + shape[1]]
        return PickedToken(tuple(map(tuple, window.tolist())), top, left)

    def source_of(self, picked: PickedToken) -> int | None:
        """The index of the signal that a token was cut from; None if it is no longer among them."""
        token, top, left = np.array(picked.values), picked.top, picked.left
        for index, array in enumerate(self.arrays):
            if np.array_equal(array[top : top + len(token), left : left + token.shape[1]], token):
                return index
        return None


def images_of(matrix: np.ndarray, width: int | None) -> np.ndarray:
    """Reshape rows of pixels to (images, height, width). Without a width they must be square."""
    pixels = matrix.shape[1]
    if width is None and math.isqrt(pixels) ** 2 != pixels:
        raise UserError(f"{pixels:,} columns do not make a square image; give the image's width.")
    width = width or math.isqrt(pixels)
    if pixels % width:
        raise UserError(
            f"{pixels:,} columns do not make whole lines of {width:,} pixels; change the width or "
            "the columns."
        )
    return matrix.reshape(len(matrix), -1, width)


def _interpolated(readings: np.ndarray, times: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each channel at the `wanted` times, by linear interpolation between its known readings."""
    known = ~np.isnan(readings)
    return np.array(
        [
            np.interp(wanted, times[k], channel[k])
            for channel, k in zip(readings, known, strict=True)
        ]
    )


def _gap_notes(gaps: int) -> list[str]:
    return [f"{count(gaps, 'missing reading')} filled in from the neighbours."] if gaps else []


def wide_series(
    matrix: np.ndarray, channels: int, progress: Progress
) -> tuple[list[np.ndarray | None], list[str]]:
    """One series from each row of `matrix`, and notes for the user.

    A series ends at its last reading, and gaps before that are interpolated. A row in which a whole
    channel is missing gives None.
    """
    if matrix.shape[1] % channels:
        raise UserError(
            f"{matrix.shape[1]:,} columns do not fall into {channels:,} equal channels; change the "
            "number of channels or the columns."
        )
    stack = matrix.reshape(len(matrix), channels, -1)
    series: list[np.ndarray | None] = list(stack)
    gaps = 0
    for row, _ in stages(np.flatnonzero(np.isnan(matrix).any(axis=1)).tolist(), progress):
        known, series[row] = ~np.isnan(stack[row]), None
        if known.any(axis=1).all():
            steps = np.arange(np.flatnonzero(known.any(axis=0))[-1] + 1)
            gaps += int(np.count_nonzero(~known[:, steps]))
            series[row] = _interpolated(stack[row][:, steps], steps, steps)
    return series, _gap_notes(gaps)


def long_series(
    matrix: np.ndarray,
    times: np.ndarray,
    rows_by_series: Sequence[np.ndarray],
    time: Column | None,
    progress: Progress,
) -> tuple[list[np.ndarray | None], list[str]]:
    """Series at one regular time step from the rows of a long table, and notes for the user.

    `matrix` is rows by channels, and `times` has each row's time. `rows_by_series` holds the rows
    of each series in order of time. Readings at the same time are averaged, and irregular series
    are resampled to the median step. A series that lacks a whole channel gives None.
    """
    steps = np.concatenate([np.diff(times[rows]) for rows in rows_by_series])
    steps = steps[steps > 0]
    step = float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1.0
    dated = time is not None and time.kind == "date"
    # Months, quarters and years are regular, though their numbers of days differ.
    tolerance = 3 * DAY if dated and step >= 28 * DAY else _TIME_TOLERANCE * step
    check_map_size(
        steps.sum() / step * matrix.shape[1], "look for a stray time stamp, or use fewer rows"
    )
    series: list[np.ndarray | None] = []
    resampled = repeated = gaps = 0
    for rows, _ in stages(rows_by_series, progress):
        readings, stamps = matrix[rows].T, times[rows]
        known = ~np.isnan(readings)
        if not known.any(axis=1).all():
            series.append(None)
            continue
        gaps += int(np.count_nonzero(~known))
        if not np.diff(stamps).all():
            stamps, starts = np.unique(stamps, return_index=True)
            repeated += len(rows) - len(stamps)
            counts = np.add.reduceat(known.astype(int), starts, axis=1)
            sums = np.add.reduceat(np.nan_to_num(readings), starts, axis=1)
            readings = sums / np.where(counts, counts, np.nan)
        wanted = stamps
        if (abs(np.diff(stamps) - step) > tolerance).any():
            resampled += 1
            wanted = stamps[0] + step * np.arange(int((stamps[-1] - stamps[0]) / step + 1e-6) + 1)
        series.append(_interpolated(readings, stamps, wanted))
    notes = _gap_notes(gaps)
    if repeated:
        notes.append(f"Readings with one time stamp were averaged ({count(repeated, 'repeat')}).")
    if resampled:
        every = f"{step:.4g}"
        if dated:
            every = f"{step / DAY:.4g} d" if step >= DAY else f"{step:.5g} s"
        notes.append(
            f"The time stamps are irregular, so {resampled:,} series "
            f"{'was' if resampled == 1 else 'were'} resampled to a step of {every}, along straight "
            "lines between the readings."
        )
    return series, notes
