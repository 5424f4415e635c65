"""Atomic file writes, which a failure cannot damage, and safe file names."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nbfreq_desktop.errors import UserError

_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")
_TEMPORARY_NAME = re.compile(r"\.nbfreq-[0-9a-f]{12}\.tmp")
#: The seconds to wait before each new try at replacing a file, about one and a half in all.
_RETRY_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
_OWN_PREFIX = f".nbfreq-{secrets.token_hex(3)}"


def _lock(file: BinaryIO) -> None:
    """Locks the file until it is closed or the process ends. Windows does that by itself."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def remove_abandoned_drafts(folder: Path) -> None:
    """Deletes the temporary files that a killed process left in `folder`."""
    with suppress(OSError):
        for temporary in folder.glob(".nbfreq-*.tmp"):
            if _TEMPORARY_NAME.fullmatch(temporary.name) and not temporary.name.startswith(
                _OWN_PREFIX
            ):
                with suppress(OSError):
                    with temporary.open("r+b") as file:
                        _lock(file)
                    temporary.unlink()


def _replace(temporary: Path, target: Path) -> None:
    """Moves a file into place, waiting for a virus scanner or a cloud drive that holds either."""
    for pause in _RETRY_PAUSES:
        try:
            temporary.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    temporary.replace(target)


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Opens a temporary file that replaces `path` once it is complete and flushed to disk.

    Raises `UserError` if writing fails, and then leaves `path` as it was.
    """
    target = Path(os.path.realpath(path))
    remove_abandoned_drafts(target.parent)
    temporary = target.with_name(f"{_OWN_PREFIX}{secrets.token_hex(3)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError
        with temporary.open("x+b") as file:
            with suppress(OSError):  # some network drives have no locks
                _lock(file)
            if target.exists():
                # Before writing, so that private data is never readable by others.
                with suppress(OSError):
                    shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, target)
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_failure(path: Path, error: OSError) -> UserError:
    """Turns an `OSError` into a sentence that gives the cause and what to do."""
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        cause = "the disk is full; free some space or choose another place"
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        cause = "it is read-only or open in another program; close it or choose another place"
    elif isinstance(error, FileNotFoundError):
        cause = "its folder does not exist; choose another place"
    else:
        cause = f"the system says “{error.strerror}”; choose another name or place"
    return UserError(f"{path.name} was not written, because {cause}.")


def replace_surrogates(text: str) -> str:
    """Replaces surrogates, which stand for undecodable bytes in a file name, with U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def safe_name(text: str) -> str:
    """Turns any text into a file name stem that is valid on every system and has no folders."""
    name = re.sub(r"[^\w+-]+", "_", text).encode()[:80].decode(errors="ignore").strip("_-")
    return f"{name}_" if _RESERVED_ON_WINDOWS.fullmatch(name) else name or "data"
