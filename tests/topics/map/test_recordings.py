"""Folders of recordings, and series that ride on a high level."""

import numpy as np
import pytest
from scipy.io import wavfile

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.formats import recordings
from nbfreq_desktop.tables.formats.picture_folders import read_folder
from nbfreq_desktop.topics.examples import simulated_maps
from nbfreq_desktop.topics.map.opening import begin
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.tokens import match


def test_a_folder_of_tables_opens_as_traces(tmp_path):
    for k in range(6):
        (folder := tmp_path / ("rest", "run")[k % 2]).mkdir(exist_ok=True)
        lines = [f"{step / 2};{k};{step * k}".replace(".", ",") for step in range(10 + k)]
        (folder / f"{k}.csv").write_text("\n".join(["Time (s);pulse;breath", *lines]))
    (tmp_path / "notes.csv").write_text("file,age\n0,31\n1,45\n2,28\n")
    session = Session(begin(read_folder(tmp_path)))
    items = inputs.items(session)
    assert (items.content.channels, items.classes) == (["pulse", "breath"], ["rest", "run"])
    assert items.content.arrays[1].tolist() == [[2] * 12, list(range(0, 24, 2))]
    assert [each.where for each in session.study.table.skipped] == ["notes.csv"]


def test_sounds_of_any_rate_and_depth_are_told_apart(tmp_path):
    random = np.random.default_rng(0)
    for k in range(16):
        (folder := tmp_path / ("low", "high")[k % 2]).mkdir(exist_ok=True)
        rate = 16_000 if k % 5 == 0 else 8_000
        tone = 0.5 * np.sin(np.arange(rate // 10) / rate * (2000, 5000)[k % 2] + random.random())
        stored = (tone, np.int16(np.c_[tone, tone] * 2**15), np.uint8(128.5 + tone * 128))[k % 3]
        wavfile.write(folder / f"{k}.wav", rate, stored)
    (tmp_path / "low" / "broken.wav").write_bytes(b"RIFF")
    session = Session(begin(read_folder(tmp_path)))
    arrays = np.array(inputs.items(session).content.arrays)
    assert arrays.shape == (16, 1, 800)
    np.testing.assert_allclose(arrays.std(axis=2), 0.5**1.5, atol=0.01)
    assert inputs.cross_validation(session).accuracy() == 1
    assert len(session.study.table.skipped) == 1


def test_too_many_readings_lower_the_rate_or_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_READINGS", 100)
    (sounds := tmp_path / "sounds").mkdir()
    wavfile.write(sounds / "a.wav", 1000, np.ones(1000))
    table = read_folder(sounds)
    assert table.rows == 100 and "above 50 Hz are lost" in table.remarks[-1].text
    (tables := tmp_path / "tables").mkdir()
    (tables / "a.csv").write_text("v\n" + "1.5\n" * 101)
    with pytest.raises(UserError, match="more than 100 lines"):
        read_folder(tables)


def test_without_its_level_a_resonance_is_the_best_correlation():
    random = np.random.default_rng(0)
    series, token = 500 + random.normal(size=40), 20 + random.normal(size=6)
    best = max(np.corrcoef(series[k : k + 6], token)[0, 1] for k in range(35))
    found = match([series[None], np.full((1, 9), 0.1)], [token[None]], centring="per channel")
    assert found.resonance[:, 0] == pytest.approx([best, 0])


def test_a_high_level_is_removed_unasked():
    table = simulated_maps.traces().table
    raised = Column.of_numbers("Vibration", table.column("Vibration").numbers() + 300)
    session = Session(begin(table.with_columns([raised])))
    assert inputs.vectors(session).matches.resonance.min() < 0.5
    assert inputs.cross_validation(session).accuracy() > 0.95
