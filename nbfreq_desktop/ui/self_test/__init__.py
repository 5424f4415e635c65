"""`--self-test`: exercises everything that is imported lazily, which a bundle could omit."""

import faulthandler
import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME

#: Windowed builds have no stdout, so the outcome of each check goes to this file.
REPORT = "self-test.txt"
#: A check that hangs ends the program, with its stack in the report.
_TIMEOUT_SECONDS = 300

Check = Callable[[Path], None]


def self_test(folder: Path) -> int:
    """Runs every check, with exports going to `folder`. Returns the exit status."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        report = (folder / REPORT).open("w", encoding="utf-8", errors="replace", buffering=1)
    except OSError as error:
        print(f"Cannot write to {folder}: {error.strerror}; choose another.", file=sys.stderr)
        return 2
    with report:
        print(f"{APP_NAME} {__version__} on {platform.platform()}", file=report)
        checks: list[Check] = []
        passed = [_passes("loading", lambda: checks.extend(_checks()), report)]
        for check in checks:
            name = check.__name__.replace("_", " ")
            passed.append(_passes(name, partial(check, folder), report))
        outcome = f"{sum(passed)} checks passed and {passed.count(False)} failed"
        print(outcome, file=report)
    print(f"{outcome}; see {REPORT} in the folder.")
    return 0 if all(passed) else 1


def _checks() -> list[Check]:
    from nbfreq_desktop.ui.self_test import map_kinds, on_screen, parts

    return [*on_screen.CHECKS, *parts.CHECKS, *map_kinds.CHECKS]


def _passes(name: str, check: Callable[[], object], report: TextIO) -> bool:
    with _collecting_errors(report) as errors:
        try:
            check()
        except Exception as error:
            errors.append(error)
    print("FAILED" if errors else "passed", name, file=report)
    for each in errors:
        traceback.print_exception(each, file=report)
    return not errors


@contextmanager
def _collecting_errors(report: TextIO) -> Iterator[list[BaseException]]:
    """Collects exceptions raised in slots and workers, which no `except` would catch."""
    errors: list[BaseException] = []
    before, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: errors.append(error)
    faulthandler.dump_traceback_later(_TIMEOUT_SECONDS, file=report, exit=True)
    try:
        yield errors
    finally:
        faulthandler.cancel_dump_traceback_later()
        sys.excepthook = before
