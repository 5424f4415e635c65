"""Titles for the report's items and their panels. They need no results, so they are instant."""

from contextlib import suppress
from itertools import compress

from nbfreq_desktop.charts.names import in_plain_words
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import as_pinned
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item, Pin
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.report.analyses.kind import column_title
from nbfreq_desktop.topics.report.analyses.registry import KINDS


def analysis_name(study: Study, pin: Pin[Setup]) -> str:
    """Name what a pin analyses, followed by its filters, as in "mass by species (sex is male)"."""
    pinned = as_pinned(study, pin.setup)
    name = KINDS[pin.about].name(pinned)
    with suppress(ValueError):  # a filter that no longer fits the table; the report says so
        if filters := "; ".join(each.describe(pinned.table) for each in pinned.setup.filters):
            name += f" ({shorten(filters, 60)})"
    return name


def analysis_names(study: Study, item: Item[Setup]) -> list[str]:
    """The distinct names of an item's analyses. "mass" is left out beside "mass by species"."""
    grouped_columns = {
        column_title(as_pinned(study, pin.setup))
        for pin in item.pins
        if pin.about == "comparison" and pin.setup.comparing.by
    }
    names = dict.fromkeys(analysis_name(study, pin) for pin in item.pins)
    return [name for name in names if name not in grouped_columns]


def title_of(study: Study, item: Item[Setup]) -> str:
    """The user's title for an item, or else the names of its plots and of what they analyse."""
    if title := item.title or (item.pins[0].edits.title if len(item.pins) == 1 else None):
        return title
    analyses = "; ".join(analysis_names(study, item))
    recipes = [catalogue.RECIPES.get(pin.key) if item.is_figure else None for pin in item.pins]
    if all(recipe and recipe.family for recipe in recipes):
        return analyses  # "Dots" or "Box" says how it is drawn, and not what it shows
    names = list(dict.fromkeys(pin.name for pin in item.pins))
    # Names after the first lose their capital, unless they start with an abbreviation.
    names[1:] = [name[0].lower() + name[1:] if name[1:2].islower() else name for name in names[1:]]
    return f"{', '.join(names)}: {analyses}"


def panel_titles(study: Study, item: Item[Setup]) -> list[str]:
    """A title for each pin: the user's, or whichever of plot and analysis differs between pins."""
    names = [(pin.name, analysis_name(study, pin)) for pin in item.pins]
    columns = {column.name for column in study.table.columns}
    differs = [len(set(each)) > 1 for each in zip(*names, strict=True)]
    return [
        (pin.edits.title if item.pins[1:] else None)
        or in_plain_words(": ".join(compress(own, differs)), columns)
        for pin, own in zip(item.pins, names, strict=True)
    ]
