"""Matching what a user types against events."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from saijiki.models.errors import SaijikiError

_KANA = re.compile("[ぁ-ゖァ-ヶー]+")
# An event ends in kana, and has a noun before its verb.
_LIKE_AN_EVENT = re.compile(".{2,}[ぁ-ん]")


class Index:
    """Keys with their texts. Results are positions in them, in order among equally good matches."""

    def __init__(self, keys: Sequence[int], texts: Sequence[str]) -> None:
        self._keys, self._texts = keys, texts

    def find(self, query: str) -> list[int]:
        """Those that hold the query, read like it, or are the same event.

        A reading may hold it by chance, as 先行き does ゆき, so those that have it only inside their reading come last.
        """
        (typed, written), *read = self._forms(query)
        found = {place for place, text in enumerate(written) if typed in text}
        heard = {
            place: text.startswith(sound) for sound, texts in read for place, text in enumerate(texts) if sound in text
        }
        found.update(place for place, begins in heard.items() if begins)
        if _LIKE_AN_EVENT.fullmatch(_folded(query.strip())):
            from saijiki.agents.chains import event_key

            with suppress(SaijikiError):
                found.update(self.having(event_key(query)))
        return sorted(found) + sorted(heard.keys() - found)

    def closest_first(self, query: str) -> list[int]:
        """As `find`, but those that begin with the query lead: for ゆき, 雪が降る before 先行きが見えない."""
        forms = self._forms(query)
        return sorted(self.find(query), key=lambda at: not any(texts[at].startswith(wanted) for wanted, texts in forms))

    def having(self, key: int) -> list[int]:
        return [place for place, held in enumerate(self._keys) if held == key]

    def _forms(self, query: str) -> list[tuple[str, list[str]]]:
        """The query beside the texts: as written and, for a query in kana, as read."""
        typed = _folded(query.strip())
        return [(typed, self._written), *([(_reading(typed), self._read)] if _KANA.fullmatch(typed) else [])]

    @cached_property
    def _written(self) -> list[str]:
        return list(map(_folded, self._texts))

    @cached_property
    def _read(self) -> list[str]:
        return list(map(_reading, self._texts))


@lru_cache(1 << 17)
def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(1 << 17)
def _reading(text: str) -> str:
    from saijiki.models.japanese.typed import reading

    return reading(text)
