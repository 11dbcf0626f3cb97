"""Groups tokens into bunsetsu: a few rules, then a linear model over hashed features of each gap."""

import numpy as np

from saijiki.models.japanese.compiled import compiled, mix
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import Flag

SLOT_BITS = 18
FEATURES = 20
JOIN, SPLIT, UNDECIDED = 0, 1, 2


def chunk(tokens: Tokens, weights: np.ndarray) -> np.ndarray:
    """For each token, whether it begins a bunsetsu."""
    begins = np.empty(len(tokens.words), bool)
    _chunk(tokens.words, tokens.sentence, tokens.starts, tokens.ends, weights, np.empty(FEATURES, np.int64), begins)
    return begins


@compiled
def _chunk(
    words: np.ndarray,
    sentence: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    slots: np.ndarray,
    begins: np.ndarray,
) -> None:
    for token in range(len(words)):
        decision = read_gap(words, sentence, starts, ends, token, slots)
        if decision == UNDECIDED:
            score = 0
            for slot in slots:
                score += weights[slot]
            decision = SPLIT if score > 0 else JOIN
        begins[token] = decision == SPLIT


@compiled
def read_gap(
    words: np.ndarray, sentence: np.ndarray, starts: np.ndarray, ends: np.ndarray, token: int, slots: np.ndarray
) -> int:
    """What the rules say of the gap before a token. Where they are UNDECIDED, fills `slots` with its features."""
    if token == 0 or sentence[token] != sentence[token - 1]:
        return SPLIT
    left, right = words[token - 1], words[token]
    if left["flags"] & Flag.OPENING or (right["pos"] >= Pos.PARTICLE and not right["flags"] & Flag.OPENING):
        return JOIN
    if left["flags"] & Flag.MODAL_LEAD and right["flags"] & Flag.MODAL and left["particle"] == 0:
        return JOIN  # 飲まなければ|ならない
    if left["flags"] & Flag.VERB_PREFIX and right["pos"] == Pos.VERB:
        return JOIN  # 相|次ぐ
    if (
        left["pos"] <= Pos.NUMERAL
        and right["pos"] == Pos.VERB
        and not right["flags"] & (Flag.ASPECT | Flag.CONTINUATIVE)
    ):
        return SPLIT  # 雨|降る
    # At the edge of a sentence, the nearest token stands in for the missing one.
    before = words[token - 2 if token > 1 and sentence[token - 2] == sentence[token] else token - 1]
    after = words[token + 1 if token + 1 < len(words) and sentence[token + 1] == sentence[token] else token]
    last = words[token + 2] if token + 2 < len(words) and sentence[token + 2] == sentence[token] else after
    tags, forms = mix(left["tag"], right["tag"]), mix(left["form"], right["form"])
    features = (
        mix(left["form"], right["tag"]),
        mix(left["tag"], right["form"]),
        mix(left["form"], right["pos"]),
        mix(left["pos"], right["lemma"]),
        mix(left["inflection"], right["inflection"]),
        mix(left["inflection"], right["form"]),
        mix(left["shape"], right["tag"]),
        mix(left["tag"], right["shape"]),
        mix(left["shape"], right["shape"]),
        tags + (starts[token] > ends[token - 1]),
        tags + before["tag"],
        tags + after["tag"],
        tags + after["form"],
        forms,
        forms + before["form"],
        forms + after["form"],
        forms + before["inflection"],
        mix(before["form"], left["form"]) + right["tag"],
        mix(right["form"], after["form"]) + left["inflection"],
        mix(mix(right["form"], after["form"]), last["lemma"]) + left["pos"],
    )
    for number in range(FEATURES):
        slots[number] = mix(features[number], number) >> (64 - SLOT_BITS) & (1 << SLOT_BITS) - 1
    return UNDECIDED
