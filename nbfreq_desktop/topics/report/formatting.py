"""Edits of a figure's format, which reach it wherever it is: in its place, and in the report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from nbfreq_desktop.study.edits import edit_figure
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import in_every_pin, set_item, with_items
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item, Pin
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.recipe import Recipe


@dataclass(frozen=True)
class FormatTarget:
    """The figure that is being formatted.

    Attributes
    ----------
    recipe
        The kind of figure.
    pinned
        The index of an item of the report and of a pin in it. None is the figure on screen.
    """

    recipe: Recipe
    pinned: tuple[int, int] | None = None

    def _pin(self, study: Study) -> Pin[Setup] | None:
        items = study.setup.report.items
        return items[self.pinned[0]].pins[self.pinned[1]] if self.pinned else None

    def edits(self, study: Study) -> FigureEdits:
        pin = self._pin(study)
        return pin.edits if pin else self.recipe.edits(study.setup)

    def changed(self, study: Study, **changes: Any) -> Study:
        """Changes fields of `FigureEdits` for this figure, and for all that show the same rows."""
        if self.pinned and self.pinned[1] and "points" in changes:
            # One figure has one type size, which is that of its first panel.
            first = study.setup.report.items[self.pinned[0]].pins[0]
            study = _with_pin_changed(study, first, {"points": changes["points"]})
        own = self._pin(study)
        shown = _identity(self.recipe, own.setup if own else study.setup)

        def follows(pin: Pin[Setup]) -> bool:
            recipe = catalogue.RECIPES.get(pin.key) if pin.kind == "figure" else None
            return recipe is not None and _identity(recipe, pin.setup) == shown

        # Several pins of the same rows differ on purpose, as in their range, so none leads.
        pins = [pin for item in study.setup.report.items for pin in item.pins if follows(pin)]
        linked = own or (pins[0] if len(pins) == 1 else None)
        if linked is not None:
            study = _with_pin_changed(study, linked, changes)
        if own is None or (len(pins) == 1 and _identity(self.recipe, study.setup) == shown):
            edits = replace(self.recipe.edits(study.setup), **changes)
            study = edit_figure(study, self.recipe.slot(study.setup), edits)
        return study

    def resized(self, study: Study, size: tuple[float, float] | None, refit: bool = False) -> Study:
        """Sets the printed size, which for a panel is that of the figure that it is part of.

        With `refit`, such a figure takes the height that its panels need at the new width.
        """
        if self.pinned is None:
            return self.changed(study, size=size)
        item = study.setup.report.items[self.pinned[0]]
        width, height = size if size and item.pins[1:] else (None, None)
        layout = replace(item.layout, width=width, height=None if refit else height)
        study = set_item(study, self.pinned[0], replace(item, layout=layout))
        return study if item.pins[1:] else self.changed(study, size=size)


def _identity(recipe: Recipe, setup: Setup) -> object:
    """Equal for figures of one kind that show the same rows, and so suit the same titles."""
    return recipe.slot(setup), setup.filters, setup.group, setup.comparing.factors


def _with_pin_changed(study: Study, target: Pin[Setup], changes: dict[str, Any]) -> Study:
    def changed(item: Item[Setup]) -> Item[Setup]:
        pins = (
            replace(pin, edits=replace(pin.edits, **changes)) if pin is target else pin
            for pin in item.pins
        )
        return replace(item, pins=tuple(pins))

    return with_items(study, list(map(changed, study.setup.report.items)))


def with_group_colours(study: Study, change: Callable[[dict[str, str]], dict[str, str]]) -> Study:
    """Changes the colours of groups, by their names, on screen and throughout the report."""

    def recoloured(setup: Setup) -> Setup:
        colours = change(setup.comparing.colours)
        return replace(setup, comparing=replace(setup.comparing, colours=colours))

    return in_every_pin(replace(study, setup=recoloured(study.setup)), recoloured)
