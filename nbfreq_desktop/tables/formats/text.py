"""Lines of text become a table."""

import re
from dataclasses import replace

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.formats.delimited import TextGrid
from nbfreq_desktop.tables.formats.pointing import read_grid
from nbfreq_desktop.tables.formats.separators import (
    SEPARATORS,
    Separator,
    guess_separator,
    list_items,
)
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice
from nbfreq_desktop.tables.model.table import Table

PASTED = "Pasted data"
_STATED_SEPARATOR = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*\r?\n', re.IGNORECASE)
_LONGEST_WRAPPED_LIST = 1 << 20


def text_grid(
    name: str, data: bytes, options: ImportOptions, progress: Progress
) -> tuple[TextGrid, Separator, tuple[Notice, ...]]:
    """The text cut into cells, the separator that cut it, and what to tell the user of that."""
    if not data or data.isspace():
        raise UserError(f"{name} is empty; choose a file or cells that hold data.")
    separator = None if options.separator is None else Separator(options.separator)
    if stated := _STATED_SEPARATOR.match(data):
        separator = separator or Separator(stated[1].decode())
        data = b"#" + data
    remarks: tuple[Notice, ...] = ()
    if (
        separator in (None, Separator(""))
        and not options.turn
        and (items := _bare_list(name, data))
    ):
        data, separator = "\n".join([*items, ""]).encode(), Separator("")
        remarks = (Notice("list", f"The list was read as one column of {len(items):,} items."),)
    separator = separator or guess_separator(data, options.decimal)
    grid = TextGrid(name, data, separator.mark, progress)
    return grid, separator, remarks


def read_lines(name: str, data: bytes, options: ImportOptions, progress: Progress) -> Table:
    grid, separator, remarks = text_grid(name, data, options, part(progress, 0, 0.1))
    table = read_grid(grid, options, part(progress, 0.1, 1)).noting(*remarks)
    if separator.rival is None or options.turn:
        return table
    line = (separator.mark or " ").join(grid.row(grid.index(int(table.source_rows[0]))))
    return _with_rival(table, separator, line)


def _bare_list(name: str, data: bytes) -> list[str] | None:
    second_line = data.find(b"\n") + 1
    short = len(data) < _LONGEST_WRAPPED_LIST
    if not short and 0 < second_line < len(data) - 2:
        return None
    return list_items(data.decode(), wrapped=name == PASTED)


def _with_rival(table: Table, separator: Separator, line: str) -> Table:
    """Tells or asks the user where a line such as 170,65 can be cut in two ways."""
    marks = (separator.mark, separator.rival or "")
    if not separator.ask:
        remark = f"Lines like {line} were read as one number each."
        undo = replace(table.requested, separator=",")
        return table.noting(Notice("separator", remark, undo, "Read two columns"))
    meanings = [
        f"cells separated by {SEPARATORS[mark].lower().removesuffix('s')}s"
        if mark
        else "one number"
        for mark in marks
    ]
    ambiguity = Ambiguity(
        f"Does the line “{line}” hold {meanings[0]} or {meanings[1]}?",
        tuple(
            (f"Each line holds {meaning}", replace(table.requested, separator=mark))
            for meaning, mark in zip(meanings, marks, strict=True)
        ),
        tuple(column.name for column in table.columns),
    )
    return replace(table, ambiguities=(ambiguity, *table.ambiguities))
