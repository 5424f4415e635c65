"""A table as it is printed: rounded, cut to a readable length, and fitted to the page."""

import math
from collections.abc import Callable

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.readable import writer_for
from nbfreq_desktop.charts.wording import cell, p_text, printable, shorten
from nbfreq_desktop.topics.report.model import TEXT_WIDTH_MM, PrintedTable

_MOST_COLUMNS = 24
#: How many characters cross the page, and how few a column of phrases can be wrapped to.
_LINE, _PHRASE, _GUTTER = 104, 22, 2


def _aligned(cells: Cells) -> Callable[[float], str]:
    """One number of decimals for a column, unless its numbers differ too much in size for that."""
    write = writer_for(cells)
    sizes = [abs(each) for each in cells if isinstance(each, float) and 0 < abs(each) < math.inf]
    if not sizes or max(sizes) > 1000 * min(sizes) or not 1e-6 < max(sizes) < 1e14:
        return write
    decimals = {size: len(write(size).partition(".")[2]) for size in sizes}
    high, low = (math.floor(math.log10(each)) for each in (max(sizes), min(sizes)))
    places = min(max(decimals.values()), max(decimals[max(sizes)], 3 - high, 1 - low))
    return lambda value: (
        f"{value:{',' * (high > 3)}.{places}f}" if math.isfinite(value) else cell(None)
    )


def _p_value(p: float) -> str:
    return cell(None) if math.isnan(p) else p_text(p).removeprefix("p ").removeprefix("= ")


def _texts(name: str, cells: Cells, sheet: ResultTable) -> list[str]:
    write = _p_value if name in sheet.p_values else _aligned(cells)
    texts = (write(each) if isinstance(each, float) else cell(each) for each in cells)
    return [printable(shorten(text, 300)) for text in texts]


def printed(sheet: ResultTable, most_rows: int) -> tuple[list[PrintedTable], str]:
    """Its parts, and the note that goes below."""
    shown = sheet.take(np.arange(min(sheet.length, most_rows)))
    names = [name for name in sheet.columns if name != "note"]
    notes = (
        [f"Note: {sheet.columns['note'][0]}."]
        if len(names) < len(sheet.columns) and sheet.length
        else []
    )
    cut = [f"{shown.length} of {sheet.length:,} rows"] * (shown.length < sheet.length)
    cut += [f"{_MOST_COLUMNS} of {len(names):,} columns"] * (len(names) > _MOST_COLUMNS)
    if cut:
        notes.append(f"The first {' and '.join(cut)}; the workbook of results has them all.")
    columns = {name: _texts(name, shown.columns[name], sheet) for name in names[:_MOST_COLUMNS]}
    parts = [
        PrintedTable(
            [printable(shorten(name, 60)) for name in part],
            [list(row) for row in zip(*(columns[name] for name in part), strict=True)],
            [not any(isinstance(c, str | bool | np.bool_) for c in shown.columns[n]) for n in part],
        )
        for part in _side_by_side(columns)
    ]
    return parts, printable(" ".join(notes))


def _side_by_side(columns: dict[str, list[str]]) -> list[list[str]]:
    def width(name: str) -> int:
        longest = max(map(len, (*name.split(), *columns[name])), default=0)
        return min(longest, _PHRASE) + _GUTTER

    first, *others = columns
    parts = [[first]]
    for name in others:
        if sum(map(width, (*parts[-1], name))) > _LINE:
            parts.append([first])
        parts[-1].append(name)
    return parts


def fitted_widths(
    grid: PrintedTable, measure: Callable[[str], float], padding: float
) -> list[float]:
    """In millimetres: whole words first, and then whole cells as far as the page allows."""
    least, wanted, phrase = [], [], measure("n" * _PHRASE) * 0.7
    for name, *cells in zip(grid.header, *grid.rows, strict=True):
        words = {word[:_PHRASE] for text in (name, *cells) for word in text.split()} or {""}
        widest = max(map(measure, set(cells)), default=0)
        least.append(max(min(widest, phrase), *map(measure, words)) + padding)
        wanted.append(max(widest, measure(name)) + padding)
    shrink = min(1, TEXT_WIDTH_MM / sum(least))
    share = min(1, max(0, TEXT_WIDTH_MM - sum(least)) / (sum(wanted) - sum(least) or 1))
    return [shrink * (low + share * (high - low)) for low, high in zip(least, wanted, strict=True)]
