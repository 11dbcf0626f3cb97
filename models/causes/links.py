"""The cause and the effect that each cue connects in the parse."""

from dataclasses import dataclass

import numpy as np

from saijiki.models.causes import vocabulary as words
from saijiki.models.causes.cues import CUES, ROLES, Role
from saijiki.models.causes.terms import GA, NI, NOWHERE, TO, WA, Parse
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

TAME, NI_YORU, NO_KEKKA = map(CUES.index, ("のため", "による", "の結果"))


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
    cue, first, end = matches["cue"], matches["first"], matches["end"]
    own, after = parse.bunsetsu(end - 1), parse.word(end)
    particle = after["particle"] * parse.together(first, end)
    modifies = words.OF.has(after["key"]) & parse.together(first, end)
    role = np.where((cue == TAME) & ((particle == NI) | modifies), Role.PURPOSE, ROLES[cue])
    # 予報によると, 人によっては and 調査の結果を are not about causes.
    idle = (cue == NI_YORU) & (particle == TO) | (role == Role.CAUSE) & (particle == WA)
    idle |= (cue == NO_KEKKA) & ((particle > 0) | modifies)

    head = parse.heads[own]
    subject = parse.subject(own, (GA,))
    stop = np.where(role == Role.OUTCOME, subject, _last_of_phrase(parse, head.clip(0)))
    bunsetsu = parse.bunsetsu(stop - 1)
    bunsetsu = np.where((role != Role.OUTCOME) & (bunsetsu < head), head, bunsetsu)
    match = np.flatnonzero(~idle & np.where(role == Role.OUTCOME, subject != NOWHERE, head >= 0))
    match = match[parse.together(first[match] - 1, first[match])]
    near = parse.terms(first[match], parse.bunsetsu(first[match] - 1))
    far = parse.terms(stop[match], bunsetsu[match])
    near["negated"] |= role[match] == Role.LACK
    refused = words.NOT.has(after["key"]) | words.NOT.has(parse.word(end + 1)["key"]) | _is_polite_no(parse, end)
    far["negated"] |= (refused & (role == Role.OUTCOME) & parse.together(first, end + 1))[match]

    backward = role[match] >= Role.PURPOSE
    cause, effect = np.where(backward, far, near), np.where(backward, near, far)
    whole = cause["found"] & effect["found"]
    match, cause, effect = match[whole], cause[whole], effect[whole]
    also, others = _listed_before(parse, cause)
    match, cause, effect = np.append(match, match[also]), np.append(cause, others), np.append(effect, effect[also])
    return Links(match, cause, effect, role[match] == Role.PURPOSE, cause["negated"] != effect["negated"])


def _is_polite_no(parse: Parse, end: np.ndarray) -> np.ndarray:
    """つながっていません."""
    auxiliary = parse.word(end + 2)["pos"] == Pos.AUXILIARY
    return auxiliary & parse.together(end, end + 3) & words.NOT.has(parse.word(end + np.c_[2:4])["key"]).any(0)


def _last_of_phrase(parse: Parse, bunsetsu: np.ndarray) -> np.ndarray:
    """The stop of each bunsetsu, or of the next in 円安による価格の上昇, whichever noun the parser chose."""
    stop = parse.stop(bunsetsu)
    onward = parse.stop((bunsetsu + 1).clip(max=len(parse.heads) - 1))
    last = parse.word(onward - 1)
    is_event = (last["flags"] & Flag.VERBAL > 0) & (parse.heads[bunsetsu] == bunsetsu + 1)
    goes_on = words.OF.has(parse.word(stop)["key"]) & parse.together(stop, onward - 1) & (onward > stop + 1)
    return np.where(goes_on & (is_event | words.CHANGES.has(last["key"])), onward, stop)


def _listed_before(parse: Parse, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 台風 of 台風や地震: the rows that have such a term before them, and those terms."""
    joint = np.where(terms["of_end"] > 0, terms["of_first"], terms["first"]) - 1
    rows = np.flatnonzero(words.AND.has(parse.word(joint)["key"]) & parse.together(joint - 1, joint + 1))
    others = parse.terms(joint[rows], parse.bunsetsu(joint[rows] - 1))
    others["negated"] = terms["negated"][rows]
    return rows[others["found"]], others[others["found"]]
