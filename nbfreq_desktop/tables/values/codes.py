"""Numbers such as -999 that stand for "no value"."""

import re
from collections.abc import Iterable

import numpy as np

from nbfreq_desktop.tables.model.column import Floats

#: Known as codes, so that one is enough: 99, -99.99, 888, 998, and the fill values of programs.
_CLASSIC = re.compile(
    r"-?(?:99+(?:\.9+)?|9+[78]|([78])\1{2,5}|999\.25|1e\+[23]0|(?:9\.9692|3\.40282|9\.9e).*\+3\d)|"
    r"-(?:9(?:\.9+)?|77|88|3276[78])"
)
#: Merely made up, as 9900, 7999, 5555 and the ends of binary counters are.
_MADE_UP = re.compile(r"-?(?:99\d+|[5-9]999|\d+9999|(\d)\1\1+|32767|65535|214748364[78])")
#: What a number that is no classic code must show, since doses and prices repeat far out too.
#: The key is (looks made up, is the only negative number). The value is its least distance from
#: the other values, in multiples of their range, and how many of those must be distinct.
_EVIDENCE = {
    (True, True): (0, 3),
    (True, False): (4, 3),
    (False, True): (2, 10),
    (False, False): (100, 20),
}
#: No positive code is smaller than this.
_SMALLEST_CODE = 97
#: So many of the lowest and of the highest distinct values are candidates.
_CANDIDATES = 4
_SAMPLE = 5_000


def guess_missing_codes(values: Floats) -> tuple[float, ...]:
    """The extreme values that lie far from the rest, and look like codes or repeat."""
    if (
        np.fmin.reduce(values, initial=0) > -9
        and np.fmax.reduce(values, initial=0) < _SMALLEST_CODE
    ):
        return ()
    if len(values) > 2 * _SAMPLE:  # A sample will do for all but the tails.
        sample = values[:: len(values) // _SAMPLE]
        if len(inner := np.unique(sample[np.isfinite(sample)])) > 2 * _CANDIDATES:
            tails = values[(values <= inner[_CANDIDATES]) | (values >= inner[-1 - _CANDIDATES])]
            values = np.append(inner[_CANDIDATES + 1 : -1 - _CANDIDATES], tails)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    indices = range(len(distinct))
    outer = {at: f"{distinct[at]:.12g}" for at in (*indices[:_CANDIDATES], *indices[-_CANDIDATES:])}
    classic = {at for at, text in outer.items() if _CLASSIC.fullmatch(text)}
    code_like = classic | {at for at, text in outer.items() if _MADE_UP.fullmatch(text)}
    codes = []
    for at in sorted(
        code_like | {at for at in outer if counts[at] > 1 and abs(distinct[at]) >= _SMALLEST_CODE}
    ):
        code, count, others = float(distinct[at]), counts[at], np.delete(distinct, [at, *code_like])
        if not len(others):
            is_code = code <= -99 or code == 9999
        elif at in classic:
            is_code = _stands_apart(code, count > 2, others, counts.sum() - count)
        else:
            negative = code < 0 <= others[0]
            ranges, fewest_distinct = _EVIDENCE[at in code_like, negative]
            far = np.abs(others - code).min() > ranges * (others[-1] - others[0])
            remote = negative or (count > 1 and abs(code) > 2 * np.abs(others).max())
            is_code = far and remote and len(others) >= fewest_distinct
        codes += [code] if is_code else []
    return tuple(codes)


def codes_among(values: Floats, known: Iterable[float]) -> list[float]:
    """Those codes of other columns that lie further from these values than they from each other."""
    known = list(known)
    is_code = np.isin(values, known)
    others = values[np.isfinite(values) & ~is_code]
    found = np.unique(values[is_code]).tolist()
    if not len(others):
        return found
    low, high = others.min(), others.max()
    return [code for code in found if max(low - code, code - high) > max(high - low, abs(code) / 2)]


def _stands_apart(code: float, repeated: bool, others: Floats, rows: int) -> bool:
    """Whether a classic code, such as 99, is too far from the `others` to be a measurement."""
    # The only negative number among amounts, however widely they range.
    if code < 0 <= others[0] and (code <= -99 or repeated):
        return True
    # 99 and 99.9 are also everyday percentages, so they are codes only beside small numbers.
    if 0 < code < 100 and (len(others) < 2 if repeated else rows < 10 or (others % 1).any()):
        return False
    trimmed = (len(others) + 5) // 10
    low, high, gap = others[trimmed], others[-1 - trimmed], np.abs(others - code).min()
    far = gap > 0.4 * abs(code) and gap > (1 if repeated else 3) * (high - low)
    return bool(far and (code > high if code > 0 else code < low))
