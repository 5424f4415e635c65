"""The settings of a comparison. Each shows only in the views, and for the data, that it suits."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare import curves
from nbfreq_desktop.topics.compare.group_plots.choosing import WITH_CURVES
from nbfreq_desktop.topics.compare.results.comparison import Comparison, is_compared
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.compare.choosing import choose_followed, choose_series
from nbfreq_desktop.ui.places.compare.ordering import OrderDialog, orderable_levels
from nbfreq_desktop.ui.places.compare.statistic import StatisticChoice, StatisticControls
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    boxed,
    check_box,
    labelled,
    set_quietly,
    slider,
    tool_button,
)
from nbfreq_desktop.ui.widgets.flow import Flow
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.text import tooltip

_MOST_REFERENCES = 2000


@dataclass(frozen=True)
class ControlState:
    """What a background task found out about the data, which decides the controls' state."""

    comparison: Comparison | None = None
    #: The plot of the groups that is on show, and those that the data allow.
    drawing: Recipe | None = None
    drawings: Sequence[Recipe] = ()
    statistic: StatisticChoice | None = None
    can_follow: bool = False
    #: The column that names a row in every series.
    label: str | None = None


class CompareControls(QWidget):
    """The bar of settings above the comparison."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._state = document, ControlState()
        self.drawing = ComboBox(
            {}, lambda key: document.change_part("choice of plot", CompareOptions, drawing=key)
        )
        self.drawing.setMinimumContentsLength(12)
        self.spacing = slider("Spacing")
        self.spacing.setRange(5, 120)
        self.spacing.setFixedWidth(7 * self.fontMetrics().height())
        self.spacing.setToolTip(tooltip("From ridges that overlap far to ridges that stand apart."))
        self.spacing.valueChanged.connect(self._set_spacing)
        self.second = ComboBox(
            {},
            lambda name: document.edit("choice of groups", edits.split_again(document.study, name)),
            "Split each group again by a second column, as in species and sex.",
        )
        self.reference = ComboBox(
            {},
            lambda name: document.change_part(
                "choice of reference", CompareOptions, reference=name
            ),
            "Test every pair, or each group against one, such as a control.",
        )
        self.statistic = StatisticControls(document)
        self.order = tool_button(
            "Order…", "Put the groups in order, for every figure and table.", self._choose_order
        )
        self.same_unit = check_box(
            "Same unit",
            lambda on: document.change_part("choice of unit", CompareOptions, same_unit=on),
            "These columns measure one thing in one unit, so they may share an axis and be tested.",
        )
        self.series = tool_button(
            "Choose…", "Tick what to compare.", lambda: choose_series(document, self)
        )
        self.follow = tool_button(
            "Follow rows…",
            "Mark chosen rows in every view.",
            lambda: choose_followed(document, self, self._state.label),
        )
        self.shared = check_box(
            "One link range ζ",
            lambda on: document.change_part("sharing of ζ", CompareOptions, shared=on),
            f"Unticked, each curve is drawn with its own. {TERMS['zeta'].tip}",
        )
        self.zeta = NumberField(self._set_zeta, "Empty takes the median of the series' own ranges.")
        self.zeta.setAccessibleName("Shared link range")
        self.zeta.setPlaceholderText("median")
        self.zeta.setMaximumWidth(5 * self.fontMetrics().height())
        named = {"Show as": self.drawing, "Spacing": self.spacing}
        named |= {"And by": self.second, "Against": self.reference}
        self._boxes: dict[QWidget, QWidget] = {
            control: boxed(labelled(name, control, beside=True)) for name, control in named.items()
        }
        others = self.same_unit, self.series, self.order, self.follow
        flow = Flow(gap=12)
        for control in (self.statistic, *self._boxes.values(), *others, self.shared, self.zeta):
            flow.addWidget(control)
        self.setLayout(flow)

    def _choose_order(self) -> None:
        if self._state.comparison is not None:
            OrderDialog(self.document, self, orderable_levels(self._state.comparison)).open()

    def _set_spacing(self, percent: int) -> None:
        study = self.document.study.changed_part(CompareOptions, spacing=percent / 100)
        self.document.edit("spacing of the ridges", study, gesture=self.spacing)

    def _set_zeta(self, zeta: float | None) -> None:
        study, comparison = self.document.study, self._state.comparison
        if zeta is not None and comparison is not None and comparison.log10:
            study = edits.set_log10(study, True)  # the range was typed for the scale on show
        self.document.edit("change of the shared ζ", edits.share_zeta(study, zeta))

    def follow_study(self, view: str, state: ControlState) -> None:
        """Set each control from the study, and show only those that suit the view and the data."""
        study, options = self.document.study, self.document.setup.comparing
        self._state, comparison = state, state.comparison
        names = (
            c.name for c in study.table.columns if c.name not in (study.setup.column, options.by)
        )
        self.second.offer({None: "None"} | {name: name for name in names})
        self.second.set(options.second)
        levels = comparison.levels(0)[:_MOST_REFERENCES] if comparison else []
        self.reference.offer({None: "Each other"} | {name: shorten(name) for name in levels})
        self.reference.set(options.reference if options.reference in levels else None)
        same_unit = comparison is not None and comparison.same_unit
        drawing = state.drawing
        self.drawing.offer({recipe.key: recipe.title for recipe in state.drawings})
        self.drawing.set(drawing and drawing.key)
        self.statistic.follow_study(state.statistic, with_tests=view == "differences")
        self.same_unit.setChecked(same_unit)
        self.shared.setChecked(options.shared)
        self.zeta.set(options.zeta)
        set_quietly(self.spacing, round(100 * options.spacing))
        self.series.setText("Choose groups…" if options.by else "Choose columns…")
        groups, tests = (
            view == "groups" and same_unit,
            view in ("groups", "differences") and same_unit,
        )
        shown: dict[QWidget, object] = {
            self.drawing: groups,
            self.spacing: groups and drawing is curves.RIDGELINE,
            self.second: options.by and view != "peaks",
            self.reference: view in ("differences", "range") and same_unit,
            self.statistic: tests and state.statistic,
            self.order: view != "peaks" and comparison and orderable_levels(comparison),
            self.same_unit: comparison
            and not options.by
            and not (same_unit and comparison.timeline),
            self.series: view != "peaks" and is_compared(study),
            self.follow: groups and state.can_follow,
            self.shared: groups and drawing in WITH_CURVES,
            self.zeta: groups and drawing in WITH_CURVES and options.shared,
        }
        for control, wanted in shown.items():
            self._boxes.get(control, control).setVisible(bool(wanted))
