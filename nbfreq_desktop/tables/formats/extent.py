"""Refuses a sheet whose one far-off cell would make the reader fill memory with empty cells."""

import re
from typing import IO

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.ranges import column_number

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)\b(?!-)([^>]*)")
_REPEATED = re.compile(rb'-repeated="(\d{1,9})"')
_BLOCK = 1 << 20
#: A larger one may rightly span nearly as many cells as the reader itself allows.
_SMALL_ODS = 20_000_000


def check_span(name: str, sheet: str, rows: int, columns: int, size: int, cell: str = "") -> None:
    """Refuses a sheet that spans far more cells than its `size` in bytes could fill."""
    if rows * columns > _most_cells(size):
        raise UserError(
            f"{name} has a cell far from all others on the sheet “{sheet}”, "
            f"{f'at {cell}' if cell else f'in row {rows:,} or column {columns:,}'}; "
            "delete it, or copy the table to a new workbook."
        )
    limits.check_shape(name, rows, columns)


def check_xml(name: str, sheet: str, xml: IO[bytes], size: int) -> None:
    """Checks the span of a sheet of an xlsx file from its XML, before it is loaded."""
    block = xml.read(_BLOCK)
    stated = _DIMENSION.search(block)
    if size > _BLOCK and stated:
        cells = column_number(stated[1].decode()) * int(stated[2])
        if cells <= min(_most_cells(size), limits.MAX_CELLS):
            return
    # The stated extent includes cells that are only formatted, so look at the filled ones.
    height = width = 0
    while block:
        if found := _FILLED_CELL.findall(block):
            widest = max(found, key=lambda cell: (len(cell[0]), cell[0]))
            height, width = (
                max(height, int(found[-1][1])),
                max(width, column_number(widest[0].decode())),
            )
            stray = found[-1] if height > _most_cells(size) ** 0.5 * 10 else widest
            check_span(name, sheet, height, width, size, b"".join(stray).decode())
        more = xml.read(_BLOCK)
        block = more and block[-100:] + more


def check_ods(name: str, xml: IO[bytes], size: int) -> None:
    """Checks the span of every sheet of an ods file, which writes runs of cells as counts."""
    if size > _SMALL_ODS:
        return
    for table in xml.read().split(b"<table:table ")[1:]:
        rows = columns = height = width = 0
        for kind, attributes in _ODS_TAG.findall(table):
            repeats = int(found[1]) if (found := _REPEATED.search(attributes)) else 1
            rows, columns = (rows + repeats, 0) if kind == b"row" else (rows, columns + repeats)
            if b"value-type" in attributes:
                height, width = rows, max(width, columns)
        sheet = table.partition(b'table:name="')[2].partition(b'"')[0].decode(errors="replace")
        check_span(name, sheet, height, width, size)


def _most_cells(size: int) -> int:
    # A filled cell takes some 30 bytes, so this allows one in a hundred to be filled.
    return limits.MAX_EMPTY_CELLS + 3 * size
