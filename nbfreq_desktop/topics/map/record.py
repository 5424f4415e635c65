"""The figures of a Map that a study file records."""

from contextlib import suppress

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.models.scoring import scores_of
from nbfreq_desktop.topics.map.results import inputs, structure


def map_saved_values(session: Session, progress: Progress) -> dict[str, float | None]:
    """As many as can be worked out. Shares are rounded, since solvers stop at a tolerance."""
    figures: dict[str, float | None] = {}
    with suppress(UserError):
        sizes = structure.groups(session, progress).sizes
        figures |= {"rows_mapped": len(inputs.items(session)), "groups_shown": len(sizes)}
        figures |= {f"size_of_group_{k}": int(size) for k, size in enumerate(sizes[:5], 1)}
        figures["odd_rows"] = structure.odd_rows(session, progress).count
        for k, share in enumerate(structure.projection(session, progress).explained[:2], 1):
            figures[f"share_of_component_{k}"] = round(float(share), 3)
        if inputs.choices(session).classify:
            scores = scores_of(inputs.cross_validation(session, progress))
            figures["balanced_accuracy"] = round(scores.balanced.value, 3)
            figures["plain_accuracy"] = round(scores.accuracy.value, 3)
    return figures
