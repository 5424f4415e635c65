"""Starts, tests or builds NBFreq Desktop, and first sets up all that this takes.

python3 packaging/run.py [FILE]              start the app
python3 packaging/run.py test [ARGS...]        run the tests on all cores; ARGS go to pytest
python3 packaging/run.py lint                check style, types and the borders between packages
python3 packaging/run.py build               build this system's download in dist/ and self-test it
python3 packaging/run.py benchmark [NAME...]   measure speed and accuracy
python3 packaging/run.py screenshots         remake the pictures in docs/
"""

import os
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("NBFreq Desktop needs Python 3.11 or later, and this is " + sys.version.split()[0])

from environment import PYTHON, ROOT, call, prepare, with_display

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def test(*arguments: str) -> None:
    prepare("test")
    # One worker for each core, so threads inside BLAS would only compete with each other.
    one_thread = dict.fromkeys(_THREAD_VARIABLES, "1")
    call(PYTHON, "-m", "pytest", "-n", "logical", *arguments, env=os.environ | one_thread)


def lint() -> None:
    prepare("lint")
    call(PYTHON, "-m", "ruff", "check")
    call(PYTHON, "-m", "ruff", "format", "--check")
    call(PYTHON, "-m", "mypy")
    # Not by its launcher, which stops working when the folder is moved.
    call(PYTHON, "-c", "from importlinter.cli import lint_imports_command as run; run()")


def build() -> None:
    prepare("build")
    call(PYTHON, ROOT / "packaging" / "bundle.py")


def benchmark(*names: str) -> None:
    prepare("test", "benchmark")
    call(*with_display(PYTHON, "-m", "tests.benchmarks", *names))


def screenshots(*arguments: str) -> None:
    prepare("test")
    call(*with_display(PYTHON, "-m", "tests.screenshots", *arguments))


def main(arguments: list[str]) -> int:
    commands = {each.__name__: each for each in (test, lint, build, benchmark, screenshots)}
    first, *rest = arguments or [""]
    if first in ("-h", "--help"):
        print(__doc__)
    elif first in ("lint", "build") and rest:
        sys.exit(f"{first} takes no arguments.")
    elif first in commands:
        commands[first](*rest)  # type: ignore[operator]
    else:
        prepare()
        # From the user's folder, where FILE is; -P keeps that folder's own scripts from loading.
        app = [str(PYTHON), "-P", "-m", "nbfreq_desktop.ui.app", *arguments]
        return subprocess.run(app, check=False).returncode
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
