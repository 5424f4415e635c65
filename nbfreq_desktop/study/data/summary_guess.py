"""Whether pictures are best described by their colours, or series by their spectrum."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.formats.picture_folders import TINT

_SAMPLED_ITEMS = 40
# A vibration has at least this many steps, and crosses its mean at least this often.
_FEWEST_STEPS, _FEWEST_CROSSINGS = 256, 20
# Items are aligned if the average one shows this share of their variation, as faces or digits do.
_ALIGNED = 0.2


def _are_aligned(items: np.ndarray) -> bool:
    """Whether like things lie in like places. `items` has a row of pixels or readings for each."""
    centred = items - items.mean(axis=1, keepdims=True)
    scaled = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-300)
    # The mean of unrelated items has a variance of one over their number.
    return bool(scaled.mean(axis=0).var() - 1 / len(items) >= _ALIGNED)


def _sampled_rows(table: Table, names: Sequence[str]) -> np.ndarray:
    rows = slice(None, None, table.rows // _SAMPLED_ITEMS + 1)
    return np.column_stack([table.column(name).numbers()[rows] for name in names])


def _first_channels(table: Table, choices: MapChoices) -> list[np.ndarray]:
    """The known readings of the first channel of some of the series."""
    if choices.kind == "series":
        steps = choices.columns[: max(len(choices.columns) // choices.channels, 1)]
        series = list(_sampled_rows(table, steps))
    elif choices.kind == "long" and choices.series_by is not None:
        codes, names = table.column(choices.series_by).groups()
        values = table.column(choices.columns[0]).numbers()
        series = [
            values[codes == k] for k in range(0, len(names), len(names) // _SAMPLED_ITEMS + 1)
        ]
    else:
        return []
    return [each[np.isfinite(each)] for each in series]


def suits_summary(table: Table, choices: MapChoices) -> bool:
    """Whether these are photographs in colour, or vibrations, that are not aligned."""
    if not choices.columns:
        return False
    if choices.kind == "images":
        pixels = [name for name in choices.columns if not TINT.fullmatch(name)]
        has_colour = 0 < len(pixels) < len(choices.columns)
        return has_colour and not _are_aligned(np.nan_to_num(_sampled_rows(table, pixels)))
    series = [each for each in _first_channels(table, choices) if len(each) >= _FEWEST_STEPS]
    if len(series) < 2:
        return False
    crossings = np.median([np.count_nonzero(np.diff(each > each.mean())) for each in series])
    starts = np.array([each[: min(map(len, series))] for each in series])
    return bool(crossings >= _FEWEST_CROSSINGS) and not _are_aligned(starts)
