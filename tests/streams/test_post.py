import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import MAX_TEXT, Post, Skipped, parse_post

POST = {"timestamp": "2024-08-31", "text": "窓を閉めた"}


def identity(**fields):
    return parse_post(POST | fields).identity()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"draft": True}, "draft"),
        ({"published": False}, "draft"),
        ({"status": "Private"}, "private"),
        ({"visibility": "direct"}, "direct"),
        ({"status": "Ｄｒａｆｔ"}, "draft"),
        ({"公開範囲": "家族だけ"}, "private"),
        ({"公開フラグ": 0}, "private"),
        ({"公開": "しない"}, "private"),
        ({"状態": "下書き（未完）"}, "draft"),
        ({"Is private?": "Y"}, "private"),
        ({"password": "x"}, "protected"),
        ({"post_type": "comment"}, "comment"),
        ({"title": "PR: 新製品"}, "advert"),
        ({"title": "【広告】新製品"}, "advert"),
        ({"text": "RT @hana: 雨"}, "repost"),
        ({"text": " \n"}, "empty"),
        ({"text": '<p><img src="a.png"></p>'}, "empty"),
    ],
)
def test_what_is_left_out(fields, reason):
    assert parse_post(POST | fields) == Skipped(reason)


@pytest.mark.parametrize("fields", [{"draft": False}, {"status": "publish"}, {"password": ""}, {"title": "PRを出した"}])
def test_what_is_kept(fields):
    assert isinstance(parse_post(POST | fields), Post)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"[1]", "JSON object"),
        (b'{"text": ', "not valid JSON"),
        (b'{"timestamp": "2024-08-31"}', "no text"),
        (b'{"text": "a"}', "no date"),
        (b'{"timestamp": "2024-08-31", "text": 1}', "must be a string"),
        (b'{"timestamp": "2024-08-31", "text": "\xff"}', "not valid UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(POST | {"text": "あ" * (MAX_TEXT + 1)}, "limit", id="long"),
    ],
)
def test_a_bad_record_names_its_cause(message, cause):
    with pytest.raises(SaijikiError, match=cause):
        parse_post(message)


def test_half_an_emoji_does_not_cost_the_post():
    assert parse_post(b'{"timestamp": "2024-08-31", "text": "a\\ud83d"}').text == "a\ufffd"


def test_a_permalink_names_a_post_through_edits_and_tracking():
    assert identity(url="http://A.example/1/?utm_source=rss") == identity(url="https://a.example/1", text="直した")
    assert identity(url="https://a.example/1#p1") != identity(url="https://a.example/1#p2")


def test_neither_an_id_nor_a_home_page_names_a_post():
    assert identity(id="1", url="https://a.example/") != identity(id="1", url="https://a.example/", text="別の記事")
    assert identity(url="#N/A") != identity(url="#N/A", text="別の記事")
    assert identity(id="1") == identity(id="2")


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["<p>", "</p>", "&lt;p&gt;", "&lt;/p&gt;", "雨", "\r\n", " ", "&amp;"])),
    st.text(max_size=9),
)
def test_a_post_survives_the_trip_through_kafka(pieces, source):
    post = parse_post(POST | {"text": "".join(pieces), "source": source})
    if isinstance(post, Post):
        assert parse_post(orjson.dumps(post.to_json())) == post


@pytest.mark.parametrize("field", [{"Draft": True}, {"isDraft": 1}, {"STATUS": "Private"}, {"is-public": False}])
def test_a_private_post_is_skipped_however_its_field_is_spelt(field):
    assert isinstance(parse_post({"timestamp": "2024-08-01", "text": "内緒の話。"} | field), Skipped)


def test_a_date_under_another_name_is_told_the_right_one():
    with pytest.raises(SaijikiError, match="no date: it goes in a field named timestamp"):
        parse_post({"date": "2024-08-31", "text": "雨"})
