"""Series and images, cut from a table's columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.map_choices import Picked
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.tables.model.table import counted

_DAY = 86_400
# Time stamps that stray less than this share of a step are only rounded.
_JITTER = 0.02
# The share of a signal's mean square that its level makes up when it is twice the SD.
_HIGH_LEVEL = 0.8


@dataclass(frozen=True, eq=False)
class Signals:
    """Each array is channels by time, or lines by pixels."""

    arrays: list[np.ndarray]
    #: Empty for images.
    channels: Sequence[str] = ()
    #: What each number is called, where all arrays have one shape and the table names them.
    names: Sequence[str] = ()

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([array.shape[1] for array in self.arrays])

    @property
    def equal(self) -> bool:
        return bool(self.lengths.min() == self.lengths.max())

    @cached_property
    def high_level(self) -> bool:
        """Whether a constant level so outweighs the changes that all windows would look alike."""
        shares = []
        for array in self.arrays[:: len(self.arrays) // 200 + 1]:
            unit = array / (abs(array).max() or 1)
            level = unit.mean(axis=1 if self.channels else None)
            shares.append(np.mean(level**2) / (np.mean(unit**2) or 1))
        return bool(np.median(shares) > _HIGH_LEVEL)

    def token_shape(self, size: int | None) -> tuple[int, int]:
        lines, usual = len(self.arrays[0]), int(np.median(self.lengths))
        if self.channels:
            return lines, size or min(max(usual // 5, 4), 64, usual)
        side = size or min(max(min(lines, usual) // 3, 4), lines, usual)
        return side, side

    def cut(self, item: int, top: int, left: int, shape: tuple[int, int]) -> Picked:
        window = self.arrays[item][top : top + shape[0], left : left + shape[1]]
        return Picked(tuple(map(tuple, window.tolist())), top, left)

    def source_of(self, picked: Picked) -> int | None:
        """The signal that a token was cut from, if it is still here."""
        token, top, left = np.array(picked.values), picked.top, picked.left
        for index, array in enumerate(self.arrays):
            if np.array_equal(array[top : top + len(token), left : left + token.shape[1]], token):
                return index
        return None


def images_of(grid: np.ndarray, width: int | None) -> np.ndarray:
    pixels = grid.shape[1]
    if width is None and math.isqrt(pixels) ** 2 != pixels:
        raise UserError(f"{pixels:,} columns do not make a square image; give the image's width.")
    width = width or math.isqrt(pixels)
    if pixels % width:
        raise UserError(
            f"{pixels:,} columns do not make whole lines of {width:,} pixels; change the width or "
            "the columns."
        )
    return grid.reshape(len(grid), -1, width)


def _filled(readings: np.ndarray, times: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each channel at the wanted times, along straight lines between its readings."""
    known = ~np.isnan(readings)
    return np.array(
        [np.interp(wanted, times[k], line[k]) for line, k in zip(readings, known, strict=True)]
    )


def _gap_notes(gaps: int) -> list[str]:
    return [f"{counted(gaps, 'missing reading')} filled in from the neighbours."] if gaps else []


def wide_series(
    grid: np.ndarray, channels: int, progress: Progress
) -> tuple[list[np.ndarray | None], list[str]]:
    """A series ends at its last reading. None stands for a row that lacks a whole channel."""
    if grid.shape[1] % channels:
        raise UserError(
            f"{grid.shape[1]:,} columns do not fall into {channels:,} equal channels; change the "
            "number of channels or the columns."
        )
    stack = grid.reshape(len(grid), channels, -1)
    series: list[np.ndarray | None] = list(stack)
    gaps = 0
    for row, _ in stages(np.flatnonzero(np.isnan(grid).any(axis=1)).tolist(), progress):
        known, series[row] = ~np.isnan(stack[row]), None
        if known.any(axis=1).all():
            steps = np.arange(np.flatnonzero(known.any(axis=0))[-1] + 1)
            gaps += int(np.count_nonzero(~known[:, steps]))
            series[row] = _filled(stack[row][:, steps], steps, steps)
    return series, _gap_notes(gaps)


def long_series(
    grid: np.ndarray,
    times: np.ndarray,
    members: Sequence[np.ndarray],
    time: Column | None,
    progress: Progress,
) -> tuple[list[np.ndarray | None], list[str]]:
    """`members` holds the lines of `grid` that make each series, in order of time."""
    steps = np.concatenate([np.diff(times[lines]) for lines in members])
    steps = steps[steps > 0]
    step = float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1.0
    dated = time is not None and time.kind == "date"
    # Months, quarters and years are regular, though their numbers of days differ.
    slack = 3 * _DAY if dated and step >= 28 * _DAY else _JITTER * step
    check_map_size(
        steps.sum() / step * grid.shape[1], "look for a stray time stamp, or use fewer rows"
    )
    series: list[np.ndarray | None] = []
    resampled = repeated = gaps = 0
    for lines, _ in stages(members, progress):
        readings, stamps = grid[lines].T, times[lines]
        known = ~np.isnan(readings)
        if not known.any(axis=1).all():
            series.append(None)
            continue
        gaps += int(np.count_nonzero(~known))
        if not np.diff(stamps).all():
            stamps, starts = np.unique(stamps, return_index=True)
            repeated += len(lines) - len(stamps)
            counts = np.add.reduceat(known.astype(int), starts, axis=1)
            sums = np.add.reduceat(np.nan_to_num(readings), starts, axis=1)
            readings = sums / np.where(counts, counts, np.nan)
        wanted = stamps
        if (abs(np.diff(stamps) - step) > slack).any():
            resampled += 1
            wanted = stamps[0] + step * np.arange(int((stamps[-1] - stamps[0]) / step + 1e-6) + 1)
        series.append(_filled(readings, stamps, wanted))
    notes = _gap_notes(gaps)
    if repeated:
        notes.append(f"Readings with one time stamp were averaged ({counted(repeated, 'repeat')}).")
    if resampled:
        every = f"{step:.4g}"
        if dated:
            every = f"{step / _DAY:.4g} d" if step >= _DAY else f"{step:.5g} s"
        notes.append(
            f"The time stamps are irregular, so {resampled:,} series "
            f"{'was' if resampled == 1 else 'were'} resampled to a step of {every}, along straight "
            "lines between the readings."
        )
    return series, notes
