"""The PyInstaller recipe for Linux, Windows and macOS. Run it by `packaging/run.py build`."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parent
sys.path.insert(0, str(HERE))

import branding
import contents
import notices
from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.licences import BUNDLED

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "nbfreq_desktop/resources"),
        # The manual, without docs/development.
        (str(ROOT / "docs" / "*.md"), "nbfreq_desktop/docs"),
        (str(ROOT / "docs" / "images"), "nbfreq_desktop/docs/images"),
        *collect_data_files("stopwordsiso", includes=["*.json"]),
    ],
    # Its compiled modules import the others where PyInstaller cannot see it.
    hiddenimports=collect_submodules("chardet"),
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # It finds its templates through the folders of its source, which must then exist.
    module_collection_mode={"docx": "pyz+py"},
    excludes=contents.unwanted_modules(),
)
binaries, datas = contents.trimmed(analysis.binaries, analysis.datas)
sources = [Path(source) for _, source, _ in binaries]
licences = notices.write(WORK / BUNDLED.name, sources, ["pyinstaller", "pyinstaller-hooks-contrib"])
datas.append((f"nbfreq_desktop/resources/{licences.name}", str(licences), "DATA"))

icon = {"win32": "ico", "darwin": "icns"}.get(sys.platform)
icon = icon and str(branding.write_icon(WORK / f"nbfreq.{icon}"))
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        icon=icon,
        version=branding.windows_version(name) if sys.platform == "win32" else None,
    )
    for name, console in (("nbfreq-desktop", False), ("nbfreq", True))
]
folder = COLLECT(*programs, binaries, datas, name="nbfreq-desktop")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{APP_NAME}.app",
        icon=icon,
        version=__version__,
        bundle_identifier=branding.IDENTIFIER,
        info_plist=branding.mac_properties(),
    )
