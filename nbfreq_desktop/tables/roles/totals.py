"""Rows that sum up other rows, as "World" does among countries."""

import re

from nbfreq_desktop.tables.model.column import Column

_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?total(?:e|s|t)? ?(?:[,:(].*)?|.*[,:(-] ?total\)?|all|overall|world|global|"
    r"all (?:countries|states|regions|areas|ages|sites|groups|persons)|(?:ins)?gesamt|summe|"
    r"ensemble|monde|mundo|welt|nation(?:al|wide)|statewide",
    re.IGNORECASE,
)
#: How the World Bank, the UN and Eurostat name their sets of countries.
_COUNTRIES = re.compile(
    r"(?:(?:sub-saharan|north(?:ern)?|south(?:ern|-eastern)?|east(?:ern)?|west(?:ern)?|central|"
    r"middle|latin) )?(?:africa|america|asia|europe)s?(?: (?:&|and|eastern|western|\().*)?|"
    r"oceania|middle east.*|arab world|euro(?:pean union| ?area|zone).*|eu[- ]?\d\d.*|oecd.*|"
    r"g(?:7|20)|(?:ida|ibrd) .*|.*\b(?:income|dividend|small states|countries|fragile)\b.*",
    re.IGNORECASE,
)
_MOST_NAMES, _CONTINENTS = 20_000, 7
#: Among fewer names, a continent is a row like any other.
_LEAST_COUNTRIES = 25


def totals_among(names: Column) -> list[str]:
    """The names that stand for several of the others."""
    if names.kind != "text":
        return []
    distinct = list(dict.fromkeys(names.texts(slice(10 * _MOST_NAMES))))
    distinct = [name for name in distinct[:_MOST_NAMES] if 0 < len(name) < 80]
    totals = [name for name in distinct if _TOTAL.fullmatch(name)]
    sets = [name for name in distinct if _COUNTRIES.fullmatch(name) and name != "South Africa"]
    if len(distinct) >= _LEAST_COUNTRIES and (totals or len(sets) > _CONTINENTS):
        totals = list(dict.fromkeys(totals + sets))
    return totals if 2 * len(totals) < len(distinct) > 3 else []
