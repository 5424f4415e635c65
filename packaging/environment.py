"""Sets a machine up for the project: system packages where they are missing, and `.venv`."""

import ctypes
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PINS = ROOT / "packaging" / "constraints.txt"
#: The pins have wheels up to this Python. A later one gets the newest versions instead.
NEWEST_PINNED_PYTHON = (3, 14)

#: What Qt's wheels expect of a Linux system, and the Debian package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts")


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)


def call(*command: object, **options: Any) -> None:
    """Runs a command, from the project's root unless told otherwise, and stops if it fails."""
    words = [str(word) for word in command]
    if status := subprocess.run(words, check=False, **{"cwd": ROOT, **options}).returncode:
        say(f"This failed: {' '.join(words)}")
        sys.exit(status)


def install_system_packages(packages: Iterable[str]) -> None:
    if not (names := sorted(set(packages))):
        return
    listed = " ".join(names)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if not all(shutil.which(program) for program in ("apt-get", *as_root)):
        say(f"These seem to be missing (Debian's names); if what follows fails, install: {listed}")
        return
    say(f"Installing system packages with {' '.join([*as_root, 'apt-get'])}: {listed}")
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # An unrelated source that is out of reach fails the update, yet need not stop the install.
    subprocess.run([*apt, "update"], check=False)
    call(*apt, "install", "--no-install-recommends", *names)


def require_programs(packages: dict[str, str]) -> None:
    """On Linux, installs the Debian package of each program that is missing."""
    if sys.platform == "linux":
        install_system_packages(name for each, name in packages.items() if not shutil.which(each))


def with_display(*command: object) -> list[object]:
    """The command, on a virtual screen where Linux has no real one."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return list(command)
    require_programs({"xvfb-run": "xvfb", "xauth": "xauth"})
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24", *command]


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing_on_linux() -> list[str]:
    missing = [package for library, package in QT_LIBRARIES.items() if not can_load(library)]
    if not any(any(Path(folder).rglob("*.[ot]t[fc]")) for folder in _FONT_FOLDERS):
        missing.append("fonts-dejavu-core")
    if not _venv_works() and importlib.util.find_spec("ensurepip") is None:
        missing.append("python{}.{}-venv".format(*sys.version_info))
    return missing


def _venv_works() -> bool:
    """False also for one that was left half made, or whose Python has been removed."""
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        return False
    return subprocess.run([PYTHON, "-c", ""], check=False).returncode == 0


def _venv_version() -> tuple[int, ...]:
    """Not always this Python's, since another may have made it."""
    settings = (VENV / "pyvenv.cfg").read_text(encoding="utf-8")
    return tuple(map(int, re.findall(r"(?m)^version\w* = (\d+)\.(\d+)", settings)[0]))


def prepare(*extras: str) -> None:
    """Makes `.venv` hold the project, editable, with these extras at their pinned versions."""
    if sys.platform == "linux":
        install_system_packages(_missing_on_linux())
    if not _venv_works():
        say(f"Making {VENV}")
        call(sys.executable, "-m", "venv", "--clear", VENV)
    inputs = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()
    digest, stamp = hashlib.sha256(inputs).hexdigest(), VENV / "installed.txt"
    done = set(stamp.read_text().split()) if stamp.exists() else set()
    if {digest, *extras} <= done:
        return
    say("Installing Python packages into .venv; the first time takes a few minutes")
    target = f".[{','.join(extras)}]" if extras else "."
    pins = ["--constraint", PINS] if _venv_version() <= NEWEST_PINNED_PYTHON else []
    call(PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary", *pins, "--editable", target)
    stamp.write_text("\n".join({digest, *extras} | (done if digest in done else set())))
