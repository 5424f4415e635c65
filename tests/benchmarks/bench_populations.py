"""Populations and Numbers on simulated data: counts, coverage of the intervals, and speed.

Shares are given as the percentage of samples that went wrong.
"""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import optimize, signal, stats
from sklearn.mixture import GaussianMixture

from nbfreq_desktop.engine import Sample, analyze
from nbfreq_desktop.engine.classic.moments import moments
from nbfreq_desktop.engine.classic.percentiles import percentiles, share_above
from tests.benchmarks.measure import Row

#: Lower seeds were used for tuning, and this one for a rule of the percentiles.
SEED = 100
SKEWED = {
    "gamma": lambda rng: stats.gamma(rng.uniform(0.7, 6)),
    "lognormal": lambda rng: stats.lognorm(rng.uniform(0.3, 1.5)),
    "Weibull": lambda rng: stats.weibull_min(rng.uniform(0.8, 6)),
}
#: Means, SDs and shares.
AGE_CLASSES = np.array([[110, 170, 215, 255], [12, 13, 14, 15], [0.4, 0.3, 0.2, 0.1]])
LOG_TITRES = np.array([np.log([10, 200]), [0.7, 0.9], [0.7, 0.3]])
UNEQUAL = np.array([[0, 8], [1, 3], [0.5, 0.5]])
TEN = np.array([10 + 6 * np.arange(10), np.ones(10), np.full(10, 0.1)])


def draw(rng, model, size, noise=None):
    means, sds, shares = model
    parts = rng.choice(len(shares), size, p=shares)
    return means[parts] + sds[parts] * (rng.normal(size=size) if noise is None else noise)


def true_cutoffs(model):
    means, sds, shares = model

    def excess(x, part):
        return np.diff(shares * stats.norm.pdf(x, means, sds))[part]

    return np.array(
        [optimize.brentq(excess, *means[k : k + 2], (k,)) for k in range(len(means) - 1)]
    )


def count_by_scikit_learn(values, most=10):
    rows = values[:, None]
    scores = [GaussianMixture(k, random_state=0).fit(rows).bic(rows) for k in range(1, most + 1)]
    return 1 + int(np.argmin(scores))


def in_subjects(rng, subjects=20, rows=25, correlation=0.3):
    """Standard normal noise that is alike within a subject, and the subject of each row."""
    labels = np.repeat(np.arange(subjects), rows)
    shared, own = rng.normal(size=subjects)[labels], rng.normal(size=len(labels))
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own, labels


def non_detects(rng, values, limit):
    """As from two laboratories, whose limits lie either side of `limit`."""
    limits = limit * rng.choice([0.8, 1.25], len(values))
    return np.maximum(values, limits), {"below": values < limits}


def missed(name, hits, limit=10.0) -> Row:
    return Row(name, 100 * (1 - np.mean(hits)), limit=limit, unit="%")


def counts(rng, samples=60) -> Iterator[Row]:
    for name, shape in SKEWED.items():
        sizes = np.resize([30, 200, 2000], samples)
        found = [analyze(shape(rng).rvs(size, rng)).populations().count for size in sizes]
        yield missed(f"One {name} is split, of {samples}", np.equal(found, 1))
    drawn = [draw(rng, AGE_CLASSES, 900).round() for _ in range(samples)]
    ours = 100 * np.mean([analyze(each).populations().count != 4 for each in drawn])
    theirs = 100 * np.mean([count_by_scikit_learn(each, 6) != 4 for each in drawn])
    yield Row(f"Age classes are not four, of {samples}", ours, theirs, "scikit-learn", 1, "%")


def population_coverage(rng, samples=100) -> Iterator[Row]:
    def titres(noise=None):
        return np.exp(draw(rng, LOG_TITRES, 500, noise))

    def clustered():
        noise, labels = in_subjects(rng)
        return titres(noise), {"subjects": labels}

    cases = {
        "age classes": (AGE_CLASSES, lambda: (draw(rng, AGE_CLASSES, 900).round(), {})),
        "unequal SDs": (UNEQUAL, lambda: (draw(rng, UNEQUAL, 150), {})),
        "titres": (LOG_TITRES, lambda: (titres(), {})),
        "titres, 40% non-detects": (LOG_TITRES, lambda: non_detects(rng, titres(), 11.4)),
        "titres, weights": (LOG_TITRES, lambda: (titres(), {"weights": rng.gamma(2, 1, 500)})),
        "titres, subjects": (LOG_TITRES, clustered),
    }
    for name, (model, make) in cases.items():
        back, covered = np.exp if model is LOG_TITRES else np.asarray, defaultdict(list)
        for _ in range(samples):
            values, design = make()
            found = analyze(values, **design).populations(len(model[0]))
            table, cutoffs, true = found.table, found.cutoffs, back(true_cutoffs(model))
            covered["cut-off"].extend((cutoffs.low <= true) & (true <= cutoffs.high))
            for what, true in (("centre", back(model[0])), ("share", model[2])):
                low, high = table[f"{what}_low"], table[f"{what}_high"]
                covered[what].extend((low <= true) & (true <= high))
        for what, hits in covered.items():
            yield missed(f"{name}: {what} is missed, of {samples}", hits)


def number_coverage(rng, samples=400) -> Iterator[Row]:
    shape, wanted = stats.lognorm(0.6), np.array([2.5, 25, 50, 75, 97.5])

    def clustered():
        noise, labels = in_subjects(rng)
        return np.exp(0.6 * noise), {"subjects": labels}

    def weighted():
        # Large values are drawn more often, and weighted down to match.
        noise = rng.normal(0.5, 1, 400)
        return np.exp(0.6 * noise), {"weights": np.exp(-0.5 * noise)}

    def followed_up():
        values, ends = shape.rvs(200, rng), rng.uniform(0, 3, 200)
        return np.minimum(values, ends), {"above": ends < values}

    def in_time():
        noise = signal.lfilter([0.6], [1, -0.8], rng.normal(size=1100))[100:]
        return np.exp(0.6 * noise), {"times": np.arange(1000)}

    cases = {
        "40 rows": lambda: (shape.rvs(40, rng), {}),
        "400 rows": lambda: (shape.rvs(400, rng), {}),
        "40% non-detects": lambda: non_detects(rng, shape.rvs(200, rng), shape.ppf(0.4)),
        "follow-up": followed_up,
        "weights": weighted,
        "subjects": clustered,
        "time": in_time,
    }
    for name, make in cases.items():
        by_percentile, others = [], defaultdict(list)
        for _ in range(samples):
            values, design = make()
            sample = Sample(values, **design)
            _, low, high = np.transpose(percentiles(sample, wanted))
            # An interval that lies wholly beyond a limit says only that.
            least, greatest = sample.distribution.known_range
            true = shape.ppf(wanted / 100)
            by_percentile.append((low.clip(max=greatest) <= true) & (true <= high.clip(least)))
            summary = moments(sample)
            for what, found, true in (
                ("share", share_above(sample, 1.8), shape.sf(1.8)),
                ("mean", summary.mean, shape.mean()),
                ("SD", summary.sd, shape.std()),
            ):
                if found:
                    others[what].append(found.low <= true <= found.high)
        worst = np.mean(by_percentile, axis=0).min()
        yield missed(f"{name}: the worst of five percentiles is missed, of {samples}", worst)
        for what, hits in others.items():
            yield missed(f"{name}: {what} is missed", hits, 10 if what == "share" else None)


def speed(rng) -> Iterator[Row]:
    """CPU time, once the peaks have been found."""

    def cpu_seconds(call):
        start = time.process_time()
        call()
        return time.process_time() - start

    def ours(values):
        result = analyze(values)
        assert result.modes
        return min(cpu_seconds(lambda: result.populations().table) for _ in range(2))

    for name, model in (("Age classes", AGE_CLASSES), ("Ten populations", TEN)):
        values = draw(rng, model, 100_000)
        theirs = cpu_seconds(lambda values=values: count_by_scikit_learn(values))
        yield Row(f"{name}, 100,000 values", ours(values), theirs, "scikit-learn by BIC", 0.1)
        yield Row(f"{name}, 5 million values", ours(draw(rng, model, 5_000_000)), limit=0.5)


def run() -> Iterator[Row]:
    for part in (speed, counts, population_coverage):
        yield from part(np.random.default_rng(SEED))
    yield from number_coverage(np.random.default_rng(SEED + 1))
