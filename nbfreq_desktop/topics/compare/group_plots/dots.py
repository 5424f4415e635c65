"""Groups as dots, boxes, violins or joined pairs. With subjects, each of them is a SuperPlot.

References
----------
Lord SJ, Velle KB, Mullins RD, Fritz-Laylin LK (2020). SuperPlots: communicating reproducibility
and variability in cell biology. Journal of Cell Biology 219, e202001064.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Chart, Layer, Points
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.row_words import row_noun, subject_noun
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import ErrorBars, FigureEdits
from nbfreq_desktop.topics.compare.group_plots import marks
from nbfreq_desktop.topics.compare.group_plots.layout import LAYOUT_OPTIONS, finished
from nbfreq_desktop.topics.compare.group_plots.spreading import MOST_IN_SWARM, spread
from nbfreq_desktop.topics.compare.group_plots.summaries import bars_text, summarise
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.differences import untested_groups
from nbfreq_desktop.topics.compare.results.plotted import (
    SubjectNumbers,
    chosen_statistic,
    has_geometric_means,
    subject_numbers,
)
from nbfreq_desktop.topics.compare.scene import Scene, followed_on, scene_of, series_to_draw
from nbfreq_desktop.topics.recipe import Recipe

MOST_GROUPS = 40
Style = Literal["dots", "box", "violin", "pairs"]
#: How far from the middle of its row a dot may stand, in each style.
_HALF_WIDTHS = {"dots": 0.36, "box": 0.24, "violin": 0.3, "pairs": 0.0}
#: The height of all rows together, in lines of text, that still fits a page.
_MOST_LINES = 50
#: In joined pairs, how far the error bars stand from the dots.
_BESIDE = 0.25


def subjects_of(
    session: Session, for_medians: bool = False
) -> dict[ComparedSeries, SubjectNumbers]:
    """The subjects of each group, kept for as long as the comparison is."""
    comparison = compare(session)
    return comparison.cache.get(
        f"plotted subjects {for_medians}", None, lambda: subject_numbers(session, for_medians)
    )


def has_pairs(subjects: Sequence[SubjectNumbers]) -> bool:
    """Whether any subject is in two of these groups."""
    numbers = np.concatenate([each.subjects for each in subjects] or [np.empty(0)])
    return len(np.unique(numbers)) < len(numbers)


def has_repeats(subjects: dict[ComparedSeries, SubjectNumbers]) -> bool:
    """Whether any subject has several rows in one group."""
    return any(
        compared.tested and len(own.subjects) < len(compared.tested.result.sample.sorted)
        for compared, own in subjects.items()
    )


def usual_bars(session: Session) -> ErrorBars:
    """The summary that goes with the statistic that is compared."""
    return "median" if chosen_statistic(session) in ("ranks", "median") else "sd"


@dataclass(frozen=True, eq=False)
class GroupRows:
    """The groups that a plot shows, at y = 0, −1 …, and all that is worked out to draw them."""

    session: Session
    style: Style
    edits: FigureEdits

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.session)

    @cached_property
    def shown(self) -> list[ComparedSeries]:
        self.comparison.require_same_unit()
        return series_to_draw(self.comparison, MOST_GROUPS)

    @cached_property
    def samples(self) -> list[Sample]:
        return [each.tested.result.sample for each in self.shown if each.tested]

    @cached_property
    def subjects(self) -> list[SubjectNumbers]:
        """Each group's subjects; empty where the rows have none."""
        found = subjects_of(self.session, self.bars == "median")
        return [found[each] for each in self.shown] if found else []

    @cached_property
    def is_superplot(self) -> bool:
        """Whether subjects' means are drawn. A mean cannot be taken of limits, or on a circle."""
        has_means = not any(each.censored or each.period for each in self.samples)
        return has_means and has_repeats(subjects_of(self.session))

    @cached_property
    def _tested_values(self) -> list[np.ndarray]:
        """The subjects' numbers in each group, without those that a paired test leaves out."""
        if not self.subjects:
            return []
        complete = untested_groups(self.session, self.comparison).complete_units
        tested = dict(zip(self.comparison.analysed, complete, strict=True))
        return [
            own.values[np.isin(own.subjects, np.asarray(tested[compared].keys))]
            for compared, own in zip(self.shown, self.subjects, strict=True)
        ]

    @property
    def _drop_outs(self) -> bool:
        return sum(map(len, self._tested_values)) < sum(len(each.values) for each in self.subjects)

    @cached_property
    def bars(self) -> ErrorBars:
        if any(each.censored for each in self.samples):
            return "median"
        return self.edits.error_bars or usual_bars(self.session)

    @cached_property
    def summaries(self) -> list[Estimate]:
        """Empty where the style has no error bars, or the values are circular."""
        if self.style in ("box", "violin") or self.samples[0].period:
            return []
        means = self._tested_values if self.is_superplot or self._drop_outs else None
        return self.comparison.cache.get(
            "error bars",
            (self.shown, self.bars),
            lambda: [
                summarise(sample, self.bars, means[row] if means else None)
                for row, sample in enumerate(self.samples)
            ],
        )

    def scene(self, progress: Progress, also: Sequence[float] = ()) -> Scene:
        """The scene, whose axis has room for the bars, the limits and the values `also`."""
        ends = [end for each in self.summaries for end in (each.low, each.high)]
        # Where every row has its dot, a reader takes it that none is missing.
        whole = not self._is_thinned
        for sample in (each for each in self.samples if each.censored or whole):
            ends += [np.nanmin(sample.recorded), np.nanmax(sample.recorded)]
        return scene_of(self.session, self.shown, progress, whole=whole, including=[*ends, *also])

    @property
    def _is_thinned(self) -> bool:
        return any((s.n if s.has_shape else s.censored) > marks.MOST_DOTS for s in self.samples)

    def _spread(self, scene: Scene, values: np.ndarray, size: float, half: float) -> np.ndarray:
        assert scene.x.limits
        with np.errstate(all="ignore"):
            low, high, *places = (np.log10 if scene.x.log else np.array)([*scene.x.limits, *values])
        # A dot takes more of its row, the more rows share the figure.
        dot_width = max(0.05, 0.018 * len(self.shown))
        return spread((np.array(places) - low) / (high - low), dot_width, half, size)

    def _row_dots(self, scene: Scene, row: int) -> list[Points]:
        curve, largest = scene.curves[row], max(sample.n for sample in self.samples)
        (values, rows), (limits, beyond) = marks.drawn_rows(curve), marks.censored_rows(curve)
        size = 1.3 if largest <= 20 else 0.95 if largest <= MOST_IN_SWARM else 0.65
        faint = self.is_superplot or self.style == "violin"
        size, opacity = (min(size, 0.8), 0.3) if faint else (size, 0.8)
        half = _HALF_WIDTHS["box" if self.is_superplot and self.style == "pairs" else self.style]
        y = -row + self._spread(scene, np.r_[values, limits], size, half)
        dots = Points(
            values,
            y[: len(values)],
            curve.ink,
            "",
            "circle",
            size,
            rows,
            False,
            opacity,
            part="dots",
        )
        if not len(limits):
            return [dots]
        crosses = replace(dots, x=limits, y=y[len(values) :], rows=beyond, symbol="cross")
        return [dots, replace(crosses, part="values beyond a limit")]

    def _subject_layers(self, scene: Scene) -> list[Layer]:
        """Each subject's mean in a SuperPlot, and the lines that join pairs."""
        few = max(len(each.subjects) for each in self.subjects) <= marks.MOST_DOTS
        joins = few and has_pairs(self.subjects) and (self.is_superplot or self.style == "pairs")
        if not (few and (joins or self.is_superplot)):
            return []
        size, dots = 2.0 if max(len(each.subjects) for each in self.subjects) <= 12 else 1.2, []
        half = 0.0 if self.style == "pairs" else 0.3
        for row, (curve, own) in enumerate(zip(scene.curves, self.subjects, strict=True)):
            y = -row + self._spread(scene, own.values, size, half)
            dots.append(
                Points(
                    own.values, y, curve.ink, weight=size, outlined=True, part="means of subjects"
                )
            )
        lines = [marks.joined(dots, [each.subjects for each in self.subjects])] if joins else []
        return [*lines, *dots] if self.is_superplot else [*lines]

    def chart(self, scene: Scene) -> Chart:
        """The chart with the groups one under another, and no brackets."""
        assert scene.x.limits
        behind: list[Layer] = []
        over: list[Layer] = []
        for row, curve in enumerate(scene.curves):
            if self.style == "violin":
                behind += marks.violin(curve, -row, scene.x.limits)
            if self.style in ("box", "violin"):
                box = marks.box(curve, -row, 0.3 if self.style == "box" else 0.06, 0.15)
                behind, over = behind + box[:1], over + box[1:]
        for row, summary in enumerate(self.summaries):
            if self.style == "pairs":
                over += marks.error_bar(summary, -row + (-_BESIDE if row else _BESIDE), 0.35)
            else:
                over += marks.error_bar(summary, -row)
        dots = [each for row in range(len(self.shown)) for each in self._row_dots(scene, row)]
        if self.style == "violin" and scene.curves[0].levels:
            dots = []  # they would all lie under the bars
        subjects = self._subject_layers(scene) if self.subjects else []
        middle = [*dots, *subjects] if self.is_superplot else [*subjects, *dots]
        layers = [*behind, *middle, *over, *followed_on(scene.curves, lambda row, _: -row)]
        chart = scene.stacked(layers, (0.4 - len(self.shown), 0.6))
        words = self._explanation(scene, any(isinstance(each, Points) for each in subjects))
        return replace(chart, explanation=words, row_height=min(2.4, _MOST_LINES / len(self.shown)))

    def _explanation(self, scene: Scene, shows_means: bool) -> str:
        series = self.comparison.analyses[0].series
        rows, subject = row_noun(series.column.name, series.roles), subject_noun(series.roles)
        of_subjects = f" of the {subject.plural}" if self.is_superplot else ""
        if self._drop_outs:
            of_subjects = f" of the {subject.plural} that have no value missing"
        of_rows = f" of the {rows.plural}" if self.is_superplot else ""
        is_geometric = has_geometric_means(self.session, self.bars == "median")
        mean = "geometric mean" if is_geometric else "mean"
        joined = (
            self.subjects and has_pairs(self.subjects) and (shows_means or self.style == "pairs")
        )
        violins = "violins are network-based curves, drawn equally wide"
        if scene.curves[0].levels:
            violins = "coloured bars give the share at each level, with the longest drawn alike"
        return caption(
            f"faint dots are {rows.plural}, and bold dots the {mean} of each {subject.singular}"
            if shows_means
            else "",
            f"lines join the same {subject.singular}" if joined else "",
            f"bars give {bars_text(self.bars, self.comparison.log10)}{of_subjects}"
            if self.summaries
            else "",
            violins if self.style == "violin" else "",
            scene.explanation if self.style == "violin" else "",
            marks.box_text(of_rows)
            if self.style in ("box", "violin") and not self.samples[0].period
            else "",
            "crosses are values beyond a limit, drawn at that limit"
            if any(sample.censored for sample in self.samples)
            else "",
            f"at most {marks.MOST_DOTS:,} {rows.plural} of a group are drawn, evenly by rank"
            if self._is_thinned
            else "",
        )


def _panels(style: Style, session: Session, progress: Progress) -> list[Chart]:
    groups = GroupRows(session, style, DOTS.edits(session.setup))
    if style == "pairs" and not has_pairs(groups.subjects):
        raise UserError("No subject is in two groups, so there are no pairs to join.")
    chart = groups.chart(groups.scene(progress))
    return [finished(chart, session, groups.shown, groups.edits, progress)]


def _recipe(style: Style, title: str, *options: str) -> Recipe:
    return Recipe(
        f"compare-{style}",
        title,
        partial(_panels, style),
        over_values=True,
        of="comparison",
        options=(*LAYOUT_OPTIONS, *options),
        family="compare-groups",
    )


DOTS = _recipe("dots", "Dots", "error_bars")
BOX = _recipe("box", "Box")
VIOLIN = _recipe("violin", "Violin")
PAIRS = _recipe("pairs", "Joined pairs", "error_bars")
