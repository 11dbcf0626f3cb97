import csv
import unicodedata
from pathlib import Path

import pytest

from saijiki import extract

with Path(__file__).with_name("events.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.reader(file, delimiter="\t"))[1:]


def events(text, **options):
    return " ".join(event.text for event in extract(text, **options).events) or "-"


def key(text):
    (event,) = extract(text).events
    return event.key


@pytest.mark.parametrize(("text", "expected", "why"), CASES)
def test_cases(text, expected, why):
    assert events(text) == expected, why


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("雨は降らなかった", "雨は降らない"),
        ("雨降ってきた", "雨降る"),
        ("傘忘れて雨に濡れた", "傘忘れる 雨に濡れる"),
        ("お腹すいたのでラーメン食べた", "お腹すく ラーメン食べる"),
        ("朝起きて顔洗ってご飯食べて学校行った", "顔洗う ご飯食べる 学校行く"),
        ("洗濯物干してたら雨降ってきた", "洗濯物干す 雨降る"),
        ("風邪引いちゃって会社休んだ", "風邪引く 会社休む"),
        ("本とかは読む", "本は読む"),
        ("母が「窓を閉めて」と頼んだ。", "母が頼む 窓を閉める"),
        ("番号を対応づける。", "番号を対応づける"),
        ("父が「寒いな。窓を閉めろ。」と叫んだ。", "父が叫ぶ 窓を閉める"),
        ("医者が“熱がある。薬を飲め。”と勧めた。", "医者が勧める 薬を飲む"),
        ("向日葵《ひまわり》を植えた。蝉【せみ】が鳴いた。", "向日葵を植える 蝉が鳴く"),
        ("ビール🍺飲んだ", "ビール飲む"),
        ("プールに行った笑アイスを食べた", "プールに行く アイスを食べる"),
        ("宿題が終わらなーい", "宿題が終わらない"),
        ("掃除をちゃんとした。", "掃除をする"),
        ("ご覧の通り桜が咲いた。", "桜が咲く"),
        ("3日間雨が続いた", "雨が続く"),
        ("一日中雨が降った", "雨が降る"),
        ("コートを衝動買いした", "コートを衝動買いする"),
        ("免許証書き換え", "-"),
        ("日が暮れた。暑い日が続く。", "日が暮れる"),
        ("星がはっきりと見えた。", "星が見える"),
    ],
)
def test_casual_text(text, expected):
    assert events(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ケーキを駅で会った友達にあげた。", "ケーキをあげる 駅で会う 友達にあげる"),
        ("お土産を大阪に住んでいる姉に送った。", "お土産を送る 大阪に住む 姉に送る"),
        ("チョコを隣に座った子に配った。", "チョコを配る 隣に座る 子に配る"),
        ("水を氷を入れたグラスに注いだ。", "水を注ぐ 氷を入れる グラスに注ぐ"),
        ("本を図書館で借りた友達に会った。", "本を借りる 図書館で借りる 友達に会う"),
        ("橋を渡る人に手を振った。", "橋を渡る 人に振る 手を振る"),
    ],
)
def test_an_object_goes_to_a_verb_that_can_take_it(text, expected):
    assert events(text) == expected


@pytest.mark.parametrize(
    ("tail", "verb"),
    [
        *[(tail, "飲まない") for tail in ("飲まない", "飲みません", "飲まなかった", "飲まへん", "飲んでない")],
        *[(tail, "飲まない") for tail in ("飲んではいない", "飲みたくない", "飲みたくはなかった", "飲むつもりはない")],
        *[(tail, "飲まない") for tail in ("飲んだわけじゃない", "飲むはずがない", "飲みそうにない", "飲むことはない")],
        *[(tail, "飲む") for tail in ("飲まないといけない", "飲まなくてはならない", "飲まなきゃ", "飲まざるを得ない")],
        *[(tail, "飲む") for tail in ("飲みかねない", "飲むしかない", "飲みませんか", "飲んだんじゃないかな")],
        *[(tail, "飲む") for tail in ("飲まないわけにはいかない", "飲んだことがある", "飲んでしまった", "飲み始めた")],
        *[(tail, "飲める") for tail in ("飲めた", "飲むことができる", "飲む事が出来た")],
        *[(tail, "飲めない") for tail in ("飲めなかった", "飲めん", "飲むことはできない")],
        *[(tail, "飲む") for tail in ("飲まないとダメだ", "飲まなくてはだめ", "飲まないとまずい", "飲まなあかん")],
        *[(tail, "飲む") for tail in ("飲まずにはいられない", "飲んでくれないか", "飲むとは限らない")],
        *[(tail, "飲まない") for tail in ("飲んじゃダメ", "飲んではだめだ")],
        ("飲まれた", "飲まれる"),
        ("飲ませた", "飲ませる"),
        ("飲ませなかった", "飲ませない"),
    ],
)
def test_voice_and_polarity(tail, verb):
    (event,) = extract(f"薬を{tail}。").events
    assert (event.verb, event.negated) == (verb, verb.endswith("ない"))


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("窓を閉める。", None),
        ("窓を閉めた。", "past"),
        ("雪が降るだろう。", "darou"),
        ("雪が降るでしょう。", "darou"),
        ("雪が降るらしい。", "rashii"),
        ("警報が発令される。", "passive"),
        ("薬を飲ませる。", "causative"),
        ("薬を飲める。", "potential"),
    ],
)
def test_modalities(text, modality):
    (event,) = extract(text).events
    names = ("past", "darou", "rashii", "passive", "causative", "potential")
    assert [name for name in names if getattr(event, name)] == ([modality] if modality else [])


@pytest.mark.parametrize(
    "spellings",
    [
        ("冷房をつけた", "冷房を点けた", "冷房を付けた"),
        ("風邪をひく", "風邪を引いた", "風邪をひきました"),
        ("海へ行く", "海に行く", "海にいった"),
        ("雨は降る", "雨も降る", "雨降る"),
        ("ビールを飲む", "ﾋﾞｰﾙを飲む", unicodedata.normalize("NFD", "ビールを飲む")),
        ("Zxqvを使う", "zxqvを使う", "ＺＸＱＶを使う", "Zxqv を使う"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(key, spellings))) == 1


def test_other_differences_make_other_keys():
    texts = ["薬を飲む", "薬を飲まない", "薬を飲める", "薬を飲めない", "薬を飲ませる", "薬を飲まれる", "薬で飲む"]
    texts += ["風邪薬を飲む", "Zxqvを飲む", "Zxqwを飲む"]
    assert len(set(map(key, texts))) == len(texts)


def test_keys_never_change():
    """Stores and shipped labels hold them."""
    assert [key("窓を閉める"), key("花火大会に行かない")] == ["97b0783cd4f23224", "58d94093c5d4db6a"]


def test_each_event_keeps_its_own_spelling():
    assert events("犬を飼った。本を買った。") == "犬を飼う 本を買う"


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("今日から走る。", "今日から走る"),
        ("私が走った。", "私が走る"),
        ("3人で走った。", "3人で走る"),
        ("会議がある。", "会議がある"),
        ("ビールが飲みたい。", "ビールが飲む"),
        ("メモが貼ってあった。", "メモが貼る"),
        ("景気は厳しく感じる。", "景気は感じる"),
        ("通勤中に読んだ。", "通勤中に読む"),
    ],
)
def test_stop_events_are_kept_only_on_request(text, event):
    assert events(text) == "-"
    assert [(found.text, found.stop) for found in extract(text, all=True).events] == [(event, True)]


@pytest.mark.parametrize("text", ["徐々に増えた。", "一緒に走った。", "効果的に使う。", "暑いので休んだ。"])
def test_adverbs_and_connectives_are_not_nouns(text):
    assert events(text, all=True) == "-"


def test_spans_and_particles():
    text = "😀\r\n窓（まど）は 閉めず、ｻﾗﾀﾞを食べた。"
    found = [(text[slice(*e.noun_span)], e.particle, text[slice(*e.verb_span)]) for e in extract(text).events]
    assert found == [("窓", None, "閉めず"), ("ｻﾗﾀﾞ", "を", "食べた")]
