"""Joins the events of one clause to those of the clause that its connective leads to."""

import numpy as np

from saijiki.models.hashing import text_key
from saijiki.models.japanese.events import Events
from saijiki.models.japanese.extraction import CUES, LINK
from saijiki.models.japanese.predicates import Predicates
from saijiki.models.japanese.stop_words import WRAPPING_NOUNS
from saijiki.models.japanese.tails import NO_CUE
from saijiki.models.japanese.tokens import Tokens, is_among, key_set
from saijiki.models.japanese.words import Flag

MAX_PASSED = 2  # eventless clauses that a link may pass over
MAX_EVENTS = 6  # linked for one verb, nearest first, which keeps links linear in the text
_CONTINUATIVE, _NEXT_SENTENCE = CUES.index("連用形"), CUES.index("次の文")
_TARI = text_key("たり")
_WRAPPING_NOUNS = key_set(WRAPPING_NOUNS)

Pairs = tuple[np.ndarray, np.ndarray]  # entries of Predicates: the earlier clauses and the later ones


def find_links(tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, events: Events) -> np.ndarray:
    counts = np.bincount(events.predicate, minlength=len(predicates.bunsetsu))
    cues, heads = predicates.tails["cue"], bunsetsu["head"][predicates.closing]
    sources = np.flatnonzero((counts > 0) & (cues != NO_CUE))
    governing = _governing(tokens, bunsetsu, predicates, counts, sources)
    following = _following(tokens, bunsetsu, predicates, heads, counts)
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
    firsts, thens, current = [sources[:0]], [sources[:0]], predicates.closing[sources]
    for _ in range(MAX_PASSED + 1):
        if not len(sources):
            break
        heads = bunsetsu["head"][current]
        targets = predicates.of_bunsetsu[heads]
        found = np.where((targets >= 0) & (counts[targets] > 0), targets, _wrapped(tokens, bunsetsu, predicates, heads))
        is_found = (found > sources) & (counts[found] > 0)
        firsts.append(sources[is_found])
        thens.append(found[is_found])
        ends_in_te = (heads >= 0) & (tokens.words["flags"][bunsetsu["last"][heads]] & Flag.TE > 0)
        goes_on = ~is_found & np.where(targets >= 0, predicates.tails["cue"][targets] == _CONTINUATIVE, ends_in_te)
        sources, current = sources[goes_on], heads[goes_on]
    return np.concatenate(firsts), np.concatenate(thens)


def _wrapped(tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, heads: np.ndarray) -> np.ndarray:
    """The clause that each head only completes, or -1: 傘を買う(ことにした), 傘を買う(予定だ), 傘を買いに(行った)."""
    is_wrapping = is_among(tokens.words["key"][bunsetsu["content"][[heads, heads - 1]]], _WRAPPING_NOUNS)
    outer = heads - (is_wrapping[1] & (bunsetsu["head"][heads - 1] == heads))
    inner = predicates.of_bunsetsu[outer - 1]
    is_complement = is_wrapping.any(axis=0) | ((predicates.of_bunsetsu[heads] >= 0) & ~predicates.is_relative[inner])
    is_wrapped = (heads > 0) & (bunsetsu["head"][outer - 1] == outer) & (predicates.tails["cue"][inner] == NO_CUE)
    return np.where(is_wrapped & is_complement, inner, -1)


def _following(
    tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, heads: np.ndarray, counts: np.ndarray
) -> Pairs:
    """The next clause, where both lead to one head: 雨が降ったので窓を閉めて寝た, …窓を閉めたり寝たりした."""
    cues = predicates.tails["cue"]
    clauses = np.flatnonzero((counts > 0) & ~predicates.is_relative)
    firsts, thens = clauses[:-1], clauses[1:]
    is_within = (cues[firsts] != NO_CUE) & (predicates.bunsetsu[thens] < heads[firsts])
    is_chained = (cues[thens] == _CONTINUATIVE) | ((cues[firsts] == _CONTINUATIVE) & (cues[thens] != NO_CUE))
    is_listed = tokens.words["key"][bunsetsu["last"][predicates.bunsetsu[thens]]] == _TARI
    kept = is_within & (is_chained | is_listed)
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
