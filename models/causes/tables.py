"""The rows that a batch of posts adds for causes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from saijiki.models.causes.cooccurrence import Place, halves, pair_up, verbal_nouns
from saijiki.models.causes.cues import DIMENSIONS, find_cues
from saijiki.models.causes.links import find_links
from saijiki.models.causes.names import Names, names_of
from saijiki.models.causes.parse import parse_of
from saijiki.models.causes.terms import TERM
from saijiki.models.causes.vocabulary import NOUN_KEYS
from saijiki.models.chains.tables import join_examples
from saijiki.models.hashing import combine, text_key
from saijiki.models.japanese.extraction import Extraction, Pos
from saijiki.models.japanese.memo import hash_ranges
from saijiki.models.japanese.tokens import Tokens
from saijiki.models.japanese.words import Flag
from saijiki.models.sorting import grouped, order_of, run_starts
from saijiki.models.tally import Table, Tally, columns

# One row for each post and pair. `gap` is the tokens between the two, and `phrase` a hash of the wording.
# The text is an example, and `spans` are each term's subject and head in it.
_PAIR = columns(
    ("first", "<u8"), ("then", "<u8"), ("phrase", "<u4"), ("spans", "u1", (8,)), ("gap", "u1"), ("day", "u1")
)
# The paper's pairs: サ変 nouns on either side of a cue. The variant has a bit for each cue, then those of Place.
COOCCURRENCES = Table("cooccurrences", _PAIR, share=0.09, texts=1)
# A cause and its effect, as the parse connects them. The variant has a bit for each cue, then PURPOSE.
LINKS = Table("causes", _PAIR, share=0.05, texts=1)
# The nouns of both. The variant has a bit for each cue, and LINKED where the row is for LINKS; the text is the noun.
# `lead` and `head` are its first and last words, and `subject` is the word before the head: 価格 in 原油価格の上昇.
TERMS = Table(
    "terms",
    columns(*[(column, "<u4") for column in ("spelling", "lead", "subject", "head")], ("shape", "u1")),
    share=0.06,
    texts=1,
)
PURPOSE = LINKED = np.uint32(1 << 31)
# This term stands in every sentence, so it counts the posts that hold each cue.
EVERY = text_key("")
# An example is the sentence, cut this many characters from the terms; terms further apart than the limit give none.
EXAMPLE_MARGIN, EXAMPLE_LIMIT = 40, 255


class Shape(IntEnum):
    VERBAL = 1 << 0  # 故障
    COMPOUND = 1 << 1  # 原油価格
    PHRASE = 1 << 2  # 価格の上昇
    PROPER = 1 << 3  # 東京
    LATIN = 1 << 4  # GPU
    NUMERAL = 1 << 5  # 台風19号
    KATAKANA = 1 << 6  # エラー
    QUALITY = 1 << 7  # 慎重, 自動的


def halves_key(pair: np.ndarray) -> np.ndarray:
    """Two halves of a phrase are counted apart from the same nouns around a cue."""
    return combine(pair, int(Place.HALVES))


@dataclass(frozen=True)
class _Batch:
    """`terms` are all the TERMs of the batch, and `keys` and `posts` have an entry for each."""

    tokens: Tokens
    terms: np.ndarray
    keys: np.ndarray
    posts: np.ndarray
    stamps: np.ndarray
    texts: Sequence[str]
    urls: Sequence[str] | None


def tally_causes(
    found: Extraction, stamps: np.ndarray, texts: Sequence[str], urls: Sequence[str] | None
) -> dict[Table, Tally]:
    """`urls` is None when the store keeps no examples."""
    tokens, matches = found.source, find_cues(found.source)
    if not len(matches):
        return {}
    parse, bits = parse_of(found), np.uint32(1) << matches["cue"].astype(np.uint32)
    links, nouns = find_links(parse, matches), verbal_nouns(parse, matches)
    told, papers = np.flatnonzero(~links.denied), np.flatnonzero(matches["cue"] < DIMENSIONS)
    linking, around = bits[links.match[told]], bits[nouns["match"]]
    # The paper's nouns, the causes, their effects, and EVERY at each of the paper's cues.
    parts = _words(nouns["token"]), links.cause.take(told), links.effect.take(told), _words(matches["first"][papers])
    terms = np.concatenate(parts)
    names = names_of(tokens, terms)
    names.keys[len(terms) - len(papers) :] = EVERY
    posts = tokens.sentences.posts[tokens.sentence[terms["first"]]]
    batch = _Batch(tokens, terms, names.keys, posts, stamps, texts, urls)

    x, y, place = pair_up(matches, nouns, links)
    left, right = halves(parse, matches, nouns)
    variants = np.append(around[x] | place, np.full(len(left), Place.HALVES, np.uint32))
    shown = variants & (Place.NEAREST | Place.CONNECTED) > 0
    causes = len(nouns) + np.arange(len(told))
    return {
        COOCCURRENCES: _tally_pairs(batch, COOCCURRENCES, np.append(x, left), np.append(y, right), variants, shown),
        LINKS: _tally_pairs(
            batch, LINKS, causes, causes + len(told), linking | PURPOSE * links.purpose[told], np.ones(len(told), bool)
        ),
        TERMS: _tally_terms(batch, names, np.concatenate((around, linking | LINKED, linking | LINKED, bits[papers]))),
    }


def _words(tokens: np.ndarray) -> np.ndarray:
    terms = np.zeros(len(tokens), TERM)
    terms["first"], terms["end"], terms["verb"] = tokens, tokens + 1, -1
    return terms


def _once_a_post(keys: np.ndarray, posts: np.ndarray, variants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each key in each post, and the bits of all its rows there."""
    places = combine(keys, posts)
    order = order_of(places)
    starts = np.flatnonzero(run_starts(places[order]))
    return order[starts], np.bitwise_or.reduceat(variants[order], starts)


def _tally_pairs(
    batch: _Batch, table: Table, first: np.ndarray, then: np.ndarray, variants: np.ndarray, shown: np.ndarray
) -> Tally:
    """`first` and `then` are rows of the batch's terms. Only the `shown` occurrences may become examples."""
    keys = combine(batch.keys[first], batch.keys[then])
    if table is COOCCURRENCES:
        keys = np.where(variants == Place.HALVES, halves_key(keys), keys)
    order = np.argsort(~shown, kind="stable")
    order = order[(batch.keys[first] != batch.keys[then])[order]]
    chosen, variants = _once_a_post(keys[order], batch.posts[first[order]], variants[order])
    by_key = order_of(keys[order[chosen]])
    chosen, variants = order[chosen[by_key]], variants[by_key]
    first, then, tokens = first[chosen], then[chosen], batch.terms["first"]
    stamps = batch.stamps.take(batch.posts[first])
    rows = table.rows(keys[chosen], stamps)
    rows["variant"], rows["first"], rows["then"], rows["day"] = (
        variants,
        batch.keys[first],
        batch.keys[then],
        stamps["day"],
    )
    rows["gap"] = np.minimum(np.abs(tokens[then] - tokens[first]), 255)
    rows["phrase"] = _wording(batch.tokens, batch.tokens.sentence[tokens[first]])
    if batch.urls is None:
        return Tally(rows)
    shown = np.flatnonzero(shown[chosen])
    rows["spans"][shown], examples = _examples(batch, batch.urls, first[shown], then[shown])
    rows["length"][shown] = np.fromiter(map(len, examples), np.int64, len(examples))
    return Tally(rows, b"".join(examples))


def _wording(tokens: Tokens, sentences: np.ndarray) -> np.ndarray:
    """A hash of each sentence, which tells copies apart from evidence."""
    sentences, copies = grouped(sentences)
    first, end = np.searchsorted(tokens.sentence, [sentences, sentences + 1])
    return (hash_ranges(tokens.words["lemma"], first, end, np.zeros(len(first))) >> 32)[copies]


def _examples(
    batch: _Batch, urls: Sequence[str], first: np.ndarray, then: np.ndarray
) -> tuple[np.ndarray, list[bytes]]:
    tokens, sentences, posts = batch.tokens, batch.tokens.sentences, batch.posts[first]
    sentence = tokens.sentence[batch.terms["first"][first]]
    edges: list[np.ndarray] = []
    for terms in (batch.terms.take(first), batch.terms.take(then)):
        for side in ("of_", ""):  # A term without a subject has its head twice.
            low, high = (np.where(terms["of_end"] > 0, terms[side + edge], terms[edge]) for edge in ("first", "end"))
            edges += sentences.spans_in_posts(sentence, tokens.starts[low], tokens.ends[high - 1])
    spans = np.array(edges)
    start, end = sentences.spans_in_posts(sentence, sentences.starts[sentence], sentences.ends[sentence])
    start, end = np.maximum(start, spans.min(0) - EXAMPLE_MARGIN), np.minimum(end, spans.max(0) + EXAMPLE_MARGIN)
    whole = end - start <= EXAMPLE_LIMIT
    texts, cuts = batch.texts, zip(posts.tolist(), start.tolist(), np.where(whole, end, start).tolist(), strict=True)
    passages = [texts[post][a:b].encode("utf-8", "replace") for post, a, b in cuts]
    sites: dict[str, int] = {}  # Many posts have the same URL, or none.
    site = [sites.setdefault(urls[post], len(sites)) for post in posts.tolist()]
    return ((spans - start) * whole).T, join_examples(passages, site, list(sites), whole)


def _tally_terms(batch: _Batch, names: Names, variants: np.ndarray) -> Tally:
    """One row for each term, spelling, variant and month, which stand in for the post."""
    once, variants = _once_a_post(batch.keys, batch.posts * 2 + (variants >= LINKED), variants)
    stamps, described = batch.stamps.take(batch.posts[once]), _describe(batch.tokens, batch.terms.take(once))
    spelling = names.spellings[once].astype(np.uint64)
    for column in described.values():
        spelling = combine(spelling, column)
    place = combine(spelling, stamps["month"].astype(np.uint64) << np.uint64(32) | variants)
    keys = batch.keys[once]
    order = order_of(alike := combine(keys, place))
    starts = np.flatnonzero(run_starts(alike[order]))
    by_key = order_of(keys[order[starts]])
    first, counts = order[starts[by_key]], np.diff(starts, append=len(order))[by_key]
    rows, texts = TERMS.rows(keys[first], stamps.take(first)), names.texts[once[first]].tolist()
    rows["posts"], rows["post"], rows["source"] = counts, place[first], 0
    rows["length"] = np.fromiter(map(len, texts), np.int64, len(texts))
    for name, column in (described | {"variant": variants, "spelling": spelling}).items():
        rows[name] = column[first]
    return Tally(rows, b"".join(texts))


def _describe(tokens: Tokens, terms: np.ndarray) -> dict[str, np.ndarray]:
    is_phrase, is_verb, last = terms["of_end"] > 0, terms["verb"] >= 0, terms["end"] - 1
    lead, head = tokens.words.take(np.where(is_phrase, terms["of_first"], terms["first"])), tokens.words.take(last)
    subject = tokens.words.take(np.where(is_phrase, terms["of_end"] - 1, np.maximum(last - 1, terms["first"])))
    flags, pos = lead["flags"] | subject["flags"] | head["flags"], np.array([lead["pos"], subject["pos"], head["pos"]])
    shapes = {
        Shape.VERBAL: head["flags"] & Flag.VERBAL > 0,
        Shape.COMPOUND: last > terms["first"],
        Shape.PHRASE: is_phrase,
        Shape.PROPER: (pos == Pos.PROPER_NOUN).any(0),
        Shape.LATIN: flags & Flag.LATIN > 0,
        Shape.NUMERAL: (pos == Pos.NUMERAL).any(0),
        Shape.KATAKANA: flags & Flag.KATAKANA > 0,
        Shape.QUALITY: head["pos"] == Pos.ADJECTIVAL_NOUN,
    }
    return {
        "lead": lead["key"],
        "subject": subject["key"],
        "head": np.where(is_verb, NOUN_KEYS[terms["verb"]], head["key"]),
        "shape": np.sum([has * int(shape) for shape, has in shapes.items()], 0),
    }
