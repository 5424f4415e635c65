"""Text whose columns are set apart by spaces."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from statistics import median

from nbfreq_desktop.tables.formats.quoting import quote
from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import COMMENT
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.values.clocks import is_moment

#: A quoted text, a date with its time and "< 0.8" are each one word.
WORD = re.compile(
    r'"[^"]*"(?![^ \t])|\d+[-/.]\d+[-/.]\d+ \d\d?:\d\d[^ \t]*|[<>] [\d.][^ \t]*|[^ \t]+'
)
_GAP = re.compile(r" {2,}|\t")
#: The columns are found from about this many words.
_SAMPLED_WORDS = 1_500
#: In a table of more rows than this, no one row decides where the columns lie.
_FEW = 3
Span = tuple[int, int]


def is_value(word: str) -> bool:
    """A number, a date, a time or a missing mark."""
    return read_cell(word).state != State.UNREADABLE or is_moment(word)


def sections(lines: list[str]) -> Iterator[list[str]]:
    """Splits lines wherever words after an empty line may head a table with other columns."""
    cuts, rows = [0], 0
    for at, line in enumerate(lines):
        if any(map(is_value, line.split()[-2:])):
            rows += 1
        elif rows and line.strip() and not lines[at - 1].strip():
            cuts, rows = [*cuts, at], 0
    # Notes at the foot are no table.
    cuts = cuts if rows > 1 else cuts[:-1] or cuts
    return (lines[start:stop] for start, stop in pairwise([*cuts, len(lines)]))


class Alignment:
    """Cuts space-separated lines into cells, by counting words or by their positions."""

    def __init__(self, lines: list[str]) -> None:
        sample = _data_lines(lines)
        words = [WORD.findall(line) for line in sample]
        counts = Counter(
            map(len, words if len(set(map(len, words))) == 1 else map(_join_leading_words, words))
        )
        header = next((line for line in lines if line.strip()), "")
        even = "\t" in header and set(map(len, words)) == {len(WORD.findall(header))}
        self.spans = [] if even else _spans(sample, words)
        self.width = len(self.spans) or next(iter(counts.most_common(1)), (1,))[0]
        #: Whether each word of a row is a cell.
        self.regular = set(map(len, words)) == {self.width}
        #: Whether one space is all that stands between cells, which is quicker to parse.
        self.single = all(line == " ".join(line.split()) for line in sample)

    def tabbed(self, line: str) -> str:
        """The line with one tab between its cells."""
        cells = self._cells(line.expandtabs())
        return "\t".join(map(_requote, cells) if '"' in line else cells)

    def _cells(self, line: str) -> list[str]:
        width, spans = self.width, self.spans
        if comment := COMMENT.match(line):
            names = WORD.findall(line, comment.end())
            return [f"{comment[0]} {names[0]}", *names[1:]] if len(names) == width else [line]
        words = WORD.findall(line)
        if not words or (len(words) == width and (self.regular or not spans)):
            return words
        pieces, values = _GAP.split(line.strip()), sum(map(is_value, words))
        if len(words) == width and values in (0, width):
            return words
        if len(pieces) == width and not (spans and values):
            return pieces
        first_piece_is_long = len(pieces[0].split()) > width
        prose = (len(pieces) == 1 or first_piece_is_long) and not line.startswith(" ")
        if spans and not (prose and len(words) > 1 and not all(map(is_value, words[1:]))):
            return _by_position(line, spans)
        if len(joined := _join_leading_words(words)) == width:
            return joined
        if len(words) == width - 1 and not values:
            return words  # R leaves the column of row names without a name.
        return joined if values * 2 >= len(joined) else [line.strip()]


def _requote(cell: str) -> str:
    return quote(cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell)


def _data_lines(lines: list[str]) -> list[str]:
    """The longest run of lines that look like rows, without its first, which may be a header."""
    head = [line.expandtabs() for line in lines if line.strip() and not COMMENT.match(line)]
    most = max(_SAMPLED_WORDS // len(head[-1].split()), 4 * _FEW) if head else 0
    head = list(islice(head, 0, None, len(head) // most + 1)) if head else []
    values = [sum(map(is_value, WORD.findall(line))) for line in head]
    least = median([count for count in values if count] or [0]) / 2
    runs = groupby(zip(head, values, strict=True), key=lambda pair: pair[1] > least or not least)
    run = max(([line for line, _ in run] for rows, run in runs if rows), key=len, default=[])
    if sum("  " in line for line in run) * 2 > len(run):
        run = [line for line in run if "  " in line]  # Notes have single spaces.
    return run[1:] if len(run) > _FEW else run


def _spans(sample: list[str], words: list[list[str]]) -> list[Span]:
    """The ranges of characters that the columns occupy; none if the lines are not aligned."""
    if not any("  " in line for line in sample):
        return []
    indents = [len(line) - len(line.lstrip()) for line in sample]
    counts, most = Counter(indents), max(map(len, words))
    if len(counts) < len(sample):
        # A whole row that alone is indented has slipped.
        rows = zip(sample, indents, words, strict=True)
        sample = [line for line, indent, own in rows if counts[indent] > 1 or len(own) < most]
    spans: list[Span] = []
    for start, stop in sorted({word.span() for line in sample for word in WORD.finditer(line)}):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(stop, spans[-1][1])
        else:
            spans.append((start, stop))
    for line in sample:
        for cell in _by_position(line, spans):
            own = WORD.findall(cell) if " " in cell else []
            # Two numbers in one stretch, or a number pushed up against a label, are no column.
            if len(own) > 1 and is_value(own[-1]) and (is_value(own[0]) or "  " not in line):
                return []
    return spans


def _by_position(line: str, spans: list[Span]) -> list[str]:
    cells: list[list[str]] = [[] for _ in spans]
    for word in WORD.finditer(line):
        start, stop = word.span()
        after = bisect_right(spans, (start, start))
        near = range(max(after - 1, 0), min(after + 1, len(spans)))
        # Overlap turns negative with distance, so this also finds the nearest.
        best = max(near, key=lambda at: min(stop, spans[at][1]) - max(start, spans[at][0]))
        cells[best].append(word[0])
    return [" ".join(words) for words in cells]


def _join_leading_words(words: list[str]) -> list[str]:
    """Joins the words before the first value, so that "New York 8.3" has two cells."""
    length = next((at for at, word in enumerate(words) if is_value(word)), 0)
    return [" ".join(words[:length]), *words[length:]] if length > 1 else words
