"""Edits of the report's contents."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import MOST_ITEMS, MOST_PANELS, Contents, Item, Layout


def snapshot(setup: Setup) -> Setup:
    """The setup as a pin stores it: without the steps, the figure style and the report."""
    return replace(setup, steps=(), figures=FigureOptions(), report=Contents())


def as_pinned(study: Study, pinned: Setup) -> Study:
    """The study with a pin's choices, but with the present steps, so that corrections apply."""
    style = replace(study.setup.figures, edits={})
    return replace(study, setup=replace(pinned, steps=study.setup.steps, figures=style))


def with_items(study: Study, items: Sequence[Item[Setup]]) -> Study:
    if len(items) > MOST_ITEMS:
        raise UserError(f"A report holds at most {MOST_ITEMS} figures and tables; remove some.")
    return study.changed(report=replace(study.setup.report, items=tuple(items)))


def add_items(study: Study, *new: Item[Setup]) -> Study:
    return with_items(study, (*study.setup.report.items, *new))


def set_item(study: Study, index: int, *new: Item[Setup]) -> Study:
    """Replaces the item at `index` with the new ones. With none, it is removed."""
    items = study.setup.report.items
    return with_items(study, (*items[:index], *new, *items[index + 1 :]))


def remove_items(study: Study, indices: Sequence[int]) -> Study:
    items = study.setup.report.items
    return with_items(study, [item for index, item in enumerate(items) if index not in indices])


def move_item(study: Study, index: int, to: int) -> Study:
    items = list(study.setup.report.items)
    items.insert(to, items.pop(index))
    return with_items(study, items)


def combine(study: Study, indices: Sequence[int]) -> Study:
    """Joins items into one figure, with their annotations, at the position of the first."""
    items = [study.setup.report.items[index] for index in indices]
    pins = tuple(pin for item in items for pin in item.pins)
    if not all(item.is_figure for item in items):
        raise UserError("Only figures can be combined; choose no table.")
    if len(pins) > MOST_PANELS:
        raise UserError(f"A figure holds at most {MOST_PANELS} plots; choose fewer.")
    starts = [sum(len(item.pins) for item in items[:position]) for position in range(len(items))]
    annotations = tuple(
        replace(each, panel=start + panel_in_item)
        for item, start in zip(items, starts, strict=True)
        for each in item.layout.annotations
        for panel_in_item in (range(len(item.pins)) if each.panel is None else [each.panel])
    )
    combined = Item(pins, layout=Layout(annotations=annotations))
    return remove_items(set_item(study, indices[0], combined), indices[1:])


def split(study: Study, index: int) -> Study:
    """Turns a figure of several panels into one item for each panel."""
    item = study.setup.report.items[index]

    def layout_of(index_of_panel: int) -> Layout:
        kept = (each for each in item.layout.annotations if each.panel in (None, index_of_panel))
        return Layout(annotations=tuple(replace(each, panel=None) for each in kept))

    return set_item(
        study,
        index,
        *(
            Item((pin,), layout=layout_of(index_of_panel))
            for index_of_panel, pin in enumerate(item.pins)
        ),
    )


def setups_of(study: Study) -> list[Setup]:
    """The study's own setup, and then that of every pin."""
    return [study.setup, *(pin.setup for item in study.setup.report.items for pin in item.pins)]


def in_every_pin(study: Study, change: Callable[[Setup], Setup]) -> Study:
    """Applies `change` to the setup of every pin, as when a column is renamed."""
    return with_items(
        study,
        [
            replace(item, pins=tuple(replace(pin, setup=change(pin.setup)) for pin in item.pins))
            for item in study.setup.report.items
        ],
    )
