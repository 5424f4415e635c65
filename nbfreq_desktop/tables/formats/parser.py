"""Lines become whole columns. pandas parses them in blocks, so an odd cell slows only its own."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.aligned import Alignment
from nbfreq_desktop.tables.formats.quoting import quote, split
from nbfreq_desktop.tables.formats.source import count_lines, lines_of
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.grid import Body, ParsePlan, Row, is_comment
from nbfreq_desktop.tables.model.raw import STEP, RawColumn, tidy
from nbfreq_desktop.tables.values.cells import PLAIN_NUMBER

THREADS = min(4, os.cpu_count() or 1)
_QUOTED_OR_WORD = re.compile(rb'"[^"]*"|[^ \t\r]+')
#: Texts are parsed as bytes of a fixed length up to this, which is far quicker than as objects.
_LONGEST_FIXED = 64
#: By their places, the columns that have texts in a block, with those texts.
_BlockTexts = dict[int, np.ndarray]


class BlockParser:
    """Parses blocks of lines on several threads, and joins the results into columns."""

    def __init__(
        self, separator: str, alignment: Alignment | None, width: int, plan: ParsePlan
    ) -> None:
        self._separator = separator
        self._alignment = alignment
        self._width = width
        self._plan = plan
        #: For each column of plain numbers, its row in `_values`.
        self._numeric = {column_index: at for at, column_index in enumerate(sorted(plan.blanks))}
        self._overflow: dict[int, Row] = {}
        self._comments: list[int] = []

    def body(self, name: str, blocks: list[memoryview], progress: Progress) -> Body:
        pool, texts = ThreadPoolExecutor(THREADS), []
        each: Any = pool.map if len(blocks) > 1 else map
        try:
            ends = [0, *accumulate(each(lambda b: count_lines(b[:-1]) + 1, blocks))]
            limits.check_shape(name, ends[-1], self._width)
            self._values = np.empty((len(self._numeric), ends[-1]))
            spans = [slice(*span) for span in pairwise(ends)]
            for found in each(self._parse_block, blocks, spans):
                texts.append(found)
                progress(len(texts) / len(blocks))
            each = each if ends[-1] > STEP else map
            columns = each(
                lambda column_index: self._join_column(column_index, texts, spans),
                range(self._width),
            )
            return Body(list(columns), dict(sorted(self._overflow.items())), sorted(self._comments))
        finally:
            pool.shutdown(cancel_futures=True)

    def _join_column(
        self, column_index: int, texts: list[_BlockTexts], spans: list[slice]
    ) -> RawColumn:
        if column_index not in self._numeric:
            return RawColumn.of(None, *(block[column_index] for block in texts))
        values, blank = self._values[self._numeric[column_index]], self._plan.blanks[column_index]
        if not any(column_index in block for block in texts):
            return RawColumn.of_numbers(values, blank)
        absent, filler = np.isnan(values), np.array([blank.encode()])
        parts = (
            block[column_index] if column_index in block else filler.repeat(absent[rows].sum())
            for block, rows in zip(texts, spans, strict=True)
        )
        return RawColumn.of(None if absent.all() else values, *parts)

    def _parse_block(self, block: memoryview, rows: slice) -> _BlockTexts:
        """Writes a block's numbers into `_values`, and returns its texts."""
        plan, data, separator, frame = self._plan, bytes(block), self._separator, None
        commented = plan.comments and b"#" in data and (data.startswith(b"#") or b"\n#" in data)
        others = (
            column_index for column_index in range(self._width) if column_index not in self._numeric
        )
        types = {
            column_index: _dtype_for(plan.lengths.get(column_index, 0)) for column_index in others
        }
        if self._alignment is not None:
            if self._alignment.regular and not commented:
                separator = " " if self._alignment.single else r"\s+"
                frame = self._parse_words(data, separator, types, rows.stop - rows.start)
            if frame is None:
                lines = map(self._alignment.tabbed, lines_of(data.removesuffix(b"\n")))
                separator, data = self._separator, "\n".join([*lines, ""]).encode()
        # pandas would cut a first row that is too long, and all others like it, without a word.
        first = _first_line(data).decode()
        if frame is None and not commented and len(split(first, self._separator)) <= self._width:
            frame = self._parse(data, separator, types)
        if frame is None:
            frame = self._parse(data := self._trim(data, rows.start), separator, types)
        may_have_decimals = plan.integers_only if plan.decimal.encode() in data else frozenset()
        kinds = [dtype.kind for dtype in frame.dtypes]
        as_objects = [
            p for p in self._numeric if kinds[p] not in ("i" if p in may_have_decimals else "if")
        ]
        if as_objects := as_objects + [p for p in types if _may_be_truncated(frame[p].to_numpy())]:
            frame = self._parse(data, separator, types := types | dict.fromkeys(as_objects, "O"))
        if not types:
            self._values[:, rows] = frame.to_numpy().T
            return {}
        texts = {column_index: frame[column_index].to_numpy() for column_index in types}
        for column_index, at in self._numeric.items():
            values = self._values[at, rows]
            values[:] = np.nan if column_index in types else frame[column_index].to_numpy()
            if column_index in types and column_index not in may_have_decimals:
                # pandas left them all as text, for the sake of a few cells.
                words, fits = texts[column_index], PLAIN_NUMBER[plan.decimal].fullmatch
                plain = np.fromiter(map(bool, map(fits, words)), bool)
                values[plain] = [float(word.replace(",", ".")) for word in words[plain]]
                texts[column_index] = words[~plain]
        return texts

    def _parse_words(self, data: bytes, separator: str, types: dict[int, str], count: int) -> Any:
        """The DataFrame of space-separated lines; None unless each has one word for each column."""
        first, width = _first_line(data), self._width
        words = _QUOTED_OR_WORD.findall(first)
        if len(words) != width or (
            separator == " " and (b"\t" in data or b" ".join(words) != first)
        ):
            return None
        if (frame := self._parse(data, separator, types)) is None or len(frame) != count:
            return None
        # A short row ends in a blank, but so does one whose last word is the mark of one.
        last = frame[width - 1].to_numpy()
        blanks = np.flatnonzero(
            last == b"" if last.dtype.kind == "S" else (last != last) | (last == "")
        )
        lines = data.split(b"\n") if len(blanks) else []
        short = (len(_QUOTED_OR_WORD.findall(lines[row])) < width for row in blanks)
        return None if any(short) else frame

    def _parse(self, data: bytes, separator: str, types: dict[int, str]) -> Any:
        """The DataFrame that pandas reads; None if some row is too long."""
        import pandas as pd

        blanks = {p: [blank] for p, blank in self._plan.blanks.items() if p not in types}
        marks = set(self._plan.blanks.values())
        with suppress(pd.errors.ParserError):
            return pd.read_csv(
                BytesIO(data),
                sep=separator,
                decimal=self._plan.decimal,
                header=None,
                names=range(self._width),
                index_col=False,
                dtype=types or None,
                na_values=blanks if types or len(marks) > 1 else marks,
                keep_default_na=False,
                skip_blank_lines=False,
                low_memory=False,
                # This slows the parser by a fifth.
                skipinitialspace=separator == self._separator and b" " in data,
            )
        return None

    def _trim(self, data: bytes, start: int) -> bytes:
        """The block without its comments and the cells past the last column, which are noted."""
        lines, separator, width = lines_of(data.removesuffix(b"\n")), self._separator, self._width
        for row, line in enumerate(lines):
            if self._plan.comments and line.startswith("#") and is_comment(split(line, separator)):
                lines[row] = ""
                self._comments.append(start + row)
            elif line.count(separator) >= width and len(cells := split(line, separator)) > width:
                lines[row] = separator.join(map(quote, cells[:width]))
                if extra := [cell for cell in map(tidy, cells[width:]) if cell]:
                    self._overflow[start + row] = extra
        return "\n".join([*lines, ""]).encode()


def _first_line(data: bytes) -> bytes:
    return data[: data.find(b"\n") + 1 or None].rstrip(b"\r\n")


def _dtype_for(length: int) -> str:
    """A dtype of bytes with room for cells half as long again as the longest that was seen."""
    size = (length * 3 // 16 + 1) * 8
    return f"S{size}" if size <= _LONGEST_FIXED else "O"


def _may_be_truncated(cells: np.ndarray) -> bool:
    """Whether some cell fills its fixed width to the last byte."""
    size = cells.itemsize
    return cells.dtype.kind == "S" and bool(cells.view(np.uint8)[size - 1 :: size].any())
