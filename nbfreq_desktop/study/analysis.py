"""One series with its result, in terms of the table's rows and labels."""

from dataclasses import dataclass, field

import numpy as np

from nbfreq_desktop.engine import Fit, Populations, Result, Uncertainty
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.series import DETECTED_ONLY, Series, row_labels, rows_called
from nbfreq_desktop.study.setup.figure_options import OpenLimits
from nbfreq_desktop.study.setup.model import Setup


@dataclass(frozen=True, eq=False)
class Analysis:
    """The engine's result for one series, linked back to the table's rows and labels.

    Attributes
    ----------
    series
        The values that were analysed, and the rows that they came from.
    result
        The result at the link range ζ that is in use.
    selected
        The result at ζs, the link range that the method selects. It is `result` unless the user has
        set ζ.
    setup
        The choices that the analysis was made with.
    cache
        Shared by all analyses of one series, so that moving ζ repeats no sweep.
    x_limits
        The range of values that the figure being built is to show, where the user has set one.
    """

    series: Series
    result: Result
    selected: Result
    setup: Setup
    cache: Cache = field(default_factory=Cache)
    x_limits: OpenLimits = (None, None)

    def labels(self, rows: np.ndarray) -> list[str]:
        """The names of these table rows."""
        return row_labels(self.series.table, self.setup.label, rows)

    def values_of(self, rows: np.ndarray) -> np.ndarray:
        """The values of these table rows as analysed: wrapped if circular, and NaN if unused."""
        places = self.series.places_of(rows)
        return np.where(places >= 0, self.result.sample.values[places], np.nan)

    def sorted_values_of(self, rows: np.ndarray) -> np.ndarray:
        """The values of those of the rows that are used, in ascending order."""
        values = self.values_of(rows)
        return np.sort(values[np.isfinite(values)])

    def distances(self, values: np.ndarray) -> np.ndarray:
        """How far values lie from the median, on the scale in use."""
        sample = self.result.sample
        return abs(sample.to_position(values) - sample.to_position(sample.median))

    @property
    def log_x(self) -> bool:
        """Whether plots of the values have a log axis."""
        sample = self.result.sample
        return sample.log10 or (self.setup.view.log_x and sample.period is None)

    @property
    def mode_rows(self) -> np.ndarray:
        return self.series.rows_at(np.asarray(self.result.mode_rows, np.intp))

    @property
    def outlier_rows(self) -> np.ndarray:
        return self.series.rows_at(np.flatnonzero(self.result.outliers))

    @property
    def followed_rows(self) -> np.ndarray:
        """The followed rows that have a value in this series."""
        key = (self.series.table, self.setup.label, self.setup.followed)
        rows = self.cache.get("followed", key, lambda: rows_called(*key))
        return rows[np.isfinite(self.values_of(rows))]

    def farthest_outliers(self, most: int) -> np.ndarray:
        """The rows of the outliers that lie farthest from the median, farthest first."""

        def find() -> np.ndarray:
            values, all_values = self.result.outlier_values, self.result.sample.values
            extremes = np.unique(np.concatenate([values[:most], values[-most:]]))
            extremes = extremes[np.argsort(-self.distances(extremes), kind="stable")[:most]]
            places = np.flatnonzero(np.isin(all_values, extremes) if len(extremes) else [])
            distances = self.distances(all_values[places])
            return self.series.rows_at(places[np.argsort(-distances, kind="stable")[:most]])

        return self.cache.get(f"farthest {most}", self.result, find)

    @property
    def caveat(self) -> str:
        """What every figure and table of this analysis must be labelled with, if anything."""
        return self.cache.get(
            "caveat", self.series, lambda: DETECTED_ONLY if self.series.detected_only else ""
        )

    @property
    def account(self) -> str:
        """A sentence that counts the rows used, and those left out for each reason."""
        return self.cache.get("account", self.series, lambda: self.series.account)

    def sweep(self, progress: Progress = silent) -> dict[str, np.ndarray]:
        """The network's metrics at every ζ of the sweep, by name."""
        return self.cache.get(
            "sweep", self.selected, lambda: self.selected.sweep(progress), progress
        )

    @property
    def finished_sweep(self) -> dict[str, np.ndarray] | None:
        """`sweep` if it has been computed already, or else None. Never waits."""
        return self.cache.peek("sweep", self.selected)

    def uncertainty(self, progress: Progress = silent) -> Uncertainty:
        seed = self.setup.view.seed
        return self.cache.get(
            "uncertainty",
            (self.result, seed),
            lambda: self.result.uncertainty(seed, progress),
            progress,
        )

    def populations(self, progress: Progress = silent) -> Populations:
        """The populations among the values; as many as the user has set, or as are found."""
        count, result = self.setup.view.populations, self.selected
        return self.cache.get(
            "populations", (result, count), lambda: result.populations(count, progress), progress
        )

    def fits(self, progress: Progress = silent) -> tuple[Fit, ...]:
        """The standard distributions fitted to the values, with or without the outliers."""
        outliers = self.setup.view.fit_outliers
        # With the outliers in, ζ makes no difference.
        key = self.result.sample if outliers else self.result
        return self.cache.get("fits", key, lambda: self.result.fits(outliers, progress), progress)
