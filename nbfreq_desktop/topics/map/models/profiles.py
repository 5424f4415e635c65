"""What sets each group apart, and which of its rows are typical."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.topics.map.models.geometry import MapFeatures, SearchSpace

MOST_TRAITS, TYPICAL_ITEMS = 5, 3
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
    #: An item from the middle of it, and then one from each end.
    typical: np.ndarray


def _typical(points: np.ndarray) -> np.ndarray:
    """The point nearest to the mean of each third, along the line on which the points differ most.

    Those nearest to the mean of all would be alike, and hide that a group is mixed.
    """
    centred = points - points.mean(axis=0)
    order = np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")
    thirds = np.array_split(order, min(TYPICAL_ITEMS, len(order)))
    picked = [
        third[np.linalg.norm(points[third] - points[third].mean(axis=0), axis=1).argmin()]
        for third in thirds
    ]
    return np.array([picked.pop(len(picked) // 2), *picked])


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
        result.append(Profile(members, traits, members[_typical(space.points[members])]))
    return result
