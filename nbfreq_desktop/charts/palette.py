"""Colours by meaning. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NewType

import numpy as np

Role = Literal["data", "mode", "outlier", "zeta", "second", "muted", "faint", "text", "paper"]
#: A colour that the user chose, as in "#0072b2".
Hex = NewType("Hex", str)
# An int is the index of a category; a float from 0 to 1 is a place in an order, such as time.
Ink = Role | Hex | int | float
#: How bright red, green and blue look.
_LUMA = (0.299, 0.587, 0.114)


@dataclass(frozen=True)
class Palette:
    """The colours of one theme.

    Attributes
    ----------
    roles
        A colour for each meaning, such as "outlier".
    categories
        The colours that groups take in rotation.
    ramp
        The stops of a gradient, for heat maps and ordered series.
    grey
        Whether the user's own colours are turned to grey too.
    """

    roles: Mapping[str, str]
    categories: tuple[str, ...]
    ramp: tuple[str, ...]
    grey: bool = False

    def colour(self, ink: Ink) -> str:
        """The colour of an ink, as in "#0072b2"."""
        if isinstance(ink, str) and self.grey and ink not in self.roles:
            return "#" + 3 * f"{round(np.dot(list(bytes.fromhex(ink[1:])), _LUMA)):02x}"
        if isinstance(ink, str):
            return self.roles.get(ink, ink)
        if isinstance(ink, int | np.integer):
            return self.categories[ink % len(self.categories)]
        # The ramp's first shades are too near the background to draw a line with.
        return "#{:02x}{:02x}{:02x}".format(*self.shades(np.array(0.4 + 0.6 * ink)))

    def shades(self, levels: np.ndarray) -> np.ndarray:
        """The ramp's colours at levels from 0 to 1, with RGB bytes along a new last axis."""
        stops = np.array([list(bytes.fromhex(colour[1:])) for colour in self.ramp])
        places = np.linspace(0, 1, len(stops))
        channels = [np.interp(np.nan_to_num(levels), places, stop) for stop in stops.T]
        return np.stack(channels, axis=-1).astype(np.uint8)


# Each role's colour on white, on a dark screen, and in greyscale print.
_ROLES = {
    "data": ("#0072b2", "#56b4e9", "#000000"),
    "mode": ("#008a64", "#2fd0a0", "#000000"),
    "outlier": ("#d55e00", "#ff8a3d", "#000000"),
    "zeta": ("#b8508c", "#e59bc4", "#404040"),
    "second": ("#c98a00", "#f0c442", "#606060"),
    "muted": ("#7a7f87", "#9aa0a8", "#808080"),
    "faint": ("#c4c8ce", "#50555c", "#c8c8c8"),
    "text": ("#1f2328", "#e6e8eb", "#000000"),
    "paper": ("#ffffff", "#1c1e21", "#ffffff"),
}
LIGHT = Palette(
    {role: colours[0] for role, colours in _ROLES.items()},
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1f2328", "#8c6d31"),
    ("#ffffff", "#c7e9b4", "#41b6c4", "#225ea8", "#081d58"),
)
DARK = Palette(
    {role: colours[1] for role, colours in _ROLES.items()},
    ("#56b4e9", "#ff8a3d", "#2fd0a0", "#e59bc4", "#f0e442", "#7f8cf0", "#e6e8eb", "#c49c5a"),
    ("#1c1e21", "#3b528b", "#21918c", "#5ec962", "#fde725"),
)
GREY = Palette(
    {role: colours[2] for role, colours in _ROLES.items()},
    ("#000000", "#777777", "#404040", "#aaaaaa"),
    ("#ffffff", "#000000"),
    grey=True,
)


def _negative(colour: str) -> str:
    return f"#{0xFFFFFF - int(colour[1:], 16):06x}"


GREY_ON_DARK = Palette(
    {role: _negative(colour) for role, colour in GREY.roles.items()}
    | {"paper": DARK.roles["paper"]},
    tuple(map(_negative, GREY.categories)),
    (DARK.roles["paper"], "#ffffff"),
    grey=True,
)
