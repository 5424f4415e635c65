"""Matching old rows to those of a new reading, when lines are added, dropped or sorted."""

from collections.abc import Iterator

import numpy as np

from nbfreq_desktop.tables import Column, Table

#: Rows are also found again where one cell has changed, in tables up to this wide.
_MOST_COLUMNS_TRIED = 100


def match_rows(old: Table, new: Table, label: str | None = None) -> np.ndarray:
    """For each old row its index in `new`, or -1 where it is gone.

    Equal rows are paired in their order. A row that has changed is known by its label, by all its
    texts, or by all its cells but one, wherever that fits just one row on either side.
    """
    found = np.full(old.rows, -1)
    others = {column.name: column for column in new.columns}
    shared = [column for column in old.columns if column.name in others]
    if not shared:
        return found
    hashes = {
        c.name: _cell_hashes(c, others[c.name], position) for position, c in enumerate(shared)
    }
    row_hashes = sum(hashes.values(), np.zeros(old.rows + new.rows, np.uint64))
    _pair(found, row_hashes, np.ones(len(row_hashes), bool), in_order=True)
    for keys in _looser_keys(shared, hashes, row_hashes, label):
        unmatched = np.concatenate([found < 0, np.ones(new.rows, bool)])
        unmatched[old.rows + found[found >= 0]] = False
        if not (unmatched[: old.rows].any() and unmatched[old.rows :].any()):
            break
        # A key that a matched row also has identifies nothing.
        unmatched &= ~np.isin(keys, keys[~unmatched])
        _pair(found, keys, unmatched, in_order=False)
    return found


def _looser_keys(
    shared: list[Column], hashes: dict[str, np.ndarray], row_hashes: np.ndarray, label: str | None
) -> Iterator[np.ndarray]:
    """Further keys to match changed rows by: all their texts, their label, all cells but one."""
    identifying = [c.name for c in shared if c.kind != "number" or c.name == label]
    if identifying:
        yield sum((hashes[name] for name in identifying), np.zeros_like(row_hashes))
    if label in hashes:
        yield hashes[label]
    # With fewer, the cells that are left say too little about which row it is.
    if 3 <= len(shared) <= _MOST_COLUMNS_TRIED:
        for name, each in hashes.items():
            if name != label:
                yield row_hashes - each


def _cell_hashes(old: Column, new: Column, position: int) -> np.ndarray:
    """A hash of each cell, for the old rows and then the new. `position` makes columns differ."""
    import pandas as pd

    plain = old.kind == new.kind and old.words is None and new.words is None
    cells = np.concatenate([c.numbers("limit") if plain else c.texts() for c in (old, new)])
    codes = pd.factorize(cells)[0].astype(np.int64) + 1
    return pd.util.hash_array(codes + (position << 40))


def _pair(found: np.ndarray, keys: np.ndarray, unmatched: np.ndarray, in_order: bool) -> None:
    """Matches old and new rows whose keys are equal, and writes the matches into `found`.

    `keys` and the mask `unmatched` cover the old rows and then the new. With `in_order`, rows that
    share a key are paired first with first; without it, only a key that is unique on both sides
    counts.
    """
    import pandas as pd

    rows = np.flatnonzero(unmatched)
    codes = pd.factorize(keys[rows])[0]
    is_old = rows < len(found)
    old_counts, new_counts = (
        np.bincount(codes[side], minlength=len(rows)) for side in (is_old, ~is_old)
    )
    old_order, new_order = (np.argsort(codes[side], kind="stable") for side in (is_old, ~is_old))
    sorted_codes = codes[is_old][old_order]
    occurrence = np.arange(len(old_order)) - (np.cumsum(old_counts) - old_counts)[sorted_codes]
    paired = occurrence < new_counts[sorted_codes]
    if not in_order:
        paired &= ((old_counts == 1) & (new_counts == 1))[sorted_codes]
    places = ((np.cumsum(new_counts) - new_counts)[sorted_codes] + occurrence)[paired]
    found[rows[is_old][old_order[paired]]] = rows[~is_old][new_order[places]] - len(found)
