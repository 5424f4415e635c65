"""A table beside the raw rows it came from, which are there even when it cannot be read."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.model.grid import Row
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reading import book_in, open_member, read_pasted, read_table

_HEAD, _TAIL = 1000, 100
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Raw:
    """The first and last rows of a file, by their numbers. A line of text is one cell."""

    form: source.Format
    rows: dict[int, Row]
    sheets: tuple[str, ...] = ()
    #: The sheet and the encoding that were asked for.
    origin: tuple[str | None, str | None] = (None, None)


@dataclass(frozen=True)
class Preview:
    raw: Raw
    table: Table | None
    #: Why there is no table.
    problem: str = ""


def preview(
    origin: Path | str, options: ImportOptions, known: Raw | None, progress: Progress = silent
) -> Preview:
    """Reads a file, or pasted text. `known` saves fetching the same raw rows again."""
    table, problem = None, ""
    try:
        read = part(progress, 0, 0.8)
        if isinstance(origin, Path):
            table = read_table(origin, options, read)
        else:
            table = read_pasted(origin, options, read)
    except UserError as error:
        problem = str(error)
    key = ((table.options if table else options).sheet, options.encoding)
    if known is None or known.origin != key:
        known = _raw(origin, *key, part(progress, 0.8, 1))
    return Preview(replace(known, sheets=table.sheets) if table else known, table, problem)


def _raw(origin: Path | str, sheet: str | None, encoding: str | None, progress: Progress) -> Raw:
    form: source.Format = "text"
    rows: dict[int, Row] = {}
    sheets: tuple[str, ...] = ()
    # Reading the table has already met, and worded, whatever goes wrong here.
    with suppress(UserError):
        if isinstance(origin, str):
            rows = _lines(source.plain_lines("", origin.encode(errors="replace"), "utf_8").data)
            return Raw(form, rows, sheets, (sheet, encoding))
        member = open_member(origin, sheet, progress)
        form, sheets = member.form, member.choices(())
        if form == "text":
            rows = _lines(source.plain_lines(member.name, member.data, encoding).data)
        elif book := book_in(member, ImportOptions(encoding=encoding)):
            sheets = member.choices(book.sheets)
            grid = book.grid(member.sheet if member.sheet in book.sheets else book.sheets[0])
            for start, count in ((0, _HEAD), (max(len(grid) - _TAIL, _HEAD), _TAIL)):
                rows |= enumerate(grid.rows(start, count), start + 1)
    return Raw(form, rows, sheets, (sheet, encoding))


def _lines(data: bytes) -> dict[int, Row]:
    def text(start: int, stop: int) -> Row:
        return source.lines_of(data[start : min(stop, start + _LONGEST_LINE)])[:1]

    total = source.count_lines(data) + (not data.endswith(b"\n"))
    rows, start, stop = {}, 0, len(data)
    for number in range(1, min(total, _HEAD) + 1):
        rows[number] = text(start, start := data.find(b"\n", start) + 1 or len(data))
    for number in range(total, max(total - _TAIL, _HEAD), -1):
        start = data.rfind(b"\n", 0, stop - 1) + 1
        rows[number], stop = text(start, stop), start
    return dict(sorted(rows.items()))
