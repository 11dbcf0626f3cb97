"""The rows that a batch of posts adds for causes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import xxhash

from saijiki.models.causes import vocabulary as words
from saijiki.models.causes.cooccurrence import Place, halves, pair_up, verbal_nouns
from saijiki.models.causes.cues import DIMENSIONS, find_cues
from saijiki.models.causes.links import Links, find_links
from saijiki.models.causes.terms import TERM, Parse
from saijiki.models.chains.tables import join_examples
from saijiki.models.hashing import combine, text_key
from saijiki.models.japanese.extraction import Extraction, Pos
from saijiki.models.japanese.words import Flag
from saijiki.models.tally import Table, Tally, columns, run_starts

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
    parse: Parse
    stamps: np.ndarray
    texts: Sequence[str]
    urls: Sequence[str] | None

    def posts(self, tokens: np.ndarray) -> np.ndarray:
        return self.parse.tokens.sentences.posts[self.parse.tokens.sentence[tokens]]


def tally_causes(
    found: Extraction, stamps: np.ndarray, texts: Sequence[str], urls: Sequence[str] | None
) -> dict[Table, Tally]:
    """`urls` is None when the store keeps no examples."""
    matches = find_cues(found.source)
    if not len(matches):
        return {}
    batch = _Batch(Parse(found), stamps, texts, urls)
    links = find_links(batch.parse, matches)
    cooccurrences, nouns = _tally_cooccurrences(batch, matches, links)
    linked, terms = _tally_links(batch, matches, links)
    return {
        COOCCURRENCES: cooccurrences,
        LINKS: linked,
        TERMS: Tally.of(np.append(nouns[0], terms[0]), nouns[1] + terms[1]),
    }


Named = tuple[np.ndarray, list[bytes]]


def _tally_cooccurrences(batch: _Batch, matches: np.ndarray, links: Links) -> tuple[Tally, Named]:
    keys, forms = batch.parse.tokens.words["key"], batch.parse.tokens.words["form"]
    nouns = verbal_nouns(batch.parse, matches)
    match, x, y, place = pair_up(batch.parse, matches, nouns, links)
    variant = _bit(matches["cue"][match]) | place
    left, right = halves(batch.parse, nouns)
    x, y, variant = np.append(x, left), np.append(y, right), np.append(variant, np.full(len(left), Place.HALVES, "u4"))
    shown = variant & (Place.NEAREST | Place.CONNECTED) > 0
    pairs = _pair_tally(batch, COOCCURRENCES, keys[x], keys[y], variant, _words(x), _words(y), shown)

    papers = np.flatnonzero(matches["cue"] < DIMENSIONS)
    token, match = np.append(nouns["token"], matches["first"][papers]), np.append(nouns["match"], papers)
    key = np.append(keys[nouns["token"]], np.full(len(papers), EVERY, np.uint64))
    rows, chosen = _term_rows(batch, key, _bit(matches["cue"][match]), _words(token), forms[token])
    return pairs, (rows, [noun.encode() for noun in batch.parse.spelt(token[chosen])])


def _tally_links(batch: _Batch, matches: np.ndarray, links: Links) -> tuple[Tally, Named]:
    cause, effect = links.cause[~links.denied], links.effect[~links.denied]
    cue, purpose = _bit(matches["cue"][links.match[~links.denied]]), links.purpose[~links.denied]
    terms = np.append(cause, effect)
    keys, names = batch.parse.names(terms)
    first, then = keys.reshape(2, -1)
    pairs = _pair_tally(batch, LINKS, first, then, cue | PURPOSE * purpose, cause, effect, np.ones(len(cue), bool))
    texts = [name.encode() for name in names]
    spellings = np.fromiter(map(xxhash.xxh32_intdigest, texts), np.uint32, len(texts))
    rows, chosen = _term_rows(batch, keys, np.tile(cue, 2) | LINKED, terms, spellings)
    return pairs, (rows, [texts[row] for row in chosen.tolist()])


def _bit(cues: np.ndarray) -> np.ndarray:
    return np.uint32(1) << cues.astype(np.uint32)


def _words(tokens: np.ndarray) -> np.ndarray:
    terms = np.zeros(len(tokens), TERM)
    terms["first"], terms["end"], terms["verb"] = tokens, tokens + 1, -1
    return terms


def _once_a_post(keys: np.ndarray, posts: np.ndarray, variants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each key in each post, and the bits of all its rows there."""
    places = combine(keys, posts)
    order = np.argsort(places, kind="stable")
    starts = np.flatnonzero(run_starts(places[order]))
    return order[starts], np.bitwise_or.reduceat(variants[order], starts)


def _pair_tally(
    batch: _Batch,
    table: Table,
    first: np.ndarray,
    then: np.ndarray,
    variants: np.ndarray,
    causes: np.ndarray,
    effects: np.ndarray,
    shown: np.ndarray,
) -> Tally:
    """Only the `shown` occurrences may become examples."""
    keys, posts = combine(first, then), batch.posts(causes["first"])
    if table is COOCCURRENCES:
        keys = np.where(variants == Place.HALVES, halves_key(keys), keys)
    order = np.argsort(~shown, kind="stable")
    order = order[first[order] != then[order]]
    chosen, variants = _once_a_post(keys[order], posts[order], variants[order])
    chosen = order[chosen]
    causes, effects, posts, stamps = (
        causes.take(chosen),
        effects.take(chosen),
        posts[chosen],
        batch.stamps[posts[chosen]],
    )
    rows = table.rows(keys[chosen], stamps)
    rows["variant"], rows["first"], rows["then"], rows["day"] = variants, first[chosen], then[chosen], stamps["day"]
    rows["gap"] = np.abs(effects["first"] - causes["first"]).clip(max=255)
    rows["phrase"] = batch.parse.wording(causes["first"])
    if batch.urls is None:
        return Tally.of(rows)
    shown = np.flatnonzero(shown[chosen])
    rows["spans"][shown], examples = _examples(batch, batch.urls, causes[shown], effects[shown], posts[shown])
    texts = np.full(len(rows), b"", object)
    texts[shown] = examples
    return Tally.of(rows, texts.tolist())


def _examples(
    batch: _Batch, urls: Sequence[str], causes: np.ndarray, effects: np.ndarray, posts: np.ndarray
) -> tuple[np.ndarray, list[bytes]]:
    tokens, sentences = batch.parse.tokens, batch.parse.tokens.sentences
    sentence = tokens.sentence[causes["first"]]
    edges: list[np.ndarray] = []
    for terms in (causes, effects):
        for side in ("of_", ""):  # A term without a subject has its head twice.
            first, end = (np.where(terms["of_end"] > 0, terms[side + edge], terms[edge]) for edge in ("first", "end"))
            edges += sentences.spans_in_posts(sentence, tokens.starts[first], tokens.ends[end - 1])
    spans = np.stack(edges, 1)
    start, end = sentences.spans_in_posts(sentence, sentences.starts[sentence], sentences.ends[sentence])
    start, end = np.maximum(start, spans.min(1) - EXAMPLE_MARGIN), np.minimum(end, spans.max(1) + EXAMPLE_MARGIN)
    whole = end - start <= EXAMPLE_LIMIT
    cuts = zip(posts.tolist(), start.tolist(), np.where(whole, end, start).tolist(), strict=True)
    passages = [batch.texts[post][a:b].encode("utf-8", "replace") for post, a, b in cuts]
    quoted, post = np.unique(posts, return_inverse=True)  # Most posts of a batch have no cue.
    examples = join_examples(passages, post.tolist(), [urls[number] for number in quoted.tolist()], whole)
    return (spans - start[:, np.newaxis]) * whole[:, np.newaxis], examples


def _term_rows(
    batch: _Batch, keys: np.ndarray, variants: np.ndarray, terms: np.ndarray, spellings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One row for each term, spelling, variant and month, which stand in for the post; and an occurrence of each."""
    posts = batch.posts(terms["first"])
    once, variants = _once_a_post(keys, posts, variants)
    stamps, described = batch.stamps[posts[once]], _describe(batch.parse, terms.take(once))
    spelling = spellings[once].astype(np.uint64)
    for column in described.values():
        spelling = combine(spelling, column)
    place = combine(spelling, stamps["month"].astype(np.uint64) << np.uint64(32) | variants)
    _, first, counts = np.unique(combine(keys[once], place), return_index=True, return_counts=True)
    rows = TERMS.rows(keys[once[first]], stamps[first])
    rows["posts"], rows["post"], rows["source"] = counts, place[first], 0
    for name, column in (described | {"variant": variants, "spelling": spelling}).items():
        rows[name] = column[first]
    return rows, once[first]


def _describe(parse: Parse, terms: np.ndarray) -> dict[str, np.ndarray]:
    is_phrase, is_verb, last = terms["of_end"] > 0, terms["verb"] >= 0, terms["end"] - 1
    lead, head = parse.word(np.where(is_phrase, terms["of_first"], terms["first"])), parse.word(last)
    subject = parse.word(np.where(is_phrase, terms["of_end"] - 1, np.maximum(last - 1, terms["first"])))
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
        "head": np.where(is_verb, words.VERB_NOUNS[terms["verb"]], head["key"]),
        "shape": np.sum([has * int(shape) for shape, has in shapes.items()], 0),
    }
