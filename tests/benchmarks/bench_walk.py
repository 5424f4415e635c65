"""Long random walks over the window, and random settings on real tables without it."""

import sys
from collections import Counter
from collections.abc import Iterator

from nbfreq_desktop.ui.places.registry import PLACES
from tests.benchmarks.measure import Row
from tests.benchmarks.stage import staged
from tests.crossing import faults_of
from tests.ui.walking import Walk

WALKS, STEPS, TABLES = 3, 500, 200


def _counted(name: str, faults: list[str]) -> Row:
    print(*faults, sep="\n", file=sys.stderr)
    return Row(name, len(faults), limit=0, unit="")


def run() -> Iterator[Row]:
    faults, visited = [], Counter[str]()
    tried, met = set(), set()
    with staged() as (window, scratch):
        for seed in range(WALKS):
            walk = Walk(window, scratch, seed, racing=True)
            faults += walk.run(STEPS)
            visited += walk.visited
            tried, met = tried | set(+walk.tried), met | walk.met
        yield _counted(f"Faults in {WALKS * STEPS:,} random acts in the window", faults)
        yield Row("Places that were never reached", len(PLACES.keys() - visited), limit=0, unit="")
        print("Never worked:", *sorted(met - tried), sep="\n", file=sys.stderr)
        missed = 100 * len(met - tried) / len(met)
        yield Row("Controls that were in sight and never worked", missed, unit="%")
        faults = [fault for seed in range(TABLES) for fault in faults_of(seed, scratch)]
        yield _counted(f"Faults in {TABLES} real tables under random settings", faults)
