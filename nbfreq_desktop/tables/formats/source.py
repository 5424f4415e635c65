"""A file's bytes: fetching them, telling their format, and turning them into text."""

import bz2
import gzip
import lzma
import re
import stat
import zlib
from codecs import BOM_UTF8
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.encodings import Text, as_utf8
from nbfreq_desktop.tables.model import limits

Format = Literal["text", "workbook", "markup", "r", "sav", "por", "dta", "sas7bdat", "xport", "fcs"]

EXTENSIONS = (
    *["csv", "tsv", "tab", "txt", "dat", "data", "asc", "prn", "tra", "gz", "bz2", "xz", "zip"],
    *["xlsx", "xlsm", "xlsb", "xls", "ods", "html", "htm", "xml", "pzfx"],
    *["sav", "zsav", "por", "dta", "sas7bdat", "xpt", "RData", "rdata", "rda", "rds", "fcs"],
)
_PACKINGS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_SIGNATURES: dict[Format, bytes] = {
    "workbook": rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0",
    "r": rb"RD[XAB][23]\r?\n|X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|"
    rb"A\r?\n[23]\r?\n\d{6}\r?\n(?:131840|197888)",
    "sav": rb"\$FL[23]",
    "por": rb".{40}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "fcs": rb"FCS\d\.\d {4}[ \d]{16}",
}
_MARKUP = re.compile(
    rb"(?is)[\s\xbb-\xff]*<(?:!--|[a-z].*<table\b|(?:\?xml|!doctype|html|table|head|meta|body|div|style|graphpad\w+)\b)"
)
_PASTE = "save the table as CSV or xlsx, or copy its cells and paste them"
_EXPORT = "export the data as CSV from the program that made it"
#: What is not read: how it begins, and what to do instead.
_FOREIGN = {
    "PDF": (rb"%PDF-", _PASTE),
    "picture": (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", _PASTE),
    "JSON": (rb'(?:\xef\xbb\xbf)?\s*(?:(?:\[\s*)?\{\s*"|\[\s*\[)', _PASTE),
    "Word": (rb"\{\\rtf", _PASTE),
    "Parquet": (
        rb"PAR1[\0-\x08\x15]",
        "save it as CSV, with write.csv() in R or to_csv() in pandas",
    ),
    "MATLAB": (
        rb"MATLAB \d\.\d MAT-file",
        "in MATLAB, save it as CSV with writetable or writematrix",
    ),
    "binary Prism": (rb"PCFFGRA", "in Prism, choose Save As and the type pzfx, or export as CSV"),
    "HDF5": (rb"\x89HDF", _EXPORT),
    "NetCDF": (rb"CDF[\x01\x02\x05]", _EXPORT),
    "SQLite": (rb"SQLite format 3\0", _EXPORT),
    "Microsoft Access": (rb"\0\x01\0\0Standard (?:Jet|ACE)", _EXPORT),
    "Feather": (rb"ARROW1\0|FEA1\0", _EXPORT),
    "NumPy": (rb"\x93NUMPY", "save it as CSV, with numpy.savetxt()"),
    "Python pickle": (rb"\x80[\x02-\x05]", _EXPORT),
    "Origin": (rb"CPYU?A \d", _EXPORT),
    "Axon": (rb"ABF2\0", _EXPORT),
    "LabVIEW": (rb"TDSm[\0-\x0f]", _EXPORT),
    "sound or video": (rb"(?s)RIFF....(?:WAVE|AVI )|\0...ftyp", _EXPORT),
    "7z or RAR": (rb"7z\xbc\xaf|Rar!\x1a", "unpack it and open what it holds"),
    "JASP": (None, "in JASP, choose Export Data in the main menu and save as CSV"),
    "jamovi": (None, "in jamovi, choose Export in the main menu and save as CSV"),
    "Prism 10": (None, "in Prism, choose Save As and the type pzfx"),
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_STEP = 1 << 24
_KEPT_WHILE_UNSURE = 1 << 28


def load(path: Path, progress: Progress) -> bytes:
    """The file's content, unpacked if it is compressed."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if path.is_dir() else "not an ordinary file"
            raise UserError(f"{path.name or path} is {what}; choose a data file.")
        limits.check_bytes(path.name, status.st_size, limits.MAX_BYTES)
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UserError(
            f"{path.name} was not found; it may have been moved or deleted, so choose it again."
        ) from error
    except OSError as error:
        raise UserError(
            f"{path.name} could not be opened ({error.strerror}); close it in other programs "
            "and check that you may read it."
        ) from error
    return unpacked(path.name, data, progress)


def packing_of(data: bytes) -> Any:
    """The module that decompresses these bytes (gzip, bz2 or lzma), or None."""
    return next((module for start, module in _PACKINGS.items() if re.match(start, data[:9])), None)


def unpacked(name: str, packed: bytes, progress: Progress) -> bytes:
    """The decompressed bytes.

    Large content is decompressed twice, first only to measure it, so that a file over the limit
    never fills the memory.
    """
    if (packing := packing_of(packed)) is None:
        return packed
    for kept in (_KEPT_WHILE_UNSURE, limits.MAX_BYTES):
        pieces, size, lines = [], 0, 0
        stream = BytesIO(packed)
        try:
            with packing.open(stream) as file:
                while piece := file.read(_STEP):
                    size += len(piece)
                    limits.check_bytes(name, size, limits.MAX_BYTES)
                    if size <= kept:
                        pieces.append(piece)
                    if format_of(pieces[0]) == "text":
                        lines += count_lines(piece)
                        limits.check_shape(name, lines, 1)
                    progress(stream.tell() / len(packed))
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise damaged(name) from error
        if size <= kept:
            break
    return b"".join(pieces)


def count_lines(data: bytes | memoryview) -> int:
    """NumPy counts several times faster than `bytes.count`, and lets other threads run."""
    text = np.frombuffer(data, np.uint8)
    steps = range(0, len(text), _STEP)
    return sum(int(np.count_nonzero(text[at : at + _STEP] == ord("\n"))) for at in steps)


def damaged(name: str) -> UserError:
    return UserError(f"{name} is damaged or cut short; download, copy or save it again.")


def locked(name: str) -> UserError:
    return UserError(f"{name} is protected by a password; save a copy without one.")


def foreign(name: str, kind: str) -> UserError:
    return UserError(
        f"{name} is in a format that cannot be opened here ({kind}); {_FOREIGN[kind][1]}."
    )


def format_of(data: bytes) -> Format:
    """The format, judged by the content, since exports often have the wrong extension."""
    found = (kind for kind, start in _SIGNATURES.items() if re.match(start, data[:99], re.DOTALL))
    return next(found, "markup" if _MARKUP.match(data[:999].replace(b"\0", b"")) else "text")


def plain_lines(name: str, data: bytes, encoding: str | None) -> Text:
    """A text file as UTF-8, in which a carriage return occurs only before a line feed."""
    for kind, (beginning, _) in _FOREIGN.items():
        if beginning and re.match(beginning, data[:999]):
            raise foreign(name, kind)
    text = as_utf8(name, data, encoding)
    data = text.data
    if b"\xef" in data:  # Files joined end to end have a byte-order mark each.
        data = data.replace(BOM_UTF8, b"")
    start = data[:4096]
    if (
        len(_CONTROL.findall(start.replace(b"\0\0", b"")))
        > len(start.decode(errors="ignore")) / 20 + 2
    ):
        raise UserError(f"{name} is a binary file of a kind that is not known here; {_EXPORT}.")
    if len(data) > limits.MAX_CELLS:
        limits.check_shape(name, count_lines(data), 1)
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    if b"\r" in data and _has_bare_return(data):
        # Python's csv module, used carelessly on Windows, ends its lines with two returns.
        ending = b"\r\r\n" if b"\r\r\n" in start else b"\r\n"
        data = _without_returns(data.replace(ending, b"\n"))
    return text._replace(data=data.removesuffix(b"\x1a"))


def _without_returns(data: bytes) -> bytes:
    """Turns lone carriage returns into line feeds, or into spaces inside a complete row."""
    lines = data.split(b"\n")
    mark = max((b",", b";", b"\t"), key=lines[0].count)
    full = 0 if b"\r" in lines[0] else lines[0].count(mark)
    return b"\n".join(
        line.replace(b"\r", b" " if line.count(mark) == full > 0 else b"\n") for line in lines
    )


def _has_bare_return(data: bytes) -> bool:
    text, step = np.frombuffer(data, np.uint8), 1 << 18
    blocks = (text[at : at + step + 1] for at in range(0, len(text), step))
    bare = (((block[:-1] == ord("\r")) & (block[1:] != ord("\n"))).any() for block in blocks)
    return data.endswith(b"\r") or any(bare)


def lines_of(data: bytes) -> list[str]:
    return data.replace(b"\r", b"").decode(errors="ignore").split("\n")
