"""Study files: a zip of JSON and raw arrays, described in docs/development/study-format.md."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, unquote_to_bytes

import msgspec

from nbfreq_desktop import __version__
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import atomic_write, remove_abandoned_drafts
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.data.references import without_broken_steps, without_stale
from nbfreq_desktop.study.model import Source, Study
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.storage.encoding import as_saved, to_json
from nbfreq_desktop.study.storage.migrations import (
    VERSION,
    migrate,
    migrate_table,
    split_off_findings,
)
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.model import storage

SUFFIX = ".nbfreq"
_INDEX = "study.json"
_TABLE, _FOUND = "table/", "found/"
_ANY_FILE = "*"
# Parts are stored uncompressed. This leaves room for a file that a zip tool has packed again.
_MOST_INFLATION, _BYTES_ALWAYS_ALLOWED = 20, 50_000_000
_READ_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError),
    *(KeyError, ValueError, TypeError, AttributeError, EOFError, RuntimeError, OSError),
)

#: A `Source` as it is stored: one encoded path, or those of stacked files.
StoredSource = str | tuple[str, ...] | None
Range = tuple[float, float]
#: The main results at the time of saving: by series, each value under its key.
SavedValues = dict[str, dict[str, float | None]]


class Viewpoint(msgspec.Struct):
    """Where the user was looking. It is kept apart from the setup, so undo does not touch it."""

    place: str | None = None
    #: The x and y ranges of each zoomed plot, by its figure's key.
    zooms: dict[str, tuple[Range | None, Range | None]] = {}
    #: The key of the view that was chosen inside each place.
    views: dict[str, str] = {}

    def copy(self) -> "Viewpoint":
        return Viewpoint(self.place, dict(self.zooms), dict(self.views))


class Origin(msgspec.Struct, frozen=True):
    """The study that an autosave is a copy of. Paths are absolute, and encoded by `encode_path`."""

    title: str
    path: str | None
    fingerprint: str | None
    source: StoredSource


class Context(msgspec.Struct, frozen=True):
    """What a file records about a study, beside the study itself."""

    #: Compared on opening, to tell the user of results that have changed since.
    figures: SavedValues | None = None
    viewpoint: Viewpoint = msgspec.field(default_factory=Viewpoint)
    origin: Origin | None = None


class _Header(msgspec.Struct):
    """The part of the index that every format has, read first to check the version."""

    format: Literal["nbfreq-study"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Index(_Header):
    """The contents of study.json."""

    app: str
    source: StoredSource
    setup: Setup
    context: Context = msgspec.field(default_factory=Context)


@dataclass(frozen=True)
class Opened:
    """A study read from a file, with what else the file says."""

    study: Study
    #: A sentence for each setting that had to be dropped.
    notices: list[str]
    #: The version of the app that saved it.
    app: str
    context: Context
    fingerprint: str


def is_study(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def encode_path(path: Path) -> str:
    """A path as percent-encoded text, since the name of a file need not be valid Unicode."""
    return quote(os.fsencode(path.as_posix()))


def decode_path(encoded: str) -> Path:
    """The inverse of `encode_path`."""
    return Path(os.fsdecode(unquote_to_bytes(encoded)))


def encode_source(
    source: Source | None, encode: Callable[[Path], str] = encode_path
) -> StoredSource:
    if source is None:
        return None
    return encode(source) if isinstance(source, Path) else tuple(map(encode, source))


def decode_source(encoded: StoredSource) -> Source | None:
    """The inverse of `encode_source`."""
    if not encoded:
        return None
    return decode_path(encoded) if isinstance(encoded, str) else tuple(map(decode_path, encoded))


def _fingerprint(archive: zipfile.ZipFile) -> str:
    """A hash of the contents, so that a tool which only touches the file does not change it."""
    parts = sorted((entry.filename, entry.file_size, entry.CRC) for entry in archive.infolist())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fingerprint_of(path: Path) -> str | None:
    """A hash of a study file's contents. None if it is missing, and "" if it is no zip file."""
    if not path.is_file():
        return None
    with suppress(*_READ_ERRORS), zipfile.ZipFile(path) as archive:
        return _fingerprint(archive)
    return ""


def save_study(
    study: Study,
    path: Path,
    progress: Progress = silent,
    context: Context | None = None,
    replacing: str | None = _ANY_FILE,
) -> str:
    """Writes a study atomically, and returns the new file's fingerprint.

    Parameters
    ----------
    study
        The study to save, with its data.
    path
        Where to write. It must not be one of the study's data files.
    progress
        Told how far the writing has come.
    context
        What to record beside the study.
    replacing
        The fingerprint that an existing file at `path` must have, or None if there must be no file.
        By default any file is replaced.
    """
    study.protect_source(path)
    source, setup = (
        encode_source(study.source, lambda each: _relative(each, path)),
        as_saved(study.setup),
    )
    index = _Index("nbfreq-study", VERSION, __version__, source, setup, context or Context())
    text = to_json(index)
    msgspec.json.decode(text, type=_Index)  # never write a file that could not be opened
    parts: dict[str, storage.Part] = {_INDEX: msgspec.json.format(text)}
    parts |= {_TABLE + name: data for name, data in storage.pack(study.base).items()}
    if found := study.deriver.findings(setup):
        table = Table("found", tuple(found), study.base.source_rows)
        parts |= {_FOUND + name: data for name, data in storage.pack(table).items()}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, _ in stages(list(parts), progress):
            archive.writestr(zipfile.ZipInfo(name), parts[name])
        progress(1.0)
        if replacing != _ANY_FILE and fingerprint_of(path) not in (None, replacing):
            raise UserError(
                f"{path.name} was not written, because something else changed it just now; "
                "save again."
            )
        return _fingerprint(archive)


def _relative(source: Path, path: Path) -> str:
    """The source relative to the study, so that their folder can move and reveals less."""
    with suppress(ValueError):  # on another drive
        return encode_path(Path(os.path.relpath(source, path.parent)))
    return encode_path(Path(source.name))


def open_study(path: Path, progress: Progress = silent) -> Opened:
    """Reads a study of this or an older format. Raises `UserError` if it cannot."""
    if not path.is_file():
        raise UserError(f"{path.name} is not there any more; check its name and folder.")
    remove_abandoned_drafts(path.parent)
    try:
        with zipfile.ZipFile(path) as archive:
            text = _index_text(archive, path)
            if msgspec.json.decode(text, type=_Header).version <= VERSION:
                return _open(archive, text, path, progress)
    except PermissionError as error:
        raise UserError(f"{path.name} cannot be read; check that you may open it.") from error
    except _READ_ERRORS as error:
        raise UserError(
            f"{path.name} is damaged or is not a study; use a backup, or open the data file again."
        ) from error
    raise UserError(
        f"{path.name} was saved by a newer version of NBFreq Desktop; update the app to open it."
    )


def _index_text(archive: zipfile.ZipFile, path: Path) -> bytes:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > max(_BYTES_ALWAYS_ALLOWED, _MOST_INFLATION * path.stat().st_size):
        raise ValueError("unpacks to far more than any study does")
    return archive.read(_INDEX)


def _table_in(archive: zipfile.ZipFile, folder: str, progress: Progress) -> Table:
    names = [name for name in archive.namelist() if name.startswith(folder)]
    parts = {name[len(folder) :]: archive.read(name) for name, _ in stages(names, progress)}
    return storage.unpack(migrate_table(parts))


def _open(archive: zipfile.ZipFile, text: bytes, path: Path, progress: Progress) -> Opened:
    table = _table_in(archive, _TABLE, part(progress, 0, 0.7))
    plain = migrate(msgspec.json.decode(text), table)
    table, saved = split_off_findings(plain, table)
    index = msgspec.json.decode(to_json(plain), type=_Index)
    found = replace(table, columns=())
    if f"{_FOUND}table.json" in archive.namelist():
        found = _table_in(archive, _FOUND, part(progress, 0.7, 0.8))
    if found.rows != table.rows:
        raise ValueError("the made columns do not fit the table")
    study = Study(table, index.setup, _resolve_source(index.source, path))
    study.deriver.remember(study.setup, saved | {column.name: column for column in found.columns})
    study, broken = without_broken_steps(study, part(progress, 0.8, 1))
    study, stale = without_stale(study)
    return Opened(study, broken + stale, index.app, index.context, _fingerprint(archive))


def load_study(path: Path, progress: Progress = silent) -> Study:
    return open_study(path, progress).study


def origin_of(autosave: Path) -> Origin | None:
    """The origin that an autosave records, or None. The table is not read."""
    with suppress(*_READ_ERRORS), zipfile.ZipFile(autosave) as archive:
        index = msgspec.json.decode(_index_text(archive, autosave))
        return msgspec.convert(index["context"]["origin"], Origin)
    return None


def _resolve_source(encoded: StoredSource, path: Path) -> Source | None:
    """The absolute paths of the source, from those that the study at `path` stores."""
    source = decode_source(encoded)
    relatives = (source,) if isinstance(source, Path) else source or ()
    # An absolute path could name a network share, which opening the study would then contact.
    if not relatives or any(each.anchor for each in relatives):
        return None
    paths = tuple(Path(os.path.normpath(path.absolute().parent / each)) for each in relatives)
    return paths[0] if isinstance(source, Path) else paths
