"""The paper's candidates: every サ変 noun before a cue with every one after it."""

from enum import IntEnum

import numpy as np

from saijiki.models.causes import vocabulary as words
from saijiki.models.causes.cues import DIMENSIONS
from saijiki.models.causes.links import Links
from saijiki.models.causes.terms import GA, WO, Parse, spread
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

# The nouns nearest to a cue that count on each side, so that a long list cannot make millions of pairs.
NOUNS_A_SIDE = 16
# `rank` is 0 for the noun nearest to the cue on its side.
NOUN = np.dtype([("match", "i8"), ("token", "i8"), ("after", "?"), ("rank", "i8")])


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
    """The NOUNs around each of the paper's cues, in order of match and side."""
    verbal = np.flatnonzero(parse.tokens.words["flags"] & int(Flag.VERBAL))
    opens, closes = (np.searchsorted(parse.tokens.sentence[verbal], matches["sentence"], s) for s in ("left", "right"))
    before, after = np.searchsorted(verbal, matches["first"]), np.searchsorted(verbal, matches["end"])
    counts = np.c_[before - opens, closes - after].clip(max=NOUNS_A_SIDE) * (matches["cue"] < DIMENSIONS)[:, np.newaxis]
    side, rank = spread(counts.ravel())
    nouns = np.zeros(len(side), NOUN)
    nouns["match"], nouns["after"], nouns["rank"] = side // 2, side % 2, rank
    nouns["token"] = verbal[np.where(side % 2, after[side // 2] + rank, before[side // 2] - 1 - rank)]
    return nouns


def pair_up(parse: Parse, matches: np.ndarray, nouns: np.ndarray, links: Links) -> tuple[np.ndarray, ...]:
    """For each pair: its match, the tokens x and y, and its Place."""
    before, after = np.bincount(nouns["match"] * 2 + nouns["after"], minlength=2 * len(matches)).reshape(-1, 2).T
    match, number = spread(before * after)
    start = np.searchsorted(nouns["match"], np.arange(len(matches)))[match]
    x, y = start + number // after[match], start + before[match] + number % after[match]

    token = nouns["token"]
    in_cause, in_effect = (_within(nouns, links.match, terms) for terms in (links.cause, links.effect))
    denied = np.isin(match, links.match[links.denied])
    modifies = (parse.word(token + 1)["pos"] <= Pos.SUFFIX) & parse.together(token, token + 1)
    forward = in_cause[x] & in_effect[y]
    places = {
        Place.NEAREST: number == 0,
        Place.CONNECTED: forward & ~denied,
        Place.OPPOSED: forward & denied | in_effect[x] & in_cause[y],
        Place.X_LINKED: (in_cause | in_effect)[x],
        Place.Y_LINKED: (in_cause | in_effect)[y],
        Place.X_MODIFIES: modifies[x],
        Place.Y_MODIFIES: modifies[y],
    }
    place = np.bitwise_or.reduce([has * np.uint32(bit) for bit, has in places.items()])
    return match, token[x], token[y], place


def _within(nouns: np.ndarray, match: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Whether each noun is a word of one of the terms of its match."""
    inside = []
    for first, end in ((terms["of_first"], terms["of_end"]), (terms["first"], terms["end"])):
        term, offset = spread(end - first)
        inside.append(match[term] << 32 | first[term] + offset)
    return np.isin(nouns["match"] << 32 | nouns["token"], np.concatenate(inside))


def halves(parse: Parse, nouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens of each two of the nouns that make one phrase."""
    tokens = np.unique(nouns["token"])
    left, right = tokens[:-1], tokens[1:]
    between = parse.word(left + 1)
    joined = words.OF.has(between["key"]) | np.isin(between["particle"], (GA, WO))
    one = ((right == left + 1) | (right == left + 2) & joined) & parse.together(left, right)
    return left[one], right[one]
