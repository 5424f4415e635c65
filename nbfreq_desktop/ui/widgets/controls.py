"""Form controls. Each calls back only when the user changes it, never when code sets it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from nbfreq_desktop.ui.widgets import icons
from nbfreq_desktop.ui.widgets.text import tooltip

# In `row` and `column`, None is a stretch.
Part = QWidget | QLayout | None
#: In pixels: between neighbouring widgets, and around a page.
GAP, MARGIN = 8, 16
AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def styled(widget: AnyWidget, kind: str) -> AnyWidget:
    """Sets the `kind` property, by which resources/style.qss selects a style."""
    widget.setProperty("kind", kind)
    return widget


class ComboBox(QComboBox):
    """A drop-down list of `{value: text}`."""

    def __init__(
        self, options: Mapping[Any, str], chosen: Callable[[Any], object], tip: str = ""
    ) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setView(QListView())
        self.offer(options)
        if options:
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        else:
            self.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            self.setMinimumContentsLength(6)
        self.activated.connect(lambda _: chosen(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        """Replaces the options, unless they are unchanged."""
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def set(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a list must not change the analysis.
        event.ignore()


def check_box(text: str, clicked: Callable[[bool], object], tip: str = "") -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tooltip(tip))
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def button(
    text: str,
    clicked: Callable[[], object],
    tip: str = "",
    *,
    icon: str | None = None,
    primary: bool = False,
) -> QPushButton:
    """A push button. `primary` highlights it; use that for at most one on a screen."""
    made = styled(QPushButton(text), "primary" if primary else "")
    if icon is not None:
        made.setIcon(icons.icon(icon, None if primary else "muted"))
        made.setIconSize(QSize(19, 16))
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(GAP)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin)


def boxed(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be hidden or put in a splitter."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout) -> QFrame:
    frame = styled(QFrame(), "card")
    layout.setContentsMargins(12, GAP, 12, GAP)
    frame.setLayout(layout)
    return frame


def page_margins(layout: QBoxLayout) -> QBoxLayout:
    layout.setContentsMargins(MARGIN, 12, 12, GAP)
    return layout


def labelled(text: str, control: QWidget, beside: bool = False) -> QBoxLayout:
    """The control with a label above or beside it. An ampersand in `text` sets a mnemonic."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setBuddy(control)
    label.setToolTip(control.toolTip())
    control.setAccessibleName(text.replace("&", ""))
    layout = row(label, control) if beside else column(label, control)
    layout.setSpacing(6 if beside else 3)
    return layout


def spin_box(limits: tuple[int, int], changed: Callable[[int], object], tip: str = "") -> QSpinBox:
    """A spin box. Set it from code with `set_quietly`, which does not call `changed`."""
    box = QSpinBox(minimum=limits[0], maximum=limits[1])
    box.setKeyboardTracking(False)
    box.setToolTip(tooltip(tip))
    box.valueChanged.connect(changed)
    return box


def set_quietly(box: QSpinBox | QSlider, value: int) -> None:
    with QSignalBlocker(box):
        box.setValue(value)


def tool_button(
    text: str, tip: str, clicked: Callable[[], object] | None = None, *, icon: str | None = None
) -> QToolButton:
    """A flat button. If it has only an icon, its tooltip is also its accessible name."""
    tool = QToolButton(autoRaise=True)
    tool.setText(text)
    if icon is not None:
        tool.setIcon(icons.icon(icon))
    if icon and text:
        tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    elif icon:
        tool.setAccessibleName(tip)
    else:
        styled(tool, "link")  # bare text would not look like something to press
    tool.setToolTip(tooltip(tip))
    if clicked is not None:
        tool.clicked.connect(lambda: clicked())
    return tool


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


def slider(name: str) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    return made


def pin_button(title: str, clicked: Callable[[], object]) -> QToolButton:
    """The button that adds the figure or table called `title` to the report."""
    tip = "Add to report: keep this, with the column, filters and settings that it has now."
    made = tool_button("Add to report", tip, clicked, icon="report")
    made.setObjectName("pin")
    made.setAccessibleName(f"Add to report: {title}")
    return made
