"""Choosing ζs: the first ζ of a sweep at which the largest cluster stops growing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, lazy, read_only
from nbfreq_desktop.engine.network.bulk import Bulk, bulk_of, clamp_scale
from nbfreq_desktop.engine.network.links import largest_cluster_sizes
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings

Reason = Literal["plateau", "noise floor", "longest plateau", "steps", "constant"]

#: The least pg at which ζ may be chosen, as in the paper.
_MIN_PG = 0.68
#: Under `automatic`, pg may creep up by this much and still count as steady.
_AUTOMATIC_GROWTH = 0.002


@dataclass(frozen=True, eq=False)
class ZetaChoice:
    """The sweep as it was run, and the ζ that it led to.

    Attributes
    ----------
    zeta : float
        The chosen link range, which the paper calls ζs.
    reason : {"plateau", "noise floor", "longest plateau", "steps", "constant"}
        Why: pg holds steady from there; it already did at the least ζ allowed; it never held for
        long enough; ζ is the step of coarsely rounded values; or all values are equal.
    zetas : ndarray
        The values of ζ in the sweep, ascending.
    plateau : (float, float) or None
        The range of ζ over which pg holds, from ζs on.
    scale, step, step_percent : float or None
        The sweep's `step` is `step_percent` of `scale`. All are None if a list of ζ was given.
    steps, window, min_pg
        As in `Settings`, with the preset's defaults filled in.
    """

    sample: Sample
    zeta: float
    reason: Reason
    zetas: Floats
    plateau: tuple[float, float] | None
    scale: float | None
    step: float | None
    step_percent: float | None
    steps: int
    window: int
    min_pg: float

    @lazy
    def pg(self) -> Floats:
        """The share of all rows in the largest cluster, at each of `zetas`."""
        return largest_cluster_sizes(self.sample.scaled, self.zetas) / self.sample.scaled.total


def _grid_scale(sample: Sample, settings: Settings, bulk: Bulk | None) -> tuple[float, float]:
    """What the steps are a percentage of, and the preset's own percentage."""
    if bulk is not None:
        return (bulk.floor, 5.0) if bulk.floor_is_step else (bulk.spread, 1.5)
    if settings.preset == "automatic":
        return clamp_scale(abs(sample.median) or 1.0), 1.0
    # On the ratio scale, a step of 1% is that much of each value, wherever the median lies.
    median = float(1 / np.log(10)) if sample.log10 else sample.median
    if median <= 0:
        raise AnalysisError(
            f"The {settings.preset} preset steps by a share of the median, which must be above "
            f"zero and here is {median:g}; use the automatic preset instead."
        )
    if settings.preset == "paper":
        return median, 1.0
    return median, 10.0 if sample.std >= sample.median else 5.0


def _find_plateau(
    sizes: Ints, n: int, window: int, min_pg: float, automatic: bool
) -> tuple[int, int, bool]:
    """The first and last index of the chosen plateau, and whether it meets the rule."""
    growth = _AUTOMATIC_GROWTH * n if automatic else 0
    lasts = sizes.searchsorted(sizes + growth, "right") - 1
    lengths = lasts - np.arange(len(sizes)) + 1
    high_enough = sizes / n >= min_pg
    settled = (lengths >= window) & high_enough
    if automatic:
        # In a handful of values the longest plateau is often the one with no links at all.
        lengths *= high_enough | (sizes == sizes[-1])
    first = int(settled.argmax() if settled.any() else lengths.argmax())
    return first, int(lasts[first]), bool(settled[first])


def choose_zeta(sample: Sample, settings: Settings) -> ZetaChoice:
    """Sweep ζ by the rules of the preset, and find where pg first holds steady."""
    automatic, script = settings.preset == "automatic", settings.preset == "script"
    constant = sample.min == sample.max
    bulk = bulk_of(sample) if automatic and not constant else None
    window = settings.window or (3 if script else 10)
    min_pg = (0.0 if script else _MIN_PG) if settings.min_pg is None else settings.min_pg

    scale = step = percent = None
    skipped = 0
    if settings.zetas is not None:
        zetas = np.array(settings.zetas)
    else:
        scale, preset_percent = _grid_scale(sample, settings, bulk)
        percent = settings.step_percent or preset_percent
        step, steps = scale * (percent / 100), settings.steps or (10 if script else 100)
        if not 0 < step * steps < np.inf:
            raise AnalysisError(
                "The steps of ζ are too large or small to compute; rescale the data."
            )
        zetas = scale * (np.arange(1, steps + 1) * percent / 100)
        if bulk is not None:
            skipped = min(int(zetas.searchsorted(bulk.floor)), steps - 1)

    reason: Reason
    plateau = None
    if constant:
        first, reason = 0, "constant"
    elif bulk is not None and bulk.floor_is_step and step is not None:
        first, reason = skipped, "steps"
    else:
        ordered = sample.scaled if bulk is None else bulk.ordered
        sizes = largest_cluster_sizes(ordered, zetas[skipped:])
        first, last, settled = _find_plateau(sizes, ordered.total, window, min_pg, automatic)
        reason = "noise floor" if skipped and not first else "plateau"
        if not settled:
            reason = "longest plateau"
        first += skipped
        plateau = float(zetas[first]), float(zetas[last + skipped])
    return ZetaChoice(
        sample=sample,
        zeta=float(zetas[first]),
        reason=reason,
        zetas=read_only(zetas),
        plateau=plateau,
        scale=scale,
        step=step,
        step_percent=percent,
        steps=len(zetas),
        window=window,
        min_pg=min_pg,
    )
