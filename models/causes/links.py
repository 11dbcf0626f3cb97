"""The cause and the effect that each cue connects in the parse."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from saijiki.models.causes.cues import CUES, DIMENSIONS, PLAIN, ROLES, Role
from saijiki.models.causes.parse import GA, NI, NOWHERE, TO, WA, Parse, is_a, stop_of, subject_of, together, word
from saijiki.models.causes.terms import ACTION, HAPPENING, PHRASE, read_terms
from saijiki.models.causes.vocabulary import AND, Kind, keys_of
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

TAME, NI_YORU, NO_KEKKA = map(CUES.index, ("のため", "による", "の結果"))
_AND = keys_of(AND)
# After these, ため gives a reason and not a purpose: 故障したため, 暑いため.
_STATES = Pos.AUXILIARY.value, Pos.ADJECTIVE.value
# What a cue joins: the phrase before it (`near`), and the other. `refused` is a negated cue: 招かない.
_ENDS = np.dtype([("near", PHRASE), ("far", PHRASE), ("role", "i8"), ("refused", "?"), ("found", "?")], align=True)


@dataclass(frozen=True)
class Links:
    """`match` is a row of the cues, and `cause` and `effect` are TERMs.

    A link is `denied` when just one end is negated: 勉強しないと失敗する does not say that 勉強 causes 失敗.
    """

    match: np.ndarray
    cause: np.ndarray
    effect: np.ndarray
    purpose: np.ndarray
    denied: np.ndarray


def find_links(parse: Parse, matches: np.ndarray) -> Links:
    ends = np.zeros(len(matches), _ENDS)
    _find_ends(parse, matches, ends)
    match = np.flatnonzero(ends["found"])
    ends = ends.take(match)
    near, far = read_terms(parse, ends["near"]), read_terms(parse, ends["far"])
    near["negated"] |= ends["role"] == Role.LACK
    far["negated"] |= ends["refused"]
    after_cue = matches["end"][match]  # Sudachi may take the より of により for the start of the next noun.
    for first, end in (("of_first", "of_end"), ("first", "end")):
        far[first] = np.where(far[end] > after_cue, np.maximum(far[first], after_cue), far[first])

    # A plain cue needs a happening and any event, or two changes.
    evident = (matches["cue"][match] != PLAIN) | (near["event"] + far["event"] >= ACTION + HAPPENING)
    rows, both = np.flatnonzero(near["found"] & far["found"] & evident), np.concatenate((near, far))
    backward = ends["role"][rows] >= Role.PURPOSE
    cause, effect = both.take(rows + len(near) * backward), both.take(rows + len(near) * ~backward)
    also, others = _listed_before(parse, cause)
    rows, cause = np.append(rows, rows[also]), np.concatenate((cause, others))
    effect = np.concatenate((effect, effect.take(also)))
    return Links(match[rows], cause, effect, ends["role"][rows] == Role.PURPOSE, cause["negated"] != effect["negated"])


@compiled
def _find_ends(parse: Parse, matches: np.ndarray, found: np.ndarray) -> None:
    for row in range(len(matches)):
        first, end, ends = matches[row]["first"], matches[row]["end"], found[row]
        role = ends["role"] = _role(parse, matches[row])
        if role < 0 or not together(parse, first - 1, first):
            continue
        bunsetsu = parse.owner[end - 1]
        if role == Role.OUTCOME:
            stop = subject_of(parse, bunsetsu, GA)
            if stop == NOWHERE:
                continue
            bunsetsu, ends["refused"] = parse.owner[stop - 1], _is_refused(parse, end)
        elif parse.bunsetsu[bunsetsu]["head"] >= 0:
            stop, bunsetsu = _last_of_phrase(parse, parse.bunsetsu[bunsetsu]["head"])
        else:
            continue
        before = parse.owner[first - 1]
        after_a_clause = role == Role.CAUSE and matches[row]["cue"] >= DIMENSIONS  # 雨が降ったせいで
        ends["near"]["stop"] = min(stop_of(parse, before), first) if after_a_clause else first
        ends["near"]["bunsetsu"] = before
        ends["far"]["stop"], ends["far"]["bunsetsu"], ends["found"] = stop, bunsetsu, True


@compiled
def _role(parse: Parse, match: Any) -> int:
    """The cue's Role here, or -1: 予報によると, 人によっては and 調査の結果を are not about causes."""
    cue, end = match["cue"], match["end"]
    goes_on = together(parse, match["first"], end)
    particle, modifies = word(parse, end)["particle"] * goes_on, goes_on and is_a(parse, end, Kind.OF.value)
    if cue == TAME and (particle == NI or modifies):
        return Role.PURPOSE.value
    if cue == PLAIN:
        return Role.CAUSE.value if _gives_a_reason(parse, match["first"], end) else -1
    idle = (cue == NI_YORU and particle == TO) or (cue == NO_KEKKA and (particle > 0 or modifies))
    return -1 if idle or (ROLES[cue] == Role.CAUSE and particle == WA) else ROLES[cue]


@compiled
def _gives_a_reason(parse: Parse, first: int, end: int) -> bool:
    """Not so in 雨でも and 工事である, where the bunsetsu goes on, nor in 合格するため."""
    if word(parse, first)["flags"] & Flag.TAME and word(parse, first - 1)["pos"] not in _STATES:
        return False
    return end < len(parse.words) and (
        parse.owner[end] != parse.owner[end - 1] or parse.words[end]["flags"] & Flag.COMMA != 0
    )


@compiled
def _is_refused(parse: Parse, end: int) -> bool:
    """つながらない, つながっていません."""
    for token in range(end, end + (4 if word(parse, end + 2)["pos"] == Pos.AUXILIARY else 2)):
        if together(parse, end - 1, token) and is_a(parse, token, Kind.NOT.value):
            return True
    return False


@compiled
def _last_of_phrase(parse: Parse, bunsetsu: int) -> tuple[int, int]:
    """The bunsetsu with its stop, or the next in 円安による価格の上昇, whichever noun the parser chose."""
    stop = stop_of(parse, bunsetsu)
    if parse.bunsetsu[bunsetsu]["head"] >= 0 and is_a(parse, stop, Kind.OF.value):
        onward = stop_of(parse, bunsetsu + 1)
        is_event = parse.words[onward - 1]["flags"] & Flag.VERBAL and parse.bunsetsu[bunsetsu]["head"] == bunsetsu + 1
        if onward > stop + 1 and (is_event or is_a(parse, onward - 1, Kind.CHANGE.value)):
            return onward, bunsetsu + 1
    return stop, bunsetsu


def _listed_before(parse: Parse, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 台風 of 台風や地震: the rows that have such a term before them, and those terms."""
    joint = np.where(terms["of_end"] > 0, terms["of_first"], terms["first"]) - 1
    sentence = parse.bunsetsu["sentence"][parse.owner[np.maximum([joint - 1, joint + 1], 0)]]
    rows = np.flatnonzero(
        (parse.words["key"][joint, np.newaxis] == _AND).any(1) & (joint > 0) & (sentence[0] == sentence[1])
    )
    phrases = np.zeros(len(rows), PHRASE)
    phrases["stop"], phrases["bunsetsu"] = joint[rows], parse.owner[joint[rows] - 1]
    others = read_terms(parse, phrases)
    others["negated"] = terms["negated"][rows]
    return rows[others["found"]], others[others["found"]]
