"""How well one event leads to another by their meanings alone: a small network over word vectors.

Each event becomes a hidden vector, the sum of a row for each of its words and one for its form. The score weighs the
rectified sum of the two events' vectors and their product. `tools/train_affinity.py` fits the weights.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from saijiki.models.chains.lexicon import Meanings
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Trait

# An event as its rows of the word vectors. `form` is its particle, shifted past one bit for each of FORM_TRAITS.
SENSE = np.dtype([("noun", "<u2"), ("lead", "<u2"), ("verb", "<u2"), ("form", "u1")], align=True)
FORM_TRAITS = (Trait.NEGATED, Trait.PASSIVE, Trait.CAUSATIVE, Trait.POTENTIAL)
# A compound means mostly what its last word does, and this much what its first does.
LEAD_SHARE = np.float32(0.3)
WIDE_DIMENSIONS, WIDE_UNIT = 192, 1 / 64


@dataclass(frozen=True)
class Affinity:
    nouns: np.ndarray  # [first or second, dimension, hidden]
    verbs: np.ndarray  # likewise
    forms: np.ndarray  # [first or second, form, hidden]
    output: np.ndarray  # [of the sum or of the product, hidden]
    bias: np.ndarray

    def scores(self, first: np.ndarray, then: np.ndarray) -> np.ndarray:
        """For arrays of SENSE, in log-odds."""
        scores, hidden = np.empty(len(first), np.float32), np.empty_like(self.output)
        _score(np.stack((first, then), 1), *self._words, self.forms, self.output, hidden, scores)
        return scores + self.bias

    @cached_property
    def _words(self) -> tuple[np.ndarray, np.ndarray]:
        """[first or second, word, hidden], as a noun and as a verb."""
        vectors = wide_vectors()
        return vectors @ self.nouns, vectors @ self.verbs


@cache
def shipped_affinity() -> Affinity:
    with files(__package__).joinpath("data/affinity.npz").open("rb") as file:
        return Affinity(**np.load(file))


def wide_vectors() -> np.ndarray:
    """The lexicon's vectors with more of their dimensions."""
    with files(__package__).joinpath("data/wide_vectors.npy").open("rb") as file:
        return np.load(file) * np.float32(WIDE_UNIT)


def senses(events: np.ndarray, meanings: Meanings) -> np.ndarray:
    """`events` are rows of the events table."""
    rows, traits = np.zeros(len(events), SENSE), events["traits"].copy()
    rows["noun"], rows["lead"], rows["verb"] = meanings.noun, meanings.lead, meanings.verb
    bits = sum((traits & trait > 0).view("u1") << bit for bit, trait in enumerate(FORM_TRAITS))
    rows["form"] = events["particle"] << len(FORM_TRAITS) | bits
    return rows


@compiled
def _score(
    pairs: np.ndarray,
    nouns: np.ndarray,
    verbs: np.ndarray,
    forms: np.ndarray,
    output: np.ndarray,
    hidden: np.ndarray,
    scores: np.ndarray,
) -> None:
    for p in range(len(pairs)):
        for side in range(2):
            event = pairs[p, side]
            noun, lead = nouns[side, event.noun], nouns[side, event.lead]
            verb, form, own = verbs[side, event.verb], forms[side, event.form], hidden[side]
            for h in range(len(own)):
                own[h] = noun[h] + LEAD_SHARE * (lead[h] - noun[h]) + verb[h] + form[h]
        total = np.float32(0)
        for h in range(hidden.shape[1]):
            u, v = hidden[0, h], hidden[1, h]
            total += max(u + v, np.float32(0)) * output[0, h] + u * v * output[1, h]
        scores[p] = total
