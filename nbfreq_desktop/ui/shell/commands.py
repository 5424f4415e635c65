"""The menus and their commands: ids, titles and shortcuts. `Menus.bind` attaches the handlers."""

import sys
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.shell import help as manual
from nbfreq_desktop.ui.shell.text_commands import TEXT_COMMANDS
from nbfreq_desktop.ui.widgets.theme import SCHEMES

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    key: Key | str | None = None
    icon: str | None = None
    checkable: bool = False


@dataclass(frozen=True)
class Menu:
    id: str
    title: str
    #: None is a separator.
    entries: tuple["Command | Menu | None", ...] = ()
    #: Whether just one of its commands is ticked at a time.
    exclusive: bool = False


_FILE = (
    Command("open", "&Open…", Key.Open, "open"),
    Command("open.folder", "Open a &folder of data files…"),
    Command("open.features", "Open &text, series or categories…"),
    Command("open.images", "Open a folder of &images or recordings…"),
    Menu("recent", "Open &recent"),
    Menu(
        "examples",
        "Open an &example",
        tuple(
            Command(f"example.{each.id}", f"{each.title}: {each.data.lower()} ({each.origin})")
            for each in EXAMPLES.values()
        ),
    ),
    Command("new_window", "&New window", Key.New),
    None,
    Command("save", "&Save study", Key.Save, "save"),
    Command("save_as", "Save study &as…", "Ctrl+Shift+S"),
    Command("close", "&Close study", Key.Close),
    None,
    Command("quit", "&Quit", "Ctrl+Q"),
)
_IS_MAC = sys.platform == "darwin"
_TEXT = tuple(Command(f"text.{slot}", *entry) for slot, entry in TEXT_COMMANDS.items())
_EDIT = (
    Command("undo", "&Undo", Key.Undo, "undo"),
    Command("redo", "&Redo", Key.Redo, "redo"),
    None,
    *(_TEXT if _IS_MAC else ()),
    Command("paste", "&Paste as new data", None if _IS_MAC else Key.Paste, "paste"),
    Command("find", "&Find a row", Key.Find, "search"),
    Command("reset_zeta", "&Back to the automatic ζ", "Ctrl+0"),
)
_DATA = (
    Command("new_column", "&New column from a formula…", "Ctrl+K", "plus"),
    Command("edit_column", "Name, &unit and type of the column…"),
    Command("add_files", "&Add more files…"),
    None,
    Command("import_settings", "&Import settings…", "Ctrl+I"),
    Command("reload", "&Reload the file", Key.Refresh),
    Command("other_file", "Use anot&her file…"),
    Command("account", "&What was skipped…"),
    None,
    Command("filter", "&Filter rows…", "Ctrl+L", "filter"),
    Command("exclude_outliers", "Exclude the &outliers"),
    Command("sweep_settings", "&How ζ is chosen…"),
)
_VIEW = (
    *(
        Command(f"place.{place.id}", place.title, f"Ctrl+{number}", place.icon)
        for number, place in enumerate(PLACES.values(), 1)
    ),
    None,
    Command("rows", "&List of rows", "Ctrl+Shift+L", "rows", checkable=True),
    Command("format", "&Format the figure", "Ctrl+Shift+F", "format"),
    Menu(
        "theme",
        "&Theme",
        tuple(Command(f"theme.{name}", name.capitalize(), checkable=True) for name in SCHEMES),
        exclusive=True,
    ),
    Command("reset_layout", "&Reset the layout"),
)
_EXPORT = (
    Command("export.figure", "&Figure…", "Ctrl+E", "export"),
    None,
    Command("export.docx", "&Report for Word…"),
    Command("export.pdf", "Report as &PDF…"),
    Command("export.html", "Report as a we&b page…"),
    None,
    Command("export.workbook", "All results as an E&xcel workbook…"),
    Command("export.rows", "R&ows as CSV…"),
    Command("export.summary", "&Summary as CSV…"),
    Command("export.sweep", "S&weep of ζ as CSV…"),
    Command("export.cleaned", "&Cleaned table as CSV…"),
    Command("decimal_comma", "Write CSV with semicolons and &decimal commas", checkable=True),
    None,
    Command("export.everything", "&Everything…", "Ctrl+Shift+E"),
)
_HELP = (
    *(
        Command(f"help.{page}", title, None if index else "F1")
        for index, (page, title) in enumerate(manual.PAGES.items())
    ),
    None,
    Command("about", f"&About {APP_NAME}"),
)
MENUS = (
    Menu("file", "&File", _FILE),
    Menu("edit", "&Edit", _EDIT),
    Menu("data", "&Data", _DATA),
    Menu("view", "&View", _VIEW),
    Menu("export", "E&xport", _EXPORT),
    Menu("help", "&Help", _HELP),
)
