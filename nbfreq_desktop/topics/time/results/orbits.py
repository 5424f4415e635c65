"""Each row's value and position relative to the peak, across the compared series."""

from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.engine.sample.scales import shorter_way_round
from nbfreq_desktop.engine.time import orbits
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.topics.compare.results.paths import Paths, paths_of
from nbfreq_desktop.topics.time.results.trends import common_zeta, origins


@dataclass(frozen=True, eq=False)
class Orbits(Paths):
    """Paths, with each value's position in ζ from the peak, and each row's mean speed."""

    positions: np.ndarray
    speeds: np.ndarray

    def take(self, rows: list[int]) -> "Orbits":
        own = {name: getattr(self, name)[rows] for name in ("values", "positions", "speeds")}
        return replace(self, names=[self.names[row] for row in rows], **own)

    def notable(self) -> list[int]:
        """The fastest riser, the fastest faller and a middling row, among the most complete."""
        filled = np.isfinite(self.positions).sum(axis=1) * np.isfinite(self.speeds)
        rows = np.flatnonzero(filled >= max(filled.max(initial=0), 2))
        rows = rows[np.argsort(self.speeds[rows], kind="stable")]
        return list(dict.fromkeys(rows[[-1, len(rows) // 2, 0]].tolist())) if len(rows) else []


def orbits_of(
    comparison: Comparison, setup: Setup, followed_only: bool, progress: Progress = silent
) -> Orbits:
    """The orbits of all rows, or of the followed ones only."""
    comparison.require_same_unit()
    paths, centres = paths_of(comparison, setup, followed_only), origins(comparison, progress)
    zeta, sample = common_zeta(comparison), comparison.analyses[0].result.sample
    zetas = comparison.values_of("zeta") if zeta is None else np.full(len(centres), zeta)
    values = paths.values
    if comparison.log10:
        values, centres = (
            sample.to_position(np.where(x > 0, x, np.nan)) for x in (values, centres)
        )
    if sample.period is not None:
        values = centres + shorter_way_round(values - centres, sample.period)
    positions = orbits.positions(values, centres, zetas)
    return Orbits(paths.names, paths.values, paths.ambiguous, positions, orbits.speeds(positions))
