"""A folder with one CSV or WAV file for each recording, as a long table of traces."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from struct import error as StructError

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.tables import Column, Notice, Skipped, Table, read_table
from nbfreq_desktop.tables.vocabulary import is_time_axis_name
from nbfreq_desktop.wording import count

#: The names of the columns that are made here.
RECORDING, LABEL, TIME, SOUND = "Recording file", "Folder", "Time (s)", "Sound"
SOUND_SUFFIXES, TABLE_SUFFIXES = {".wav"}, {".csv", ".tsv", ".txt"}
MOST_READINGS, MOST_BYTES = 2_000_000, 500_000_000
#: The columns of one file: its times, if it has any, and then its channels.
Recording = tuple[Column, ...]


def time_column(columns: Sequence[Column]) -> Column | None:
    """The first column of dates, or of numbers whose name says that they are times."""
    for column in columns:
        if column.kind == "date" or (column.kind == "number" and is_time_axis_name(column.name)):
            return column
    return None


def _read_sound(path: Path) -> tuple[int, np.ndarray]:
    """A WAV file's sample rate, and its channels mixed into one on a scale from -1 to 1."""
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
    full_scale = 2.0 ** (8 * samples.dtype.itemsize - 1)
    # Unsigned samples have their silence in the middle of their range.
    offset = 1 if samples.dtype.kind == "u" else 0
    return rate, mixed / full_scale - offset


def _resample_to_common_rate(
    sounds: dict[str, tuple[int, np.ndarray]],
) -> tuple[dict[str, Recording], str]:
    """Bring sounds to their commonest rate, or a lower one if there would be too many readings.

    Returns the recordings by name, and a sentence that tells the user the rate.
    """
    from scipy.signal import resample

    seconds = sum(len(samples) / rate for rate, samples in sounds.values())
    commonest_rate = Counter(rate for rate, _ in sounds.values()).most_common(1)[0][0]
    new_rate = max(min(commonest_rate, int(MOST_READINGS / seconds)), 1)
    recordings: dict[str, Recording] = {}
    for name, (rate, samples) in sounds.items():
        if rate != new_rate:
            samples = resample(samples, max(len(samples) * new_rate // rate, 1))
        times = np.arange(len(samples)) / new_rate
        recordings[name] = Column.of_numbers(TIME, times), Column.of_numbers(SOUND, samples)
    note = f"Each sound is held as one channel of {new_rate:,} readings a second"
    if new_rate < commonest_rate:
        note += f", to stay within {MOST_READINGS:,} readings; "
        note += f"tones above {new_rate // 2:,} Hz are lost"
    return recordings, f"{note}."


def _read_trace(path: Path) -> Recording:
    """A table file's column of times, if it has one, and then every column of numbers."""
    columns = read_table(path).columns
    time = time_column(columns)
    channels = [c for c in columns if c.kind == "number" and c is not time and c.used().any()]
    if not channels or len(channels[0]) < 2:
        raise UserError("no readings")
    return (time, *channels) if time else tuple(channels)


def _concatenated(name: str, pieces: list[Column]) -> Column:
    values = np.concatenate([piece.numbers("limit") for piece in pieces])
    return Column(name, pieces[0].kind, values, clock=pieces[0].clock)


def read_recordings(folder: Path, files: dict[str, Path], progress: Progress) -> Table:
    """Read recordings as one long table, with a row for each time step of each.

    `files` maps names within the folder to paths, and holds either sounds or tables.
    """
    if sum(path.stat().st_size for path in files.values()) > MOST_BYTES:
        raise UserError(
            f"{folder.name} holds more than the {MOST_BYTES // 10**6} MB of recordings that can be "
            "opened; choose a folder with fewer."
        )
    sounds, recordings, skipped, notes, readings = {}, {}, [], [], 0
    for name, _ in stages(list(files), progress):
        try:
            if files[name].suffix.lower() in SOUND_SUFFIXES:
                sounds[name] = _read_sound(files[name])
            else:
                recordings[name] = _read_trace(files[name])
                readings += len(recordings[name][0])
        except (UserError, OSError) as error:
            skipped.append(Skipped(name, "", str(error)))
        if readings > MOST_READINGS:
            raise UserError(
                f"The recordings in {folder.name} have more than {MOST_READINGS:,} lines together; "
                "choose a folder with fewer."
            )
    if sounds:
        recordings, note = _resample_to_common_rate(sounds)
        notes.append(note)
    if not recordings:
        raise UserError(f"No file in {folder.name} holds readings; choose another folder.")
    columns_by_file = {
        name: {column.name: column for column in columns_of_file}
        for name, columns_of_file in recordings.items()
    }
    common_names = Counter(
        tuple(columns_of_file) for columns_of_file in columns_by_file.values()
    ).most_common(1)[0][0]
    for name in [
        name
        for name, columns_of_file in columns_by_file.items()
        if not columns_of_file.keys() >= set(common_names)
    ]:
        skipped.append(Skipped(name, "", "other columns than most of the files"))
        del columns_by_file[name]
    if skipped:
        first = skipped[0]
        notes.append(f"Left out: {count(len(skipped), 'file')}, such as {first.where}.")
    file_of_row = np.repeat(
        np.arange(len(columns_by_file)),
        [len(columns_of_file[common_names[0]]) for columns_of_file in columns_by_file.values()],
    )
    file_columns = {
        RECORDING: list(columns_by_file),
        LABEL: [Path(name).parent.name for name in columns_by_file],
    }
    columns = [
        Column(title, "text", None, Column.of_texts(title, texts).texts()[file_of_row])
        for title, texts in file_columns.items()
        if any(texts)
    ]
    for name in common_names:
        title = f"{name} (2)" if name in file_columns else name
        columns.append(
            _concatenated(
                title, [columns_of_file[name] for columns_of_file in columns_by_file.values()]
            )
        )
    notes.insert(0, f"Each of {count(len(columns_by_file), 'file')} is one recording.")
    remarks = tuple(Notice("recordings", note) for note in notes)
    rows = np.arange(1, len(file_of_row) + 1)
    return Table(folder.name, tuple(columns), rows, skipped=tuple(skipped), remarks=remarks)
