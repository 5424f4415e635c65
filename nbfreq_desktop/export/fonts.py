"""Installed fonts, and which of them can print a given text."""

from functools import cache

from matplotlib import font_manager, ft2font

BUILT_IN = "DejaVu Sans"
# Symbol and stand-in fonts that come with matplotlib.
_NOT_FOR_TEXT = ("cm", "STIX", "Last Resort", "DejaVu Sans Display", "DejaVu Serif Display", ".")


@cache
def font_files() -> dict[str, str]:
    """The installed font families, each with the file of its regular face."""
    entries = sorted(
        font_manager.fontManager.ttflist,
        key=lambda e: (e.style == "normal", e.stretch == "normal", e.weight in (400, "normal")),
    )
    files = {e.name: e.fname for e in entries if not e.name.startswith(_NOT_FOR_TEXT)}
    return dict(sorted(files.items()))


def bold_file() -> str:
    """The file of the bold face of the built-in family."""
    return str(font_manager.findfont(font_manager.FontProperties(family=[BUILT_IN], weight="bold")))


@cache
def _characters(file: str) -> frozenset[int]:
    """The code points that a font can draw."""
    try:
        return frozenset(ft2font.FT2Font(file).get_charmap())
    except (OSError, RuntimeError):  # removed or damaged since it was listed
        return frozenset()


def families_for(text: str, preferred: str = BUILT_IN) -> list[str]:
    """The font families needed for a text: the preferred one if installed, then fallbacks."""
    files = font_files()
    families = [preferred if preferred in files else BUILT_IN]
    lacking = {ord(letter) for letter in set(text) if letter.isprintable()}
    lacking -= _characters(files[families[0]])
    for name in (BUILT_IN, *sorted(files, key=lambda name: "Sans" not in name)):
        if not lacking:
            break
        if lacking & _characters(files[name]):
            families.append(name)
            lacking -= _characters(files[name])
    return families
