"""A text table as a grid."""

from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.aligned import Alignment, sections
from nbfreq_desktop.tables.formats.parser import THREADS, BlockParser
from nbfreq_desktop.tables.formats.quoting import one_record_a_line, split
from nbfreq_desktop.tables.formats.source import lines_of
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.grid import Body, Grid, ParsePlan, Row, is_comment
from nbfreq_desktop.tables.model.raw import tidy

#: A block is about this large, and larger for many columns, each of which costs time per block.
_BLOCK_BYTES, _BYTES_PER_COLUMN = 1 << 20, 20_000
#: Text with spaces between its cells is split line by line up to this size, and in blocks beyond.
_SHORT_TEXT = 1 << 17
#: Stands in for the separator of a file that has none.
_NO_SEPARATOR = "\x1f"


class TextGrid(Grid):
    noun = "line"

    def __init__(self, name: str, data: bytes, separator: str, progress: Progress) -> None:
        self.name, self.separator = name, separator
        self.ends_abruptly = not data.endswith(b"\n")
        self._lines: NDArray[np.int64] | None = None
        self._alignment: Alignment | None = None
        if separator == " ":
            self._delimiter, self._data = "\t", data
            self._align(lines_of(data[: data.find(b"\n", _SHORT_TEXT) + 1 or None]))
            return
        self._delimiter = separator or _NO_SEPARATOR
        if not separator.isascii():
            self._delimiter = _NO_SEPARATOR
            data = data.replace(separator.encode(), _NO_SEPARATOR.encode())
        self._data, self._lines = one_record_a_line(data, self._delimiter, progress)

    def _align(self, head: list[str]) -> None:
        if len(self._data) > _SHORT_TEXT:
            self._alignment = Alignment(head)
        else:
            tabbed = (map(Alignment(lines).tabbed, lines) for lines in sections(head))
            self._data = "\n".join(chain.from_iterable(tabbed)).encode()

    @cached_property
    def _line_ends(self) -> NDArray[np.intp]:
        """The offset of every line feed, found in blocks so as not to double the memory."""
        text = np.frombuffer(self._data, np.uint8)
        starts = range(0, len(text) + 1, _BLOCK_BYTES)
        return np.concatenate(
            [np.flatnonzero(text[at : at + _BLOCK_BYTES] == ord("\n")) + at for at in starts]
        )

    def __len__(self) -> int:
        return len(self._line_ends) + (not self._data.endswith(b"\n"))

    def _offset(self, index: int) -> int:
        """Where a row starts in the data; past the last row, the length of the data."""
        if index == 0:
            return 0
        ends = self._line_ends
        return int(ends[index - 1]) + 1 if index <= len(ends) else len(self._data)

    def _after_line(self, offset: int) -> int:
        return self._data.find(b"\n", offset) + 1 or len(self._data)

    def rows(self, start: int, count: int) -> list[Row]:
        rows: list[Row] = []
        offset = self._offset(start)
        while len(rows) < count and offset < len(self._data):
            line = self._data[offset : (offset := self._after_line(offset))]
            if len(line) > limits.MAX_COLUMNS and b'"' not in line:
                limits.check_shape(self.name, 1, line.count(ord(self._delimiter)))
            text = line.decode().rstrip("\r\n")
            cells = split(
                self._alignment.tabbed(text) if self._alignment else text, self._delimiter
            )
            rows.append(list(map(tidy if "=" in text or not text.isascii() else str.strip, cells)))
        return rows

    def numbers(self, start: int, count: int) -> NDArray[np.int64]:
        if self._lines is None:
            return super().numbers(start, count)
        return self._lines[start : start + count]

    def index(self, number: int) -> int:
        if self._lines is None:
            return super().index(number)
        return int(np.searchsorted(self._lines, number))

    def quoted(self, index: int) -> bool:
        return self._data.startswith(b'"', self._offset(index))

    def body(
        self, start: int, stop: int | None, width: int, plan: ParsePlan, progress: Progress
    ) -> Body:
        last = len(self._data) if stop is None else self._offset(stop)
        view = memoryview(self._data)
        blocks = [
            view[a:b] for a, b in pairwise(self._block_edges(self._offset(start), last, width))
        ]
        # Where all rows open with #, it belongs to their labels.
        opening = [row for row in self.rows(start, 5) if any(row)]
        comments = plan.comments and sum(map(is_comment, opening)) < len(opening)
        parser = BlockParser(
            self._delimiter, self._alignment, width, plan._replace(comments=comments)
        )
        return parser.body(self.name, blocks, progress)

    def _block_edges(self, first: int, last: int, width: int) -> list[int]:
        """Line starts that share the work evenly among the threads."""
        rounds = (last - first) // (max(_BLOCK_BYTES, width * _BYTES_PER_COLUMN) * THREADS) + 1
        size = max((last - first) // (rounds * THREADS), _BLOCK_BYTES // 4)
        cuts = [first]
        while cuts[-1] < last:
            cuts.append(min(self._after_line(cuts[-1] + size), last))
        return cuts
