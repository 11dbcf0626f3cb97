import io

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from saijiki.streams.readers.xml_repair import repaired

PIECES = [
    "<",
    ">",
    "</",
    "/>",
    "<p",
    "<P>",
    "</p>",
    "<br>",
    " a=",
    " b",
    '"',
    "'",
    "&",
    "&lt;",
    "&#1;",
    "&x;",
    "]]>",
    "\n",
]
PIECES += ["雨", "<![CDATA[<b>&]]>", "<!-- <b> -->", "<?x y?>", "<!doctype html>", "\x1c"]


def repair(document, size=1 << 16):
    text = io.StringIO(document)
    return "".join(repaired(text.read(size), lambda _: text.read(size)))


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_markup_in_an_entry_becomes_well_formed_and_spares_the_next(markup):
    document = f"<rss><item>{markup}</item>\n<item>雪</item></rss>"
    last = etree.fromstring(repair(document))[-1]
    assert (last.text, last.sourceline) == ("雪", document.count("\n") + 1)


def test_it_does_not_matter_where_the_chunks_end():
    document = "<rss>" + f'<item a="&amp;>"><![CDATA[{"雨" * 99}]]>{"&lt;&nbsp;" * 20}<br></item>' * 9 + "</rss>"
    assert {repair(document, size) for size in range(50, 150)} == {repair(document)}
