"""HTML and Markdown as the prose that the author wrote."""

import re

_OPENS = re.compile(
    r"\s*<(?:p|div|h[1-6]|ul|ol|span|figure|section|article|blockquote|html|!doctype|!-- wp:)[\s>\w]", re.I
)


def looks_like_html(text: str) -> bool:
    return bool(_OPENS.match(text))


def html_to_prose(html: str, keep_line_breaks: bool = False) -> str:
    return re.sub("<[^>]*>", "", html)
