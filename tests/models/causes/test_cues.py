import pytest

from saijiki.models.causes.cues import CUES, CUES_A_SENTENCE, DIMENSIONS, find_cues
from saijiki.models.japanese.extractor import extract_batch

# In the order of the paper's table 1.
PAPER = {
    "を受けて": "増税を受けて値上げする",
    "をきっかけに": "入院をきっかけに禁煙する",
    "を反映し": "不況を反映し求人が減る",
    "のため": "故障のため運休する",
    "の背景に": "値上げの背景に円安がある",
    "の原因は": "故障の原因は摩耗だ",
    "によって": "運動によって発汗する",
    "に伴う": "工事に伴う渋滞がある",
    "に支えられて": "輸出に支えられて成長する",
    "が理由で": "介護が理由で退職する",
    "を受け": "告発を受け捜査する",
    "を背景に": "円高を背景に輸入が増える",
    "の結果": "努力の結果、合格した",
    "の原因として": "故障の原因として摩耗がある",
    "の影響で": "台風の影響で欠航する",
    "により": "落雷により停電する",
    "に伴い": "改装に伴い休業する",
    "が影響した": "長雨が影響した不作だ",
    "するために": "合格するために勉強する",
    "を行うと": "手術を行うと回復する",
    "による": "乾燥による肌荒れだ",
    "しないと": "勉強しないと合格できない",
    "すれば": "勉強すれば合格する",
    "が原因の": "喫煙が原因の病気だ",
}


def cues_in(*texts):
    return [CUES[cue] for cue in find_cues(extract_batch(texts).source)["cue"]]


def test_each_of_the_papers_cues_is_found_once_and_the_longest_wins():
    assert cues_in(*PAPER.values()) == list(PAPER) == list(CUES[:DIMENSIONS])


@pytest.mark.parametrize(
    "text",
    ["申込を受け付ける。", "彼のためらいが見えた。", "その結果論は嫌いだ。", "今日は晴れだ。", "English only", ""],
)
def test_a_cue_must_begin_and_end_with_a_token(text):
    assert cues_in(text) == []


def test_a_cue_does_not_run_on_into_the_next_post():
    assert cues_in("今日の故障の", "ため息が出る") == []


def test_a_sentence_has_a_limited_number_of_cues():
    assert len(cues_in("故障による" * 20 + "運休だ。")) == CUES_A_SENTENCE


def test_plain_cues_crowd_out_no_other_and_are_not_found_inside_one():
    assert cues_in("雨で" * 20 + "台風の影響で運休した。") == ["で"] * CUES_A_SENTENCE + ["の影響で"]
