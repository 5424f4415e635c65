"""A column's cells before they are interpreted: numbers, and texts that are each stored once."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.tables.model.column import Coded, Column, Floats, Texts, text_array

#: So many texts are handled at a time, which lets other threads run in between.
STEP = 50_000
#: So many cells show what a column holds.
SAMPLE = 200
#: The first size of the hash table of distinct cells: quick to set up, and seldom outgrown.
_HASH_TABLE_SIZE = 300_000
_NO_WORDS = text_array([""])


def tidy(text: str) -> str:
    """A cell without what nobody sees: outer spaces, split accents, Excel's ="007" wrapper."""
    text = text.strip()
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return text if text.isascii() else unicodedata.normalize("NFC", text.replace("\xa0", " "))


def distinct(cells: np.ndarray) -> tuple[NDArray[np.intp], np.ndarray]:
    """As `pandas.factorize`: each cell's code, and the distinct cells in order of appearance."""
    from pandas import factorize

    if cells.dtype.kind != "S":
        return factorize(cells)
    # Bytes are compared eight at a time, as numbers, which needs neither objects nor the GIL.
    word_count = -(-cells.itemsize // 8)
    parts = cells.astype(f"S{8 * word_count}", copy=False).view("u8").reshape(-1, word_count)
    codes, found = factorize(parts[:, 0], size_hint=(hint := min(len(cells), _HASH_TABLE_SIZE)))
    if not (rest := list(filter(np.any, parts.T[1:]))):
        return codes, found.view("S8")
    for part in rest:
        own, more = factorize(part, size_hint=hint)
        codes, found = factorize(codes * len(more) + own, size_hint=hint)
    rows = np.empty(len(found), np.intp)
    rows[codes] = np.arange(len(codes))
    return codes, cells[rows]


def decoded(cells: np.ndarray) -> Texts:
    """Cells as Python strings. Cells of bytes must be UTF-8 with no line break."""
    if cells.dtype.kind != "S":
        return cells
    texts = np.empty(len(cells), object)
    for at in range(0, len(cells), STEP):
        texts[at : at + STEP] = b"\n".join(cells[at : at + STEP].tolist()).decode().split("\n")
    return texts


def _is_tidy(texts: list[str]) -> bool:
    joined = "".join(texts)
    plain = joined.isascii() and "=" not in joined
    return list(map(str.strip if plain else tidy, texts)) == texts


@dataclass(frozen=True, eq=False)
class RawColumn(Coded):
    """A cell is a number in `values`, or else a text. The first of `words` is ""."""

    values: Floats | None

    @classmethod
    def of(cls, values: Floats | None, *parts: np.ndarray) -> Self:
        """A column from its numbers, and from the texts of the rows that have no number.

        The texts may come in several `parts`, each an array of strings or of bytes.
        """
        if any(part.dtype.kind != "S" for part in parts):
            parts = tuple(map(decoded, parts))
        codes, found = distinct(
            np.concatenate([np.array([""], parts[0].dtype if parts else object), *parts])
        )
        codes, words = codes[1:], decoded(found)
        if not all(_is_tidy(words[at : at + STEP].tolist()) for at in range(0, len(words), STEP)):
            merged, words = distinct(text_array(map(tidy, words)))
            codes = merged[codes]
        codes = codes.astype(np.min_scalar_type(len(words)))
        if values is not None:
            codes, own = np.zeros(len(values), codes.dtype), codes
            codes[np.isnan(values)] = own
        return cls(codes, words, values)

    @classmethod
    def of_numbers(cls, values: Floats, mark: str = "") -> Self:
        """A column of numbers, in which `mark` is the text of the rows that are NaN."""
        if mark and (absent := np.isnan(values)).any():
            return cls(absent.view(np.uint8), text_array(["", mark]), values)
        return cls(np.zeros(len(values), np.uint8), _NO_WORDS, values)

    @property
    def has_no_text(self) -> bool:
        """Whether no cell is a text."""
        return len(self.words) == 1

    def blank(self, rows: Any = slice(None)) -> NDArray[np.bool_]:
        if self.has_no_text and self.values is not None:
            return np.isnan(self.values[rows])
        blank = self.codes[rows] == 0
        return blank if self.values is None else blank & np.isnan(self.values[rows])

    def texts(self, rows: Any = slice(None)) -> Texts:
        """The cells as texts, numbers included."""
        return Column("", "number", self.values, self).texts(rows)

    def as_texts(self) -> "RawColumn":
        return self if self.values is None else RawColumn.of(None, self.texts())

    def sample(self) -> list[str]:
        return sample_of(len(self), self.texts, self.blank)


def sample_of(count: int, texts: Callable[[Any], Texts], blank: Callable[[Any], Any]) -> list[str]:
    """The texts of filled cells, evenly spread along a column of `count` rows.

    `texts` and `blank` take some rows, and give their texts and a mask of the empty ones.
    """
    rows = np.arange(0, count, count // SAMPLE + 1)
    if np.count_nonzero(~blank(rows)) * 10 < len(rows):
        rows = np.flatnonzero(~blank(slice(None)))
        rows = rows[:: len(rows) // SAMPLE + 1]
    return list(filter(None, texts(rows)))
