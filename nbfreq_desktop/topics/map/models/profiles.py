"""What sets each group apart, and which of its rows are typical."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.topics.map.models.geometry import MapFeatures, SearchSpace

MOST_TRAITS, TYPICAL_ITEMS = 5, 5
# A feature is a trait of a group if the group's mean is this many SDs from the other rows' mean.
_MIN_SHIFT = 0.5


class Trait(NamedTuple):
    """A feature in which a group is higher or lower than the other items."""

    #: Its index in `MapFeatures.names`.
    feature: int
    higher: bool


@dataclass(frozen=True, eq=False)
class Profile:
    """One group: its items, what sets it apart, and its most typical items."""

    members: np.ndarray
    #: The strongest first. A category or a word is a trait only if present, never if absent.
    traits: list[Trait]
    #: The items nearest to its mean, the nearest first.
    typical: np.ndarray


def group_profiles(labels: np.ndarray, features: MapFeatures, space: SearchSpace) -> list[Profile]:
    """A profile of each group, in order. `labels` has each item's group, from 1."""
    matrix = features.matrix
    mean = matrix.mean(axis=0)
    dense = isinstance(matrix, np.ndarray)
    variance = matrix.var(axis=0) if dense else (matrix * matrix).mean(axis=0) - mean**2
    spread = np.sqrt(np.where(variance > 0, variance, np.inf))
    result = []
    for group in range(1, labels.max() + 1):
        members = np.flatnonzero(labels == group)
        # The difference from the overall mean, over the others' share, is that from their mean.
        share_of_others = 1 - len(members) / len(labels)
        shift = np.zeros(len(mean))
        if share_of_others > 0.01:
            shift = (matrix[members].mean(axis=0) - mean) / spread / share_of_others
        strength = np.r_[abs(shift[: features.numeric_count]), shift[features.numeric_count :]]
        best = np.argsort(-strength, kind="stable")[:MOST_TRAITS]
        traits = [Trait(int(k), bool(shift[k] > 0)) for k in best if strength[k] >= _MIN_SHIFT]
        points = space.points[members]
        nearest = np.argsort(np.linalg.norm(points - points.mean(axis=0), axis=1), kind="stable")
        result.append(Profile(members, traits, members[nearest[:TYPICAL_ITEMS]]))
    return result
