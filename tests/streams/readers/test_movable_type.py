import pytest


def entry(body="雨", status="Publish", more=""):
    fields = f"AUTHOR: hana\nTITLE: 題\nBASENAME: a\nSTATUS: {status}\nDATE: 06/07/2024 03:05:00 PM\n"
    return f"{fields}-----\nBODY:\n{body}\n-----\n{more}--------\n"


def test_rules_in_a_body_and_a_comment_with_its_own_date(read_file):
    comment = "COMMENT:\nAUTHOR: taro\nDATE: 12/01/2024 01:00:00 AM\n他人の文\n-----\n"
    result = read_file(entry("雨\n-----\n風\n--------\n追記: 雷", more=comment) + entry("雪"))
    assert result.texts == ["雨\n風\n追記: 雷", "雪"]
    assert (result.dates, result.sources, result.skipped) == (["2024-06-07T15:05"] * 2, ["hana"] * 2, {"comment": 1})


def test_the_extended_body_is_read_but_not_its_private_part_or_the_excerpt(read_file):
    more = "EXTENDED BODY:\n続き\n-----\nEXTENDED BODY PRIVATE:\n内緒\n-----\nEXCERPT:\n要約\n-----\n"
    assert read_file(entry(more=more)).texts == ["雨\n続き"]


def test_only_published_entries_are_read(read_file):
    result = read_file("".join(entry(status=status) for status in ("Draft", "Future", "Friends", "publish")))
    assert (result.texts, result.skipped) == (["雨"], {"draft": 1, "scheduled": 1, "private": 1})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "euc_jp"])
def test_encodings(read_file, encoding):
    assert read_file(entry("窓を閉めた").replace("\n", "\r\n").encode(encoding)).texts == ["窓を閉めた"]


def test_an_edited_entry_in_a_later_export_is_the_same_post(read_file):
    assert read_file(entry(), "old").identities == read_file(entry("大雨"), "new").identities


def test_a_bad_entry_is_reported_with_its_line(read_file):
    assert read_file(entry() + entry().replace("06/07/2024 03:05:00 PM", "")).rejected == ["f:11: no date"]


def test_an_export_that_is_cut_short_does_not_give_half_a_post(read_file):
    result = read_file(entry() + entry("雪が降った").partition("った")[0])
    assert (result.texts, "cut short" in result.rejected[0]) == (["雨"], True)


def test_an_authors_own_heading_is_prose(read_file):
    assert read_file(entry("雨\n-----\nComment: 良い\n雪")).texts == ["雨\nComment: 良い\n雪"]


def test_fields_come_in_any_order(read_file):
    tagged = (
        entry(status=status).replace("STATUS", "TAGS: 夏\nCF50_TEXT_A: a\nSTATUS") for status in ("Draft", "Publish")
    )
    result = read_file("".join(tagged))
    assert (result.texts, result.skipped, result.rejected) == (["雨"], {"draft": 1}, [])


def test_a_custom_field_is_not_prose(read_file):
    assert read_file(entry("雨[絵文字:v-1]", more="CF50_TEXTAREA_memo:\n内緒\n-----\n")).texts == ["雨"]


def test_a_livedoor_entry_is_the_same_post_as_in_its_feed(read_file):
    link = "//blog.livedoor.jp/hana/archives/1.html"
    export = read_file(entry().replace("BASENAME: a", f"PATH: http:{link}"))
    item = f"<item><link>https:{link}</link><pubDate>2024-06-07</pubDate><description>雨…</description></item>"
    feed = read_file(f"<rss><channel><link>https://blog.livedoor.jp/hana/</link>{item}</channel></rss>")
    assert (export.identities, export.sources) == (feed.identities, feed.sources)
    assert export.sources == ["blog.livedoor.jp/hana"]
