"""Gathers the licences of all that a bundle holds into one file."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from nbfreq_desktop.assets import RESOURCES
from nbfreq_desktop.licences import GPL_NOTICE, dependencies, headline

#: Licences and notices that packages call for, but of which they bring no copy.
_COMMON = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es/.*|(licen[cs]e|copying|notice)[^/]*)(?<!\.py)$")
_DEBIAN_COMMON = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")
_RULE = "=" * 79

Notice = tuple[str, list[Path]]


def write(path: Path, binaries: Iterable[Path], tools: Iterable[str]) -> Path:
    """A list of the parts, then the licence files of each. `tools` leave code in the bundle."""
    notices = [_python(), *_packages(tools), _artwork(), *_system_libraries(binaries)]
    lines = [GPL_NOTICE, "", *(title for title, _ in notices)]
    notices.append(("Licences that are named above", sorted(_COMMON.iterdir())))
    printed: dict[str, str] = {}
    for title, files in notices:
        lines += ["", _RULE, title, _RULE]
        for file in files:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            lines += ["", f"--- {file.name} ---", printed.get(text, text)]
            printed.setdefault(text, f"The same text as {file.name} under “{title}”.")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def _artwork() -> Notice:
    title = "The typeface Inter: OFL-1.1. Icons by Lucide: ISC, MIT"
    return title, sorted(RESOURCES.rglob("LICENCE.txt"))


def _python() -> Notice:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = [file for folder in folders for file in Path(folder).glob("LICENSE*")]
    return f"Python {platform.python_version()}: Python Software Foundation License", files


def _packages(tools: Iterable[str]) -> Iterator[Notice]:
    for each in (*dependencies(), *map(metadata.distribution, tools)):
        names = [
            name
            for name in each.files or ()
            if _LICENCE_FILE.search(name.as_posix()) and name.suffix != ".pyc"
        ]
        yield headline(each), [Path(name.locate()) for name in names]


def _system_libraries(binaries: Iterable[Path]) -> Iterator[Notice]:
    """Those of Debian and its kin, which a Linux bundle takes from the machine that builds it."""
    if not shutil.which("dpkg-query"):
        return
    # Debian may know /lib/x as /usr/lib/x, or the reverse.
    patterns = [
        f"*/{file.resolve().parent.name}/{file.resolve().name}"
        for file in binaries
        if file.is_relative_to("/lib") or file.is_relative_to("/usr/lib")
    ]
    found = subprocess.run(
        ["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False
    )
    for package in sorted(set(re.findall(r"(?m)^([\w.+-]+):", found.stdout))):
        if (file := Path("/usr/share/doc", package, "copyright")).is_file():
            cited = map(Path, sorted(set(_DEBIAN_COMMON.findall(file.read_text("utf-8")))))
            yield f"{package} (a system library)", [file, *filter(Path.is_file, cited)]
