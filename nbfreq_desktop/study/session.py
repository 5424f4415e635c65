"""A study together with what has been computed for it, so that an edit repeats little."""

from dataclasses import dataclass, field, replace

from nbfreq_desktop.engine import analyze_sample
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.series import Series, series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.figure_options import OpenLimits
from nbfreq_desktop.study.setup.model import Setup


@dataclass(frozen=True, eq=False)
class Session:
    """A study with a cache of its results, so that an edit recomputes only what it affects.

    Attributes
    ----------
    study
        The data and the user's choices.
    cache
        Results by name. `on` passes it to the session of an edited study, and each result is reused
        for as long as the key that it was stored with stays equal.
    x_limits
        The range of values that the figure being built is to show, where the user has set one.
    """

    study: Study
    cache: Cache = field(default_factory=Cache)
    x_limits: OpenLimits = (None, None)

    @property
    def setup(self) -> Setup:
        return self.study.setup

    def on(self, study: Study) -> "Session":
        """The session for an edited study. It shares this cache."""
        return replace(self, study=study)

    @property
    def rows_key(self) -> tuple[object, ...]:
        """A cache key of everything that decides which numbers any column gives."""
        setup = self.setup
        weights = setup.weighting, setup.periods, setup.events, setup.rows, setup.comparing.paired
        return self.study.table, setup.limits, setup.least_value, setup.filters, *weights

    @property
    def series_key(self) -> tuple[object, ...]:
        """A cache key of everything that decides `series`."""
        by = None if self.setup.group is None else self.setup.comparing.factors
        return *self.rows_key, self.setup.column, by, self.setup.group

    def series(self, progress: Progress = silent) -> Series:
        """The chosen column after the filters, within the opened group if there is one."""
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
        """The analysis of `series`. A change of ζ alone reuses the sample and its sweep."""
        series, zeta = self.series(progress), self.setup.settings.zeta
        without_zeta = replace(self.setup.settings, zeta=None)
        progress(0.1)
        sample, cache = self.cache.get(
            "sample", series, lambda: (series.sample(), Cache()), progress
        )
        progress(0.5)
        selected = cache.get(
            "selected", without_zeta, lambda: analyze_sample(sample, without_zeta), progress
        )
        result = selected
        if zeta is not None:
            result = cache.get("result", (selected, zeta), lambda: selected.at(zeta), progress)
        return Analysis(series, result, selected, self.setup, cache, self.x_limits)
