"""Where a study's items lie, their groups and the odd ones. Each step is cached."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine import Groups, find_groups
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.models import embedding, geometry, oddness
from nbfreq_desktop.topics.map.models.geometry import space_of
from nbfreq_desktop.topics.map.models.profiles import Profile, group_profiles
from nbfreq_desktop.topics.map.models.projection import Projection, project
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.threads import one_thread
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.words import BagOfWords


def map_features(session: Session, progress: Progress = silent) -> geometry.MapFeatures:
    """The vectors, adjusted for the map."""
    vectors, choices = inputs.vectors(session, progress), inputs.choices(session)

    def make() -> geometry.MapFeatures:
        return geometry.map_features(inputs.items(session), vectors, choices, session.setup.periods)

    key = vectors, choices.ratios, choices.categories, session.setup.periods
    return session.cache.get("mapped", key, make, progress)


def projection(session: Session, progress: Progress = silent) -> Projection:
    """The principal components of the features that make the layout."""
    features, remaining = map_features(session, part(progress, 0, 0.6)), part(progress, 0.6, 1)
    return session.cache.get(
        "projection",
        features,
        lambda: project(features.submatrix(features.layout_features), remaining),
        remaining,
    )


def space(session: Session, progress: Progress = silent) -> geometry.SearchSpace:
    """The space in which groups are sought."""
    features, remaining = map_features(session, part(progress, 0, 0.5)), part(progress, 0.5, 1)
    items = inputs.items(session)
    return session.cache.get(
        "space",
        features,
        lambda: space_of(items, features, features.layout_features, remaining),
        remaining,
    )


def odd_space(session: Session, progress: Progress = silent) -> geometry.SearchSpace:
    """The space in which odd rows are sought.

    A rare combination of categories is seldom an error, so with two or more measurements only those
    are used.
    """
    items, features = inputs.items(session), map_features(session)
    content = items.content
    layout_count = len(features.layout_features)
    if not (isinstance(content, Records) and 2 <= len(content.measured) < layout_count):
        return space(session, progress)
    return session.cache.get(
        "odd space", features, lambda: space_of(items, features, content.measured, progress)
    )


def found_groups(session: Session, progress: Progress = silent) -> Groups:
    """The groups that the data support, whatever number the user has asked for."""
    search_space, remaining = space(session, part(progress, 0, 0.5)), part(progress, 0.5, 1)

    def make() -> Groups:
        with one_thread():
            points = np.where(search_space.placed[:, None], search_space.points, np.nan)
            return find_groups(points, progress=remaining)

    found = session.cache.get("found groups", search_space, make, remaining)
    if inputs.choices(session).sums_up or found.found == found.apparent:
        return found
    return session.cache.get(
        "apparent groups", found, lambda: replace(found.at(found.apparent), found=found.apparent)
    )


def best_groups(session: Session, progress: Progress = silent) -> Groups:
    """The groups that are shown unless the user asks for another number."""
    found = found_groups(session, progress)
    with one_thread():
        return found.summary if inputs.choices(session).sums_up else found


def groups(session: Session, progress: Progress = silent) -> Groups:
    """The groups on display: as many as the user has asked for, or else the best."""
    found, choices = found_groups(session, progress), inputs.choices(session)
    if (wanted := choices.groups) is None:
        return best_groups(session, progress)
    make = found.cut if found.is_cut and choices.sums_up else found.at
    key = found, wanted, choices.sums_up
    return session.cache.get("chosen groups", key, lambda: make(wanted), progress)


def profiles(session: Session, progress: Progress = silent) -> list[Profile]:
    chosen = groups(session, progress)
    features, search_space = map_features(session), space(session)
    return session.cache.get(
        "profiles", chosen, lambda: group_profiles(chosen.labels, features, search_space)
    )


def odd_rows(session: Session, progress: Progress = silent) -> oddness.Oddness:
    """Each item's oddness. It uses `found_groups`, so that the slider does not change it."""
    found, remaining = found_groups(session, part(progress, 0, 0.7)), part(progress, 0.7, 1)
    content = inputs.items(session).content

    def make() -> oddness.Oddness:
        if isinstance(content, BagOfWords):
            return oddness.text_oddness(content)
        return oddness.oddness(odd_space(session), found.labels, remaining)

    return session.cache.get("odd rows", found, make, remaining)


def tsne(session: Session, progress: Progress = silent) -> np.ndarray:
    search_space, seed = space(session, part(progress, 0, 0.1)), inputs.choices(session).seed
    remaining = part(progress, 0.1, 1)
    return session.cache.get(
        "t-SNE",
        (search_space, seed),
        lambda: embedding.tsne(search_space.points, seed, remaining),
        remaining,
    )
