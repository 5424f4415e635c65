"""One column's headline, with its basic statistics and the choices that change them."""

from collections.abc import Iterable
from functools import partial

from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.topics.shape.headline import headline
from nbfreq_desktop.topics.shape.summary import basic_statistics, explanation
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.shape.scale import OutlierRule, ScaleBox
from nbfreq_desktop.ui.widgets.answer import WAITING, Answer, ValueLabels
from nbfreq_desktop.ui.widgets.controls import (
    boxed,
    labelled,
    row,
    set_quietly,
    spin_box,
    tool_button,
)
from nbfreq_desktop.ui.widgets.fold import Fold

SEEDS = (0, 999_999)


def term_labels(keys: Iterable[str]) -> ValueLabels:
    return {key: (TERMS[key].name, TERMS[key].tip) for key in keys}


class ShapeAnswer(Answer):
    def __init__(self, document: Document) -> None:
        super().__init__(term_labels(("n", "median", "std", "outliers")))
        self.document = document
        tip = "Leave the outliers out and analyse again."
        self.exclude = tool_button("Exclude", tip, partial(document.run, "exclude_outliers"))
        self.exclude.setAccessibleName("Exclude the outliers")
        self.scale, self.rule = ScaleBox(document), OutlierRule(document)
        self.seed = spin_box(
            SEEDS,
            lambda seed: document.edit(
                "change of seed", document.study.changed_part(ShapeOptions, seed=seed)
            ),
            "The band in Evidence comes from random resampling. The same seed gives the same band.",
        )
        settings = row(
            labelled("Find outliers", self.rule, beside=True),
            labelled("Random seed", self.seed, beside=True),
            None,
        )
        settings.setSpacing(20)
        self.more = Fold("More", settings, "The rule for outliers, and the random seed.")
        self.value_list.flow.addWidget(self.exclude)
        self.value_list.flow.add_last(boxed(row(self.scale, self.more.toggle)))
        self.lines.insertWidget(2, self.more.content)
        self._shown: Analysis | None = None
        self._brief, self._groups_headline = False, ""
        document.edited.connect(self._clear_if_stale)
        document.analysed.connect(self._show)

    def set_wording(self, brief: bool, groups_headline: str = "") -> None:
        """`brief` hides the explanation. A `groups_headline` replaces the usual one."""
        if (brief, groups_headline) != (self._brief, self._groups_headline):
            self._brief, self._groups_headline = brief, groups_headline
            self._release_heights()
            if not self.document.pending:
                self._show()

    def _release_heights(self) -> None:
        for label in (self.headline, self.words):
            label.setMinimumHeight(0)

    def _clear_if_stale(self) -> None:
        """Blanks the text and statistics once they no longer belong to the present ζ and column."""
        shown, document = self._shown, self.document
        set_quietly(self.seed, document.setup.view.seed)
        if shown and not (document.same_series and shown.setup.settings == document.setup.settings):
            # The heights stay, so that the plots do not jump about under a drag.
            for label, text in ((self.headline, WAITING), (self.words, "")):
                label.setMinimumHeight(label.height())
                label.setText(text)
            self.fill({})

    def _show(self) -> None:
        earlier, analysis = self._shown, self.document.analysis
        self._shown = analysis
        if analysis is None:
            return
        if earlier is None or earlier.series is not analysis.series:
            self._release_heights()
        shape = headline(analysis)
        if self._groups_headline:
            self.say(self._groups_headline, f"The figures are for all groups together. {shape}")
        else:
            self.say(shape, "" if self._brief else explanation(analysis))
        self.fill(basic_statistics(analysis))
        self.exclude.setVisible(analysis.result.outlier_count > 0)
