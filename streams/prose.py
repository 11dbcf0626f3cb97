"""HTML and Markdown as the prose that the author wrote: a line for each paragraph or line break."""

import re
import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from html import unescape
from itertools import filterfalse

_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fig(?:caption|ure)|footer|h[1-6r]|header"
    "|li|main|[ou]l|p|pre|section|summary|t[dhr]|table"
)
# Code, readings, what is struck out, and what is not shown as text.
_DROPPED = re.compile(
    "audio|button|canvas|del|iframe|math|nav|noscript|object|pre|r[pt]|s|script|select|strike|style|svg"
    "|template|textarea|title|video"
)
# What blog tools add around the prose: link cards, product boxes, tables of contents and footnote marks.
_DROPPED_CLASS = re.compile(
    r"(?:^|\s)(?:hatena-(?:citation|asin-detail)|itunes-embed|amazlet-box|(?:kaereba|book)link-box|adsbygoogle"
    r"|embed-card|blog-?card|ogpCard_root|table-of-contents|toc|highlight|gist|wp-block-embed|sharedaddy|more-link"
    r"|blogger-post-footer|feedflare|yarpp-related(?:-rss)?|screen-reader-text|meta-nav"
    r"|footnote-(?:ref|backref|number|delimiter)|headerlink|twitter-tweet|instagram-media|tiktok-embed|quote-inline)(?:\s|$)"
)
# Footnotes, and the buttons of blog rankings.
_DROPPED_LINK = re.compile(r"#f[-n]|(?:https?:)?//(?:blog\.with2\.net|(?:\w+\.)*blogmura\.com|blogranking\.fc2\.com)/")
_BREAK = re.compile(r"</?p>|<br ?/?>")
_NOT_SHOWN = re.compile(r"display\s*:\s*none")
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\u200b\ufeff]")
_SPACES = re.compile("[ \t\xa0]{2,}|[\t\xa0]")
_CODE = "\x01"  # Marks both ends of inline code until the line around it is known.
_NOT_A_SENTENCE = re.compile(rf"(?:{_CODE}[^{_CODE}]*+{_CODE}\s*+)++|https?://[!-~]+")

_ELEMENT = "p|div|h[1-6]|ul|ol|span|font|a|b|strong|em|ruby|pre|table|figure|section|article|blockquote|script|style"
_OPENS = re.compile(rf"\s*<(?:(?:{_ELEMENT}|img|br|html|body|!doctype)[\s>/]|!--)", re.IGNORECASE)
_MARKS_UP = re.compile(r"[。！？]\s?<(?:br ?/?|/p)>|<(?:br ?/?|/p)>\r?$|</rt>", re.IGNORECASE | re.MULTILINE)
_BREAK_OR_LINK = re.compile(r"<br ?/?>|<a [^<>]*href=", re.IGNORECASE)
_NAMES_A_TAG = re.compile(r"> ?(?:タグ|要素)|<(?:script|style|textarea|title|pre)>", re.IGNORECASE)

# Hugo's and Liquid's paired tags whose content is code, a quotation or an embed.
_TEMPLATE_BLOCK = re.compile(
    r"\{(?:\{[<%]|%-?|::?)\s*(/|end)?([\w-]*(?:highlight|code|codeblock|quote|comment|mermaid|math|katex|tweet))\b"
)
_TEMPLATE_TAG = re.compile(r"\{(?:\{[<%]?|%|:|/\*)[^{}]*+\}\}?")
_RUBY = re.compile(r"\{([一-鿿々]++)\|[ぁ-ヿ|]++\}|[|｜]([^|｜《\n]{1,20})《[ぁ-ヿ]++》")
_MARKDOWN_EXTRAS = re.compile(
    r"^(?::::.*|\$\$[^$]*+\$\$|import (?:\{[^{}]*+\}|.*) from .*|export const .*|@\[\w+\]\(.*|[-*] TOC$)"
    r"|\[\^[^\[\]\s]++\]:?|%%[^%`]*+%%",
    re.MULTILINE,
)
_INDENT = re.compile(r"^(?: {4,}+|\t++)(?=[ぁ-ヿ一-鿿「])", re.MULTILINE)
# Hatena's notation for embeds, and FC2's and Cocolog's for emoji.
_EMBED = re.compile(
    r"\[(?:f:id:|asin:|isbn:|tex:|:contents|https?://[^\s\[\]:]++:(?:embed|title)|絵文字:|emoji:|E:)[^\[\]\n]*+\]"
)

# Those it answers, its links, and a tweet that it quotes in the old way.
_AROUND_A_TWEET = re.compile(
    r"^\.?(?:@\w{1,15}(?:[\s\u3000]+|$))++|(?:https?://t\.co|pic\.(?:twitter|x)\.com)/\w+|\b[RQ]T @\w{1,15}:(?s:.*)",
    re.ASCII,
)

_thread = threading.local()


def looks_like_html(text: str) -> bool:
    """Whether a text of unknown kind is HTML, and not plain prose that mentions a tag."""
    if "<" not in text:
        return False
    if _OPENS.match(text) and ("</" in text or not _NAMES_A_TAG.search(text)):
        return True
    if _NAMES_A_TAG.search(text):
        return False
    return bool(_MARKS_UP.search(text) or ("\n" not in text and _BREAK_OR_LINK.search(text)))


def html_to_prose(html: str) -> str:
    """Line breaks in the source are kept, since bloggers end sentences with them.

    Quotations are other people's words, unless they are all that there is: some editors indent with <blockquote>.

    >>> html_to_prose("<p><ruby>汗<rt>あせ</rt></ruby>をかいた</p><pre>ls</pre>")
    '汗をかいた'
    """
    prose = _prose(html, with_quotations=False)
    return _prose(html, with_quotations=True) if not prose and "<blockquote" in html.lower() else prose


def _prose(html: str, with_quotations: bool) -> str:
    text = _INVISIBLE.sub("", html)
    plain = _BREAK.sub("\n", text)  # Many posts have no other markup, and need no parser.
    text = _collector().text_of(text, with_quotations) if "<" in plain or "&" in plain else plain
    if "[" in text:
        text = _EMBED.sub("", text)
    lines = filter(None, map(str.strip, _SPACES.sub(" ", text).splitlines()))
    return "\n".join(filterfalse(_NOT_A_SENTENCE.fullmatch, lines)).replace(_CODE, "")


def markdown_to_prose(markdown: str) -> str:
    text = _TEMPLATE_TAG.sub(_stand_in, _without_template_blocks(markdown)) if "{" in markdown else markdown
    text = _MARKDOWN_EXTRAS.sub("", _RUBY.sub(r"\1\2", text) if "|" in text or "｜" in text else text)
    # Indented Japanese is a paragraph, though CommonMark takes it for code.
    text = _INDENT.sub("", text.encode("utf-8", "replace").decode())
    html = _markdown_renderer()(text)
    # CommonMark does not see emphasis beside Japanese punctuation, as in **「窓」**を.
    return html_to_prose(html.replace("**", "").replace("~~", ""))


@cache
def _markdown_renderer() -> Callable[[str], str]:
    from pyromark import Markdown, Options

    blocks = Options.ENABLE_TABLES | Options.ENABLE_TASKLISTS | Options.ENABLE_HEADING_ATTRIBUTES
    return Markdown(options=blocks | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_WIKILINKS).html


def tweet_to_prose(text: str) -> str:
    """A repost is left as it is, to be known by its start."""
    return text if text.startswith("RT @") else _AROUND_A_TWEET.sub("", unescape(text)).strip()


def _stand_in(tag: re.Match[str]) -> str:
    """A link whose target is a template tag must still have a target."""
    return "#" if tag.string.endswith(("](", "]: "), 0, tag.start()) else ""


def _without_template_blocks(text: str) -> str:
    kept: list[tuple[int, int]] = []
    opened: dict[str, int] = {}
    position = 0
    for tag in _TEMPLATE_BLOCK.finditer(text):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif (start := opened.pop(tag[2], None)) is not None:
            while kept and kept[-1][0] > start:
                position = kept.pop()[0]
            kept.append((position, start))
            position = tag.start()
    return "".join(text[start:end] for start, end in [*kept, (position, len(text))])


class _Prose:
    """Collects text from lxml's parser events. No tree is built, so any depth of unclosed tags is read."""

    def __init__(self) -> None:
        from lxml import etree

        self._parse = partial(etree.fromstring, parser=etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True))

    def text_of(self, html: str, with_quotations: bool) -> str:
        self._with_quotations = with_quotations
        self._parts: list[str] = []
        self._dropped_depth = 0
        self._code_starts: list[int] = []
        return self._parse(b"<body>" + html.encode("utf-8", "replace"))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._dropped_depth:
            self._dropped_depth += 1
            return
        if _BLOCKS.fullmatch(tag):
            self._parts.append("\n")
        quoted = tag == "blockquote" and not self._with_quotations
        if quoted or _DROPPED.fullmatch(tag) or (attributes and _is_furniture(attributes)):
            self._dropped_depth = 1
        elif tag == "code":
            self._code_starts.append(len(self._parts))

    def end(self, tag: str) -> None:
        if self._dropped_depth:
            self._dropped_depth -= 1
        elif tag == "code" and self._code_starts:
            start = self._code_starts.pop()
            code = "".join(self._parts[start:]).replace(_CODE, "")
            self._parts[start:] = ["\n" if "\n" in code or len(code) > 200 else f"{_CODE}{code}{_CODE}"]
        if not self._dropped_depth and _BLOCKS.fullmatch(tag):
            self._parts.append("\n")

    def data(self, text: str) -> None:
        if not self._dropped_depth:
            self._parts.append(text)

    def close(self) -> str:
        return "".join(self._parts)


def _collector() -> _Prose:
    """Making a parser costs more than parsing a short post, so each thread keeps one."""
    if not hasattr(_thread, "collector"):
        _thread.collector = _Prose()
    return _thread.collector


def _is_furniture(attributes: Mapping[str, str]) -> bool:
    get = attributes.get
    return bool(
        "hidden" in attributes
        or _DROPPED_CLASS.search(get("class", ""))
        or _NOT_SHOWN.search(get("style", ""))
        or _DROPPED_LINK.match(get("href", ""))
    )
