"""What each term is like as a cause and as an effect, whatever it is paired with."""

import numpy as np

from saijiki.models.causes import vocabulary
from saijiki.models.causes.cooccurrence import Place
from saijiki.models.causes.evidence import Evidence
from saijiki.models.causes.happenings import SORTS, UNWELCOME
from saijiki.models.causes.tables import Shape
from saijiki.models.chains.lexicon import lexicon, short
from saijiki.models.hashing import combine
from saijiki.models.online import Features, capped

# The leading dimensions of a word's vector that are features. They are kept small, so that they weigh little.
DIMENSIONS, MEANING_SCALE = 48, 0.5 / 127
# A word is of a sort from this cosine with the sort's centre.
ALIKE = 0.55


def _among(words: frozenset[str], keys: np.ndarray) -> np.ndarray:
    return np.isin(keys, short(vocabulary.keys_of(words)))


class Terms:
    """Arrays with one entry for each term. `head` and `topic` are rows of the word vectors."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, words = evidence, evidence.words
        self.lead_word, self.subject_word, self.head_word = (words[part].copy() for part in ("lead", "subject", "head"))
        lead, subject, head = map(lexicon().look_up, (self.lead_word, self.subject_word, self.head_word))
        whole = lexicon().look_up(words["key"])["vector"]
        self.shape = words["shape"].copy()
        self.is_word = self.shape & (Shape.COMPOUND | Shape.PHRASE) == 0
        self.is_change = _among(vocabulary.CHANGES, self.head_word)
        self.head = np.where(whole, whole, head["vector"])
        self.topic = np.where(whole, whole, np.where(lead["vector"], lead["vector"], subject["vector"]))
        self.topic_word = np.where(self.is_change, self.subject_word, self.head_word)
        self._vague, self._vague_subject = head["vague"], subject["vague"]
        self.direction = _among(vocabulary.UP, self.head_word).astype(np.int8) - _among(vocabulary.DOWN, self.head_word)
        unwelcome = vocabulary.BAD.union(*(SORTS[sort] for sort in UNWELCOME))
        bad = np.any([_among(unwelcome, part) for part in (self.lead_word, self.subject_word, self.head_word)], 0)
        self.valence = np.where(bad, np.where(self.direction, -self.direction, -1), self.direction)
        self.clusters = lexicon().clusters[self.head]
        self.sort, self.happens = self._sorts()

        links, size = evidence.links, evidence.terms.size
        self.as_cause, self.as_effect = (
            np.bincount(side, links.voices, size)[:-1] for side in (links.first, links.then)
        )
        valence = np.append(self.valence, 0)
        # From -1, for a cause whose effects are all unwelcome, to 1; and likewise for the causes of an effect.
        self.brings = np.bincount(links.first, links.voices * valence[links.then], size)[:-1] / (self.as_cause + 2)
        self.follows = np.bincount(links.then, links.voices * valence[links.first], size)[:-1] / (self.as_effect + 2)
        self._shared = self._describe()

    def _sorts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each term's place among the SORTS, or after them, and whether a list gives it rather than its vector."""
        vectors, centres = lexicon().vectors, []
        for words in SORTS.values():
            centre = vectors[lexicon().look_up(vocabulary.keys_of(words))["vector"]].sum(0, np.float32)
            centres.append(centre / np.linalg.norm(centre) / 127)
        likeness = vectors[self.head].astype(np.float32) @ np.transpose(centres)
        sort = np.where(likeness.max(1) > ALIKE, likeness.argmax(1), len(SORTS))
        sort = np.where(self.is_change, len(SORTS) + 2 + self.direction, sort)
        listed = np.zeros(len(sort), bool)
        for number, words in enumerate(SORTS.values()):
            among = _among(words, self.head_word)
            sort[among], listed[among] = number, True
        return sort, listed

    def features(self, side: str, terms: np.ndarray) -> Features:
        """The features of these terms as the "cause" or as the "effect"."""
        numbers = {f"{side}: {name}": column[terms] for name, column in self._shared.items()}
        vectors = lexicon().vectors[:, :DIMENSIONS]
        meaning = (vectors[self.head[terms]].astype(np.float32) + vectors[self.topic[terms]]) * MEANING_SCALE
        numbers |= {f"{side}: meaning {number}": column for number, column in enumerate(meaning.T)}
        words = {
            "term": self._evidence.terms.keys[terms],
            "head": combine(self.head_word[terms], self.is_word[terms]),
            "subject": self.subject_word[terms],
            "lead": self.lead_word[terms],
            "topic": self.clusters[terms, 0],
            "kind": self.clusters[terms, 1],
        }
        return Features.of(numbers, {f"{side}: {slot}": keys for slot, keys in words.items()})

    def _describe(self) -> dict[str, np.ndarray]:
        counts, size = self._evidence.cooccurrences, self._evidence.terms.size

        def usually(before: Place, after: Place) -> np.ndarray:
            """The share of a noun's pairs in which it stood so."""
            sides = ((counts.first, before), (counts.then, after))
            had = np.add(*(np.bincount(side, counts.bits[:, place.column], size) for side, place in sides))
            return (had / (np.add(*(np.bincount(side, counts.posts, size) for side, _ in sides)) + 3))[:-1]

        linked = self.as_cause + self.as_effect
        return {
            **{shape.name.lower(): self.shape & shape > 0 for shape in Shape},
            "a happening": self.happens,
            **{sort: self.sort == number for number, sort in enumerate(SORTS)},
            "rare word": self.head == 0,
            "vague word": self._vague & self.is_word,
            "vague head": self._vague & ~self.is_word & ~self.is_change,
            "change of something vague": self._vague_subject & self.is_change & ~self.is_word,
            "change of nothing": self.is_change & self.is_word,
            "change of something": self.is_change & ~self.is_word,
            "measure": _among(vocabulary.MEASURES, self.head_word),
            "rise": self.direction > 0,
            "fall": self.direction < 0,
            "welcome": self.valence > 0,
            "unwelcome": self.valence < 0,
            "often a cause": capped(self.as_cause, 5),
            "often an effect": capped(self.as_effect, 5),
            "more cause than effect": (self.as_cause - self.as_effect) / (linked + 3),
            "usually linked": usually(Place.X_LINKED, Place.Y_LINKED),
            "usually a modifier": usually(Place.X_MODIFIES, Place.Y_MODIFIES),
        }
