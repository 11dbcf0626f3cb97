"""How much a pair resembles the model-written chains that ship in data/known.npz.

A pair is never compared with itself, so these features carry over to pairs that nobody wrote down.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from saijiki.models.chains.lexicon import Meanings, cosine, lexicon
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Trait
from saijiki.models.online import capped
from saijiki.models.sorting import among, order_of

# An event as its key's low half, its rows of the word vectors, and its polarity.
GIST = np.dtype([("key", "<u4"), ("noun", "<u2"), ("verb", "<u2"), ("negated", "?")], align=True)
# Two events are as alike as their nouns, plus this much of their verbs, less this much if only one is negated.
VERB_WEIGHT, NEGATION_COST = 0.7, 0.5
SAME, NEARLY_SAME = 2 * (1 + VERB_WEIGHT), 1.25
# Nouns say most, so a pair is compared with the chains that have one of the nearest nouns to either of its own.
# Unless that is the very nearest, their other nouns must be related too.
NEAREST_NOUNS, RELATED = 6, 0.15
NOUN, VERB, EVENT = 1, 2, 3
CLASSES = 5


@dataclass(frozen=True)
class Likeness:
    """Arrays of [pair, direction, …], where direction 1 is the pair reversed."""

    best: np.ndarray  # [class]: how alike the nearest known chain is, from 0 to SAME
    balanced: np.ndarray  # the same, judged by the less alike of the two events
    other: np.ndarray  # [first or second]: how alike that event is, in the chains whose other event is nearly the same
    opposed: np.ndarray  # like `best`, for the chains in which one event has the opposite polarity
    shared: np.ndarray  # [first, second]: known chains by what each event shares: nothing, NOUN, VERB or EVENT
    written: np.ndarray  # the class of the pair itself, or -1


@dataclass(frozen=True)
class KnownChains:
    chains: np.ndarray  # [chain, first or second] of GIST
    classes: np.ndarray  # a season, or 4 for all-year
    by_noun: np.ndarray  # [first or second, …]: the chains in the order of that event's noun
    edges: np.ndarray  # [first or second, noun]: where the noun's chains start in `by_noun`
    nearest: np.ndarray  # [first or second, noun, NEAREST_NOUNS]

    @classmethod
    def of(cls, chains: np.ndarray, classes: np.ndarray) -> "KnownChains":
        vectors, nouns = lexicon().vectors.astype(np.float32), chains["noun"].T
        edges = [np.searchsorted(np.sort(side), np.arange(len(vectors) + 1)) for side in nouns]
        used = [np.unique(side[side > 0]) for side in nouns]
        nearest = [rows[np.argsort(-vectors @ vectors[rows].T)[:, :NEAREST_NOUNS]] for rows in used]
        by_noun = np.argsort(nouns, kind="stable")
        return cls(chains, classes, by_noun.astype(np.int32), np.array(edges, np.int32), np.array(nearest))

    def familiarity(self, events: np.ndarray) -> dict[str, np.ndarray]:
        """Whether known chains use each of these GISTs, its noun and its verb. What they use is clear."""
        whole, nouns, verbs = self._used
        return {
            "event of a known chain": among(_noun_and_verb(events), whole),
            "noun of known chains": capped(nouns[events["noun"]]),
            "verb of known chains": capped(verbs[events["verb"]], 10),
        }

    @cached_property
    def _used(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        events = self.chains[(self.chains["noun"] > 0) & (self.chains["verb"] > 0)]
        nouns, verbs = (np.bincount(events[part], minlength=len(lexicon().vectors)) for part in ("noun", "verb"))
        return np.unique(_noun_and_verb(events)), nouns, verbs

    def likeness(self, first: np.ndarray, then: np.ndarray) -> Likeness:
        """`first` and `then` are arrays of GIST."""
        shape = len(first), 2
        found = Likeness(
            np.zeros((*shape, CLASSES), np.float32),
            np.zeros(shape, np.float32),
            np.full((*shape, 2), -1, np.float32),
            np.zeros(shape, np.float32),
            np.zeros((*shape, 4, 4), np.int16),
            np.full(shape, -1, np.int8),
        )
        known = self.chains, self.classes, self.by_noun, self.edges, self.nearest
        pairs = np.stack((first, then), 1)
        for lead in range(2):  # Pairs that share a noun meet the same chains, which then stay in the cache.
            _compare(pairs, lead, order_of(pairs["noun"][:, lead]), lexicon().vectors, *known, *vars(found).values())
        return found


@cache
def known_chains() -> KnownChains:
    with files(__package__).joinpath("data/known.npz").open("rb") as file:
        return KnownChains(**np.load(file))


def gists(events: np.ndarray, meanings: Meanings) -> np.ndarray:
    """`events` are rows of the events table."""
    rows = np.zeros(len(events), GIST)
    rows["key"], rows["noun"], rows["verb"] = events["key"], meanings.noun, meanings.verb
    rows["negated"] = events["traits"] & Trait.NEGATED
    return rows


def _noun_and_verb(events: np.ndarray) -> np.ndarray:
    return events["noun"].astype(np.uint32) << 16 | events["verb"]


@compiled
def _compare(
    pairs: np.ndarray,
    lead: int,
    order: np.ndarray,
    vectors: np.ndarray,
    chains: np.ndarray,
    classes: np.ndarray,
    by_noun: np.ndarray,
    edges: np.ndarray,
    nearest: np.ndarray,
    best: np.ndarray,
    balanced: np.ndarray,
    other: np.ndarray,
    opposed: np.ndarray,
    shared: np.ndarray,
    written: np.ndarray,
) -> None:
    """Compare each pair, both ways round, with the chains that have a noun like that of its event `lead`."""
    for p in order:
        noun = pairs[p, lead].noun
        for way in range(2):
            first, then, side = pairs[p, way], pairs[p, 1 - way], lead ^ way
            for rank in range(0 if not noun else 1 if way else NEAREST_NOUNS):
                near = nearest[side, noun, rank]
                close = cosine(vectors, noun, near)
                for place in range(edges[side, near], edges[side, near + 1]):
                    chain = by_noun[side, place]
                    a, b = chains[chain, 0], chains[chain, 1]
                    if a.key == first.key and b.key == then.key:
                        written[p, way] = classes[chain]
                        if not way:
                            continue
                    far = cosine(vectors, first.noun, a.noun) if side else cosine(vectors, then.noun, b.noun)
                    if rank and far < RELATED:
                        continue
                    x = max(far if side else close, 0) + VERB_WEIGHT * max(cosine(vectors, first.verb, a.verb), 0)
                    y = max(close if side else far, 0) + VERB_WEIGHT * max(cosine(vectors, then.verb, b.verb), 0)
                    if (a.negated != first.negated) != (b.negated != then.negated):
                        opposed[p, way] = max(opposed[p, way], x + y)
                    x -= NEGATION_COST * (a.negated != first.negated)
                    y -= NEGATION_COST * (b.negated != then.negated)
                    other[p, way, 0] = max(other[p, way, 0], x if y > NEARLY_SAME else -1)
                    other[p, way, 1] = max(other[p, way, 1], y if x > NEARLY_SAME else -1)
                    best[p, way, classes[chain]] = max(best[p, way, classes[chain]], x + y)
                    balanced[p, way] = max(balanced[p, way], 2 * min(x, y))
                    if near == noun and not (side and first.noun and a.noun == first.noun):  # Each chain once.
                        shared[p, way, _shares(first, a), _shares(then, b)] += 1


@compiled
def _shares(a: np.record, b: np.record) -> int:
    return NOUN * (a.noun == b.noun != 0) + VERB * (a.verb == b.verb != 0 and a.negated == b.negated)
