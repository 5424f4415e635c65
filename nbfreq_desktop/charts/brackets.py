"""Stacks the brackets between groups so that neither their lines nor their texts touch."""

from collections.abc import Sequence

#: In multiples of the type size: the height of one level of brackets, and of a bracket's legs.
LEVEL_HEIGHT, LEG = 1.65, 0.3
#: How far the line over a section's name reaches beyond its outer groups, in groups.
SECTION_OVERHANG = 0.38


def stack(spans: Sequence[tuple[float, float]], widths: Sequence[float], gap: float) -> list[int]:
    """The level of each bracket, from 0 next to the plot. A bracket lies above all that it spans.

    Parameters
    ----------
    spans
        The two ends of each bracket, in any unit of length.
    widths
        The width of each one's text, which is centred on it and may be wider than it.
    gap
        The space that a text keeps to its neighbours. Brackets that end at one group are drawn
        half of this short, so they can share a level.
    """
    extents = []
    for (start, end), width in zip(map(sorted, spans), widths, strict=True):
        middle, half = (start + end) / 2, (width + gap) / 2
        extents.append((min(start + gap / 4, middle - half), max(end - gap / 4, middle + half)))
    levels: dict[int, int] = {}
    for index in sorted(range(len(spans)), key=lambda i: round(abs(spans[i][1] - spans[i][0]), 6)):
        low, high = extents[index]
        met = [i for i in levels if extents[i][0] < high and low < extents[i][1]]
        inside = [i for i in met if low <= extents[i][0] and extents[i][1] <= high]
        level = 1 + max((levels[i] for i in inside), default=-1)
        while any(levels[i] == level for i in met):
            level += 1
        levels[index] = level
    return [levels[index] for index in range(len(spans))]
