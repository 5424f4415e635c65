"""How groups and scales are written."""

from collections.abc import Sequence

from nbfreq_desktop.charts.wording import amount, listing, number, shorten
from nbfreq_desktop.study.data.quantities import shared_quantity
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.tables.model.periods import is_dated
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.shape.estimates import ratio_text

#: A sentence names this many groups or pairs, and counts the rest.
MOST_NAMED = 3
#: Levels that need their column's name beside them to mean anything.
_GENERIC_LEVELS = frozenset(
    ("yes", "no", "true", "false", "low", "medium", "high", "none", "other")
)


def _speaks_for_itself(level: str) -> bool:
    """Whether a level is understood without its column's name, as "Gentoo" or "2012" is."""
    named = len(level) > 1 and level[0].isalpha() and level.casefold() not in _GENERIC_LEVELS
    return named or is_dated(level)


def _prefix(factor: str, levels: Sequence[str]) -> str:
    """What stands before each level: nothing, or as in "dose 5", "arm B" and "smoker = yes"."""
    if all(map(_speaks_for_itself, levels)):
        return ""
    is_one_noun = factor.isalpha() and not factor.endswith("s")
    are_answers = set(levels) <= {"0", "1"} or any(
        each.casefold() in _GENERIC_LEVELS for each in levels
    )
    return f"{shorten(factor)} " if is_one_noun and not are_answers else f"{shorten(factor)} = "


def name_of(comparison: Comparison, compared: ComparedSeries) -> str:
    """A series' name for a sentence, with its column where "1" or "yes" alone would be unclear."""

    def prefixes() -> list[str]:
        factors = enumerate(comparison.factors)
        return [_prefix(factor, comparison.levels(index)) for index, factor in factors] or [""]

    def named(prefix: str, level: str) -> str:
        # Beside "Group A", "Vehicle" needs no "Group".
        is_plain = "=" not in prefix and len(level) > 3 and _speaks_for_itself(level)
        return ("" if is_plain else prefix) + shorten(level, 60)

    return "/".join(map(named, comparison.cache.get("prefixes", None, prefixes), compared.levels))


def all_names(comparison: Comparison) -> str:
    """All the series: by name if they are few, and otherwise counted."""
    if len(comparison.analysed) <= MOST_NAMED:
        return listing([name_of(comparison, compared) for compared in comparison.analysed])
    return f"the {len(comparison.analysed):,} {kind_of(comparison)}"


def kind_of(comparison: Comparison) -> str:
    """What the series are: "columns", or as in "groups of species"."""
    factors = " and ".join(map(shorten, comparison.factors))
    return f"groups of {factors}" if factors else "columns"


def notation_of(comparison: Comparison) -> Notation:
    return comparison.column.notation


def difference_notation(comparison: Comparison) -> Notation:
    """How to write a difference: that of two clock times is a duration, and none has labels."""
    return Notation("duration" if notation_of(comparison).clock and not comparison.log10 else None)


def quantity_of(comparison: Comparison) -> str:
    """The name of what is measured, with its unit."""
    series = comparison.analyses[0].series
    if comparison.factors:
        return series.quantity
    return shared_quantity(series.table, [each.series.column for each in comparison.analyses])


def value_label(comparison: Comparison) -> str:
    """The title of the value axis."""
    quantity = quantity_of(comparison)
    return f"{quantity}, ratio scale" if comparison.log10 else quantity


def zeta_words(comparison: Comparison, zeta: float) -> str:
    """A link range as text; on the ratio scale, also as a ratio."""
    if comparison.log10:
        return f"ζ = {number(zeta, 3)} ({ratio_text(zeta)})"
    return f"ζ = {amount(zeta, notation_of(comparison))}"


def zeta_rule(comparison: Comparison) -> str:
    """A clause on whether the series share one link range."""
    if comparison.shared_zeta is None:
        return "each series has its own link range ζs"
    return f"all series share the link range {zeta_words(comparison, comparison.shared_zeta)}"


def caveat_of(comparison: Comparison) -> str:
    """The first caveat that any series has about its values; empty if none has one."""
    return next((each.caveat for each in comparison.analyses if each.caveat), "")
