"""Features for the question "is it a chain?". As rates, shares and capped counts, they suit any size of store."""

from functools import cached_property

import numpy as np

from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.lexicon import Meanings, lexicon
from saijiki.models.chains.tables import MARKS, NEXT_SENTENCE
from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import CUES, PARTICLES, Trait
from saijiki.models.online import Features

# Traits that are the same wherever an event occurs, and those that vary with the sentence.
FORMS = (
    Trait.NEGATED,
    Trait.PASSIVE,
    Trait.CAUSATIVE,
    Trait.POTENTIAL,
    Trait.NOUN_PROPER,
    Trait.NOUN_VERBAL,
    Trait.NOUN_LATIN,
    Trait.NOUN_COMPOUND,
)
USES = (Trait.NOUN_MODIFIED, Trait.ADJACENT, Trait.OTHER_OBJECT, Trait.OTHER_NOUN, Trait.COMPLEMENT, Trait.DOUBTFUL)
CLAUSES = (Trait.WISHED, Trait.ONGOING, Trait.RELATIVE, Trait.MAIN_CLAUSE)


def capped(counts: np.ndarray, half: float = 3.0) -> np.ndarray:
    """A count on a scale from 0 to 1, which it is halfway up at `half`."""
    return (counts / (counts + half)).astype(np.float32)


def _name(trait: Trait) -> str:
    return (trait.name or "").lower().replace("_", " ")


class ChainFeatures:
    def __init__(self, evidence: Evidence, meanings: Meanings) -> None:
        self.evidence, self.meanings = evidence, meanings

    def of(self, pairs: Pairs) -> Features:
        numbers = self._links(pairs) | self._windows(pairs) | self._relation(pairs)
        for side, events in (("first", pairs.first), ("then", pairs.then)):
            columns = self._events[1].take(events, 0).T
            numbers |= {f"{side}: {name}": column for name, column in zip(self._events[0], columns, strict=True)}
        return Features.of(numbers, self._words(pairs))

    def _links(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """How the two events were joined, and by how many."""
        evidence = self.evidence
        posts, voices = evidence.pairs.posts[pairs.pair], evidence.voices[pairs.pair]
        marks = evidence.marks.take(pairs.pair, 1)
        reverse = evidence.marks[:NEXT_SENTENCE].take(pairs.reverse, 1).sum(0)
        shares = marks / np.maximum(posts, 1).astype(np.float32)
        return {
            "never linked": posts == 0,
            "two or more independent reports": voices > 1,
            "independent reports": capped(np.maximum(voices - 1, 0)),
            "repeats by one author, or copies": capped(posts - voices) / np.maximum(voices, 1),
            "years": capped(np.maximum(np.minimum(evidence.pairs.years[pairs.pair], voices) - 1, 0)),
            "kinds of cue": capped(np.maximum(np.count_nonzero(marks[: len(CUES)], 0) - 1, 0), 2),
            "linked in reverse": reverse / (reverse + posts + 1),
            **{f"cue {mark}": share for mark, share in zip(MARKS, shares, strict=True)},
            **dict(zip(self._usage[0], self._usage[1].take(pairs.pair, 0).T, strict=True)),
        }

    def _windows(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """Whether the events keep each other's company more than chance would have it, and in which order."""
        events, windows = self.evidence.events, pairs.windows
        near, near_reverse = windows.forward[:, 1], windows.reverse[:, 1]
        first, then = events.posts[pairs.first], events.posts[pairs.then]
        again = np.maximum(windows.near_sources - 1, 0)
        together = np.maximum(windows.forward[:, 2] + windows.reverse[:, 2] - 1, 0)
        by_chance = (first - 1) * (then - 1) / max(self.evidence.calendar.total, 1)
        return {
            "other sources within three sentences": capped(again),
            "order within three sentences": (near - near_reverse - 1) / (near + near_reverse + 2),
            "same post, against chance": np.clip(np.log((together + 1) / (by_chance + 1)), -2, 4) / 2,
            "share of the first event's sources": np.sqrt(np.minimum(again / (events.sources[pairs.first] + 2), 1)),
            "share of the second event's sources": np.sqrt(np.minimum(again / (events.sources[pairs.then] + 2), 1)),
        }

    def _relation(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """What the words themselves say about the two events belonging together."""
        meanings, similarity, words = self.meanings, lexicon().similarity, self.evidence.words
        noun, verb = (
            (meanings.noun[pairs.first], meanings.noun[pairs.then]),
            (meanings.verb[pairs.first], meanings.verb[pairs.then]),
        )
        same_noun, same_verb = (words[column][pairs.first] == words[column][pairs.then] for column in ("noun", "verb"))
        first, then = (self._seasons.take(events, 0) for events in (pairs.first, pairs.then))
        shared = np.einsum("ij,ij->i", first, then)
        nouns = similarity(*noun)
        return {
            "same noun": same_noun,
            "same verb": same_verb,
            "similar nouns": 2 * nouns * ~same_noun,
            "near-synonymous nouns": 2 * np.maximum(nouns - 0.5, 0) * ~same_noun,
            "similar verbs": 2 * similarity(*verb) * ~same_verb,
            "first noun suits second verb": 2 * similarity(noun[0], verb[1]),
            "first verb suits second noun": 2 * similarity(verb[0], noun[1]),
            "season words agree": np.minimum(shared, 1),
            "season words clash": (shared == 0) & (np.einsum("ij->i", first) * np.einsum("ij->i", then) > 0),
        }

    def _words(self, pairs: Pairs) -> dict[str, np.ndarray]:
        first, then = (
            {slot: keys[events] for slot, keys in self._event_words.items()} for events in (pairs.first, pairs.then)
        )
        crossed = [
            ("verb", "verb"),
            ("particle", "particle"),
            ("noun topic", "noun topic"),
            ("verb topic", "verb topic"),
            ("noun kind", "noun kind"),
            ("noun", "noun"),
        ]
        return {
            **{f"first {slot}": keys for slot, keys in first.items()},
            **{f"second {slot}": keys for slot, keys in then.items()},
            **{f"first {a} with second {b}": combine(first[a], then[b]) for a, b in crossed},
        }

    @cached_property
    def _seasons(self) -> np.ndarray:
        return np.maximum(self.meanings.noun_seasons, self.meanings.verb_seasons)

    @cached_property
    def _event_words(self) -> dict[str, np.ndarray]:
        words, clusters = self.evidence.words, lexicon().clusters
        noun, verb = clusters[self.meanings.noun], clusters[self.meanings.verb]
        return {
            "event": words["key"].copy(),
            "noun": words["head"].copy(),
            "verb": words["lemma"].copy(),
            "particle": words["particle"].copy(),
            "particle and verb": combine(words["particle"], words["lemma"]),
            "noun topic": noun[:, 0],
            "noun kind": noun[:, 1],
            "verb topic": verb[:, 0],
            "verb kind": verb[:, 1],
        }

    @cached_property
    def _usage(self) -> tuple[list[str], np.ndarray]:
        """[pair, feature]: how each event was used in the sentences that link the pair."""
        pairs = self.evidence.pairs
        rows = pairs.tally.rows
        values = {"distance between the verbs": np.log1p(rows["gap"] / np.float32(8))}
        for side in ("first", "then"):
            traits = rows[f"{side}_traits"].copy()
            values |= {f"{side} here: {_name(trait)}": traits & trait > 0 for trait in (*USES, *CLAUSES)}
        count = np.maximum(np.bincount(pairs.row_index, minlength=pairs.size), 1)
        means = [np.bincount(pairs.row_index, value, pairs.size) / count for value in values.values()]
        return list(values), np.array(means, np.float32).T.copy()

    @cached_property
    def _events(self) -> tuple[list[str], np.ndarray]:
        """[event, feature]: whether each event says something by itself."""
        evidence, meanings = self.evidence, self.meanings
        events, nouns, verbs, words = evidence.events, evidence.nouns, evidence.verbs, evidence.words
        traits, forms = events.tally.rows["traits"].copy(), words["traits"].copy()
        count = np.bincount(events.row_index, minlength=events.size)[:-1]

        def usually(trait: Trait) -> np.ndarray:
            return np.bincount(events.row_index, traits & trait > 0, events.size)[:-1] / (count + 1)

        modified, has_object = (
            (part.total(part.tally.counted("variant")) + 1) / (part.posts + 3) for part in (nouns, verbs)
        )
        values = {
            **{_name(trait): forms & trait > 0 for trait in FORMS},
            **{f"usually {_name(trait)}": usually(trait) for trait in USES},
            "used by other sources": capped(events.sources[:-1] - 1),
            "noun used by other sources": capped(np.maximum(nouns.sources[evidence.noun_of] - 1, 0)),
            "noun usually has a modifier": modified[evidence.noun_of],
            "verb lacks its usual object": has_object[evidence.verb_of] * (words["particle"] != PARTICLES.index("を")),
            "vague noun": meanings.vague_noun,
            "vague last word": meanings.vague_head,
            "vague verb": meanings.vague_verb,
            "idiom": meanings.idiom,
            "rare noun": meanings.noun == 0,
            "season word": self._seasons.max(1, initial=0),
            "noun suits its verb": 2 * lexicon().similarity(meanings.noun, meanings.verb),
        }
        return list(values), np.array(list(values.values()), np.float32).T.copy()
