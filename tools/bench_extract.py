"""How fast extraction runs beside the floor and GiNZA, from a cold start, and on very long posts.

    GINZA_PYTHON=path/to/python python tools/bench_extract.py BLOGS SURVEY

GINZA_PYTHON is a Python that has ja-ginza. Without it, GiNZA's row is left out.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import deque
from pathlib import Path

from floor import floor_seconds, sentences_of

import saijiki
from saijiki.streams.post import MAX_TEXT

SAIJIKI = Path(sys.executable).with_name("saijiki")
POSTS_A_TURN = 1000
GINZA_SENTENCES = 1500
_GINZA = """
import json, sys, time, spacy
parser, sentences = spacy.load("ja_ginza"), json.load(sys.stdin)
list(parser.pipe(sentences[:20]))
started = time.process_time()
list(parser.pipe(sentences))
print(time.process_time() - started)
"""


def extraction_seconds(texts: list[str]) -> float:
    started = time.process_time()
    deque(saijiki.extract_many(texts), maxlen=0)
    return time.process_time() - started


def beside_the_floor(texts: list[str]) -> list[tuple[float, float, int]]:
    """Our seconds, the floor's and the sentences of each turn. They take turns so that other load slows both alike."""
    turns = (texts[first : first + POSTS_A_TURN] for first in range(0, len(texts), POSTS_A_TURN))
    return [(extraction_seconds(turn), *floor_seconds(turn)) for turn in turns]


def ginza_rate(python: str, texts: list[str]) -> float:
    chance = random.Random(0)
    sentences = chance.sample(sentences_of(chance.sample(texts, min(len(texts), GINZA_SENTENCES))), GINZA_SENTENCES)
    done = subprocess.run(
        [python, "-c", _GINZA], input=json.dumps(sentences), stdout=subprocess.PIPE, text=True, check=True
    )
    return len(sentences) / float(done.stdout)


def cold_start_seconds() -> float:
    """The best of three, of which the first may have to compile."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run([SAIJIKI, "extract", "--text", "窓を閉めて冷房をつけた。"], capture_output=True, check=True)
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def long_posts(blogs: list[str]) -> list[tuple[str, str]]:
    prose = "\n".join(blogs[:5000])
    posts = {
        "A post at the size limit": prose[:MAX_TEXT],
        "A post of 10,000 events": "窓を閉めて冷房をつけた。" * 5000,
        "A megabyte with no punctuation": "".join(filter(str.isalnum, prose[:MAX_TEXT]))[: 2**20 // 3],
    }
    figures = []
    for what, text in posts.items():
        whole = min(extraction_seconds([text]) for _ in range(2))
        size = len(text) // 10
        tenths = extraction_seconds([text[first : first + size] for first in range(0, len(text), size)])
        figures.append((what, f"{whole:.2f} s, {whole / tenths:.1f} times the same text as ten posts"))
    return figures


def measure(blogs: Path, survey: Path) -> list[tuple[str, str]]:
    figures = [("Extracting one sentence from a cold start", f"{cold_start_seconds():.2f} s")]
    saijiki.extract("窓を閉めた。")
    texts, rates = {}, {}
    for name, corpus in (("blogs", blogs), ("survey", survey)):
        texts[name] = [post.text for post in saijiki.read([corpus]) if isinstance(post, saijiki.Post)]
        ours, floor, sentences = map(sum, zip(*beside_the_floor(texts[name]), strict=True))
        rates[name] = sentences / ours
        figures.append((f"`extract_many`, {name}", f"{floor / ours:.2f} of the floor, {rates[name]:,.0f} sentences/s"))
    if python := os.environ.get("GINZA_PYTHON"):
        figures.append(
            ("`extract_many`, blogs, beside GiNZA", f"{rates['blogs'] / ginza_rate(python, texts['blogs']):.0f} times")
        )
    return figures + long_posts(texts["blogs"])


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")
