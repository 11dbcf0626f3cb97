"""The paper's candidates: every サ変 noun before a cue with every one after it."""

from enum import IntEnum

import numpy as np

from saijiki.models.causes.cues import DIMENSIONS
from saijiki.models.causes.links import Links
from saijiki.models.causes.parse import GA, WO, Parse, together
from saijiki.models.causes.vocabulary import OF, keys_of
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

# The nouns nearest to a cue that count on each side, so that a long list cannot make millions of pairs.
NOUNS_A_SIDE = 16
# `modifies`: the noun is not the last word of its compound.
NOUN = np.dtype([("match", "i4"), ("token", "i4"), ("after", "?"), ("modifies", "?")], align=True)
[_OF] = keys_of(OF)


class Place(IntEnum):
    """How the nouns x and y stood in a sentence. These bits follow those of the cues."""

    NEAREST = 1 << 24  # no other サ変 noun lies between them
    CONNECTED = 1 << 25  # x is in the cause that the parse finds, and y in the effect
    OPPOSED = 1 << 26  # the other way round, or the link is denied
    X_LINKED = 1 << 27  # x is in a term that the cue links
    Y_LINKED = 1 << 28
    X_MODIFIES = 1 << 29  # x is not the last word of its compound
    Y_MODIFIES = 1 << 30
    HALVES = 1 << 31  # they make one phrase, with no cue between: 感染拡大, 広告の出稿

    @property
    def column(self) -> int:
        return self.bit_length() - 1


def verbal_nouns(parse: Parse, matches: np.ndarray) -> np.ndarray:
    """The NOUNs around each of the paper's cues, in order of match and side, and the nearest first."""
    nouns = np.empty(2 * NOUNS_A_SIDE * np.count_nonzero(matches["cue"] < DIMENSIONS), NOUN)
    return nouns[: _find_nouns(parse, matches, nouns)].copy()


@compiled
def _find_nouns(parse: Parse, matches: np.ndarray, nouns: np.ndarray) -> int:
    count = 0
    for match in range(len(matches)):
        first = matches[match]["first"]
        for step in (-1, 1):
            token, full = first - 1 if step < 0 else matches[match]["end"], count + NOUNS_A_SIDE
            while matches[match]["cue"] < DIMENSIONS and count < full and together(parse, first, token):
                if parse.words[token]["flags"] & Flag.VERBAL:
                    noun, count = nouns[count], count + 1
                    noun["match"], noun["token"], noun["after"] = match, token, step > 0
                    noun["modifies"] = together(parse, token, token + 1) and parse.words[token + 1]["pos"] <= Pos.SUFFIX
                token += step
    return count


def pair_up(matches: np.ndarray, nouns: np.ndarray, links: Links) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: the rows x and y of the nouns, and its Place."""
    before, after = np.bincount(nouns["match"] * 2 + nouns["after"], minlength=2 * len(matches)).reshape(-1, 2).T
    match, number = _spread(before * after)
    starts = np.cumsum(before + after) - before - after
    start = starts[match]
    x, y = start + number // after[match], start + before[match] + number % after[match]

    link, offset = _spread((before + after)[links.match])
    noun = starts[links.match[link]] + offset
    in_cause, in_effect = (
        np.bincount(noun, _within(nouns["token"][noun], terms.take(link)), len(nouns)) > 0
        for terms in (links.cause, links.effect)
    )
    denied = np.bincount(links.match, links.denied, len(matches))[match] > 0
    forward = in_cause[x] & in_effect[y]
    places = {
        Place.NEAREST: number == 0,
        Place.CONNECTED: forward & ~denied,
        Place.OPPOSED: forward & denied | in_effect[x] & in_cause[y],
        Place.X_LINKED: (in_cause | in_effect)[x],
        Place.Y_LINKED: (in_cause | in_effect)[y],
        Place.X_MODIFIES: nouns["modifies"][x],
        Place.Y_MODIFIES: nouns["modifies"][y],
    }
    return x, y, np.bitwise_or.reduce([has * np.uint32(bit) for bit, has in places.items()])


def _within(tokens: np.ndarray, terms: np.ndarray) -> np.ndarray:
    in_head = (terms["first"] <= tokens) & (tokens < terms["end"])
    return in_head | (terms["of_first"] <= tokens) & (tokens < terms["of_end"])


def _spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each position `counts` times over, with the number of the repeat."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def halves(parse: Parse, matches: np.ndarray, nouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each two of the nouns that make one phrase."""
    tokens, rows = np.unique(nouns["token"], return_index=True)
    gap, between, sentence = (
        np.diff(tokens),
        parse.words.take(tokens[:-1] + 1),
        matches["sentence"][nouns["match"][rows]],
    )
    joined = (between["key"] == _OF) | (between["particle"] == GA) | (between["particle"] == WO)
    one = ((gap == 1) | (gap == 2) & joined) & (np.diff(sentence) == 0)
    return rows[:-1][one], rows[1:][one]
