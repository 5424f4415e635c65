"""R's .RData and .rds files. Only their data are looked at; nothing in them is run."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.books import check_sheet, from_sheet
from nbfreq_desktop.tables.formats.rparser import parse_objects
from nbfreq_desktop.tables.formats.variables import labelled, table_of
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.column import Column, text_array
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.raw import tidy
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.dates import as_dates, on_clock_of
from nbfreq_desktop.wording import quoted_names

#: One of the `rdata` parser's objects. Its converter is not used, since one fitted model or
#: unknown class in a workspace would stop it.
Node = Any
_ATOMIC = ("REAL", "INT", "LGL", "STR")
#: How an ASCII text and a UTF-8 text begin.
_TEXT_HEADS = (b"\0\x04\0\x09", b"\0\0\x80\x09")
_LATIN_1, _UTF_8 = 4, 8
_CLOCK_UNITS = {"secs": 1, "mins": 60, "hours": 3600}


def read_r(
    name: str, data: bytes, chosen: str | None, options: ImportOptions, progress: Progress
) -> Table:
    """The chosen object, or else the largest data frame, or the largest matrix or vector."""
    parsed = _parse(name, data)
    progress(0.8)
    space = _Workspace(options.encoding or parsed.extra.encoding or "utf_8")
    try:
        saved = space.pairs(parsed.object) if data.startswith(b"RD") else {"value": parsed.object}
        found = dict(each for item in saved.items() for each in space.tables(*item))
        if not found:
            raise UserError(f"{name} holds no data frame, matrix or vector; save one from R.")
        check_sheet(name, chosen, list(found))
        sheet = chosen or max(found, key=lambda key: space.score(found[key]))
        columns, unread = space.columns(sheet, found[sheet])
    except UserError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise _unreadable(name) from error
    limits.check_shape(name, len(columns[0]) if columns else 0, len(columns))
    table = table_of(name, columns, options)
    if unread:
        text = f"What has no single value for each row was left out: {quoted_names(unread)}."
        table = table.noting(Notice("nested-columns", text))
    return from_sheet(table, sheet, list(found), "objects")


def _unreadable(name: str) -> UserError:
    return UserError(
        f"{name} is damaged, or holds R objects that cannot be read here; "
        "in R, save the data frame alone with saveRDS()."
    )


def _parse(name: str, data: bytes) -> Any:
    limits.check_bytes(name, len(data), limits.MAX_R_BYTES)
    if sum(map(data.count, _TEXT_HEADS)) > limits.MAX_R_TEXTS:
        raise UserError(
            f"{name} has more than the {limits.MAX_R_TEXTS:,} cells of text that can be opened "
            "from an R file; save the table with write.csv()."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse_objects(name, data)
    except (UserError, MemoryError):
        raise
    except Exception as error:  # On a damaged file the parser raises errors of every kind.
        raise _unreadable(name) from error


def _kind(node: Node) -> str:
    return node.info.type.name


class _Workspace:
    def __init__(self, encoding: str) -> None:
        #: Of the texts that state none.
        self.encoding = encoding

    def text(self, node: Node) -> str:
        flags = node.info.gp
        encoding = "utf_8" if flags & _UTF_8 else "cp1252" if flags & _LATIN_1 else self.encoding
        return tidy((node.value or b"").decode(encoding, "replace"))

    def texts(self, node: Node | None) -> list[str]:
        return list(map(self.text, node.value)) if node and _kind(node) == "STR" else []

    def pairs(self, node: Node | None) -> dict[str, Node]:
        """A workspace and an object's attributes are both chains of tagged objects."""
        found = {}
        while node and _kind(node) == "LIST":
            symbol = node.tag.referenced_object or node.tag
            found[self.text(symbol.value)], node = node.value
        return found

    def attribute(self, node: Node, name: str) -> list[str]:
        return self.texts(self.pairs(node.attributes).get(name))

    def parts(self, node: Node) -> Iterator[tuple[str, Node]]:
        names = self.attribute(node, "names") or map(str, range(1, len(node.value) + 1))
        return zip(names, node.value, strict=True)

    def tables(self, name: str, node: Node) -> Iterator[tuple[str, Node]]:
        """The tables in an object, also inside plain lists. Names that start with "." are R's."""
        classes = self.attribute(node, "class")
        if name.startswith("."):
            return
        if "data.frame" in classes or (_kind(node) in _ATOMIC and len(node.value) > 1):
            yield name, node
        elif _kind(node) == "VEC" and not classes:
            for key, part in self.parts(node):
                yield from self.tables(f"{name}${key}", part)

    def score(self, node: Node) -> tuple[bool, bool, int]:
        """Ranks tables: those with numbers first, then data frames, then by size."""
        frame = _kind(node) == "VEC"
        parts = [part for part in (node.value if frame else [node]) if _kind(part) in _ATOMIC]
        numeric = any(
            _kind(part) in ("REAL", "INT") and "factor" not in self.attribute(part, "class")
            for part in parts
        )
        return numeric, frame, sum(len(part.value) for part in parts)

    def columns(self, name: str, node: Node) -> tuple[list[Column], list[str]]:
        """A table's columns, and the names of those that are lists or do not fit its rows."""
        if _kind(node) == "VEC":
            labels = self.attribute(node, "row.names")
            parts = [(key, self.vectors(key, part)) for key, part in self.parts(node)]
        else:
            margins = self.pairs(node.attributes).get("dimnames")
            labels = self.texts(margins.value[0]) if margins else self.attribute(node, "names")
            parts = [(name, self.vectors(name, node))]
        columns = [column for _, each in parts for column in each]
        if len({*map(len, columns), *([len(labels)] if labels else [])}) > 1:
            raise ValueError("the columns differ in length")
        numbered = labels == [str(row + 1) for row in range(len(labels))]
        named = [] if numbered else [Column.of_texts("Row name", labels)]
        return named + columns, [key for key, each in parts if not each]

    def vectors(self, name: str, node: Node) -> list[Column]:
        """The column of a vector, or the columns of a matrix."""
        attributes = self.pairs(node.attributes)
        if _kind(node) not in _ATOMIC:
            return []
        cells = text_array(self.texts(node)) if _kind(node) == "STR" else node.value
        shape = attributes["dim"].value.tolist() if "dim" in attributes else [len(cells)]
        width = len(cells) // max(shape[0], 1) if len(shape) > 1 else 1
        limits.check_shape(name, shape[0], width)
        margins = attributes.get("dimnames")
        names = self.texts(margins.value[1]) if margins and len(shape) == 2 else []
        names = names or ([f"{name} {n + 1}" for n in range(width)] if width > 1 else [name])
        description = " ".join(self.attribute(node, "label"))
        columns = map(partial(self.column, node), names, cells.reshape(width, shape[0]))
        return [replace(c, description=c.description or description) for c in columns]

    def column(self, node: Node, name: str, cells: np.ndarray) -> Column:
        if _kind(node) == "STR":
            declared = np.isin(cells, self.attribute(node, "na_values"))
            return Column(name, "text", words=np.where(declared, "", cells))
        classes = self.attribute(node, "class")
        if "integer64" in classes:
            cells = np.ma.masked_equal(cells.view(np.int64), np.iinfo(np.int64).min)
        if "factor" in classes or _kind(node) == "LGL":
            levels = self.attribute(node, "levels") if "factor" in classes else ["FALSE", "TRUE"]
            places = np.ma.filled(cells.astype(int) + ("factor" not in classes), 0)
            return Column(name, "text", words=text_array(["", *levels])[places])
        # R's NA is a signalling NaN, at which arithmetic would warn.
        values = np.ma.filled(cells.astype(float), np.nan)
        column = Column.of_numbers(name, values := np.where(np.isnan(values), np.nan, values))
        if "Date" in classes:
            return as_dates(column, values * DAY)
        if "POSIXct" in classes:
            return as_dates(column, on_clock_of([*self.attribute(node, "tzone"), ""][0], values))
        if "difftime" in classes:
            if (unit := self.attribute(node, "units")[0]) not in _CLOCK_UNITS:
                return replace(column, description=f"({unit})")
            return replace(column, values=values * _CLOCK_UNITS[unit], clock="duration")
        if (labels := self.pairs(node.attributes).get("labels")) and _kind(labels) != "STR":
            words = self.attribute(labels, "names")
            column = labelled(column, dict(zip(labels.value.tolist(), words, strict=False)))
        return column.with_missing_codes(self.declared_missing(node, values))

    def declared_missing(self, node: Node, values: np.ndarray) -> np.ndarray:
        """The values that haven marks as missing, as the SPSS file that it read did."""
        attributes, declared = self.pairs(node.attributes), np.zeros(len(values), bool)
        if listed := attributes.get("na_values"):
            declared |= np.isin(values, listed.value)
        if span := attributes.get("na_range"):
            declared |= (values >= span.value[0]) & (values <= span.value[1])
        return np.unique(values[declared])
