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
from nbfreq_desktop.study.model import Setup, Source, Study
from nbfreq_desktop.study.storage.encoding import as_saved, to_json
from nbfreq_desktop.study.storage.migrations import VERSION, migrate
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.model import storage

SUFFIX = ".nbfreq"
_INDEX = "study.json"
_TABLE, _FOUND = "table/", "found/"
_ANYTHING = "*"
# Parts are stored uncompressed. This leaves room for a file that a zip tool has packed again.
_MOST_INFLATION, _ALWAYS_ALLOWED = 20, 50_000_000
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError),
    *(KeyError, ValueError, TypeError, AttributeError, EOFError, RuntimeError, OSError),
)

#: One path, or those of stacked files.
Spelled = str | tuple[str, ...] | None
Range = tuple[float, float]
#: By series, each figure's key and value.
Figures = dict[str, dict[str, float | None]]


class Viewpoint(msgspec.Struct):
    """Where the user was looking. Looking is no edit, so this is apart from the set-up."""

    place: str | None = None
    #: The ranges across and up of each zoomed plot, by its figure's key.
    zooms: dict[str, tuple[Range | None, Range | None]] = {}
    #: The key of the view that was chosen inside each place.
    views: dict[str, str] = {}

    def copy(self) -> "Viewpoint":
        return Viewpoint(self.place, dict(self.zooms), dict(self.views))


class Origin(msgspec.Struct, frozen=True):
    """What an autosave stands in for. Paths are absolute, and spelled by `spell_path`."""

    title: str
    path: str | None
    fingerprint: str | None
    source: Spelled


class Context(msgspec.Struct, frozen=True):
    """What a file records about a study, beside the study itself."""

    figures: Figures | None = None
    viewpoint: Viewpoint = msgspec.field(default_factory=Viewpoint)
    origin: Origin | None = None


class _Stamp(msgspec.Struct):
    format: Literal["nbfreq-study"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Index(_Stamp):
    app: str
    source: Spelled
    setup: Setup
    context: Context = msgspec.field(default_factory=Context)


@dataclass(frozen=True)
class Opened:
    study: Study
    #: A sentence for each setting that had to be dropped.
    notices: list[str]
    #: The version of the app that saved it.
    app: str
    context: Context
    fingerprint: str


def is_study(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def spell_path(path: Path) -> str:
    """Percent-encoded, since a file's name need not be valid text."""
    return quote(os.fsencode(path.as_posix()))


def read_path(spelled: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(spelled)))


def spell_source(source: Source | None, spell: Callable[[Path], str] = spell_path) -> Spelled:
    if source is None:
        return None
    return spell(source) if isinstance(source, Path) else tuple(map(spell, source))


def read_source(spelled: Spelled) -> Source | None:
    if not spelled:
        return None
    return read_path(spelled) if isinstance(spelled, str) else tuple(map(read_path, spelled))


def _fingerprint(archive: zipfile.ZipFile) -> str:
    """Of the content, so that a backup or sync tool which only touches the file changes nothing."""
    parts = sorted((entry.filename, entry.file_size, entry.CRC) for entry in archive.infolist())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fingerprint_of(path: Path) -> str | None:
    """None where there is no file, and empty where it is no archive."""
    if not path.is_file():
        return None
    with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
        return _fingerprint(archive)
    return ""


def save_study(
    study: Study,
    path: Path,
    progress: Progress = silent,
    context: Context | None = None,
    replacing: str | None = _ANYTHING,
) -> str:
    """Gives the new file's fingerprint. `replacing` is that of the file that may be replaced."""
    study.protect_source(path)
    source, setup = (
        spell_source(study.source, lambda each: _relative(each, path)),
        as_saved(study.setup),
    )
    index = _Index("nbfreq-study", VERSION, __version__, source, setup, context or Context())
    text = to_json(index)
    msgspec.json.decode(text, type=_Index)  # never a file that we would refuse
    parts: dict[str, storage.Part] = {_INDEX: msgspec.json.format(text)}
    parts |= {_TABLE + name: data for name, data in storage.pack(study.base).items()}
    if found := study.deriver.findings(setup.steps, setup.limits or "omit"):
        table = Table("found", tuple(found), study.base.source_rows)
        parts |= {_FOUND + name: data for name, data in storage.pack(table).items()}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, _ in stages(list(parts), progress):
            archive.writestr(zipfile.ZipInfo(name), parts[name])
        progress(1.0)
        if replacing != _ANYTHING and fingerprint_of(path) not in (None, replacing):
            raise UserError(
                f"{path.name} was not written, because something else changed it just now; "
                "save again."
            )
        return _fingerprint(archive)


def _relative(source: Path, path: Path) -> str:
    """Relative, so that a folder can move whole, and a shared study names fewer private places."""
    with suppress(ValueError):  # on another drive
        return spell_path(Path(os.path.relpath(source, path.parent)))
    return spell_path(Path(source.name))


def open_study(path: Path, progress: Progress = silent) -> Opened:
    if not path.is_file():
        raise UserError(f"{path.name} is not there any more; check its name and folder.")
    remove_abandoned_drafts(path.parent)
    try:
        with zipfile.ZipFile(path) as archive:
            text = _index_text(archive, path)
            if msgspec.json.decode(text, type=_Stamp).version <= VERSION:
                return _open(archive, text, path, progress)
    except PermissionError as error:
        raise UserError(f"{path.name} cannot be read; check that you may open it.") from error
    except _UNREADABLE as error:
        raise UserError(
            f"{path.name} is damaged or is not a study; use a backup, or open the data file again."
        ) from error
    raise UserError(
        f"{path.name} was saved by a newer version of NBFreq Desktop; update the app to open it."
    )


def _index_text(archive: zipfile.ZipFile, path: Path) -> bytes:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > max(_ALWAYS_ALLOWED, _MOST_INFLATION * path.stat().st_size):
        raise ValueError("unpacks to far more than any study does")
    return archive.read(_INDEX)


def _table_in(archive: zipfile.ZipFile, folder: str, progress: Progress) -> Table:
    names = [name for name in archive.namelist() if name.startswith(folder)]
    return storage.unpack({n[len(folder) :]: archive.read(n) for n, _ in stages(names, progress)})


def _open(archive: zipfile.ZipFile, text: bytes, path: Path, progress: Progress) -> Opened:
    table = _table_in(archive, _TABLE, part(progress, 0, 0.7))
    index = msgspec.json.decode(to_json(migrate(msgspec.json.decode(text), table)), type=_Index)
    found = replace(table, columns=())
    if f"{_FOUND}table.json" in archive.namelist():
        found = _table_in(archive, _FOUND, part(progress, 0.7, 0.8))
    if found.rows != table.rows:
        raise ValueError("the made columns do not fit the table")
    saved = {column.name: column for column in found.columns}
    study = Study(table, index.setup, _located(index.source, path))
    study, broken = without_broken_steps(study, part(progress, 0.8, 1), saved)
    study, stale = without_stale(study)
    return Opened(study, broken + stale, index.app, index.context, _fingerprint(archive))


def load_study(path: Path, progress: Progress = silent) -> Study:
    return open_study(path, progress).study


def origin_of(autosave: Path) -> Origin | None:
    """Without reading the table."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(autosave) as archive:
        index = msgspec.json.decode(_index_text(archive, autosave))
        return msgspec.convert(index["context"]["origin"], Origin)
    return None


def _located(spelled: Spelled, path: Path) -> Source | None:
    source = read_source(spelled)
    relatives = (source,) if isinstance(source, Path) else source or ()
    # An anchored path could name a network share, which we would then touch.
    if not relatives or any(each.anchor for each in relatives):
        return None
    paths = tuple(Path(os.path.normpath(path.absolute().parent / each)) for each in relatives)
    return paths[0] if isinstance(source, Path) else paths
