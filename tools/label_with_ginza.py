"""Parse a varied sample of posts' sentences with GiNZA, as extra training data for the parser.

    GINZA_PYTHON tools/label_with_ginza.py COUNT POSTS_FOLDER... > ginza.jsonl

Run it with a Python that has ja-ginza: GiNZA and saijiki need different versions of Sudachi.
"""

import gzip
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

import ginza
import spacy
from thinc.api import NumpyOps, set_current_ops

SENTENCE = re.compile(r"[^\n。！？]+[。！？]*")
JAPANESE = re.compile(r"[ぁ-ヿ一-鿿、。]")
CASE_PARTICLE = re.compile("[がをにで]")


def is_prose(sentence: str) -> bool:
    return (
        12 <= len(sentence) <= 90
        and len(JAPANESE.findall(sentence)) > 0.8 * len(sentence)
        and len(CASE_PARTICLE.findall(sentence)) >= 2
        and sentence.count("「") == sentence.count("」")
        and sentence.count("（") == sentence.count("）")
    )


def sample(folders: list[str], count: int) -> list[str]:
    """Each file gives sentences in proportion to the square root of its size, so that no author dominates."""
    chance = random.Random(0)
    drawn = []
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            found = {s.strip() for line in file for s in SENTENCE.findall(json.loads(line)["text"])}
        prose = sorted(filter(is_prose, found))
        drawn += [(chance.random() * len(prose) ** 0.5, sentence) for sentence in prose]
    return [sentence for _, sentence in sorted(drawn)[:count]]


def bunsetsu(document: Any) -> list[list[int]]:
    spans = ginza.bunsetu_spans(document)
    owner = {token.i: number for number, span in enumerate(spans) for token in span}
    heads = [owner.get(span.root.head.i, -1) if span.root.head != span.root else -1 for span in spans]
    return [[span.start_char, span.end_char, head] for span, head in zip(spans, heads, strict=True)]


def main(count: str, *folders: str) -> None:
    set_current_ops(NumpyOps(use_blis=False))  # NumPy multiplies twice as fast
    parser = spacy.load("ja_ginza", exclude=["ner", "compound_splitter"])
    for document in parser.pipe(sample(list(folders), int(count)), batch_size=32):
        print(json.dumps({"text": document.text, "bunsetsu": bunsetsu(document)}, ensure_ascii=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
