"""The look of the app, light or dark: it follows the system unless the user has chosen."""

from functools import cache
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from nbfreq_desktop.assets import RESOURCES

if TYPE_CHECKING:
    from nbfreq_desktop.charts.palette import Palette

SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
#: Each colour in the light and in the dark theme. `surface` is the plots' background.
COLOURS = {
    "window": ("#f4f6f8", "#141618"),
    "surface": ("#ffffff", "#1c1e21"),
    "stripe": ("#f8f9fb", "#212428"),
    "control": ("#ffffff", "#272a2f"),
    "hover": ("#e9edf2", "#33373d"),
    "line": ("#e0e4e9", "#2f3338"),
    "grid": ("#eef0f3", "#26292d"),
    "edge": ("#c5ccd5", "#474c54"),
    "box": ("#7b838e", "#9aa1ab"),
    "text": ("#1f2328", "#e6e8eb"),
    "muted": ("#59616c", "#a3aab4"),
    "disabled": ("#a0a7b1", "#686e77"),
    "accent": ("#0069a6", "#6cbdec"),
    "fill": ("#0072b2", "#1f77b4"),
    "fill_hover": ("#00629a", "#2a86c6"),
    "tint": ("#e2eff8", "#1d3140"),
    "selection": ("#cbe3f4", "#27496a"),
    "warning": ("#a96800", "#e0a93a"),
    "caution": ("#fff5dd", "#352b14"),
    "rail": ("#12283a", "#0c1822"),
    "rail_hover": ("#203d55", "#1a2c3b"),
    "rail_text": ("#c3d2df", "#b4c3d0"),
}
_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window,),
    "surface": (_Role.Base, _Role.ToolTipBase),
    "stripe": (_Role.AlternateBase,),
    "control": (_Role.Button,),
    "edge": (_Role.Mid,),
    "text": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Link, _Role.Accent),
    "fill": (_Role.Highlight,),
}
_TYPEFACE, _MIN_FONT_PIXELS = "Inter", 13
_HAS_STYLE_SHEET = "has_style_sheet"


def chosen_theme() -> str:
    name = str(QSettings().value("theme")).lower()
    return name if name in SCHEMES else "system"


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def colour(name: str) -> QColor:
    return QColor(COLOURS[name][is_dark()])


def chart_palette() -> "Palette":
    from nbfreq_desktop.charts.palette import DARK, LIGHT

    return DARK if is_dark() else LIGHT


@cache
def install() -> None:
    """One typeface and style on every system, so that a layout that fits here fits there."""
    QApplication.setStyle("Fusion")
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    system, screen = QApplication.font(), QGuiApplication.primaryScreen()
    font = QFont([_TYPEFACE, system.family()])
    # Text that the user has enlarged in the system's settings stays large.
    font.setPointSizeF(
        max(system.pointSizeF(), _MIN_FONT_PIXELS * 72 / screen.logicalDotsPerInch())
    )
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    QApplication.setFont(font)
    use_theme(chosen_theme())
    QGuiApplication.styleHints().colorSchemeChanged.connect(_apply_colours)


def use_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    QGuiApplication.styleHints().setColorScheme(SCHEMES[name])
    _apply_colours()


def _apply_colours() -> None:
    chosen, system = chosen_theme(), QGuiApplication.styleHints().colorScheme()
    dark = chosen == "dark" or (chosen == "system" and system == Qt.ColorScheme.Dark)
    colours = {name: pair[dark] for name, pair in COLOURS.items()}
    palette = QPalette(QColor(colours["window"]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[name]))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["disabled"]))
    palette.setColor(_Role.HighlightedText, QColor("white"))
    QApplication.setPalette(palette)
    for window in QApplication.topLevelWidgets():
        if window.property(_HAS_STYLE_SHEET):
            apply_style_sheet(window)


def apply_style_sheet(window: QWidget) -> None:
    """Gives a window, with its dialogs, the style sheet, now and after each change of theme.

    Setting it on the QApplication would restyle a page at each step of its construction, which
    takes four times as long.
    """
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    colours = {name: pair[is_dark()] for name, pair in COLOURS.items()}
    pictures = (RESOURCES / "icons" / "style").as_posix()
    window.setProperty(_HAS_STYLE_SHEET, True)
    window.setStyleSheet(sheet.substitute(colours, pictures=pictures))
