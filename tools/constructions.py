"""Model-written training sentences for a construction that treebanks rarely hold and diaries often do.

An object skips a relative clause when the clause describes another thing and the main verb still lacks an object.
"""

import random

from treebanks import Tree, tree_of

COUNT = 400
_THINGS = "鍵 写真 手紙 切符 財布 花 葉書 薬 菓子 野菜 本 帽子 手袋 タオル 眼鏡 弁当 落ち葉 時計 マスク 名刺"
_HOLDERS = "箱 袋 鞄 棚 皿 封筒 瓶 ノート 手帳 雑誌 籠 机 布 新聞 アルバム 本"
_PEOPLE = "人 客 友達 子供 学生 男性 先生 同僚"
_SOURCES = "店で 京都で 市場で 旅先で 駅で 通販で 学校で 去年 昨日 母が"
_ACQUIRED = "買った もらった 見つけた 借りた 拾った 作った 選んだ 注文した"
_PUT = "入れた しまった 置いた 載せた 貼った 包んだ 挟んだ 詰めた 移した 並べた 隠した 戻した"
_MET = "会った 話しかけた 電話した 驚いた 挨拶した 感謝した 近づいた 謝った"


def objects_and_relative_clauses() -> list[Tree]:
    """写真を|京都で|もらった|箱に|入れた, and in contrast 写真を|京都で|もらった|人に|会った."""
    chance, trees = random.Random(0), []

    def pick(words: str) -> str:
        return chance.choice(words.split())

    for _ in range(COUNT // 2):
        for nouns, verbs, head in ((_HOLDERS, _PUT, 4), (_PEOPLE, _MET, 2)):
            pieces = [pick(_THINGS) + "を", pick(_SOURCES), pick(_ACQUIRED), pick(nouns) + "に", pick(verbs) + "。"]
            trees.append(tree_of(pieces, [head, 2, 3, 4, -1]))
    return trees
