"""Reads an event or a word that stands alone, as a user types it or as a label stores it."""

import unicodedata

import numpy as np

from saijiki.models.errors import SaijikiError
from saijiki.models.japanese.bunsetsu import dissect
from saijiki.models.japanese.chunker import chunk
from saijiki.models.japanese.extraction import Extraction, Pos
from saijiki.models.japanese.extractor import extract_batch, read_parse
from saijiki.models.japanese.sentences import split_sentences
from saijiki.models.japanese.sudachi import code_points, dictionary, fold
from saijiki.models.japanese.tokens import Tokens, tokenise
from saijiki.models.japanese.weights import shipped_weights
from saijiki.models.japanese.words import to_hiragana

MAX_LENGTH = 200


def parse_event(text: str) -> Extraction:
    """The one event that the text names, stop event or not: 窓を閉める, 冷房を点けた, 雨降る."""
    if len(text) > MAX_LENGTH:
        raise SaijikiError(f"An event has at most {MAX_LENGTH} characters, but this has {len(text):,}")
    phrase = "".join(text.split()) if not text.isascii() and not any(map(_is_latin, text)) else text.strip()
    # A bare 向う reads as a noun, but not before ので.
    for ending in ("。", "ので。"):
        found = extract_batch([phrase + ending], keep_stop=True)
        if len(found.events) == 1 and found.events["noun_start"][0] == 0:
            return found
    found = extract_batch([phrase + "。"], keep_stop=True)
    if np.count_nonzero(found.events["particle"]) > 1:
        raise SaijikiError(f"{text!r} holds several events ({', '.join(found.readable)}): give one of them")
    forced = _as_noun_and_verb(tokenise(split_sentences([phrase + "。"])))
    for candidate in (forced, found):
        if candidate and len(candidate.events) == 1:
            return candidate
    raise SaijikiError(f"{text!r} is not an event: give a noun, its particle and a verb, as in 窓を閉める")


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _as_noun_and_verb(tokens: Tokens) -> Extraction | None:
    """Out of context the chunker may cut a compound, so cut only before the verb."""
    if not len(tokens.words) or tokens.sentence[0] != tokens.sentence[-1]:
        return None
    after_particles = np.flatnonzero(tokens.words["particle"][:-1]) + 1
    chunked = np.flatnonzero(chunk(tokens, shipped_weights().chunker))[:0:-1]
    for cut in [*after_particles, *chunked, *np.flatnonzero(tokens.words["pos"] == Pos.VERB)]:
        bunsetsu = dissect(tokens, np.isin(np.arange(len(tokens.words)), [0, cut]))
        if len(bunsetsu) == 2 and bunsetsu["noun_end"][0] and bunsetsu["verb_end"][1]:
            bunsetsu["head"][0], bunsetsu["confidence"][0] = 1, 1
            return read_parse(tokens, bunsetsu, keep_stop=True)
    return None


def reading(text: str) -> str:
    """The text in hiragana: まどをしめる for 窓を閉める. Symbols and words without a known reading are only folded."""
    tokenizer = dictionary().tokenizer()
    text = fold(code_points(unicodedata.normalize("NFKC", text)))
    pieces = (text[start : start + MAX_LENGTH] for start in range(0, len(text), MAX_LENGTH))
    words = (word for piece in pieces for word in tokenizer.tokenize(piece))
    return to_hiragana("".join((word.surface().isalpha() and word.reading_form()) or word.surface() for word in words))
