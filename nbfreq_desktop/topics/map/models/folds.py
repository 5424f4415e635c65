"""Dealing items into the folds of a cross-validation, so that related ones stay together."""

from zlib import crc32

import numpy as np

from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.topics.map.vectors.building import uses_tokens
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.records import fingerprints_of, ranks_by_content
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

FOLDS = 5
FEWEST_LABELLED = 10
#: A series is cut into this many stretches. With two to a fold, a class that fills half of the time
#: is still found in every fold.
STRETCHES = 2 * FOLDS
#: In the place of a fold: an item that is only ever trained on, and one without a label.
NEVER_TESTED, UNLABELLED = -1, -2


def blocks_of(design: Design, labels: np.ndarray) -> np.ndarray:
    """Each item's block: its subject, or else its stretch of time, or else the item itself."""
    if design.is_clustered:
        assert design.subjects is not None
        return design.subjects
    if design.times is None or not (labels >= 0).any():
        return np.arange(len(labels))
    times = np.sort(design.times[labels >= 0])
    return STRETCHES * np.searchsorted(times, design.times) // len(times)


def blocks_by_class(blocks: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How many blocks each class is found in. All of these items must have a label."""
    return np.bincount(np.unique(np.c_[labels, blocks], axis=0)[:, 0])


def _fingerprints(items: Items) -> np.ndarray:
    """A number for each item's content, which depends on no name and on no order of rows."""
    import pandas as pd

    content = items.content
    if isinstance(content, BagOfWords):
        return np.array([crc32(text.encode(errors="replace")) for text in content.texts])
    if isinstance(content, Signals):
        return np.array([crc32(array.tobytes()) for array in content.arrays])
    of_numbers = fingerprints_of(content.numbers)
    # A category is known by the rows that it holds.
    indicators = content.indicators.astype(np.int64)
    of_categories = pd.util.hash_array(indicators.T @ (of_numbers + 1)) >> np.uint64(32)
    return of_numbers + indicators @ of_categories.astype(np.int64)


def _too_few(design: Design) -> UserError:
    if not (design.is_clustered or design.is_series):
        return UserError(
            f"Classifying needs at least {FEWEST_LABELLED} labelled rows, with two classes that "
            "each occur twice; choose another label column, or show more classes."
        )
    blocks = "subjects" if design.is_clustered else "stretches of time"
    return UserError(
        f"A class cannot be told from the {blocks} that hold it, unless two classes each occur in "
        "several; choose another label column, or say under Rows that the rows are independent."
    )


def folds_of(items: Items, choices: MapChoices, design: Design) -> np.ndarray:
    """Each item's fold. Whole blocks are dealt, with every class spread evenly over the folds.

    A block of several classes is dealt with its rarest. An item that a token was picked from
    matches that token perfectly, so its block is never tested.
    """
    labels, blocks = items.labels, blocks_of(design, items.labels)
    folds = np.where(labels < 0, UNLABELLED, 0)
    if isinstance(items.content, Signals) and uses_tokens(items, choices):
        sources = [k for k in map(items.content.source_of, choices.picked) if k is not None]
        folds[np.isin(blocks, blocks[sources]) & (labels >= 0)] = NEVER_TESTED
    tested = folds == 0
    if tested.sum() < FEWEST_LABELLED:
        raise _too_few(Design())
    labels, blocks = labels[tested], np.unique(blocks[tested], return_inverse=True)[1]
    if choices.by_content:
        fingerprints = _fingerprints(items)[tested]
        labels = ranks_by_content(labels, fingerprints)[labels]
        blocks = ranks_by_content(blocks, fingerprints + labels)[blocks]
    spread = blocks_by_class(blocks, labels)
    rarest_first = np.lexsort((labels, spread[labels]))
    block_classes = labels[rarest_first][np.unique(blocks[rarest_first], return_index=True)[1]]
    shuffled = np.random.default_rng(choices.seed).permutation(len(block_classes))
    dealt = shuffled[np.argsort(block_classes[shuffled], kind="stable")]
    folds[tested] = (np.argsort(dealt) % FOLDS)[blocks]
    learned = (len(np.unique(labels[folds[tested] != fold])) for fold in range(FOLDS))
    if (spread > 1).sum() < 2 or min(learned) < 2:
        raise _too_few(design)
    return folds
