"""A study's map: where its rows lie, their groups and the odd ones, each stage remembered."""

import numpy as np

from nbfreq_desktop.engine import Groups, find_groups
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.models import embedding, geometry, oddness
from nbfreq_desktop.topics.map.models import profiles as marks
from nbfreq_desktop.topics.map.models.geometry import space_of
from nbfreq_desktop.topics.map.models.projection import Projection, project
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.threads import one_thread
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.words import BagOfWords


def mapped(session: Session, progress: Progress = silent) -> geometry.Mapped:
    vectors, choices = inputs.vectors(session, progress), inputs.choices(session)

    def make() -> geometry.Mapped:
        return geometry.mapped(inputs.items(session), vectors, choices, session.setup.periods)

    key = vectors, choices.ratios, choices.categories, session.setup.periods
    return session.cache.get("mapped", key, make, progress)


def projection(session: Session, progress: Progress = silent) -> Projection:
    made, rest = mapped(session, part(progress, 0, 0.6)), part(progress, 0.6, 1)
    return session.cache.get("projection", made, lambda: project(made.of(made.placing), rest), rest)


def space(session: Session, progress: Progress = silent) -> geometry.Space:
    made, rest = mapped(session, part(progress, 0, 0.5)), part(progress, 0.5, 1)
    items = inputs.items(session)
    return session.cache.get("space", made, lambda: space_of(items, made, made.placing, rest), rest)


def odd_space(session: Session, progress: Progress = silent) -> geometry.Space:
    """A rare mix of categories is seldom a slip, so any two measurements are searched alone."""
    items, made = inputs.items(session), mapped(session)
    content = items.content
    if not isinstance(content, Records) or not 2 <= len(content.measured) < len(made.placing):
        return space(session, progress)
    return session.cache.get(
        "odd space", made, lambda: space_of(items, made, content.measured, progress)
    )


def found_groups(session: Session, progress: Progress = silent) -> Groups:
    """As many as the evidence supports."""
    within, rest = space(session, part(progress, 0, 0.5)), part(progress, 0.5, 1)

    def make() -> Groups:
        with one_thread():
            points = np.where(within.placed[:, None], within.points, np.nan)
            return find_groups(points, progress=rest)

    return session.cache.get("found groups", within, make, rest)


def groups(session: Session, progress: Progress = silent) -> Groups:
    """As many as the user has asked for."""
    found, wanted = found_groups(session, progress), inputs.choices(session).groups
    if wanted is None:
        return found
    return session.cache.get("chosen groups", (found, wanted), lambda: found.at(wanted), progress)


def profiles(session: Session, progress: Progress = silent) -> list[marks.Profile]:
    shown = groups(session, progress)
    made, within = mapped(session), space(session)
    return session.cache.get("profiles", shown, lambda: marks.profiles(shown.labels, made, within))


def odd_rows(session: Session, progress: Progress = silent) -> oddness.Oddness:
    """Within the groups that were found, so that the slider does not change who is odd."""
    found, rest = found_groups(session, part(progress, 0, 0.7)), part(progress, 0.7, 1)
    content = inputs.items(session).content

    def make() -> oddness.Oddness:
        if isinstance(content, BagOfWords):
            return oddness.text_oddness(content)
        return oddness.oddness(odd_space(session), found.labels, rest)

    return session.cache.get("odd rows", found, make, rest)


def tsne(session: Session, progress: Progress = silent) -> np.ndarray:
    within, seed = space(session, part(progress, 0, 0.1)), inputs.choices(session).seed
    rest = part(progress, 0.1, 1)
    return session.cache.get(
        "t-SNE", (within, seed), lambda: embedding.tsne(within.points, seed, rest), rest
    )
