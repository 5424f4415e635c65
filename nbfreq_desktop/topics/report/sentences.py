"""Puts the paragraphs of several analyses together: citations of figures, and Methods said once."""

import re
from collections.abc import Sequence

from nbfreq_desktop.charts.wording import listing
from nbfreq_desktop.wording import plural

#: The space between two sentences. A full stop after an initial or "et al" ends none.
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\bal\.)(?<!\bvs\.) (?=[A-Z“ζ]|n = )")
_ENDS_WITH_RESULTS = re.compile(r"(?:[=<>–%]|\d to )[^()]*\d[^()]*\)$")


def sentences_of(text: str) -> list[str]:
    return _BETWEEN_SENTENCES.split(text)


def with_citation(text: str, figures: Sequence[int], tables: Sequence[int]) -> str:
    """A paragraph whose first sentence ends by citing these, as in "(Figure 1; Tables 1 and 2)"."""
    cited = "; ".join(
        f"{plural(noun, len(numbers))} {listing([str(each) for each in numbers])}"
        for noun, numbers in (("Figure", figures), ("Table", tables))
        if numbers
    )
    first, *rest = sentences_of(text)
    first = first.removesuffix(".")
    # A bracket of results takes the citation in; one that holds a unit is left as it is.
    has_results = first.endswith(")") and _ENDS_WITH_RESULTS.search(first)
    first = f"{first[:-1]}; {cited})." if has_results else f"{first} ({cited})."
    return " ".join([first, *rest])


def said_once(paragraphs: Sequence[tuple[str, str]]) -> list[str]:
    """Paragraphs of methods in which no sentence is repeated.

    Each is given with the name of its analysis. Sentences that hold for only some of the analyses
    stand apart, after the names of those.
    """
    names = list(dict.fromkeys(name for name, _ in paragraphs))
    holds_for: dict[str, dict[str, None]] = {}
    for name, text in paragraphs:
        for sentence in sentences_of(text):
            holds_for.setdefault(sentence, {})[name] = None
    written = []
    for _, text in paragraphs:
        by_analyses: dict[tuple[str, ...], list[str]] = {}
        for sentence in sentences_of(text):
            if own := holds_for.pop(sentence, None):
                by_analyses.setdefault(tuple(own), []).append(sentence)
        for own_names, sentences in sorted(by_analyses.items(), key=lambda each: -len(each[0])):
            says_which = len(own_names) == len(names) or all(n in sentences[0] for n in own_names)
            written.append(
                " ".join(sentences if says_which else [f"{listing(own_names)}:", *sentences])
            )
    return written
