"""How a map was made, as a paragraph for the methods of a paper."""

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.engine.clustering.groups import MOST_DIMENSIONS
from nbfreq_desktop.engine.clustering.joining import MIN_VALLEY_STATISTIC
from nbfreq_desktop.engine.clustering.neighbours import LINKS_PER_ROW, MOST_SEARCHED
from nbfreq_desktop.engine.clustering.summary import MOST_PARTS
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map import description
from nbfreq_desktop.topics.map.models import embedding, oddness
from nbfreq_desktop.topics.map.models.folds import FOLDS
from nbfreq_desktop.topics.map.plots import axes
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.sections.groups import is_chosen, rand_index
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.words import BagOfWords


def _layout(session: Session, progress: Progress) -> str:
    axis_sources, choices = axes.plane(session, progress).axis_sources, inputs.choices(session)
    if axis_sources is None:
        return (
            f"The map is a t-SNE layout (van der Maaten and Hinton, 2008) of up to "
            f"{embedding.MOST_LAID_OUT:,} rows, with a perplexity of at most "
            f"{embedding.PERPLEXITY} and the seed {choices.seed}; any other rows were placed "
            "beside their nearest neighbours."
        )
    across, up = (f"principal component {k}" if isinstance(k, int) else k for k in axis_sources)
    return f"The map shows {up} against {across}."


def _groups(session: Session) -> list[str]:
    space, groups = structure.space(session), structure.groups(session)
    sentences = []
    if space.features is None or len(space.features) > MOST_DIMENSIONS:
        searched = min(space.points.shape[1], MOST_DIMENSIONS)
        sentences.append(f"The first {count(searched, 'principal component')} were searched.")
    sentences.append(
        f"Groups were found without a label. Each row was linked to up to {LINKS_PER_ROW} nearest "
        "neighbours, and the best-linked sets of rows were joined unless few links ran between "
        "them or, along the line that best told them apart, two normal peaks fitted better than "
        "one peak of flexible shape (likelihood-ratio statistic ≥ "
        f"{MIN_VALLEY_STATISTIC**2:.1f}, and more among many groups). Each group was then "
        "searched for such a valley along its main axes."
    )
    if space.placed.sum() > MOST_SEARCHED:
        sentences.append(
            f"A random {MOST_SEARCHED:,} rows were searched, and the others took the group "
            "of their nearest neighbours."
        )
    sentences.append(f"That gave {count(groups.found, 'group')}.")
    if groups.is_cut and groups.count > 1 and inputs.choices(session).sums_up:
        why = (
            "chosen by hand"
            if is_chosen(session)
            else f"the best of 2 to {MOST_PARTS} by silhouette"
        )
        sentences.append(
            f"For want of a gap, the rows were cut by k-means into {groups.count} parts ({why}), "
            "which are not evidence of distinct kinds."
        )
    elif is_chosen(session):
        sentences[-1] = f"{sentences[-1][:-1]}, and {groups.count} were chosen by hand."
    elif groups.wanted < groups.found:
        sentences.append(
            f"They were joined into {groups.count}, the finest level whose silhouette (Rousseeuw, "
            "1987) was near the best."
        )
    if (index := rand_index(session)) is not None:
        sentences.append(f"Their adjusted Rand index with the label was {index:.2f}.")
    return sentences


def _odd_rows(session: Session) -> str:
    measure = "its distance to the third nearest row"
    if isinstance(inputs.items(session).content, BagOfWords):
        measure = "the rarity of its words, allowing for their number,"
    elif structure.odd_space(session).whiten:
        measure = "its Mahalanobis distance to the third nearest row (pooled within groups)"
    return (
        f"A row was called odd if {measure} was at least {oddness.ODD_THRESHOLD:g} robust standard "
        "deviations above the median, up to a tenth of the rows."
    )


def _classifier(session: Session) -> list[str]:
    choices = inputs.choices(session)
    if not choices.classify or choices.label is None:
        return []
    model = {
        "logistic": "logistic regression (L2 penalty, C = 1)",
        "svm": "a linear support vector machine (squared hinge loss, C = 1, probabilities by "
        "temperature scaling)",
    }[choices.model]
    learned = (
        "Categories and scaling"
        if isinstance(inputs.items(session).content, Records)
        else "The features"
    )
    weighted = ", with classes weighted equally" if choices.balanced else ""
    together = description.kept_together(session)
    # With fewer subjects than folds, each is a fold.
    folds = min(FOLDS, inputs.design(session).subject_count or FOLDS)
    sentences = [
        f"“{choices.label}” was predicted by {model} in scikit-learn (Pedregosa et al., 2011)"
        f"{weighted}, and tested by stratified {folds}-fold cross-validation (seed {choices.seed})"
        f"{together and f', with {together} within one fold'}. {learned} were learned from the "
        "training rows alone. Intervals are 95%: Wilson’s for shares, combined by MOVER (Zou and "
        "Donner, 2008) for the balanced accuracy, and from DeLong’s variance for the AUC."
    ]
    if together:
        cause = "subjects" if inputs.design(session).is_clustered else "autocorrelation"
        sentences.append(
            f"They use the effective number of rows, given the {cause} (Korn and Graubard, 1998)."
        )
    return sentences


def paragraph(session: Session, progress: Progress) -> str:
    """The layout, the groups, the odd rows and any classifier, with their settings."""
    structure.groups(session, progress)
    sentences = [
        *description.in_words(session),
        description.set_aside(session),
        _layout(session, progress),
    ]
    sentences[0] = f"The map was made of {sentences[0]}"
    return " ".join(
        filter(None, [*sentences, *_groups(session), _odd_rows(session), *_classifier(session)])
    )
