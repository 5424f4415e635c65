"""Checks of the Map: each kind of data, from vectors to a classifier."""

import wave
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.formats.picture_folders import read_folder
from nbfreq_desktop.topics.examples import simulated_maps
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.ui.self_test.expecting import expect, expect_equal, expect_near

_PICTURE_FORMATS = ("bmp", "gif", "jpg", "pgm", "png", "tiff", "webp")


def map_of_each_kind(_: Path) -> None:
    for example, tokens in (
        (simulated_maps.survey, False),
        (simulated_maps.messages, False),
        (simulated_maps.traces, True),
        (simulated_maps.pictures, True),
    ):
        study = example()
        chosen = replace(inputs.choices(Session(study)), tokens=tokens, classify=True)
        session, name = Session(study.changed(features=chosen)), example.__name__
        matrix = (made := structure.map_features(session)).submatrix(made.layout_features)
        matrix = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        variances = np.linalg.svd(matrix - matrix.mean(axis=0), compute_uv=False) ** 2
        share = structure.projection(session).explained[0]
        expect_near(share, variances[0] / variances.sum(), f"the first component of {name}", 1e-4)
        validation = inputs.cross_validation(session)
        gain = validation.accuracy() - validation.baseline()
        expect(gain > 0.15, f"the classes of {name} to be told apart, but the gain is {gain:.0%}")


def folder_of_pictures(_: Path) -> None:
    shades = {"dark": 40, "light": 200}
    with TemporaryDirectory() as folder:
        for label, shade in shades.items():
            Path(folder, label).mkdir()
            for suffix in _PICTURE_FORMATS:
                Image.new("L", (8, 8), shade).save(Path(folder, label, f"été.{suffix}"))
        table = read_folder(Path(folder))
    labels = [label for label in shades for _ in _PICTURE_FORMATS]
    expect_equal(list(table.columns[1].texts()), labels, "the pictures' labels")
    pixels = np.asarray(table.columns[-1].values)
    expect_near(pixels, [shades[label] for label in labels], "the pictures' shades", within=2)


def folder_of_sounds(_: Path) -> None:
    with TemporaryDirectory() as folder:
        for name, rate in (("a", 800), ("b", 800), ("c", 1600)):
            with wave.open(str(Path(folder, f"{name}.wav")), "wb") as file:
                file.setparams((1, 2, rate, 0, "NONE", ""))
                file.writeframes(np.full(rate, 2**14, "<i2").tobytes())
        sound = read_folder(Path(folder)).columns[-1].numbers()
    expect_near(sound, np.full(2400, 0.5), "three seconds of sound at one rate", 1e-3)


def groups_and_layouts(_: Path) -> None:
    study = simulated_maps.messages()
    session = Session(study.changed(features=replace(inputs.choices(Session(study)), model="svm")))
    expect(
        "the" not in structure.map_features(session).names, "English stop words to be off the map"
    )
    expect(
        inputs.cross_validation(session).accuracy() > 0.8,
        "a support vector machine to tell the topics",
    )
    session = Session(simulated_maps.traces())
    expect_equal(structure.groups(session).count, 4, "the groups of the pumps")
    expect(bool(np.ptp(structure.tsne(session), axis=0).all()), "t-SNE to spread the pumps out")


CHECKS = (map_of_each_kind, folder_of_pictures, folder_of_sounds, groups_and_layouts)
