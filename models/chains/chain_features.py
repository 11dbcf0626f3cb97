"""Features for the question "does one event follow the other?": rates, shares and capped counts, for any store size."""

from functools import cached_property

import numpy as np

from saijiki.models.chains.affinity import Affinity
from saijiki.models.chains.event_features import USES, EventFeatures, trait_name
from saijiki.models.chains.evidence import Pairs
from saijiki.models.chains.known import EVENT, NOUN, SAME, VERB, known_chains
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.tables import MARKS, NEARBY, NEXT_SENTENCE
from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import Trait
from saijiki.models.online import Features, capped

USAGES = (*USES, Trait.WISHED, Trait.ONGOING, Trait.RELATIVE, Trait.MAIN_CLAUSE)
CROSSED = ("verb", "particle", "noun topic", "verb topic", "noun kind", "noun")
WRITTEN, OUTVOTED, ATTESTED = "itself a known chain", "more often told in reverse", "many independent reports"
AFFINITY = "one leads to the other by meaning"
_PARTS = {NOUN: "noun", VERB: "verb", EVENT: "event"}


class ChainFeatures:
    def __init__(self, events: EventFeatures, affinity: Affinity) -> None:
        self.evidence, self.events, self._affinity = events.evidence, events, affinity

    def of(self, pairs: Pairs) -> Features:
        numbers = self.links(pairs) | self._windows(pairs) | self._relation(pairs) | self._likeness(pairs)
        numbers[AFFINITY] = self._affinity.scores(self.events.senses[pairs.first], self.events.senses[pairs.then])
        words: dict[str, np.ndarray] = {}
        for side, events in (("first", pairs.first), ("second", pairs.then)):
            numbers |= {f"{side}: {name}": column for name, column in self.events.forms(events).items()}
            words |= {f"{side} {slot}": keys for slot, keys in self.events.words(events).items()}
        words |= {f"both {slot}s": combine(words[f"first {slot}"], words[f"second {slot}"]) for slot in CROSSED}
        return Features.of(numbers, words)

    def links(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """How the two events were joined, and by how many."""
        evidence = self.evidence
        posts, voices = evidence.pairs.posts[pairs.pair], evidence.voices[pairs.pair]
        wordings, against = evidence.wordings[pairs.pair], evidence.voices[pairs.reverse]
        marks = evidence.marks.take(pairs.pair, 0).T
        reverse = evidence.marks.take(pairs.reverse, 0)[:, :NEXT_SENTENCE].sum(1)
        shares = marks / np.maximum(posts, 1).astype(np.float32)
        return {
            "two or more independent reports": voices > 1,
            "independent reports": capped(np.maximum(voices - 1, 0)),
            ATTESTED: capped(np.maximum(voices - 3, 0)),
            "repeats by one author": capped(wordings - voices) / np.maximum(voices, 1),
            "copies": capped(posts - wordings) / np.maximum(wordings, 1),
            "years": capped(np.maximum(np.minimum(evidence.pairs.years[pairs.pair], voices) - 1, 0)),
            "kinds of cue": capped(np.maximum(np.count_nonzero(marks[:NEARBY], 0) - 1, 0), 2),
            "linked in reverse": reverse / (reverse + posts + 1),
            OUTVOTED: np.log(np.maximum((voices + against + 2) / (2 * voices + 2), 1)),
            **{f"cue {mark}": share for mark, share in zip(MARKS, shares, strict=True)},
            **self._usage(pairs),
        }

    def _windows(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """Whether the events keep each other's company more than chance would have it, and in which order."""
        events, windows = self.evidence.events, pairs.windows
        first, then = events.posts[pairs.first], events.posts[pairs.then]
        # Copies are no other sources, and neither they nor one author's repeats are more posts.
        counts, voices = self.evidence.pairs, np.maximum(self.evidence.voices[pairs.pair], 1)
        original = voices / np.maximum(counts.posts[pairs.pair], 1)
        again = np.maximum(windows.near_sources * voices / np.maximum(counts.sources[pairs.pair], 1) - 1, 0)
        together = np.maximum((windows.forward[:, 2] + windows.reverse[:, 2]) * original - 1, 0)
        near, near_reverse = windows.forward[:, 1] * original, windows.reverse[:, 1] * original
        by_chance = (first - 1) * (then - 1) * original**2 / max(self.evidence.calendar.total, 1)
        return {
            "seen in one sentence": windows.forward[:, 0] > 0,
            "other sources within three sentences": capped(again),
            "order within three sentences": (near - near_reverse - 1) / (near + near_reverse + 2),
            "same post, against chance": np.clip(np.log((together + 1) / (by_chance + 1)), -2, 4) / 2,
            "share of the first event's sources": np.sqrt(np.minimum(again / (events.sources[pairs.first] + 2), 1)),
            "share of the second event's sources": np.sqrt(np.minimum(again / (events.sources[pairs.then] + 2), 1)),
        }

    def _relation(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """What the words themselves say about the two events belonging together."""
        meanings, similarity, words = self.events.meanings, lexicon().similarity, self.evidence.words
        noun, verb = ((rows[pairs.first], rows[pairs.then]) for rows in (meanings.noun, meanings.verb))
        same_noun, same_verb = (words[column][pairs.first] == words[column][pairs.then] for column in ("noun", "verb"))
        first, then = (self.events.seasons.take(events, 0) for events in (pairs.first, pairs.then))
        shared = np.einsum("ij,ij->i", first, then)
        nouns, verbs = similarity(*noun), similarity(*verb)
        return {
            "same noun": same_noun,
            "same verb": same_verb,
            "similar nouns": 2 * nouns * ~same_noun,
            "near-synonymous nouns": 2 * np.maximum(nouns - 0.5, 0) * ~same_noun,
            "similar verbs": 2 * verbs * ~same_verb,
            "restatement": 2 * np.maximum(np.minimum(nouns, verbs) - 0.3, 0),
            "first noun suits second verb": 2 * similarity(noun[0], verb[1]),
            "first verb suits second noun": 2 * similarity(verb[0], noun[1]),
            "season words agree": np.minimum(shared, 1),
            "season words clash": (shared == 0) & (np.einsum("ij->i", first) * np.einsum("ij->i", then) > 0),
        }

    def _likeness(self, pairs: Pairs) -> dict[str, np.ndarray]:
        found = known_chains().likeness(self.events.gists[pairs.first], self.events.gists[pairs.then])
        best = np.maximum.reduce(list(found.best.T)).T - SAME / 2
        numbers = {WRITTEN: found.written[:, 0] >= 0}
        for way, name in enumerate(("a known chain", "a known chain reversed")):
            numbers |= {
                f"like {name}": best[:, way],
                f"much like {name}": 2 * np.maximum(best[:, way] - 0.4, 0),
                f"both events like {name}": found.balanced[:, way] - 1,
                **{
                    f"first {_PARTS[a]} and second {_PARTS[b]} of {name}": capped(found.shared[:, way, a, b], 1)
                    for a in _PARTS
                    for b in _PARTS
                    if (a | b) & NOUN
                },
                f"first event starts {name}": capped(found.shared[:, way, EVENT].sum(1)),
                f"second event ends {name}": capped(found.shared[:, way, :, EVENT].sum(1)),
            }
        for side, name in enumerate(
            ("first event is {} what leads to the second", "second event is {} what follows the first")
        ):
            other = found.other[:, 0, side]
            numbers |= {
                name.format("like"): np.maximum(other, 0),
                name.format("unlike"): (other > -1) * np.maximum(1 - other, 0),
            }
        return numbers | {
            "more like a known chain when reversed": np.maximum(best[:, 1] - best[:, 0], 0) * 2,
            "more like a known chain when negated": np.maximum(found.opposed[:, 0] - SAME / 2 - best[:, 0], 0) * 2,
        }

    def _usage(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """How each event was used in the sentences that link the pair."""
        distance, first, then = (means.take(pairs.pair, 0) for means in self._usages)
        return {"distance between the verbs": distance} | {
            f"{side} here: {trait_name(trait)}": share
            for side, shares in (("first", first), ("second", then))
            for trait, share in zip(USAGES, shares.T, strict=True)
        }

    @cached_property
    def _usages(self) -> list[np.ndarray]:
        pairs = self.evidence.pairs
        rows, count = pairs.tally.rows, np.maximum(pairs.rows, 1)
        distance = np.bincount(pairs.row_index, np.log1p(rows["gap"] / np.float32(8)), pairs.size) / count
        return [distance, *(pairs.shares(rows[column], USAGES, count) for column in ("first_traits", "then_traits"))]
