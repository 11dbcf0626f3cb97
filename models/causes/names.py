"""A term's text and its key. The key depends on the text alone, so whatever is shown can be typed back."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import xxhash
from sudachipy import MorphemeList, Tokenizer

from saijiki.models.causes.vocabulary import AMOUNTS, NOUNS, OF_AMOUNTS, SAME_CHANGES, WANTED
from saijiki.models.errors import SaijikiError
from saijiki.models.hashing import text_key
from saijiki.models.japanese.memo import Memo, hash_ranges
from saijiki.models.japanese.sudachi import dictionary
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.typed import MAX_LENGTH
from saijiki.models.sorting import grouped

# Before this, Sudachi takes 冷え for a noun and not for a verb.
_PARTICLE = "を"
_HONORIFIC = "御"  # お休み is 休み.
_OF = re.compile("(?<![ぁ-ん])の(?![ぁ-ん])")
_SHORT = {"増": "増加", "減": "減少"}
# The measure of a change makes no difference: 来客数の減少, 来客の減少.
_CHANGED = re.compile(f"(客|..+?|.)((?:数量|[件台]?数|量|額)?(?:動き)?)({'|'.join(SAME_CHANGES | OF_AMOUNTS)})")
_COVID = re.compile("(?:新型)?コロナ(?:ウイルス)?(?:感染症|禍)?")
_lock = threading.Lock()
_known: Memo[tuple[int, int, bytes]] = Memo()


class Names(NamedTuple):
    """One entry for each term. A spelling is a hash of the text."""

    keys: np.ndarray
    spellings: np.ndarray
    texts: np.ndarray


def names_of(tokens: Tokens, terms: np.ndarray) -> Names:
    text, codes, is_verb = tokens.sentences.text, tokens.sentences.codes, terms["verb"] >= 0
    of_start, start = tokens.starts[terms["of_first"]], tokens.starts[terms["first"]]
    of_end = np.where(terms["of_end"] > 0, tokens.ends[terms["of_end"] - 1], of_start)
    end = np.where(is_verb, start, tokens.ends[terms["end"] - 1])
    hashes = hash_ranges(codes, start, end, hash_ranges(codes, of_start, of_end, terms["verb"]))
    hashes, copies = grouped(hashes.view(np.uint64))
    once = np.empty(len(hashes), np.intp)
    once[copies] = np.arange(len(copies))
    spans = np.stack([of_start, of_end, start, end, terms["verb"]], 1)[once]

    def name(row: int) -> tuple[int, int, bytes]:
        of_start, of_end, start, end, verb = spans[row].tolist()
        head = NOUNS[verb] if verb >= 0 else text[start:end]
        shown = _tidy(f"{text[of_start:of_end]}の{head}" if of_end > of_start else head)
        encoded = shown.encode("utf-8", "replace")
        return _key(encoded.decode()), xxhash.xxh32_intdigest(encoded), encoded

    names = np.array(_known.recall(hashes, name), [("key", "u8"), ("spelling", "u4"), ("text", "O")])
    return Names(*(names[column][copies] for column in ("key", "spelling", "text")))


def typed_key(text: str) -> int:
    """The key of a term as a user types it."""
    if not 0 < len(text.strip()) <= MAX_LENGTH:
        raise SaijikiError(f"a cause or an effect is a noun of 1 to {MAX_LENGTH} characters, such as 猛暑 or 客の減少")
    return _key(_tidy(text.encode("utf-8", "replace").decode()))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _key(text: str) -> int:
    """引越し and 引っ越し are one term, and so are 価格の上昇, 価格上昇 and 価格の高騰."""
    name = "".join(map(_normalised, _OF.split(text)))
    if changed := _CHANGED.fullmatch(name):
        subject, measure, change = changed.groups()
        change = SAME_CHANGES.get(change, change)
        if change == "悪化" and (subject.endswith(WANTED) or measure.endswith(WANTED)):
            change = "減少"
        name = subject + (OF_AMOUNTS.get(change, change) if measure or subject.endswith(AMOUNTS) else change)
    return text_key(name)


@lru_cache(1 << 16)
def _normalised(compound: str) -> str:
    folded = compound.lower().replace("過ぎ", "すぎ")  # Sudachi takes 食べ過ぎ for a spelling of 飲み過ぎ.
    with _lock:
        tokenizer, buffer = _tokenizer()
        words = [word.normalized_form() for word in tokenizer.tokenize(folded + _PARTICLE, out=buffer)]
    if len(words) > 2:
        words[-2] = _SHORT.get(words[-2], words[-2])
    name = "".join(words[words[0] == _HONORIFIC :]).removesuffix(_PARTICLE).replace("の", "").replace(" ", "")
    return _COVID.sub("コロナ", name) or compound


@cache
def _tokenizer() -> tuple[Tokenizer, MorphemeList]:
    tokenizer = dictionary().tokenizer(fields={"normalized_form"})
    return tokenizer, tokenizer.tokenize("")
