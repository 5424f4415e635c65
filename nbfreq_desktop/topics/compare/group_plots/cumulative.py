"""Each group's share up to a value, or beyond it. Both allow for censored values."""

from functools import partial

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Note
from nbfreq_desktop.charts.wording import p_text, shorten
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.colours import level_inks, series_dashes, series_inks
from nbfreq_desktop.topics.compare.phrases import caveat_of, name_of, quantity_of
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.plotted import tested_pairs
from nbfreq_desktop.topics.compare.scene import series_to_draw, which_series
from nbfreq_desktop.topics.recipe import Recipe

MOST_STAIRCASES = 12
_MOST_STEPS, _MOST_TICKS = 1500, 200
#: Half the height of the tick that marks a censored time, as a share.
_TICK = 0.015


def staircase(sample: Sample, start: float) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the share at or below each value, over the range where that is known."""
    found = sample.distribution
    values, shares = found.values[1:-1], found.cumulative[1:-1]
    kept = np.unique(
        np.linspace(0, len(values) - 1, min(len(values), _MOST_STEPS)).round().astype(np.intp)
    )
    first = found.known_range[0] if found.shares[0] else values.min(initial=start)
    last = np.nanmax(sample.recorded)
    return np.r_[first, values[kept].repeat(2), last], np.r_[found.shares[0], shares[kept]].repeat(
        2
    )


def _censored_ticks(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """A short upright line on the survival curve wherever a row's follow-up ended."""
    times = np.unique(sample.recorded[sample.design.above])
    times = times[:: -(-len(times) // _MOST_TICKS) or 1]
    heights = 1 - sample.distribution.share_below(times)
    return times.repeat(3), (heights[:, None] + [-_TICK, _TICK, np.nan]).ravel()


def _panels(survival: bool, session: Session, progress: Progress) -> list[Chart]:
    comparison = compare(session, progress)
    comparison.require_same_unit()
    shown = series_to_draw(comparison, MOST_STAIRCASES)
    samples = [each.tested.result.sample for each in shown if each.tested]
    inks, dashes = series_inks(session.study, comparison), series_dashes(comparison)
    least = min(np.nanmin(sample.recorded) for sample in samples)
    most = max(np.nanmax(sample.recorded) for sample in samples)
    start, layers = min(least, 0) if survival else least, list[Layer]()
    for (compared, sample), _ in stages(list(zip(shown, samples, strict=True)), progress):
        x, y = staircase(sample, start)
        name, ink = shorten(name_of(comparison, compared), 36), inks[compared]
        layers.append(Line(x, 1 - y if survival else y, ink, name, dashes[compared]))
        if survival and sample.design.above is not None:
            layers.append(Line(*_censored_ticks(sample), ink, weight=0.6, part="censored times"))
    censored = any(sample.censored for sample in samples)
    has_ticks = any(layer.part for layer in layers)
    x_axis = Axis(
        quantity_of(comparison),
        log=comparison.log10 and not survival,
        limits=(start, most + 0.03 * (most - start)) if survival and most > start else None,
        notation=comparison.column.notation,
    )
    pairs = tested_pairs(session, progress) if survival and len(comparison.analysed) == 2 else []
    # The lower left corner is free, since every curve starts at the top.
    layers += [
        Note(start + 0.15 * (most - start), 0.05, p_text(pair.p), centred=True, part="p-value")
        for pair in pairs
    ]
    title = "Survival" if survival else "Cumulative share"
    chart = Chart(
        x_axis,
        Axis(title, limits=(-0.02, 1.03), numbers="percent"),
        layers,
        caption=caption(caveat_of(comparison), which_series(comparison, len(shown))),
        explanation=caption(
            "curves are Kaplan–Meier estimates" if censored else "",
            "ticks mark censored times" if has_ticks else "",
            *(f"the p-value is by {pair.test}" for pair in pairs),
        ),
        groups=level_inks(session.study, comparison),
    )
    return [chart]


CUMULATIVE = Recipe("compare-cumulative", "Cumulative", partial(_panels, False), of="comparison")
SURVIVAL = Recipe("compare-survival", "Survival", partial(_panels, True), of="comparison")
