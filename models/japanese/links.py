"""Joins the events of one clause to those of the clause that its connective leads to."""

import numpy as np

from saijiki.models.japanese.events import Events
from saijiki.models.japanese.extraction import CUES, LINK
from saijiki.models.japanese.predicates import Predicates
from saijiki.models.japanese.tails import NO_CUE
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import Flag

MAX_PASSED = 2  # eventless clauses that a link may pass over
MAX_EVENTS = 6  # linked for one verb, nearest first, which keeps links linear in the text
_CONTINUATIVE, _NEXT_SENTENCE = CUES.index("連用形"), CUES.index("次の文")

Pairs = tuple[np.ndarray, np.ndarray]  # entries of Predicates: the earlier clauses and the later ones


def find_links(tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, events: Events) -> np.ndarray:
    counts = np.bincount(events.predicate, minlength=len(predicates.bunsetsu))
    cues, heads = predicates.tails["cue"], bunsetsu["head"][predicates.closing]
    sources = np.flatnonzero((counts > 0) & (cues != NO_CUE))
    governing = _governing(tokens, bunsetsu, predicates, counts, sources)
    following = _following(predicates, heads, counts)
    size = max(len(counts), 1)
    within = np.unique(np.concatenate([first * size + then for first, then in (governing, following)]))
    across = _across_sentences(tokens, bunsetsu, predicates, counts)
    firsts, thens = np.concatenate([within // size, across[0]]), np.concatenate([within % size, across[1]])
    pair_cues = np.concatenate([cues[within // size], np.full(len(across[0]), _NEXT_SENTENCE)])
    return _join_events(events, counts, firsts, thens, pair_cues)


def _governing(
    tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, counts: np.ndarray, sources: np.ndarray
) -> Pairs:
    """The clause that each depends on, or the next one up if that has no events: 熱が出て(喉が痛くて)薬を飲んだ."""
    firsts, thens, current = [], [], predicates.closing[sources]
    for _ in range(MAX_PASSED + 1):
        heads = bunsetsu["head"][current]
        targets = predicates.of_bunsetsu[heads]
        is_found = (targets >= 0) & (counts[targets] > 0)
        firsts.append(sources[is_found])
        thens.append(targets[is_found])
        ends_in_te = (heads >= 0) & (tokens.words["flags"][bunsetsu["last"][heads]] & Flag.TE > 0)
        goes_on = ~is_found & np.where(targets >= 0, predicates.tails["cue"][targets] == _CONTINUATIVE, ends_in_te)
        sources, current = sources[goes_on], heads[goes_on]
    return np.concatenate(firsts), np.concatenate(thens)


def _following(predicates: Predicates, heads: np.ndarray, counts: np.ndarray) -> Pairs:
    """The next clause, where both lead to one head: 雨が降ったので窓を閉めて寝た, …窓を閉めようと思った."""
    cues = predicates.tails["cue"]
    clauses = np.flatnonzero((counts > 0) & ~predicates.is_relative)
    firsts, thens = clauses[:-1], clauses[1:]
    is_within = (cues[firsts] != NO_CUE) & (predicates.bunsetsu[thens] < heads[firsts])
    is_chained = (cues[thens] == _CONTINUATIVE) | ((cues[firsts] == _CONTINUATIVE) & (cues[thens] != NO_CUE))
    head = predicates.of_bunsetsu[heads[firsts]]
    is_reported = (
        (heads[thens] == heads[firsts]) & (head >= 0) & predicates.verbs["light"][head] & (cues[thens] == NO_CUE)
    )
    kept = is_within & (is_chained | is_reported)
    return firsts[kept], thens[kept]


def _across_sentences(tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, counts: np.ndarray) -> Pairs:
    clauses = np.flatnonzero((counts > 0) & ~predicates.is_relative)
    sentence = bunsetsu["sentence"][predicates.bunsetsu[clauses]]
    post = tokens.sentences.posts[sentence]
    kept = predicates.is_final[clauses[:-1]] & (np.diff(sentence) == 1) & (np.diff(post) == 0)
    return clauses[:-1][kept], clauses[1:][kept]


def _join_events(
    events: Events, counts: np.ndarray, firsts: np.ndarray, thens: np.ndarray, cues: np.ndarray
) -> np.ndarray:
    """Every event of each first clause with every event of its second."""
    by_clause = np.argsort(events.predicate, kind="stable")
    linked = np.minimum(counts, MAX_EVENTS)
    offsets = np.cumsum(counts) - linked
    sizes = linked[firsts] * linked[thens]
    pair = np.repeat(np.arange(len(sizes)), sizes)
    row, column = np.divmod(np.arange(len(pair)) - (np.cumsum(sizes) - sizes)[pair], linked[thens][pair])
    links = np.zeros(len(pair), LINK)
    links["first"], links["then"] = by_clause[offsets[firsts][pair] + row], by_clause[offsets[thens][pair] + column]
    links["cue"] = cues[pair]
    return links[np.lexsort((links["then"], links["first"]))]
