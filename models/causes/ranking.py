"""From judged pairs to a list of causes."""

from collections.abc import Mapping

import numpy as np

from saijiki.models.causes import paper
from saijiki.models.causes.cues import CUES
from saijiki.models.causes.evidence import Pairs
from saijiki.models.causes.listing import LISTED, Entry, Judge, best_first
from saijiki.models.chains.ranking import split_ids
from saijiki.models.hashing import combine
from saijiki.models.seasons import format_month

# No model is surer than this, so the pairs at the top of a list are in order of their sources.
SUREST = 0.98


def rank_online(
    pairs: Pairs,
    probability: np.ndarray,
    shipped: Mapping[str, str],
    users: Mapping[str, str],
    floor: float,
    limit: int,
) -> list[Entry]:
    """The best pairs from the probability `floor`. A user's label outranks a shipped one, and that the model."""
    causal, other = _labelled(pairs, shipped)
    probability = np.minimum(probability, SUREST)
    probability = np.where(causal, np.maximum(probability, LISTED), np.where(other, 0, probability))
    yes, no = _labelled(pairs, users)
    probability = np.where(yes, 1, np.where(no, 0, probability)).round(4)
    kept = np.flatnonzero(probability >= floor)
    kept = kept[np.lexsort((pairs.keys[kept], -probability[kept]))][:limit]
    return _entries(pairs[kept], probability[kept], pairs.is_linked[kept], (causal | other | yes | no)[kept])


def rank_as_the_paper(pairs: Pairs, judge: Judge, labels: Mapping[str, str]) -> list[Entry]:
    """The pairs that pass the thresholds or the SVM, whatever their labels say."""
    vectors = pairs.vectors()
    score = paper.svm_margins(vectors) if judge.method == "svm" else paper.magnitude(vectors)
    kept = score > 0 if judge.method == "svm" else paper.passes(vectors, judge.cues, judge.magnitude)
    pairs = pairs[kept]
    return _entries(pairs, score[kept].round(4), np.zeros(len(pairs), bool), np.any(_labelled(pairs, labels), 0))


def _labelled(pairs: Pairs, labels: Mapping[str, str]) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs are labelled as causal, and which as not."""
    keys, causal = combine(*split_ids(list(labels))), np.array([label == "cause" for label in labels.values()], bool)
    return np.isin(pairs.keys, keys[causal]), np.isin(pairs.keys, keys[~causal])


def _entries(pairs: Pairs, score: np.ndarray, linked: np.ndarray, labelled: np.ndarray) -> list[Entry]:
    """The counts of a `linked` pair are those of its links, and otherwise those of its co-occurrences."""
    evidence, vectors = pairs.evidence, pairs.vectors()
    links, others = evidence.links, evidence.cooccurrences

    def either(linking: np.ndarray, cooccurring: np.ndarray) -> list:
        return np.where(linked, linking[pairs.link], cooccurring[pairs.cooccurrence]).tolist()

    cues = links.bits[pairs.link, : len(CUES)] * linked[:, np.newaxis]
    cues[~linked, : vectors.shape[1]] = others.bits[pairs.cooccurrence[~linked], : vectors.shape[1]]
    columns = {
        "id": pairs.ids(),
        "cause": evidence.texts(pairs.first),
        "effect": evidence.texts(pairs.then),
        "score": score.tolist(),
        "active_cues": paper.active_cues(vectors).tolist(),
        "magnitude": paper.magnitude(vectors).round(4).tolist(),
        "vector": _by_cue(vectors.round(4)),
        "cues": _by_cue(cues.astype(np.int64)),
        "posts": either(links.posts, others.posts),
        "sources": either(links.sources, others.sources),
        "labelled": labelled.tolist(),
        "linked": linked.tolist(),
        "lower_bounds": either(links.lower_bounds, others.lower_bounds),
        "first_month": list(map(format_month, either(links.span[0], others.span[0]))),
        "last_month": list(map(format_month, either(links.span[1], others.span[1]))),
    }
    return best_first(dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))


def _by_cue(table: np.ndarray) -> list[dict[str, float]]:
    """The cells of each row that are not 0, largest first."""
    rows, cues = np.nonzero(table)
    order = np.argsort(-table[rows, cues], kind="stable")
    named: list[dict[str, float]] = [{} for _ in range(len(table))]
    for row, cue, value in zip(*(part[order].tolist() for part in (rows, cues, table[rows, cues])), strict=True):
        named[row][CUES[cue]] = value
    return named
