"""Where notes go so that none overlaps another or leaves the plot. Units are pixels, y upwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Point = tuple[float, float]
_TIERS = 6


@dataclass(frozen=True)
class Spot:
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


def _candidates(anchor: Point, size: Point, gap: float) -> Iterator[Spot]:
    (x, y), (width, height) = anchor, size
    for upwards in (True, False):
        for tier in range(_TIERS):
            rise = gap + tier * height
            bottom = y + rise if upwards else y - rise - height
            for left, side in ((x + gap, x + gap), (x - gap - width, x - gap)):
                yield Spot((left, bottom), size, (side, bottom + height / 2) if tier else None)


def place(
    anchors: Sequence[Point], sizes: Sequence[Point], bounds: Point, gap: float
) -> list[Spot | None]:
    """A spot for each note, earlier ones first; None where it is out of view or has no room."""

    def inside(corner: Point, size: Point) -> bool:
        return all(0 <= corner[axis] <= bounds[axis] - size[axis] for axis in (0, 1))

    spots: list[Spot | None] = []
    for anchor, size in zip(anchors, sizes, strict=True):
        free = (
            spot
            for spot in _candidates(anchor, size, gap)
            if inside(spot.corner, size)
            and not any(other and spot.overlaps(other, gap) for other in spots)
        )
        spots.append(next(free, None) if inside(anchor, (0, 0)) else None)
    return spots
