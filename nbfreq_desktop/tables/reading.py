"""The way in: a path or pasted text becomes a table."""

from dataclasses import replace
from pathlib import Path

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.archive import ArchiveMember, member_of
from nbfreq_desktop.tables.formats.books import Book, check_sheet
from nbfreq_desktop.tables.formats.cytometry import read_events
from nbfreq_desktop.tables.formats.encodings import with_encoding
from nbfreq_desktop.tables.formats.markup import markup_book
from nbfreq_desktop.tables.formats.rfile import read_r
from nbfreq_desktop.tables.formats.statistical import read_statistical
from nbfreq_desktop.tables.formats.text import PASTED, read_lines
from nbfreq_desktop.tables.formats.workbook import Workbook
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.options import SWITCHES, ImportOptions
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reshaping.blocks import join_titled
from nbfreq_desktop.tables.reshaping.replicates import stack_columns
from nbfreq_desktop.wording import quoted_names

FILE_PATTERNS = tuple(f"*.{extension}" for extension in source.EXTENSIONS)
_GUESS = ImportOptions()
#: A binary file of this size takes its reader about 50 ms.
_BRIEF_BYTES = 500_000


def read_table(
    path: Path | str, options: ImportOptions = _GUESS, progress: Progress | None = None
) -> Table:
    """Reads a data file of any supported format, which is recognised by its content.

    Parameters
    ----------
    path : Path or str
        The file, which is never changed.
    options : ImportOptions, optional
        The user's import settings. Whatever they leave as None is guessed.
    progress : callable, optional
        Called with the share of the work that is done. It may raise to cancel the reading.

    Returns
    -------
    Table
        The columns, with what was guessed, skipped or left in doubt.

    Raises
    ------
    UserError
        If the file is missing, damaged, too large or holds no table.
    """
    path, progress = Path(path), progress or silent
    _validate(options)
    data, tables = source.load(path, part(progress, 0, 0.1)), []
    for sheet, share in stages(options.sheets or (options.sheet,), part(progress, 0.1, 1)):
        member = member_of(path.name, data, sheet, silent)
        try:
            tables.append(member.with_archive_choices(_read(member, options, share)))
        except UserError as error:
            if not options.sheets:
                raise
            raise UserError(f"“{sheet}” cannot be stacked: {error}") from error
        limits.check_shape(path.name, sum(each.rows * len(each.columns) for each in tables), 1)
    table = tables[0]
    if options.sheets:
        table = join_titled(tables, options.sheets, "Sheet")
        table = replace(table, options=replace(table.options, sheet=None))
    return stack_columns(replace(table, name=path.name))


def open_member(path: Path, sheet: str | None, progress: Progress) -> ArchiveMember:
    """The bytes to read: the file's own, or those of the chosen file in a zip archive."""
    return member_of(path.name, source.load(path, progress), sheet, silent)


def book_in(member: ArchiveMember, options: ImportOptions) -> Book | None:
    """The file's sheets, if it is a workbook or markup; otherwise None."""
    if member.form == "markup":
        return markup_book(member.name, member.data, options)
    return Workbook(member.name, member.data).book if member.form == "workbook" else None


def _read(member: ArchiveMember, options: ImportOptions, progress: Progress) -> Table:
    name, form = member.name, member.form
    if book := book_in(member, options):
        return book.read(member.sheet, options, progress)
    if form != "text" and (options.ranges or options.turn):
        raise UserError(f"{name} holds variables, not cells; leave out the range and the turning.")
    if form == "r":
        return read_r(name, member.data, member.sheet, options, progress)
    check_sheet(name, member.sheet, ())
    if form == "fcs":
        return read_events(name, member.data, options)
    if form != "text":
        return read_statistical(name, member.data, form, options, progress)
    text = source.plain_lines(name, member.data, options.encoding)
    return with_encoding(read_lines(name, text.data, options, progress), text)


def read_pasted(
    text: str, options: ImportOptions = _GUESS, progress: Progress | None = None
) -> Table:
    """Reads cells copied from a spreadsheet, or a bare list of numbers."""
    _validate(options)
    data = source.plain_lines(PASTED, text.encode(errors="replace"), "utf_8").data
    return stack_columns(read_lines(PASTED, data, options, progress or silent))


def read_text(path: Path | str) -> str:
    """A text file's content, with plain line ends."""
    path = Path(path)
    data = source.plain_lines(path.name, source.load(path, silent), None).data
    return data.replace(b"\r", b"").decode()


def holds_interpreter(path: Path | str) -> bool:
    """Whether reading this file would hold the GIL long enough to freeze the window."""
    path = Path(path)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(100)
        if source.packing_of(start) or path.suffix.lower() == ".zip":
            # Its size says nothing of what it unpacks to.
            return path.suffixes[-2:-1] not in ([".csv"], [".tsv"], [".txt"])
        return source.format_of(start) != "text" and path.stat().st_size > _BRIEF_BYTES
    except OSError:
        return False


def _validate(options: ImportOptions) -> None:
    if unknown := [rule for rule in options.rules_off if rule not in SWITCHES]:
        known = quoted_names(sorted(SWITCHES), "or", len(SWITCHES))
        raise UserError(f"“{unknown[0]}” is no rule that can be turned off; choose {known}.")
    if options.decimal not in (None, ".", ","):
        raise UserError("The decimal mark must be a point or a comma.")
    if options.separator and (len(options.separator) > 1 or options.separator in '"\r\n\0'):
        raise UserError("The separator must be one character, and not a quote or a line end.")
    for chosen in (options.ranges, options.sheets):
        if len(chosen) > limits.MAX_FILES or len(set(chosen)) < len(chosen):
            raise UserError(f"Choose at most {limits.MAX_FILES:,} blocks or sheets, and each once.")
    rows = (options.first_row, options.last_row)
    if any(row is not None and row < 1 for row in rows) or (options.header_rows or 0) < 0:
        raise UserError("Rows count from 1; check the first row, header rows and last row.")
