"""The controls for what to compare, and by which tests."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.engine.compare import STATISTICS, Differences
from nbfreq_desktop.engine.compare.scores import are_classical
from nbfreq_desktop.engine.compare.shares import threshold_of
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, labelled, row
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.text import tooltip

_SPREADS = {None: "Usual", True: "For equal spread", False: "For unequal spread"}


@dataclass(frozen=True)
class StatisticChoice:
    """What can be chosen for the groups at hand. It is worked out on a worker thread.

    Attributes
    ----------
    offered, chosen
        The names of the statistics that suit the groups, and of the one in use.
    threshold
        The value above which rows are counted; None unless shares of such rows are compared.
    has_equal_spread_tests
        Whether there are other tests for groups that are equally spread.
    """

    offered: tuple[str, ...]
    chosen: str
    threshold: float | None
    has_equal_spread_tests: bool

    @classmethod
    def of(cls, differences: Differences) -> "StatisticChoice":
        chosen = differences.chosen
        has_threshold = chosen.name == "share" and not differences.is_binary
        is_classical = are_classical(differences, differences.units(differences.tied_values))
        is_special = chosen.measure(differences) in ("hazards", "none")
        return cls(
            tuple(name for name, each in STATISTICS.items() if not each.refusal(differences)),
            chosen.name,
            threshold_of(differences) if has_threshold else None,
            chosen.has_equal_spread_tests and is_classical and not is_special,
        )


class StatisticControls(QWidget):
    """The statistic, with its threshold and its kind of test where it has those."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.statistic = ComboBox(
            {},
            lambda name: document.change_part(
                "choice of statistic", CompareOptions, statistic=name
            ),
            "The headline, figure, table and sentences all follow this.",
        )
        self.threshold = NumberField(
            lambda value: document.change_part(
                "choice of threshold", CompareOptions, threshold=value
            ),
            "The share of the values above this is compared. Empty takes the median of them all.",
        )
        self.threshold.setMaximumWidth(5 * self.fontMetrics().height())
        self.spread = ComboBox(
            _SPREADS,
            lambda equal: document.change_part(
                "choice of test", CompareOptions, equal_spread=equal
            ),
            "For equal spread: Student's t, ANOVA with Tukey or Dunnett, and Mann–Whitney. For "
            "unequal: Welch's tests with Games–Howell, and Brunner–Munzel. The usual are the "
            "latter, except in small groups.",
        )
        self._threshold_box = boxed(labelled("Above", self.threshold, beside=True))
        self._spread_box = boxed(labelled("Tests", self.spread, beside=True))
        statistic_box = boxed(labelled("Compare", self.statistic, beside=True))
        self.setLayout(row(statistic_box, self._threshold_box, self._spread_box))

    def follow_study(self, choice: StatisticChoice | None, with_tests: bool) -> None:
        if choice is None:
            return
        options = self.document.setup.comparing
        self.statistic.offer({name: name.capitalize() for name in choice.offered})
        for index, name in enumerate(choice.offered):
            self.statistic.setItemData(
                index, tooltip(STATISTICS[name].tip), Qt.ItemDataRole.ToolTipRole
            )
        self.statistic.set(
            options.statistic if options.statistic in choice.offered else choice.chosen
        )
        self.threshold.set(choice.threshold if options.threshold is None else options.threshold)
        self.spread.set(options.equal_spread)
        self._threshold_box.setVisible(
            choice.threshold is not None
            or (choice.chosen == "share" and options.threshold is not None)
        )
        self._spread_box.setVisible(with_tests and choice.has_equal_spread_tests)
