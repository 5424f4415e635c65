"""The headline figures that a study file records, and what to say when they have moved."""

import logging
import math

from nbfreq_desktop import __version__
from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.storage.file import Opened, SavedValues
from nbfreq_desktop.topics.compare.record import comparison_saved_values
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.map.record import map_saved_values
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.shape.record import peak_values, record

_RECORDED = (
    *("n", "mean", "median", "zeta", "mode", "homogeneity"),
    *("pg", "diameter", "avg_path_length", "outliers", "peaks"),
)
#: The series that is shown in full; those of a comparison go by their names.
_SHOWN, _MAP = "", "The map"
# More series than a paper would tabulate, and few enough that a save does not wait for them.
_MOST_SERIES = 60
# Processors differ in the last digits, and no paper prints six.
_SAME_WITHIN = 1e-6


def _of(analysis: Analysis) -> dict[str, float | None]:
    found = record(analysis)
    return {key: found[key] for key in _RECORDED} | peak_values(found)


def figures_to_record(session: Session, progress: Progress = silent) -> SavedValues:
    """As many as can be worked out, since nothing may stand in the way of a save."""
    figures: SavedValues = {}
    try:
        if inputs.known_choices(session) is not None:
            figures[_MAP] = map_saved_values(session, progress)
        figures[_SHOWN] = _of(session.analysis(progress))
        if is_compared(session.study):
            members = compare(session, progress).all_series
            for member in members[:_MOST_SERIES]:
                progress(1.0)
                if member.analysis is not None:
                    figures[member.series.name] = _of(member.analysis)
            if len(members) <= _MOST_SERIES:
                figures |= comparison_saved_values(session, progress)
    except (UserError, AnalysisError):
        pass
    except Exception:
        logging.getLogger("nbfreq_desktop").exception("A study was saved without its figures")
    return figures


def _same(old: float | None, new: float | None) -> bool:
    if old is None or new is None or not math.isfinite(new):
        return old is None and (new is None or not math.isfinite(new))
    return math.isclose(old, new, rel_tol=_SAME_WITHIN)


def _line(series: str, key: str, old: float | None, new: float | None) -> str:
    apart = None if old is None or new is None else new - old
    name = TERMS[key].name if key in TERMS else key.replace("_", " ").capitalize()
    then, now = number(old, against=apart), number(new, against=apart)
    return f"{f'{series}: ' if series else ''}{name} was {then}, and is now {now}."


def moved_figures(opened: Opened, session: Session, progress: Progress = silent) -> list[str]:
    """A heading and a line for each figure that comes out otherwise now; empty if none does."""
    recorded = opened.context.figures
    if recorded is None:
        if opened.app == __version__:
            return []
        return [
            f"Version {opened.app} saved this study without its figures. Your data and settings "
            "are whole, but peaks and outliers are now worked out differently, so check any "
            "that you have published."
        ]
    if _MAP in recorded:
        inputs.choices(session)  # the guess, where the user had kept to it
    now = figures_to_record(session, progress)
    lines = [
        _line(series, key, old, new)
        for series, figures in recorded.items()
        for key, old in figures.items()
        if not _same(old, new := now.get(series, {}).get(key))
    ]
    heading = (
        f"Some figures differ from those that version {opened.app} saved with this study; "
        f"this is version {__version__}. Check any that you have published."
    )
    return [heading, *lines] if lines else []
