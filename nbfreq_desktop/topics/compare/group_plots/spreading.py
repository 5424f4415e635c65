"""Spreads dots across their group's row, so that they do not hide each other."""

import numpy as np

#: Up to this many dots are placed so that none touches another.
MOST_IN_SWARM = 80
#: A dot's height, as a share of the value axis, at the usual size of a figure.
_DOT_SHARE = 0.028
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def spread(shares: np.ndarray, dot_width: float, half_width: float, size: float = 1) -> np.ndarray:
    """How far each dot stands from the middle of its row.

    Parameters
    ----------
    shares
        Each dot's place on the value axis, from 0 to 1.
    dot_width, half_width
        The width of a usual dot, and the farthest that any may stand, in rows.
    size
        The size of these dots, as a multiple of the usual.
    """
    order, offsets = np.argsort(shares), np.zeros(len(shares))
    along = np.nan_to_num(shares[order].clip(-1, 2), nan=2.0) / (_DOT_SHARE * size)
    offsets[order] = _swarm(along) if len(shares) <= MOST_IN_SWARM else _cloud(along)
    offsets *= dot_width * size
    widest = np.abs(offsets).max(initial=0)
    return offsets * (half_width / widest) if widest > half_width else offsets


def _swarm(along: np.ndarray) -> np.ndarray:
    """Give each dot in turn the free place nearest the middle. Lengths are in dots' widths."""
    placed = np.zeros(len(along))
    for index in range(1, len(along)):
        near = slice(int(along.searchsorted(along[index] - 1, "right")), index)
        others, clear = placed[near], np.sqrt((1 - (along[index] - along[near]) ** 2).clip(0))
        tried = np.concatenate(([0.0], others + clear, others - clear))
        free = tried[(abs(tried[:, None] - others) >= clear - 1e-9).all(axis=1)]
        placed[index] = free[abs(free).argmin()]
    return placed


def _cloud(along: np.ndarray) -> np.ndarray:
    """Scatter many dots evenly, and the wider the more neighbours they have."""
    neighbours = along.searchsorted(along + 1.5, "right") - along.searchsorted(along - 1.5) - 1
    return (np.arange(len(along)) * _GOLDEN_RATIO % 1 - 0.5) * neighbours / 3
