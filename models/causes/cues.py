"""The cue expressions, and where they stand in a batch."""

from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from saijiki.models.causes.vocabulary import Kind, keys_of, look_up
from saijiki.models.compiled import compiled
from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.words import Flag

if TYPE_CHECKING:
    from saijiki.models.japanese.tokens import Tokens


class Role(IntEnum):
    """What a cue says of the noun before it."""

    CAUSE = 0  # its effect is the phrase that the cue depends on
    CONDITION = 1  # likewise, but it is only supposed
    LACK = 2  # the effect follows when it does not happen
    PURPOSE = 3  # what follows is the means, and so the cause
    EFFECT = 4  # its cause follows
    OUTCOME = 5  # its cause is the subject of the cue's verb


# Table 1 of the paper, in the order of the vector. Stores hold a cue's position, so never reorder these.
_PAPER = {
    "を受けて": Role.CAUSE,  # 増税を受けて値上げする
    "をきっかけに": Role.CAUSE,  # 入院をきっかけに禁煙する
    "を反映し": Role.CAUSE,  # 不況を反映し求人が減る
    "のため": Role.CAUSE,  # 故障のため運休する; 合格のために勉強する is a purpose
    "の背景に": Role.EFFECT,  # 値上げの背景に円安がある
    "の原因は": Role.EFFECT,  # 故障の原因は摩耗だ
    "によって": Role.CAUSE,  # 運動によって発汗する
    "に伴う": Role.CAUSE,  # 工事に伴う渋滞
    "に支えられて": Role.CAUSE,  # 輸出に支えられて成長する
    "が理由で": Role.CAUSE,  # 介護が理由で退職する
    "を受け": Role.CAUSE,  # 告発を受け捜査する
    "を背景に": Role.CAUSE,  # 円高を背景に輸入が増える
    "の結果": Role.CAUSE,  # 努力の結果、合格した
    "の原因として": Role.EFFECT,  # 故障の原因として摩耗がある
    "の影響で": Role.CAUSE,  # 台風の影響で欠航する
    "により": Role.CAUSE,  # 落雷により停電する
    "に伴い": Role.CAUSE,  # 改装に伴い休業する
    "が影響した": Role.CAUSE,  # 長雨が影響した不作
    "するために": Role.PURPOSE,  # 合格するために勉強する
    "を行うと": Role.CONDITION,  # 手術を行うと回復する
    "による": Role.CAUSE,  # 乾燥による肌荒れ
    "しないと": Role.LACK,  # 勉強しないと合格できない
    "すれば": Role.CONDITION,  # 勉強すれば合格する
    "が原因の": Role.CAUSE,  # 喫煙が原因の病気
}
# Only the online method uses these. Each is named for the first of its forms.
_OURS = {
    "が原因で": Role.CAUSE,  # 過労が原因で入院する
    "のせいで のせいか せいで せいか": Role.CAUSE,  # 寝不足のせいで頭痛がする; 夜更かししたせいで眠い
    "のおかげで のお陰で おかげで お陰で": Role.CAUSE,  # 練習のおかげで上達した
    "の影響から の影響か の影響もあり の影響もあって": Role.CAUSE,  # 猛暑の影響から客足が減る
    "を招く を招き を招い を引き起こす を引き起こし をもたらす をもたらし "  # 油断が事故を招く; 喫煙は癌の原因になる
    "の原因になる の原因になり の原因になっ の原因となる の原因となり の原因となっ": Role.OUTCOME,
    "につながる につながり につながっ に繋がる に繋がり に繋がっ": Role.OUTCOME,  # 値下げが集客につながる
    "で ので ため て": Role.CAUSE,  # 風邪で休む; 雨が降ったので中止した; 暑くて眠れない
}
CUES = tuple(forms.split()[0] for forms in _PAPER | _OURS)
ROLES = np.array([*(_PAPER | _OURS).values()])
DIMENSIONS = len(_PAPER)
# This cue has many other uses, so it links only happenings.
PLAIN = CUES.index("で")
# Those that open alike are together, longest first.
FORMS = sorted(
    ((form, cue) for cue, forms in enumerate(_PAPER | _OURS) for form in forms.split()),
    key=lambda row: (row[0][:2], -len(row[0])),
)
# PLAIN cues have a limit of their own, so that they crowd out no other.
CUES_A_SENTENCE = 8
# A cue is tokens [first, end).
MATCH = np.dtype([("cue", "u1"), ("sentence", "i4"), ("first", "i8"), ("end", "i8")])
# [form]: its cue, its length and its characters.
_LONGEST = max(len(form) for form, _ in FORMS)
_SPELT = np.array([[cue, len(form), *map(ord, form.ljust(_LONGEST))] for form, cue in FORMS])
# By the last bytes of two characters: the forms [first, end) that may open so.
_OPENINGS = np.zeros((256, 256, 2), np.uint8)
for _form, (_, _size, _first, _second, *_) in enumerate(_SPELT):
    _range = _OPENINGS[_first & 255, _second & 255 if _size > 1 else slice(None)]
    _range[..., 0], _range[..., 1] = np.where(_range[..., 1], _range[..., 0], _form), _form + 1
_DE, _TE = map(ord, "でて")
_ENDS_A_CAUSE = Kind.HAPPENING | Kind.CHANGE | Kind.TRAILING | Kind.TURNING | Kind.EXCESS
[_SA] = keys_of(["さ"])


def find_cues(tokens: "Tokens") -> np.ndarray:
    """The longest cue that begins at each token and ends where a token of the same sentence ends."""
    matches = np.empty(len(tokens.starts), MATCH)
    count = _find(tokens.sentences.codes, tokens.words, tokens.starts, tokens.ends, tokens.sentence, matches)
    return matches[:count].copy()


@compiled
def _find(
    codes: np.ndarray, words: np.ndarray, starts: np.ndarray, ends: np.ndarray, sentence: np.ndarray, found: np.ndarray
) -> int:
    count = taken = plain = others = 0
    for first in range(len(starts)):
        start, opens = starts[first], first == 0 or sentence[first] != sentence[first - 1]
        if opens:
            plain = others = 0
        forms = _OPENINGS[codes[start] & 255, codes[min(start + 1, len(codes) - 1)] & 255]
        if first < taken or not forms[1]:
            continue
        if codes[start] in (_DE, _TE) and (opens or not _may_be_a_cause(words[first - 1], codes[start])):
            continue
        for form in range(forms[0], forms[1]):
            cue, size, same, last = _SPELT[form, 0], _SPELT[form, 1], 0, first
            while same < size and start + same < len(codes) and codes[start + same] == _SPELT[form, 2 + same]:
                same += 1
            while same == size and ends[last] < start + size and last + 1 < len(ends):
                last += 1
            if same == size and ends[last] == start + size and sentence[last] == sentence[first]:
                plain, others, taken = plain + (cue == PLAIN), others + (cue != PLAIN), last + 1
                if (plain if cue == PLAIN else others) <= CUES_A_SENTENCE:
                    match, count = found[count], count + 1
                    match["cue"], match["sentence"], match["first"], match["end"] = cue, sentence[first], first, taken
                break
    return count


@compiled
def _may_be_a_cause(word: Any, particle: int) -> bool:
    """Whether で or て may be a cue after this word. Most are not, and are never looked at again."""
    if particle == _TE:
        return word["pos"] == Pos.ADJECTIVE
    listed = look_up(word["key"])[0] & _ENDS_A_CAUSE != 0
    return listed or word["flags"] & Flag.VERBAL != 0 or word["key"] == _SA
