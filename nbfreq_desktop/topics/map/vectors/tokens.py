"""Learning tokens, and matching them against series and images.

A *signal* is a 2-D array: channels by time steps, or an image. A *token* is a smaller one, used as
a template. A series' token spans every channel, so it slides along time only. A token's *resonance*
with a signal is its highest cosine similarity with any window of the signal.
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
_NUMBERS_PER_BLOCK = 1 << 18
# Limits on the random windows that tokens are learned from.
_MOST_SNIPPETS, _MOST_SNIPPET_NUMBERS = 4_000, 500_000
# Sums of squares outside this range are about to underflow or overflow.
_SAFE_SQUARES = 1e-280, 1e280
#: Which mean is subtracted from windows and tokens before they are compared.
Centring = Literal["per channel", "overall"] | None


@dataclass(frozen=True, eq=False)
class Matches:
    """Each token's best match in each signal. The arrays are signals by tokens."""

    tokens: Sequence[np.ndarray]
    #: NaN where the signal is smaller than the token.
    resonance: np.ndarray
    #: The first row and the first column of the window that matches best.
    top: np.ndarray
    left: np.ndarray


def _to_unit_length(columns: np.ndarray) -> np.ndarray:
    """Scale each column to length 1, in place. A column of zeros stays as it is."""
    squares = np.einsum("ij,ij->j", columns, columns)
    if (unsafe := (squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1])).any():
        extreme = columns[:, unsafe]
        largest = abs(extreme).max(axis=0)
        columns[:, unsafe] = extreme = extreme / np.where(largest > 0, largest, 1)
        squares[unsafe] = np.maximum(np.einsum("ij,ij->j", extreme, extreme), 1)
    columns *= 1 / np.sqrt(squares)
    return columns


def _centred(blocks: np.ndarray, centring: Centring) -> np.ndarray:
    """Subtract the mean from each window. The first two axes of `blocks` are a window's."""
    if centring is None:
        return blocks
    # Subtracting one reading first leaves a flat window exactly zero, with no rounding error.
    blocks = blocks - (blocks[:, :1] if centring == "per channel" else blocks[:1, :1])
    blocks -= blocks.mean(axis=1 if centring == "per channel" else (0, 1), keepdims=True)
    return blocks


def _indices_by_shape(arrays: Sequence[np.ndarray]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, array in enumerate(arrays):
        groups[array.shape].append(index)
    return list(groups.values())


@one_thread()
def match(
    signals: Sequence[np.ndarray],
    tokens: Sequence[np.ndarray],
    progress: Progress = silent,
    centring: Centring = None,
) -> Matches:
    """The highest cosine of each token with any window of each signal, and where it is."""
    resonance = np.full((len(signals), len(tokens)), np.nan)
    top, left = np.zeros((2, *resonance.shape), np.int32)
    signal_batches = _indices_by_shape(signals)
    for token_indices, token_progress in stages(_indices_by_shape(tokens), progress):
        height, width = tokens[token_indices[0]].shape
        blocks = _centred(
            np.stack([tokens[k] for k in token_indices], axis=2, dtype=float), centring
        )
        unit_tokens = _to_unit_length(blocks.reshape(height * width, -1)).T
        done = 0
        for signal_indices in signal_batches:
            signal_height, length = signals[signal_indices[0]].shape
            if signal_height < height or length < width:
                continue
            numbers_per_position = max(height * width, len(token_indices)) * (
                signal_height - height + 1
            )
            batch_size = max(1, _NUMBERS_PER_BLOCK // (numbers_per_position * (length - width + 1)))
            for start in range(0, len(signal_indices), batch_size):
                batch = signal_indices[start : start + batch_size]
                stack = np.array([signals[index] for index in batch], float)
                batch_progress = part(
                    token_progress, done / len(signals), (done + len(batch)) / len(signals)
                )
                cells = np.ix_(batch, token_indices)
                resonance[cells], top[cells], left[cells] = _best_windows(
                    stack,
                    unit_tokens,
                    (height, width),
                    max(64, _NUMBERS_PER_BLOCK // numbers_per_position),
                    centring,
                    batch_progress,
                )
                done += len(batch)
    return Matches(tokens, np.clip(resonance, -1, 1), top, left)


def _inverse_window_norms(stack: np.ndarray, shape: tuple[int, int]) -> np.ndarray | None:
    """1 over the Euclidean norm of each window; None if squares would overflow or underflow."""
    with np.errstate(over="ignore", under="ignore"):
        sums = stack**2
    if sums.max() > _SAFE_SQUARES[1] or stack[sums < _SAFE_SQUARES[0]].any():
        return None
    for size in reversed(shape):
        # Sum each window from runs of 1, 2, 4… squares, by the bits of its size. Differences of a
        # cumulative sum would lose a faint window that follows a loud one.
        positions = sums.shape[-1] - size + 1
        runs, sums, done = sums, np.zeros((*sums.shape[:-1], positions)), 0
        for bit in range(size.bit_length()):
            if bit:
                runs = runs[..., : -(1 << bit - 1)] + runs[..., 1 << bit - 1 :]
            if size >> bit & 1:
                sums += runs[..., done : done + positions]
                done += 1 << bit
        sums = sums.swapaxes(1, 2)
    return 1 / np.sqrt(np.where(sums > 0, sums, 1))


def _best_windows(
    stack: np.ndarray,
    unit_tokens: np.ndarray,
    shape: tuple[int, int],
    positions_per_block: int,
    centring: Centring,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's highest cosine with each signal of `stack`, and that window's top and left.

    A block of windows is compared with all the tokens in one matrix product.
    """
    windows = sliding_window_view(stack, shape, axis=(1, 2)).transpose(3, 4, 0, 1, 2)
    best = np.full((len(unit_tokens), len(stack)), -np.inf)
    top, left = np.zeros((2, *best.shape), np.int32)
    inverse_norms = None if centring else _inverse_window_norms(stack, shape)
    for start, _ in stages(range(0, windows.shape[-1], positions_per_block), progress):
        block = _centred(windows[..., start : start + positions_per_block].copy(), centring)
        columns = block.reshape(unit_tokens.shape[1], -1)
        if inverse_norms is None:
            cosines = unit_tokens @ _to_unit_length(columns)
        elif len(columns) < len(unit_tokens):
            # Normalise the windows or the products, whichever has fewer numbers.
            columns *= inverse_norms[..., start : start + positions_per_block].ravel()
            cosines = unit_tokens @ columns
        else:
            cosines = unit_tokens @ columns
            cosines *= inverse_norms[..., start : start + positions_per_block].ravel()
        cosines = cosines.reshape(*best.shape, -1)
        position = cosines.argmax(axis=2)
        highest = np.take_along_axis(cosines, position[..., None], 2)[..., 0]
        better = highest > best
        row, column = np.divmod(position[better], block.shape[-1])
        best[better], top[better], left[better] = highest[better], row, start + column
    return best.T, top.T, left.T


def learn(
    signals: Sequence[np.ndarray],
    shape: tuple[int, int],
    count: int,
    seed: int,
    centring: Centring = None,
) -> list[np.ndarray]:
    """Learn up to `count` tokens by k-means on random windows, the largest cluster first."""
    from sklearn.cluster import KMeans

    large_enough = [s for s in signals if s.shape[0] >= shape[0] and s.shape[1] >= shape[1]]
    if not large_enough:
        raise UserError("The tokens are larger than every series or image; make them smaller.")
    random = np.random.default_rng(seed)
    wanted = min(_MOST_SNIPPETS, max(4 * count, _MOST_SNIPPET_NUMBERS // (shape[0] * shape[1])))
    chosen = [large_enough[index] for index in random.integers(len(large_enough), size=wanted)]
    corners = random.integers(np.array([s.shape for s in chosen]) - shape + 1).tolist()
    windows = [
        signal[top : top + shape[0], left : left + shape[1]]
        for signal, (top, left) in zip(chosen, corners, strict=True)
    ]
    snippets = _centred(np.stack(windows, axis=2, dtype=float), centring).reshape(-1, wanted).T
    snippets = snippets[snippets.any(axis=1)]
    if not len(snippets):
        raise UserError("No token can be learned from flat readings; choose other columns.")
    # Quiet windows are the commonest. They weigh less, or no token would capture an event.
    peaks = abs(snippets).max(axis=1)
    weights = np.minimum(peaks / np.quantile(peaks, 0.9), 1) ** 2 + 1e-6
    snippets = _to_unit_length(snippets.T).T
    distinct = len({snippet.tobytes() for snippet in snippets.round(6) + 0.0})
    model = KMeans(min(count, distinct), n_init=1, max_iter=40, random_state=seed)
    with one_thread():
        model.fit(snippets, sample_weight=weights)
    sizes = np.bincount(model.labels_, weights, minlength=model.n_clusters)
    return [model.cluster_centers_[k].reshape(shape) for k in np.argsort(-sizes, kind="stable")]
