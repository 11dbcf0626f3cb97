import pytest

from saijiki.models.errors import SaijikiError
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.japanese.typed import parse_event, reading


@pytest.mark.parametrize(
    "text",
    [
        "朝から冷房を点けていたのに、雨降ってきた。",
        "警報が発令されたので、花火大会に行けなかった。",
        "店に鍵を忘れて、子供に薬を飲ませた。",
        "Ruby を使って SD カードに apt install した。",
        "棚を作ることができたが、部屋に入ることができない。",
        "スマホのAndroidで検証したかったので、昔のPythonで作った。",
        "客が出控えているので、学生食堂もなくなり、困った。",
        "玉ねぎを油にいれて香りを出した。",
    ],
)
def test_an_events_text_reads_back_as_the_same_event(text):
    found = extract_batch([text])
    assert len(found.events) > 1
    assert [parse_event(event).events["key"][0] for event in found.readable] == found.events["key"].tolist()


def test_a_noun_with_no_particle_is_parted_from_a_verbal_noun():
    found = parse_event("ブログ更新できる")
    assert (found.nouns, found.verbs) == (["ブログ"], ["更新できる"])


@pytest.mark.parametrize("text", ["窓を閉めた", " 窓 を 閉める ", "窓を閉める。", "窓　を　しめる"])
def test_an_event_may_be_typed_loosely(text):
    assert parse_event(text).events["key"] == parse_event("窓を閉める").events["key"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an event"),
        ("窓", "not an event"),
        ("hello", "not an event"),
        ("窓を閉めて冷房をつける", "several events"),
        ("窓" * 500, "at most 200"),
    ],
)
def test_what_is_not_one_event_is_refused(text, message):
    with pytest.raises(SaijikiError, match=message):
        parse_event(text)


def test_reading():
    assert reading("窓を閉める") == "まどをしめる"
    assert reading("ﾋﾞｰﾙを飲む！") == "びーるをのむ!"
