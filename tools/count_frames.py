"""Count which particles each verb takes, as a hint to the parser.

    python tools/count_frames.py POSTS...

Only active clauses that modify no noun are counted, since a noun is seldom attached to one of those by mistake.
"""

import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

import saijiki
from saijiki.models.japanese.bunsetsu import dissect
from saijiki.models.japanese.chunker import chunk
from saijiki.models.japanese.extraction import PARTICLES, Trait
from saijiki.models.japanese.frames import FRAMES_PATH, SHARES
from saijiki.models.japanese.parser import parse
from saijiki.models.japanese.predicates import Predicates
from saijiki.models.japanese.sentences import split_sentences
from saijiki.models.japanese.tokens import tokenise
from saijiki.models.japanese.weights import shipped_weights
from saijiki.models.japanese.words import Flag

MIN_CLAUSES = 15
BATCH = 500


def clauses(texts: list[str]) -> list[tuple[str, np.ndarray]]:
    """Each verb that has a noun, and for each particle whether it has one with that."""
    weights, tokens = shipped_weights(), tokenise(split_sentences(texts))
    bunsetsu = dissect(tokens, chunk(tokens, weights.chunker))
    parse(tokens.words, bunsetsu, weights)
    predicates = Predicates(tokens, bunsetsu)
    is_active = predicates.traits & (Trait.PASSIVE | Trait.CAUSATIVE).value == 0
    verbs = bunsetsu[predicates.bunsetsu[is_active & ~predicates.is_relative]]
    last = verbs["verb_end"] - 1
    last -= (last > verbs["verb_first"]) & (tokens.words["flags"][last] & Flag.SUPPORT > 0)
    particles = verbs["children"][:, None] >> np.arange(len(PARTICLES)) & 1
    names = [tokens.lexicon.normalised[row] for row in tokens.rows[last].tolist()]
    return [(name, row) for name, row in zip(names, particles, strict=True) if name and row.any()]


def main(paths: list[str]) -> None:
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(PARTICLES), int))
    totals: dict[str, int] = defaultdict(int)
    texts = (post.text for post in saijiki.read(list(map(Path, paths))) if isinstance(post, saijiki.Post))
    while batch := list(islice(texts, BATCH)):
        for verb, particles in clauses(batch):
            counts[verb] += particles
            totals[verb] += 1
    with FRAMES_PATH.open("w", encoding="utf-8") as file:
        for verb in sorted(verb for verb, total in totals.items() if total >= MIN_CLAUSES):
            levels = 1 + np.searchsorted(SHARES, counts[verb] / totals[verb], "right")
            print(verb, "".join(map(str, levels[::-1])), sep="\t", file=file)


if __name__ == "__main__":
    main(sys.argv[1:])
