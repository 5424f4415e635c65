"""The settings of the Time place. Each shows only in the views, and for the data, that it suits."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.study.data.row_edits import set_time
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.tables.roles.times import may_be_time
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.compare.choosing import choose_followed
from nbfreq_desktop.ui.places.time.content import TimeContent
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, check_box, labelled, tool_button
from nbfreq_desktop.ui.widgets.flow import Flow


class TimeControls(QWidget):
    """The bar of settings under the answer."""

    def __init__(self, document: Document, make_column: Callable[[], object]) -> None:
        super().__init__()
        self.document, self._content = document, TimeContent("")
        self.time = ComboBox(
            {}, self._choose_time, "The column that says when each row was measured."
        )
        self.every = ComboBox(
            {},
            lambda period: document.change_part("choice of period", TimeOptions, every=period),
            "Average the readings of each hour, day, month or year before looking for changes.",
        )
        self.cycle = ComboBox(
            {},
            lambda part: document.change_part("choice of cycle", TimeOptions, cycle=part),
            "The part of the date that the readings are sorted by.",
        )
        self.shading = check_box(
            "Shape through time",
            lambda on: document.change_part("shading", TimeOptions, shading=on),
            "Shade where the values crowd at each time, and trace the peaks.",
        )
        self.make_column = tool_button(
            "Make column",
            "Name each row's stretch between the steps in a new column, and compare the stretches. "
            "They were chosen for differing, so p-values there come out too small.",
            make_column,
        )
        self.follow_rows = tool_button(
            "Follow rows…",
            "Mark chosen rows in every view.",
            lambda: choose_followed(document, self, self._content.label),
        )
        self.shared = check_box(
            "One link range ζ",
            lambda on: document.change_part("sharing of ζ", CompareOptions, shared=on),
            f"Unticked, each series is measured with its own. {TERMS['zeta'].tip}",
        )
        named = {"Time": self.time, "Average by": self.every, "By": self.cycle}
        self._boxes: dict[QWidget, QWidget] = {}
        for name, choice in named.items():
            choice.setMinimumContentsLength(10)
            self._boxes[choice] = boxed(labelled(name, choice, beside=True))
        flow = Flow(gap=12)
        for control in (
            *self._boxes.values(),
            self.shading,
            self.shared,
            self.follow_rows,
            self.make_column,
        ):
            flow.addWidget(control)
        self.setLayout(flow)

    def _choose_time(self, names: tuple[str, ...]) -> None:
        study = set_time(self.document.study, names).changed_part(TimeOptions, stretch=None)
        self.document.edit("choice of time", study)

    def follow(self, view: str, content: TimeContent) -> None:
        """Set each control from the study, and show only those that suit the view and the data."""
        study, setup, self._content = self.document.study, self.document.setup, content
        usable = [
            each
            for each in study.table.columns
            if each.name != setup.column and (each.kind != "text" or may_be_time(each))
        ]
        present = content.time or ()
        keys = [
            present,
            *((each.name,) for each in sorted(usable, key=lambda c: not may_be_time(c))),
        ]
        self.time.offer({key: ", ".join(key) or "Choose…" for key in keys})
        self.time.set(present)
        self.every.offer({None: "None"} | {each: each.capitalize() for each in content.periods})
        self.every.set(setup.timing.every if setup.timing.every in content.periods else None)
        self.cycle.offer({each: each.capitalize() for each in content.cycles})
        self.cycle.set(content.cycle)
        self.shading.setChecked(setup.timing.shading)
        self.shared.setChecked(setup.comparing.shared)
        on_record, on_panel = view == "record", content.comparison is not None
        shown: dict[QWidget, object] = {
            self.time: content.time is not None and view in ("record", "cycles") and len(keys) > 1,
            self.every: on_record and content.periods,
            self.cycle: view == "cycles" and content.cycle,
            self.shading: on_record and content.can_shade,
            self.make_column: on_record and content.has_stretches,
            self.follow_rows: view != "cycles" and content.can_follow,
            # Under `automatic` a panel's views always use one ζ.
            self.shared: on_panel
            and (setup.comparing.shared or setup.settings.preset != "automatic"),
        }
        for control, wanted in shown.items():
            self._boxes.get(control, control).setVisible(bool(wanted))
