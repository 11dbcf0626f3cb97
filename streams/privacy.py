"""Which records their author has not made public, by the fields that blog tools use to say so."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_NO = {"", "false", "f", "no", "n", "off", "0", "0.0", "none", "null", "nan", "n/a", "\\n", "{}", "[]", "-"}
_NO |= {"いいえ", "なし", "無", "無し", "しない", "×", "✕", "✖", "❌", "☐"}

# Fields that leave a record out when they are set, such as `draft: true`.
_WHEN_SET = {
    **dict.fromkeys(("draft", "is_draft", "wip", "ignore_publish", "下書き", "下書きフラグ"), "draft"),
    **dict.fromkeys(("private", "is_private", "hidden", "非公開", "非公開フラグ"), "private"),
    **dict.fromkeys(("secret", "is_secret", "is_hidden", "非表示", "秘密"), "private"),
    **dict.fromkeys(("encrypt", "encrypted", "is_protected"), "protected"),
    **dict.fromkeys(("password", "post_password", "protected", "パスワード"), "protected"),
    **dict.fromkeys(("retweeted_status", "retweeted_status_id", "is_retweet", "is_repost", "reblog"), "repost"),
    **dict.fromkeys(("deleted", "is_deleted", "deleted_at", "削除フラグ"), "deleted"),
}
# Fields that leave it out when they are false, such as Jekyll's `published: false`.
_WHEN_FALSE = {
    **dict.fromkeys(("published", "is_published", "publish"), "draft"),
    **dict.fromkeys(("public", "is_public", "visible", "is_visible"), "private"),
}
# Fields that name an audience. One that we don't know to be everybody is private.
_AUDIENCE_FIELDS = {"visibility", "公開", "公開フラグ", "公開状況", "公開区分", "公開状態", "公開設定", "公開範囲"}
_EVERYBODY = re.compile(
    r"public|publish(?:ed)?|unlisted|home|local|visible|everyone|all|open|true|t|yes|y|on|1(?:\.0)?|[○〇◯●◎✓✔☑✅]"
    r"|はい|する|済み?|有り?|あり|可|ok|全員|全体|未収載|\d{4}[-/年].*|(?:一般|全体に?|全員に|すべての人に|全)?公開(?:中|済み?|する)?"
)
# Fields that name a state, such as `status: draft`. They may be about something else, so only known words count.
_STATE_FIELDS = {"status", "post_status", "state", "access", "ステータス", "状態", *_AUDIENCE_FIELDS}
_STATES = {
    **dict.fromkeys(("draft", "auto-draft", "pending", "review", "hold", "unpublish", "unpublished"), "draft"),
    **dict.fromkeys(("下書き", "下書き保存", "下書き中", "未公開", "承認待ち", "レビュー待ち"), "draft"),
    **dict.fromkeys(("future", "scheduled", "予約", "予約投稿", "予約済み", "公開予約"), "scheduled"),
    **dict.fromkeys(("private", "followers", "members", "paid", "limited", "secret", "hidden"), "private"),
    **dict.fromkeys(("非公開", "限定公開", "自分のみ", "友達まで公開", "アメンバー限定", "会員限定"), "private"),
    **{"非表示": "private", "パスワード": "protected"},
    **dict.fromkeys(("protected", "password", "パスワード保護"), "protected"),
    **dict.fromkeys(("direct", "specified"), "direct"),
    **dict.fromkeys(("trash", "deleted", "spam", "削除", "ゴミ箱"), "deleted"),
}
# These count with words around them too, as in 非公開(自分のみ).
_WITHIN_STATE = re.compile(r"非公開|非表示|未公開|限定公開|下書き|パスワード|\b(?:draft|private|password)\b")
# Fields that name a kind of record, such as `post_type: attachment`.
_KIND_FIELDS = {"type", "post_type", "kind", "種別", "種類", "投稿タイプ"}
_KINDS = {
    **dict.fromkeys(("comment", "trackback", "pingback", "コメント", "トラックバック"), "comment"),
    **dict.fromkeys(("retweet", "repost", "reblog", "renote", "リツイート", "リポスト", "リブログ"), "repost"),
    **dict.fromkeys(("dm", "direct_message", "ダイレクトメッセージ"), "direct"),
    **dict.fromkeys(("ad", "advert", "広告"), "advert"),
    **{"固定ページ": "page", "page": "page", "attachment": "attachment", "nav_menu_item": "menu", "revision": "draft"},
}
FIELDS = frozenset({*_WHEN_SET, *_WHEN_FALSE, *_STATE_FIELDS, *_KIND_FIELDS})

_ADVERT = re.compile(
    r"\s*(?:(?:PR|AD|ＰＲ|ＡＤ|広告)\s*[:：]|[【\[［](?:PR|AD|ＰＲ|ＡＤ|広告)[】\]］]|スポンサーサイト$)"
)


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name)).lower())


_BY_LETTERS = {_letters(name): name for name in FIELDS}


def field_named(key: object) -> str | None:
    """The one of FIELDS that a key spells, as `isDraft` and `Is draft?` do `is_draft`."""
    return _BY_LETTERS.get(_letters(key))


@lru_cache(maxsize=64)
def _telling(keys: tuple[object, ...]) -> list[tuple[str, Any]]:
    spelt = ((field_named(key), key) for key in keys)
    return sorted(((name, key) for name, key in spelt if name), key=lambda found: found[0])


def why_withheld(fields: Mapping[str, object]) -> str | None:
    """The one-word reason to leave a record out, if there is one."""
    for name, key in _telling(tuple(fields)):
        word = unicodedata.normalize("NFKC", str(fields[key])[:50]).strip(" \t\n.。").lower()
        if fields[key] is None or not word:
            continue
        if name in _WHEN_SET and word not in _NO:
            return _WHEN_SET[name]
        if name in _WHEN_FALSE and word in _NO:
            return _WHEN_FALSE[name]
        if name in _STATE_FIELDS and word in _STATES:
            return _STATES[word]
        if name in _STATE_FIELDS and len(word) <= 20 and (within := _WITHIN_STATE.search(word)):
            return _STATES[within[0]]
        if name in _AUDIENCE_FIELDS and not _EVERYBODY.fullmatch(word):
            return "private"
        if name in _KIND_FIELDS and word in _KINDS:
            return _KINDS[word]
    return None


def is_advert(title: str) -> bool:
    return _ADVERT.match(title) is not None
