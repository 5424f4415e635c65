"""One series with its result, in terms of the table's rows and labels."""

from dataclasses import dataclass, field

import numpy as np

from nbfreq_desktop.engine import Fit, Result, Uncertainty
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.series import DETECTED_ONLY, Series, row_labels, rows_called
from nbfreq_desktop.study.model import Setup
from nbfreq_desktop.study.setup.figure_options import OpenLimits


@dataclass(frozen=True, eq=False)
class Analysis:
    series: Series
    result: Result
    #: The result at ζs, which is `result` unless the user has set ζ.
    selected: Result
    setup: Setup
    #: Shared by the analyses of one series, so that moving ζ repeats no sweep.
    cache: Cache = field(default_factory=Cache)
    x_limits: OpenLimits = (None, None)

    def labels(self, rows: np.ndarray) -> list[str]:
        return row_labels(self.series.table, self.setup.label, rows)

    def values_of(self, rows: np.ndarray) -> np.ndarray:
        """As they are analysed: within one turn of a circle, and NaN for a row that is not used."""
        places = self.series.places_of(rows)
        return np.where(places >= 0, self.result.sample.values[places], np.nan)

    def sorted_values_of(self, rows: np.ndarray) -> np.ndarray:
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
            values, own = self.result.outlier_values, self.result.sample.values
            ends = np.unique(np.concatenate([values[:most], values[-most:]]))
            ends = ends[np.argsort(-self.distances(ends), kind="stable")[:most]]
            places = np.flatnonzero(np.isin(own, ends) if len(ends) else [])
            distances = self.distances(own[places])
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
        return self.cache.get("account", self.series, lambda: self.series.account)

    def sweep(self, progress: Progress = silent) -> dict[str, np.ndarray]:
        return self.cache.get(
            "sweep", self.selected, lambda: self.selected.sweep(progress), progress
        )

    @property
    def finished_sweep(self) -> dict[str, np.ndarray] | None:
        return self.cache.peek("sweep", self.selected)

    def uncertainty(self, progress: Progress = silent) -> Uncertainty:
        seed = self.setup.view.seed
        return self.cache.get(
            "uncertainty",
            (self.result, seed),
            lambda: self.result.uncertainty(seed, progress),
            progress,
        )

    def fits(self, progress: Progress = silent) -> tuple[Fit, ...]:
        outliers = self.setup.view.fit_outliers
        # With the outliers in, ζ makes no difference.
        key = self.result.sample if outliers else self.result
        return self.cache.get("fits", key, lambda: self.result.fits(outliers, progress), progress)
