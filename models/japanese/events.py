"""Pairs each noun with the verb that it depends on, and decides which of those events are stop events."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from saijiki.models.hashing import combine, text_key
from saijiki.models.japanese import stop_words
from saijiki.models.japanese.bunsetsu import DE, GA, MO, NI, TO, WA, WO
from saijiki.models.japanese.extraction import EVENT, PARTICLES, Pos, Trait
from saijiki.models.japanese.predicates import Predicates
from saijiki.models.japanese.tokens import Tokens, is_among, key_set, text_keys
from saijiki.models.japanese.words import HIRAGANA, Flag

DOUBTFUL_BELOW = 0.7
MAX_NOUN = 24  # characters

_PARTICLE_KEYS = np.array([text_key({"は": "", "も": "", "へ": "に"}.get(name, name)) for name in PARTICLES], np.uint64)
_STATES, _SUN_VERBS = key_set(stop_words.STATES), key_set(stop_words.SUN_VERBS)
_FEEL, _LOOK = text_key("感じる"), text_key("見える")  # 客は(減ったように)見える only gives an opinion
_ADVERBIAL_EVENTS = combine(*np.array([list(map(text_key, pair)) for pair in stop_words.ADVERBIAL_EVENTS], np.uint64).T)
_NARU, _SUN = text_key("成る"), text_key("日")
_FIRST_EMOJI = 0x1F000
_SUBJECTS = 1 << WA | 1 << MO | 1 << GA
_YORI = PARTICLES.index("より")


class Events(NamedTuple):
    rows: np.ndarray  # EVENT
    predicate: np.ndarray  # for each row, its entry in Predicates
    nouns: list[str]
    verbs: list[str]
    texts: list[str]


def find_events(tokens: Tokens, bunsetsu: np.ndarray, predicates: Predicates, keep_stop: bool) -> Events:
    numbers = np.flatnonzero((bunsetsu["noun_end"] > 0) & (predicates.of_bunsetsu[bunsetsu["head"]] >= 0))
    numbers = numbers[~_only_looks_like_a_noun(tokens, bunsetsu.take(numbers))]
    nouns = bunsetsu.take(numbers)
    predicate = predicates.of_bunsetsu[nouns["head"]]
    traits = _traits(tokens, bunsetsu, numbers, nouns) | _clause_traits(predicates)[predicate]
    is_stop = _is_stop_noun(tokens, nouns, traits) & ~_is_sun(tokens, nouns, predicates.verbs["lemma"][predicate])
    is_stop |= _is_stop_verb(tokens, bunsetsu, nouns, traits, predicates, predicate)
    is_stop |= _is_mere_topic(bunsetsu, nouns) | _is_half_a_noun(tokens, bunsetsu, nouns)
    traits |= is_stop * Trait.STOP.value
    kept = np.flatnonzero(~is_stop | keep_stop)
    return _describe(tokens, nouns.take(kept), traits[kept], predicates, predicate[kept])


def _only_looks_like_a_noun(tokens: Tokens, nouns: np.ndarray) -> np.ndarray:
    last, particles = tokens.words.take(nouns["noun_end"] - 1), nouns["particle"]
    is_copula = tokens.words["pos"][nouns["last"]] == Pos.AUXILIARY
    return (
        (last["flags"] & Flag.NOMINALISER > 0)  # 走るのが
        | (last["adverb"] >> particles & 1 > 0)  # 徐々に
        | (((particles == NI) | (particles == DE)) & (last["flags"] & Flag.ADJECTIVAL > 0) & is_copula)  # 好調に
        | ((particles == DE) & (nouns["children"] & _SUBJECTS > 0))  # 空は快晴で
    )


def _bits(conditions: dict[Trait, np.ndarray]) -> np.ndarray:
    return reduce(np.bitwise_or, ((found != 0) * np.int32(trait) for trait, found in conditions.items()))


def _traits(tokens: Tokens, bunsetsu: np.ndarray, numbers: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    last = tokens.words.take(nouns["noun_end"] - 1)
    siblings = bunsetsu["children"][nouns["head"]]
    return _bits(
        {
            Trait.NOUN_MODIFIED: nouns["children"],
            Trait.NOUN_PROPER: last["pos"] == Pos.PROPER_NOUN,
            Trait.NOUN_VERBAL: last["flags"] & Flag.VERBAL,
            Trait.NOUN_LATIN: (last["flags"] | tokens.words["flags"][nouns["noun_first"]]) & Flag.LATIN,
            Trait.NOUN_COMPOUND: nouns["noun_end"] - nouns["noun_first"] > 1,
            Trait.ADJACENT: nouns["head"] == numbers + 1,
            Trait.OTHER_OBJECT: (siblings >> WO & 1) * (nouns["particle"] != WO),
            Trait.OTHER_NOUN: np.bincount(nouns["head"])[nouns["head"]] > 1,
            Trait.COMPLEMENT: _has_complement(tokens, bunsetsu, nouns["head"]) & (nouns["head"] != numbers + 1),
            Trait.DOUBTFUL: nouns["confidence"] < DOUBTFUL_BELOW,
        }
    )


def _has_complement(tokens: Tokens, bunsetsu: np.ndarray, verbs: np.ndarray) -> np.ndarray:
    """Whether a phrase such as 暖かく, 静かに or 行くと stands right before each verb."""
    last = tokens.words.take(bunsetsu["last"][verbs - 1])
    is_noun = bunsetsu["noun_end"][verbs - 1] > 0
    return (last["particle"] == TO) | ~is_noun & ((last["particle"] == NI) | (last["pos"] == Pos.ADJECTIVE))


def _clause_traits(predicates: Predicates) -> np.ndarray:
    return predicates.traits | _bits({Trait.RELATIVE: predicates.is_relative, Trait.MAIN_CLAUSE: predicates.is_final})


def _is_mere_topic(bunsetsu: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """来客数は(減少が)続く: the verb has a subject of its own."""
    return ((nouns["particle"] == WA) | (nouns["particle"] == MO)) & (bunsetsu["children"][nouns["head"]] >> GA & 1 > 0)


def _is_half_a_noun(tokens: Tokens, bunsetsu: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """リンク切れ: with no particle, a continuative form that ends the sentence is the end of a compound noun."""
    is_half = nouns["particle"] == 0
    verbs = bunsetsu.take(nouns["head"][is_half])
    is_bare = (verbs["head"] < 0) & (verbs["verb_end"] == verbs["last"] + 1)
    is_half[is_half] = is_bare & (tokens.words["flags"][verbs["last"]] & Flag.CONTINUATIVE > 0)
    return is_half


def _is_sun(tokens: Tokens, nouns: np.ndarray, lemmas: np.ndarray) -> np.ndarray:
    """日が暮れる."""
    is_sun = (tokens.words["key"][nouns["noun_first"]] == _SUN) & (nouns["noun_end"] - nouns["noun_first"] == 1)
    is_sun[is_sun] = is_among(lemmas[is_sun], _SUN_VERBS) & (nouns["children"][is_sun] == 0)
    return is_sun


def _is_stop_noun(tokens: Tokens, nouns: np.ndarray, traits: np.ndarray) -> np.ndarray:
    firsts, ends, particles = nouns["noun_first"], nouns["noun_end"], nouns["particle"]
    first, last = tokens.words.take(firsts), tokens.words.take(ends - 1)
    is_compound = ends - firsts > 1
    length = tokens.ends[ends - 1] - tokens.starts[firsts]
    is_unit = (
        (last["pos"] == Pos.NUMERAL)
        | (last["pos"] == Pos.SUFFIX)
        | (last["flags"] & (Flag.COUNTER | Flag.LATIN | Flag.FORMAL) > 0)
    )
    is_code = (traits & Trait.NOUN_LATIN.value > 0) & ((nouns["noun_parts"] >> Pos.SYMBOL & 1 > 0) | (length == 1))
    is_adverbial, is_adjacent = last["flags"] & Flag.ADVERBIAL > 0, traits & Trait.ADJACENT.value > 0
    is_emoji = tokens.sentences.codes[tokens.starts[nouns["end"] - 1]] >= _FIRST_EMOJI  # ビール🍺飲んだ
    is_punctuated = (nouns["end"] - 1 > nouns["last"]) & ~is_emoji
    return (
        (last["flags"] & np.where(is_compound, Flag.FORMAL_ENDING, Flag.FORMAL) > 0)  # こと, 会議中
        | (first["pos"] == Pos.PRONOUN)  # 私たち
        | (first["flags"] & Flag.TEMPORAL > 0)  # 今年中
        | (first["pos"] == Pos.SUFFIX)  # a piece of a noun
        | (last["pos"] == Pos.PREFIX)
        | (last["pos"] > Pos.VERB)
        | ((nouns["noun_parts"] >> Pos.NUMERAL & 1 > 0) & is_unit)  # 3人, but not 100円ショップ
        | is_code  # index.html, x
        | ((last["shape"] == HIRAGANA) & (length == 1))
        | (length > MAX_NOUN)
        | (particles == _YORI)  # a comparison
        | (last["adverbial"] >> particles & 1 > 0)  # 影響で
        | ((particles == DE) & is_punctuated & (tokens.words["pos"][nouns["last"]] == Pos.AUXILIARY))  # 快晴で、
        | ((particles <= MO) & is_adverbial & ~is_adjacent)  # 年末は(客が)増える
        | ((particles == 0) & (is_adverbial | is_punctuated | ~is_adjacent))
    )


def _is_stop_verb(
    tokens: Tokens,
    bunsetsu: np.ndarray,
    nouns: np.ndarray,
    traits: np.ndarray,
    predicates: Predicates,
    predicate: np.ndarray,
) -> np.ndarray:
    verbs, particles = predicates.verbs.take(predicate), nouns["particle"]
    is_adjacent = traits & Trait.ADJACENT.value > 0
    before = nouns["head"] - 1
    last_before = bunsetsu["last"][before]
    is_past_adverb = (last_before == nouns["end"]) & (tokens.words["pos"][last_before] == Pos.ADVERB)
    is_past_adverb &= tokens.words["flags"][last_before] & Flag.FORMAL > 0  # 掃除をちゃんとする
    is_activity = verbs["activity"] & (particles == WO) & (is_adjacent | is_past_adverb)
    is_change = (verbs["lemma"] == _NARU) & (particles == NI) & is_adjacent
    is_change[is_change] = is_among(tokens.words["key"][nouns["noun_end"][is_change] - 1], _STATES)
    is_bare = predicates.tails["bare"][predicate] | (verbs["attributive_particle"] & predicates.is_relative[predicate])
    is_particle = (verbs["compound_particles"] >> particles & 1 > 0) & is_bare & is_adjacent
    is_adverb = np.isin(combine(tokens.words["key"][nouns["noun_end"] - 1], verbs["lemma"]), _ADVERBIAL_EVENTS)
    is_object = predicates.tails["object"][predicate] & (particles == GA)  # ビールが飲む would be nonsense
    is_opinion = (traits & Trait.COMPLEMENT.value > 0) & (particles <= GA)
    is_opinion &= (verbs["lemma"] == _FEEL) | ((verbs["lemma"] == _LOOK) & (bunsetsu["verb_end"][before] > 0))
    return (
        (verbs["light"] & ~is_activity & ~is_change)
        | is_adverb
        | is_object
        | is_opinion
        | np.isin(predicate, predicate[is_particle])
    )


def _describe(
    tokens: Tokens, nouns: np.ndarray, traits: np.ndarray, predicates: Predicates, predicate: np.ndarray
) -> Events:
    sentences, firsts, ends = tokens.sentences, nouns["noun_first"], nouns["noun_end"]
    starts, stops = tokens.starts[firsts], tokens.ends[ends - 1]
    noun_texts = tokens.texts(firsts, ends)
    verb_texts = list(map(predicates.texts.__getitem__, predicate.tolist()))
    parts = zip(noun_texts, nouns["particle"].tolist(), verb_texts, strict=True)
    texts = [f"{noun}{PARTICLES[particle]}{verb}" for noun, particle, verb in parts]

    rows, verbs, sentence = np.zeros(len(nouns), EVENT), predicates.verbs.take(predicate), nouns["sentence"]
    rows["post"], rows["sentence"] = sentences.posts[sentence], sentence
    rows["noun_start"], rows["noun_end"] = sentences.spans_in_posts(sentence, starts, stops)
    verb_spans = predicates.starts[predicate], predicates.ends[predicate]
    rows["verb_start"], rows["verb_end"] = sentences.spans_in_posts(sentence, *verb_spans)
    rows["noun"], rows["head"] = tokens.keys(firsts, ends), tokens.keys(ends - 1, ends)
    rows["lead"] = tokens.words["key"][firsts]
    rows["verb"], rows["lemma"] = verbs["verb"], verbs["lemma"]
    rows["key"] = combine(rows["noun"] + _PARTICLE_KEYS[nouns["particle"]], verbs["key"])
    rows["spelling"] = text_keys(texts)
    rows["particle"], rows["traits"] = nouns["particle"], traits
    return Events(rows, predicate, noun_texts, verb_texts, texts)
