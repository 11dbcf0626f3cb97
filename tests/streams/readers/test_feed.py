import json

import pytest

from saijiki.models.errors import SaijikiError
from saijiki.streams.readers.feed import read_feed

URL = "https://a.example/hana/feed"
DATE = "<pubDate>Sat, 31 Aug 2024 20:00:00 JST</pubDate>"


def rss(*items, prolog=""):
    entries = "".join(f"<item>{item}</item>\n" for item in items)
    return f'{prolog}<rss version="2.0"><channel><link>https://a.example/hana/</link>\n{entries}</channel></rss>'


def item(text, link="https://a.example/hana/1", more=DATE):
    return f"<link>{link}</link>{more}<description>{text}</description>"


RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:c="http://purl.org/rss/1.0/modules/content/">
<channel><link>https://a.example/hana/</link></channel><item><link>https://a.example/hana/1</link>
<description>窓...</description><d:date>2024-08-31T20:00:00</d:date>
<c:encoded><![CDATA[<p>窓を閉めた</p>]]></c:encoded></item></rdf:RDF>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="/x"/><link href="https://a.example/hana/"/>
<entry><link rel="edit" href="/e"/><link href="1"/><updated>2025-01-01T00:00:00Z</updated>
<published>2024-08-31T11:00:00Z</published><summary>窓</summary><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml"><p>窓を<b>閉めた</b></p><pre>ls</pre></div></content></entry></feed>"""
JSON_FEED = json.dumps(
    {
        "version": "https://jsonfeed.org/version/1.1",
        "home_page_url": "https://a.example/hana/",
        "items": [
            {"id": "1", "url": "1", "date_published": "2024-08-31T11:00:00Z", "content_html": "<p>窓を閉めた</p>"}
        ],
    }
)


@pytest.mark.parametrize("feed", [rss(item("&lt;p&gt;窓を閉めた&lt;/p&gt;")), RDF, ATOM, JSON_FEED])
def test_every_kind_of_feed_gives_the_same_post(read_file, feed):
    result, live = read_file(feed), read_feed(feed.encode(), URL)
    assert (result.texts, result.dates, result.sources) == (["窓を閉めた"], ["2024-08-31T20:00"], ["a.example/hana"])
    assert result.posts[0].url == "https://a.example/hana/1"
    assert (live.records, live.summaries_only) == (result.posts, False)


@pytest.mark.parametrize(("label", "codec"), [("Shift_JIS", "cp932"), ("EUC-JP", "euc_jis_2004"), ("EUC-JP", "utf-8")])
def test_a_circled_digit_in_a_legacy_encoding(read_file, label, codec):
    feed = rss(item("①窓を閉めた"), prolog=f'<?xml version="1.0" encoding="{label}"?>')
    assert read_file(feed.encode(codec)).texts == ["①窓を閉めた"]


def test_a_summary_cut_inside_a_character_does_not_garble_the_feed():
    feed = rss(item("窓を閉めたX..."), item("雪が降った", "/2")).encode("cp932").replace(b"X", b"\x82")
    posts = read_feed(feed, URL, "text/xml; charset=Shift_JIS").records
    assert [post.text[:5] for post in posts] == ["窓を閉めた", "雪が降った"]


def test_xml_that_is_not_well_formed(read_file):
    first = item("雨\x1c&nbsp;&&#28;風<br>雷", "https://a.example/?a=1&b=2")
    result = read_file(rss(first, item("&lt;p&gt;雪&lt;/p&gt;"), prolog='\n Warning: x\n<?xml version="1.0"?>'))
    assert (result.texts, result.rejected) == (["雨 &風\n雷", "雪"], [])
    assert result.posts[0].url == "https://a.example/?a=1&b=2"


def test_adverts_comments_and_protected_entries_are_counted(read_file):
    titled = [item("雨", more=f"{DATE}<title>{title}</title>") for title in ("PR: 新製品", "保護中: 日記")]
    result = read_file(rss(*titled, item("雨", "https://a.example/1#comment-2"), item("")))
    assert (result.texts, result.skipped) == ([], {"advert": 1, "protected": 1, "comment": 1, "empty": 1})


def test_an_entry_without_a_date_is_rejected(read_file):
    assert read_file(rss(item("雨"), item("雪", more=""))).rejected == ["f:3: no date"]


def test_summaries_are_noticed():
    feed = read_feed(rss(item("窓を閉め... 続きを読む")).encode(), URL)
    assert (feed.summaries_only, feed.records[0].text) == (True, "窓を閉め...")


def test_entries_that_share_a_link_each_count_once_as_the_feed_moves_on():
    entries = [item(f"雨{day}", more=f"<pubDate>2024-08-0{day}</pubDate>") for day in (4, 3, 2, 1)]
    counted = {}
    for window in (entries[3:], entries[2:], entries[1:3], entries[:2]):
        for post in read_feed(rss(*window).encode(), URL).records:
            counted.setdefault(post.identity(), post.text)
    assert sorted(counted.values()) == ["雨1", "雨2", "雨3", "雨4"]


def test_an_entry_with_a_guid_and_no_link_keeps_its_identity_when_edited(read_file):
    more = f'{DATE}<guid isPermaLink="false">7</guid>'
    assert read_file(rss(item("雨", "", more))).identities == read_file(rss(item("大雨", "", more))).identities


def test_entities_are_never_expanded_and_files_never_read(tmp_path):
    (tmp_path / "file").write_text("内緒")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "<b>展開</b>"><!ENTITY f SYSTEM "{(tmp_path / "file").as_uri()}">]>'
    assert read_feed(rss(item("雨&a;&f;"), prolog=doctype).encode(), URL).records[0].text == "雨&a;&f;"


@pytest.mark.parametrize("rest", ["<item><description>途中", "<item><description><![CDATA[途中</item></channel></rss>"])
def test_a_feed_that_is_cut_short_keeps_its_whole_entries(read_file, rest):
    result = read_file(rss(item("雨")).replace("</channel></rss>", rest))
    assert (result.texts, len(result.rejected)) == (["雨"], 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(b"<!DOCTYPE html><html>", "web page"), (b"", "not an RSS"), (b'{"error": 1}', "not a JSON Feed")],
)
def test_what_is_not_a_feed(reply, cause):
    with pytest.raises(SaijikiError, match=cause):
        read_feed(reply, URL)


@pytest.mark.parametrize(
    "damage",
    [
        "<br>",
        "<p><b>",
        "</b>",
        "</p></div>",
        "<a href=x>",
        "<img src=a.png alt='\"'>",
        '<a b="1" b="2">',
        "<o:p>",
        "<?x>",
    ],
)
def test_bad_markup_in_one_entry_costs_nothing(read_file, damage):
    result = read_file(rss(item(f"雨{damage}"), item("&lt;p&gt;雪&lt;/p&gt;", "/2"), item("1<2 ]]> (>_<)", "/3")))
    assert (result.texts, result.rejected) == (["雨", "雪", "1<2 ]]> (>_<)"], [])


def test_an_entry_that_lost_its_end_tag(read_file):
    assert read_file(rss(item("雨"), item("雪", "/2")).replace("</item>", "", 1)).texts == ["雨", "雪"]


@pytest.mark.parametrize("padding", range(7))
def test_a_long_escaped_body_is_read_across_chunks(read_file, padding):
    result = read_file(rss(item("あ" * padding + "&lt;b&gt;雨&lt;/b&gt;" * 25_000)))
    assert result.texts == ["あ" * padding + "雨" * 25_000]


def test_a_json_feed_that_names_its_blog_last(read_file):
    assert read_file(json.dumps(dict(reversed(json.loads(JSON_FEED).items())))).sources == ["a.example/hana"]


def test_limits_of_entries_and_of_an_entry(monkeypatch):
    monkeypatch.setattr("saijiki.streams.readers.feed.MAX_ENTRIES", 2)
    monkeypatch.setattr("saijiki.streams.readers.xml.MAX_BETWEEN_ENTRIES", 100_000)
    assert "over 2 entries" in read_feed(rss(*[item("雨")] * 3).encode(), URL).records[2].cause
    assert "larger than" in read_feed(rss(item("雨"), item("<a/>" * 200_000)).encode(), URL).records[1].cause


def test_joined_feeds_capitals_and_what_a_server_appends(read_file):
    other = rss(item("雪")).replace("hana", "taro").replace("item>", "ITEM>").replace("link>", "Link>")
    result = read_file(f'{rss(item("雨"))}\n<?xml version="1.0"?>{other}<script>a<b</script>{"x" * 3000}<!--')
    assert (result.texts, result.sources, result.rejected) == (["雨", "雪"], ["a.example/hana", "a.example/taro"], [])


def test_a_plugins_signature_is_not_prose(read_file):
    assert read_file(rss(item("雨\n投稿 夏 は 日記 に最初に表示されました。"))).texts == ["雨"]


def test_ameba_gives_openings_and_notices_of_what_only_members_may_read(read_file):
    opening = (
        "<![CDATA[<p>雨が降った</p><a>続きをみる</a><p>『著作権保護のため、記事の一部のみ表示されております。』</p>]]>"
    )
    feed = rss(
        item(opening, "https://ameblo.jp/hana/entry-1.html"), item("限定", "https://ameblo.jp/hana/amemberentry-2.html")
    )
    result = read_file(feed)
    assert (result.texts, result.skipped) == (["雨が降った"], {"protected": 1})
    assert read_feed(feed.encode(), URL).summaries_only


def test_a_feed_of_a_tag_counts_each_author_as_a_source(read_file):
    feed = rss(*(item("雨", f"https://note.com/{name}/n/n1") for name in ("hana", "taro")))
    assert read_file(feed).sources == ["note.com/hana", "note.com/taro"]


def test_bloggers_takeout_gives_only_live_posts(read_file):
    kinds = ["POST LIVE", "POST DRAFT", "POST SCHEDULED", "POST SOFT_TRASHED", "PAGE LIVE", "COMMENT LIVE"]
    entries = "".join(
        f"<entry><id>{n}</id><blogger:type>{kind}</blogger:type><blogger:status>{status}</blogger:status><link/>"
        f"<published>2024-08-31T11:00:00Z</published><content type='html'>雨</content></entry>"
        for n, (kind, status) in enumerate(map(str.split, kinds))
    )
    result = read_file(f"<feed xmlns:blogger='http://schemas.google.com/blogger/2018'>{entries}</feed>")
    assert result.texts == ["雨"]
    assert result.skipped == dict.fromkeys(["draft", "scheduled", "deleted", "page", "comment"], 1)
