"""A parsed batch, and the phrases in it. A phrase is given by its stop: its first verb, adjective or particle."""

from typing import Any, NamedTuple

import numpy as np

from saijiki.models.causes.vocabulary import Kind, look_up
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import PARTICLES, Extraction, Pos
from saijiki.models.japanese.words import Flag

# Tokens in a compound, and bunsetsu between a verb and its subject.
COMPOUND, REACH = 7, 6
WA, MO, GA, WO, NI, DE, TO = map(PARTICLES.index, "はもがをにでと")
NOWHERE = 0  # No noun ends before the first token.


class Parse(NamedTuple):
    words: np.ndarray  # [token]: its WORD
    owner: np.ndarray  # [token]: its bunsetsu
    bunsetsu: np.ndarray  # BUNSETSU


def parse_of(found: Extraction) -> Parse:
    sizes = np.diff(found.bunsetsu["first"], append=len(found.source.words))
    return Parse(found.source.words, np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), found.bunsetsu)


@compiled
def word(parse: Parse, token: int) -> Any:
    return parse.words[min(max(token, 0), len(parse.words) - 1)]


@compiled
def is_a(parse: Parse, token: int, kind: int) -> bool:
    return 0 <= token < len(parse.words) and look_up(parse.words[token]["key"])[0] & kind != 0


@compiled
def together(parse: Parse, first: int, last: int) -> bool:
    """Whether both are tokens of one sentence."""
    if min(first, last) < 0 or max(first, last) >= len(parse.words):
        return False
    return parse.bunsetsu[parse.owner[first]]["sentence"] == parse.bunsetsu[parse.owner[last]]["sentence"]


@compiled
def stop_of(parse: Parse, bunsetsu: int) -> int:
    """Where the bunsetsu's noun, if any, gives way to the rest."""
    end = parse.bunsetsu[bunsetsu]["end"]
    for token in range(parse.bunsetsu[bunsetsu]["first"], end):
        pos = parse.words[token]["pos"]
        makes_a_noun = token + 1 < end and parse.words[token + 1]["pos"] == Pos.SUFFIX  # 暑さ
        if Pos.PARTICLE <= pos <= Pos.AUXILIARY or (Pos.VERB <= pos <= Pos.ADJECTIVE and not makes_a_noun):
            return token + is_a(parse, token, Kind.TRAILING.value)
    return end


@compiled
def noun_before(parse: Parse, stop: int) -> tuple[int, int]:
    """The compound [first, end) that ends at the stop. It is empty if there is none."""
    floor, end = parse.bunsetsu[parse.owner[max(stop - 1, 0)]]["first"], stop
    while end - 1 > floor and (parse.words[end - 1]["pos"] == Pos.SYMBOL or is_a(parse, end - 1, Kind.TRAILING.value)):
        end -= 1
    first = end
    while first > floor:
        this, following = parse.words[first - 1], word(parse, first)
        fits = this["pos"] <= Pos.ADJECTIVAL_NOUN
        if first < end and following["pos"] == Pos.SUFFIX:
            fits = this["pos"] <= Pos.ADJECTIVE  # 暑さ
        elif first < end:
            joins = this["flags"] & Flag.JOINER != 0 and following["flags"] & Flag.LATIN != 0  # Wi-Fi
            fits = (fits or joins) and this["flags"] & Flag.TEMPORAL == 0
        if not fits:
            break
        first -= 1
    opening = word(parse, first)
    if opening["flags"] & Flag.FORMAL_ENDING and opening["length"] > 1 and word(parse, first + 1)["pos"] != Pos.SUFFIX:
        first += end - first > 1  # (例年)どおり梅雨
    return (first if end - first <= COMPOUND else end), end


@compiled
def subject_of(parse: Parse, verb: int, also: int) -> int:
    """The stop of the nearest noun that depends on the bunsetsu with が or `also`, or else with は or も."""
    topic = NOWHERE
    for child in range(verb - 1, max(verb - 1 - REACH, -1), -1):
        if parse.bunsetsu[child]["head"] != verb:
            continue
        stop = stop_of(parse, child)
        if parse.bunsetsu[child]["first"] < stop < parse.bunsetsu[child]["end"]:
            particle = parse.words[stop]["particle"]
            if particle in (GA, also):
                return stop
            if topic == NOWHERE and WA <= particle <= MO:
                topic = stop
    return topic
