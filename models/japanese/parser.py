"""The dependency parser.

Japanese heads lie to the right and arcs do not cross. So, going from right to left, a bunsetsu's head is the next
bunsetsu or one of that one's ancestors. A network with one hidden layer scores those candidates. The hidden layer is a
sum of one embedding per feature, and the sums for a bunsetsu as a dependent and as a head are each made only once.
"""

import math

import numpy as np

from saijiki.models.compiled import compiled, mix
from saijiki.models.japanese.bunsetsu import OTHER_CHILD
from saijiki.models.japanese.frames import LEVEL_BITS
from saijiki.models.japanese.weights import SCORE_UNIT, Weights

SLOT_BITS = 20
HIDDEN = 64
FEATURES = 16  # each of a dependent, of a head and of an arc
MAX_CANDIDATES = 10
_RING = 1024  # more than the bunsetsu of the longest sentence


def parse(words: np.ndarray, bunsetsu: np.ndarray, weights: Weights) -> None:
    """Fill in `head`, `confidence` and `children`."""
    sums = np.empty((_RING + 2, HIDDEN), np.int16)
    features, candidates = np.empty((2, FEATURES), np.int64), np.empty(MAX_CANDIDATES, np.int64)
    _parse(words, bunsetsu, weights.rows, weights.embeddings, weights.output, sums, features, candidates)


@compiled
def _parse(
    words: np.ndarray,
    bunsetsu: np.ndarray,
    rows: np.ndarray,
    embeddings: np.ndarray,
    output: np.ndarray,
    sums: np.ndarray,
    features: np.ndarray,
    candidates: np.ndarray,
) -> None:
    as_dependent, as_arc = sums[_RING], sums[_RING + 1]
    for number in range(len(bunsetsu) - 1, -1, -1):
        count = find_candidates(bunsetsu, number, candidates)
        bunsetsu_features(words, bunsetsu, number, features)
        if number and bunsetsu[number - 1]["sentence"] == bunsetsu[number]["sentence"]:
            _embed(features[1], rows, embeddings, sums[number % _RING])
        best, best_score, total = 0, -math.inf, 1.0
        if count > 1:
            _embed(features[0], rows, embeddings, as_dependent)
            for rank in range(count):
                arc_features(words, bunsetsu, number, candidates, rank, features[0])
                _embed(features[0], rows, embeddings, as_arc)
                as_head, points = sums[candidates[rank] % _RING], 0
                for unit in range(HIDDEN):
                    points += max(0, as_dependent[unit] + as_head[unit] + as_arc[unit]) * output[unit]
                score = points * SCORE_UNIT
                if score > best_score:
                    best, best_score, total = rank, score, total * math.exp(best_score - score) + 1
                else:
                    total += math.exp(score - best_score)
        if count:
            attach(bunsetsu, number, candidates[best])
            bunsetsu[number]["confidence"] = 1 / total


@compiled
def _embed(features: np.ndarray, rows: np.ndarray, embeddings: np.ndarray, total: np.ndarray) -> None:
    for unit in range(HIDDEN):
        total[unit] = 0
    for number in range(0, FEATURES, 4):  # four at a time, to write `total` less often
        a, b = rows[features[number]], rows[features[number + 1]]
        c, d = rows[features[number + 2]], rows[features[number + 3]]
        for unit in range(HIDDEN):
            total[unit] += embeddings[a, unit] + embeddings[b, unit] + embeddings[c, unit] + embeddings[d, unit]


@compiled
def find_candidates(bunsetsu: np.ndarray, number: int, candidates: np.ndarray) -> int:
    """List the possible heads, nearest first, and return how many there are."""
    head, count = number + 1, 0
    if head == len(bunsetsu) or bunsetsu[head]["sentence"] != bunsetsu[number]["sentence"]:
        return 0
    while head >= 0 and count < MAX_CANDIDATES:
        candidate = bunsetsu[head]
        # In 母が「窓を閉めて」と言った, the quoted predicate is out of reach.
        is_predicate = candidate["verb_end"] or (bunsetsu[number]["particle"] and not candidate["noun_end"])
        is_quoted = is_predicate and candidate["content_depth"] > bunsetsu[number]["depth"]
        if not (is_quoted and bunsetsu[number]["noun_end"] and candidate["head"] >= 0):
            candidates[count], count = head, count + 1
        if count and candidate["has_full_stop"] and 0 < candidate["depth"] == bunsetsu[number]["depth"]:
            break  # In 「熱がある。薬を飲め」, 熱が stays in its own sentence.
        head = candidate["head"]
    return count


@compiled
def attach(bunsetsu: np.ndarray, number: int, head: int) -> None:
    this = bunsetsu[number]
    this["head"] = head
    bunsetsu[head]["children"] |= 1 << (this["particle"] if this["noun_end"] else OTHER_CHILD)


@compiled
def _slot(feature: int, number: int) -> int:
    return mix(feature, number) >> (64 - SLOT_BITS) & (1 << SLOT_BITS) - 1


@compiled
def bunsetsu_features(words: np.ndarray, bunsetsu: np.ndarray, number: int, slots: np.ndarray) -> None:
    """Row 0 of `slots` describes the bunsetsu as a dependent, row 1 as a head."""
    this = bunsetsu[number]
    is_first = number == 0 or bunsetsu[number - 1]["sentence"] != this["sentence"]
    is_last = number + 1 == len(bunsetsu) or bunsetsu[number + 1]["sentence"] != this["sentence"]
    previous, following = bunsetsu[number - 1 + is_first], bunsetsu[number + 1 - is_last]
    content, first, last = words[this["content"]], words[this["first"]], words[this["last"]]
    second_last, final = words[max(this["last"] - 1, this["first"])], words[this["end"] - 1]
    suffix = words[min(max(this["content"] + 1, this["verb_end"]), this["last"])]
    following_content = words[following["content"]]
    kind = mix(this["particle"], (this["verb_end"] > 0) + 2 * (this["noun_end"] > 0))
    features = (
        mix(content["lemma"], 0),
        mix(content["tag"], 0),
        mix(content["shape"], 0),
        this["ending"],
        mix(last["lemma"], 0),
        mix(second_last["lemma"] if this["last"] - 1 > this["content"] else second_last["tag"], last["lemma"]),
        mix(final["lemma"] if this["end"] - 1 > this["last"] else 0, last["inflection"]),
        mix(first["tag"], min(this["content"] - this["first"], 2)),
        mix(suffix["lemma"], content["pos"]),
        mix(kind, is_first + 2 * is_last),
        mix(previous["ending"], 0) * (not is_first),
        mix(following["ending"], 0) * (not is_last),
        mix(following_content["tag"], following["head"] - number == 2) * (not is_last),
        mix(following_content["lemma"], 0) * (not is_last),
        mix(content["lemma"], last["lemma"]),
        mix(first["lemma"], 0) * (this["content"] > this["first"]),
    )
    for feature in range(FEATURES):
        slots[0, feature] = _slot(features[feature], feature)
        slots[1, feature] = _slot(features[feature], feature + FEATURES)


@compiled
def _vacancy(this: np.void, head: np.void) -> int:
    """Whether the head is a verb, how often it takes this noun's particle, and whether it has one already."""
    level = (head["frame"] >> LEVEL_BITS * this["particle"] & (1 << LEVEL_BITS) - 1) * (this["noun_end"] > 0)
    return (head["children"] >> this["particle"] & 1) + 2 * (head["verb_end"] > 0) + 4 * level


@compiled
def arc_features(
    words: np.ndarray, bunsetsu: np.ndarray, number: int, candidates: np.ndarray, rank: int, slots: np.ndarray
) -> None:
    this, head = bunsetsu[number], bunsetsu[candidates[rank]]
    before_head, passed = bunsetsu[candidates[rank] - 1], bunsetsu[candidates[max(rank - 1, 0)]]
    above = bunsetsu[head["head"]] if head["head"] >= 0 else head
    content, head_content, last = words[this["content"]], words[head["content"]], words[this["last"]]
    distance = candidates[rank] - number
    distance = distance if distance < 5 else 5 + (distance > 6) + (distance > 10)
    likeness = (content["lemma"] == head_content["lemma"]) + 2 * (content["tag"] == head_content["tag"])
    likeness += 4 * (content["shape"] == head_content["shape"]) + 8 * (this["ending"] == head["ending"])
    features = (
        mix(distance, min(rank, 4)),
        mix(this["ending"], min(distance, 3)),
        mix(min(before_head["commas"] - this["commas"], 2), min(before_head["topics"] - this["topics"], 2)),
        mix(min(before_head["verbs"] - this["verbs"], 3), head["head"] < 0),
        mix(head["children"], 0),
        mix(this["particle"], _vacancy(this, head)),
        mix(likeness, 0),
        mix(np.sign(before_head["depth"] - this["depth"]), np.sign(head["depth"] - this["depth"])),
        mix(this["ending"], head["ending"]),
        mix(last["lemma"], head_content["lemma"]),
        mix(mix(content["lemma"], this["particle"]), head_content["lemma"]),
        mix(passed["ending"], 0) * (rank > 0),
        mix(words[passed["content"]]["lemma"], 0) * (rank > 0),
        mix(above["ending"], above["head"] < 0) * (head["head"] >= 0),
        mix(words[above["content"]]["lemma"], 0) * (head["head"] >= 0),
        mix(
            mix(this["particle"], _vacancy(this, above) * (head["head"] >= 0)),
            min(head["head"] - candidates[rank], 3) * (head["head"] >= 0),
        ),
    )
    for feature in range(FEATURES):
        slots[feature] = _slot(features[feature], feature + 2 * FEATURES)
