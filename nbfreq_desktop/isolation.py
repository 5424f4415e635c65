"""Run a call in a child process, for native code that would hold the GIL and freeze the window."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress

T = TypeVar("T")


def call_in_subprocess(progress: Progress, function: Callable[..., T], *arguments: Any) -> T:
    """Returns `function(*arguments)`, computed in a child process.

    Parameters
    ----------
    progress : Progress
        Called while waiting. If it raises, the child is killed.
    function, *arguments
        The call to make. They and the result must be picklable.
    """
    context = multiprocessing.get_context("spawn")
    parent_end, child_end = context.Pipe()
    child = context.Process(target=_run_call, args=(child_end,), daemon=True)
    child.start()
    child_end.close()
    try:
        parent_end.send((function, arguments))
        while not parent_end.poll(0.03):
            progress(0.0)
        failed, outcome = parent_end.recv()
    except (EOFError, ConnectionError) as error:
        raise UserError(
            "The work stopped early, most likely for lack of memory; try it on fewer rows."
        ) from error
    finally:
        child.kill()
        child.join()
        parent_end.close()
    if failed:
        raise outcome
    return outcome


def _run_call(pipe: Any) -> None:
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
