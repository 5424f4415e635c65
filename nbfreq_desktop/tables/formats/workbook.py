"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from xml.etree import ElementTree

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.formats import extent
from nbfreq_desktop.tables.formats.archive import BROKEN
from nbfreq_desktop.tables.formats.books import Book
from nbfreq_desktop.tables.formats.exclusions import hidden_in_ods, hidden_in_xlsx, with_hidden_rows
from nbfreq_desktop.tables.formats.sheet import Range, SheetGrid
from nbfreq_desktop.tables.formats.source import damaged, locked
from nbfreq_desktop.tables.model import limits

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
#: The first record of an xls file, and the one after it that says the rest is encrypted.
_FILE_PASS = re.compile(rb"\x09\x08(?:\x10\0.{16}|\x08\0.{8})(?:\x86\0\0\0)?\x2f\0", re.DOTALL)


class Workbook:
    def __init__(self, name: str, data: bytes) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self.name, self._size = name, len(data)
        self._archive = None
        self._parts: dict[str, zipfile.ZipInfo] = {}
        with self._errors():
            if data.startswith(b"PK"):
                self._archive = zipfile.ZipFile(BytesIO(data))
                self._inspect(self._archive)
            elif _ENCRYPTED in data:
                raise locked(name)
            try:
                self._book = CalamineWorkbook.from_filelike(BytesIO(data))
            except CalamineError as error:
                raise (locked(name) if _FILE_PASS.search(data) else error) from None
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if not sheets:
            raise UserError(f"{name} has no sheet of cells; choose another file.")
        hidden = {s.name for s in sheets if s.visible != SheetVisibleEnum.Visible}
        self.book = Book(
            name,
            tuple(sheet.name for sheet in sheets),
            self._grid,
            hidden,
            add_notices=lambda table, sheet: with_hidden_rows(table, self._hidden_rows(sheet)),
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        from python_calamine import CalamineError, PasswordError

        try:
            yield
        except PasswordError as error:
            raise locked(self.name) from error
        except UserError:
            raise
        except (CalamineError, ElementTree.ParseError, *BROKEN) as error:
            if self._archive is not None and "content.xml" in self._archive.namelist():
                # The reader has the same limit as ours, but does not say when that stopped it.
                raise UserError(
                    f"{self.name} is damaged or has more than {limits.MAX_CELLS:,} cells; "
                    "save the rows and columns you need as a new file."
                ) from error
            raise damaged(self.name) from error
        except BaseException as error:
            # A Rust panic is no Exception, and its class cannot be imported.
            if type(error).__name__ == "PanicException":
                raise damaged(self.name) from error
            raise

    def _inspect(self, archive: zipfile.ZipFile) -> None:
        """Refuses what is locked or too large before any of it is loaded, and finds the sheets."""
        self._size = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(self.name, self._size, limits.MAX_WORKBOOK_BYTES)
        # Writers differ in the folders, the slashes and the case of a workbook's parts.
        members = sorted(archive.infolist(), key=lambda member: "worksheet" in member.filename)
        parts = {_leaf(member.filename): member for member in members}
        if "manifest.xml" in parts:
            with archive.open(parts["manifest.xml"]) as manifest:
                if b"encryption-data" in manifest.read(1 << 16):
                    raise locked(self.name)
        if "content.xml" in parts:
            with archive.open(parts["content.xml"]) as xml:
                extent.check_ods(self.name, xml, self._size)
        if "workbook.xml" in parts and "workbook.xml.rels" in parts:
            book, links = (
                ElementTree.XML(archive.read(parts[f"workbook.xml{end}"])) for end in ("", ".rels")
            )
            targets = {
                link.get("Id"): parts.get(_leaf(link.get("Target", "")))
                for link in links
                if "worksheet" in link.get("Type", "")
            }
            for sheet in book.iterfind(".//{*}sheet"):
                link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
                if target := targets.get(link):
                    self._parts[sheet.get("name", "")] = target

    def _grid(self, sheet: str) -> SheetGrid:
        with self._errors():
            if self._archive and (member := self._parts.get(sheet)):
                with self._archive.open(member) as xml:
                    extent.check_xml(self.name, sheet, xml, member.file_size)
            cells = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            height, width = cells.end or (0, 0)
            extent.check_span(self.name, sheet, height + 1, width + 1, self._size)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
            return SheetGrid(self.name, rows, lambda: self._merged(sheet))

    def _hidden_rows(self, sheet: str) -> set[int]:
        """The numbers of the rows that an xlsx or ods sheet hides or filters out."""
        if self._archive is None:
            return set()
        with self._errors():
            if sheet in self._parts:
                with self._archive.open(self._parts[sheet]) as xml:
                    return hidden_in_xlsx(xml)
            if "content.xml" in self._archive.namelist():
                with self._archive.open("content.xml") as xml:
                    return hidden_in_ods(xml, self._book.sheet_names.index(sheet))
        return set()

    def _merged(self, sheet: str) -> list[Range]:
        with self._errors():
            if not self._may_merge(sheet):
                return []
            return self._book.get_sheet_by_name(sheet, load_merged_cells=True).merged_cell_ranges

    def _may_merge(self, sheet: str) -> bool:
        """Searching the XML takes a fraction of the time that parsing it does."""
        if self._archive is None or sheet not in self._parts:
            return self._archive is None or "content.xml" not in self._archive.namelist()
        with self._archive.open(self._parts[sheet]) as xml:
            return any(b"mergeCell" in block for block in iter(partial(xml.read, 1 << 20), b""))


def _leaf(path: str) -> str:
    return PurePosixPath(path.lower().replace("\\", "/")).name
