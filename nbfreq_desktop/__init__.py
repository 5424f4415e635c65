"""Network-based frequency analysis. Importing this package loads no Qt.

>>> import nbfreq_desktop as nb
>>> nb.analyze([1, 2, 2, 3, 9], zeta=0.5).mode
2.0
"""

from typing import TYPE_CHECKING, Any

from nbfreq_desktop.study.derivation import findings

if TYPE_CHECKING:
    from nbfreq_desktop.engine import (
        AnalysisError,
        Result,
        analyze,
        changes,
        compare,
        find_groups,
        sweep,
    )
    from nbfreq_desktop.tables.frames import read

__version__ = "0.3.0"
__all__ = [
    "AnalysisError",
    "Result",
    "analyze",
    "changes",
    "compare",
    "find_groups",
    "read",
    "sweep",
]


def _columns_from_topics(*arguments: Any) -> Any:
    from nbfreq_desktop.topics.derived_columns import columns_of

    return columns_of(*arguments)


findings.install(_columns_from_topics)


def __getattr__(name: str) -> Any:
    # On first use, so that the window need not wait for NumPy to show its start screen.
    if name == "read":
        from nbfreq_desktop.tables import frames

        return frames.read
    if name in __all__:
        from nbfreq_desktop import engine

        return getattr(engine, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
