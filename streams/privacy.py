"""Which records their author has not made public, by the fields that blog tools use to say so."""

import re
from collections.abc import Mapping

_NO = {"", "false", "no", "n", "off", "0", "0.0", "none", "null", "いいえ", "なし", "×", "-"}

# Fields that leave a record out when they are set, such as `draft: true`.
_WHEN_SET = {
    **dict.fromkeys(("draft", "is_draft", "isdraft", "下書き"), "draft"),
    **dict.fromkeys(("private", "is_private", "isprivate", "非公開"), "private"),
    **dict.fromkeys(("password", "post_password", "パスワード"), "protected"),
    **dict.fromkeys(("retweeted_status", "is_retweet", "reblog"), "repost"),
}
# Fields that leave it out when they are false, such as Jekyll's `published: false`.
_WHEN_FALSE = {"published": "draft", "is_published": "draft", "public": "private", "公開": "private"}
# Fields that name a state, such as `status: draft`.
_STATE_FIELDS = {
    "status",
    "post_status",
    "visibility",
    "state",
    "ステータス",
    "状態",
    "公開",
    "公開状態",
    "公開設定",
    "公開範囲",
}
_STATES = {
    **dict.fromkeys(("draft", "auto-draft", "pending", "review", "hold", "unpublish", "unpublished"), "draft"),
    **dict.fromkeys(("下書き", "未公開"), "draft"),
    **dict.fromkeys(("future", "scheduled", "予約", "予約投稿"), "scheduled"),
    **dict.fromkeys(("private", "followers", "members", "paid", "limited", "secret", "hidden"), "private"),
    **dict.fromkeys(("非公開", "限定公開", "自分のみ"), "private"),
    **dict.fromkeys(("protected", "password", "パスワード保護"), "protected"),
    **dict.fromkeys(("direct", "specified"), "direct"),
    **dict.fromkeys(("trash", "deleted", "spam", "削除", "ゴミ箱"), "deleted"),
}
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

_ADVERT = re.compile(r"\s*(?:(?:PR|AD|ＰＲ|ＡＤ|広告)\s*[:：]|[【\[［](?:PR|AD|ＰＲ|ＡＤ|広告)[】\]］])")


def why_withheld(fields: Mapping[str, object]) -> str | None:
    """The one-word reason to leave a record out, if there is one. Field names are in lower case."""
    for name in sorted(FIELDS.intersection(fields)):
        word = str(fields[name]).strip().lower()
        if fields[name] is None or not word:
            continue
        if name in _WHEN_SET and word not in _NO:
            return _WHEN_SET[name]
        if name in _WHEN_FALSE and word in _NO:
            return _WHEN_FALSE[name]
        if name in _STATE_FIELDS and word in _STATES:
            return _STATES[word]
        if name in _KIND_FIELDS and word in _KINDS:
            return _KINDS[word]
    return None


def is_advert(title: str) -> bool:
    return _ADVERT.match(title) is not None
