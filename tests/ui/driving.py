"""Working the widgets as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QMessageBox

from nbfreq_desktop.ui.document import Document

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def show_study(window, study):
    window.documents.put(Document(study))


def shows_content(body):
    """Whether a `ContentOrPlaceholder` shows its content."""
    return body.currentWidget() is body.content


def click(widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, LEFT)


def press(parent, text):
    (found,) = [
        b for b in parent.findChildren(QAbstractButton) if b.text() == text and b.isVisible()
    ]
    click(found)


def pick(choice, text):
    index = choice.findText(text)
    assert index >= 0
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


def type_in(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def command(window, text):
    """By its id, or by its title in the menu."""
    titled = {each.text().replace("&", ""): each for each in window.menus.actions.values()}
    action = window.menus.actions.get(text) or titled[text]
    assert action.isEnabled()
    action.trigger()


def pixel(plot, x, y=None):
    return plot.pixel_of(x, plot.up.to_value(0.5) if y is None else y).toPoint()


def drag(plot, *values, modifier=PLAIN):
    points = [pixel(plot, value) for value in values]
    QTest.mousePress(plot.viewport(), LEFT, modifier, points[0])
    for point in points[1:]:
        QTest.mouseMove(plot.viewport(), point)
    QTest.mouseRelease(plot.viewport(), LEFT, modifier, points[-1])


def shown(window, kind):
    (found,) = [each for each in window.findChildren(kind) if each.isVisible()]
    return found


def message(window):
    box = shown(window, QMessageBox)
    text = box.text()
    box.close()
    return text


def listed(workspace, column=0):
    model = workspace.rows.model
    return [model.index(line, column).data() for line in range(model.rowCount())]
