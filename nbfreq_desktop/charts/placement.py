"""Positions notes so that none overlaps another or leaves the plot.

Units are pixels, and y runs upwards. A leader is the thin line from a point to its note.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbfreq_desktop.charts.model import Chart, VerticalLine

Point = tuple[float, float]
#: The opacity of the background behind a note.
BACKING = 0.85
# How many rows above and below its point a note may be moved.
_TIERS = 6
# Notes in neighbouring rows touch, which rounding must not turn into an overlap.
_TOUCH = 0.01


@dataclass(frozen=True)
class Spot:
    """A position for one note.

    Attributes
    ----------
    anchor
        The point that the note belongs to.
    corner, size
        The note's lower left corner, and its width and height.
    leader
        Where the leader ends. None if the note is next to its point and needs none.
    """

    anchor: Point
    corner: Point
    size: Point
    leader: Point | None

    def overlaps(self, other: "Spot", gap: float) -> bool:
        (x, y), (other_x, other_y) = self.corner, other.corner
        return (
            y < other_y + other.size[1] - _TOUCH
            and other_y < y + self.size[1] - _TOUCH
            and x < other_x + other.size[0] + gap
            and other_x < x + self.size[0] + gap
        )

    def leader_crosses(self, other: "Spot") -> bool:
        """Whether this leader's bounding box meets the other note. Leaders are almost upright."""
        if self.leader is None:
            return False
        (x, y), (end_x, end_y), (left, bottom) = self.anchor, self.leader, other.corner
        return (
            left < max(x, end_x)
            and min(x, end_x) < left + other.size[0]
            and bottom < max(y, end_y)
            and min(y, end_y) < bottom + other.size[1]
        )

    def could_be_taken_for(self, point: Point) -> bool:
        """Whether it has no leader and is so near another point that it seems that one's."""
        (left, bottom), (width, height) = self.corner, self.size
        return (
            self.leader is None
            and point != self.anchor
            and left - height / 2 < point[0] < left + width + height / 2
            and bottom - height < point[1] < bottom + 2 * height
        )


def marked_values(chart: Chart) -> list[float]:
    """The x values of the chart's vertical lines."""
    return [layer.x for layer in chart.layers if isinstance(layer, VerticalLine)]


def _candidates(anchor: Point, size: Point, gap: float, lines: Sequence[float]) -> Iterator[Spot]:
    """Possible spots: nearest first, and first on the side that fewer vertical lines cross."""
    (x, y), (width, height) = anchor, size
    sides = [(x + gap, x + gap), (x - gap - width, x - gap)]
    sides.sort(key=lambda side: sum(side[0] < line < side[0] + width for line in lines))
    for upwards in (True, False):
        for tier in range(_TIERS):
            rise = gap + tier * height
            bottom = y + rise if upwards else y - rise - height
            for left, side in sides:
                yield Spot(
                    anchor, (left, bottom), size, (side, bottom + height / 2) if tier else None
                )


def _ambiguities(spot: Spot, others: Iterable[Spot], anchors: Sequence[Point]) -> int:
    """Count the leaders that cross a note, and the wrong points that this spot is near."""
    crossings = sum(spot.leader_crosses(other) + other.leader_crosses(spot) for other in others)
    return crossings + sum(map(spot.could_be_taken_for, anchors))


def place(
    anchors: Sequence[Point],
    sizes: Sequence[Point],
    bounds: Point,
    gap: float,
    lines: Sequence[float] = (),
) -> list[Spot | None]:
    """Find a spot for each note, or None if it is out of view or earlier notes leave no room.

    Parameters
    ----------
    anchors, sizes
        Each note's point, and its width and height.
    bounds
        The plot's width and height.
    gap
        The space to keep between a note and its point or its neighbours.
    lines
        The x positions of vertical lines, which notes avoid if they can.
    """

    def inside(corner: Point, size: Point) -> bool:
        return all(0 <= corner[axis] <= bounds[axis] - size[axis] for axis in (0, 1))

    def can_meet(one: int, other: int) -> bool:
        """Whether two notes are so near across that the spot of one may bear on the other's."""
        (width, height), apart = sizes[one], abs(anchors[one][0] - anchors[other][0])
        return apart <= width + sizes[other][0] + 3 * gap + height / 2

    def place_in_order(order: Iterable[int]) -> tuple[list[bool], int, dict[int, Spot]]:
        """Which notes found no room, how many ambiguities remain, and the spots."""
        spots: dict[int, Spot] = {}
        ambiguities = 0
        for index in order:
            best, near = None, [other for other in range(len(anchors)) if can_meet(index, other)]
            placed = [spots[other] for other in near if other in spots]
            points = [anchors[other] for other in near]
            for spot in _candidates(anchors[index], sizes[index], gap, lines):
                if inside(spot.corner, spot.size) and not any(
                    spot.overlaps(other, gap) for other in placed
                ):
                    count = _ambiguities(spot, placed, points)
                    best = (count, spot) if best is None or count < best[0] else best
                    if not count:
                        break
            if best is not None:
                ambiguities, spots[index] = ambiguities + best[0], best[1]
        return [index not in spots for index in visible], ambiguities, spots

    visible = [index for index, anchor in enumerate(anchors) if inside(anchor, (0, 0))]
    attempts = [place_in_order(visible)]
    if attempts[0][1]:
        # Notes on a row of points form a staircase, clear of all leaders, if placed from one end.
        left_to_right = sorted(visible, key=lambda index: anchors[index][0])
        attempts += [place_in_order(left_to_right), place_in_order(reversed(left_to_right))]
    spots = min(attempts, key=lambda each: each[:2])[2]
    return [spots.get(index) for index in range(len(anchors))]
