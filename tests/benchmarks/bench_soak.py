"""Rounds of open, drag, a visit to every place, export and close, with random cancels."""

import gc
import random
import time
from collections.abc import Iterator

import psutil

from nbfreq_desktop.export import outputs
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from nbfreq_desktop.ui.places.registry import PLACES
from tests.benchmarks.measure import Row
from tests.benchmarks.samples import csv_of
from tests.benchmarks.stage import at_rest, run_until, staged

ROUNDS, WARM = 60, 15


def run() -> Iterator[Row]:
    chance, process = random.Random(0), psutil.Process()
    with staged() as (window, scratch):
        files = [csv_of(scratch, n, labels=n < 10**5) for n in (60, 1500, 200_000)]
        cancels, memory, threads = 0, [], []

        def wait() -> None:
            nonlocal cancels
            if chance.random() < 0.3:
                end = time.perf_counter() + chance.uniform(0, 0.05)
                run_until(lambda: time.perf_counter() > end)
                window.busy.cancel()
                cancels += 1
            run_until(at_rest(0.01))

        for _ in range(ROUNDS):
            window.opener.open_file(chance.choice(files))
            wait()
            if (workspace := window.workspace) is not None:
                drag = object()
                for step in range(1, 8):
                    window.document.set_zeta(0.3 * step, drag)
                    run_until(lambda: True)
                window.document.go("shape", chance.choice(["curve", "evidence", "methods"]))
                wait()
                window.document.pin_requested.emit(HISTOGRAM, None)
                for place in chance.sample(list(PLACES), len(PLACES)):
                    window.document.go(place)
                    wait()
                session = window.document.session
                workspace.exporter.write(
                    scratch / "a.png", outputs.figure_writer(session, HISTOGRAM, "png")
                )
                wait()
                del session, workspace
                window.close_study()
            run_until(at_rest(0.01))
            gc.collect()
            memory.append(process.memory_info().rss / 1e6)
            threads.append(process.num_threads())
    early, late = sorted(memory[WARM : 2 * WARM])[WARM // 2], sorted(memory[-WARM:])[WARM // 2]
    name = f"Memory in the last {WARM} of {ROUNDS} rounds ({cancels} cancels)"
    yield Row(name, late, early, f"rounds {WARM + 1} to {2 * WARM}", 1.1, "MB")
    yield Row(
        "Threads after the last round", threads[-1], threads[WARM], f"round {WARM + 1}", 1, ""
    )
