"""Where notes go so that none overlaps another or leaves the plot. Units are pixels, y upwards."""

from collections.abc import Sequence

Point = tuple[float, float]
_TIERS = 5


def place(
    anchors: Sequence[Point], sizes: Sequence[Point], bounds: Point, gap: float
) -> list[Point | None]:
    """The lower left corner of each note, earlier ones first; None where there is no room.

    A note set further than `2 * gap` from its anchor needs a leader line.
    """
    taken: list[tuple[float, float, float, float]] = []
    corners: list[Point | None] = []
    for (x, y), (width, height) in zip(anchors, sizes, strict=True):
        steps = [gap + tier * height for tier in range(_TIERS)]
        bottoms = [y + step for step in steps] + [y - step - height for step in steps]
        free = (
            (left, bottom)
            for bottom in bottoms
            for left in (x + gap, x - gap - width)
            if 0 <= left <= bounds[0] - width
            and 0 <= bottom <= bounds[1] - height
            and not any(
                left < right + gap
                and other_left < left + width + gap
                and bottom < top - 0.01
                and other_bottom < bottom + height - 0.01
                for other_left, other_bottom, right, top in taken
            )
        )
        corner = next(free, None) if 0 <= x <= bounds[0] and 0 <= y <= bounds[1] else None
        if corner:
            taken.append((*corner, corner[0] + width, corner[1] + height))
        corners.append(corner)
    return corners
