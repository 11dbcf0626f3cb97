import pytest
from causes_data import DATA, as_labels, evidence_of_texts, labels_in, rows_of

from saijiki.models.causes.cooccurrence import NOUNS_A_SIDE
from saijiki.models.causes.names import typed_key
from saijiki.models.errors import SaijikiError


def named(pairs):
    return {f"{row.cause}→{row.effect}" for row in as_labels(pairs, "", "")}


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("勉強すれば合格する。", "勉強→合格"),
        ("故障の原因は摩耗だ。", "摩耗→故障"),
        ("値上げの背景に円安がある。", "円安→値上げ"),
        ("故障の原因として摩耗が考えられる。", "摩耗→故障"),
        ("合格するために勉強する。", "勉強→合格"),
        ("合格するために勉強する必要がある。", "勉強→合格"),
        ("勉強しないと合格できない。", "勉強→合格"),
        ("勉強しないと失敗する。", ""),
        ("油断が事故を招く。", "油断→事故"),
        ("値下げが集客につながっていません。", ""),
        ("猛暑の影響で来客数が減った。", "猛暑→来客数の減少"),
        ("原油価格の高騰により値上げした。", "原油価格の高騰→値上げ"),
        ("感染拡大により中止になった。", "感染拡大→中止"),
        ("台風や地震による停電があった。", "台風→停電 地震→停電"),
        ("円安により輸出が好調に推移している。", "円安→輸出の好調"),
        ("中東情勢の緊迫化により原油が高騰した。", "中東情勢の緊迫化→原油の高騰"),
        ("喫煙は癌の原因になる。", "喫煙→癌"),
        ("大雪により出控えが増えた。", "大雪→出控えの増加"),
        ("風邪で休んだ。", "風邪→休み"),
        ("雨が降ったので試合が中止になった。", "雨→中止"),
        ("故障したため運休した。", "故障→運休"),
        ("暑くて眠れない。", "暑さ→不眠"),
        ("疲れたので寝た。", ""),
        ("寝不足で頭が痛い。", "寝不足→頭の痛み"),
        ("飲みすぎたので二日酔いになった。", "飲みすぎ→二日酔い"),
        ("夜更かししたせいで眠い。", "夜更かし→眠気"),
        ("電車で遅刻した。", ""),
        ("会議で説明した。", ""),
        ("雨でも中止する。", ""),
        ("合格するため休んだ。", ""),
        ("予報によると回復する。", ""),
        ("人によっては反対する。", ""),
        ("調査の結果を発表した。", ""),
    ],
)
def test_the_parse_links_a_cause_to_its_effect(text, links):
    pairs = evidence_of_texts([text]).candidates()
    assert named(pairs[pairs.is_linked]) == set(links.split())


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("勉強すれば合格する。", "勉強→合格"),
        ("故障の原因は摩耗だ。", "故障→摩耗"),
        ("感染拡大により広告の出稿が減った。", "感染→広告 感染→出稿 拡大→広告 拡大→出稿"),
        ("猛暑により休業した。", ""),
        ("散歩した。故障のため運休した。帰宅した。", "故障→運休"),
        ("過労のせいで入院した。", ""),
    ],
)
def test_the_paper_pairs_each_verbal_noun_before_a_cue_with_each_after(text, pairs):
    assert named(evidence_of_texts([text]).cooccurring()) == set(pairs.split())


def test_a_long_list_makes_a_limited_number_of_pairs():
    before = [
        "勉強",
        "練習",
        "運動",
        "散歩",
        "読書",
        "料理",
        "掃除",
        "洗濯",
        "旅行",
        "研究",
        "調査",
        "計画",
        "準備",
        "相談",
        "連絡",
        "報告",
        "確認",
        "整理",
        "記録",
        "計算",
    ]
    assert len(evidence_of_texts(["や".join(before) + "により成長した。"]).cooccurring()) == NOUNS_A_SIDE


def test_spellings_of_a_term_share_a_key_with_the_text():
    evidence = evidence_of_texts(["価格の上昇により引越した。", "価格上昇により引っ越しした。"])
    pairs = evidence.candidates()
    [id_] = pairs[pairs.is_linked].ids()
    assert id_ == f"{typed_key(' 価格の上昇'):016x}{typed_key('引越し'):016x}"


@pytest.mark.parametrize(
    "spellings",
    [
        "来客数の減少 来客数の激減 来客の落ち込み 来客数減 来客数の悪化 来客数のダウン",
        "価格の上昇 価格高騰 価格アップ",
        "夏物の好調 夏物の動きの堅調",
        "新型コロナウィルス コロナ コロナ禍",
        "休み お休み",
        "飲み過ぎ 飲みすぎ",
        "Ｐｙｔｈｏｎ python",
    ],
)
def test_near_duplicates_are_one_term(spellings):
    assert len(set(map(typed_key, spellings.split()))) == 1


def test_different_things_stay_apart():
    terms = "野菜の高騰 野菜の増加 野菜の減少 症状の悪化 症状の減少 食べ過ぎ 飲み過ぎ 減少 激減 回線ダウン 回線の減少"
    assert len(set(map(typed_key, terms.split()))) == len(terms.split())


def test_every_shown_term_can_be_typed_back():
    odd = [
        "Swift",
        "Basic認証",
        "粗利益率",
        "出控え",
        "売り尽くしセール",
        "ｶﾞｽ漏れ",
        "SQL  Server",
        "様子見",
        "ア" * 300,
    ]
    texts = [f"{term}{cue}" for term in odd for cue in ("により売上が減った。", "の影響で出控えが増えた。")]
    evidence = evidence_of_texts([*texts, *(sentence for sentence, _ in rows_of(DATA / "everyday.tsv"))])
    shown = as_labels(evidence.candidates(), "", "")
    assert len(shown) > 500
    assert [f"{typed_key(row.cause):016x}{typed_key(row.effect):016x}" for row in shown] == [row.id for row in shown]


def test_shipped_labels_have_the_ids_of_their_texts():
    for row in labels_in("labels.tsv") + labels_in("test.tsv"):
        assert row.id == f"{typed_key(row.cause):016x}{typed_key(row.effect):016x}"


@pytest.mark.parametrize("text", ["", "　", "雨" * 201])
def test_a_typed_term_has_a_sensible_length(text):
    with pytest.raises(SaijikiError, match="1 to 200 characters"):
        typed_key(text)
