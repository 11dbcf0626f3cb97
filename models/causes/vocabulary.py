"""Words that name no cause or effect by themselves. All are in Sudachi's normalised spelling."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from saijiki.models.causes.happenings import HAPPENINGS
from saijiki.models.compiled import compiled
from saijiki.models.hashing import text_key


def _words(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: noun for noun, words in table.items() for word in words.split()}


def keys_of(words: Iterable[str]) -> np.ndarray:
    return np.array([text_key(word) for word in words], np.uint64)


UP = _words(
    "増加 増 増大 急増 激増 倍増 微増 上昇 急上昇 高騰 急騰 向上 拡大 アップ 伸び 伸長 高まり 改善 回復 好調 堅調",
    "好転 活発 活性化",
)
DOWN = _words(
    "減少 減 激減 急減 半減 微減 低下 下落 急落 下降 縮小 ダウン 悪化 低迷 落ち込み 不振 低調 鈍化 停滞 減退 後退",
    "冷え込み 不足 不調",
)
# 来客数の減少, 来客数が減少する: these need to be told of what, and then make one term with it.
CHANGES = _words(
    *UP,
    *DOWN,
    "変化 変動 変更 激化 加速 進行 進展 安定 定着 浸透 普及 拡散 流行 蔓延 収束 終息 集中 分散 流出 流入 圧迫",
    "逼迫 遅れ 乱れ 削減 抑制 軽減 短縮 低減 緩和 強化 促進 解消 解除 引き上げ 引き下げ 見直し 改定 改正 制限 不良",
    "不順 不安定 違い 差 有無 開始 終了 完了 導入 廃止 追加 削除 実施 開催 利用 使用 活用 確保 獲得 取得 防止 回避",
    "維持 実現 達成 発令 延長 低さ 高さ 停止 ストップ 閉鎖 陰り マイナス プラス 順調 好影響 喚起 解決 発揮",
    "発出 緊迫 沈静 鎮静 長期化 深刻化 本格化 顕在化 活発化 正常化 多様化 高止まり 一巡 到来 接近 上陸 痛み",
)
# After a subject, the changes of a row make one term: 来客数の激減 is 来客数の減少.
SAME_CHANGES = _by_word(
    {
        "増加": "増加 増大 急増 激増 倍増 微増 上昇 急上昇 向上 拡大 伸び 伸長 高まり",
        "減少": "減少 激減 急減 半減 微減 低下 下降 落ち込み 減退 冷え込み 鈍化 低迷 低調 不振",
        "改善": "改善 回復 好転",
        "好調": "好調 堅調 活発 順調",
        "悪化": "悪化 不調 不良",
        "遅れ": "遅れ 遅延",
        "高騰": "高騰 急騰",
        "下落": "下落 急落",
    }
)
# These are the same only of an amount: 価格の高騰 is 価格の上昇, but 野菜の高騰 is not 野菜の増加.
OF_AMOUNTS = _by_word({"増加": "高騰 アップ", "減少": "下落 ダウン"})
AMOUNTS = ("価格", "価", "値", "値段", "費", "代", "料金", "コスト", "売り上げ", "売れ行き", "客足", "出足")
# Of these, worse is less: 客足の悪化 is 客足の減少.
WANTED = ("客", "販売", "売り上げ", "売れ行き", "客足", "出足", "動き")
# 売上が落ちる is 売上の低下.
VERB_CHANGES = _by_word(
    {
        "増加": "増える 増やす 増す 伸びる 伸ばす 多い",
        "減少": "減る 減らす 少ない 遠のく 遠退く",
        "上昇": "上がる 高い",
        "低下": "下がる 落ちる 低い",
        "引き上げ": "引き上げる",
        "引き下げ": "引き下げる",
        "高まり": "高まる 強まる 高める",
        "落ち込み": "落ち込む",
        "冷え込み": "冷え込む",
        "鈍化": "鈍る 鈍い",
        "低迷": "伸び悩む",
        "改善": "上向く",
        "回復": "戻る 持ち直す 治る",
        "好調": "売れる 良い",
        "悪化": "悪い 崩す",
        "拡大": "広がる",
        "変化": "変わる",
        "遅れ": "遅れる",
        "乱れ": "乱れる",
        "停止": "止まる",
        "抑制": "押さえる 控える",
        "防止": "防ぐ",
        "回避": "避ける",
        "痛み": "痛い 痛む",
        "痒み": "痒い",
        "荒れ": "荒れる",
        "腫れ": "腫れる",
    }
)
# These need no subject: 風邪で休んだ is 風邪 → 休み.
VERB_HAPPENINGS = _by_word(
    {
        "休み": "休む 寝込む",
        "疲れ": "疲れる 草臥れる ばてる",
        "眠気": "眠い 眠たい",
        "だるさ": "怠い",
        "暑さ": "暑い 蒸し暑い",
        "寒さ": "寒い",
        "冷え": "冷える",
        "多忙": "忙しい",
        "死亡": "死ぬ 亡くなる",
        "破損": "壊れる 割れる 折れる 破れる",
        "混雑": "混む",
        "断念": "諦める",
        "中止": "取り止める",
        "転倒": "転ぶ",
        "汚れ": "汚れる",
        "錆": "錆びる",
        "酔い": "酔う 酔っ払う",
        "体重の増加": "太る",
        "体重の減少": "痩せる",
    }
)
# These are happenings when negated: 暑さで眠れない is 暑さ → 不眠.
VERB_LACKS = _by_word({"不眠": "眠る 寝る 寝付く"})
# 事故が起きる, 猛暑の影響, 中止になる, 故障したこと: these stand for the phrase before them.
LIGHT = _words(
    "起きる 起こる 起こす 生ずる 生じる 出る 有る 続く 相次ぐ 目立つ 進む 見る 見える 為る 行う 出来る 考える 挙げる",
    "見込む 発生 続出 多発 継続 予想 懸念 期待 影響 悪影響 効果 余波 関係 成る 推移 必要 事 状況 状態 傾向 見込み",
    "降る 吹く 引く ひく 来る 受ける 感じる 溜まる 患う 酷い 激しい 強い 陥る 至る 罹る 見舞う 悩む 苦しむ",
)
BECOME, CLAUSE = (
    _words("成る 有る 為る 推移 陥る 至る 罹る 見舞う 悩む 苦しむ"),
    _words("事 必要 状況 状態 傾向 見込み"),
)
# 客の数: these take the noun before them along.
MEASURES = _words("数 量 率 額 動き 出 足 入り 幅 度 質 値 件数 回数 台数 人数 割合 頻度 速度 時間 意欲 機会 紐")
# Passed over at the end of a noun: 台風など, 減少傾向.
TRAILING = _words("など 等 とか 傾向 気味 基調 影響")
AND = _words("や と 及び")
OF = _words("の")
# 飲み過ぎ is a noun, though Sudachi finds two verbs in it.
EXCESS = _words("過ぎる 過ぎ")
# 緊迫化 is a change as 緊迫 is.
TURNING = _words("化")
NOT = _words("ない 無い ず ぬ")
# Whether more of a thing is welcome. With UP and DOWN, this tells 売上の減少 from コストの減少.
BAD = _words(
    "コスト 経費 費 負担 価格 物価 値上げ 値上がり 高騰 増税 円高 不安 リスク 被害 損失 赤字 倒産 廃業 失業 離職 解雇",
    "リストラ キャンセル 中止 延期 自粛 休業 閉店 閉鎖 撤退 買い控え 節約 競争 競合 不況 不景気 デフレ 感染 コロナ",
    "ウイルス 禍 災害 震災 地震 台風 大雪 豪雨 大雨 長雨 暖冬 冷夏 残暑 悪天候 不順 事故 事件 故障 障害 エラー バグ",
    "ミス 失敗 混乱 混雑 渋滞 遅延 遅れ 病気 怪我 疲労 疲れ ストレス 痛み 頭痛 寝不足 苦戦 打撃 圧迫 逼迫 減産 減収",
    "減益 品薄 欠品 不作 不漁 戦争 紛争 テロ 摩擦 ショック 問題 難",
)


class Kind(IntEnum):
    """The lists that a word is in, as compiled code asks for them."""

    CHANGE = 1 << 0
    LIGHT = 1 << 1
    BECOME = 1 << 2
    CLAUSE = 1 << 3
    MEASURE = 1 << 4
    TRAILING = 1 << 5
    OF = 1 << 6
    NOT = 1 << 7
    HAPPENING = 1 << 8
    LACK = 1 << 9
    EXCESS = 1 << 10
    TURNING = 1 << 11


_LISTS = {
    Kind.CHANGE: {*CHANGES, *VERB_CHANGES},
    Kind.LIGHT: LIGHT,
    Kind.BECOME: BECOME,
    Kind.CLAUSE: CLAUSE,
    Kind.MEASURE: MEASURES,
    Kind.TRAILING: TRAILING,
    Kind.OF: OF,
    Kind.NOT: NOT,
    Kind.HAPPENING: {*HAPPENINGS, *VERB_HAPPENINGS, *VERB_LACKS},
    Kind.LACK: VERB_LACKS,
    Kind.EXCESS: EXCESS,
    Kind.TURNING: TURNING,
}
_NOUN_OF = VERB_CHANGES | VERB_HAPPENINGS | VERB_LACKS
# The nouns that verbs stand for.
NOUNS = sorted(set(_NOUN_OF.values()))
NOUN_KEYS = keys_of(NOUNS)
_SLOTS = 1 << 12


def _hash_table() -> np.ndarray:
    """[slot]: a word's key, its Kind and the position of its noun. A word whose slot is taken has the next free one."""
    table = np.tile(np.array([0, 0, -1]), (_SLOTS, 1))
    words = sorted(set[str]().union(*_LISTS.values()))
    for word, key in zip(words, keys_of(words).view(np.int64).tolist(), strict=True):
        slot = key % _SLOTS
        while table[slot, 0]:
            slot = (slot + 1) % _SLOTS
        kinds = sum(kind for kind, listed in _LISTS.items() if word in listed)
        table[slot] = key, kinds, NOUNS.index(_NOUN_OF[word]) if word in _NOUN_OF else -1
    return table


_TABLE = _hash_table()


@compiled
def look_up(key: int) -> tuple[int, int]:
    """The Kind bits of the word with this key, and its position in NOUNS or -1."""
    slot = np.int64(key) & _SLOTS - 1
    while _TABLE[slot, 0] != 0 and _TABLE[slot, 0] != np.int64(key):
        slot = slot + 1 & _SLOTS - 1
    return _TABLE[slot, 1], _TABLE[slot, 2]
