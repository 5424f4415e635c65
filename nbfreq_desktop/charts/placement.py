"""Where notes go so that none overlaps another or leaves the plot. Units are pixels, y upwards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbfreq_desktop.charts.model import Chart, VerticalLine

Point = tuple[float, float]
#: The opacity of the paper behind a note.
BACKING = 0.85
_TIERS = 6


@dataclass(frozen=True)
class Spot:
    anchor: Point
    #: The note's lower left corner.
    corner: Point
    size: Point
    #: Where a line from the anchor ends, for a note that had to stand off from it.
    leader: Point | None

    def overlaps(self, other: "Spot", gap: float) -> bool:
        return all(
            self.corner[axis] < other.corner[axis] + other.size[axis] + space
            and other.corner[axis] < self.corner[axis] + self.size[axis] + space
            for axis, space in ((0, gap), (1, -0.01))
        )

    def leads_through(self, other: "Spot") -> bool:
        """Leaders are almost upright, so the box around one stands for it."""
        return self.leader is not None and all(
            min(self.anchor[axis], self.leader[axis]) < other.corner[axis] + other.size[axis]
            and other.corner[axis] < max(self.anchor[axis], self.leader[axis])
            for axis in (0, 1)
        )

    def seems_to_name(self, point: Point) -> bool:
        """With no leader, a note is taken to belong to any point that it stands by."""
        (left, bottom), (width, height) = self.corner, self.size
        return (
            self.leader is None
            and point != self.anchor
            and left - height / 2 < point[0] < left + width + height / 2
            and bottom - height < point[1] < bottom + 2 * height
        )


def marked_values(chart: Chart) -> list[float]:
    """Where upright lines cross the chart."""
    return [layer.x for layer in chart.layers if isinstance(layer, VerticalLine)]


def _candidates(anchor: Point, size: Point, gap: float, lines: Sequence[float]) -> Iterator[Spot]:
    """The nearest first, and of the two sides first the one that fewer lines run through."""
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


def _confusions(spot: Spot, others: Iterable[Spot], anchors: Sequence[Point]) -> int:
    crossings = sum(spot.leads_through(other) + other.leads_through(spot) for other in others)
    return crossings + sum(map(spot.seems_to_name, anchors))


def place(
    anchors: Sequence[Point],
    sizes: Sequence[Point],
    bounds: Point,
    gap: float,
    lines: Sequence[float] = (),
) -> list[Spot | None]:
    """A spot for each note; None where it is out of view or, after earlier ones, has no room.

    `lines` are the places of upright lines, which notes avoid where they can.
    """

    def inside(corner: Point, size: Point) -> bool:
        return all(0 <= corner[axis] <= bounds[axis] - size[axis] for axis in (0, 1))

    def in_order(order: Iterable[int]) -> tuple[list[bool], int, dict[int, Spot]]:
        spots: dict[int, Spot] = {}
        confusions = 0
        for index in order:
            best = None
            for spot in _candidates(anchors[index], sizes[index], gap, lines):
                if inside(spot.corner, spot.size) and not any(
                    spot.overlaps(other, gap) for other in spots.values()
                ):
                    count = _confusions(spot, spots.values(), anchors)
                    best = (count, spot) if best is None or count < best[0] else best
                    if not count:
                        break
            if best is not None:
                confusions, spots[index] = confusions + best[0], best[1]
        return [index not in spots for index in seen], confusions, spots

    seen = [index for index, anchor in enumerate(anchors) if inside(anchor, (0, 0))]
    tries = [in_order(seen)]
    if tries[0][1]:
        # Notes on a row of points form a staircase, clear of all leaders, if placed from one end.
        across = sorted(seen, key=lambda index: anchors[index][0])
        tries += [in_order(across), in_order(reversed(across))]
    spots = min(tries, key=lambda each: each[:2])[2]
    return [spots.get(index) for index in range(len(anchors))]
