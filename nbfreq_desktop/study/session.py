"""A study together with what has been computed for it, so that an edit repeats little."""

from dataclasses import dataclass, field, replace

from nbfreq_desktop.engine import analyze_sample
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.series import Series, series_of
from nbfreq_desktop.study.model import Setup, Study
from nbfreq_desktop.study.setup.figure_options import OpenLimits


@dataclass(frozen=True, eq=False)
class Session:
    study: Study
    cache: Cache = field(default_factory=Cache)
    #: The range of values that the figure being built is to show, where the user has set one.
    x_limits: OpenLimits = (None, None)

    @property
    def setup(self) -> Setup:
        return self.study.setup

    def on(self, study: Study) -> "Session":
        """The work for an edited study, keeping whatever still holds."""
        return replace(self, study=study)

    @property
    def rows_key(self) -> tuple[object, ...]:
        """All that decides which numbers a column gives."""
        setup = self.setup
        weights = setup.weighting, setup.periods
        return self.study.table, setup.limits, setup.least_value, setup.filters, *weights

    @property
    def series_key(self) -> tuple[object, ...]:
        by = None if self.setup.group is None else self.setup.comparing.factors
        return *self.rows_key, self.setup.column, by, self.setup.group

    def series(self, progress: Progress = silent) -> Series:
        return self.cache.get("series", self.series_key, self._series, progress)

    def _series(self) -> Series:
        setup = self.setup
        if setup.column is None:
            raise UserError("This table has no column of numbers yet; make one on the Map.")
        if setup.group is None:
            return series_of(self.study, setup.column)[0]
        for series in series_of(self.study, setup.column, *setup.comparing.factors):
            if series.group == setup.group:
                return series
        raise UserError(f"No row of the group “{setup.group}” is left; remove a filter.")

    def analysis(self, progress: Progress = silent) -> Analysis:
        series, zeta = self.series(progress), self.setup.settings.zeta
        sweep = replace(self.setup.settings, zeta=None)
        progress(0.1)
        sample, cache = self.cache.get(
            "sample", series, lambda: (series.sample(), Cache()), progress
        )
        progress(0.5)
        selected = cache.get("selected", sweep, lambda: analyze_sample(sample, sweep), progress)
        result = selected
        if zeta is not None:
            result = cache.get("result", (selected, zeta), lambda: selected.at(zeta), progress)
        return Analysis(series, result, selected, self.setup, cache, self.x_limits)
