"""A table as it was read, with the account of how."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import replace_surrogates
from nbfreq_desktop.tables.model.column import Column, State, number_text
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice, Offer, Skipped
from nbfreq_desktop.wording import count, listing, quoted_names


@dataclass(frozen=True)
class Stacked:
    """One of the files of a stacked table, and how many rows came from it."""

    name: str
    rows: int


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with the record of how they were read. It is immutable.

    Parameters
    ----------
    name : str
        What the user knows it by, usually the file's name.
    columns : tuple of Column
    source_rows : array of int
        For each row, its line in the file or its row on the sheet, from 1.
    requested : ImportOptions
        The options that the user set.
    options : ImportOptions
        The same, with everything that was guessed filled in.
    sheets : tuple of str
        The sheets, or the files of an archive, that could be chosen.
    skipped : tuple of Skipped
        The rows and columns that were left out, and why.
    remarks : tuple of Notice
        What the user should be told about the file. `notices` adds the missing-value codes.
    ambiguities : tuple of Ambiguity
        Questions that only the user can answer. The first reading of each was taken.
    weight : str, optional
        The column that the file itself names as its case weights, as SPSS does.
    offers : tuple of Offer
        The tables of the file or sheet, where it has several.
    files : tuple of Stacked
        The files that were stacked to make it, in order.
    """

    name: str
    columns: tuple[Column, ...]
    source_rows: NDArray[np.int64]
    requested: ImportOptions = field(default_factory=ImportOptions)
    options: ImportOptions = field(default_factory=ImportOptions)
    sheets: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    remarks: tuple[Notice, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()
    weight: str | None = None
    offers: tuple[Offer, ...] = ()
    files: tuple[Stacked, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", replace_surrogates(self.name))

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, ArrayLike]) -> Self:
        columns = []
        for title, cells in arrays.items():
            array = np.asarray(cells)
            build = Column.of_numbers if array.dtype.kind in "biuf" else Column.of_texts
            columns.append(build(title, array))
        return cls(name, tuple(columns), np.arange(1, len(columns[0]) + 1))

    @property
    def rows(self) -> int:
        return len(self.source_rows)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What the user should see after the import."""
        return (*self.remarks, *self._about_codes(self.columns))

    @property
    def origin(self) -> str:
        """Where it was read, as in "“plates.xlsx”, sheet “June”, cells B4:H20"."""
        if self.files:
            return count(len(self.files), "file")
        sheets = list(self.options.sheets or filter(None, [self.options.sheet]))
        parts = [f"“{self.name}”"]
        if sheets:
            parts.append(f"{'sheets' if sheets[1:] else 'sheet'} {quoted_names(sheets)}")
        if self.options.ranges:
            parts.append(f"cells {listing(self.options.ranges)}")
        return ", ".join(parts)

    @property
    def is_one_of_many(self) -> bool:
        """Whether it was guessed among tables of which none holds half of the cells."""
        sizes = [offer.rows * offer.columns for offer in self.offers]
        return self.requested.table is None and 2 * max(sizes, default=0) < sum(sizes)

    def noting(self, *notices: Notice) -> Self:
        """The table with these notices put before its others."""
        return replace(self, remarks=(*notices, *self.remarks))

    def notices_about(self, columns: Iterable[Column]) -> tuple[Notice, ...]:
        """Those about the whole file, and about these columns."""
        columns = list(columns)
        names = {column.name for column in columns}
        remarks = (each for each in self.remarks if not each.columns or names & set(each.columns))
        return (*remarks, *self._about_codes(columns))

    def _about_codes(self, columns: Iterable[Column]) -> Iterator[Notice]:
        coded: dict[tuple[float, ...], list[Column]] = {}
        for column in columns:
            if column.missing_codes:
                coded.setdefault(column.missing_codes, []).append(column)
        undo = replace(self.requested, missing_codes=())
        for codes, alike in coded.items():
            counts = {c.name: np.count_nonzero(c.cell_states == State.CODE) for c in alike}
            if names := [name for name, cells in counts.items() if cells]:
                text = (
                    f"{' and '.join(map(number_text, codes))} "
                    f"{'counts' if len(codes) == 1 else 'count'} as missing "
                    f"in {quoted_names(names)} "
                    f"({count(int(sum(counts.values())), 'cell')})."
                )
                yield Notice("missing-codes", text, undo, "Count every number", tuple(names))

    def place_of(self, row: int) -> str:
        """Where a row stands in the data, as in "row 14" or "row 14 of run2.csv"."""
        return self.places_of(np.array([row]))[0]

    def places_of(self, rows: NDArray[np.intp]) -> list[str]:
        noun = "column" if self.requested.turn else "row"
        places = [f"{noun} {line}" for line in self.source_rows[rows].tolist()]
        if not self.files:
            return places
        files = np.cumsum([each.rows for each in self.files]).searchsorted(rows, "right")
        return [f"{p} of {self.files[file].name}" for p, file in zip(places, files, strict=True)]

    def column(self, name: str) -> Column:
        """The column of this name. Raises UserError, with similar names, if there is none."""
        for column in self.columns:
            if column.name == name:
                return column
        names = [column.name for column in self.columns]
        near = [other for other in names if name.casefold() in other.casefold()]
        near = near or get_close_matches(name, names)
        advice = (
            f"did you mean {quoted_names(near, 'or')}?"
            if near
            else f"it has {quoted_names(names, most=8)}."
        )
        garbled = (f" {each}" for each in self.remarks if each.rule == "encoding")
        cause = "" if name.isascii() else next(garbled, "")
        raise UserError(f"{self.name} has no column “{name}”; {advice}{cause}")

    def with_columns(self, columns: Iterable[Column]) -> Self:
        """The table with these columns added; one with a name already there takes its place."""
        merged = {column.name: column for column in (*self.columns, *columns)}
        if any(len(column) != self.rows for column in merged.values()):
            raise ValueError("a column must have one cell for each row of the table")
        return replace(self, columns=tuple(merged.values()))

    def with_missing_codes(self, column_name: str, codes: Iterable[float]) -> Self:
        """The table with exactly these numbers counting as missing in one column."""
        return self.with_columns([self.column(column_name).with_missing_codes(codes)])
