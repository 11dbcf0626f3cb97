"""The term that a phrase names: a whole compound noun (原油価格), or a change with its subject (来客数の減少)."""

from typing import Any

import numpy as np

from saijiki.models.causes.parse import (
    NI,
    NOWHERE,
    TO,
    WO,
    Parse,
    is_a,
    noun_before,
    stop_of,
    subject_of,
    together,
    word,
)
from saijiki.models.causes.vocabulary import Kind, keys_of, look_up
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

# Light words in a row that are looked through, and characters in a compound.
DEPTH, CHARACTERS = 3, 60
# Tokens [first, end) are the head, and [of_first, of_end) say of what. `verb` is a position in NOUNS, or -1.
# `event` is ACTION for a サ変 noun, CHANGE for a change of something, HAPPENING, or else 0.
TERM = np.dtype(
    [
        *[(name, "i4") for name in ("of_first", "of_end", "first", "end", "verb", "event")],
        *[(name, "?") for name in ("negated", "found")],
    ],
    align=True,
)
ACTION, CHANGE, HAPPENING = 1, 2, 3
[_TWO] = keys_of(["二"])  # 二日酔い and 二次災害 count nothing.
_NO_OPENINGS = Pos.PRONOUN.value, Pos.SUFFIX.value, Pos.SYMBOL.value
# A phrase to read. One whose stop is its first token is a verb or an adjective.
PHRASE = np.dtype([("stop", "i8"), ("bunsetsu", "i8")])


def read_terms(parse: Parse, phrases: np.ndarray) -> np.ndarray:
    terms = np.zeros(len(phrases), TERM)
    _read_all(parse, np.ascontiguousarray(phrases), terms)
    return terms


@compiled
def _read_all(parse: Parse, phrases: np.ndarray, terms: np.ndarray) -> None:
    for row in range(len(terms)):
        _read(parse, phrases[row]["stop"], phrases[row]["bunsetsu"], terms[row])


@compiled
def _read(parse: Parse, stop: int, bunsetsu: int, term: Any) -> None:
    """A light word stands for the phrase before it: 事故 in 事故が起きる, and 中止 in 中止になる."""
    outer = NOWHERE  # The subject of a light word serves the term as well: 輸出が好調に推移する.
    for _ in range(DEPTH + 1):
        is_verb = stop == parse.bunsetsu[bunsetsu]["first"]
        first, end = (stop, stop + 1) if is_verb else noun_before(parse, stop)
        if is_verb and together(parse, first, end) and _is_an_excess(parse, end):
            is_verb, end = False, end + 1
        one_word = end - first == 1 + is_a(parse, end - 1, Kind.TURNING.value)
        kind, verb = look_up(word(parse, first)["key"]) if one_word else (0, -1)
        subject = subject_of(parse, bunsetsu, WO)
        attached = is_a(parse, first - 1, Kind.OF.value) and together(parse, first - 1, first)
        argument = first - 1 if attached else subject
        term["negated"] ^= _is_negated(parse, stop, bunsetsu)
        if not kind & Kind.LIGHT:
            term["first"], term["end"], term["verb"] = first, end, verb if is_verb else -1
            term["negated"] ^= is_verb and kind & Kind.LACK != 0
            _classify(parse, term, is_verb)
            if kind & Kind.CHANGE and is_verb == (verb >= 0):
                for owner in (argument, outer):
                    if owner != NOWHERE and not term["of_end"]:
                        _complete(parse, owner, term)
            return
        stop = _complement(parse, bunsetsu, kind)
        if stop != NOWHERE:
            bunsetsu -= 1
        elif argument != NOWHERE:
            stop, bunsetsu = argument, parse.owner[argument - 1]
        else:
            return
        if subject != NOWHERE and subject < stop:
            outer = subject


@compiled
def _classify(parse: Parse, term: Any, is_verb: bool) -> None:
    """Whether the head is a term by itself, and what it is of an event."""
    first, end = term["first"], term["end"]
    last, happens = word(parse, end - 1), is_a(parse, end - 1, Kind.HAPPENING.value)
    if is_verb:
        term["found"] = happens and term["verb"] >= 0
    else:
        is_quality = end - first == 1 and last["pos"] == Pos.ADJECTIVAL_NOUN and not happens  # 慎重になる
        term["found"] = not is_quality and _names_a_thing(parse, first, end)
    if end - first > 1 and _is_an_excess(parse, end - 1):
        term["found"] = happens = True
    if happens:
        term["event"] = HAPPENING
    elif end - first > 1 and (is_a(parse, end - 1, Kind.CHANGE.value) or word(parse, end - 2)["pos"] == Pos.ADJECTIVE):
        term["event"] = CHANGE  # 価格上昇, 重さ
    elif last["flags"] & Flag.VERBAL:
        term["event"] = ACTION


@compiled
def _is_an_excess(parse: Parse, token: int) -> bool:
    """Whether this is the すぎ of 飲みすぎ, and not of 飲みすぎる, 暑すぎ or しすぎ."""
    stem = word(parse, token - 1)
    is_action = stem["pos"] == Pos.VERB and not stem["flags"] & Flag.SUPPORT
    return is_action and word(parse, token)["length"] == len("すぎ") and is_a(parse, token, Kind.EXCESS.value)


@compiled
def _complement(parse: Parse, light: int, kind: int) -> int:
    """The stop of the bunsetsu that leans on a light word: 中止に(なる), 故障した(こと)."""
    if light == 0 or parse.bunsetsu[light - 1]["head"] != light:
        return NOWHERE
    stop = stop_of(parse, light - 1)
    next_to = word(parse, stop)
    becomes = next_to["particle"] == NI or next_to["particle"] == TO or next_to["pos"] == Pos.ADJECTIVE
    return stop if kind & Kind.CLAUSE or (kind & Kind.BECOME and becomes) else NOWHERE


@compiled
def _complete(parse: Parse, stop: int, term: Any) -> None:
    """Tell a change of what it is. A measure takes the noun before it along: 客の数."""
    first, end = noun_before(parse, stop)
    own_end = end
    if end - first == 1 and is_a(parse, first, Kind.MEASURE.value):
        if not is_a(parse, first - 1, Kind.OF.value) or not together(parse, first - 2, first):
            return
        first, own_end = noun_before(parse, first - 1)
    if _names_a_thing(parse, first, own_end):
        term["of_first"], term["of_end"], term["found"] = first, end, True
        is_state = parse.words[term["first"]]["pos"] == Pos.ADJECTIVE  # 客が多い
        term["event"] = max(term["event"], ACTION if is_state else CHANGE)


@compiled
def _names_a_thing(parse: Parse, first: int, end: int) -> bool:
    if end == first:
        return False
    opening, last, characters = parse.words[first]["pos"], parse.words[end - 1], 0
    for token in range(first, end):
        characters += parse.words[token]["length"]
    formal = last["flags"] & (Flag.FORMAL.value if end - first == 1 else Flag.FORMAL_ENDING.value) != 0
    counts = opening == Pos.NUMERAL and not (
        parse.words[first]["key"] == _TWO and is_a(parse, end - 1, Kind.HAPPENING.value)
    )
    opens = not (counts or opening in _NO_OPENINGS)
    return opens and not formal and last["pos"] != Pos.PREFIX and characters <= CHARACTERS


@compiled
def _is_negated(parse: Parse, stop: int, bunsetsu: int) -> bool:
    negated = False
    for token in range(stop, min(stop + 6, parse.bunsetsu[bunsetsu]["end"])):
        negated ^= is_a(parse, token, Kind.NOT.value)
    return negated
