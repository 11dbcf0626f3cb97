"""Matching what a user types against events."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from saijiki.models.errors import SaijikiError

_KANA = re.compile("[ぁ-ゖァ-ヶー]+")
# An event ends in kana, and has a noun before its verb.
_LIKE_AN_EVENT = re.compile(".{2,}[ぁ-ん]")


def matcher(query: str) -> Callable[[int, str], bool]:
    """A test of an event's key and text: it holds the query, reads like it, or is the same event."""
    typed = _folded(query.strip())
    sound = _reading(typed) if _KANA.fullmatch(typed) else None
    same = None
    if _LIKE_AN_EVENT.fullmatch(typed):
        from saijiki.agents.chains import event_key

        with suppress(SaijikiError):
            same = event_key(query)
    return lambda key, text: key == same or typed in _folded(text) or (sound is not None and sound in _reading(text))


@lru_cache(1 << 17)
def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(1 << 17)
def _reading(text: str) -> str:
    from saijiki.models.japanese.typed import reading

    return reading(text)
