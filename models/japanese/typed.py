"""Reads an event or a word that stands alone, as a user types it or as a label stores it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from saijiki.models.errors import SaijikiError
from saijiki.models.japanese.bunsetsu import dissect
from saijiki.models.japanese.chunker import chunk
from saijiki.models.japanese.extraction import PARTICLES, Extraction, Pos
from saijiki.models.japanese.extractor import extract_batch, read_parse
from saijiki.models.japanese.sentences import split_sentences
from saijiki.models.japanese.sudachi import code_points, dictionary, fold
from saijiki.models.japanese.tokens import tokenise
from saijiki.models.japanese.weights import shipped_weights
from saijiki.models.japanese.words import Flag, to_hiragana

MAX_LENGTH = 200
MAX_CUTS = 4  # places tried for the verb's start, when the phrase does not read as itself
_PLAIN_ENDINGS = (*"うくぐすつぬぶむる", "ない")
_MISREAD_VERBS = {"なくなる": "無くなる", "でない": "出ない"}  # alone, these read as an adjective and a copula
_PARTICLE = re.compile(f"(?<=.)(?=({'|'.join(PARTICLES[1:])}).)")


def parse_event(text: str) -> Extraction:
    """The one event that the text names, stop event or not: 窓を閉める, 冷房を点けた, 雨降る."""
    if len(text) > MAX_LENGTH:
        raise SaijikiError(f"An event has at most {MAX_LENGTH} characters, but this has {len(text):,}")
    phrase = "".join(text.split()) if not text.isascii() and not any(map(_is_latin, text)) else text.strip()
    is_plain = phrase.endswith(_PLAIN_ENDINGS)
    readings = chain(_readings(phrase), _respelt_readings(phrase)) if is_plain else islice(_readings(phrase), 1)
    guess = None
    for found in readings:
        if found.readable == [phrase]:  # the text of a counted event reads as itself
            return found
        guess = guess or found
    if guess:
        return guess
    raise SaijikiError(f"{text!r} is not an event: give a noun, its particle and a verb, as in 窓を閉める")


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _readings(phrase: str) -> Iterator[Extraction]:
    """Ways to read the phrase as one event, likeliest first."""
    is_read = False
    for ending in ("。", "ので。"):  # A bare 向う reads as a noun, but not before ので.
        found = extract_batch([phrase + ending], keep_stop=True)
        if len(found.events) == 1 and found.events["noun_start"][0] == 0:
            is_read = True
            yield found
    found = extract_batch([phrase + "。"], keep_stop=True)
    if not is_read and np.count_nonzero(found.events["particle"]) > 1:
        raise SaijikiError(f"{phrase!r} holds several events ({', '.join(found.readable)}): give one of them")
    yield from _as_noun_and_verb(phrase + "。")
    if len(found.events) == 1:
        yield found


def _respelt_readings(phrase: str) -> Iterator[Extraction]:
    for kana, kanji in _MISREAD_VERBS.items():
        if phrase.endswith(kana):
            yield from _as_noun_and_verb(f"{phrase.removesuffix(kana)}{kanji}。")
    # Sudachi joins no word across a blank, which parts 客が|出控える and 小学生|むける.
    particles = [match.span(1) for match in _PARTICLE.finditer(phrase)]
    for start, end in (particles or [(cut, cut) for cut in range(1, len(phrase) - 1)])[-MAX_CUTS:]:
        yield from _as_noun_and_verb(f"{phrase[:start]}　{phrase[start:end]}　{phrase[end:]}。")


def _as_noun_and_verb(text: str) -> Iterator[Extraction]:
    """Out of context the chunker may cut a compound, so cut only before the verb."""
    tokens = tokenise(split_sentences([text]))
    if not len(tokens.words) or tokens.sentence[0] != tokens.sentence[-1]:
        return
    words = tokens.words
    after_particles = np.flatnonzero(words["particle"][:-1]) + 1
    chunked = np.flatnonzero(chunk(tokens, shipped_weights().chunker))[:0:-1]
    verbs = np.flatnonzero(words["pos"] == Pos.VERB)
    verbs -= (verbs > 1) & (words["flags"][verbs] & Flag.SUPPORT > 0)  # グラフ|表示する
    for cut in dict.fromkeys([*after_particles, *chunked, *verbs]):
        bunsetsu = dissect(tokens, np.isin(np.arange(len(words)), [0, cut]))
        if len(bunsetsu) == 2 and bunsetsu["noun_end"][0] and bunsetsu["verb_end"][1]:
            bunsetsu["head"][0], bunsetsu["confidence"][0] = 1, 1
            if len((found := read_parse(tokens, bunsetsu, keep_stop=True)).events):
                yield found


def reading(text: str) -> str:
    """The text in hiragana: まどをしめる for 窓を閉める. Symbols and words without a known reading are only folded."""
    tokenizer = dictionary().tokenizer()
    text = fold(code_points(unicodedata.normalize("NFKC", text)))
    pieces = (text[start : start + MAX_LENGTH] for start in range(0, len(text), MAX_LENGTH))
    words = (word for piece in pieces for word in tokenizer.tokenize(piece))
    return to_hiragana("".join((word.surface().isalpha() and word.reading_form()) or word.surface() for word in words))
