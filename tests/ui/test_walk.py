from nbfreq_desktop.study.setup.filters import Condition
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.shell.filter_dialog import FilterDialog
from tests.helpers import trees_csv
from tests.ui.driving import command, message, shown
from tests.ui.walking import Walk


def test_a_random_walk_meets_no_fault(window, tmp_path):
    walk = Walk(window, tmp_path, seed=1)
    assert not walk.run(steps=60)
    assert walk.visited.keys() == PLACES.keys()


def test_the_walk_notices_a_fault_in_a_slot(window, tmp_path, monkeypatch):
    monkeypatch.setattr(Document, "edit", lambda *_, **__: 1 / 0)
    faults = Walk(window, tmp_path, seed=1).run(steps=60)
    assert any("ZeroDivisionError" in fault for fault in faults)


def test_a_cancelled_map_no_longer_says_that_it_is_working(window, settle):
    window.menus.run("example.wines")
    settle()
    page = window.workspace.pages["map"]
    assert page.answer.text
    page.results.refresh(again=True)
    window.busy.cancel()
    assert not page.answer.text


def test_a_reload_waits_for_a_dialog_and_a_stale_edit_is_refused(window, settle, qtbot, tmp_path):
    window.opener.open_file(path := trees_csv(tmp_path))
    settle()
    document, old = window.document, window.document.setup.column
    path.write_text(path.read_text().replace(old, "other"))
    command(window, "reload")
    command(window, "filter")
    settle()
    assert document.setup.column == old
    shown(window, FilterDialog).reject()
    qtbot.waitUntil(lambda: document.setup.column == "other")
    message(window)
    document.change("filter", filters=(Condition(old, "<", 1.0),))
    assert "does not fit" in message(window)
    assert not document.setup.filters
