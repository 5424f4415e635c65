"""Features that do not depend on where things lie: a picture's colours, and a series' spectrum."""

from colorsys import rgb_to_hsv
from itertools import pairwise, product

import numpy as np

from nbfreq_desktop.charts.wording import significant
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.tables.formats.picture_folders import in_colour, resized, tint_shape
from nbfreq_desktop.topics.map.vectors.signals import Signals

_MOST_BANDS, _LONGEST_SEGMENT = 32, 1_024
# A band counts as having at least this share of the power, or the depth of silence would rule.
_QUIETEST = 1e-5
# The colours that a histogram counts. Light and shade vary far more within one scene than its hue
# does, so brightness has fewer levels.
_BRIGHTNESSES, _TINTS = np.linspace(0, 255, 3), np.linspace(-90, 90, 7)
_COLOURS = list(product(_BRIGHTNESSES, _TINTS, _TINTS))
_SHADES = dict(zip(_BRIGHTNESSES, ("dark", "", "light"), strict=True))
# The SD with which a value is shared among levels, in steps between them.
_COLOUR_BLUR, _BAND_BLUR = 0.4, 0.6
#: By steps of 30 degrees round the colour wheel.
_HUES = (
    "red",
    "orange",
    "yellow",
    "lime",
    "green",
    "sea green",
    "cyan",
    "sky blue",
    "blue",
    "violet",
    "magenta",
    "pink",
)


def colour_word(feature: int) -> str:
    """What one colour of the histogram is called, as in "dark blue"."""
    brightness, redness, blueness = _COLOURS[feature]
    rgb = in_colour(np.array([[brightness]]), np.array([[[redness]], [[blueness]]]))[0, 0]
    hue = _HUES[round(rgb_to_hsv(*rgb)[0] * len(_HUES)) % len(_HUES)] if np.ptp(rgb) else "grey"
    return f"{_SHADES[brightness]} {hue}".strip()


def _memberships(values: np.ndarray, levels: np.ndarray, blur: float) -> np.ndarray:
    """Values by levels: each value is shared among the levels near it.

    The shares follow a normal curve. Sharp bins would open gaps between like items.
    """
    steps = (values.clip(levels[0], levels[-1]).reshape(-1, 1) - levels) / (levels[1] - levels[0])
    weights = np.exp(-((steps / blur) ** 2) / 2)
    return weights / weights.sum(axis=1, keepdims=True)


def colour_features(pictures: Signals, progress: Progress) -> tuple[np.ndarray, list[str]]:
    """Each picture's colour histogram, and its colours' names, with their redness and blueness.

    It holds the square roots of percentages, so that distances are Hellinger's.
    """
    shape, rows = tint_shape(*pictures.arrays[0].shape), []
    for item, _ in stages(range(len(pictures.arrays)), progress):
        grey = resized(pictures.arrays[item], shape)
        tints = np.zeros((2, *shape)) if pictures.tints is None else pictures.tints[item]
        shares = (
            _memberships(grey, _BRIGHTNESSES, _COLOUR_BLUR),
            *(_memberships(each, _TINTS, _COLOUR_BLUR) for each in tints),
        )
        rows.append(np.sqrt(100 * np.einsum("pi,pj,pk->ijk", *shares).ravel() / grey.size))
    names = [
        f"{colour_word(k)} ({red:+.0f}/{blue:+.0f})" for k, (_, red, blue) in enumerate(_COLOURS)
    ]
    return np.array(rows), names


def _band_name(low: float, high: float, rate: float | None) -> str:
    """`low` and `high` are in cycles for each step."""
    scale, unit = (1_000, "cycles in 1,000 steps") if rate is None else (rate, "Hz")
    return f"power at {significant(low * scale, 3):g}–{significant(high * scale, 3):g} {unit}"


def spectrum_features(series: Signals, progress: Progress) -> tuple[np.ndarray, list[str]]:
    """Each channel's strength, and the share of its power in each band, in decibels; and names.

    The spectrum is Welch's, and its bands widen with the frequency.
    """
    from scipy.signal import welch

    segment = int(np.clip(np.median(series.lengths), 4, _LONGEST_SEGMENT))
    edges = np.unique(np.geomspace(1, segment // 2 + 1, _MOST_BANDS + 1).round().astype(int))
    # Each frequency's place, counted in bands. The first bin is the mean, which is left out.
    places = np.interp(np.arange(1, edges[-1]), edges - 0.5, np.arange(len(edges)) - 0.5)
    in_bands = _memberships(places, np.arange(len(edges) - 1), _BAND_BLUR)
    rows = []
    for array, _ in stages(series.arrays, progress):
        largest = np.maximum(abs(array).max(axis=1, keepdims=True), 1e-300)
        power = welch(array / largest, nperseg=min(segment, array.shape[1]), nfft=segment)[1]
        bands = power[:, 1:] @ in_bands
        total = bands.sum(axis=1, keepdims=True)
        # A flat channel has no strength, which is then filled in as any missing number is.
        strength = 10 * np.log10(np.where(total > 0, total, np.nan)) + 20 * np.log10(largest)
        shares = 10 * np.log10(bands / np.maximum(total, 1e-300) + _QUIETEST)
        rows.append(np.c_[strength, shares].ravel())
    names = [
        "strength",
        *(_band_name(a, b, series.rate) for a, b in pairwise((edges - 0.5) / segment)),
    ]
    if len(series.channels) > 1:
        names = [f"{channel}: {name}" for channel in series.channels for name in names]
    return np.array(rows), names
