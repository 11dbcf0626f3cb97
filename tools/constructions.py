"""Model-written training sentences for a construction that treebanks rarely hold and diaries often do.

An object skips a relative clause whose verb takes none, or which describes another thing while the main verb still
lacks an object.
"""

import random

from treebanks import Tree, tree_of

ROUNDS = 200
_THINGS = "鍵 写真 手紙 切符 財布 花 葉書 薬 菓子 野菜 本 帽子 手袋 タオル 眼鏡 弁当 落ち葉 時計 マスク 名刺"
_HOLDERS = "箱 袋 鞄 棚 皿 封筒 瓶 ノート 手帳 雑誌 籠 机 布 新聞 アルバム 本"
_PEOPLE = "人 客 友達 子供 学生 男性 先生 同僚"
_SOURCES = "店で 京都で 市場で 旅先で 駅で 通販で 学校で 去年 昨日 母が"
_ACQUIRED = "買った もらった 見つけた 借りた 拾った 作った 選んだ 注文した"
_PUT = "入れた しまった 置いた 載せた 貼った 包んだ 挟んだ 詰めた 移した 並べた 隠した 戻した"
_MET = "会った 話しかけた 電話した 驚いた 挨拶した 感謝した 近づいた 謝った"
_GIVEN = "渡した 見せた 貸した 贈った 返した 届けた 預けた 譲った 売った 分けた 頼んだ 勧めた 渡す 見せて 貸しました"
# Clauses that can have no object, as one bunsetsu or two.
_OBJECTLESS = (
    "近所に|引っ越した 寮で|暮らしている 会場に|集まった 東京から|帰った 前に|並んでいた 旅先で|知り合った",
    "窓口に|いた 店に|勤めている 雨に|濡れた 試験に|受かった バスに|乗っている 外で|騒いでいる",
    "時間に|遅れた 先に|着いた 道で|転んだ 会に|参加した 留学から|戻った 見舞いに|来た",
    "手伝いに|来てくれた 泊まりに|来る 困っている 泣いている 入院した 疲れた",
)


def objects_and_relative_clauses() -> list[Tree]:
    """写真を|京都で|もらった|箱に|入れた, 写真を|困っている|人に|渡した; but 写真を|もらった|人に|会った."""
    chance, trees = random.Random(0), []

    def pick(words: str) -> str:
        return chance.choice(words.split())

    for _ in range(ROUNDS):
        for nouns, verbs, head in ((_HOLDERS, _PUT, 4), (_PEOPLE, _MET, 2)):
            pieces = [pick(_THINGS) + "を", pick(_SOURCES), pick(_ACQUIRED), pick(nouns) + "に", pick(verbs) + "。"]
            trees.append(tree_of(pieces, [head, 2, 3, 4, -1]))
        for _ in range(2):
            clause = pick(" ".join(_OBJECTLESS)).split("|")
            pieces = [pick(_THINGS) + "を", *clause, pick(_PEOPLE) + "に", pick(_GIVEN) + chance.choice(("。", ""))]
            trees.append(tree_of(pieces, [len(pieces) - 1, *range(2, len(pieces)), -1]))
    return trees
