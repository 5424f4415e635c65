"""The `nbfreq` command."""

import argparse
import atexit
import gc
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

import numpy as np

from nbfreq_desktop import __version__
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError

_COMMANDS = ("analyze", "compare", "time", "features")


def _load(name: str) -> ModuleType:
    """By import statements, which are what PyInstaller follows."""
    match name:
        case "analyze":
            import nbfreq_desktop.cli.analyze as module
        case "compare":
            import nbfreq_desktop.cli.compare as module  # type: ignore[no-redef]
        case "time":
            import nbfreq_desktop.cli.time as module  # type: ignore[no-redef]
        case _:
            import nbfreq_desktop.cli.features as module  # type: ignore[no-redef]
    return module


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see “{self.prog} --help”.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    # Python would otherwise search all its objects for cycles, more than once, just to end.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = _Parser(prog="nbfreq", description="Network-based frequency analysis, no window.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    # Loading a command that is not asked for takes longer than analysing a million values.
    asked = (sys.argv[1:] if arguments is None else arguments)[:1]
    for name in [name for name in asked if name in _COMMANDS] or _COMMANDS:
        _load(name).add_command(commands)
    options = parser.parse_args(arguments)
    try:
        # Values near the limit of floating point get a sentence of ours, which is enough.
        with np.errstate(over="ignore", invalid="ignore"):
            options.run(options)
        sys.stdout.flush()
    except (UserError, AnalysisError) as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return 1
    except MemoryError:
        print("There is not enough memory for this file; use fewer rows.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. This keeps the flush at exit quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
