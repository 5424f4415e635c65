"""Importing most of the app on a worker thread, while the start screen is already usable."""

import gc
from threading import Lock

_loading = Lock()
_loaded = False


def load_workspace() -> None:
    global _loaded
    with _loading:
        if not _loaded:
            import pandas  # noqa: F401

            import nbfreq_desktop.ui.shell.workspace  # noqa: F401

            # Modules are never freed, so the garbage collector can skip them from now on.
            gc.freeze()
            _loaded = True
