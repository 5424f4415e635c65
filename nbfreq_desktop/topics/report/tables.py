"""A table as it is printed: rounded, cut to a readable length, and fitted to the page."""

import re
from collections.abc import Callable

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.readable import column_writer
from nbfreq_desktop.charts.wording import cell, printable, shorten
from nbfreq_desktop.topics.report.model import TEXT_WIDTH_MM, PrintedTable

_MOST_COLUMNS = 24
_NUMBER_START = re.compile(r"[−<>≤≥ ]*\d")
#: In characters: the width of the page, the narrowest that text is wrapped to, and a column gap.
_PAGE_CHARACTERS, _WRAP_CHARACTERS, _GUTTER = 104, 22, 2


def _cell_texts(table: ResultTable, name: str) -> list[str]:
    write = column_writer(table, name)
    texts = (
        re.sub("^-", "−", write(each)) if isinstance(each, float) else cell(each)
        for each in table.columns[name]
    )
    return [printable(shorten(text, 300)) for text in texts]


def _is_numeric(cells: Cells, texts: list[str], is_first: bool) -> bool:
    """Whether a column holds numbers, or after the first such texts as "4.2 (3.9 to 4.5)"."""
    if not any(isinstance(each, str | bool | np.bool_) for each in cells):
        return True
    return not is_first and 2 * sum(bool(_NUMBER_START.match(t)) for t in texts) >= len(texts)


def printed(table: ResultTable, most_rows: int) -> tuple[list[PrintedTable], str]:
    """Format a table. Returns parts that each fit the page, and the note that goes below."""
    shown = table.take(np.arange(min(table.length, most_rows)))
    names = [name for name in table.columns if name != "note"]
    notes = (
        [f"Note: {table.columns['note'][0]}."]
        if len(names) < len(table.columns) and table.length
        else []
    )
    cut = []
    if shown.length < table.length:
        cut.append(f"{shown.length} of {table.length:,} rows")
    if len(names) > _MOST_COLUMNS:
        cut.append(f"{_MOST_COLUMNS} of {len(names):,} columns")
    if cut:
        notes.append(f"The first {' and '.join(cut)}; the workbook of results has them all.")
    columns = {name: _cell_texts(shown, name) for name in names[:_MOST_COLUMNS]}
    parts = [
        PrintedTable(
            [printable(shorten(name, 60)) for name in part],
            [list(row) for row in zip(*(columns[name] for name in part), strict=True)],
            [_is_numeric(shown.columns[n], columns[n], is_first=n == names[0]) for n in part],
        )
        for part in _split_to_fit(columns)
    ]
    return parts, printable(" ".join(notes))


def _split_to_fit(columns: dict[str, list[str]]) -> list[list[str]]:
    """Split the headings into parts that each fit the page's width and start with the first."""

    def width(name: str) -> int:
        longest = max(map(len, (*name.split(), *columns[name])), default=0)
        return min(longest, _WRAP_CHARACTERS) + _GUTTER

    first, *others = columns
    parts = [[first]]
    for name in others:
        if sum(map(width, (*parts[-1], name))) > _PAGE_CHARACTERS:
            parts.append([first])
        parts[-1].append(name)
    return parts


def fitted_widths(
    grid: PrintedTable, measure: Callable[[str], float], padding: float
) -> list[float]:
    """Column widths in millimetres: room for whole words, and for whole cells if the page allows.

    Parameters
    ----------
    grid
        The table.
    measure
        Gives the printed width of a text.
    padding
        Added to the width of each column.
    """
    least, whole_cells, wanted = [], [], []
    wrapped_width = measure("n" * _WRAP_CHARACTERS) * 0.7
    for name, *cells in zip(grid.header, *grid.rows, strict=True):
        words = {word[:_WRAP_CHARACTERS] for text in (name, *cells) for word in text.split()} or {
            ""
        }
        widest = max(map(measure, set(cells)), default=0)
        least.append(max(min(widest, wrapped_width), *map(measure, words)) + padding)
        whole_cells.append(max(least[-1], widest + padding))
        wanted.append(max(whole_cells[-1], measure(name) + padding))
    widths = np.array(least) * min(1, TEXT_WIDTH_MM / sum(least))
    for goal in (whole_cells, wanted):  # a heading may wrap sooner than a cell
        lacking = np.array(goal) - widths
        widths += lacking * min(1, max(0, TEXT_WIDTH_MM - widths.sum()) / (lacking.sum() or 1))
    return widths.tolist()
