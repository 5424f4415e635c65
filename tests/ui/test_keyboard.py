"""Every control in every place has a name for a screen reader, and the keyboard reaches it."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from nbfreq_desktop.ui.places.registry import PLACES
from tests.helpers import trees_csv
from tests.ui.driving import command, shown

# Their parts, such as a spin box's own line of text, are not controls of their own.
WHOLES = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
CONTROLS = (*WHOLES, QAbstractButton, QGraphicsView, QSlider)


def controls(top):
    return [
        each
        for each in top.findChildren(QWidget)
        if isinstance(each, CONTROLS)
        and not isinstance(each, QHeaderView)
        and not isinstance(each.parent(), WHOLES)
        and each.isVisible()
        and each.isEnabled()
        and each.window() is top
    ]


def name_of(control):
    # On Linux, Qt gives a drop-down list its present choice as its name.
    if isinstance(control, QComboBox):
        labels = control.window().findChildren(QLabel)
        return control.accessibleName() or any(label.buddy() is control for label in labels)
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)


def reached_by_tab(top, qtbot):
    top.activateWindow()
    qtbot.waitUntil(top.isActiveWindow)
    reached = []
    for _ in range(2 * len(controls(top)) + 10):
        QTest.keyClick(QApplication.focusWidget() or top, Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    return reached


def faults(top, qtbot):
    reached = reached_by_tab(top, qtbot)
    found = []
    for each in controls(top):
        # Tab stops at one of a group of buttons, and the arrows move within it.
        grouped = isinstance(each, QAbstractButton) and each.autoExclusive()
        about = f"{type(each).__name__} {name_of(each) or each.toolTip()!r}"
        if not name_of(each):
            found.append(f"no name: {about} in {type(each.parent()).__name__}")
        if not any(it is each or (grouped and it.parent() is each.parent()) for it in reached):
            found.append(f"out of reach: {about}")
    texts = [each.text() for each in top.findChildren(QLabel) if each.buddy() and each.isVisible()]
    texts += [each.text() for each in controls(top) if isinstance(each, QAbstractButton)]
    if hasattr(top, "menuBar"):
        texts += [each.text() for each in top.menuBar().actions()]
    keys = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
    return found + [f"{key} is used twice" for key, uses in keys.items() if key and uses > 1]


def faults_in_every_view(top, qtbot, settle):
    found = set(faults(top, qtbot))
    for tabs in [each for each in top.findChildren(QTabBar) if each.isVisible()]:
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(index)
            for toggle in top.findChildren(QAbstractButton):
                if toggle.property("kind") == "fold":
                    toggle.setChecked(True)
            settle()
            found.update(faults(top, qtbot))
    return "\n".join(sorted(found))


def test_the_start_screen(window, qtbot):
    assert len(controls(window)) > 10
    assert faults(window, qtbot) == []


def test_a_control_without_a_name_or_a_way_in_is_found(window, qtbot):
    field = QLineEdit(window.start, focusPolicy=Qt.FocusPolicy.ClickFocus)
    field.show()
    assert [fault.split(":")[0] for fault in faults(window, qtbot)] == ["no name", "out of reach"]


@pytest.mark.parametrize("place", PLACES)
def test_every_view_of_every_place(window, qtbot, settle, place):
    window.opener.open_example("species")
    settle()
    window.workspace.show_place(place)
    settle()
    assert faults_in_every_view(window, qtbot, settle) == ""


@pytest.mark.parametrize(
    "name",
    ["filter", "sweep_settings", "account", "import_settings", "export.figure", "about"],
)
def test_every_dialog(window, qtbot, settle, tmp_path, name):
    window.opener.open_file(trees_csv(tmp_path))
    settle()
    command(window, name)
    settle()
    dialog = shown(window, QDialog)
    found = faults_in_every_view(dialog, qtbot, settle)
    dialog.close()
    assert found == ""


def test_no_shortcut_has_two_commands(window):
    keys = [key.toString() for each in window.menus.actions.values() for key in each.shortcuts()]
    assert len(keys) == len(set(keys))
