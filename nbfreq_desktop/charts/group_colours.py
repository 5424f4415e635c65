"""The colour of each group, which is the same in every figure and whatever is filtered out."""

from collections.abc import Mapping, Sequence

from nbfreq_desktop.charts.palette import Hex, Ink

#: The palette's colours in the order that groups take them, without the green that marks a peak.
INKS = (0, 1, 3, 4, 5, 7, 6)


def group_inks(
    names: Sequence[str], custom: Mapping[str, str], ordered: bool = False
) -> dict[str, Ink]:
    """The colour of each group, by its name.

    Parameters
    ----------
    names
        All the groups of a column, hidden ones too, so that hiding one recolours no other.
    custom
        Colours that the user picked, as "#rrggbb" by the group's name.
    ordered
        Whether the groups have an order, as years do. Those take a colour ramp, and so do more
        groups than there are `INKS`.
    """
    inks: dict[str, Ink] = dict(zip(names, INKS, strict=False))
    if ordered or len(names) > len(INKS):
        inks = {name: index / max(len(names) - 1, 1) for index, name in enumerate(names)}
    return inks | {name: Hex(colour) for name, colour in custom.items()}
