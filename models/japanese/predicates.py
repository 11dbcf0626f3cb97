"""Turns each verb and its tail into the verb of an event: its text, keys, traits and connective."""

import re
import struct
import unicodedata
from collections.abc import Sequence

import numpy as np

from saijiki.models.hashing import text_key
from saijiki.models.japanese import stop_words
from saijiki.models.japanese.conjugation import Verb
from saijiki.models.japanese.extraction import Trait
from saijiki.models.japanese.memo import hash_ranges
from saijiki.models.japanese.tails import NO_CUE, read_tail
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import SUPPORT_VERBS, Flag, Word, to_hiragana

_NEGATED, _PASSIVE = Trait.NEGATED.value, Trait.PASSIVE.value
_CAUSATIVE, _POTENTIAL = Trait.CAUSATIVE.value, Trait.POTENTIAL.value
_FORM = _NEGATED | _PASSIVE | _CAUSATIVE | _POTENTIAL
_STRAY_SPACE = re.compile(r"(?<![!-~])\s|\s(?![!-~])")  # all but that in apt installする
_MAX_TAIL = 24  # tokens
# 入ることができる and 作ることができる are shown as 入れる and 作れる, so they take Sudachi's readings of those.
_SAME_SPELLING = {"はいれる": "いれる", "つくれる": "づくれる"}

# Both are packed into bytes when first worked out, so that a batch of them becomes an array in one join.
_TAIL = np.dtype(
    [("traits", "i4"), ("cue", "i1"), ("auxiliaries", "i1"), ("bare", "?"), ("attributive", "?"), ("object", "?")]
)
_VERB = np.dtype(
    [
        ("key", "u8"),  # the reading, with voice and polarity
        ("verb", "u8"),
        ("lemma", "u8"),
        ("form", "i4"),  # traits
        ("compound_particles", "i2"),  # bit p is set if particle p and this verb can be a compound particle
        ("attributive_particle", "?"),  # it is one even in the past form
        ("light", "?"),
        ("activity", "?"),
    ]
)
_PACK_TAIL, _PACK_VERB = struct.Struct("=ibb???").pack, struct.Struct("=QQQih???").pack


class Predicates:
    """One entry for each bunsetsu that has a verb."""

    def __init__(self, tokens: Tokens, bunsetsu: np.ndarray) -> None:
        self.bunsetsu = np.flatnonzero(bunsetsu["verb_end"])
        self.of_bunsetsu = np.full(len(bunsetsu) + 1, -1)  # the extra entry answers for head -1
        self.of_bunsetsu[self.bunsetsu] = np.arange(len(self.bunsetsu))
        self.closing = _closing_bunsetsu(tokens, bunsetsu, self.bunsetsu)
        self.is_final = bunsetsu["head"][self.closing] < 0
        firsts, ends = bunsetsu["verb_first"][self.bunsetsu], bunsetsu["verb_end"][self.bunsetsu]
        tail_ends = np.minimum(bunsetsu["last"][self.closing] + 1, ends + _MAX_TAIL)
        self.tails = _read_tails(tokens, ends, tail_ends, self.is_final)
        self.is_relative = self.tails["attributive"] & ~self.is_final & (self.tails["cue"] == NO_CUE)
        self.texts, self.verbs = _read_verbs(tokens, firsts, ends, self.tails["traits"] & _FORM)
        self.traits = self.tails["traits"] & ~_FORM | self.verbs["form"]
        self.starts, self.ends = tokens.starts[firsts], tokens.ends[ends - 1 + self.tails["auxiliaries"]]


def _closing_bunsetsu(tokens: Tokens, bunsetsu: np.ndarray, verbs: np.ndarray) -> np.ndarray:
    """Where each verb's clause ends: ため is a noun and has a bunsetsu of its own."""
    following = np.minimum(verbs + 1, len(bunsetsu) - 1)
    is_tame = tokens.words["flags"][bunsetsu["first"][following]] & Flag.TAME > 0
    return verbs + (is_tame & (bunsetsu["head"][verbs] == following))


def _read_tails(tokens: Tokens, verb_ends: np.ndarray, ends: np.ndarray, is_final: np.ndarray) -> np.ndarray:
    def read(number: int) -> bytes:
        verb, *words = tokens.words_at(verb_ends[number] - 1, ends[number])
        return _PACK_TAIL(*read_tail(verb.inflection, words, bool(is_final[number])))

    hashes = hash_ranges(tokens.rows, verb_ends, ends, tokens.words["inflection"][verb_ends - 1] + is_final)
    return np.frombuffer(b"".join(tokens.lexicon.tails.recall(hashes, read)), _TAIL)


def _read_verbs(tokens: Tokens, firsts: np.ndarray, ends: np.ndarray, forms: np.ndarray) -> tuple[list, np.ndarray]:
    def read(number: int) -> tuple[str, bytes]:
        stem = tokens.sentences.text[starts[number] : stops[number]]
        return _verb(tokens.words_at(firsts[number], ends[number]), stem, int(forms[number]))

    starts, stops = tokens.starts[firsts], tokens.starts[ends - 1]
    hashes = hash_ranges(tokens.sentences.codes, starts, stops, hash_ranges(tokens.rows, firsts, ends, forms))
    verbs = tokens.lexicon.verbs.recall(hashes, read)
    return [text for text, _ in verbs], np.frombuffer(b"".join([packed for _, packed in verbs]), _VERB)


def _verb(words: list[Word], stem: str, form: int) -> tuple[str, bytes]:
    """`stem` is the text before the last word: 散歩 in 散歩する, 書き in 書き直す."""
    *before, last = words
    stem = _STRAY_SPACE.sub("", unicodedata.normalize("NFKC", stem))
    if before and before[0].normalised == "御":  # ご利用ください
        before, stem = before[1:], stem[1:]
    reading, lemma = _stem(before, stem, by_reading=True), _stem(before, stem, by_reading=False)
    if before and last.normalised in SUPPORT_VERBS:
        verb, spoken = Verb(stem + "する", "サ行変格"), Verb(reading + "スル", "サ行変格")
        text, form = _inflect(verb, form | _POTENTIAL * (last.normalised == "出来る"), is_potential=False)
    else:
        verb, spoken = Verb(stem + last.plain, last.conjugation), Verb(reading + last.reading, last.base_conjugation)
        lemma += last.normalised
        text, form = _inflect(verb, form, last.potential)
    # The key is the sound of the voiced form, since Sudachi reads 揺られる and 済ませる now as one word and now as two.
    voiced, _ = _inflect(Verb(to_hiragana(spoken.plain), spoken.conjugation), form & ~_NEGATED, is_potential=False)
    voiced = _SAME_SPELLING.get(voiced, voiced)
    keys = text_key(f"{voiced} {form & _NEGATED}"), text_key(spoken.plain), text_key(lemma)
    if form == _PASSIVE | _NEGATED and not (spoken.is_godan or spoken.is_suru):  # 食べられない
        form = _POTENTIAL | _NEGATED
    particles = stop_words.COMPOUND_PARTICLES.get(verb.plain, 0)
    is_light = lemma in stop_words.LIGHT_VERBS or (verb.is_suru and lemma in stop_words.FORMAL_NOUNS)
    facts = verb.plain in stop_words.ATTRIBUTIVE_PARTICLES, is_light, lemma in stop_words.ACTIVITY_VERBS
    return text, _PACK_VERB(*keys, form, particles, *facts)


def _stem(words: Sequence[Word], written: str, by_reading: bool) -> str:
    if not all(word.normalised for word in words):
        return written.lower()
    return "".join((by_reading and word.spoken) or word.normalised for word in words)


def _inflect(verb: Verb, form: int, is_potential: bool) -> tuple[str, int]:
    """The verb's text in this form, and the form that the text shows. `is_potential` says that it is so already."""
    if is_potential:
        form = form & _NEGATED | _POTENTIAL
    else:
        if form & _CAUSATIVE:
            verb = verb.causative()
        if form & _PASSIVE:
            verb, form = verb.passive(), form & ~_POTENTIAL
        elif form & _POTENTIAL:
            verb = verb.potential()
    return verb.negative() if form & _NEGATED else verb.plain, form
