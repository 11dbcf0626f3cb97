import pytest

from saijiki.models.errors import SaijikiError
from saijiki.streams.feeds.subscriptions import Subscriptions

A, B = "https://a.example/feed?x=1&y=2", "http://b.example/rss"
OPML = """<?xml version="1.0" encoding="{}"?>
<opml version="1.0"><head><title>購読している日記の一覧</title></head><body>
<outline text="暮らしと季節 ①"><outline text="朝 & 夜" htmlUrl="https://a.example/" xmlUrl="{}"/></outline>
<outline text="ただの見出し" xmlUrl=""/><outline XMLURL=" feed://b.example/rss "/>
</body></opml>"""


def urls(*sources):
    return [str(url) for url in Subscriptions([str(source) for source in sources]).urls]


@pytest.mark.parametrize(("label", "codec"), [("UTF-8", "utf-8-sig"), ("Shift_JIS", "cp932"), ("UTF-16", "utf-16")])
@pytest.mark.parametrize("written", [A, A.replace("&", "&amp;")])
def test_reads_opml_as_readers_export_it(tmp_path, label, codec, written):
    (tmp_path / "list").write_text(OPML.format(label, written), codec, newline="\r\n")
    assert urls(tmp_path / "list") == [A, B]


def test_a_feed_is_polled_once_however_it_is_spelled(tmp_path):
    (tmp_path / "list").write_text(f"\ufeff# 日記\r\n\r\n {A} \r\nHTTP://B.example/rss#top\r\n", "utf-8")
    assert urls(tmp_path / "list", B, f"feed:{A}", "ｈｔｔｐ：／／ｂ．ｅｘａｍｐｌｅ／ｒｓｓ") == [A, B]


def test_a_bad_entry_is_rejected_and_the_rest_are_kept(tmp_path):
    (tmp_path / "list").write_text(OPML.format("UTF-8", "file:///feed.xml"), "utf-8")
    found = Subscriptions([str(tmp_path / "list")])
    assert [str(url) for url in found.urls] == [B]
    assert [entry.where for entry in found.rejected] == [f"{tmp_path}/list:3"]


def test_opml_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "other").write_text(f'<outline xmlUrl="{B}"/>')
    doctype = f'<!DOCTYPE opml [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    (tmp_path / "list").write_text(f'{doctype}<opml><body>&e;<outline xmlUrl="{A}"/></body></opml>')
    assert urls(tmp_path / "list") == [A]


@pytest.mark.parametrize(
    ("text", "cause"), [("<rss></rss>", "saijiki replay"), ("日記", "neither"), ("", "no feed"), ("<opml/>", "no feed")]
)
def test_refuses_what_is_no_list(tmp_path, text, cause):
    (tmp_path / "list").write_text(text, "utf-8")
    with pytest.raises(SaijikiError, match=cause):
        urls(tmp_path / "list")


@pytest.mark.parametrize("source", ["a.example/feed", "file:///feed.xml", "http://", "http://a.example:port/", "."])
def test_refuses_what_is_no_feed(source):
    with pytest.raises(SaijikiError):
        urls(source)


def test_follows_edits_but_not_a_broken_file(tmp_path):
    path = tmp_path / "list"
    path.write_text(A)
    found = Subscriptions([str(path)])
    assert not found.reload()
    path.write_text(B)
    assert found.reload()
    path.unlink()
    assert not found.reload()
    assert [str(url) for url in found.urls] == [B]
