"""Groups tokens into bunsetsu: a few rules, then a linear model over hashed features of each gap."""

import numpy as np

from saijiki.models.compiled import compiled, mix
from saijiki.models.hashing import text_key
from saijiki.models.japanese.extraction import PARTICLES, Pos
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import Flag

SLOT_BITS = 18
FEATURES = 20
MAX_TAIL_PARTICLES = 2
MAX_SYMBOLS = 8
JOIN, SPLIT, UNDECIDED = 0, 1, 2
_IRU, _SURU, _ZU, _DE = (np.uint64(text_key(word)) for word in ("居る", "為る", "ず", "で"))
_WA = PARTICLES.index("は")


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
    if left["pos"] == Pos.SYMBOL and not right["flags"] & Flag.LATIN and _follows_a_phrase(words, sentence, token):
        return SPLIT  # 降ったので💦|傘を
    if left["pos"] == Pos.ADVERB and left["flags"] & Flag.FORMAL:
        return SPLIT  # ちゃんと|する
    if right["key"] == _IRU and token > 2 and words[token - 3]["key"] == _ZU and left["particle"] == _WA:
        return JOIN  # 飲まずには|いられない
    is_modal = left["flags"] & Flag.MODAL_LEAD > 0 and right["flags"] & Flag.MODAL > 0
    if is_modal and (left["particle"] == 0 or (left["particle"] == _WA and token > 2 and _is_te(words, token - 2))):
        return JOIN  # 飲まなければ|ならない, 飲まなくては|だめ
    if right["flags"] & (Flag.TAIL_NOUN | Flag.TAIL_END) and _is_in_tail(words, sentence, token):
        return JOIN
    # At the edge of a sentence, the nearest token stands in for the missing one.
    before = words[token - 2 if token > 1 and sentence[token - 2] == sentence[token] else token - 1]
    after = words[token + 1 if token + 1 < len(words) and sentence[token + 1] == sentence[token] else token]
    if right["pos"] == Pos.VERB:
        if left["flags"] & Flag.VERB_PREFIX or right["flags"] & Flag.BOUND:
            return JOIN  # 相|次ぐ, 対応|づける
        if left["pos"] == Pos.NOUN and right["flags"] & Flag.CONTINUATIVE and after["key"] == _SURU != right["key"]:
            return JOIN  # 衝動|買いする
        is_surely_verb = not right["flags"] & Flag.CONTINUATIVE or after["flags"] & Flag.VERB_ENDING > 0
        if left["pos"] <= Pos.NUMERAL and is_surely_verb and not right["flags"] & Flag.ASPECT:
            return SPLIT  # 雨|降る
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


@compiled
def _is_te(words: np.ndarray, token: int) -> bool:
    """Sudachi does not always normalise the で of 飲んで to て."""
    return words[token]["flags"] & Flag.TE > 0 or (words[token]["key"] == _DE and words[token - 1]["pos"] == Pos.VERB)


@compiled
def _follows_a_phrase(words: np.ndarray, sentence: np.ndarray, token: int) -> bool:
    """Whether a predicate or a particle stands before the few symbols on the left."""
    may_join = words[token - 1]["flags"] & (Flag.JOINER | Flag.CLOSING) > 0  # 「走る」系
    for other in range(token - 2, max(token - 2 - MAX_SYMBOLS, -1), -1):
        pos = words[other]["pos"]
        if pos != Pos.SYMBOL:
            return (pos >= Pos.PARTICLE or (pos >= Pos.VERB and not may_join)) and sentence[other] == sentence[token]
    return False


@compiled
def _is_in_tail(words: np.ndarray, sentence: np.ndarray, token: int) -> bool:
    """Whether the gap is one of those in 飲む|ことが|できる, 飲む|わけでは|ない or 飲みたく|ない."""
    step = 1 if words[token]["flags"] & Flag.TAIL_NOUN else -1
    other = token + step
    for _ in range(MAX_TAIL_PARTICLES):
        if 0 <= other < len(words) and (words[other]["particle"] or words[other]["flags"] & Flag.COPULA):
            other += step
    noun, end = min(token, other), max(token, other)
    if noun < 1 or end == len(words) or sentence[noun - 1] != sentence[end]:
        return False
    lead = words[noun - 1]
    follows_verb = lead["pos"] == Pos.VERB or lead["pos"] == Pos.AUXILIARY or lead["flags"] & Flag.TE > 0
    follows_verb &= not lead["flags"] & Flag.COPULA
    return follows_verb and words[noun]["flags"] & Flag.TAIL_NOUN > 0 and words[end]["flags"] & Flag.TAIL_END > 0
