"""Zip archives, whose data files are offered as sheets."""

import lzma
import zipfile
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.books import (
    COVER_SHEET_NAME,
    check_sheet,
    from_sheet,
    with_sheet_fixed,
)
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.table import Table

BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)
#: Between a file and one of its own sheets.
_WITHIN = " / "
#: Programs that keep their work in a zip: the ending of its name, and a file that is found in it.
_PROGRAMS = {
    "JASP": (".jasp", "analyses.json"),
    "jamovi": (".omv", "xdata.json"),
    "Prism 10": (".prism", "document.json"),
    "Word": (".docx", "word/document.xml"),
}


@dataclass(frozen=True)
class ArchiveMember:
    """The bytes to read: those of the file itself, or of one that it holds."""

    name: str
    data: bytes
    #: The sheet that was asked for in it.
    sheet: str | None
    #: The archive's data files, where it has several, and which of them this is.
    files: tuple[str, ...] = ()
    file: str = ""

    @property
    def form(self) -> source.Format:
        return source.format_of(self.data)

    def choices(self, sheets: tuple[str, ...]) -> tuple[str, ...]:
        """The names to offer as sheets: the archive's files, and this file's own `sheets`."""
        if not self.files:
            return sheets
        own = [self.file + _WITHIN + sheet for sheet in sheets] if len(sheets) > 1 else []
        after = self.files.index(self.file) + 1
        return (*self.files[:after], *own, *self.files[after:])

    def with_archive_choices(self, table: Table) -> Table:
        """The table, offering the archive's other files as its sheets."""
        if not self.files:
            return table
        sheets = self.choices(table.sheets)
        sheet = f"{self.file}{_WITHIN}{table.options.sheet}"
        table = from_sheet(table, self.file, self.files, "files in the archive")
        return with_sheet_fixed(table, sheet if sheet in sheets else self.file, sheets)


def member_of(name: str, data: bytes, sheet: str | None, progress: Progress) -> ArchiveMember:
    """The chosen file of a zip archive, or else the largest that is not a readme.

    Anything else, an xlsx or ods workbook included, is returned as it is.
    """
    if not data.startswith(b"PK") or source.format_of(data) != "workbook":
        return ArchiveMember(name, data, sheet)
    try:
        archive = zipfile.ZipFile(BytesIO(data))
        if any(each.flag_bits & 1 for each in archive.infolist()):
            raise source.locked(name)
        parts = {part.lower().replace("\\", "/").rpartition("/")[2] for part in archive.namelist()}
        if parts & {"workbook.xml", "workbook.bin", "content.xml"} or _declares_worksheet(archive):
            return ArchiveMember(name, data, sheet)
        files = _data_files(name, archive)
        file = max(
            files, key=lambda f: (not COVER_SHEET_NAME.search(PurePosixPath(f).name), files[f])
        )
        if sheet is not None and len(files) > 1:
            file, _, inner = (sheet, "", "") if sheet in files else sheet.partition(_WITHIN)
            check_sheet(name, file, list(files))
            sheet = inner or None
        label = f"{PurePosixPath(file).name} in {name}"
        limits.check_bytes(label, files[file], limits.MAX_BYTES)
        with archive.open(file) as packed:
            content = source.unpacked(label, packed.read(files[file]), progress)
    except UserError:
        raise
    except BROKEN as error:
        raise source.damaged(name) from error
    return ArchiveMember(label, content, sheet, tuple(files) if len(files) > 1 else (), file)


def _declares_worksheet(archive: zipfile.ZipFile) -> bool:
    if "[Content_Types].xml" not in archive.namelist():
        return False
    with archive.open("[Content_Types].xml") as types:
        return b"spreadsheetml.worksheet" in types.read(1 << 16)


def _data_files(name: str, archive: zipfile.ZipFile) -> dict[str, int]:
    """Their names and sizes."""
    for mark in (name.lower().endswith, archive.namelist().__contains__):
        for program, signs in _PROGRAMS.items():
            if any(map(mark, signs)):
                raise source.foreign(name, program)
    files = {
        each.filename: each.file_size
        for each in archive.infolist()
        if (path := PurePosixPath(each.filename.lower())).suffix[1:] in source.EXTENSIONS
        and path.suffix != ".zip"
        and not path.name.startswith(".")  # macOS adds a hidden twin of each file.
    }
    if not 0 < len(files) <= limits.MAX_FILES:
        amount = f"more than {limits.MAX_FILES:,} data files" if files else "no data file"
        raise UserError(f"{name} is a zip archive with {amount}; unpack it and open what it holds.")
    return files
