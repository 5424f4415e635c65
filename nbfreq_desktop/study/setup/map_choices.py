"""What the user chooses about features, and the limits of those choices."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.clustering.joining import MOST_GROUPS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.limits import MAX_MAP_NUMBERS

#: "series" has one series in each row; "long" has one time step in each.
Kind = Literal["table", "text", "series", "long", "images"]
Weighting = Literal["presence", "count", "tfidf"]
#: "map" leaves them off the map and out of the groups, and lets the classifier use them.
StopWords = Literal["map", "drop", "keep"]
Model = Literal["logistic", "svm"]

COMPONENTS = 5
MOST_CLASSES = 50
MOST_TOKENS = 200
MOST_TOKEN_SIZE = 2_000
MOST_FEATURES = 200_000
MOST_SEED = 999_999
USUAL_TOKENS = 12


@dataclass(frozen=True)
class Picked:
    """A token cut from a series or an image, whose corner lay at `top` and `left`."""

    values: tuple[tuple[float, ...], ...]
    top: int = 0
    left: int = 0

    def __post_init__(self) -> None:
        if len({len(line) for line in self.values}) != 1 or min(self.top, self.left) < 0:
            raise UserError("A token must be a rectangle of numbers; pick it again.")
        if not np.any(self.values):
            raise UserError("That part is all zeros, which match nothing; pick another.")


@dataclass(frozen=True)
class Look:
    """How the map is drawn. None of it changes a result."""

    layout: Literal["pca", "tsne"] = "pca"
    #: A component, counted from 1, or a column of numbers. None suits it to the data.
    across: int | str | None = None
    up: int | str | None = None
    #: A column. None is the label, or the groups where `by_groups` is set or there is no label.
    colour: str | None = None
    by_groups: bool = False
    arrows: bool = False

    def __post_init__(self) -> None:
        if any(isinstance(a, int) and not 1 <= a <= COMPONENTS for a in (self.across, self.up)):
            raise UserError(f"A component is numbered from 1 to {COMPONENTS}.")


@dataclass(frozen=True)
class MapChoices:
    kind: Kind = "table"
    #: The columns that give the numbers, categories, text, readings or pixels.
    columns: tuple[str, ...] = ()
    label: str | None = None
    hidden: tuple[str, ...] = ()
    #: Of "series": into how many equal runs the columns fall.
    channels: int = 1
    #: Of "long": the column that tells the series apart, and the time (None is the row order).
    series_by: str | None = None
    time: str | None = None
    #: Of "images": pixels in a line. None is a square.
    width: int | None = None
    weighting: Weighting = "presence"
    more_than: int = 5
    stop_words: StopWords = "map"
    #: Of the stop words, as an ISO 639-1 code. None is the one that the texts use most.
    language: str | None = None
    phrases: bool = False
    tokens: bool = False
    learned: int = USUAL_TOKENS
    #: Steps of a learned token, or the side of a patch. None suits it to the data.
    token_size: int | None = None
    picked: tuple[Picked, ...] = ()
    #: Whether tokens match windows less their mean. None does so where the level is high.
    remove_level: bool | None = None
    #: None standardises all but words and pixels, which share one unit already.
    standardise: bool | None = None
    #: Whether a column that spans powers of ten is mapped by its logarithm.
    ratios: bool = True
    #: Whether categories place a row on the map. None lets them unless measurements are as many.
    categories: bool | None = None
    #: How many groups to show. None is as many as are found.
    groups: int | None = None
    classify: bool = False
    model: Model = "logistic"
    #: Whether each class weighs the same in training, however rare.
    balanced: bool = False
    seed: int = 0
    look: Look = field(default_factory=Look)

    def __post_init__(self) -> None:
        for what, value, least, most in (
            ("number of channels", self.channels, 1, MOST_FEATURES),
            ("width of an image", self.width, 1, MOST_FEATURES),
            ("count that a word must exceed", self.more_than, 0, MAX_MAP_NUMBERS),
            ("number of learned tokens", self.learned, 0, MOST_TOKENS),
            ("number of picked tokens", len(self.picked), 0, MOST_TOKENS),
            ("size of a token", self.token_size, 2, MOST_TOKEN_SIZE),
            ("number of groups", self.groups, 1, MOST_GROUPS),
            ("seed", self.seed, 0, MOST_SEED),
        ):
            if value is not None and not least <= value <= most:
                raise UserError(f"The {what} must be from {least} to {most:,}.")

    @property
    def standardised(self) -> bool:
        if self.standardise is not None:
            return self.standardise
        return self.kind != "text" and (self.kind != "images" or self.tokens)

    @property
    def has_signals(self) -> bool:
        return self.kind in ("series", "long", "images")

    @property
    def roles(self) -> tuple[str, ...]:
        """The columns that describe a row, and so are never among its features."""
        return tuple(name for name in (self.label, self.series_by, self.time) if name is not None)
