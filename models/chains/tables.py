"""The rows that a batch of posts adds for events, nouns, verbs and pairs."""

from collections.abc import Sequence

import numpy as np
import xxhash

from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.nearby import nearby_links
from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import CUES, PARTICLES, Extraction, Trait
from saijiki.models.sorting import first_of_each, run_starts
from saijiki.models.tally import Table, Tally, columns

# One row for each occurrence. The variant is the spelling, and the text is the readable event.
# `lead` and `head` are the noun's first and last words: 冬物 and 衣料 in 冬物衣料.
EVENTS = Table(
    "events",
    columns(
        *[(word, "<u8") for word in ("noun", "verb")],
        *[(word, "<u4") for word in ("lead", "head", "lemma", "sentence", "position", "traits")],
        ("particle", "u1"),
    ),
    share=0.34,
    texts=2,
)
# The variant is 1 where the noun has a modifier, or the verb an object.
NOUNS = Table("nouns", columns(), share=0.08)
VERBS = Table("verbs", columns(), share=0.06)
# One row for each post that links the pair. The variant has a bit for each of MARKS, and the text is an example.
# `phrase` is a hash of the wording, which tells copies apart from evidence; `spans` lie in the example.
PAIRS = Table(
    "pairs",
    columns(
        *[(event, "<u8") for event in ("first", "then")],
        *[(column, "<u4") for column in ("first_traits", "then_traits", "phrase")],
        ("gap", "<u2"),
        ("spans", "<u2", (8,)),
        ("day", "u1"),
    ),
    share=0.32,
    texts=1,
)

MODALITIES = ("past_first", "past_then", "past_both", "だろう", "らしい", "passive", "causative")
MARKS = (*CUES, "近く", *MODALITIES)
NEXT_SENTENCE, NEARBY = MARKS.index("次の文"), MARKS.index("近く")
SPANS = ("noun_start", "noun_end", "verb_start", "verb_end")
# An example is the sentence, cut this many characters from the events; events further apart than the limit give none.
EXAMPLE_MARGIN, EXAMPLE_LIMIT, URL_LIMIT = 40, 400, 2048
# Two authors may well hit on the same words in fewer characters than this. The lowest bit of `phrase` says so.
COMMONPLACE = 30


def tally_chains(
    found: Extraction, stamps: np.ndarray, texts: Sequence[str], urls: Sequence[str] | None
) -> dict[Table, Tally]:
    """`urls` is None when the store keeps no examples."""
    # Windows rely on an event's rows of one post standing together, earliest verb first.
    order = np.argsort(found.events["post"].astype(np.int64) << 32 | found.events["verb_start"], kind="stable")
    events = found.events.take(order)
    written = stamps[events["post"]]
    rows = event_rows(found, events, written)
    nearby = nearby_links(events, lexicon().has_season_word(rows), NEARBY)
    nearby["first"], nearby["then"] = order[nearby["first"]], order[nearby["then"]]
    has_object = (events["particle"] == PARTICLES.index("を")) | (events["traits"] & Trait.OTHER_OBJECT > 0)
    return {
        EVENTS: Tally.of(rows, [text.encode() for text in found.texts(order)]),
        NOUNS: _tally_words(NOUNS, events["noun"], events["traits"] & Trait.NOUN_MODIFIED > 0, written),
        VERBS: _tally_words(VERBS, events["verb"], has_object, written),
        PAIRS: _tally_pairs(found, np.append(found.links, nearby), stamps, texts, urls),
    }


def event_rows(found: Extraction, events: np.ndarray, stamps: np.ndarray) -> np.ndarray:
    rows = EVENTS.rows(events["key"], stamps)
    for column in ("noun", "verb", "lead", "head", "lemma", "traits", "particle"):
        rows[column] = events[column]
    rows["variant"], rows["position"], rows["posts"] = events["spelling"], events["verb_start"], 0
    rows["sentence"] = events["sentence"] - np.searchsorted(found.sentences["post"], events["post"])
    rows["posts"][first_of_each(combine(events["key"], events["post"]))] = 1
    return rows


def _tally_words(table: Table, words: np.ndarray, variants: np.ndarray, stamps: np.ndarray) -> Tally:
    """One row for each word, variant, month and source. Words need no windows, so those stand in for the post."""
    once = first_of_each(combine(words, stamps["post"]))
    place = combine(stamps["source"][once], stamps["month"][once] * np.uint64(2) + variants[once])
    _, first, posts = np.unique(combine(words[once], place), return_index=True, return_counts=True)
    rows = table.rows(words[once[first]], stamps[once[first]])
    rows["posts"], rows["variant"], rows["post"] = posts, variants[once[first]], place[first]
    return Tally.of(rows)


def _tally_pairs(
    found: Extraction, links: np.ndarray, stamps: np.ndarray, texts: Sequence[str], urls: Sequence[str] | None
) -> Tally:
    links = links[found.events["key"][links["first"]] != found.events["key"][links["then"]]]
    first, then = found.events.take(links["first"]), found.events.take(links["then"])
    keys = combine(first["key"], then["key"])
    order = np.lexsort((keys, first["post"]))
    starts = np.flatnonzero(run_starts(first["post"][order], keys[order]))
    marks = np.bitwise_or.reduceat(_marks(first["traits"], then["traits"], links["cue"])[order], starts)
    marks[marks != 1 << NEARBY] &= ~np.uint32(1 << NEARBY)  # It counts only in a post where no cue does.
    first, then = first.take(order[starts]), then.take(order[starts])

    rows = PAIRS.rows(keys[order[starts]], stamps[first["post"]])
    rows["variant"], rows["day"] = marks, stamps["day"][first["post"]]
    rows["first"], rows["first_traits"] = first["key"], first["traits"]
    rows["then"], rows["then_traits"] = then["key"], then["traits"]
    rows["gap"] = np.clip(then["verb_start"] - first["verb_end"], 0, EXAMPLE_LIMIT)
    spans = np.stack([event[edge] for event in (first, then) for edge in SPANS], 1)
    start = np.maximum(found.sentences["start"][first["sentence"]], spans.min(1) - EXAMPLE_MARGIN)
    end = np.minimum(found.sentences["end"][then["sentence"]], spans.max(1) + EXAMPLE_MARGIN)
    whole = end - start <= EXAMPLE_LIMIT
    posts = first["post"].tolist()
    cuts = zip(posts, start.tolist(), np.minimum(end, start + EXAMPLE_LIMIT).tolist(), strict=True)
    passages = [texts[post][a:b].encode("utf-8", "replace") for post, a, b in cuts]
    rows["phrase"] = np.fromiter(map(xxhash.xxh32_intdigest, passages), np.uint32, len(passages))
    rows["phrase"] = rows["phrase"] >> 1 << 1 | (end - start < COMMONPLACE)
    if urls is None:
        return Tally.of(rows)
    rows["spans"] = (spans - start[:, np.newaxis]) * whole[:, np.newaxis]
    return Tally.of(rows, join_examples(passages, posts, urls, whole))


def join_examples(passages: list[bytes], posts: list[int], urls: Sequence[str], wanted: np.ndarray) -> list[bytes]:
    """Each wanted passage behind its post's URL and a line feed."""
    heads = [
        url.replace("\n", "").encode("utf-8", "replace") + b"\n" if len(url) <= URL_LIMIT else b"\n" for url in urls
    ]
    return [heads[p] + text if keep else b"" for text, p, keep in zip(passages, posts, wanted.tolist(), strict=True)]


def _marks(first: np.ndarray, then: np.ndarray, cue: np.ndarray) -> np.ndarray:
    """The bits of MARKS for each link. As in the paper, modalities count within a sentence only."""
    past_first, past_then = first & Trait.PAST > 0, then & Trait.PAST > 0
    either = [(first | then) & trait > 0 for trait in (Trait.DAROU, Trait.RASHII, Trait.PASSIVE, Trait.CAUSATIVE)]
    modalities = [past_first & ~past_then, past_then & ~past_first, past_first & past_then, *either]
    bits = sum(has.astype(np.uint32) << np.uint32(NEARBY + 1 + i) for i, has in enumerate(modalities))
    return np.uint32(1) << cue.astype(np.uint32) | bits * (cue < NEXT_SENTENCE)
