"""Matching old rows to those of a new reading, when lines are added, dropped or sorted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.roles.columns import is_row_number, is_time

#: Rows are also found again where one cell has changed, in tables up to this wide.
_MOST_COLUMNS_TRIED = 100


@dataclass(frozen=True, eq=False)
class RowMatch:
    """Where the rows of one reading are in another.

    Attributes
    ----------
    rows
        For each old row its index in the new reading, or -1 where it cannot be found for sure.
    twins, survivors
        For each old and each new row, the number of its set of equal rows if that set has lost a
        member, or else -1. Nothing says which member went.
    renumbered
        The columns that count the lines, and now give other numbers to the same rows.
    same_rows
        Whether both readings hold just the same rows, in whatever order and numbering.
    """

    rows: np.ndarray
    twins: np.ndarray
    survivors: np.ndarray
    renumbered: tuple[str, ...] = ()
    same_rows: bool = False

    @classmethod
    def of_nothing(cls, old: Table, new: Table, renumbered: tuple[str, ...] = ()) -> "RowMatch":
        none = np.full(old.rows, -1)
        return cls(none, none, np.full(new.rows, -1), renumbered)

    def mask(self, old: np.ndarray) -> np.ndarray:
        """A mask of old rows as one of new rows. A survivor is in it if all its twins were."""
        new = (self.survivors >= 0) & ~np.isin(self.survivors, self.twins[~old])
        new[self.rows[old & (self.rows >= 0)]] = True
        return new


def match_rows(
    old: Table,
    new: Table,
    label: str | None = None,
    files: Mapping[str, str] | None = None,
    other_data: bool = False,
) -> RowMatch:
    """Finds the old rows in a new reading, by their cells.

    A row that has changed is known by its label, by all its texts, or by all its cells but one,
    wherever that fits just one row on either side. A running number counts as a cell only if the
    other cells show that it has stayed with its rows.

    Parameters
    ----------
    old, new
        The two readings.
    label
        The column that names the rows.
    files
        The present name of each old file, where `new` is a stack. A row stays within its file.
    other_data
        Whether `new` may be of other cases, in which equal cells are a coincidence. Nothing is then
        matched, unless most rows are there unchanged.
    """
    others = {column.name: column for column in new.columns if column is not file_column(new)}
    read = [column for column in old.columns if column is not file_column(old)]
    shared = [column for column in read if column.name in others]
    if not shared:
        return RowMatch.of_nothing(old, new)
    hashes = {c.name: _cell_hashes(c, others[c.name], place) for place, c in enumerate(shared, 1)}
    of_file = _file_hashes(old, new, files or {})
    renumbered = _renumbered(shared, others, hashes, of_file)
    for name in renumbered:
        del hashes[name]
    row_hashes = sum(hashes.values(), of_file)
    codes, old_counts, new_counts = _counts(row_hashes, old.rows)
    if other_data and 2 * np.count_nonzero((old_counts == 1) & (new_counts == 1)) <= old.rows:
        return RowMatch.of_nothing(old, new, renumbered)
    shrunk = ((new_counts > 0) & (new_counts < old_counts))[codes]
    found = np.full(old.rows, -1)
    _pair(found, row_hashes, ~shrunk, in_order=True)
    same_rows = old.rows == new.rows and len(shared) == len(read) and bool((found >= 0).all())
    texts = [c.name for c in shared if c.kind != "number"]
    for keys in _looser_keys(hashes, of_file, texts, label):
        unmatched = np.concatenate([found < 0, np.ones(new.rows, bool)]) & ~shrunk
        unmatched[old.rows + found[found >= 0]] = False
        if not (unmatched[: old.rows].any() and unmatched[old.rows :].any()):
            break
        # A key that a matched row also has identifies nothing.
        unmatched &= ~np.isin(keys, keys[~unmatched])
        _pair(found, keys, unmatched, in_order=False)
    sets = np.where(shrunk, codes, -1)
    return RowMatch(found, sets[: old.rows], sets[old.rows :], renumbered, same_rows)


def file_column(table: Table) -> Column | None:
    """The column that names each row's file, in a table of stacked files."""
    return table.columns[0] if table.files else None


def _file_hashes(old: Table, new: Table, files: Mapping[str, str]) -> np.ndarray:
    """A hash of each row's file, for the old rows and then the new. All equal without `files`."""
    import pandas as pd

    if not files:
        return np.zeros(old.rows + new.rows, np.uint64)
    old_files = [(each.name, each.rows) for each in old.files] or [(old.name, old.rows)]
    names = [files.get(name, name) for name, _ in old_files] + [each.name for each in new.files]
    sizes = [rows for _, rows in old_files] + [each.rows for each in new.files]
    return pd.util.hash_array(np.array(names, object)).repeat(sizes)


def _counts_up(column: Column) -> bool:
    """Whether it holds whole numbers that rise by one from each row to the next, or restart."""
    values = column.numbers()
    if column.kind != "number" or len(values) < 2 or values[0] % 1 != 0:
        return False
    rises = np.diff(values) == 1
    return bool(rises[0] and (rises | (values[1:] == values[0])).all())


def _renumbered(
    shared: list[Column],
    others: Mapping[str, Column],
    hashes: Mapping[str, np.ndarray],
    of_file: np.ndarray,
) -> tuple[str, ...]:
    """The running numbers that cannot be trusted to have stayed with their rows."""
    numbering = [
        old.name
        for old in shared
        if not is_time(old)
        and any(is_row_number(each) or _counts_up(each) for each in (old, others[old.name]))
    ]
    if len(numbering) in (0, len(shared)):
        return ()
    old_rows = len(shared[0])
    content = sum((each for name, each in hashes.items() if name not in numbering), of_file)

    def pairs(keys: np.ndarray) -> int:
        return int(np.minimum(*_counts(keys, old_rows)[1:]).sum())

    by_content, new_rows = pairs(content), len(content) - old_rows

    def has_stayed(name: str) -> bool:
        # Where rows have gone and left no gap, the last ones may have moved up unseen.
        closed_up = new_rows < old_rows and _counts_up(others[name])
        agrees = pairs(content + hashes[name]) == by_content
        return agrees and 2 * by_content >= min(old_rows, new_rows) and not closed_up

    return tuple(name for name in numbering if not has_stayed(name))


def _looser_keys(
    hashes: dict[str, np.ndarray], of_file: np.ndarray, texts: list[str], label: str | None
) -> Iterator[np.ndarray]:
    """Further keys to match changed rows by: all their texts, their label, all cells but one."""
    if identifying := [each for name, each in hashes.items() if name in texts or name == label]:
        yield sum(identifying, of_file)
    if label in hashes:
        yield hashes[label] + of_file
    # With fewer, the cells that are left say too little about which row it is.
    if 3 <= len(hashes) <= _MOST_COLUMNS_TRIED:
        row_hashes = sum(hashes.values(), of_file)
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


def _counts(keys: np.ndarray, old_rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers the keys of the old rows and then the new, and counts each on either side."""
    import pandas as pd

    codes, distinct = pd.factorize(keys)
    old, new = (np.bincount(side, minlength=len(distinct)) for side in np.split(codes, [old_rows]))
    return codes, old, new


def _pair(found: np.ndarray, keys: np.ndarray, unmatched: np.ndarray, in_order: bool) -> None:
    """Matches old and new rows whose keys are equal, and writes the matches into `found`.

    `keys` and the mask `unmatched` cover the old rows and then the new. With `in_order`, rows that
    share a key are paired first with first; without it, only a key that is unique on both sides
    counts.
    """
    rows = np.flatnonzero(unmatched)
    is_old = rows < len(found)
    codes, old_counts, new_counts = _counts(keys[rows], int(is_old.sum()))
    old_order, new_order = (np.argsort(codes[side], kind="stable") for side in (is_old, ~is_old))
    sorted_codes = codes[is_old][old_order]
    occurrence = np.arange(len(old_order)) - (np.cumsum(old_counts) - old_counts)[sorted_codes]
    paired = occurrence < new_counts[sorted_codes]
    if not in_order:
        paired &= ((old_counts == 1) & (new_counts == 1))[sorted_codes]
    places = ((np.cumsum(new_counts) - new_counts)[sorted_codes] + occurrence)[paired]
    found[rows[is_old][old_order[paired]]] = rows[~is_old][new_order[places]] - len(found)
