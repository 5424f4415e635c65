"""Bringing the index of an older study up to the present format.

A step works on plain JSON, never on the live classes, so it stays true however they change.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from nbfreq_desktop.tables import Table

Json = dict[str, Any]


#: The figures of version 1 that had the values across.
_OVER_VALUES = (
    *("histogram", "contact-sheet", "modes", "heat-map", "alternatives", "outlier-rules", "fit"),
    *("compare-panels", "compare-overlay", "compare-ridgeline", "compare-one"),
)


def _scale_from_1(setup: Json) -> None:
    """Version 1 never chose a scale by itself. It replaced values by their logarithms if asked.

    ζ means the same on the ratio scale, but axes are now in the data's units.
    """
    setup["settings"]["log10"] = setup["drop_zeros"] = setup.pop("log10")
    for slot, edits in setup["figures"]["edits"].items():
        key, logged, _ = slot.partition(":")[0].partition(" log10")
        axes = {"q-q": "xy", "sweep-mode": "y"}.get(key, "x" * (key in _OVER_VALUES))
        for axis in axes if logged else "":
            limits = edits[f"{axis}_limits"]
            limits[:] = (None if end is None else 10.0 ** min(end, 300) for end in limits)
            edits[f"log_{axis}"] = None


def _from_1(index: Json, table: Table) -> None:
    index["app"] = "0.1.0"
    index["source"] = index["source"] and quote(index["source"])
    setup = index["setup"]
    setup["steps"] = [
        {"type": "missing codes", "column": name, "codes": codes}
        for name, codes in setup.pop("missing_codes", {}).items()
    ] + [
        {"type": "kept", "column": column.name}
        for column in table.columns
        if column.description == "Made in Features"
    ]
    _scale_from_1(index["setup"])
    if setup.get("features"):
        setup["features"] |= {"stop_words": "keep", "remove_level": False, "ratios": False}
        setup["features"]["categories"] = True


#: The step at place N takes version N + 1 to the next.
_STEPS: tuple[Callable[[Json, Table], None], ...] = (_from_1,)
VERSION = len(_STEPS) + 1


def migrate(index: Json, table: Table) -> Json:
    """Changes `index` in place. `table` is the study's own, as it was read."""
    for step in _STEPS[index["version"] - 1 :]:
        step(index, table)
    return index
