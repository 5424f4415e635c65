"""The icon, the version and the file types, in the form that each system wants."""

from pathlib import Path
from typing import Any

from packaging.version import Version
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME, ICON
from nbfreq_desktop.tables import FILE_PATTERNS

IDENTIFIER = "nbfreq.desktop-app"
STUDY_TYPE = "NBFreq study"
_ICON_PIXELS = 1024


def write_icon(path: Path) -> Path:
    """In the format that the suffix names."""
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(_ICON_PIXELS, _ICON_PIXELS))
    drawn = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    Image.frombytes("RGBA", drawn.size().toTuple(), bytes(drawn.constBits())).save(path)
    return path


def windows_version(program: str) -> object:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0)
    texts = {
        "ProductName": APP_NAME,
        "FileDescription": APP_NAME,
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
    }
    # British English, in Unicode.
    language, code_page = 0x0809, 1200
    strings = [info.StringStruct(*pair) for pair in texts.items()]
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [
            info.StringFileInfo([info.StringTable(f"{language:04X}{code_page:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [language, code_page])]),
        ],
    )


def mac_properties() -> dict[str, Any]:
    study = f"{IDENTIFIER}.study"
    return {
        "CFBundleExecutable": "nbfreq-desktop",
        # PyInstaller would make this true, since the bundle also holds a console program.
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": study,
                "UTTypeDescription": STUDY_TYPE,
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": ["nbfreq"]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": STUDY_TYPE,
                "CFBundleTypeRole": "Editor",
                "CFBundleTypeIconFile": "nbfreq.icns",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [study],
            },
            {
                "CFBundleTypeName": "Data file",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "CFBundleTypeExtensions": [each.removeprefix("*.") for each in FILE_PATTERNS],
            },
        ],
    }
