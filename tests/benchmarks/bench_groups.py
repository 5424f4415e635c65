"""Groups without a label, beside k-means chosen by silhouette and HDBSCAN. A few minutes."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from nbfreq_desktop import find_groups
from tests.benchmarks import labelled
from tests.benchmarks.measure import Row

CLOUDS = [(30, 2), (50, 10), (60, 100), (200, 2), (200, 5), (300, 30), (1000, 3), (2000, 10)]
SAMPLES = 50


def k_means(vectors: np.ndarray) -> np.ndarray:
    """Of 2 to 12 clusters, those with the best silhouette."""
    tries = (KMeans(k, n_init=5, random_state=0).fit_predict(vectors) for k in range(2, 13))
    return max(tries, key=lambda labels: silhouette_score(vectors, labels))


def hdbscan(vectors: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return HDBSCAN().fit_predict(vectors)


def agreement() -> Iterator[Row]:
    for title, sets in (
        ("the seven", labelled.SEVEN),
        ("the other tuning sets", labelled.TUNING),
        ("the held-out sets", labelled.HELD_OUT),
    ):
        scores = []
        for name, load in sets.items():
            vectors, classes = load()
            found = find_groups(vectors).labels, k_means(vectors), hdbscan(vectors)
            scores.append([adjusted_rand_score(classes, labels) for labels in found])
            session = f"Adjusted Rand index, {name}: {found[0].max()} found of {len(set(classes))}"
            beside = "k-means {:.2f}, HDBSCAN {:.2f}".format(*scores[-1][1:])
            yield Row(session, scores[-1][0], beside=beside, unit="")
        ours, *peers = np.mean(scores, axis=0)
        for peer, score in zip(("k-means by silhouette", "HDBSCAN"), peers, strict=True):
            yield Row(f"**Mean adjusted Rand index, {title}**", ours, score, peer, unit="")


def single_clouds() -> Iterator[Row]:
    random = np.random.default_rng(2024)
    shapes = {
        "round normal": lambda size: random.normal(size=size),
        "correlated normal": lambda size: (
            random.normal(size=size) @ random.normal(size=(size[1], size[1]))
        ),
        "uniform": random.random,
        "log-normal": lambda size: random.lognormal(0, 0.7, size),
    }
    for name, draw in shapes.items():
        limit = 5 if name.endswith(" normal") else None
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
