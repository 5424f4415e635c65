"""The tables of a web page, gathered as it is parsed, since its tree would fill the memory."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.values.cells import read_cell

#: A cell's content, and how many rows and columns it covers.
Spanned = tuple[Any, int, int]
_RAISED = str.maketrans("-−+0123456789", "⁻⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹")
_INVISIBLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_CHARSET = re.compile(rb"(?i)<meta[^>]*charset\s*=\s*[\"']?([\w-]+)")
#: As browsers take these names.
_MEANT = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
_LINE_BREAKS = frozenset(("br", "p", "div", "li"))
_ROW_GROUPS = frozenset(("thead", "tbody", "tfoot", "table"))
_FED_BYTES = 1 << 20


@dataclass
class PageTable:
    caption: str = ""
    rows: list[list[Any]] = field(default_factory=list)
    #: By its row and its place in that row, the rows and columns that a merged cell covers.
    spans: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    #: A table that holds another only lays out the page.
    holds_another: bool = False

    def spanned_rows(self) -> Iterator[list[Spanned]]:
        for top, row in enumerate(self.rows):
            yield [(cell, *self.spans.get((top, at), (1, 1))) for at, cell in enumerate(row)]


def span_of(text: str | None, default: int = 1) -> int:
    """The count in an attribute such as rowspan."""
    return int(text) if text and text.isdecimal() and len(text) < 8 else default


def number_or_text(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text


def stated_encoding(data: bytes) -> str | None:
    """The encoding that a page names, unless a byte-order mark overrules it."""
    if not data.startswith(codecs.BOM_UTF8) and (stated := _CHARSET.search(data[:4096])):
        with suppress(LookupError):
            name = codecs.lookup(stated[1].decode()).name
            return None if name.startswith("utf-16") else _MEANT.get(name, name)
    return None


def page_tables(page: bytes) -> list[PageTable]:
    """The tables of a page in UTF-8, but for those that only lay it out."""
    from lxml import etree

    gatherer = _Gatherer()
    parser = etree.HTMLParser(target=gatherer, encoding="utf-8", huge_tree=True)
    for at in range(0, len(page), _FED_BYTES):
        parser.feed(page[at : at + _FED_BYTES])
    parser.close()
    return [table for table in gatherer.tables if not table.holds_another]


class _Gatherer:
    """A target for lxml's parser, which closes every element that the page leaves open."""

    def __init__(self) -> None:
        self.tables: list[PageTable] = []
        self._open: list[PageTable] = []
        #: The pieces of text of the open cell or caption, if there is one.
        self._pieces: list[str] | None = None
        #: The unrounded number that Excel keeps beside the text of that cell.
        self._exact: str | None = None
        #: How many open elements are hidden or lie inside a hidden one.
        self._hidden_depth = 0
        self._raised_from = 0
        #: The cells with rowspan="0", which reach to the end of their group of rows.
        self._open_ended: list[tuple[PageTable, tuple[int, int]]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._hidden_depth:
            self._hidden_depth += 1
        elif tag == "table":
            if self._open:
                self._open[-1].holds_another = True
            self.tables.append(PageTable())
            self._open.append(self.tables[-1])
            self._pieces = None
        elif not self._open:
            return
        elif tag in ("td", "th"):
            self._start_cell(self._open[-1], attributes)
        elif tag == "tr":
            self._open[-1].rows.append([])
        elif tag == "caption":
            self._pieces = []
        elif self._pieces is not None:
            self._hidden_depth = int(_is_hidden(tag, attributes))
            if tag == "sup":
                self._raised_from = len(self._pieces)
            elif tag in _LINE_BREAKS:
                self.data(" ")

    def _start_cell(self, table: PageTable, attributes: Mapping[str, str]) -> None:
        self._pieces, self._exact = [], None
        if not table.rows:
            table.rows.append([])
        if attributes:
            self._exact = attributes.get("x:num")
            place = len(table.rows) - 1, len(table.rows[-1])
            down, across = span_of(attributes.get("rowspan")), span_of(attributes.get("colspan"))
            if (down, across) != (1, 1):
                table.spans[place] = down, across or 1
            if not down:
                self._open_ended.append((table, place))

    def data(self, text: str) -> None:
        if self._pieces is not None and not self._hidden_depth:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif tag in _ROW_GROUPS:
            for table, place in self._open_ended:
                table.spans[place] = len(table.rows) - place[0], table.spans[place][1]
            self._open_ended = []
            if tag == "table" and self._open:
                self._open.pop()
                self._pieces = None
        elif self._pieces is not None:
            self._end_in_cell(tag, self._pieces, self._open[-1])

    def _end_in_cell(self, tag: str, pieces: list[str], table: PageTable) -> None:
        if tag in ("td", "th", "caption"):
            text, self._pieces = " ".join("".join(pieces).split()), None
            if tag == "caption":
                table.caption = text
            # Beside a date or a time, Excel's number is a count of days.
            elif self._exact and read_cell(text).state != State.UNREADABLE:
                table.rows[-1].append(number_or_text(self._exact))
            elif table.rows:
                table.rows[-1].append(text)
        elif tag == "sup":
            pieces[self._raised_from :] = [_raised("".join(pieces[self._raised_from :]).strip())]
        elif tag in _LINE_BREAKS:
            pieces.append(" ")

    def close(self) -> None:
        """lxml requires this."""


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    invisible = _INVISIBLE.search(attributes.get("style", ""))
    return tag in ("script", "style", "template") or "hidden" in attributes or bool(invisible)


def _raised(note: str) -> str:
    """Neither 10³ nor 12 with footnote 3 may run together into one number."""
    if note.lstrip("-−+").isdecimal():
        return note.translate(_RAISED)
    return f"({note})" if note.isascii() and len(note) == 1 and note.isalpha() else note
