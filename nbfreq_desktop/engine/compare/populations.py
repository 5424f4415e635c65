"""The populations in all the groups together, and each one's share and centre in each group."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from nbfreq_desktop.engine.common import AnalysisError, Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import Contrasts, as_ratios
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.scores import score_contrasts
from nbfreq_desktop.engine.compare.shares import share_contrasts
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings

#: Populations that a cut-off parts worse than this are too much of a model to count rows in.
_MOST_MISASSIGNED = 0.1


@dataclass(frozen=True, eq=False)
class ComparedPopulation:
    """The rows above the cut-off `low` and up to `high`, and the tests of their share and mean."""

    low: float
    high: float
    shares: Contrasts
    centres: Contrasts


def _pooled(groups: ComparedGroups) -> Result:
    """The analysis of all the groups' rows together, with their design."""
    about_rows: dict[str, Any] = {}
    if weighting := groups.rows[0].design.weighting:
        about_rows[weighting] = np.concatenate([rows.weights for rows in groups.rows])
    if keys := [rows.keys for rows in groups.rows if rows.keys is not None]:
        about_rows["times" if groups.unit == "time" else "subjects"] = np.concatenate(keys)
    sample = Sample(np.concatenate([rows.values for rows in groups.rows]), **about_rows)
    return Result(sample.on_scale(groups.log10), Settings(log10=groups.log10))


def _cutoffs(groups: ComparedGroups, progress: Progress | None) -> Floats:
    """The values that part the populations; none unless all are parted well."""
    if groups.is_censored or not groups.has_sample_size:
        return np.empty(0)
    try:
        cutoffs = _pooled(groups).populations(progress=progress).cutoffs
    except AnalysisError:  # ratings and values that go round have no populations
        return np.empty(0)
    are_apart = (cutoffs["misassigned"] <= _MOST_MISASSIGNED).all() and cutoffs[
        "value"
    ].notna().all()
    return cutoffs["value"].to_numpy() if are_apart else np.empty(0)


def compare_populations(
    groups: ComparedGroups, progress: Progress | None = None
) -> list[ComparedPopulation]:
    """Each population in ascending order; none if there is just one.

    The cut-offs come from all the rows, whatever their group, so they favour no difference.
    """
    if not len(cutoffs := _cutoffs(groups, progress)):
        return []
    found = []
    for low, high in pairwise([-np.inf, *cutoffs.tolist(), np.inf]):
        inside = [(rows.values > low) & (rows.values <= high) for rows in groups.rows]
        own = [np.where(rows, x, np.nan) for rows, x in zip(inside, groups.positions, strict=True)]
        centres = score_contrasts(groups, groups.units(own))
        shares = share_contrasts(groups, [rows.astype(float) for rows in inside])
        found.append(
            ComparedPopulation(low, high, shares, as_ratios(centres) if groups.log10 else centres)
        )
    return found
