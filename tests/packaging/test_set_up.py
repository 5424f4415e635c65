"""The set-up command, with the programs that it would run recorded instead."""

import importlib.util
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nbfreq_desktop.licences import dependencies

ROOT = Path(__file__).resolve().parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="apt is for Linux")


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """A copy of the set-up module in a project of its own. `ran` lists its commands."""
    (tmp_path / "packaging").mkdir()
    for name in ("pyproject.toml", "packaging/constraints.txt", "packaging/environment.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("copy", tmp_path / "packaging/environment.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.VENV.mkdir()
    (module.VENV / "pyvenv.cfg").write_text("version = 3.11.7")
    module.ran = []
    module.call = lambda *words: module.ran.append([str(word) for word in words])
    monkeypatch.setattr(module.subprocess, "run", lambda words, check: module.call(*words))
    module._venv_works = lambda: True
    module.can_load = lambda _: True
    (tmp_path / "font.ttf").touch()
    module._FONT_FOLDERS = [tmp_path]
    return module


def installed(environment):
    return [command[-1] for command in environment.ran]


def test_each_extra_is_installed_once(environment):
    for extras in ([], ["test"], [], ["lint"], ["test"], ["lint", "test"]):
        environment.prepare(*extras)
    assert installed(environment) == [".", ".[test]", ".[lint]"]


def test_new_pins_install_every_extra_again(environment):
    environment.prepare("test", "lint")
    environment.PINS.write_text("numpy==2.2.0")
    environment.prepare("test")
    environment.prepare("lint")
    assert installed(environment) == [".[test,lint]", ".[test]", ".[lint]"]


@pytest.mark.parametrize(("version", "pinned"), [("3.14.2", True), ("3.99.0", False)])
def test_a_python_newer_than_the_pins_goes_without_them(environment, version, pinned):
    (environment.VENV / "pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {version}\n")
    environment.prepare()
    assert ("--constraint" in environment.ran[0]) == pinned


def test_a_failed_install_is_tried_again(environment):
    record, environment.call = environment.call, lambda *_: sys.exit(1)
    with pytest.raises(SystemExit):
        environment.prepare()
    environment.call = record
    environment.prepare()
    assert installed(environment) == ["."]


@on_linux
@pytest.mark.parametrize(("user", "first"), [(0, "env"), (1000, "sudo")])
def test_only_missing_libraries_are_installed(environment, monkeypatch, capsys, user, first):
    monkeypatch.setattr(environment.os, "geteuid", lambda: user)
    monkeypatch.setattr(environment.shutil, "which", lambda name: name)
    environment.can_load = lambda name: name != "libEGL.so.1"
    environment.prepare()
    install = environment.ran[1]
    assert (install[0], install[-2:]) == (first, ["--no-install-recommends", "libegl1"])
    assert "libegl1" in capsys.readouterr().err


@on_linux
def test_without_apt_it_names_what_is_missing_and_goes_on(environment, monkeypatch, capsys):
    monkeypatch.setattr(environment.shutil, "which", lambda _: None)
    environment._FONT_FOLDERS = []
    environment.prepare()
    assert "fonts-dejavu-core" in capsys.readouterr().err
    assert installed(environment) == ["."]


def test_every_dependency_is_pinned_without_a_url():
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    names = [Requirement(line).name for line in (*project["dependencies"], *extras)]
    names += [each.name for each in dependencies()]
    assert set(map(canonicalize_name, names)) <= {canonicalize_name(pin.name) for pin in pins}
