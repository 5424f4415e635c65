"""One analysis of 50,000,000 lognormal values. It needs about 3 GB of memory."""

from collections.abc import Iterator
from functools import partial

from tests.benchmarks.bench_engine import draw, every_metric, first_answer
from tests.benchmarks.measure import Row, peak_megabytes, seconds


def run() -> Iterator[Row]:
    values = draw("lognormal", 50_000_000)
    for name, analyse in (
        ("First answer, 50M", first_answer),
        ("All modes, outliers, D and Lavg at ζs, 50M", every_metric),
    ):
        session = partial(analyse, values)
        yield Row(name, seconds(session), peak_mb=peak_megabytes(session))
