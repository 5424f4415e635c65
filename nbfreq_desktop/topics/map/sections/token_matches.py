"""The Tokens view: each token, and where it matches best."""

import numpy as np

from nbfreq_desktop.charts.model import Chart, Layer, Line, ResultTable, Section, Span
from nbfreq_desktop.charts.wording import count, number, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import centring_note, count_of_items, names_of
from nbfreq_desktop.topics.map.plots.signals import MOST_SHOWN, signal_chart
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.building import uses_tokens
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.tokens import Matches
from nbfreq_desktop.topics.recipe import Recipe

RESONANCE_TIP = (
    "A token is a short snippet. Its resonance is the highest cosine between it and any window of "
    "its size: 1 for the same shape at any strength, 0 for no likeness, −1 for its opposite."
)


def signals_of(session: Session, progress: Progress = silent) -> Signals:
    content = inputs.items(session, progress).content
    if not isinstance(content, Signals):
        raise UserError("Tokens are for series and images; choose one of those kinds of row.")
    return content


def has_tokens(session: Session, progress: Progress = silent) -> bool:
    """Whether the vectors are made from tokens, and there is at least one."""
    choices = inputs.choices(session)
    wanted = bool(choices.picked or choices.learned)
    return wanted and uses_tokens(inputs.items(session, progress), choices)


def _matches(session: Session, progress: Progress) -> Matches:
    if (matches := inputs.vectors(session, progress).matches) is None:
        raise UserError("No tokens are in use; pick one or have some learned.")
    return matches


def _match_outline(
    signals: Signals, matches: Matches, item: int, token: int, name: str = ""
) -> Layer:
    """A mark on the window of one item where a token matches best."""
    top, left = int(matches.top[item, token]), int(matches.left[item, token])
    height, width = matches.tokens[token].shape
    if not signals.are_images:
        return Span(left + 0.5, left + width + 0.5, "second", name, 0.3)
    x, y = left + width * np.array([0, 1, 1, 0, 0]), top + height * np.array([0, 0, 1, 1, 0])
    return Line(x.astype(float), -y.astype(float), "outlier", name, weight=1.6)


def one_signal(session: Session, item: int, token: int, progress: Progress) -> Chart:
    """A series or image, with the window where one token matches it best."""
    signals, items = signals_of(session, progress), inputs.items(session)
    item = min(item, len(items) - 1)
    overlays: list[Layer] = []
    if has_tokens(session):
        matches = _matches(session, progress)
        token = min(token, len(matches.tokens) - 1)
        if np.isfinite(resonance := matches.resonance[item, token]):
            name = f"Best match of token {token + 1}: resonance {number(resonance, 3)}"
            overlays.append(_match_outline(signals, matches, item, token, name))
    name, label = shorten(names_of(session, items.rows[[item]])[0], 60), items.class_of(item)
    title = name if label in name else f"{name} ({shorten(label)})"
    return signal_chart(signals, signals.arrays[item], overlays, title, signals.colours(item))


def _best_items(matches: Matches) -> np.ndarray:
    """For each token, the index of the item with the highest resonance."""
    return np.nan_to_num(matches.resonance, nan=-2).argmax(axis=0)


def _token_charts(session: Session, progress: Progress) -> list[Chart]:
    matches, signals = _matches(session, progress), signals_of(session)
    return [
        signal_chart(signals, token, [], f"Token {index + 1}")
        for index, token in enumerate(matches.tokens[:MOST_SHOWN])
    ]


def _best_matches(session: Session, progress: Progress) -> list[Chart]:
    matches, signals = _matches(session, progress), signals_of(session)
    best = _best_items(matches)[:MOST_SHOWN]
    names, charts = names_of(session, inputs.items(session).rows[best]), []
    for token, (item, name) in enumerate(zip(best.tolist(), names, strict=True)):
        found = np.isfinite(matches.resonance[item, token])
        overlays = [_match_outline(signals, matches, item, token, "Best match")] if found else []
        title = f"Token {token + 1}: {shorten(name, 20)}"
        charts.append(
            signal_chart(signals, signals.arrays[item], overlays, title, signals.colours(item))
        )
    return charts


TOKENS = Recipe("tokens", "The tokens", _token_charts, shared=True, of="table")
MATCHES = Recipe(
    "token-matches", "Where each token matches best", _best_matches, shared=True, of="table"
)


def _tokens_table(session: Session, matches: Matches) -> ResultTable:
    items, picked = inputs.items(session), len(inputs.choices(session).picked)
    best, token_indices = _best_items(matches), np.arange(len(matches.tokens))
    columns = {
        "Token": token_indices + 1,
        "Origin": ["picked" if token < picked else "learned" for token in token_indices],
        "Best match": names_of(session, items.rows[best]),
        "Resonance": matches.resonance[best, token_indices].round(3),
    }
    if not signals_of(session).are_images:
        columns["From step"] = matches.left[best, token_indices] + 1
        columns["Steps"] = [token.shape[1] for token in matches.tokens]
    known = np.isfinite(matches.resonance)
    for label in np.unique(items.labels[items.labels >= 0]):
        in_class = items.labels == label
        sums, counts = np.nansum(matches.resonance[in_class], axis=0), known[in_class].sum(axis=0)
        means = sums / np.where(counts, counts, np.nan)
        columns[f"Mean in {items.classes[label]}"] = means.round(3)
    return ResultTable("tokens", "Resonance of each token", columns, {"Resonance": RESONANCE_TIP})


def section(session: Session, progress: Progress) -> Section:
    matches, sentences = _matches(session, progress), [RESONANCE_TIP, centring_note(session)]
    if len(matches.tokens) > MOST_SHOWN:
        sentences.append(
            f"The first {MOST_SHOWN} of {count(len(matches.tokens), 'token')} are drawn."
        )
    item_count = count_of_items(session, len(matches.resonance))
    answer = f"{count(len(matches.tokens), 'token')}, matched against {item_count}."
    figures = [recipe.build(session, progress) for recipe in (TOKENS, MATCHES)]
    return Section(
        "Tokens",
        answer,
        " ".join(filter(None, sentences)),
        figures=figures,
        tables=[_tokens_table(session, matches)],
    )
