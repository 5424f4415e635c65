"""Built-in examples. All are simulated, from fixed seeds."""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.gallery import DISTRIBUTIONS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.model import Gallery, Setup
from nbfreq_desktop.tables import Column, Table

#: The fewest and the most values in a sample of the gallery.
GALLERY_SIZES = (10, 1_000_000)


def _names(prefix: str, count: int) -> list[str]:
    return [f"{prefix} {index:03}" for index in range(1, count + 1)]


def two_peaks() -> Study:
    """Fish of two sizes, and three outliers."""
    random = np.random.default_rng(4)
    lengths = np.r_[random.normal(24, 2.2, 380), random.normal(35, 2.6, 217), 4.1, 52.3, 58.0]
    columns: dict[str, ArrayLike] = {
        "Fish": _names("Fish", 600),
        "Length (cm)": random.permutation(lengths).round(2),
    }
    return Study.begin(Table.from_arrays("Simulated fish lengths", columns))


def skewed() -> Study:
    """Log-normal incomes, and two far larger ones."""
    random = np.random.default_rng(2)
    incomes = np.r_[random.lognormal(10.5, 0.55, 4998), 2_400_000, 3_900_000]
    columns: dict[str, ArrayLike] = {
        "Household": _names("Household", 5000),
        "Income": random.permutation(incomes).round(),
    }
    return Study.begin(Table.from_arrays("Simulated household incomes", columns))


def panel() -> Study:
    """Yearly yields of two kinds of farm, which converge over time."""
    random = np.random.default_rng(1)
    start = np.r_[random.normal(3, 0.45, 140), random.normal(6.2, 0.5, 100)]
    drift = random.normal(0, 0.06, (31, 240)).cumsum(axis=0)
    columns: dict[str, ArrayLike] = {"Farm": _names("Farm", 240)}
    for step in range(31):
        gap = (7.2 - start) * (1 - np.exp(-((step / 22) ** 2)))
        columns[str(1990 + step)] = (start + gap + drift[step]).round(3)
    table = Table.from_arrays("Simulated farm yields", columns)
    return Study.begin(table).changed(followed=("Farm 001", "Farm 200"))


def logger() -> Study:
    """A cold room's hourly temperature. From mid-April it swings between two warmer states."""
    random = np.random.default_rng(3)
    times = np.arange("2024-02-01", "2024-06-01", dtype="M8[h]")
    hours = np.arange(len(times))
    noise = np.convolve(random.normal(0, 0.22, len(times)), [0.8, 0.5, 0.3], "same")
    is_worn = times >= np.datetime64("2024-04-12T09")
    warming = is_worn * (0.7 + 1.8 * (random.random(len(times)) < 0.45))
    readings = 3.5 + 0.2 * np.sin(2 * np.pi * (hours - 9) / 24) + noise + warming
    kept = (times < np.datetime64("2024-03-04")) | (times >= np.datetime64("2024-03-09"))
    columns = (
        Column("Time", "date", times[kept].astype("M8[s]").astype(float)),
        Column.of_numbers("Temperature (°C)", readings[kept].round(2)),
    )
    return Study.begin(Table("Simulated cold room logger", columns, 1 + np.arange(kept.sum())))


def gallery_table(gallery: Gallery) -> Table:
    """A column of random values from each of the gallery's distributions."""
    if not GALLERY_SIZES[0] <= gallery.size <= GALLERY_SIZES[1]:
        raise UserError(
            "A gallery sample must have from {:,} to {:,} values.".format(*GALLERY_SIZES)
        )
    columns: dict[str, ArrayLike] = {
        each.name: each.draw(gallery.size, gallery.seed) for each in DISTRIBUTIONS
    }
    return Table.from_arrays("Simulated validation gallery", columns)


def gallery() -> Study:
    return Study(gallery_table(Gallery()), Setup(DISTRIBUTIONS[0].name, gallery=Gallery()))
