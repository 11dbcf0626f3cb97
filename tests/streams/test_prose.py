import pytest
from hypothesis import given
from hypothesis import strategies as st

from saijiki.streams.prose import html_to_prose, looks_like_html, markdown_to_prose


@pytest.mark.parametrize(
    ("html", "prose"),
    [
        (
            '<p><a class="keyword">窓</a>を閉めた</p><p><ruby>汗<rt>あせ</rt></ruby>をかいた</p>',
            "窓を閉めた\n汗をかいた",
        ),
        ("<style>p{}</style>雨<script>a<b</script><pre><code>ls</code></pre><code>x = 1</code>", "雨"),
        ("<p><code>ls</code>を打った</p>", "lsを打った"),
        ("<ruby>汗<rp>(<rt>あせ<rp>)</ruby>をかいた", "汗をかいた"),
        ("雨<BR>雪<br/>風&amp;雷&nbsp;&#x2460;", "雨\n雪\n風&雷 ①"),
        ("<p>読んだ</p><blockquote><p>他人の文</p></blockquote>考えた", "読んだ\n考えた"),
        ("<blockquote>字下げした日記だ</blockquote>", "字下げした日記だ"),
        ('<blockquote class="twitter-tweet">他人の文</blockquote>', ""),
        ('買った<div class="hatena-asin-detail"><p>商品名</p></div>', "買った"),
        ('降った<a href="#f-1" name="fn-1">*1</a>。<!-- 内緒 --><p style="display: none">隠す</p>', "降った。"),
        ("暑い(>_<)でも 1 < 2 だ", "暑い(>_<)でも 1 < 2 だ"),
        ("<p>https://example.com/a</p><p>[f:id:hana:2024:plain]見た</p>", "見た"),
        ('雨<a href="https://blog.with2.net/link/?1">ランキング</a><div class="feedflare">共有</div>', "雨"),
        ("</div></body></html>まだ続く", "まだ続く"),
        pytest.param("<font>雨" * 5000, "雨" * 5000, id="unclosed tags"),
    ],
)
def test_html(html, prose):
    assert html_to_prose(html) == prose


@pytest.mark.parametrize(
    ("markdown", "prose"),
    [
        ("# 夏\n\n[窓](https://a.example)を**閉めた**。![写真](a.png)", "夏\n窓を閉めた。"),
        ("**「窓」**を閉めた[^1]。\n\n[^1]: 西の窓だ。", "「窓」を閉めた。\n西の窓だ。"),
        ("雨\n\n```sh\nls\n```\n\n    make all\n\n> 引用\n\n- 雪", "雨\n雪"),
        ("雨\n\n    字下げした段落だ。", "雨\n字下げした段落だ。"),
        ('[前の記事]({{< ref "a.md" >}} "題")を読んだ{{< icon >}}', "前の記事を読んだ"),
        ("雨\n{% highlight c %}\nint a;\n{% endhighlight %}\n雪", "雨\n雪"),
        ("雨\n{{< fig-quote >}}{{% quote %}}引用{{% /quote %}}続き{{< /fig-quote >}}\n雪", "雨\n雪"),
        ("暑かったので\n窓を閉めた", "暑かったので\n窓を閉めた"),
        ("~~酒~~茶を飲んだ", "茶を飲んだ"),
        ("雨{/* 内緒 */}%%内緒%%\n{::comment}\n内緒\n{:/comment}\n\n* TOC\n{:toc}", "雨"),
        ('import {\n  A,\n} from "a";\n\n## 夏 {#summer}\n\n- [x] [[日記/窓|窓]]を閉めた', "夏\n窓を閉めた"),
        ("{汗|あせ}をかいて｜雨《あめ》を待った", "汗をかいて雨を待った"),
        ("5~6時に起きて7~8時に出た~楽しい~", "5~6時に起きて7~8時に出た~楽しい~"),
    ],
)
def test_markdown(markdown, prose):
    assert markdown_to_prose(markdown) == prose


@pytest.mark.parametrize(
    "text", ["<p>雨</p>", "雨だ。<br>雪だ。", "雨<br />\n雪", '<a href="/">雨</a>だ', "<ruby>汗<rt>あせ</rt>"]
)
def test_html_is_recognised(text):
    assert looks_like_html(text)


@pytest.mark.parametrize(
    "text", ["(>_<)", "<script>タグを書いた。\n動いた。", "<br>要素を使う", "List<String> を返す", "<速報>雨"]
)
def test_prose_that_mentions_a_tag_is_not_html(text):
    assert not looks_like_html(text)


@given(st.lists(st.sampled_from(["<p>", "<p>雪</p>", "<p></p>", "<br>", "<br />", "雨", " ", "\n", ">"])).map("".join))
def test_a_post_that_needs_no_parser_reads_as_with_one(html):
    assert html_to_prose(html) == html_to_prose(f"<span></span>{html}")
