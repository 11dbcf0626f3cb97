"""The floor that speeds are measured against: bare Sudachi tokenising the same sentences in the same run."""

import time
from collections.abc import Sequence
from functools import cache

import numpy as np
from sudachipy import Dictionary

from saijiki.models.japanese.sentences import split_sentences

POSTS_A_BATCH = 2000
_default_dictionary = cache(Dictionary)


def sentences_of(texts: Sequence[str]) -> list[str]:
    """As the posts have them, before any cleaning."""
    found = split_sentences(texts)
    starts, ends = found.spans_in_posts(np.arange(len(found.posts)), found.starts, found.ends)
    return [texts[post][a:b] for post, a, b in zip(found.posts.tolist(), starts.tolist(), ends.tolist(), strict=True)]


def floor_seconds(texts: Sequence[str]) -> tuple[float, int]:
    """The CPU seconds that Sudachi alone needs for the texts' sentences, and how many sentences they are."""
    tokenize = _default_dictionary().tokenizer().tokenize
    seconds, count = 0.0, 0
    for first in range(0, len(texts), POSTS_A_BATCH):
        sentences = sentences_of(texts[first : first + POSTS_A_BATCH])
        started = time.process_time()
        for sentence in sentences:
            tokenize(sentence)
        seconds += time.process_time() - started
        count += len(sentences)
    return seconds, count
