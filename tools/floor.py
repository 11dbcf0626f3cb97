"""The floor that speeds are measured against: bare Sudachi tokenising the same sentences in the same run."""

import time
from collections.abc import Sequence

from sudachipy import Dictionary

from saijiki.models.japanese.extractor import extract_batch

POSTS_A_BATCH = 2000


def floor_seconds(texts: Sequence[str]) -> tuple[float, int]:
    """The CPU seconds that Sudachi alone needs for the texts' sentences, and how many sentences they are."""
    tokenize = Dictionary().tokenizer().tokenize
    seconds, count = 0.0, 0
    for first in range(0, len(texts), POSTS_A_BATCH):
        batch = texts[first : first + POSTS_A_BATCH]
        spans = extract_batch(batch).sentences[["post", "start", "end"]].tolist()
        sentences = [batch[post][start:end] for post, start, end in spans]
        started = time.process_time()
        for sentence in sentences:
            tokenize(sentence)
        seconds += time.process_time() - started
        count += len(sentences)
    return seconds, count
