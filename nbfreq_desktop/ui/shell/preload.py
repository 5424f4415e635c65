"""Loading the bulk of the product on a worker, while the start screen is already usable."""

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

            # Modules live for good, so no collection need ever look at them again.
            gc.freeze()
            _loaded = True
