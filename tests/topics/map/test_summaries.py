"""Pictures by their colours, series by their spectrum, and items unlike the training data."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.signal import lfilter
from sklearn.datasets import load_sample_images
from sklearn.metrics import adjusted_rand_score

from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.formats.picture_folders import read_folder
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.map.opening import begin
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.sections import prediction
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.summaries import spectrum_features


def saved(folder, **pictures_by_class):
    for name, pictures in pictures_by_class.items():
        (folder / name).mkdir(parents=True)
        for k, picture in enumerate(pictures):
            Image.fromarray(np.uint8(np.clip(picture, 0, 255))).save(folder / name / f"{k}.png")
    return folder


def textures(colour, count, seed=0):
    random = np.random.default_rng(seed)
    return colour + random.normal(0, 25, (count, 16, 16, 1)) + random.normal(0, 3, (count, 1, 1, 3))


@pytest.mark.parametrize("summarised", [None, False])
def test_pictures_of_one_brightness_are_grouped_by_colour(tmp_path, summarised):
    red, green = textures([190, 100, 100], 20), textures([80, 156, 100], 20, 1)
    study = begin(read_folder(saved(tmp_path, red=red, green=green)))
    assert study.setup.features.summarised
    choices = replace(study.setup.features, summarised=summarised is None, classify=True)
    session = Session(study.changed(features=choices))
    assert adjusted_rand_score(inputs.items(session).labels, structure.groups(session).labels) == 1
    sections = {each.title: each for each in catalogue.sections_for(session, silent)}
    assert {"Map", "Groups", "Odd rows", "Prediction"} <= sections.keys()
    shown = sections["Groups"].figures[1].panels[0].layers[0].colours[:, :16].mean(axis=(0, 1))
    assert shown == pytest.approx([80, 156, 100], abs=8) or shown == pytest.approx(
        [190, 100, 100], abs=8
    )


def test_crops_of_photographs_are_told_apart(tmp_path):
    corners = np.random.default_rng(0).integers(250, size=(20, 2))
    temple, flower = (
        [p[y : y + 150, x : x + 150] for y, x in corners] for p in load_sample_images().images
    )
    session = Session(begin(read_folder(saved(tmp_path, temple=temple, flower=flower))))
    assert inputs.cross_validation(session).accuracy() == 1


def test_aligned_pictures_keep_their_pixels(tmp_path):
    pictures = textures([190, 100, 100], 12)
    pictures[:, 4:12, 4:12] -= 90
    assert not begin(read_folder(saved(tmp_path, boxes=pictures))).setup.features.summarised


def test_a_turned_tiff_stands_upright_and_further_pages_are_told_of(tmp_path):
    pixels = np.arange(48, dtype=np.uint8).reshape(6, 8)
    picture = Image.fromarray(pixels)
    picture.save(tmp_path / "a.tif", tiffinfo={274: 6})
    upright = Image.fromarray(np.rot90(pixels, -1))
    upright.save(tmp_path / "b.tif", save_all=True, append_images=[upright])
    table = read_folder(tmp_path)
    for row in np.transpose([column.numbers() for column in table.columns[1:]]):
        assert row.tolist() == np.rot90(pixels, -1).ravel().tolist()
    assert (
        "first page or frame is read of 1 file with several, such as b.tif" in table.remarks[1].text
    )


def test_a_tone_has_its_power_in_its_band():
    tone = 0.5 * np.sin(2 * np.pi * 1000 * np.arange(8000) / 8000)
    matrix, names = spectrum_features(
        Signals([tone[None], tone[None, :3000] / 10], ["x"], rate=8000), silent
    )
    low, high = names[1 + matrix[0, 1:].argmax()].split()[2].split("–")
    assert float(low) < 1000 < float(high)
    assert (10 ** (matrix[0, 1:] / 10)).sum() == pytest.approx(1, abs=0.001)
    assert matrix[0, 0] - matrix[1, 0] == pytest.approx(20, abs=0.1)


def test_vibrations_are_grouped_by_their_spectrum():
    random, kinds = np.random.default_rng(0), np.arange(30) % 3
    poles = [[1, -1.9 * np.cos(angle), 0.95**2] for angle in (0.4, 0.6, 0.9)]
    series = [lfilter([1], poles[k], random.normal(size=random.integers(900, 1100))) for k in kinds]
    columns = {
        "sensor": [f"S{k:02}" for k, each in enumerate(series) for _ in each],
        "time": np.concatenate([np.arange(len(each)) / 100 for each in series]),
        "force": np.concatenate(series),
    }
    session = Session(begin(Table.from_arrays("t", columns)))
    assert inputs.choices(session).summarised
    assert adjusted_rand_score(kinds, structure.groups(session).labels) == 1


def test_a_picture_unlike_the_training_data_is_flagged(tmp_path):
    known = saved(
        tmp_path / "known", red=textures([190, 100, 100], 30), green=textures([80, 156, 100], 30, 1)
    )
    blank = np.full((1, 16, 16, 3), [80, 156, 100])
    new = saved(
        tmp_path / "new", a=textures([190, 100, 100], 8, 2), b=textures([60, 60, 220], 1), c=blank
    )
    table = prediction.predicted_file(Session(begin(read_folder(known))), new, silent)[1]
    assert table.columns["Unlike training"].tolist() == [False] * 8 + [True] * 2


def test_ordinary_rows_are_seldom_flagged():
    random, kinds = np.random.default_rng(0), np.arange(1100) % 2
    rows = random.normal(size=(1100, 4)) + 3 * kinds[:, None]
    rows[-1] = 9, -6, 0, 0
    labels = ["ab"[k] for k in kinds[:100]] + [""] * 1000
    table = Table.from_arrays("t", {**dict(zip("wxyz", rows.T, strict=True)), "class": labels})
    unlike = inputs.cross_validation(Session(begin(table))).unlike
    assert unlike[-1] and unlike.sum() <= 20
