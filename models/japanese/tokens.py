"""Runs Sudachi over a batch, taking only word ids from it."""

import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import starmap

import numpy as np
import xxhash
from sudachipy import Morpheme

from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.memo import Memo
from saijiki.models.japanese.sentences import Sentences
from saijiki.models.japanese.sudachi import FIRST_UNKNOWN_ID, dictionary, fold
from saijiki.models.japanese.words import WORD, Flag, Word, describe_word, script_of

MAX_WORDS = 250_000  # a lexicon that has met more is replaced by an empty one
_SEPARATOR = 0  # the row of NUL, which is in no sentence
_HIRAGANA = ord("ぁ"), ord("ゖ")


class Lexicon:
    """The words met so far. Rows are only ever added, so a batch can go on reading while another is tokenised."""

    def __init__(self) -> None:
        self.words: list[Word] = [Word(Pos.SYMBOL, "\0")]
        self.normalised = ["\0"]  # of each word
        self.table = np.zeros(1024, WORD)
        self.tails: Memo[bytes] = Memo()
        self.verbs: Memo[tuple[str, bytes]] = Memo()
        self._rows: dict[int | tuple[int, int, int], int] = {}  # by word id, with length and script if it is unknown
        self._met: list[tuple[int, str]] = [(0, "\0")]  # for each row, its word id and a surface
        self._tokenizer = dictionary().tokenizer(fields=set())

    def look_up(self, sentences: list[str]) -> list[int]:
        """The row of each token. The tokens cover every character of the sentences, which must be folded."""
        tokenize, row_of, meet = self._tokenizer.tokenize, self._rows.get, self._meet
        buffer = tokenize("")
        rows = [row_of(word.word_id()) or meet(word) for text in sentences for word in tokenize(text, out=buffer)]
        self._describe_new_words()  # Together, which takes half as long as between Sudachi's calls.
        return rows

    def _meet(self, morpheme: Morpheme) -> int:
        word_id, surface = morpheme.word_id(), morpheme.surface()
        name = word_id if word_id < FIRST_UNKNOWN_ID else (word_id, len(surface), script_of(surface[0]))
        if name not in self._rows:
            self._met.append((word_id, surface))
            self._rows[name] = len(self._met) - 1
        return self._rows[name]

    def _describe_new_words(self) -> None:
        first, end = len(self.words), len(self._met)
        if first == end:
            return
        words, facts = zip(*starmap(describe_word, self._met[first:]), strict=True)
        if end > len(self.table):
            self.table = np.concatenate([self.table, np.zeros(end, WORD)])
        self.table[first:end] = list(facts)
        self.normalised[first:] = [word.normalised for word in words]
        self.words += words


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

    def words_at(self, first: int, end: int) -> list[Word]:
        return list(map(self.lexicon.words.__getitem__, self.rows[first:end].tolist()))

    def written(self, first: int, end: int) -> str:
        return unicodedata.normalize("NFKC", self.sentences.text[self.starts[first] : self.ends[end - 1]])

    def texts(self, firsts: np.ndarray, ends: np.ndarray) -> list[str]:
        """`written` for many ranges."""
        text, normalise = self.sentences.text, unicodedata.normalize
        spans = zip(self.starts[firsts].tolist(), self.ends[ends - 1].tolist(), strict=True)
        return [normalise("NFKC", text[start:end]) for start, end in spans]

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
        if len(rest):
            # Each range's words and a separator, joined and split in one go.
            sizes = ends[rest] - firsts[rest] + 1
            stops = np.cumsum(sizes)
            places = np.minimum(
                np.arange(stops[-1]) + np.repeat(firsts[rest] - stops + sizes, sizes), len(self.rows) - 1
            )
            rows = self.rows[places]
            rows[stops - 1] = _SEPARATOR
            pieces = list(map(self.lexicon.normalised.__getitem__, rows.tolist()))
            unknown = np.flatnonzero(self.lexicon.table["flags"][rows] & Flag.UNKNOWN)
            for piece, text in zip(unknown.tolist(), self.texts(places[unknown], places[unknown] + 1), strict=True):
                pieces[piece] = text.lower()
            keys[rest] = text_keys("".join(pieces).split("\0")[:-1])
        return keys


def text_keys(texts: list[str]) -> np.ndarray:
    """text_key of each, for texts with no lone surrogate."""
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))


def key_set(words: Iterable[str]) -> np.ndarray:
    return np.sort(text_keys(list(words)))


def is_among(keys: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """np.isin for a `key_set`, which is sorted already."""
    return listed.take(listed.searchsorted(keys), mode="clip") == keys


_lock = threading.Lock()


@cache
def _shared_lexicon() -> Lexicon:
    return Lexicon()


def tokenise(sentences: Sentences) -> Tokens:
    has_hiragana = np.zeros(len(sentences.starts), bool)
    _find_hiragana(sentences.codes, sentences.starts, sentences.ends, has_hiragana)
    chosen = np.flatnonzero(has_hiragana)
    text, spans = fold(sentences.codes), map(slice, sentences.starts[chosen].tolist(), sentences.ends[chosen].tolist())
    with _lock:
        if len(_shared_lexicon().words) > MAX_WORDS:
            _shared_lexicon.cache_clear()
        lexicon = _shared_lexicon()
        found = lexicon.look_up(list(map(text.__getitem__, spans)))
    rows = np.fromiter(found, np.int32, len(found))
    sentence, starts, ends = np.empty((3, len(rows)), np.int32)
    kept = _place(lexicon.table, chosen, sentences.starts, sentences.ends, rows, sentence, starts, ends)
    rows = rows[:kept]
    return Tokens(sentences, lexicon, rows, lexicon.table.take(rows), sentence[:kept], starts[:kept], ends[:kept])


@compiled
def _find_hiragana(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, found: np.ndarray) -> None:
    for sentence in range(len(starts)):
        for place in range(starts[sentence], ends[sentence]):
            if _HIRAGANA[0] <= codes[place] <= _HIRAGANA[1]:
                found[sentence] = True
                break


@compiled
def _place(
    table: np.ndarray,
    chosen: np.ndarray,
    sentence_starts: np.ndarray,
    sentence_ends: np.ndarray,
    rows: np.ndarray,
    sentence: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Lay the words end to end over the chosen sentences. Blanks are dropped; returns how many words are left."""
    token = kept = 0
    for number in chosen:
        start = sentence_starts[number]
        while start < sentence_ends[number]:
            word = table[rows[token]]
            rows[kept], sentence[kept], starts[kept], ends[kept] = rows[token], number, start, start + word["length"]
            start, token, kept = start + word["length"], token + 1, kept + (not word["blank"])
    return kept
