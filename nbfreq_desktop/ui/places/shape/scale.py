"""The two choices that change what is said of a column: its scale, and the rule for outliers."""

from PySide6.QtWidgets import QCheckBox

from nbfreq_desktop.charts.terms import OUTLIER_RULES
from nbfreq_desktop.engine import OutlierRule as Rule
from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study import edits
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import ComboBox
from nbfreq_desktop.ui.widgets.text import tooltip

_RATIO = (
    "Compares values by ratio, so that 1 and 2 are as close as 100 and 200. It is ticked for you "
    "where values span powers of ten. Results stay in the data's own units. Zeros are counted "
    "apart, and negative values drop out."
)


class ScaleBox(QCheckBox):
    """Shows the scale in use, whoever chose it."""

    def __init__(self, document: Document) -> None:
        super().__init__("Ratio scale (log)")
        self.document = document
        self.setToolTip(tooltip(_RATIO))
        self.clicked.connect(self._choose)
        document.edited.connect(self._follow)
        document.analysed.connect(self._follow)
        self._follow()

    def _choose(self, on: bool) -> None:
        self.document.edit("change of scale", edits.set_log10(self.document.study, on))

    def _follow(self) -> None:
        document, setup = self.document, self.document.setup
        if setup.settings.log10 is not None:
            self.setChecked(setup.settings.log10)
        elif not document.pending:
            self.setChecked(document.analysis is not None and document.analysis.result.log10)
        self.setEnabled(setup.column is not None and setup.column not in setup.periods)


class OutlierRule(ComboBox):
    def __init__(self, document: Document) -> None:
        tip = "\n".join(f"{term.name}: {term.tip}" for term in OUTLIER_RULES.values())
        names = {rule: f"By the {term.name} rule" for rule, term in OUTLIER_RULES.items()}
        super().__init__(names, self._choose, tip)
        self.document = document
        self.setAccessibleName("Rule for outliers")
        document.edited.connect(self._follow)
        self._follow()

    def _choose(self, rule: Rule) -> None:
        study = self.document.study.changed_part(Settings, outlier_rule=rule)
        self.document.edit("choice of outlier rule", study)

    def _follow(self) -> None:
        self.set(self.document.setup.settings.outlier_rule)
