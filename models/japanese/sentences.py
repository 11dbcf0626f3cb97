"""Cleans blog text and splits it into sentences. Every lookahead is bounded, so time is linear."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from saijiki.models.japanese.sudachi import code_points

MAX_SENTENCE = 1000  # characters

_JAPANESE = "ぁ-ヿ一-鿿々ｦ-ﾟ"
_WALL = r"\0\ud800-\udfff"  # NUL parts the posts of a batch; Sudachi refuses lone surrogates
_NEWLINE = r"\n\r\v\f\x85\u2028\u2029"
_INVISIBLE = r"\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
_MARK = r"…‥♪~〜～←-⇿⌀-⏿■-➿⬀-⯿㌀-㏿\U0001f000-\U0001faff"
_BLANK = r"[ \t　\r]{0,20}"
_BREAK = rf"(?:(?<=\n)|{_BLANK}\n){_BLANK}"

# A line goes on after a particle (暑かったので⏎), but not after a word that only ends like one (はじめに⏎).
_UNFINISHED = (
    r"(?:(?<=[、，をがにへとはものてでばやず]\s)|(?<=(?:から|けど|たら|なら|ため|より|まで|たり|[ただるい]し)\s)"
    r"|(?<=(?:ながら|けれど)\s)|(?<=[ぁ-ヿ一-鿿],\s)"
    rf"|(?<=[{_MARK}]\s)(?:(?<=(?:ので|たら).\s)|(?<=(?:ので|たら)[{_MARK}].\s))"  # 暑かったので💦⏎
    r"|(?<=[いきぎしちびみりえけげせべめれ]\s)(?<!(?:好き|嫌い|無[いし]|なし|しみ)\s)"  # 窓を閉め⏎, 雪が積もり⏎
    r"(?:(?<=を[一-鿿].\s)|(?<=を[一-鿿].[^い]\s)|(?<=が[一-鿿][^い]\s)|(?<=が[一-鿿].[^い]\s)))"
    r"(?<!(?:こと|もの|とは|ちは|んは|はず)\s)(?<!(?:ついて|じめに|わりに|最後に)\s)"
)
_CLAUSE = "を|[^ぁ-ゖ][がにで][^ぁ-ゖ]"

# Half-width and decomposed text write a kana's voicing mark apart from it: ｶﾞ.
_VOICING = re.compile(
    "[ﾞﾟ\u3099\u309a](?<=[うかきくけこさしすせそたちつてとはひふへほウカキクケコサシスセソタチツテトハヒフヘホｳｶ-ﾄﾊ-ﾎ][ﾞ\u3099]"
    "|[はひふへほハヒフヘホﾊ-ﾎ][ﾟ\u309a])"
)

# What is deleted before analysis. One class opens the pattern, which makes the scan fast; each row looks back at it.
_NOISE = re.compile(
    rf"[ \t　\r\n(（《【〔hwｗー〜～{_INVISIBLE}](?:"
    + "|".join(
        [
            rf"(?<=[!-~] )(?=[{_JAPANESE}])|(?<=[{_JAPANESE}] )(?=[0-9A-Za-z])",  # Ruby␣を
            r"(?<=h)ttps?://[!-~]+",
            rf"(?<=[^ -~]\s)(?<=[、，]\s){_BREAK}\n{_BLANK}(?=[{_JAPANESE}])",  # 暑かったので、⏎⏎窓を
            rf"(?<=\s){_UNFINISHED}{_BREAK}(?=[{_JAPANESE}「A-Za-z]|\d+[^\d.)．])(?!・|http)",
            rf"(?<=[{_JAPANESE}]\s){_BREAK}(?=[をんっゃゅょ、。]|[がにはでと][、一-鿿ァ-ヺ](?<!、))",  # 窓⏎を閉めた
            rf"(?<=[(（])(?![笑泣汗爆涙][)）])(?:(?!{_CLAUSE})[^()（）。{_NEWLINE}{_WALL}]){{0,30}}[)）]",  # 窓（まど）
            r"(?<=[一-鿿々][《【〔])[ぁ-ゖー]{1,20}[》】〕]",  # 窓《まど》
            r"(?<=[なた][ー〜～])[ー〜～]*(?=い)|(?<=[まで][ー〜～])[ー〜～]*(?=す|した)",  # 終わらなーい
            r"(?<=[てでどら][wｗ])[wｗ]*(?![!-~ａ-ｚ])",  # 窓を閉めてw
            r"(?<=[いたるすて][ー〜～])[ー〜～]*(?![ぁ-ヿ一-鿿ー〜～])",  # くださいーー
            r"(?<=[ー〜～]{2})[ー〜～]*",  # すごーーーい
            rf"(?<=[{_INVISIBLE}])",
        ]
    )
    + ")"
)


def _bracketed(opening: str, closing: str) -> str:
    inside = rf"(?:[^{opening}{closing}\n{_WALL}]|\n(?!\r?\n))"
    return rf"[{opening}](?:{inside}|[{opening}]{inside}{{0,40}}[{closing}]){{0,300}}[{closing}]"


_GOES_ON = "と[言い思お聞書のかはも、]|って|[をがの]|けど"
_FULL_STOP = "|".join(
    [
        r"。|｡|．(?!\d)",
        rf"(?<=[{_JAPANESE}」）])\.(?![0-9A-Za-z])",
        rf"(?:[！？]|(?<![ -~])[!?]|[!?](?![!-~]))(?![!?！？]{{0,9}}(?:{_GOES_ON}))",
        # After a finished predicate, so do an emoji, a laugh and a stray bracket: 海に行った☀️
        rf"(?<=[たるいすうだねよなわんくむぐぶつ])(?:[{_MARK}」』]|[wｗ]+(?![!-~ａ-ｚ])|[(（][笑泣汗爆涙][)）]|・・"
        r"|(?<=[たする])笑+(?![ぁ-ゖ顔点]))"
        rf"(?![{_MARK}]{{0,9}}(?:{_GOES_ON}|[とでにはも、]))",
    ]
)
_PLAIN = rf"[^。｡．.!?！？「『（(“」』wｗ笑・{_MARK}{_NEWLINE}{_WALL}]"
_QUOTATION = "|".join([_bracketed("「", "」"), _bracketed("『", "』"), _bracketed("（(", "）)"), _bracketed("“", "”")])
_QUOTATION_ENDED = r"(?<=[。！？!?][」）)])[^ぁ-ゖ、]"
_SENTENCE = re.compile(
    rf'(?=[^\W_]|[「『（(【“"]\w)(?:{_QUOTATION}|{_PLAIN}*)'
    rf"(?:(?!{_FULL_STOP}|{_QUOTATION_ENDED})(?:{_QUOTATION}|[^{_NEWLINE}{_WALL}])(?:(?!{_QUOTATION_ENDED}){_PLAIN}+)?)*"
    rf"(?:(?:{_FULL_STOP})(?:[。｡．.!?！？・」』）){_MARK}]|[wｗ](?![!-vx-~]))*)?"
)
# An overlong sentence is cut at the best place in reach: a comma or space, the end of a verb, anywhere.
_PIECE = re.compile(
    rf".{{1,{MAX_SENTENCE}}}\Z|.{{300,{MAX_SENTENCE - 1}}}[、，,\s]"
    rf"|.{{300,{MAX_SENTENCE - 1}}}[たてるす](?![ぁ-ゖ])|.{{{MAX_SENTENCE}}}",
    re.DOTALL,
)


@dataclass(frozen=True)
class Sentences:
    """A batch of posts as one cleaned text. `starts` and `ends` are offsets into that text."""

    text: str
    codes: np.ndarray  # the text's code points
    starts: np.ndarray
    ends: np.ndarray
    posts: np.ndarray  # for each sentence, the index of its post
    post_starts: np.ndarray  # for each post, its offset before cleaning
    origins: np.ndarray  # for each character, its offset before cleaning
    reaches: np.ndarray  # for each character, where it ended before cleaning

    def spans_in_posts(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Spans of the cleaned text, in these sentences, as spans of the posts that were given."""
        base = self.post_starts[self.posts[rows]]
        return self.origins[starts] - base, self.reaches[ends - 1] - base


def split_sentences(texts: Sequence[str]) -> Sentences:
    composed, offsets = _compose("\0".join(texts))
    text, kept = _clean(composed)
    origins, reaches = offsets[:-1][kept], offsets[1:][kept]
    starts, ends = np.fromiter(_bounds(text), np.int64).reshape(-1, 2).T.copy()
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    post_starts = np.cumsum(sizes) - sizes
    posts = np.searchsorted(post_starts, origins[starts], "right") - 1
    return Sentences(text, code_points(text), starts, ends, posts, post_starts, origins, reaches)


def _compose(text: str) -> tuple[str, np.ndarray]:
    """The text with voicing marks joined to their kana, and where each gap between its characters was."""
    marks = [mark.start() for mark in _VOICING.finditer(text)]
    pieces: list[str] = []
    start = 0
    for mark in marks:
        pieces += text[start : mark - 1], unicodedata.normalize("NFKC", text[mark - 1 : mark + 1])
        start = mark + 1
    return "".join([*pieces, text[start:]]), np.delete(np.arange(len(text) + 1, dtype=np.int32), marks)


def _clean(text: str) -> tuple[str, np.ndarray]:
    """The text without its noise, and for each of its characters whether it was kept."""
    edges = [0]
    for noise in _NOISE.finditer(text):
        edges += noise.span()
    edges.append(len(text))
    cleaned = "".join([text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])
    return cleaned, np.repeat(np.arange(len(edges) - 1) % 2 == 0, np.diff(edges))


def _bounds(text: str) -> Iterator[int]:
    for sentence in _SENTENCE.finditer(text):
        start, end = span = sentence.span()
        if end - start > MAX_SENTENCE:
            for piece in _PIECE.finditer(text, start, end):
                yield from piece.span()
        elif end > start:
            yield from span
