"""A seeded random walk: it finds whatever can be worked in the window, and works it."""

import random
import re
import sys
import time
import traceback
from collections import Counter, deque
from contextlib import ExitStack
from functools import partial
from itertools import product
from unittest.mock import patch

from PySide6 import QtWidgets as Widgets
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QColor, QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.shape.summary import in_words
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.files.saving import Saver
from nbfreq_desktop.ui.formatting.controls import Swatch
from nbfreq_desktop.ui.formatting.layers import GroupColours, LayersControl
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.plots.canvas import Canvas
from nbfreq_desktop.ui.shell.rail import Rail
from nbfreq_desktop.ui.shell.rows_control import RowsButton
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from tests.crossing import UNDEFINED, crossed, real_file, reopens_the_same
from tests.ui.driving import LEFT, PLAIN

Key, Modifier = Qt.Key, Qt.KeyboardModifier
PATIENCE = 90
PLAUSIBLE = ("1", "2", "3", "0.5", "10", "24", "50", "100", "2,5", "1:30", "kg", "Site A")
SILLY = ("", " ", "0", "-1", "1e308", "1e-300", "99999999", "<b>x", "$a_$", "%s {", "é ζ", "x" * 90)
FORMULAS = ("[{}] * 2", "log([{}])", "[{}] / [{}]", "[{}] > 3", "[{}] - [{}]", "[{}] +", "{}")
KEYS = (Key.Key_Down, Key.Key_Right, Key.Key_Space, Key.Key_Delete, Key.Key_F2, Key.Key_Return)
#: The walk keeps to one window, and follows no link of the manual.
NEVER = re.compile(r"quit|new_window|about|help\.|example\.|theme\.|export\.everything")
NAMED_BY_DATA = (LayersControl, GroupColours, Swatch, RowsButton)
#: Buttons that take other controls out of sight.
LEAVES = re.compile("Close|Cancel|OK|Done|Open|Put these|Count each|List of")
#: What Qt says of a screen that is not there.
OFFSCREEN = re.compile("This plugin does not support|does not support grabbing")
#: The places in turn, each with data that bring out its controls. None is whatever is open.
#: A third entry is a command to give on arrival.
TOUR = (
    ("data", None),
    ("compare", "mice"),
    ("shape", None),
    ("report", None),
    ("time", "example.logger"),
    ("shape", "example.two_peaks"),
    ("time", "example.panel"),
    ("compare", "example.penguins"),
    ("map", None),
    ("data", "mice", "import_settings"),
)
#: How often the walk takes a control that it has never worked, where one is in sight.
CURIOSITY = 0.7


def mice_file(folder):
    """Simulated cells in mice whose numbers recur in each group, so that the window must ask."""
    draw = random.Random(0)
    lines = ["Treatment,Mouse,Cell area"]
    for treatment, mouse in product(("Control", "Drug A", "Drug B"), range(1, 5)):
        level = draw.gauss(100, 12)
        lines += [f"{treatment},{mouse},{draw.gauss(level, 10):.1f}" for _ in range(25)]
    (path := folder / "mice.csv").write_text("\n".join(lines), "utf-8")
    return path


def control_key(widget):
    """The panel that a control is in, and the start of its name. Look-alikes share a key."""
    panel = widget
    while ".ui.widgets." in (module := type(panel).__module__) or module.startswith("PySide6"):
        panel = panel.parent()
    if isinstance(panel, NAMED_BY_DATA) or isinstance(widget, ResultTableView | Canvas):
        return "any", type(widget).__name__
    text = widget.text() if isinstance(widget, Widgets.QAbstractButton) else ""
    name = text or widget.accessibleName() or widget.toolTip().removeprefix("<qt>")
    words = re.sub(r"[&\d,]", "", name).split()
    words = words[:1] if words[:1] in (["Undo"], ["Redo"], ["rows:"]) else words[:3]
    return "any" if isinstance(panel, SectionPage) else type(panel).__name__, " ".join(words)


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class Walk:
    """`faults` gathers exceptions, Qt's warnings, hangs, stale results and lost work.

    `tried` counts the controls that were worked, by `control_key`; `met` has all those seen.

    With `racing`, results may land between hasty acts, so the path depends on the machine's speed.
    """

    def __init__(self, window, folder, seed, racing=False):
        self.window, self.folder, self.seed, self.racing = window, folder, seed, racing
        self.chance = random.Random(seed)
        self.faults, self.visited, self.trail = [], Counter(), deque(maxlen=8)
        self.met, self._tabs_seen, self._place = set(), set(), "data"
        self.tried, self._files, self._discarding = Counter(), [], False

    def run(self, steps):
        with ExitStack() as stack:
            for owner, name, stand_in in (
                (dialogs, "choose", self._choose),
                (dialogs, "ask_open_path", lambda *_: self._file()),
                (dialogs, "ask_open_paths", self._some_files),
                (dialogs, "ask_save_path", self._save_path),
                (dialogs, "ask_folder", lambda *_: self._file().parent),
                (Widgets.QColorDialog, "getColor", lambda *_, **__: QColor("teal")),
                (self.window.saver, "when_safe", partial(Saver.when_safe, self.window.saver)),
                (sys, "excepthook", self._caught),
            ):
                stack.enter_context(patch.object(owner, name, stand_in))
            stack.callback(qInstallMessageHandler, qInstallMessageHandler(self._warned))
            self.window.documents.leaving.connect(self._check_nothing_is_lost)
            stack.callback(self.window.documents.leaving.disconnect, self._check_nothing_is_lost)
            self._open_something()
            self._rest()
            tour = {steps * index // len(TOUR): stop for index, stop in enumerate(TOUR)}
            for step in range(steps):
                try:
                    if step in tour:
                        self._go_to(*tour[step])
                    self._step(step)
                except Exception:
                    self._caught(*sys.exc_info())
            self._tidy_up()
        # With no screen, Qt crashes at exit if the clipboard still holds a copied table.
        QApplication.clipboard().clear()
        return self.faults

    def _step(self, step):
        self._act()
        if self.chance.random() < 0.25:  # too hasty to wait
            if self.racing:
                pause(self.chance.choice([0, 0.02]))
            if self.chance.random() < 0.2 and not QApplication.activeModalWidget():
                self.trail.append("cancel")
                self.window.busy.cancel()
            return
        self._look_around(closely=step % 8 == 0)

    def _go_to(self, place, data, *command):
        self._tidy_up()
        self._place = place
        if data is not None:
            self.trail.append(data)
            self._discarding = True
            self.window.documents.put(None)
            self._discarding = False
            if data == "mice":
                self.window.opener.open_file(mice_file(self.folder))
            else:
                self.window.menus.actions[data].trigger()
            self._tidy_up()
        if self.window.workspace is not None:
            self._command([f"place.{place}"])
            self._look_around(closely=True)
            self._command(command)

    def _look_around(self, closely):
        self._rest()
        if self.window.workspace is not None:
            self.visited[self.window.workspace.place] += 1
            self._check_words()
            if closely:
                self._check_against_a_fresh_start()

    def _tidy_up(self):
        for _ in range(2):
            self._rest()
            for each in QApplication.topLevelWidgets():
                if isValid(each) and each is not self.window and each.isVisible():
                    each.close()
        self._rest()

    # What is noticed

    def _fault(self, text):
        self.faults.append(f"Seed {self.seed}, after {' → '.join(self.trail)}:\n{text}")

    def _caught(self, *error):
        self._fault("".join(traceback.format_exception(*error)))

    def _warned(self, kind, context, text):
        if not OFFSCREEN.search(text):
            self._fault(f"Qt: {text}")

    def _shown(self, kind):
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def _rest(self):
        end = time.monotonic() + PATIENCE
        pause(0.005)
        while activity().running or any(page.busy for page in self._shown(SectionPage)):
            pause(0.02)
            if time.monotonic() > end:
                self._fault(f"No end to {[task.title for task in activity().running]}")
                self.window.busy.cancel()
                return

    def _check_words(self):
        for label in self._shown(Widgets.QLabel):
            if UNDEFINED.search(label.text()):
                self._fault(f"Undefined in: {label.text()}")
        if self._seems_at_work():
            pause(0.4)  # some work starts only after a pause
            self._rest()
            if self._seems_at_work():
                self._fault(f"It says “Working…” in {self.window.workspace.place}, and is not")

    def _seems_at_work(self):
        return any(re.fullmatch(r"\w+ing…", each.text()) for each in self._shown(Widgets.QLabel))

    def _check_against_a_fresh_start(self):
        document = self.window.document
        study = document.study
        fresh = Session(Study(study.base, study.setup, study.source))
        try:
            if document.analysis and in_words(document.analysis) != in_words(fresh.analysis()):
                self._fault(f"Stale: {in_words(document.analysis)}")
            for page in self._shown(SectionPage):
                if page.section and page.scroller.isVisible():
                    words = list(page.build(fresh, silent).paragraphs)
                    interim = words and words[0].endswith("…")  # many groups come in two stages
                    if not interim and list(page.section.paragraphs) != words:
                        self._fault(f"Stale: {page.section.paragraphs} instead of {words}")
            reopens_the_same(document.session, self.folder / "checked.nbfreq")
        except (UserError, AnalysisError) as refusal:
            self._fault(f"Shown, but refused afresh: {refusal}")

    def _check_nothing_is_lost(self):
        document = self.window.document
        if document is not None and document.modified and not self._discarding:
            self._fault("Unsaved work was dropped unasked")
        self._discarding = False

    # What the user answers

    def _choose(self, parent, question, answers, dismiss=None):
        index = self.chance.choice([None, *range(len(answers))])
        self._discarding = index is not None and answers[index] == "Discard"
        return index

    def _file(self):
        if not self._files or self.chance.random() < 0.5:
            folder = self.folder / f"data-{self.seed}-{len(self._files)}"
            folder.mkdir()
            self._files.append(real_file(self.chance, folder))
            self.trail.append(self._files[-1].name)
            return self._files[-1]
        return self.chance.choice(self._files)

    def _some_files(self, *_):
        first = self._file()
        twin = first.with_name("twin.csv")
        twin.write_bytes(first.read_bytes())
        return self.chance.choice([[first], [twin], [first, twin], [first, self._file()]])

    def _save_path(self, parent, title, name, suffix, *others):
        return self.folder / f"saved.{suffix}" if self.chance.random() < 0.9 else None

    # What the user does

    def _act(self):
        chance, window = self.chance, self.window
        if QApplication.activePopupWidget():
            return self._answer_a_menu()
        dialog = QApplication.activeModalWidget() or next(iter(self._shown(Widgets.QDialog)), None)
        if chance.random() < CURIOSITY and self._try_something_new(dialog):
            return None
        if dialog is not None:
            return self._work_dialog(dialog)
        if window.workspace is None:
            return self._open_something()
        workspace = window.workspace
        acts = {
            partial(self._work_inside, workspace.pages[workspace.place]): 55,
            partial(self._work_inside, window): 14,
            partial(self._command, [f"place.{name}" for name in PLACES]): 8,
            partial(self._command, ["undo", "undo", "redo"]): 6,
            partial(self._command, list(window.menus.actions)): 10,
            self._add_to_report: 4,
            self._cross_settings: 2,
            self._save_and_reopen: 1,
            self._change_the_file_and_reload: 1.5,
            self._open_something: 0.5,
        }
        return chance.choices(list(acts), list(acts.values()))[0]()

    def _try_something_new(self, dialog):
        """Works a new control, or else opens a new tab. False if there is neither."""
        workspace = self.window.workspace
        if dialog is None and workspace is not None and workspace.place != self._place:
            self._command([f"place.{self._place}"])
            return True
        found = self._controls_in(dialog or self.window)
        new = [each for each in found if not self.tried[control_key(each)]]
        # What closes or replaces the others comes last.
        staying = [each for each in new if not self._leaves(each)]
        tabs = [
            each for each in found if isinstance(each, Widgets.QTabBar) and self._new_tabs(each)
        ]
        if dialog is None and workspace is not None:
            # The bar will still be there later, and its choices would change the page.
            staying = [each for each in staying if not workspace.bar.isAncestorOf(each)]
        if choices := staying or tabs or new:
            # In the order of reading, so a question above the page is answered while it stands.
            choices.sort(key=lambda each: each.mapToGlobal(QPoint()).y())
            self._operate(self.chance.choice(choices[:3]))
        return bool(choices)

    def _leaves(self, widget):
        if isinstance(widget, Widgets.QTabBar):
            return True
        return isinstance(widget.parent(), Widgets.QDialogButtonBox | Rail) or bool(
            LEAVES.search(control_key(widget)[1])
        )

    def _open_something(self):
        if self.chance.random() < 0.35:
            self.trail.append(name := f"example.{self.chance.choice(list(EXAMPLES))}")
            self.window.menus.actions[name].trigger()
        else:
            self.window.opener.open_file(self._file())

    def _command(self, names):
        actions = self.window.menus.actions
        if names := [name for name in names if actions[name].isEnabled() and not NEVER.match(name)]:
            self.trail.append(name := self.chance.choice(names))
            actions[name].trigger()

    def _cross_settings(self):
        """Straight to a combination that clicking would take hours to meet."""
        document = self.window.document
        if {"times", "share", "took", "rain"} <= set(document.study.number_columns):
            self.trail.append("many settings")
            document.edit("many settings", crossed(document.study, self.chance))

    def _add_to_report(self):
        buttons = self._shown(Widgets.QAbstractButton)
        if pins := [each for each in buttons if "to report" in self._name_of(each)]:
            self._operate(self.chance.choice(pins))

    def _save_and_reopen(self):
        self._command(["save"])
        self._rest()
        if (document := self.window.document) and document.path and not document.modified:
            self.trail.append("reopen")
            self.window.opener.open_file(document.path)

    def _change_the_file_and_reload(self):
        for path in filter(self._files.__contains__, self.window.document.study.paths):
            header, *rows = path.read_text("utf-8").splitlines()
            if self.chance.random() < 0.3:
                header = header.replace(self.chance.choice(header.split(",")), "other", 1)
            kept = self.chance.sample(rows, len(rows) - len(rows) // 5)
            path.write_text("\n".join([header, *kept]), "utf-8")
        self._command(["reload"])

    def _answer_a_menu(self):
        if isinstance(popup := QApplication.activePopupWidget(), Widgets.QMenu):
            self._pick_from(popup)
        elif popup is not None:
            popup.close()

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        actions = [each for each in menu.actions() if each.isEnabled() and each.isVisible()]
        menu.close()
        if actions := [each for each in actions if not each.isSeparator()]:
            action = self.chance.choice(actions)
            self.trail.append(f"menu {action.text()}")
            self._pick_from(action.menu()) if action.menu() else action.trigger()

    def _work_dialog(self, dialog):
        roll = self.chance.random()
        buttons = dialog.findChildren(Widgets.QPushButton)
        main = [each for each in buttons if each.isDefault() and each.window() is dialog]
        if isinstance(dialog, Widgets.QMessageBox) or roll < 0.1:
            self.trail.append(f"close {type(dialog).__name__}")
            dialog.close()
        elif roll < 0.25 and main:
            self._operate(main[0])
        else:
            self._work_inside(dialog)

    def _controls_in(self, parent):
        inside = parent.findChildren(Widgets.QWidget)
        found = [w for w in inside if w.isVisible() and w.isEnabled() and self._way_of(w)]
        self.met.update(map(control_key, found))
        return found

    def _work_inside(self, parent):
        """It prefers what it has seldom tried, and what can be worked in many ways."""
        if found := self._controls_in(parent):
            weights = [
                (1 if isinstance(each, Widgets.QAbstractButton) else 4)
                / (1 + self.tried[control_key(each)])
                for each in found
            ]
            self._operate(self.chance.choices(found, weights)[0])

    def _way_of(self, widget):
        for kind, way in (
            (Widgets.QTextBrowser, None),
            (Widgets.QAbstractButton, self._press),
            (Widgets.QComboBox, self._choose_entry),
            (Widgets.QLineEdit | Widgets.QPlainTextEdit, self._type),
            (Widgets.QTabBar, self._choose_tab),
            (Widgets.QSlider | Canvas, self._point),
            (Widgets.QAbstractItemView, self._use_list),
        ):
            if isinstance(widget, kind):
                return way
        return None

    @staticmethod
    def _name_of(widget):
        text = widget.text() if isinstance(widget, Widgets.QAbstractButton) else ""
        name = "" if isinstance(widget, Canvas) else text or widget.accessibleName()
        return f"{type(widget).__name__} “{name}”"

    def _operate(self, widget):
        self.trail.append(self._name_of(widget))
        self.tried[control_key(widget)] += 1
        if not widget.isActiveWindow():  # there is no window manager to do it
            widget.activateWindow()
            QApplication.processEvents()
        widget.setFocus()
        self._way_of(widget)(widget)

    def _press(self, button):
        if menu := getattr(button, "menu", lambda: None)():
            self._pick_from(menu)
        else:
            button.click()

    def _choose_entry(self, choice):
        model = choice.model()
        rows = range(choice.count())
        if rows := [row for row in rows if model.index(row, 0).flags() & Qt.ItemFlag.ItemIsEnabled]:
            self.trail[-1] += f" {choice.itemText(row := self.chance.choice(rows))}"
            choice.setCurrentIndex(row)
            choice.activated.emit(row)

    @staticmethod
    def _tabs_of(tabs):
        return [i for i in range(tabs.count()) if tabs.isTabVisible(i) and tabs.isTabEnabled(i)]

    def _new_tabs(self, tabs):
        key = control_key(tabs)
        self._tabs_seen.add((key, tabs.tabText(tabs.currentIndex())))
        return [i for i in self._tabs_of(tabs) if (key, tabs.tabText(i)) not in self._tabs_seen]

    def _choose_tab(self, tabs):
        if new := self._new_tabs(tabs)[:1] or self._tabs_of(tabs):
            self.trail[-1] += f" {tabs.tabText(index := self.chance.choice(new))}"
            tabs.setCurrentIndex(index)

    def _type(self, field):
        chance, document = self.chance, self.window.document
        names = [column.name for column in document.study.table.columns] if document else ["x"]
        formula = chance.choice(FORMULAS).format(*chance.choices(names, k=2))
        text = chance.choice([*chance.choices(PLAUSIBLE, k=3), chance.choice(SILLY), formula])
        if "formula" in field.accessibleName().lower() and chance.random() < 0.8:
            text = formula
        self.trail[-1] += f" {text!r}"
        if not field.isReadOnly():
            field.selectAll()
            (field.insert if isinstance(field, Widgets.QLineEdit) else field.insertPlainText)(text)
            QTest.keyClick(field, chance.choice([Key.Key_Return, Key.Key_Tab]))

    def _use_list(self, view):
        self._point(view)
        covered = QApplication.activePopupWidget() or not (isValid(view) and view.isVisible())
        if not covered and self.chance.random() < 0.4:
            self.trail[-1] += f" {(key := self.chance.choice(KEYS)).name}"
            QTest.keyClick(view, key)

    def _point(self, widget):
        chance = self.chance
        area = widget.viewport() if hasattr(widget, "viewport") else widget
        # Squared, since lists fill from the top and have their ticks at the left.
        power = 1 if isinstance(widget, Canvas) else 2
        start, end = (
            QPoint(*(int(side * chance.random() ** power) + 1 for side in area.size().toTuple()))
            for _ in range(2)
        )
        held = chance.choice([PLAIN, PLAIN, Modifier.ControlModifier, Modifier.ShiftModifier])
        how = chance.choice(["click", "click", "double", "drag", "wheel", "menu"])
        if how == "drag" and isinstance(widget, Widgets.QAbstractItemView) and widget.dragEnabled():
            how = "click"  # drag and drop would wait for a real mouse button to be let go
        self.trail[-1] += f" {how} {start.toTuple()} {held.name}"
        away = area.mapToGlobal(start)
        if how == "menu":
            QTimer.singleShot(0, self._answer_a_menu)  # Qt's own menus wait for their answer
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, away)
            QApplication.sendEvent(area, event)
        elif how == "wheel":
            turn = QPoint(0, 120 * chance.choice([-30, -1, 1, 30]))
            still = Qt.MouseButton.NoButton, held, Qt.ScrollPhase.NoScrollPhase, False
            event = QWheelEvent(QPointF(start), QPointF(away), QPoint(), turn, *still)
            QApplication.sendEvent(area, event)
        elif how == "drag":
            QTest.mousePress(area, LEFT, held, start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, LEFT, held, end)
        else:
            QTest.mouseMove(area, start)
            QTest.mouseClick(area, LEFT, held, start)
            if how == "double" and area.isVisible():
                QTest.mouseDClick(area, LEFT, held, start)
                QTest.mouseRelease(area, LEFT, held, start)
