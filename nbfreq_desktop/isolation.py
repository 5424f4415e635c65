"""Run a call in a child process, for native code that would hold the GIL and freeze the window."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress

T = TypeVar("T")


def in_child(progress: Progress, function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`, all picklable. Cancelling through `progress` kills the child."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    try:
        ours.send((function, arguments))
        while not ours.poll(0.03):
            progress(0.0)
        failed, outcome = ours.recv()
    except (EOFError, ConnectionError) as error:
        raise UserError(
            "The work stopped early, most likely for lack of memory; try it on fewer rows."
        ) from error
    finally:
        child.kill()
        child.join()
        ours.close()
    if failed:
        raise outcome
    return outcome


def _serve(pipe: Any) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    function, arguments = pipe.recv()
    try:
        pipe.send((False, function(*arguments)))
    except Exception as error:
        pipe.send((True, error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
