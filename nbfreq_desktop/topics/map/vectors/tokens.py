"""Tokens and their resonance, for series and images alike.

A *signal* is a 2-D array: channels by time, or lines by pixels. A token is a smaller one. That of
a series spans every channel, so it slides along time only.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.topics.map.threads import one_thread

# Numbers in one block of windows: few enough to stay in the processor's cache.
_BLOCK = 1 << 18
_MOST_SNIPPETS, _MOST_SNIPPET_NUMBERS = 4_000, 500_000
_SAFE_SQUARES = 1e-280, 1e280
#: The mean that windows and tokens lose before they are compared: each channel's, or a patch's.
Level = Literal["lines", "whole"] | None


@dataclass(frozen=True, eq=False)
class Matches:
    """Arrays of signals by tokens. A signal smaller than the token has the resonance NaN."""

    tokens: Sequence[np.ndarray]
    resonance: np.ndarray
    top: np.ndarray
    left: np.ndarray


def _to_unit_length(columns: np.ndarray) -> np.ndarray:
    """In place. A column of zeros stays as it is."""
    squares = np.einsum("ij,ij->j", columns, columns)
    if (odd := (squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1])).any():
        extreme = columns[:, odd]
        largest = abs(extreme).max(axis=0)
        columns[:, odd] = extreme = extreme / np.where(largest > 0, largest, 1)
        squares[odd] = np.maximum(np.einsum("ij,ij->j", extreme, extreme), 1)
    columns *= 1 / np.sqrt(squares)
    return columns


def _less_level(blocks: np.ndarray, level: Level) -> np.ndarray:
    """`blocks` has lines and then steps as its first two axes."""
    if level is None:
        return blocks
    # Taking one reading away first leaves a flat window exactly zero.
    blocks = blocks - (blocks[:, :1] if level == "lines" else blocks[:1, :1])
    blocks -= blocks.mean(axis=1 if level == "lines" else (0, 1), keepdims=True)
    return blocks


def _by_shape(arrays: Sequence[np.ndarray]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, array in enumerate(arrays):
        groups[array.shape].append(index)
    return list(groups.values())


@one_thread()
def match(
    signals: Sequence[np.ndarray],
    tokens: Sequence[np.ndarray],
    progress: Progress = silent,
    level: Level = None,
) -> Matches:
    """The highest cosine of each token with any window of each signal, and where it is."""
    resonance = np.full((len(signals), len(tokens)), np.nan)
    top, left = np.zeros((2, *resonance.shape), np.int32)
    groups = _by_shape(signals)
    for alike, each in stages(_by_shape(tokens), progress):
        height, width = tokens[alike[0]].shape
        blocks = _less_level(np.stack([tokens[k] for k in alike], axis=2, dtype=float), level)
        units = _to_unit_length(blocks.reshape(height * width, -1)).T
        done = 0
        for group in groups:
            lines, length = signals[group[0]].shape
            if lines < height or length < width:
                continue
            per_place = max(height * width, len(alike)) * (lines - height + 1)
            step = max(1, _BLOCK // (per_place * (length - width + 1)))
            for start in range(0, len(group), step):
                some = group[start : start + step]
                stack = np.array([signals[index] for index in some], float)
                here = part(each, done / len(signals), (done + len(some)) / len(signals))
                cells = np.ix_(some, alike)
                resonance[cells], top[cells], left[cells] = _best(
                    stack, units, (height, width), max(64, _BLOCK // per_place), level, here
                )
                done += len(some)
    return Matches(tokens, np.clip(resonance, -1, 1), top, left)


def _inverse_lengths(stack: np.ndarray, shape: tuple[int, int]) -> np.ndarray | None:
    """1 over each window's length; None where squares would overflow or vanish."""
    with np.errstate(over="ignore", under="ignore"):
        sums = stack**2
    if sums.max() > _SAFE_SQUARES[1] or stack[sums < _SAFE_SQUARES[0]].any():
        return None
    for size in reversed(shape):
        # Runs that double in length: a running total would lose a faint window after a loud one.
        places = sums.shape[-1] - size + 1
        runs, sums, done = sums, np.zeros((*sums.shape[:-1], places)), 0
        for bit in range(size.bit_length()):
            if bit:
                runs = runs[..., : -(1 << bit - 1)] + runs[..., 1 << bit - 1 :]
            if size >> bit & 1:
                sums += runs[..., done : done + places]
                done += 1 << bit
        sums = sums.swapaxes(1, 2)
    return 1 / np.sqrt(np.where(sums > 0, sums, 1))


def _best(
    stack: np.ndarray,
    units: np.ndarray,
    shape: tuple[int, int],
    stretch: int,
    level: Level,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All windows against all tokens as one matrix product, `stretch` places at a time."""
    windows = sliding_window_view(stack, shape, axis=(1, 2)).transpose(3, 4, 0, 1, 2)
    best = np.full((len(units), len(stack)), -np.inf)
    top, left = np.zeros((2, *best.shape), np.int32)
    inverse = None if level else _inverse_lengths(stack, shape)
    for start, _ in stages(range(0, windows.shape[-1], stretch), progress):
        block = _less_level(windows[..., start : start + stretch].copy(), level)
        columns = block.reshape(units.shape[1], -1)
        if inverse is None:
            cosines = units @ _to_unit_length(columns)
        elif len(columns) < len(units):
            columns *= inverse[..., start : start + stretch].ravel()
            cosines = units @ columns
        else:
            cosines = units @ columns
            cosines *= inverse[..., start : start + stretch].ravel()
        cosines = cosines.reshape(*best.shape, -1)
        place = cosines.argmax(axis=2)
        found = np.take_along_axis(cosines, place[..., None], 2)[..., 0]
        better = found > best
        line, step = np.divmod(place[better], block.shape[-1])
        best[better], top[better], left[better] = found[better], line, start + step
    return best.T, top.T, left.T


def learn(
    signals: Sequence[np.ndarray],
    shape: tuple[int, int],
    count: int,
    seed: int,
    level: Level = None,
) -> list[np.ndarray]:
    """Up to `count` tokens: the centres of clusters of snippets, the weightiest first."""
    from sklearn.cluster import KMeans

    roomy = [s for s in signals if s.shape[0] >= shape[0] and s.shape[1] >= shape[1]]
    if not roomy:
        raise UserError("The tokens are larger than every series or image; make them smaller.")
    random = np.random.default_rng(seed)
    wanted = min(_MOST_SNIPPETS, max(4 * count, _MOST_SNIPPET_NUMBERS // (shape[0] * shape[1])))
    chosen = [roomy[index] for index in random.integers(len(roomy), size=wanted)]
    corners = random.integers(np.array([s.shape for s in chosen]) - shape + 1).tolist()
    cut = [
        signal[top : top + shape[0], left : left + shape[1]]
        for signal, (top, left) in zip(chosen, corners, strict=True)
    ]
    snippets = _less_level(np.stack(cut, axis=2, dtype=float), level).reshape(-1, wanted).T
    snippets = snippets[snippets.any(axis=1)]
    if not len(snippets):
        raise UserError("No token can be learned from flat readings; choose other columns.")
    # Quiet stretches are the commonest, so they count for less, or no token would be an event.
    peaks = abs(snippets).max(axis=1)
    weights = np.minimum(peaks / np.quantile(peaks, 0.9), 1) ** 2 + 1e-6
    snippets = _to_unit_length(snippets.T).T
    distinct = len({snippet.tobytes() for snippet in snippets.round(6) + 0.0})
    model = KMeans(min(count, distinct), n_init=1, max_iter=40, random_state=seed)
    with one_thread():
        model.fit(snippets, sample_weight=weights)
    sizes = np.bincount(model.labels_, weights, minlength=model.n_clusters)
    return [model.cluster_centers_[k].reshape(shape) for k in np.argsort(-sizes, kind="stable")]
