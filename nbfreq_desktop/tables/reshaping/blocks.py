"""Several blocks or sheets become one table, whose first column holds their titles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from nbfreq_desktop.progress import silent
from nbfreq_desktop.tables.layout.names import is_placeholder_name
from nbfreq_desktop.tables.model.column import Column, text_array
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reshaping.joining import (
    free_name,
    join_columns,
    merged_notices,
    missing_column_notices,
)


def join_blocks(tables: list[Table], ranges: list[CellRange], titles: list[str]) -> Table:
    """Stacks blocks under the `titles` above them, the names in their corners, or their ranges."""
    if (not all(titles) or len(set(titles)) < len(titles)) and _are_named_in_corner(tables):
        titles = [table.columns[0].name for table in tables]
        tables = list(map(_without_corner, tables))
    uses = Counter(titles)
    titles = [
        title if title and uses[title] == 1 else f"{title} ({cells})" if title else str(cells)
        for title, cells in zip(titles, ranges, strict=True)
    ]
    return join_titled(tables, titles, "Block")


def _are_named_in_corner(tables: list[Table]) -> bool:
    """Whether tables have different first names, over columns that are otherwise alike."""
    corners = [table.columns[0] for table in tables]
    names = {column.name for column in corners if not is_placeholder_name(column.name)}
    others = [{column.name for column in table.columns[1:]} for table in tables]
    are_alike = bool(set.intersection(*others)) or not any(others)
    return len(names) == len(tables) and are_alike and len({c.kind for c in corners}) == 1


def _without_corner(table: Table) -> Table:
    first, *others = table.columns
    name = free_name("Label" if others else "Value", others)
    return replace(table, columns=(replace(first, name=name), *others))


def join_titled(tables: list[Table], titles: Sequence[str], heading: str) -> Table:
    """The tables under each other, after a column called `heading` with each one's title."""
    first, names = tables[0], [[title] for title in titles]
    columns = join_columns(first.name, tables, first.requested, silent)
    words = np.repeat(text_array(titles), [table.rows for table in tables])
    types = dict(chain.from_iterable(table.options.column_types for table in tables))
    return Table(
        first.name,
        (Column(free_name(heading, columns), "text", words=words), *columns),
        np.concatenate([table.source_rows for table in tables]),
        first.requested,
        replace(first.options, first_row=None, last_row=None, column_types=tuple(types.items())),
        first.sheets,
        skipped=tuple(
            replace(each, where=f"{title}, {each.where}")
            for table, title in zip(tables, titles, strict=True)
            for each in table.skipped
        ),
        remarks=(
            *missing_column_notices(tables, names, columns),
            *merged_notices(tables, names, heading.lower()),
        ),
        ambiguities=tuple(chain.from_iterable(table.ambiguities for table in tables))[:1],
    )
