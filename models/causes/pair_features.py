"""What the posts and the words say of a pair. These are shares and capped counts, so any store size suits them."""

import numpy as np

from saijiki.models.causes.cooccurrence import Place
from saijiki.models.causes.cues import CUES, DIMENSIONS, ROLES, Role
from saijiki.models.causes.evidence import Pairs
from saijiki.models.causes.tables import halves_key
from saijiki.models.causes.term_features import Terms
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.hashing import combine
from saijiki.models.online import Features, capped


def pair_features(pairs: Pairs, terms: Terms) -> Features:
    keys = pairs.evidence.terms.keys
    reverse = combine(keys[pairs.then], keys[pairs.first])
    numbers = _links(pairs, reverse, terms) | _cooccurrences(pairs, reverse) | _relation(pairs, terms)
    x, y = pairs.first, pairs.then
    words = {
        "heads": combine(terms.head_word[x], terms.head_word[y]),
        "topics": combine(terms.topic_word[x], terms.topic_word[y]),
        "kinds": combine(terms.clusters[x, 0], terms.clusters[y, 0]),
        "sorts": combine(terms.sort[x], terms.sort[y]),
        "cause with sort": combine(terms.topic_word[x], terms.sort[y]),
        "sort with effect": combine(terms.sort[x], terms.topic_word[y]),
        "cause with valence": combine(terms.topic_word[x], terms.valence[y] + 1),
        "valence with effect": combine(terms.valence[x] + 1, terms.topic_word[y]),
    }
    return Features.of(numbers, words)


def _links(pairs: Pairs, reverse: np.ndarray, terms: Terms) -> dict[str, np.ndarray]:
    """How the parse connected the two, and for how many authors."""
    links, linked = pairs.evidence.links, pairs.is_linked
    posts, voices, backward = links.posts[pairs.link], links.voices[pairs.link], links.voices[links.find(reverse)]
    shares = links.bits[pairs.link].T / np.maximum(posts, 1).astype(np.float32)
    again = np.maximum(voices - 1, 0)
    return {
        "linked": linked,
        "linked by two": voices > 1,
        "linked by several": capped(again),
        "linked by many": capped(again, 20),
        "linked by one author, or in copies": capped(posts - voices) / np.maximum(voices, 1),
        "linked by several cues": capped(np.maximum(np.count_nonzero(shares[: len(CUES)], 0) - 1, 0), 2),
        "linked in reverse": backward / (backward + voices + 1),
        "linked at a distance": np.log1p(links.gap[pairs.link] / np.float32(4)) * linked,
        "share of the cause's links": np.sqrt(voices / (terms.as_cause[pairs.first] + 3)),
        "share of the effect's links": np.sqrt(voices / (terms.as_effect[pairs.then] + 3)),
        "linked as a purpose": shares[-1],
        "an unwelcome purpose": shares[-1] * (terms.valence[pairs.then] < 0),
        **{f"linked by {cue}": share for cue, share in zip(CUES, shares, strict=False)},
    }


def _cooccurrences(pairs: Pairs, reverse: np.ndarray) -> dict[str, np.ndarray]:
    """How the two stood around the paper's cues."""
    counts, rows, cooccurs = pairs.evidence.cooccurrences, pairs.cooccurrence, pairs.cooccurs
    posts, voices, backward = counts.posts[rows], counts.voices[rows], counts.find(reverse)
    bits = counts.bits[rows].T
    shares = bits / np.maximum(posts, 1).astype(np.float32)
    halves = [counts.posts[counts.find(halves_key(keys))] for keys in (pairs.keys, reverse)]
    x, y = counts.mentioned[pairs.first], counts.mentioned[pairs.then]
    by_chance = x * y / max(pairs.evidence.documents.sum(), 1)
    connected, reversed_ = bits[Place.CONNECTED.column], counts.bits[backward, Place.CONNECTED.column]
    return {
        "together": cooccurs,
        "together for several": capped(np.maximum(voices - 1, 0)),
        "together for many": capped(np.maximum(voices - 1, 0), 20),
        "together at several cues": capped(np.maximum(np.count_nonzero(bits[:DIMENSIONS], 0) - 1, 0), 2),
        "together against chance": np.clip(np.log((voices + 0.5) / (by_chance + 0.5)), -2, 4) / 2 * cooccurs,
        "together at a distance": np.log1p(counts.gap[rows] / np.float32(4)) * cooccurs,
        "together in reverse": counts.voices[backward] / (counts.voices[backward] + voices + 1),
        "connected": capped(connected, 1),
        "connected in reverse": reversed_ / (reversed_ + connected + 1),
        "halves of a phrase": halves[0] / (halves[0] + posts + 1),
        "halves of a phrase, in reverse": halves[1] / (halves[1] + posts + 1),
        **{
            f"together at {role.name.lower()} cues": shares[:DIMENSIONS][ROLES[:DIMENSIONS] == role].sum(0)
            for role in Role
            if role != Role.OUTCOME
        },
        **{f"together, {place.name.lower()}": shares[place.column] for place in Place if place != Place.HALVES},
    }


def _relation(pairs: Pairs, terms: Terms) -> dict[str, np.ndarray]:
    """What the words themselves say about the two belonging together."""
    x, y, similarity = pairs.first, pairs.then, lexicon().similarity
    heads, topics = similarity(terms.head[x], terms.head[y]), similarity(terms.topic[x], terms.topic[y])
    words = terms.is_word[x] & terms.is_word[y]
    return {
        "same head": terms.head_word[x] == terms.head_word[y],
        "same topic": terms.topic_word[x] == terms.topic_word[y],
        "same first word": terms.lead_word[x] == terms.lead_word[y],
        "similar heads": 2 * heads * ~words,
        "similar topics": 2 * topics * ~words,
        "similar words": 4 * heads * words,
        "near-synonyms": 4 * np.maximum(heads - 0.55, 0) * words,
        "both happenings": terms.happens[x] & terms.happens[y],
        "valences agree": terms.valence[x] * terms.valence[y],
        "the cause's usual valence": 2 * terms.brings[x] * terms.valence[y],
        "the effect's usual valence": 2 * terms.valence[x] * terms.follows[y],
        "usual valences agree": 4 * terms.brings[x] * terms.follows[y],
    }
