import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.ui.places.map.page import MapPage
from nbfreq_desktop.ui.widgets.ticklist import TickDialog
from tests.ui.driving import shows_content

LEFT = Qt.MouseButton.LeftButton


class Hand:
    """Works the Map with the mouse, and waits for each result."""

    def __init__(self, qtbot, settle, window):
        self.qtbot, self._settle, self.window = qtbot, settle, window

    @property
    def page(self):
        return self.window.workspace.findChild(MapPage)

    @property
    def document(self):
        return self.window.document

    @property
    def tab(self):
        return self.window.workspace.place

    def wait(self):
        self._settle()
        if self.window.workspace and self.tab == "map":
            self.qtbot.waitUntil(lambda: not self.page.results.busy)

    def open(self, example):
        self.window.opener.open_example(example)
        self.wait()

    def click(self, widget, *position):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, LEFT, Qt.KeyboardModifier.NoModifier, *position)
        self.wait()

    @property
    def views(self):
        tabs = self.page.tabs
        return [tabs.tabText(k) for k in range(tabs.count()) if tabs.isTabVisible(k)]

    def step(self, view):
        self.page.tabs.choose(view)
        self.wait()

    def more(self):
        self.page.panel.more.toggle.setChecked(True)
        return self.page.panel

    def choose(self, choice, text):
        choice.setCurrentIndex(choice.findText(text))
        choice.activated.emit(choice.currentIndex())
        self.wait()

    def drag(self, plot, start, end):
        for act, (x, y) in ((self.qtbot.mousePress, start), (self.qtbot.mouseRelease, end)):
            act(plot.viewport(), LEFT, pos=plot.pixel_of(x, y).toPoint())
        self.wait()

    def hover(self):
        """Over the first point of the first class; gives its table row and the hint."""
        plot = self.page.results.figures["pca"].plot
        points = plot.row_points[0]
        at, none = plot.pixel_of(points.x[0], points.y[0]), Qt.MouseButton.NoButton
        move = QMouseEvent(QEvent.Type.MouseMove, at, QPointF(), none, none, Qt.KeyboardModifier(0))
        QApplication.sendEvent(plot.viewport(), move)
        assert plot.hint_box.isVisible()
        return points.rows[0], plot.hint_of_row(points.rows[0], 0, 0)


@pytest.fixture
def hand(qtbot, settle, window):
    return Hand(qtbot, settle, window)


def test_a_table_of_text_opens_in_the_map(hand, user, tmp_path):
    lines = [f"{'ab'[k % 2]}\tword{k} is {('good', 'bad')[k % 2]} for you" for k in range(30)]
    (path := tmp_path / "texts.txt").write_text("\n".join(lines))
    hand.window.opener.open_file(path)
    hand.wait()
    assert "30 texts with 5 features" in hand.page.text and not user.questions
    row, hint = hand.hover()
    assert hint.text.endswith("for you") and row == 0
    hand.window.workspace.show_place("shape", "evidence")
    hand.click(hand.window.workspace.body.button)
    assert hand.tab == "map"


def test_opening_the_tab_shows_a_plot_and_changes_nothing(hand):
    hand.open("panel")
    hand.window.workspace.show_place("map")
    hand.wait()
    assert "240 series with 31 features" in hand.page.text
    assert hand.page.results.figures["pca"].isVisible()
    assert not hand.document.modified
    hand.click(hand.more().standardise)
    assert "unscaled" in hand.page.text
    hand.choose(hand.page.panel.kind, "Numbers and categories")
    assert "240 rows" in hand.page.text
    assert "Tokens" not in hand.views


def test_classifier_scores_open_in_the_histogram_and_can_be_undone(hand):
    hand.open("messages")
    hand.step("classify")
    assert "always guessing “delivery”" in hand.page.text
    assert hand.page.results.figures["confusion"].isVisible()
    hand.click(hand.page.make_button)
    assert (hand.tab, hand.document.setup.column) == ("shape", "Score for billing")
    assert hand.document.analysis.result.n == 600
    assert hand.window.workspace.shape.histogram.isVisible()
    hand.document.undo()
    hand.document.undo()
    hand.window.workspace.show_place("map")
    hand.wait()
    assert len(hand.document.study.table.columns) == 2
    assert hand.page.tabs.current == "look"


def test_hiding_a_class_recomputes_the_projection(hand):
    hand.open("survey")
    hand.choose(hand.page.look.colour, "Travels by")
    plot = hand.page.results.figures["pca"].plot
    before = {points.name: points for points in plot.row_points}
    hand.click(hand.more().classes)
    dialog = hand.window.findChild(TickDialog)
    dialog.list.tick(["bicycle", "train"])
    dialog.accept()
    hand.wait()
    after = {points.name: points for points in plot.row_points}
    assert set(after) == {"bicycle", "train"}
    assert after["train"].ink == before["train"].ink
    assert np.r_[after["bicycle"].x, after["train"].x].mean() == pytest.approx(0, abs=1e-9)


def test_selection_is_linked_to_whole_series(hand):
    hand.open("traces")
    plot, names = (
        hand.page.results.figures["pca"].plot,
        hand.document.study.table.column("Recording"),
    )
    row, hint = hand.hover()
    assert hint.text.startswith(names.texts()[row]) and not hint.picture.isNull()
    point = plot.row_points[0].x[0], plot.row_points[0].y[0]
    hand.drag(plot, point, point)
    assert (hand.document.selection == np.flatnonzero(names.texts() == names.texts()[row])).all()
    hand.document.select(np.flatnonzero(names.texts() == "Pump 007")[5:6])
    hand.step("tokens")
    assert hand.page.results.figures["one-signal"].plot.chart.title.startswith("Pump 007")


def test_dragging_across_a_series_picks_a_token(hand):
    hand.open("traces")
    hand.step("tokens")
    view = hand.page.results.figures["one-signal"]
    hand.drag(view.plot, (10.5, 0), (25.5, 0))
    readings = hand.document.study.table.column("Vibration").numbers()
    assert hand.document.setup.features.picked[0].values == (tuple(readings[10:25]),)
    (match,) = view.figure.legend
    assert (match.low, match.high) == (10.5, 25.5)
    assert match.name == "Best match of token 1: resonance 1"
    hand.click(hand.page.picker.remove)
    assert hand.document.setup.features.picked == ()


def test_a_folder_of_images_from_opening_to_export(hand, user, tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    images = np.random.default_rng(0).integers(1, 255, (7, 12, 12), np.uint8)
    for index, image in enumerate(images[:6]):
        Image.fromarray(image).save(folder / f"{index}.png")
    user.paths[:] = [folder, tmp_path / "vectors.csv"]
    hand.window.opener.ask_for_images()
    hand.wait()
    assert not hand.hover()[1].picture.isNull()
    hand.step("tokens")
    hand.drag(hand.page.results.figures["one-signal"].plot, (8, -3), (8, -3))
    assert np.array_equal(hand.document.setup.features.picked[0].values, images[0, 1:5, 6:10])
    Image.fromarray(images[6]).save(folder / "6.png")
    hand.window.workspace.reloader.reload()
    hand.wait()
    hand.click(hand.more().export)
    lines = (tmp_path / "vectors.csv").read_text("utf-8-sig").splitlines()
    assert (lines[0], len(lines)) == ("Row,Token 1", 8)


def test_a_folder_of_recordings_opens_as_traces_and_reloads(hand, user, tmp_path):
    (folder := tmp_path / "recordings").mkdir()
    for index, trace in enumerate(np.random.default_rng(0).normal(size=(5, 30))):
        np.savetxt(folder / f"{index}.csv", trace, "%.3f", header="volts", comments="")
    user.paths[:] = [folder]
    hand.window.opener.ask_for_images()
    hand.wait()
    assert "5 series with 30 features" in hand.page.text
    (folder / "0.csv").unlink()
    hand.window.workspace.reloader.reload()
    hand.wait()
    assert "4 series with 30 features" in hand.page.text


def test_a_choice_that_cannot_work_says_why_and_can_be_changed(hand):
    hand.open("survey")
    hand.choose(hand.page.panel.label, "Person")
    assert "at most 50" in hand.page.results.body.text.text()
    hand.choose(hand.page.panel.label, "Home")
    assert shows_content(hand.page.results.body)
    weights = hand.page.results.figures["pca-weights"].figure.panels[0]
    assert "Travels by = car" in [name for _, name in weights.y.ticks]


def test_cancel_stops_the_classifier_and_offers_to_start_again(hand):
    hand.open("pictures")
    hand.page.tabs.choose("classify")
    hand.window.busy.cancel()
    hand.wait()
    assert hand.page.results.body.button.text() == "Start again"
    hand.click(hand.page.results.body.button)
    assert hand.page.results.figures["confusion"].isVisible()


def test_groups_follow_the_slider_and_go_to_compare(hand):
    hand.open("survey")
    hand.step("groups")
    hand.page.groups.slider.setValue(3)
    hand.wait()
    assert hand.page.text.startswith("Three groups, as you chose")
    hand.click(hand.page.groups.automatic)
    assert hand.document.setup.features.groups is None
    hand.page.results.tables["map-groups"].selectRow(1)
    selected = hand.document.selection
    hand.click(hand.page.make_button)
    assert (hand.tab, hand.document.setup.comparing.by) == ("compare", "Map group")
    made = hand.document.study.table.column("Map group").texts()
    assert np.array_equal(selected, np.flatnonzero(made == "Group 2"))


def test_odd_rows_words_and_cells_lead_to_their_rows(hand):
    hand.open("messages")
    table = hand.document.study.table
    texts, topics = table.column("Message").texts(), table.column("Topic").texts()
    hand.step("odd")
    hand.page.results.tables["odd-rows"].selectRow(0)
    assert texts[hand.document.selection][0].startswith("Congratulations")
    hand.step("words")
    hand.qtbot.keyClicks(hand.page.words.word, "depot")
    hand.wait()
    assert hand.document.selection.tolist() == [k for k, t in enumerate(texts) if "depot" in t]
    hand.step("classify")
    assert not hand.page.detail.isVisible()
    hand.drag(hand.page.results.figures["confusion"].plot, (0.5, -0.5), (0.5, -0.5))
    assert set(topics[hand.document.selection]) == {"billing"}
    assert hand.page.detail.title.text().endswith("of “billing”, rightly found")


def test_a_theme_lists_its_texts(hand):
    hand.open("messages")
    hand.step("groups")
    hand.page.results.tables["map-groups"].selectRow(0)
    hand.wait()
    texts = hand.document.study.table.column("Message").texts()[hand.document.selection]
    assert hand.page.detail.table.table_model.table.columns["Text"] == texts.tolist()


def test_the_bar_and_the_status_bar_tell_of_the_maps_rows(hand, tmp_path):
    values = np.random.default_rng(0).normal(size=(120, 2)).round(3)
    lines = [f"P{k // 10},{'ab'[k // 60]},{x},{y}" for k, (x, y) in enumerate(values)]
    (path := tmp_path / "t.csv").write_text("\n".join(["patient,class,x,y", *lines, "P1,a,,"]))
    hand.window.opener.open_file(path)
    hand.wait()
    workspace = hand.window.workspace
    workspace.show_place("map")
    hand.wait()
    hand.step("classify")
    assert workspace.bar.rows.state.text == "120 rows in 12 patients"
    assert workspace.account.tally.text() == "121 rows: 120 mapped, 1 set aside"
    assert "each of the 12 patients" in hand.page.text
    hand.document.change("rows", rows=RowOptions(subject=(), time=()))
    hand.wait()
    assert workspace.bar.rows.state.text == "120 independent" and "patients" not in hand.page.text
    hand.choose(hand.page.panel.label, "x")
    assert "is a measurement" in hand.page.results.body.text.text()
    hand.choose(hand.page.panel.label_parts, "Cut into 3")
    assert hand.page.results.tables["class-scores"].table_model.table.length == 3
    workspace.show_place("shape")
    hand.wait()
    assert "mapped" not in workspace.account.tally.text()


def test_another_file_is_predicted_and_never_overwritten(hand, user, tmp_path):
    text = "Message\nWhere is my parcel now?\nPlease refund the payment\n"
    (path := tmp_path / "new.csv").write_text(text)
    hand.open("messages")
    hand.step("classify")
    user.paths[:] = [path, tmp_path / "out.csv", path]
    hand.click(hand.page.predict.predict_file)
    hand.click(hand.page.detail.save)
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[2] for line in lines] == ["Predicted", "delivery", "billing"]
    user.answers[:] = ["Replace it"]
    hand.click(hand.page.detail.save)
    assert path.read_text() == text
