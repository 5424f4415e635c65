"""What sets each group apart, and which of its rows are typical."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.topics.map.models.geometry import Mapped, Space

MOST_MARKS, TYPICAL = 5, 5
# A feature marks a group if the group's mean is this many SDs from that of the other rows.
_LEAST = 0.5


class Trait(NamedTuple):
    #: Its place in `Mapped.names`.
    feature: int
    higher: bool


@dataclass(frozen=True, eq=False)
class Profile:
    members: np.ndarray
    #: The strongest first. A category or a word marks a group only by being there.
    marks: list[Trait]
    #: The items nearest to its mean, the nearest first.
    typical: np.ndarray


def profiles(labels: np.ndarray, made: Mapped, space: Space) -> list[Profile]:
    """One for each group, from the first."""
    matrix = made.matrix
    mean = matrix.mean(axis=0)
    dense = isinstance(matrix, np.ndarray)
    variance = matrix.var(axis=0) if dense else (matrix * matrix).mean(axis=0) - mean**2
    spread = np.sqrt(np.where(variance > 0, variance, np.inf))
    found = []
    for group in range(1, labels.max() + 1):
        members = np.flatnonzero(labels == group)
        others = 1 - len(members) / len(labels)
        shift = (matrix[members].mean(axis=0) - mean) / spread * (others > 0.01) / max(others, 0.01)
        strength = np.r_[abs(shift[: made.amounts]), shift[made.amounts :]]
        best = np.argsort(-strength, kind="stable")[:MOST_MARKS]
        marks = [Trait(int(k), bool(shift[k] > 0)) for k in best if strength[k] >= _LEAST]
        own = space.points[members]
        nearest = np.argsort(np.linalg.norm(own - own.mean(axis=0), axis=1), kind="stable")
        found.append(Profile(members, marks, members[nearest[:TYPICAL]]))
    return found
