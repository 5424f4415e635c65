"""Which rows a study is about, and how they fall into groups. Every view asks here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Categories, Filter
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.model.table import listed

EMPTY_GROUP = "(empty)"
MOST_GROUPS = 20_000

#: The column that gives the groups, or several to cross.
By = str | tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Grouping:
    by: tuple[str, ...]
    #: Each row's place in `parts`.
    codes: np.ndarray
    #: Each group's category in each column, in their natural order; "" is an empty cell.
    parts: list[tuple[str, ...]]

    @property
    def levels(self) -> list[tuple[str, ...]]:
        return [tuple(part or EMPTY_GROUP for part in each) for each in self.parts]

    @property
    def names(self) -> list[str]:
        return [", ".join(each) for each in self.levels]


def grouping(table: Table, by: By) -> Grouping:
    columns = (by,) if isinstance(by, str) else by
    codes: np.ndarray | None = None
    parts: list[tuple[str, ...]] = []
    for name in columns:
        more, names = table.column(name).groups()
        more, names = np.where(more < 0, len(names), more), [*names, ""]
        if codes is None:
            codes, parts = more, [(each,) for each in names]
        else:
            pairs, codes = np.unique(codes * len(names) + more, return_inverse=True)
            parts = [(*parts[p // len(names)], names[p % len(names)]) for p in pairs.tolist()]
    assert codes is not None
    return Grouping(columns, codes, parts)


def filters_in_force(study: Study) -> tuple[Filter, ...]:
    """With those that leave just the group that is opened in full."""
    setup = study.setup
    if setup.group is None or not setup.comparing.factors:
        return setup.filters
    groups = grouping(study.table, setup.comparing.factors)
    parts = dict(zip(groups.names, groups.parts, strict=True)).get(setup.group)
    if parts is None:
        raise UserError(f"There is no group “{setup.group}” any more; go back to all groups.")
    return *setup.filters, *(Categories(n, (p,)) for n, p in zip(groups.by, parts, strict=True))


def kept_rows(study: Study, filters: Sequence[Filter] | None = None) -> np.ndarray | None:
    """The mask of rows that pass `filters`, by default the study's; None where there are none."""
    filters = study.setup.filters if filters is None else filters
    if not filters:
        return None
    table, limits = study.table, study.setup.limits or "omit"
    kept = np.logical_and.reduce([each.keeps(table, limits) for each in filters])
    if not kept.any():
        raise UserError("No row passes the filters; remove one of them.")
    return kept


def rows_by_group(study: Study, by: By) -> list[tuple[tuple[str, ...], np.ndarray]]:
    """The levels and the ascending rows of each group that the filters leave any row in."""
    groups, kept = grouping(study.table, by), kept_rows(study)
    rows = None if kept is None else np.flatnonzero(kept)
    # The narrowest integers, since NumPy sorts those of 16 bits by radix.
    codes = groups.codes.astype(np.min_scalar_type(len(groups.parts)))
    codes = codes if rows is None else codes[rows]
    counts = np.bincount(codes, minlength=len(groups.parts))
    if (count := np.count_nonzero(counts)) > MOST_GROUPS:
        raise UserError(
            f"{listed(list(groups.by))} has {count:,} different entries, and at most "
            f"{MOST_GROUPS:,} groups can be compared; choose a column with fewer."
        )
    order = np.argsort(codes, kind="stable")
    order = order if rows is None else rows[order]
    ends, levels = np.cumsum(counts), groups.levels
    return [(levels[c], order[ends[c] - counts[c] : ends[c]]) for c in np.flatnonzero(counts)]
