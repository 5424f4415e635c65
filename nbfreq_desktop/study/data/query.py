"""Which rows a study is about, and how they fall into groups. Every view asks here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Categories, Filter
from nbfreq_desktop.tables import Table
from nbfreq_desktop.wording import quoted_names

EMPTY_GROUP = "(empty)"
MOST_GROUPS = 20_000

#: The column that gives the groups, or several to cross.
By = str | tuple[str, ...]


def level_name(category: str) -> str:
    """What a category's group is called. `EMPTY_GROUP` is only ever that of the empty cells."""
    return f"“{category}”" if category == EMPTY_GROUP else category or EMPTY_GROUP


@dataclass(frozen=True, eq=False)
class Grouping:
    """The group of every row, by the categories of one column or of several crossed."""

    by: tuple[str, ...]
    #: Each row's group, as an index into `parts`.
    codes: np.ndarray
    #: Each group's category in each column, in their natural order; "" is an empty cell.
    parts: list[tuple[str, ...]]

    @property
    def levels(self) -> list[tuple[str, ...]]:
        """`parts`, with a name in place of each empty category."""
        return [tuple(map(level_name, each)) for each in self.parts]

    @property
    def names(self) -> list[str]:
        return [", ".join(each) for each in self.levels]


def grouping(table: Table, by: By) -> Grouping:
    """Groups all rows of the table, whatever the filters."""
    columns = (by,) if isinstance(by, str) else by
    codes: np.ndarray | None = None
    parts: list[tuple[str, ...]] = []
    for name in columns:
        column_codes, names = table.column(name).groups()
        column_codes, names = np.where(column_codes < 0, len(names), column_codes), [*names, ""]
        if codes is None:
            codes, parts = column_codes, [(each,) for each in names]
        else:
            pairs, codes = np.unique(codes * len(names) + column_codes, return_inverse=True)
            parts = [(*parts[p // len(names)], names[p % len(names)]) for p in pairs.tolist()]
    assert codes is not None
    return Grouping(columns, codes, parts)


def filters_in_force(study: Study) -> tuple[Filter, ...]:
    """The study's filters, and those that select the opened group if there is one."""
    setup = study.setup
    if setup.group is None or not setup.comparing.factors:
        return setup.filters
    groups = grouping(study.table, setup.comparing.factors)
    parts = dict(zip(groups.names, groups.parts, strict=True)).get(setup.group)
    if parts is None:
        raise UserError(f"There is no group “{setup.group}” any more; go back to all groups.")
    return *setup.filters, *(Categories(n, (p,)) for n, p in zip(groups.by, parts, strict=True))


def kept_rows(study: Study, filters: Sequence[Filter] | None = None) -> np.ndarray | None:
    """The mask of rows that pass `filters`, by default the study's. None without any filter."""
    filters = study.setup.filters if filters is None else filters
    if not filters:
        return None
    table, limits = study.table, study.setup.limits or "omit"
    kept = np.logical_and.reduce([each.keeps(table, limits) for each in filters])
    if not kept.any():
        raise UserError("No row passes the filters; remove one of them.")
    return kept


def rows_by_group(study: Study, by: By) -> list[tuple[tuple[str, ...], np.ndarray]]:
    """The levels and the ascending rows of each group that has a row after the filters.

    The groups come in their `group_order`.
    """
    groups, kept = grouping(study.table, by), kept_rows(study)
    rows = None if kept is None else np.flatnonzero(kept)
    # The narrowest integers, since NumPy sorts those of 16 bits by radix.
    codes = groups.codes.astype(np.min_scalar_type(len(groups.parts)))
    codes = codes if rows is None else codes[rows]
    counts = np.bincount(codes, minlength=len(groups.parts))
    if (count := np.count_nonzero(counts)) > MOST_GROUPS:
        raise UserError(
            f"{quoted_names(list(groups.by))} has {count:,} different entries, and at most "
            f"{MOST_GROUPS:,} groups can be compared; choose a column with fewer."
        )
    order = np.argsort(codes, kind="stable")
    order = order if rows is None else rows[order]
    ends, levels = np.cumsum(counts), groups.levels
    places = [
        {name: place for place, name in enumerate((*group_order(study, column), ""))}
        for column in groups.by
    ]
    present = sorted(
        np.flatnonzero(counts).tolist(),
        key=lambda c: [own[part] for own, part in zip(places, groups.parts[c], strict=True)],
    )
    return [(levels[c], order[ends[c] - counts[c] : ends[c]]) for c in present]
