import configparser
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

LINUX = Path(__file__).resolve().parents[2] / "packaging" / "linux"


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_entry_names_the_program_wherever_it_is_and_can_be_removed(tmp_path):
    folder = shutil.copytree(LINUX, tmp_path / 'été "100%" $5')
    (folder / "nbfreq-desktop.svg").touch()
    data = tmp_path / "data"

    def run(*arguments):
        command = [folder / "add-to-menu.sh", *arguments]
        subprocess.run(command, env=os.environ | {"XDG_DATA_HOME": str(data)}, check=True)

    run()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(data / "applications" / "nbfreq-desktop.desktop", encoding="utf-8")
    escaped = r'été \\"100%%\\" \\$5'
    assert entry["Desktop Entry"]["Exec"] == f'env "{tmp_path}/{escaped}/nbfreq-desktop" %f'
    declared = (data / "mime" / "packages" / "nbfreq-desktop.xml").read_text()
    assert re.search(r'type type="(.+)"', declared)[1] in entry["Desktop Entry"]["MimeType"]
    run("--remove")
    assert not list(data.rglob("nbfreq-desktop*"))
