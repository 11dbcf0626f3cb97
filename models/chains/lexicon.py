"""What is known about words before any post is read: seasons, vagueness, idioms and similarity.

`tools/build_lexicon.py` compiles it from the word lists in data/ and from chiVe's word vectors.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from saijiki.models.compiled import compiled
from saijiki.models.hashing import combine
from saijiki.models.sorting import among, grouped

# `seasons` is twice the weight in season_words.tsv. `vector` is a row of the vectors, 0 for none.
WORD = np.dtype([("key", "<u4"), ("vector", "<u2"), ("vague", "?"), ("seasons", "u1", (4,))])
# Words are grouped by their vectors twice: coarsely, then finely.
CLUSTERS = (60, 600)
DIMENSIONS = 96


def short(keys: np.ndarray) -> np.ndarray:
    return keys.astype(np.uint32)


@dataclass(frozen=True)
class Meanings:
    """What the lexicon says of each of some events."""

    noun: np.ndarray  # a row of the vectors
    lead: np.ndarray  # the same, for a compound's first word
    verb: np.ndarray
    vague_noun: np.ndarray
    vague_head: np.ndarray
    vague_verb: np.ndarray
    idiom: np.ndarray
    noun_seasons: np.ndarray  # [event, season], from 0 to 1
    verb_seasons: np.ndarray


@dataclass(frozen=True)
class Lexicon:
    words: np.ndarray
    vectors: np.ndarray  # [row, dimension], of length 127
    clusters: np.ndarray  # [row, each of CLUSTERS]
    leanings: np.ndarray  # [row, season]: likeness to that season's words, from 0 to 255
    idioms: np.ndarray  # in order

    def meanings(self, events: np.ndarray) -> Meanings:
        """`events` are rows of the events table."""
        noun, lead, head, verb = (self.look_up(events[column]) for column in ("noun", "lead", "head", "lemma"))
        vector = np.where(noun["vector"], noun["vector"], np.where(head["vector"], head["vector"], lead["vector"]))
        # A compound's own entry outranks its parts': 夏 is in 夏休み明け.
        parts = np.maximum(lead["seasons"], head["seasons"])
        seasons = np.where(noun["seasons"].any(1, keepdims=True), noun["seasons"], parts)
        idiom = among(combine(events["noun"], events["verb"]), self.idioms)
        quarter = np.float32(0.25)
        return Meanings(
            vector,
            np.where(lead["vector"], lead["vector"], vector),
            verb["vector"],
            noun["vague"],
            head["vague"],
            verb["vague"],
            idiom,
            seasons * quarter,
            verb["seasons"] * quarter,
        )

    def has_season_word(self, events: np.ndarray) -> np.ndarray:
        keys = np.array([short(events[column]) for column in ("noun", "lead", "head", "lemma")])
        return np.logical_or.reduce(among(keys, self._season_words))

    @cached_property
    def _season_words(self) -> np.ndarray:
        return self.words["key"][self.words["seasons"].any(1)]

    def similarity(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The cosine of each two rows of the vectors."""
        cosines = np.empty(len(first), np.float32)
        _cosines(self.vectors, first.astype(np.int32), second.astype(np.int32), cosines)
        return cosines

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        distinct, inverse = grouped(short(keys))
        found = self.words.take(np.searchsorted(self.words["key"], distinct), mode="clip")
        found[found["key"] != distinct] = 0
        return found.take(inverse)


@cache
def lexicon() -> Lexicon:
    with files(__package__).joinpath("data/lexicon.npz").open("rb") as file:
        return Lexicon(**np.load(file))


@compiled
def cosine(vectors: np.ndarray, first: int, second: int) -> np.floating:
    total = np.int32(0)
    for d in range(DIMENSIONS):
        total = np.int32(total + np.int32(np.int16(vectors[first, d]) * np.int16(vectors[second, d])))
    return total * np.float32(1 / 127**2)


@compiled
def _cosines(vectors: np.ndarray, first: np.ndarray, second: np.ndarray, cosines: np.ndarray) -> None:
    for i in range(len(first)):
        cosines[i] = cosine(vectors, first[i], second[i])
