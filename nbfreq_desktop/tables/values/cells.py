"""What one cell's text says: a number in any usual spelling, a limit, a missing mark, or none."""

import re
from enum import IntEnum
from functools import lru_cache
from math import isinf, nan
from typing import NamedTuple

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.units import is_unit


class Spelling(IntEnum):
    """What a number's spelling shows about the decimal mark."""

    NONE = 0
    POINT = 1  # 1.5
    COMMA = 2  # 1,5
    GROUPED_POINT = 3  # 1,234.5 and 1,234,567
    GROUPED_COMMA = 4  # 1.234,5 and 1.234.567
    DOUBTFUL_POINT = 5  # 1.234
    DOUBTFUL_COMMA = 6  # 1,234


class Cell(NamedTuple):
    """What a text says. For 1,234 and 1.234, `value` takes the mark as the decimal mark."""

    state: State
    value: float = nan
    spelling: Spelling = Spelling.NONE
    unit: str = ""


NUMERIC = frozenset({State.VALUE, State.FLAGGED, State.BELOW, State.ABOVE, State.INFINITE})
#: What the fast parser reads as a number, by the decimal mark.
PLAIN_NUMBER = {
    mark: re.compile(rf" *[-+]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)? *", re.ASCII)
    for mark in ".,"
}
MULTIPLIER = re.compile(r"(?:k|K|M|B|T|[bm]i?[no]|mln|Mio|Mrd|thousand|[mb]illion)\.?")

_MARK = re.compile(
    r"[-.:*?/_…·•#]+|:\s?[a-z@]{1,3}|#[A-ZÄÖÜ/0_¡¿ ]{2,14}[!?]?|#N/A N/A|Err:\d+|\.[a-z]|\(?[xX]\)|"
    r"(?i:[(\[<]?(?:n/?a|n\.a\.?|-?nan|nat|null|none|nil|missing|no data|not available|"
    r"not applicable|unknown|k\.a\.|\\n)[)\]>]?)|\([DSZN]\)|\[[a-z]\]|-?1\.#(?:IND|QNAN)0*"
)
_UNDETECTED = re.compile(
    r"(?i)<\s?[a-z.]{2,5}|n\.?d\.?|b\.?d\.?l?\.?|blo?[dq]|lo[dq]|not detected|non-?detect(?:ed)?|"
    r"undetected|below (?:lo[dq]|detection(?: limit)?)"
)
_INFINITE = re.compile(r"(?i)([-+]?)(?:inf|infinity|∞)")
_PLAIN = re.compile(r"[-+]?\d+(?:\.(?:\d\d?|\d{4,}))?")
CURRENCY = r"(?:US|[ACRS]|NZ|HK)?[$£€¥₹₩₽₺₪₫₦฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|kr\.?|Rs\.?"
_NUMBER = re.compile(
    rf"""(?P<limit>[<>]=?|[≤≥])?\ ?
    (?P<before>[-+(]?\ ?(?:(?P<currency>{CURRENCY})\ ?[-+(]?\ ?)?)
    (?P<digits>[.,]?\d(?:[\d.,'\ ]*\d)?\.?)
    (?:(?:[eE]|[dD](?=[-+])|\ ?[x×*·]\ ?10\^)(?P<power>[-+]?\d{{1,4}}))?
    (?P<after>.*)""",
    re.VERBOSE | re.DOTALL,
)
_POWER = re.compile(r"(?<![\d.,])10(?:\^|(?=[⁻⁺]?[⁰¹²³⁴-⁹]+$))(.+)")
_RAISED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
#: 1st, 2e, 3.º and "4. Divorced" name a place or a class.
_ORDINAL = re.compile(r"(?i)\d+(?: ?(?:st|nd|rd|th)|e|er|re|ère|[eè]me|[td]e|\.?[ºª]|\. [^\W\d].*)")
_FLAG = re.compile(
    r"[*†‡§#¹²³⁰-⁹ᵃ-ᵛ⁾⁽]+|\(\w{1,3}\)|\[\w{1,3}\]|\([\d.,]+\)|(?:±|\+/-) ?[\d.,]+|"
    r"(?!(?:in|ns|us|sec|ppb|psi|bn|bp|pcs)$)[a-fiprsunz]{1,3}|[EJPR]"
)
_UNIT = re.compile(rf"{CURRENCY}|[%‰]|(?![A-Z]\d\d)(?:°|[^\W\d_])[\w°/.^·-]{{0,11}}")
_WHOLE = r"(?:\d*|[1-9]\d{{0,2}}(?P<group>[{0} '])(?:\d\d,)*\d{{3}}(?:(?P=group)\d{{3}})*)"
_WITH_POINT = re.compile(_WHOLE.format(",") + r"(?:\.\d*)?")
_WITH_COMMA = re.compile(_WHOLE.format(".") + r"(?:,\d+)?")
_SAME = str.maketrans(
    dict.fromkeys("−–—‐‑‒－", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u2007\u3000", " ")
    | dict.fromkeys("’‘´ʼ٬", "'")
    | dict(zip("．，＋＜＞％٫０", ".,+<>%.0", strict=True))
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
)
_UNGROUP_POINT = str.maketrans("", "", ", '")
_UNGROUP_COMMA = str.maketrans(",", ".", ". '")
_LONGEST = 400
_EMPTY, _MISSING, _TEXT = Cell(State.EMPTY), Cell(State.MARK), Cell(State.UNREADABLE)


@lru_cache(4096)  # Sampled cells are asked about several times, and labels repeat.
def read_cell(text: str) -> Cell:
    """Reads one cell's text, which must have no outer spaces."""
    if not text:
        return _EMPTY
    if len(text) > _LONGEST:
        return _TEXT
    if _PLAIN.fullmatch(text):
        value = float(text)
        state = State.INFINITE if isinf(value) else State.VALUE
        return Cell(state, value, Spelling.POINT if "." in text else Spelling.NONE)
    if not text.isascii():
        text = text.translate(_SAME).strip()
    if _ORDINAL.fullmatch(text):
        return _TEXT
    if "10" in text and (power := _POWER.search(text)):
        factor = text[: power.start()]
        factor += "" if factor.rstrip().endswith(tuple("x×*·")) else "1×"
        text = f"{factor}10^{power[1].translate(_RAISED)}"
    # A leading apostrophe is how a spreadsheet marks a number as text.
    if (match := _NUMBER.match(text.removeprefix("'"))) and (cell := _number(match)):
        return cell
    # Sodium and neodymium head the columns of laboratory tables.
    if text in ("Na", "Nd"):
        return _TEXT
    if _MARK.fullmatch(text) or text.strip("$€£ ") == "-":
        return _MISSING
    if _UNDETECTED.fullmatch(text):
        return Cell(State.UNDETECTED)
    if match := _INFINITE.fullmatch(text):
        return Cell(State.INFINITE, float(f"{match[1]}inf"))
    return _TEXT


def _number(match: re.Match[str]) -> Cell | None:
    digits, spelling = _digits(match["digits"], scaled=bool(match["power"]))
    if not digits:
        return None
    value = float(f"{digits}e{match['power'] or 0}")
    before, after = match["before"], match["after"].strip()
    if "(" in before:
        if ")" not in after:
            return None
        after, value = after.replace(")", "", 1).strip(), -abs(value)
    elif "-" in before:
        value = -value
    elif after == "-":
        after, value = "", -value
    state, unit = State.VALUE, match["currency"] or ""
    # Letters joined to a whole number, as in 3d, are a unit or part of a code, but no flag.
    joined = match["digits"].isdecimal() and match["after"].isalpha()
    if after == "U":  # A laboratory's qualifier: not detected at this limit.
        state = State.BELOW
    elif after == "+":
        state = State.ABOVE
    elif _FLAG.fullmatch(after) and not joined:
        state = State.FLAGGED
    elif (
        joined and re.fullmatch("[A-Z]", after) and not (is_unit(after) or MULTIPLIER.match(after))
    ):
        return None  # 16S and 3D are names.
    elif _UNIT.fullmatch(after):
        unit = after
    elif after:
        return None
    if match["limit"]:
        state = State.BELOW if match["limit"][0] in "<≤" else State.ABOVE
    return Cell(State.INFINITE if isinf(value) else state, value, spelling, unit)


def _digits(text: str, scaled: bool) -> tuple[str, Spelling]:
    """The digits as Python reads them, or "" where the marks make no number."""
    point, comma = _WITH_POINT.fullmatch(text), _WITH_COMMA.fullmatch(text)
    if point and comma and text.count(",") < 2:
        if "." in text:
            return text, Spelling.POINT if scaled else Spelling.DOUBTFUL_POINT
        if "," in text:
            return text.replace(",", "."), Spelling.COMMA if scaled else Spelling.DOUBTFUL_COMMA
        return text.translate(_UNGROUP_POINT), Spelling.NONE
    if point:
        # "3." is also how German writes "third".
        plain = Spelling.NONE if text.endswith(".") else Spelling.POINT
        return text.translate(_UNGROUP_POINT), Spelling.GROUPED_POINT if "," in text else plain
    if comma and text.count(",") < 2:
        return text.translate(
            _UNGROUP_COMMA
        ), Spelling.GROUPED_COMMA if "." in text else Spelling.COMMA
    return "", Spelling.NONE


def is_number(text: str) -> bool:
    return read_cell(text).state in NUMERIC
