"""Bringing the index of an older study up to the present format.

A migration works on plain JSON, never on the live classes, so it stays right when they change.
"""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from nbfreq_desktop.tables import Column, Table

Json = dict[str, Any]


#: The figures of format 1 that had the values on the x axis.
_VALUES_ON_X = (
    *("histogram", "contact-sheet", "modes", "heat-map", "alternatives", "outlier-rules", "fit"),
    *("compare-panels", "compare-overlay", "compare-ridgeline", "compare-one"),
)
#: Which axes of each figure showed the values.
_VALUE_AXES = dict.fromkeys(_VALUES_ON_X, "x") | {"q-q": "xy", "sweep-mode": "y"}


def _scale_from_1(setup: Json) -> None:
    """Converts the log scale, for which format 1 replaced the values by their logarithms.

    ζ means the same on today's log scale, but axis limits are now in the units of the data.
    """
    setup["settings"]["log10"] = setup["drop_zeros"] = setup.pop("log10")
    for slot, edits in setup["figures"]["edits"].items():
        key, logged, _ = slot.partition(":")[0].partition(" log10")
        if not logged:
            continue
        for axis in _VALUE_AXES.get(key, ""):
            limits = edits[f"{axis}_limits"]
            limits[:] = (None if end is None else 10.0 ** min(end, 300) for end in limits)
            edits[f"log_{axis}"] = None


def _from_1(index: Json, table: Table) -> None:
    """Converts format 1 to 2, with settings that keep the old study's results."""
    index["app"] = "0.1.0"
    index["source"] = index["source"] and quote(index["source"])
    setup = index["setup"]
    setup["steps"] = [
        {"type": "missing codes", "column": name, "codes": codes}
        for name, codes in setup.pop("missing_codes", {}).items()
    ]
    _scale_from_1(index["setup"])
    if setup.get("features"):
        setup["features"] |= {"stop_words": "keep", "remove_level": False, "ratios": False}
        setup["features"]["categories"] = True


def _setups(index: Json) -> list[Json]:
    """The study's own set-up, and that of each figure or table in its report."""
    items = index["setup"].get("report", {}).get("items", ())
    return [index["setup"], *(pin["setup"] for item in items for pin in item["pins"])]


def _viewpoint_from_2(index: Json) -> None:
    """Trends and Orbits were views of Compare, and are now Time's. The plot is a setting now."""
    viewpoint = index.get("context", {}).get("viewpoint", {})
    views = viewpoint.get("views", {})
    index["setup"].setdefault("comparing", {})["drawing"] = views.pop("compare.drawing", None)
    if views.get("compare") in ("trends", "orbits"):
        views["time"] = views.pop("compare")
        if viewpoint.get("place") == "compare":
            viewpoint["place"] = "time"


def _bases_from_2(setup: Json) -> None:
    """Gathers the settings of each finding. The Map's did not record its periods."""
    for step in setup.get("steps", ()):
        if step["type"] == "peak of":
            period = step.pop("period", None)
            periods = {} if period is None else {step["column"]: period}
        elif step["type"] == "from features":
            used = step["choices"].get("columns", ())
            periods = {name: p for name, p in setup.get("periods", {}).items() if name in used}
        else:
            continue
        recorded = {key: step.pop(key) for key in ("filters", "limits", "weighting") if key in step}
        step["basis"] = {**recorded, "periods": periods, "rows": {"subject": [], "time": []}}


def _group_order_from_2(setup: Json) -> None:
    """Groups followed the alphabet, which set their colours and the sign of each difference."""
    setup.setdefault("comparing", {})["alphabetical"] = True


def _map_groups_from_2(setup: Json) -> None:
    """The Map showed every group that it found, and never a cut. It dealt its folds in order."""
    steps = (step for step in setup.get("steps", ()) if step["type"] == "from features")
    for choices in filter(None, (setup.get("features"), *(step["choices"] for step in steps))):
        choices["sums_up"] = choices["by_content"] = False


def _figures_from_2(setup: Json) -> None:
    """Edits were kept apart for the log scale, and a panel's title apart from its other edits.

    Labels on the curve were printed, and no figure had brackets.
    """
    setup.setdefault("figures", {})["note_values"] = True
    edits, is_log = setup["figures"].get("edits", {}), setup["settings"].get("log10")
    for slot in list(edits):
        key, colon, column = slot.partition(":")
        if key.endswith(" log10"):
            logged, plain = edits.pop(slot), key.removesuffix(" log10") + colon + column
            edits[plain] = logged if is_log else edits.get(plain, logged)
    for item in setup.get("report", {}).get("items", ()):
        for pin in item["pins"]:
            pin.setdefault("edits", {})["brackets"] = "none"
            if (title := pin.pop("title", None)) or item["pins"][1:]:
                pin["edits"]["title"] = title


#: The functions that sum up a column, in format 2.
_SUMMARY = re.compile(r"(?i)\b(mean|average|median|sd|stdev|sum|min|max|groupmean)\s*\(")
_SCORE_NAME = re.compile(r"Score for (.+?)(?: \(\d+\))?")


def _steps_from_2(setup: Json) -> None:
    """Formulas go on counting unticked rows, and scores get the class that they are named for."""
    steps = setup["steps"] = [step for step in setup.get("steps", ()) if step["type"] != "kept"]
    for place, step in enumerate(steps):
        if step["type"] == "formula" and _SUMMARY.search(step["formula"]):
            step["skips_unticked"] = False
        if step.get("source") == "scores":
            classes = [m[1] for name in step["makes"] if (m := _SCORE_NAME.fullmatch(name))]
            for later in steps[place:]:
                if later["type"] == "merge" and later["column"] == step["choices"]["label"]:
                    classes = [later["into"] if c in later["categories"] else c for c in classes]
            step["classes"] = classes if len(classes) == len(step["makes"]) else []


def _zeros_from_2(index: Json, table: Table) -> None:
    """Leaves out the zeros that a study of logarithms from format 1 could not take.

    A filter does that for one column. Columns side by side each lose their own, as missing values.
    """
    steps = index["setup"]["steps"]
    new_names = {step["in_file"]: step["column"] for step in steps if step["type"] == "rename"}
    columns = {new_names.get(column.name, column.name): column for column in table.columns}
    corrected = {step["column"] for step in steps if step["type"] in ("correction", "retype")}
    for setup in _setups(index):
        if not (setup.pop("drop_zeros", False) and setup["settings"].get("log10")):
            continue
        comparing = setup.get("comparing", {})
        years = [name for name in columns if re.search(r"\d{4}", name)]
        compared = [] if comparing.get("by") else comparing.get("columns") or years
        for name in filter(None, dict.fromkeys([setup["column"], *compared])):
            column = columns.get(name)
            if column is not None and name not in corrected and 0 not in column.numbers():
                continue
            if len(compared) < 2:
                above_zero = {"type": "condition", "column": name, "relation": ">", "value": 0.0}
                setup["filters"] = [*setup.get("filters", ()), above_zero]
                continue
            codes = [] if column is None else list(column.missing_codes)
            for step in steps:
                if (step["type"], step.get("column")) == ("missing codes", name):
                    codes = step["codes"]
            if 0 not in codes:
                steps.append({"type": "missing codes", "column": name, "codes": [*codes, 0.0]})


def split_off_findings(index: Json, table: Table) -> tuple[Table, dict[str, Column]]:
    """Takes out of a migrated study's table the columns that format 1 made and stored in it.

    Each becomes a finding that reads no column, so its numbers stay for as long as the rows do.
    Returns the table as it was read, and those columns by their present names.
    """
    made = {c.name: c for c in table.columns if c.description == "Made in Features"}
    if index["version"] > 2 or not made:
        return table, {}
    steps = index["setup"]["steps"]
    renames = [step for step in steps if step["type"] == "rename" and step["in_file"] in made]
    names = {name: name for name in made} | {step["in_file"]: step["column"] for step in renames}
    steps[:] = [
        {"type": "from features", "makes": [name], "source": "", "choices": {}, "basis": {}}
        for name in names.values()
    ] + [step for step in steps if step not in renames]
    read = tuple(column for column in table.columns if column.name not in made)
    return replace(table, columns=read), {names[name]: column for name, column in made.items()}


def migrate_table(parts: dict[str, bytes]) -> dict[str, bytes]:
    """Converts a stored table of version 1, whose notices were only sentences."""
    entry = json.loads(parts["table.json"])
    if entry["version"] != 1:
        return parts
    remarks = [{"rule": "import", "text": text} for text in entry["remarks"]]
    return parts | {"table.json": json.dumps(entry | {"version": 2, "remarks": remarks}).encode()}


def _from_2(index: Json, table: Table) -> None:
    """Converts format 2 to 3."""
    _bases_from_2(index["setup"])
    _steps_from_2(index["setup"])
    _zeros_from_2(index, table)
    _viewpoint_from_2(index)
    _figures_from_2(index["setup"])
    for setup in _setups(index):
        _group_order_from_2(setup)
        setup["rows"] = {"applies_guesses": False}
        _map_groups_from_2(setup)


#: The first converts format 1 to 2, the next 2 to 3, and so on.
_MIGRATIONS: tuple[Callable[[Json, Table], None], ...] = (_from_1, _from_2)
VERSION = len(_MIGRATIONS) + 1


def migrate(index: Json, table: Table) -> Json:
    """Changes `index` in place. `table` is the study's own, as it was read."""
    for migration in _MIGRATIONS[index["version"] - 1 :]:
        migration(index, table)
    return index
