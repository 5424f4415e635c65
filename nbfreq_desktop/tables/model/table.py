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
from nbfreq_desktop.wording import count, quoted_names


@dataclass(frozen=True)
class Stacked:
    name: str
    rows: int


@dataclass(frozen=True, eq=False)
class Table:
    """`requested` is what the user set, and `options` adds what was guessed."""

    name: str
    columns: tuple[Column, ...]
    #: For each row, its line in the file or its row on the sheet, from 1.
    source_rows: NDArray[np.int64]
    requested: ImportOptions = field(default_factory=ImportOptions)
    options: ImportOptions = field(default_factory=ImportOptions)
    sheets: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    #: What the user should be told about the file, apart from its missing codes.
    remarks: tuple[Notice, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()
    #: The column that the file itself names as its case weights, as SPSS does.
    weight: str | None = None
    #: The tables of the file or sheet, where it has several.
    offers: tuple[Offer, ...] = ()
    #: The files that were stacked to make it, in order.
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

    def noting(self, *notices: Notice) -> Self:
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
                    f"{'counts' if len(codes) == 1 else 'count'} as missing in {listed(names)} "
                    f"({counted(int(sum(counts.values())), 'cell')})."
                )
                yield Notice("missing-codes", text, undo, "Count every number", tuple(names))

    def place_of(self, row: int) -> str:
        """Where a row stands in the data, as in "row 14" or "row 14 of run2.csv"."""
        return self.places_of(np.array([row]))[0]

    def places_of(self, rows: NDArray[np.intp]) -> list[str]:
        places = [f"row {line}" for line in self.source_rows[rows].tolist()]
        if not self.files:
            return places
        files = np.cumsum([each.rows for each in self.files]).searchsorted(rows, "right")
        return [f"{p} of {self.files[file].name}" for p, file in zip(places, files, strict=True)]

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        names = [column.name for column in self.columns]
        near = [other for other in names if name.casefold() in other.casefold()]
        near = near or get_close_matches(name, names)
        advice = (
            f"did you mean {listed(near, 'or')}?" if near else f"it has {listed(names, most=8)}."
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


counted, listed = count, quoted_names
