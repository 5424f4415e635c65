"""A write that fails, however it fails, leaves the old file whole."""

import os
import stat
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import atomic_write
from nbfreq_desktop.study.storage.file import load_study, save_study
from tests.helpers import trees

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
SAVE_A_LARGE_STUDY = """
import os, sys, time
from pathlib import Path
import numpy as np
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.storage.file import save_study
from tests.helpers import study_of
study, path = study_of(x=np.random.default_rng(0).random(300_000)), Path(sys.argv[1])
"""


def start(script, path, **options):
    code = SAVE_A_LARGE_STUDY + textwrap.dedent(script)
    return subprocess.Popen([sys.executable, "-c", code, path], text=True, **options)


@pytest.fixture
def old(tmp_path):
    save_study(trees(), tmp_path / "old.nbfreq")
    return tmp_path / "old.nbfreq"


def test_a_process_killed_in_the_middle_of_a_save(old):
    before = old.read_bytes()
    with start("save_study(study, path, lambda done: done > 0.6 and time.sleep(60))", old) as child:
        while child.poll() is None and not any(
            draft.stat().st_size > 1e6 for draft in old.parent.glob(".*.tmp")
        ):
            time.sleep(0.01)
        assert child.poll() is None
        child.kill()
    assert old.read_bytes() == before
    assert load_study(old).table.rows == 7


REFUSED = """
try:
    save_study(study, path)
except UserError as error:
    print(error)
"""


@posix_only
@pytest.mark.parametrize(
    ("hindrance", "cause"),
    [
        (
            "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))",
            "disk is full",
        ),
        # Root may write anywhere, so the child gives that up once it has loaded what it needs.
        (
            "save_study(study, path.with_name('warm')); path.with_name('warm').unlink()\n"
            "os.chdir(path.parent); os.chmod('.', 0o555); os.getuid() or os.setuid(65534)",
            "read-only",
        ),
    ],
)
def test_a_full_disk_or_a_read_only_folder(old, hindrance, cause):
    before = old.read_bytes()
    said, _ = start(hindrance + REFUSED, old, stdout=subprocess.PIPE).communicate()
    old.parent.chmod(0o755)
    assert "old.nbfreq was not written" in said
    assert cause in said
    assert old.read_bytes() == before
    assert list(old.parent.iterdir()) == [old]


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(UserError, match="folder does not exist"),
        atomic_write(tmp_path / "no" / "a"),
    ):
        pass


@posix_only
def test_a_private_file_stays_private_and_a_link_stays_a_link(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o600)


WRITING_FOR_EVER = """
import sys, pathlib
from nbfreq_desktop.files import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def test_the_draft_of_a_killed_write_goes_and_that_of_a_live_one_stays(tmp_path):
    def drafts_after_a_write():
        with atomic_write(tmp_path / "mine") as file:
            file.write(b"x")
        return len(list(tmp_path.glob(".nbfreq-*.tmp")))

    command = [sys.executable, "-c", WRITING_FOR_EVER, tmp_path / "theirs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert drafts_after_a_write() == 1
        other.kill()
        other.wait()
    assert drafts_after_a_write() == 0


@pytest.mark.parametrize(("held_for", "content"), [(3, b"new"), (99, b"old")])
def test_a_file_that_is_held_for_a_moment_is_still_replaced(
    tmp_path, monkeypatch, held_for, content
):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    pauses, move = [], Path.replace

    def held(source, target):
        if len(pauses) < held_for:
            raise PermissionError
        return move(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr("time.sleep", pauses.append)
    with suppress(UserError), atomic_write(path) as file:
        file.write(b"new")
    assert ([each.name for each in tmp_path.iterdir()], path.read_bytes()) == (["a.csv"], content)
    assert sum(pauses) < 2
