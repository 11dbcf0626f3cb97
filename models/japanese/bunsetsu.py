"""Finds the noun, the particle and the verb inside each bunsetsu."""

import numpy as np

from saijiki.models.compiled import compiled, mix
from saijiki.models.hashing import text_key
from saijiki.models.japanese.extraction import PARTICLES, Pos
from saijiki.models.japanese.stop_words import OPENERS
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import Flag

WA, MO, GA, WO, NI, HE, DE, TO = map(PARTICLES.index, "はもがをにへでと")

# Positions are token numbers, ranges are [first, end), and an `_end` of 0 means that there is no such part.
ANATOMY = np.dtype(
    [
        ("sentence", "i4"),
        ("first", "i4"),
        ("end", "i4"),
        ("head", "i4"),
        ("content", "i4"),  # the word that carries the meaning
        ("last", "i4"),  # the last token that is not a symbol
        ("noun_first", "i4"),
        ("noun_end", "i4"),
        ("noun_parts", "i4"),  # bit p is set if the noun holds a word of Pos p
        ("verb_first", "i4"),  # 散歩 in 散歩した
        ("verb_end", "i4"),
        ("particle", "i4"),  # an index into PARTICLES
        ("children", "i4"),  # bit p is set once a noun with particle p depends on this; OTHER_CHILD for the rest
        ("depth", "i4"),  # brackets open after this bunsetsu
        ("content_depth", "i4"),  # brackets open at its content
        ("commas", "i4"),  # this and the next two count from the start of the sentence
        ("topics", "i4"),
        ("verbs", "i4"),
        ("has_full_stop", "?"),
        ("confidence", "f4"),  # the probability of `head`
        ("ending", "i8"),  # a hash of the last word and the punctuation
        ("frame", "i8"),  # of its verb; 0 if that is rare, passive or causative
    ],
    align=True,
)
OTHER_CHILD = len(PARTICLES)
_SURU, _FULL_STOP = np.uint64(text_key("為る")), np.uint64(text_key("。"))
_OPENERS = tuple(np.uint64(text_key(word)) for word in sorted(OPENERS))


def dissect(tokens: Tokens, begins: np.ndarray) -> np.ndarray:
    """The ANATOMY of the bunsetsu that begin at these tokens, without heads yet."""
    firsts = np.flatnonzero(begins)
    bunsetsu = np.zeros(len(firsts), ANATOMY)
    bunsetsu["first"], bunsetsu["end"] = firsts, np.append(firsts, len(begins))[1:]
    bunsetsu["sentence"], bunsetsu["head"] = tokens.sentence[firsts], -1
    _dissect(tokens.words, bunsetsu)
    return bunsetsu


@compiled
def _dissect(words: np.ndarray, bunsetsu: np.ndarray) -> None:
    depth = commas = topics = verbs = 0
    for number in range(len(bunsetsu)):
        this = bunsetsu[number]
        if number and this["sentence"] != bunsetsu[number - 1]["sentence"]:
            depth = commas = topics = verbs = 0
        this["content"] = this["last"] = this["first"]
        this["content_depth"], in_content = depth, True
        for token in range(this["first"], this["end"]):
            word = words[token]
            depth = max(0, depth + (word["flags"] & Flag.OPENING > 0) - (word["flags"] & Flag.CLOSING > 0))
            if word["pos"] != Pos.SYMBOL:
                this["last"] = token
                in_content &= word["pos"] < Pos.PARTICLE
                if in_content and not word["flags"] & Flag.ASPECT:
                    this["content"], this["content_depth"] = token, depth
        _find_verb(words, this)
        _find_noun(words, this)
        last, final = words[this["last"]], words[this["end"] - 1]
        is_function = last["pos"] >= Pos.PARTICLE
        this["ending"] = mix(
            last["form"] if is_function else last["inflection"], final["tag"] * (final["pos"] == Pos.SYMBOL)
        )
        this["has_full_stop"] = final["key"] == _FULL_STOP
        commas += final["flags"] & Flag.COMMA > 0
        topics += last["particle"] == WA
        verbs += this["verb_end"] > 0
        this["depth"], this["commas"], this["topics"], this["verbs"] = depth, commas, topics, verbs


@compiled
def _find_verb(words: np.ndarray, this: np.void) -> None:
    """The first verb, unless the bunsetsu is built on something else (暑くなる, 雨である, 使い方)."""
    verb = this["first"]
    while verb < this["end"] and words[verb]["pos"] != Pos.VERB:
        if words[verb]["pos"] == Pos.ADJECTIVE or Pos.PARTICLE <= words[verb]["pos"] <= Pos.AUXILIARY:
            return
        verb += 1
    if verb == this["end"]:
        return
    if this["first"] < verb < this["end"] - 1 and words[verb - 1]["pos"] == Pos.NOUN:
        verb += words[verb + 1]["key"] == _SURU and not words[verb]["flags"] & Flag.SUPPORT  # 衝動買いする
    first, end = verb, verb + 1
    if words[verb]["flags"] & Flag.SUPPORT:
        while first > this["first"] and words[first - 1]["pos"] <= Pos.ADVERB:
            is_adverb = words[first - 1]["pos"] == Pos.ADVERB or words[first - 1]["flags"] & Flag.TEMPORAL
            if first < verb and is_adverb and not words[first]["flags"] & Flag.BOUND:
                break
            first -= 1
    elif first > this["first"]:
        if words[first - 1]["flags"] & Flag.VERB_PREFIX or words[first]["flags"] & Flag.BOUND:
            first -= 1
        elif words[first]["flags"] & Flag.ASPECT and (
            words[first - 1]["flags"] & Flag.ADJECTIVAL or words[first - 1]["pos"] == Pos.ADJECTIVAL_NOUN
        ):
            return  # 下手すぎる
    while end < this["end"] and words[end]["pos"] == Pos.VERB and not words[end]["flags"] & Flag.ASPECT:
        end += 1
    if end < this["end"] and words[end]["pos"] <= Pos.SUFFIX and words[end - 1]["flags"] & Flag.CONTINUATIVE:
        return
    this["verb_first"], this["verb_end"] = first, end
    if end == this["end"] or not words[end]["flags"] & Flag.VOICE:
        this["frame"] = words[end - 1 - (first < verb and words[verb]["flags"] & Flag.SUPPORT > 0)]["frame"]


@compiled
def _find_noun(words: np.ndarray, this: np.void) -> None:
    """The compound noun that only particles follow, and the last case particle among them (or else は or も)."""
    head, particle = this["last"], 0
    while head > this["first"]:
        word = words[head]
        if word["particle"]:
            is_toka = word["particle"] == TO and head < this["last"] and words[head + 1]["flags"] & Flag.FOCUS > 0
            if (particle <= MO and not is_toka) or word["particle"] == HE:  # 外へと
                particle = word["particle"]
        elif word["pos"] != Pos.SYMBOL and not word["flags"] & Flag.FOCUS:
            break
        head -= 1
    word = words[head]
    if word["pos"] > Pos.SUFFIX and not word["flags"] & Flag.NOMINALISER:
        is_misread = word["pos"] == Pos.ADJECTIVAL_NOUN or word["flags"] & (Flag.CONTINUATIVE | Flag.KATAKANA)
        if not (is_misread and word["pos"] < Pos.PARTICLE and GA <= particle <= WO):
            return
    if word["flags"] & Flag.NOMINALISER and particle in (DE, NI):  # ので and のに are connectives
        return
    first = head
    while first > this["first"] and word["pos"] != Pos.PARTICLE:
        left = words[first - 1]
        if left["flags"] & Flag.JOINER and first - 1 > this["first"]:
            is_one_script = words[first - 2]["flags"] & words[first]["flags"] & (Flag.LATIN | Flag.KATAKANA)
            if not is_one_script and words[first]["pos"] != Pos.NUMERAL:
                break
        elif left["flags"] & Flag.TEMPORAL and words[first]["pos"] != Pos.SUFFIX:
            if not words[first]["flags"] & Flag.BOUND:
                break
        elif left["pos"] > Pos.ADJECTIVE and not left["flags"] & Flag.KATAKANA:
            break
        if _is_adverb_before_noun(words, this["first"], first):
            break
        first -= 1
    this["noun_first"], this["noun_end"], this["particle"] = first, head + 1, particle
    for token in range(first, head + 1):
        this["noun_parts"] |= 1 << words[token]["pos"]


@compiled
def _is_adverb_before_noun(words: np.ndarray, first: int, noun: int) -> bool:
    """3日間|雨, ご覧の通り|桜; but not 3日連続 or 通り沿い."""
    left, right = words[noun - 1], words[noun]
    if not left["flags"] & Flag.DURATION or right["pos"] != Pos.NOUN or right["flags"] & (Flag.VERBAL | Flag.FORMAL):
        return False
    return noun - 1 == first if left["key"] in _OPENERS else noun - 1 > first and words[noun - 2]["pos"] == Pos.NUMERAL
