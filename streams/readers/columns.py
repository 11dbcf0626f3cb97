"""Which column of a table, or field of a JSON object, holds which part of a post."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime, time, tzinfo
from functools import lru_cache
from typing import Any

from saijiki.streams import privacy
from saijiki.streams.dates import fixed_zone
from saijiki.streams.prose import tweet_to_prose

# For each part, the names that it goes by, best first. The date of an edit is not the date of a post.
_NAMES = {
    "timestamp": "timestamp published_at date_published publish_date published_date pub_date post_date posted_at"
    " date_time date created_at date_created created_date created create_time created_time posted issued published"
    " 投稿日時 公開日時 日時 投稿日 公開日 日付 日付け 年月日 作成日時 作成日 記入日 記録日"
    " 登録日時 登録日 回答日時 回答日 タイムスタンプ 日にち time ts",
    "text": "text full_text body content content_text content_html post_content body_text body_html tweet_text tweet"
    " html entry article post message 本文 記事本文 投稿本文 投稿内容 記事内容 内容 テキスト 文章 日記 記事 投稿"
    " ツイート本文 ツイート ポスト本文 メッセージ comment コメント description note メモ",
    "source": "source blog blog_name site author author_name creator post_author screen_name username user user_id"
    " author_id account writer ブログ ブログ名 サイト サイト名 著者 著者名 投稿者 投稿者名 筆者 執筆者 作者"
    " 作成者 記入者 書き手 ユーザー ユーザー名 ユーザ名 アカウント 名前 氏名 出典 ソース",
    "url": "url permalink link post_url 記事url パーマリンク リンク",
    "id": "id post_id entry_id id_str tweet_id guid 記事id 投稿id 番号",
    "title": "title post_title subject headline タイトル 記事タイトル 題名 件名 表題 見出し",
    "more": "extended_body 追記 続き",
    "entry_key": "entry_key",
    "markup": "markup",
    "clock": "time 時刻 時間 投稿時刻 投稿時間",
    "year": "year 年",
    "month": "month 月",
    "day": "day 日",
}
_DATE_PARTS = ("year", "month", "day")
# Where an API puts the value of a field that is an object, as in WordPress's "content": {"rendered": …}.
_INNER = ("rendered", "acct", "screen_name", "username", "name", "$date", "$oid", "id")
_CLOCK = re.compile(r"\s*(?:午前|午後)?\s*\d{1,2}[:：時]")
_REMARK = re.compile(r"\([^()]*\)$|[ _-](?:utc|gmt|jst)$")  # 本文(必須), created_at_utc
_OF_TWEETS = {"tweetid", "idstr", "inreplytostatusid"}  # Beside these, `source` is the app that sent the post.


def plain_name(name: object) -> str:
    text = unicodedata.normalize("NFKC", str(name)).lower().strip()
    return re.sub(r"[\s_\-\ufeff\u200b*#\"']", "", _REMARK.sub("", text))


_PLAIN_NAMES = {part: [plain_name(name) for name in names.split()] for part, names in _NAMES.items()}


class Columns:
    """A header's meaning. `chosen` maps a part to the name that the user gave for it."""

    def __init__(self, header: Iterable[object], chosen: Mapping[str, str]) -> None:
        names = [str(name) for name in header]
        places: dict[str, int] = {}
        for place, name in enumerate(names):
            places.setdefault(plain_name(name), place)
        self._of_tweets = not _OF_TWEETS.isdisjoint(places)
        if self._of_tweets and "source" not in chosen:
            places.pop("source", None)
        self.places: dict[str, int] = {}
        self._inner: dict[str, list[str]] = {}
        for part, name in chosen.items():
            outer, *inner = name.split(".")
            if (found := names.index(name) if name in names else places.get(plain_name(name))) is not None:
                self.places[part] = found
            elif plain_name(outer) in places:
                self.places[part], self._inner[part] = places[plain_name(outer)], inner
        for part, usual in _PLAIN_NAMES.items():
            free = (places[name] for name in usual if name in places and places[name] not in self.places.values())
            if part not in chosen and (found := next(free, None)) is not None:
                self.places[part] = found
        self._in_parts = "timestamp" not in self.places and all(part in self.places for part in _DATE_PARTS)
        self.missing = [part for part in (*chosen, "text", "timestamp") if part not in self.places]
        if self._in_parts and "timestamp" not in chosen:
            self.missing.remove("timestamp")
        self.places |= {field: place for name, place in places.items() if (field := privacy.field_named(name))}
        self._pairs = list(self.places.items())
        self._joins = self._in_parts or "clock" in self.places
        self._zone = _zone_in(names[self.places["timestamp"]]) if "timestamp" in self.places else None
        as_named = all(names[place] == part for part, place in self._pairs) and not self._of_tweets
        self.is_plain = as_named and not (self._joins or chosen)
        """The names are already those that `parse_post` knows."""

    def fields(self, row: list[Any]) -> dict[str, Any]:
        """The fields for `Archive.post`, from a row as wide as the header."""
        fields = {part: row[place] for part, place in self._pairs}
        if self._joins:
            self._join_date(fields)
        if fields.get("more") and isinstance(fields.get("text"), str):
            fields["text"] += f"\n{fields['more']}"
        if self._zone:
            fields["zone"] = self._zone
        if self._of_tweets and isinstance(fields.get("text"), str):
            fields |= {"text": tweet_to_prose(fields["text"]), "markup": "none"}
        return fields

    def nested_fields(self, row: list[Any]) -> dict[str, Any]:
        """Like `fields`, for values that may be objects and lists."""
        fields = self.fields(row)
        nested = {part: value for part, value in fields.items() if type(value) in (dict, list)}
        for part, value in nested.items():
            fields[part] = self._within(part, value)
        # As in WordPress's "content" and X's "user".
        if any(isinstance(value, dict) and value.get("protected") is True for value in nested.values()):
            fields["protected"] = True
        return fields

    def _within(self, part: str, value: Any) -> Any:
        if part == "source" and isinstance(value, list):
            value = value[0] if value else None
        for name in self._inner.get(part, ()):
            value = value.get(name) if isinstance(value, dict) else None
        if isinstance(value, dict) and part in _NAMES:
            return next((value[name] for name in _INNER if name in value), value)
        return value

    def _join_date(self, fields: dict[str, Any]) -> None:
        if self._in_parts:
            fields["timestamp"] = "/".join(str(fields[part]).strip().rstrip("年月日") for part in _DATE_PARTS)
        day, clock = fields.get("timestamp"), fields.get("clock")
        if isinstance(day, datetime) and day.time() == time() and not day.tzinfo:
            day = day.date()
        if day and ":" not in str(day) and _CLOCK.match(str(clock)) and not isinstance(day, int | float):
            fields["timestamp"] = f"{day} {re.split('[~～〜]', str(clock))[0]}"


def _zone_in(name: str) -> tzinfo | None:
    remark = _REMARK.search(unicodedata.normalize("NFKC", name).lower().strip())
    try:
        return fixed_zone(remark[0].lstrip(" _-").strip("()")) if remark else None
    except ValueError:  # An offset of a day or more.
        return None


@lru_cache(maxsize=1024)
def columns_of(keys: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Columns:
    return Columns(keys, dict(chosen))


def how_to_name(part: str, chosen: Mapping[str, str], noun: str) -> str:
    """Says that a part was not found, and what to do."""
    word = "date" if part == "timestamp" else part
    if part in chosen:
        return f"no {noun} named {chosen[part]!r} (--{word}-column)"
    return f"no {word} {noun}: name it with --{word}-column"
