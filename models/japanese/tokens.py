"""Runs Sudachi over a batch, taking only word ids and offsets from it."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from sudachipy import Morpheme

from saijiki.models.hashing import text_key
from saijiki.models.japanese.extraction import TOKEN, Pos
from saijiki.models.japanese.sentences import Sentences
from saijiki.models.japanese.words import KATAKANA, LATIN, WORD, Flag, Word, describe_word, dictionary, script_of

MAX_WORDS = 250_000  # a lexicon that has met more is replaced by an empty one
_HIRAGANA = re.compile("[ぁ-ゖ]")


class Lexicon:
    """The words met so far. Rows are only ever added, so a batch can go on reading while another is tokenised."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.table = np.zeros(1024, WORD)
        self._rows: dict[int, int] = {}  # by Sudachi's word id
        self._tokenizer = dictionary().tokenizer()

    def look_up(self, sentences: list[str]) -> tuple[list[int], list[int], list[int]]:
        """Each token's row and end offset, and the number of tokens in each sentence."""
        rows: list[int] = []
        ends: list[int] = []
        counts = []
        tokenize, row_of, buffer = self._tokenizer.tokenize, self._rows.get, self._tokenizer.tokenize("")
        for sentence in sentences:
            morphemes = list(tokenize(sentence, out=buffer))
            found = list(map(row_of, map(Morpheme.word_id, morphemes)))
            if None in found:
                found = [self._add(new) if row is None else row for row, new in zip(found, morphemes, strict=True)]
            rows += found  # type: ignore[arg-type]
            ends += map(Morpheme.end, morphemes)
            counts.append(len(found))
        return rows, ends, counts

    def _add(self, morpheme: Morpheme) -> int:
        row = len(self.words)
        if row == len(self.table):
            self.table = np.concatenate([self.table, np.zeros_like(self.table)])
        word, self.table[row] = describe_word(morpheme)
        self.words.append(word)
        return self._rows.setdefault(morpheme.word_id(), row)


@dataclass(frozen=True)
class Tokens:
    """One entry a token in each array. Offsets are into `sentences.text`."""

    sentences: Sentences
    lexicon: Lexicon
    rows: np.ndarray  # of the lexicon
    words: np.ndarray  # WORD
    sentence: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def written(self, first: int, end: int) -> str:
        return unicodedata.normalize("NFKC", self.sentences.text[self.starts[first] : self.ends[end - 1]])

    def normalised(self, first: int, end: int) -> str:
        words = self.lexicon.words
        return "".join(
            [
                words[row].normalised or self.written(token, token + 1).lower()
                for token, row in enumerate(self.rows[first:end].tolist(), first)
            ]
        )

    def keys(self, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """text_key of the normalised form of each range of tokens."""
        keys = self.words["key"][firsts]
        rest = np.flatnonzero((ends - firsts > 1) | (keys == 0))
        keys[rest] = list(map(text_key, map(self.normalised, firsts[rest].tolist(), ends[rest].tolist())))
        return keys

    def as_rows(self, bunsetsu_sizes: np.ndarray) -> np.ndarray:
        rows = np.empty(len(self.rows), TOKEN)
        rows["sentence"], rows["key"], rows["pos"] = self.sentence, self.words["key"], self.words["pos"]
        rows["bunsetsu"] = np.repeat(np.arange(len(bunsetsu_sizes)), bunsetsu_sizes)
        rows["start"], rows["end"] = self.sentences.spans_in_posts(self.sentence, self.starts, self.ends)
        rows["verbal"] = self.words["flags"] & Flag.VERBAL
        return rows


_lock = threading.Lock()


@cache
def _shared_lexicon() -> Lexicon:
    return Lexicon()


def tokenise(sentences: Sentences) -> Tokens:
    text = sentences.text
    texts = [text[start:end] for start, end in zip(sentences.starts.tolist(), sentences.ends.tolist(), strict=True)]
    chosen = [number for number, found in enumerate(map(_HIRAGANA.search, texts)) if found]
    with _lock:
        if len(_shared_lexicon().words) > MAX_WORDS:
            _shared_lexicon.cache_clear()
        lexicon = _shared_lexicon()
        found_rows, found_ends, counts = lexicon.look_up([texts[number] for number in chosen])
    rows = np.fromiter(found_rows, np.int32, len(found_rows))
    sentence = np.repeat(np.array(chosen, np.int32), counts)
    bases = sentences.starts[sentence]
    ends = np.fromiter(found_ends, np.int64, len(rows)) + bases
    starts = np.maximum(np.concatenate([[0], ends])[:-1], bases)
    kept = np.flatnonzero((ends > starts) & ~lexicon.table["blank"][rows])
    rows = rows[kept]
    tokens = Tokens(sentences, lexicon, rows, lexicon.table.take(rows), sentence[kept], starts[kept], ends[kept])
    _describe_unknown_words(tokens)
    return tokens


def _describe_unknown_words(tokens: Tokens) -> None:
    """Sudachi calls every unknown word a noun, emoji too. Its first character says more."""
    words, text = tokens.words, tokens.sentences.text
    unknown = np.flatnonzero(words["flags"] & Flag.UNKNOWN)
    scripts = np.array([_script_of_character(text[start]) for start in tokens.starts[unknown].tolist()], int)
    words["shape"][unknown] = scripts
    words["pos"][unknown[scripts == 0]] = Pos.SYMBOL
    words["flags"][unknown[scripts == LATIN]] |= Flag.LATIN
    words["flags"][unknown[scripts == KATAKANA]] |= Flag.KATAKANA


@lru_cache(4096)
def _script_of_character(character: str) -> int:
    return script_of(unicodedata.normalize("NFKC", character))
