"""Groups without a label, beside k-means, Gaussian mixtures and HDBSCAN. A few minutes."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

from nbfreq_desktop import find_groups
from tests.benchmarks import labelled
from tests.benchmarks.measure import Row

CLOUDS = [(30, 2), (50, 10), (60, 100), (200, 2), (200, 5), (300, 30), (1000, 3), (2000, 10)]
SAMPLES = 50


def k_means(vectors: np.ndarray) -> np.ndarray:
    """Of 2 to 12 clusters, those with the best silhouette."""
    tries = (KMeans(k, n_init=5, random_state=0).fit_predict(vectors) for k in range(2, 13))
    return max(tries, key=lambda labels: silhouette_score(vectors, labels))


def gaussian_mixture(vectors: np.ndarray) -> np.ndarray:
    """Of 1 to 12 components, those with the best BIC."""
    fits = (GaussianMixture(k, random_state=0).fit(vectors) for k in range(1, 13))
    return min(fits, key=lambda fit: fit.bic(vectors)).predict(vectors)


def hdbscan(vectors: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return HDBSCAN().fit_predict(vectors)


PEERS = {"k-means by silhouette": k_means, "mixtures by BIC": gaussian_mixture, "HDBSCAN": hdbscan}


def agreement() -> Iterator[Row]:
    tuning, held_out = labelled.chosen_by_rule()
    for title, sets in (
        ("the seven", {name: load() for name, load in labelled.SEVEN.items()}),
        ("the tuning half", tuning),
        ("the held-out half", held_out),
    ):
        scores = []
        for name, (vectors, classes) in sets.items():
            found = find_groups(vectors).best, *(peer(vectors) for peer in PEERS.values())
            scores.append([adjusted_rand_score(classes, labels) for labels in found])
            what = (
                f"Adjusted Rand index, {name}: {found[0].max()} groups, {len(set(classes))} classes"
            )
            beside = ", ".join(f"{p} {s:.2f}" for p, s in zip(PEERS, scores[-1][1:], strict=True))
            yield Row(what, scores[-1][0], beside=beside, unit="")
        ours, *peers = np.mean(scores, axis=0)
        for peer, score in zip(PEERS, peers, strict=True):
            yield Row(f"**Mean adjusted Rand index, {title}**", ours, score, peer, unit="")


def single_clouds() -> Iterator[Row]:
    random = np.random.default_rng(2024)

    def trait(size: tuple[int, int]) -> np.ndarray:
        """Columns that share one normal trait, with a correlation from 0.2 to 0.7."""
        shared = random.uniform(0.2, 0.7)
        common = random.normal(size=(size[0], 1))
        return shared**0.5 * common + (1 - shared) ** 0.5 * random.normal(size=size)

    shapes = {
        "round normal": lambda size: random.normal(size=size),
        "correlated normal": lambda size: (
            random.normal(size=size) @ random.normal(size=(size[1], size[1]))
        ),
        "uniform": random.random,
        "log-normal": lambda size: random.lognormal(0, 0.7, size),
        "yes-or-no": lambda size: trait(size) > random.uniform(-0.7, 0.7, size[1]),
        "ratings": lambda size: np.clip(np.round(3.4 + 1.2 * trait(size)), 1, 5),
    }
    for name, draw in shapes.items():
        limit = 5 if name.endswith(" normal") else 7
        split = [
            100 * np.mean([find_groups(draw(size)).count > 1 for _ in range(SAMPLES)])
            for size in CLOUDS
        ]
        yield Row(f"One {name} cloud is split, all sizes", np.mean(split), limit=limit, unit="%")
        worst = "{} × {}".format(*CLOUDS[np.argmax(split)])
        yield Row(f"The same at its worst size, {worst}", max(split), unit="%")


def run() -> Iterator[Row]:
    yield from agreement()
    yield from single_clouds()
