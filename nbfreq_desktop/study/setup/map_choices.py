"""What the user chooses on the Map, and the limits of those choices."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from nbfreq_desktop.engine.clustering.joining import MOST_GROUPS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.references import ColumnName, Refers
from nbfreq_desktop.tables.model.limits import MAX_MAP_NUMBERS

#: What one row of the table holds. "series" is a whole time series, and "long" one time step.
Kind = Literal["table", "text", "series", "long", "images"]
Weighting = Literal["presence", "count", "tfidf"]
#: "map" leaves stop words off the map and out of the groups, but lets the classifier use them.
StopWords = Literal["map", "drop", "keep"]
Model = Literal["logistic", "svm"]

#: How many principal components are computed.
COMPONENTS = 5
MOST_CLASSES = 50
MOST_LABEL_PARTS = 10
MOST_TOKENS = 200
MOST_TOKEN_SIZE = 2_000
MOST_FEATURES = 200_000
MOST_SEED = 999_999
DEFAULT_TOKENS = 12


@dataclass(frozen=True)
class PickedToken:
    """A token that the user cut from a series or an image.

    `top` and `left` are the channel or pixel row, and the step or pixel column, where it began.
    """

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
    #: The horizontal and vertical axes: a component's number from 1, or the name of a column of
    #: numbers. None chooses automatically.
    across: int | ColumnName | None = None
    up: int | ColumnName | None = None
    #: The column to colour by. None means the label, or the groups if there is no label.
    colour: ColumnName | None = None
    #: Whether to colour by the groups that were found, whatever `colour` says.
    by_groups: bool = False
    #: Whether to draw the features as arrows, as in a biplot.
    arrows: bool = False

    def __post_init__(self) -> None:
        if any(isinstance(a, int) and not 1 <= a <= COMPONENTS for a in (self.across, self.up)):
            raise UserError(f"A component is numbered from 1 to {COMPONENTS}.")


@dataclass(frozen=True)
class MapChoices:
    """How the table becomes vectors, and what the Map does with them.

    A *feature* is one number of a vector. A *token* is a short snippet of a series or a small patch
    of an image. The names of the fields are part of the study file format.
    """

    kind: Kind = "table"
    #: The columns that give the numbers, categories, text, readings or pixels.
    columns: tuple[ColumnName, ...] = ()
    #: The column of known classes, which colours the map and which the classifier learns.
    label: ColumnName | None = None
    #: Into how many classes of equal size a label of numbers is cut. None takes each value for one.
    label_parts: int | None = None
    #: The classes whose rows are left out.
    hidden: tuple[Annotated[str, Refers("category", "label", hides=True)], ...] = ()
    #: For "series": the number of channels, which lie end to end in equally many columns each.
    channels: int = 1
    #: For "long": the column that says which series a row belongs to.
    series_by: ColumnName | None = None
    #: For "long": the column of times. None uses the order of the rows.
    time: ColumnName | None = None
    #: For "images": the width in pixels. None means that the images are square.
    width: int | None = None
    #: For "text": what a word's feature holds.
    weighting: Weighting = "presence"
    #: A word becomes a feature only if it occurs more often than this.
    more_than: int = 5
    stop_words: StopWords = "map"
    #: The ISO 639-1 code of the stop words' language. None detects it.
    language: str | None = None
    #: Whether pairs of neighbouring words are features too.
    phrases: bool = False
    #: Whether series or images are described by how well they match tokens, not by raw values.
    tokens: bool = False
    #: Whether, without tokens, a series is described by its spectrum and a picture by its colours.
    summarised: bool = False
    #: How many tokens to learn from the data, beside those that are `picked`.
    learned: int = DEFAULT_TOKENS
    #: The steps in a learned token, or the side of a patch. None chooses automatically.
    token_size: int | None = None
    picked: tuple[PickedToken, ...] = ()
    #: Whether to subtract the mean from tokens and windows before matching them. None does so where
    #: the signals have a large constant offset.
    remove_level: bool | None = None
    #: None standardises all but words, pixels, colours and spectra, which share one unit already.
    standardise: bool | None = None
    #: Whether a column that spans powers of ten is mapped by its logarithm.
    ratios: bool = True
    #: Whether categories affect where a row lies on the map. None lets them, unless at least two
    #: columns, and at least half of all, are measurements.
    categories: bool | None = None
    #: How many groups to show. None leaves it to `sums_up`.
    groups: int | None = None
    #: Whether to show the groups that best sum the rows up, or a cut where there is no gap. False
    #: shows all that valleys part, so that a study from before format 3 keeps its groups.
    sums_up: bool = True
    #: Whether the user has asked for a classifier.
    classify: bool = False
    model: Model = "logistic"
    #: Whether each class weighs the same in training, however rare.
    balanced: bool = False
    #: Seeds the cross-validation folds, the learning of tokens and t-SNE.
    seed: int = 0
    #: Whether folds are dealt, and categories listed, by what the rows hold, so that neither a sort
    #: nor a new name changes a result. A study from before format 3 goes by order and by name.
    by_content: bool = True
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
            ("number of classes to cut a label into", self.label_parts, 2, MOST_LABEL_PARTS),
            ("seed", self.seed, 0, MOST_SEED),
        ):
            if value is not None and not least <= value <= most:
                raise UserError(f"The {what} must be from {least} to {most:,}.")

    @property
    def standardised(self) -> bool:
        """`standardise`, with its default filled in."""
        if self.standardise is not None:
            return self.standardise
        if self.has_signals and self.tokens:
            return True
        return self.kind not in ("text", "images") and not (self.has_signals and self.summarised)

    @property
    def has_signals(self) -> bool:
        """Whether the items are series or images."""
        return self.kind in ("series", "long", "images")

    @property
    def reads_row_order(self) -> bool:
        """Whether the order of the table's rows is part of the data."""
        return self.kind == "long" and self.time is None

    @property
    def roles(self) -> tuple[str, ...]:
        """The columns that label, identify or order the rows, and so are never features."""
        return tuple(name for name in (self.label, self.series_by, self.time) if name is not None)
