"""Sudachi, set up to do only what is needed. The rest of its default work is a third of its time."""

from functools import cache
from pathlib import Path

import numpy as np
from sudachipy import Config, Dictionary, TextNormalizer

FIRST_UNKNOWN_ID = 0xF << 28  # an unknown word's id is this plus the number of its part of speech
_PLUGINS = "com.worksap.nlp.sudachi."
# Sudachi's own table, less the guesses that an unknown word is a name or an interjection.
UNKNOWN_WORDS = Path(__file__).parent / "data" / "unknown_words.def"
_SYMBOL = {"oovPOS": ["補助記号", "一般", "*", "*", "*", "*"], "leftId": 5968, "rightId": 5968, "cost": 3857}

_folded = np.zeros(0x110000, np.uint32)  # by code point; 0 until the character is first met


@cache
def dictionary() -> Dictionary:
    """Its tokenizers expect text from `fold`. They leave numerals and katakana in pieces, for the chunker to join."""
    unknown = [
        {"class": _PLUGINS + "MeCabOovPlugin", "charDef": "char.def", "unkDef": str(UNKNOWN_WORDS)},
        {"class": _PLUGINS + "SimpleOovPlugin", **_SYMBOL},
    ]
    return Dictionary(config=Config(inputTextPlugin=[], oovProviderPlugin=unknown, pathRewritePlugin=[]))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def fold(codes: np.ndarray) -> str:
    """The text as the dictionary spells it (ｱｲｽ as アイス, Ruby as ruby), with every character in its place."""
    folded = _folded.take(codes)
    new = set(codes[folded == 0].tolist())
    if new:
        normaliser = TextNormalizer()
        for code in new:
            _folded[code] = ord(_fold_character(chr(code), normaliser))
        folded = _folded.take(codes)
    return str(folded.data, "utf-32-le")


def _fold_character(character: str, normaliser: TextNormalizer) -> str:
    if character == "\0" or "\ud800" <= character <= "\udfff":
        return " "
    normal = normaliser.normalize(character)
    return normal[0] if len(set(normal)) == 1 else character  # … is three dots, but ㌔ has to stay
