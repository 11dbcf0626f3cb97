"""From texts to events: sentences, tokens, bunsetsu, heads, predicates, events, links."""

from collections.abc import Sequence

import numpy as np

from saijiki.models.japanese.bunsetsu import dissect
from saijiki.models.japanese.chunker import chunk
from saijiki.models.japanese.events import find_events
from saijiki.models.japanese.extraction import BUNSETSU, SENTENCE, Extraction
from saijiki.models.japanese.links import find_links
from saijiki.models.japanese.parser import parse
from saijiki.models.japanese.predicates import Predicates
from saijiki.models.japanese.sentences import Sentences, split_sentences
from saijiki.models.japanese.tokens import Tokens, tokenise
from saijiki.models.japanese.weights import shipped_weights


def extract_batch(texts: Sequence[str], keep_stop: bool = False) -> Extraction:
    """The events of each text, which depend on that text alone. Safe to call from several threads.

    >>> extract_batch(["風邪をひいたので、薬を飲んだ。"]).readable
    ['風邪をひく', '薬を飲む']
    """
    weights = shipped_weights()
    tokens = tokenise(split_sentences(texts))
    bunsetsu = dissect(tokens, chunk(tokens, weights.chunker))
    parse(tokens.words, bunsetsu, weights)
    return read_parse(tokens, bunsetsu, keep_stop)


def read_parse(tokens: Tokens, bunsetsu: np.ndarray, keep_stop: bool) -> Extraction:
    predicates = Predicates(tokens, bunsetsu)
    events = find_events(tokens, bunsetsu, predicates, keep_stop)
    return Extraction(
        sentences=_sentence_rows(tokens.sentences),
        events=events.rows,
        links=find_links(tokens, bunsetsu, predicates, events),
        bunsetsu=bunsetsu[["sentence", "first", "end", "head"]].astype(BUNSETSU),
        nouns=events.nouns,
        verbs=events.verbs,
        readable=events.texts,
        source=tokens,
    )


def _sentence_rows(sentences: Sentences) -> np.ndarray:
    rows = np.zeros(len(sentences.posts), SENTENCE)
    rows["post"] = sentences.posts
    rows["start"], rows["end"] = sentences.spans_in_posts(np.arange(len(rows)), sentences.starts, sentences.ends)
    return rows
