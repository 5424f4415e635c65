"""Resonance beside `numpy.correlate`, and 100,000 simulated messages from file to verdict."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from nbfreq_desktop.topics.map.vectors.tokens import match
from tests.benchmarks.measure import Row, race

MESSAGES = 100_000


def correlate_each_pair(series: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """The windows' lengths are worked out once for each series, which favours this peer."""
    found = np.empty((len(series), len(tokens)))
    units = tokens / np.linalg.norm(tokens, axis=1, keepdims=True)
    for row, readings in enumerate(series):
        inverse = 1 / np.sqrt(np.correlate(readings**2, np.ones(tokens.shape[1])))
        for column, unit in enumerate(units):
            found[row, column] = (np.correlate(readings, unit) * inverse).max()
    return found


def resonance(length: int) -> Row:
    random = np.random.default_rng(0)
    series, tokens = random.normal(size=(1000, 1000)), random.normal(size=(50, length))

    def ours() -> np.ndarray:
        return match(list(series[:, None]), list(tokens[:, None])).resonance

    np.testing.assert_allclose(ours()[:20], correlate_each_pair(series[:20], tokens))
    return race(
        f"Resonance, 1,000 series of 1,000 points, 50 tokens of {length}",
        ours,
        "numpy.correlate per pair",
        lambda: correlate_each_pair(series, tokens),
        limit=0.5,
        repeats=3,
    )


def write_messages(path: Path) -> None:
    """Words follow Zipf's law, and one message in seven draws on a shifted vocabulary."""
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("label,message\n")
        for index in range(MESSAGES):
            spam = index % 7 == 0
            words = random.zipf(1.2, random.integers(5, 30)) % 80_000 + 3 * spam
            file.write(f"{'spam' if spam else 'ham'},{' '.join(f'w{word}' for word in words)}\n")


def messages() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_messages(path := Path(folder, "messages.csv"))
        code = "from nbfreq_desktop.cli.main import main; raise SystemExit(main())"
        options = ["features", str(path), "--text", "message", "--label", "label"]
        start, peak = time.perf_counter(), 0
        child = psutil.Popen([sys.executable, "-c", code, *options], stdout=subprocess.DEVNULL)
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
        if child.returncode:
            raise RuntimeError("nbfreq features failed")
        title = f"nbfreq features, {MESSAGES:,} messages"
        yield Row(title, time.perf_counter() - start)
        yield Row(f"{title}: memory of the process", peak / 1e6, limit=1000, unit="MB")


def run() -> Iterator[Row]:
    for length in (8, 32, 128):
        yield resonance(length)
    yield from messages()
