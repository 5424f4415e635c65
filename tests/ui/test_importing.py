"""The import window and the account of an import, through their real widgets."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton

from nbfreq_desktop.tables import ImportOptions, read_pasted
from nbfreq_desktop.ui.files.importing import AccountDialog, ImportDialog
from tests.tables.test_pointing import GENES, REPLICATES

LAB = "Wells\nsite;code;As\nA;007;1,5\nB;012;<0,8\nC;100;-999\nD;101;oops\nE;102;2,5\nF;103;3\n"


def cells(model):
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


def pick(choice, text):
    index = choice.findText(text)
    assert index >= 0
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


@pytest.fixture
def ready(qtbot):
    return lambda dialog: qtbot.waitUntil(
        lambda: dialog.status.text() != "Reading…", timeout=30_000
    )


@pytest.fixture
def opened(qtbot, ready):
    def open_dialog(source, **options):
        dialog = ImportDialog(source, ImportOptions(**options))
        qtbot.addWidget(dialog)
        dialog.show()
        ready(dialog)
        return dialog

    return open_dialog


def test_parsed_values_stand_beside_the_raw_text_with_every_guess(opened):
    dialog = opened(LAB)
    assert cells(dialog.raw_model)[:3] == [
        ["skipped", "Wells", "", ""],
        ["header", "site", "code", "As"],
        ["data", "A", "007", "1,5"],
    ]
    parsed = [row[3] for row in cells(dialog.parsed_model)]
    assert parsed == ["1.5", "<0,8 (limit)", "-999 (missing)", "oops (unreadable)", "2.5", "3"]
    choices, lines = dialog.settings.choices, dialog.settings.lines
    assert choices["separator"].currentText() == "Automatic: Semicolon"
    assert choices["decimal"].currentText() == "Automatic: Comma"
    assert [line.placeholderText().split()[1] for line in lines.values()] == ["2", "1", "8", "-999"]
    assert not choices["sheet"].isVisible()


def test_changed_settings_reach_the_accepted_table(opened, ready, qtbot):
    dialog = opened(LAB)
    qtbot.keyClicks(dialog.settings.lines["last_row"], "5")
    assert not dialog.import_button.isEnabled()
    qtbot.keyClicks(dialog.settings.lines["missing_codes"], "none")
    pick(dialog.column_choice, "code")
    pick(dialog.kind_choice, "Numbers")
    ready(dialog)
    dialog.import_button.click()
    assert dialog.result() == dialog.DialogCode.Accepted
    assert dialog.table.column("code").numbers().tolist() == [7, 12, 100]
    assert dialog.table.column("As").numbers()[-1] == -999


def test_both_readings_can_be_tried_and_one_must_be_chosen(opened, ready):
    dialog = opened("v\n1,234\n2,500\n")
    assert not dialog.import_button.isEnabled()
    shown = {}
    for reading in dialog.questions.findChildren(QRadioButton):
        reading.click()
        ready(dialog)
        assert reading.isVisible() and dialog.import_button.isEnabled()
        shown[reading.text().split()[-1]] = cells(dialog.parsed_model)[1][1]
    assert shown == {"1234": "2500", "1.234": "2.5"}


def test_a_failed_reading_says_why_and_can_be_mended(opened, ready):
    dialog = opened(LAB, first_row=99)
    assert "no rows of data" in dialog.parsed.text.text()
    assert dialog.table is None and not dialog.import_button.isEnabled()
    assert len(cells(dialog.raw_model)) == 8
    dialog.reset_button.click()
    ready(dialog)
    assert dialog.table.rows == 6 and dialog.settings.lines["first_row"].text() == ""


def test_encodings_and_sheets_can_be_chosen(opened, ready, tmp_path):
    (path := tmp_path / "heights.csv").write_bytes("Рост\n170\n".encode("cp1251"))
    dialog = opened(path)
    pick(dialog.settings.choices["encoding"], "Cyrillic")
    ready(dialog)
    assert dialog.table.columns[0].name == cells(dialog.raw_model)[0][1] == "Рост"

    book = openpyxl.Workbook()
    book.active.append(["Cover"])
    for name in ("March", "June"):
        sheet = book.create_sheet(name)
        for cell in (name, 1.5, 2, 7):
            sheet.append([cell])
    book.save(path := tmp_path / "book.xlsx")
    dialog = opened(path)
    assert dialog.settings.choices["sheet"].currentText() == "Automatic: March"
    pick(dialog.settings.choices["sheet"], "June")
    ready(dialog)
    assert dialog.table.columns[0].name == cells(dialog.raw_model)[0][1] == "June"


def test_a_cell_over_two_lines_is_one_row_and_enter_imports(opened, qtbot):
    dialog = opened('n,"v\n(kg)"\n"a\nb",1\n\nc,2\n')
    uses = [row[0] for row in cells(dialog.raw_model)]
    assert uses == ["header", "data", "skipped", "data"]
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.result() == dialog.DialogCode.Accepted


def test_a_long_file_shows_its_end(opened):
    dialog = opened("v\n" + "1.5\n" * 5000 + "\nSource: us\n")
    assert cells(dialog.raw_model)[-1] == ["skipped", "Source: us"]
    assert (
        dialog.raw_model.headerData(dialog.raw_model.total - 1, Qt.Orientation.Vertical) == "5003"
    )


def test_cancelling_while_reading_leaves_no_table(qtbot, settle):
    dialog = ImportDialog(LAB, ImportOptions())
    qtbot.addWidget(dialog)
    dialog.reject()
    settle()
    assert dialog.table is None


@pytest.fixture
def account(qtbot):
    dialog = AccountDialog(read_pasted(LAB), "As", "half")
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


def test_the_account_goes_down_to_the_cell(account):
    assert account.account.text().startswith("6 rows: 4 used (1 below a limit")
    assert cells(account.cells_model) == [
        ["6", "D", "oops", "Left out: not readable as a number"],
        ["4", "B", "<0,8", "Used: below a limit"],
        ["5", "C", "-999", "Left out: with a missing-value code"],
    ]
    assert cells(account.skipped_model) == [["line 1", "a title or note above the table", "Wells"]]


def test_codes_can_be_changed_and_nonsense_is_refused(account, qtbot):
    changes = []
    account.codes_changed.connect(lambda *change: changes.append(change))
    for typed in ("98 or 99", "3; 2.5"):
        account.codes.selectAll()
        qtbot.keyClicks(account.codes, typed)
        qtbot.keyClick(account.codes, Qt.Key.Key_Return)
        assert account.problem.isVisible() == (typed == "98 or 99")
    assert changes == [("As", (2.5, 3))]
    assert account.isVisible() and "2 with a missing-value code" in account.account.text()


def test_a_notice_is_undone_in_one_click_and_other_tables_are_offered(opened, ready):
    dialog = opened("[A]\nid,w\na,1.5\nb,2\nc,4\nTotal,7.5\n\n[B]\nsite,p\nx,9\ny,8\n")
    assert dialog.table.rows == 3
    dialog.notices.buttons["summary-rows"].click()
    ready(dialog)
    assert dialog.table.column("w").numbers().tolist() == [1.5, 2, 4, 7.5]
    pick(dialog.settings.choices["table"], "2. B (2 × 2, lines 9 to 11)")
    ready(dialog)
    assert dialog.table.column("p").numbers().tolist() == [9, 8]


def drag(qtbot, view, first, last, held=Qt.KeyboardModifier.NoModifier):
    """With the mouse, between two cells given as (row of the file, column from 0)."""
    start, end = (
        view.visualRect(view.model().index(r - 1, c + 1)).center() for r, c in (first, last)
    )
    qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, held, start)
    qtbot.mouseMove(view.viewport(), end)
    qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, held, end)


def test_cells_are_chosen_by_dragging_and_blocks_by_clicking(opened, ready, qtbot):
    dialog, control = opened(GENES), Qt.KeyboardModifier.ControlModifier
    drag(qtbot, dialog.raw_view, (8, 1), (6, 0))
    ready(dialog)
    assert (dialog.reshaping.cells.text(), cells(dialog.parsed_model)) == (
        "A6:B8",
        [["7", "wild", "2.5"], ["8", "mutA", "12"]],
    )
    drag(qtbot, dialog.raw_view, (12, 1), (12, 1))
    drag(qtbot, dialog.raw_view, (2, 2), (2, 2), control)
    ready(dialog)
    assert dialog.table.column("Block").groups()[1] == ["GeneA", "GeneC"]
    drag(qtbot, dialog.raw_view, (2, 2), (2, 2), control)
    ready(dialog)
    assert dialog.table.requested == ImportOptions(ranges=("A11:C14",))
    dialog.reshaping.all_blocks.click()
    ready(dialog)
    assert dialog.table.rows == 9


def test_columns_are_stacked_and_rows_turned(opened, ready):
    dialog = opened(REPLICATES)
    dialog.reshaping.stack.click()
    ready(dialog)
    assert [column.name for column in dialog.table.columns] == ["Group", "Replicate", "Value"]
    (menu := dialog.reshaping.stacked.menu()).aboutToShow.emit()
    menu.actions()[-1].trigger()
    ready(dialog)
    assert (dialog.table.rows, dialog.table.columns[-1].name) == (8, "Treated 2")
    dialog = opened("A,1.5,2\nB,4,7\n")
    pick(dialog.reshaping.turn, "Names to the left")
    ready(dialog)
    assert cells(dialog.parsed_model) == [["B", "1.5", "4"], ["C", "2", "7"]]


def test_another_spelling_is_picked_from_the_notice(opened, ready, tmp_path):
    (path := tmp_path / "heights.csv").write_bytes("Рост\n170\n".encode("cp1251"))
    dialog = opened(path)
    entries = dialog.notices.buttons["encoding"].menu().actions()
    next(each for each in entries if each.text() == "Рост (Cyrillic)").trigger()
    ready(dialog)
    assert dialog.table.columns[0].name == "Рост"
