"""Units of measurement, as a column's name or a header's cell gives them."""

import re

from nbfreq_desktop.tables.vocabulary import name_words

#: Units that are recognised at the end of a name, whatever their case.
_UNIT = (
    "nm|um|µm|mm|cm|m|km|ft|mg|ug|µg|g|kg|lb|lbs|oz|ml|ms|s|sec|hr|hrs|hours|days|years|yrs|"
    "ha|m2|km2|kwh|mwh|kw|mph|kmh|ppm|ppb|pct|%|°c|°f|usd|eur|gbp|mmhg|bpm|kcal"
)
_BRACKETED_UNIT = re.compile(rf"(?i).+?[(\[]({_UNIT})[)\]]")
_SUFFIXED_UNIT = re.compile(rf"(?i)(.+)[ _.]({_UNIT})")
#: A cell that stands alone under a name can be more: "in" or "min" would be ambiguous in a name.
_UNIT_CELL = re.compile(
    rf"{_UNIT}|[(\[].*[)\]]|.{{0,8}}[%°‰µμ$€£²³].{{0,8}}|[A-Za-z]{{1,5}}\d?/[A-Za-z0-9 ]{{1,8}}|"
    r"[kcmnu]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|mol)[23]?|h|min|t|[KCF]|hPa|mbar|bar|ppt|Torr|atm|psi|"
    r"cc|rpm|kWh|MWh|mmHg|dB|NTU|deg ?[CF]?|USD|EUR|GBP|in|yr|mo|"
    r"(?i:years|months|weeks|days|hours|minutes|seconds|percent|units?|met(?:er|re)s|tonnes)"
)
#: Anything short in brackets, a few small letters, or a ratio such as mg/L.
_DESCRIBED_UNIT = re.compile(r"[(\[](.{1,14})[)\]]|([a-zµμ]{1,4}|[^\s\d]{0,6}[/%°‰]\S{0,7})")


def unit_in_name(name: str) -> str:
    """The unit that ends a name, as in "body_mass_g" and "Length (mm)", or ""."""
    if match := _BRACKETED_UNIT.fullmatch(name):
        return match[1]
    if not (match := _SUFFIXED_UNIT.fullmatch(name)):
        return ""
    stem, unit = match.groups()
    # "price_per_kg" is not in kg, nor "speed_m_s" in s; the M of "height_M" may well be males.
    is_denominator = re.fullmatch(f"(?:.* )?(?:per|{_UNIT})", name_words(stem)) or "/" in stem
    is_initial = len(unit) == 1 and unit.isupper()
    return "" if is_denominator or is_initial else unit


def unit_in_description(description: str) -> str:
    """The unit that a header gives under a column's name, or ""."""
    match = _DESCRIBED_UNIT.fullmatch(description.partition(";")[0].strip())
    return "" if match is None else match[match.lastindex or 0]


def is_unit(cell: str) -> bool:
    """Whether a cell of a header holds a unit and nothing else."""
    return bool(_UNIT_CELL.fullmatch(cell))
