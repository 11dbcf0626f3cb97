"""Features for the question "can a reader picture this event by itself?". 数が減少する and 駅で買う fail it."""

from functools import cached_property

import numpy as np

from saijiki.models.chains.affinity import senses
from saijiki.models.chains.evidence import Evidence
from saijiki.models.chains.known import gists, known_chains
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import PARTICLES, Trait
from saijiki.models.online import Features, capped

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


def trait_name(trait: Trait) -> str:
    return (trait.name or "").lower().replace("_", " ")


class EventFeatures:
    """Methods take events as positions in the evidence."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.meanings = lexicon().meanings(evidence.words)
        self.gists = gists(evidence.words, self.meanings)
        self.senses = senses(evidence.words, self.meanings)
        self.seasons = np.maximum(self.meanings.noun_seasons, self.meanings.verb_seasons)
        self._columns = {name: evidence.words[name].copy() for name in ("key", "head", "lemma", "particle", "traits")}

    def of(self, events: np.ndarray) -> Features:
        evidence, meanings, words = self.evidence, self.meanings, self.words(events)
        noun, verb = evidence.noun_of[events], evidence.verb_of[events]
        (modified, has_object), uses = self._habits, self._uses.take(events, 0).T
        numbers = self.forms(events) | {
            **{f"usually {trait_name(trait)}": share for trait, share in zip(USES, uses, strict=True)},
            "noun used by other sources": capped(np.maximum(evidence.nouns.sources[noun] - 1, 0)),
            "noun usually has a modifier": modified[noun],
            "verb lacks its usual object": has_object[verb] * (words["particle"] != PARTICLES.index("を")),
            "vague noun": meanings.vague_noun[events],
            "vague last word": meanings.vague_head[events],
            "vague verb": meanings.vague_verb[events],
            "noun suits its verb": 2 * lexicon().similarity(meanings.noun[events], meanings.verb[events]),
            **known_chains().familiarity(self.gists[events]),
        }
        crossed = [("particle", "verb"), ("particle", "verb kind"), ("particle", "verb topic")]
        crossed += [("noun topic", "verb topic"), ("noun topic", "particle"), ("noun topic", "verb")]
        return Features.of(numbers, words | {f"{a} with {b}": combine(words[a], words[b]) for a, b in crossed})

    def forms(self, events: np.ndarray) -> dict[str, np.ndarray]:
        """The numbers that also bear on whether two clear events make a chain."""
        traits = self._columns["traits"][events]
        return {
            **{trait_name(trait): traits & trait > 0 for trait in FORMS},
            "used by other sources": capped(self.evidence.events.sources[events] - 1),
            "idiom": self.meanings.idiom[events],
            "rare noun": self.meanings.noun[events] == 0,
            "season word": self._season_word[events],
        }

    def words(self, events: np.ndarray) -> dict[str, np.ndarray]:
        noun, verb = (lexicon().clusters.take(rows[events], 0) for rows in (self.meanings.noun, self.meanings.verb))
        return {
            "event": self._columns["key"][events],
            "noun": self._columns["head"][events],
            "verb": self._columns["lemma"][events],
            "particle": self._columns["particle"][events],
            "noun topic": noun[:, 0],
            "noun kind": noun[:, 1],
            "verb topic": verb[:, 0],
            "verb kind": verb[:, 1],
        }

    @cached_property
    def _season_word(self) -> np.ndarray:
        return np.maximum.reduce(list(self.seasons.T))

    @cached_property
    def _uses(self) -> np.ndarray:
        events = self.evidence.events
        return events.shares(events.tally.rows["traits"], USES, events.rows + 1)

    @cached_property
    def _habits(self) -> list[np.ndarray]:
        """How often each noun has a modifier, and each verb an object."""
        parts = self.evidence.nouns, self.evidence.verbs
        return [(part.total(part.tally.counted("variant")) + 1) / (part.posts + 3) for part in parts]
