"""A folder with one CSV or WAV file for each recording, as a long table of traces."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from struct import error as StructError

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.tables import Column, Notice, Skipped, Table, read_table
from nbfreq_desktop.tables.model.table import counted

RECORDING, LABEL, TIME, SOUND = "Recording file", "Folder", "Time (s)", "Sound"
SOUND_SUFFIXES, TABLE_SUFFIXES = {".wav"}, {".csv", ".tsv", ".txt"}
MOST_READINGS, MOST_BYTES = 2_000_000, 500_000_000
Recording = tuple[Column, ...]
_TIME = re.compile(r"(?i)(t|time|timestamp|time stamp|step|seconds?|ms|frame|day|year)([\W_].*)?")


def time_column(columns: Sequence[Column]) -> Column | None:
    timed = (
        c for c in columns if c.kind == "date" or (c.kind == "number" and _TIME.fullmatch(c.name))
    )
    return next(timed, None)


def _sound(path: Path) -> tuple[int, np.ndarray]:
    """Its rate, and the mean of its channels from -1 to 1."""
    from scipy.io import wavfile

    warnings.filterwarnings("ignore", category=wavfile.WavFileWarning)
    try:
        rate, samples = wavfile.read(path)
    except (ValueError, StructError, ZeroDivisionError, UnboundLocalError) as error:
        raise UserError("not readable as a sound") from error
    if not len(samples) or rate <= 0:
        raise UserError("no readings")
    mixed = samples.reshape(len(samples), -1).mean(axis=1, dtype=np.float32)
    if samples.dtype.kind == "f":
        return rate, mixed
    full = 2.0 ** (8 * samples.dtype.itemsize - 1)
    return rate, mixed / full - (samples.dtype.kind == "u")


def _at_one_rate(sounds: dict[str, tuple[int, np.ndarray]]) -> tuple[dict[str, Recording], str]:
    """The commonest rate, or a lower one where the readings would be too many."""
    from scipy.signal import resample

    seconds = sum(len(samples) / rate for rate, samples in sounds.values())
    usual = Counter(rate for rate, _ in sounds.values()).most_common(1)[0][0]
    common = max(min(usual, int(MOST_READINGS / seconds)), 1)
    recordings: dict[str, Recording] = {}
    for name, (rate, samples) in sounds.items():
        if rate != common:
            samples = resample(samples, max(len(samples) * common // rate, 1))
        times = np.arange(len(samples)) / common
        recordings[name] = Column.of_numbers(TIME, times), Column.of_numbers(SOUND, samples)
    note = f"Each sound is held as one channel of {common:,} readings a second"
    if common < usual:
        note += (
            f", to stay within {MOST_READINGS:,} readings; tones above {common // 2:,} Hz are lost"
        )
    return recordings, f"{note}."


def _trace(path: Path) -> Recording:
    """The time, if it has one, and then every column of numbers."""
    columns = read_table(path).columns
    time = time_column(columns)
    channels = [c for c in columns if c.kind == "number" and c is not time and c.used().any()]
    if not channels or len(channels[0]) < 2:
        raise UserError("no readings")
    return (time, *channels) if time else tuple(channels)


def _joined(name: str, pieces: list[Column]) -> Column:
    values = np.concatenate([piece.numbers("limit") for piece in pieces])
    return Column(name, pieces[0].kind, values, clock=pieces[0].clock)


def read_recordings(folder: Path, files: dict[str, Path], progress: Progress) -> Table:
    """`files` are all sounds or all tables, by their names within the folder."""
    if sum(path.stat().st_size for path in files.values()) > MOST_BYTES:
        raise UserError(
            f"{folder.name} holds more than the {MOST_BYTES // 10**6} MB of recordings that can be "
            "opened; choose a folder with fewer."
        )
    sounds, recordings, skipped, notes, readings = {}, {}, [], [], 0
    for name, _ in stages(list(files), progress):
        try:
            if files[name].suffix.lower() in SOUND_SUFFIXES:
                sounds[name] = _sound(files[name])
            else:
                recordings[name] = _trace(files[name])
                readings += len(recordings[name][0])
        except (UserError, OSError) as refusal:
            skipped.append(Skipped(name, "", str(refusal)))
        if readings > MOST_READINGS:
            raise UserError(
                f"The recordings in {folder.name} have more than {MOST_READINGS:,} lines together; "
                "choose a folder with fewer."
            )
    if sounds:
        recordings, note = _at_one_rate(sounds)
        notes.append(note)
    if not recordings:
        raise UserError(f"No file in {folder.name} holds readings; choose another folder.")
    named = {name: {column.name: column for column in own} for name, own in recordings.items()}
    wanted = Counter(tuple(own) for own in named.values()).most_common(1)[0][0]
    for name in [name for name, own in named.items() if not own.keys() >= set(wanted)]:
        skipped.append(Skipped(name, "", "other columns than most of the files"))
        del named[name]
    if skipped:
        first = skipped[0]
        notes.append(f"Left out: {counted(len(skipped), 'file')}, such as {first.where}.")
    owners = np.repeat(np.arange(len(named)), [len(own[wanted[0]]) for own in named.values()])
    about = {RECORDING: list(named), LABEL: [Path(name).parent.name for name in named]}
    columns = [
        Column(title, "text", None, Column.of_texts(title, texts).texts()[owners])
        for title, texts in about.items()
        if any(texts)
    ]
    for name in wanted:
        title = f"{name} (2)" if name in about else name
        columns.append(_joined(title, [own[name] for own in named.values()]))
    notes.insert(0, f"Each of {counted(len(named), 'file')} is one recording.")
    remarks = tuple(Notice("recordings", note) for note in notes)
    rows = np.arange(1, len(owners) + 1)
    return Table(folder.name, tuple(columns), rows, skipped=tuple(skipped), remarks=remarks)
