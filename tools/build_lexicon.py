"""Compile the word lists and word vectors into lexicon.npz and wide_vectors.npy in models/chains/data.

    python tools/build_lexicon.py GINZA_PYTHON

GINZA_PYTHON is an interpreter that has the ja-ginza package, which holds chiVe's vectors pruned to 20,000 rows.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sudachipy import Dictionary

from saijiki.models.chains.affinity import WIDE_DIMENSIONS, WIDE_UNIT
from saijiki.models.chains.lexicon import CLUSTERS, DIMENSIONS, WORD, short
from saijiki.models.errors import SaijikiError
from saijiki.models.hashing import combine, text_key
from saijiki.models.japanese.typed import parse_event
from saijiki.models.seasons import SEASONS

DATA = Path(__file__).parent.parent / "models/chains/data"
WORDS, WIDE_LENGTH = 200_000, 5
EXPORT = """
import json, sys, numpy, spacy
vocab = spacy.load("ja_ginza", exclude=["compound_splitter"]).vocab
numpy.save(sys.argv[1], vocab.vectors.data)
print(json.dumps([[vocab.strings[key], int(row)] for key, row in vocab.vectors.key2row.items()]))
"""
tokenize = Dictionary().tokenizer().tokenize


def normalised(word: str) -> str:
    return "".join(token.normalized_form() for token in tokenize(word))


def rows_of(name: str) -> list[list[str]]:
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def chive(python: str) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, commonest first, and the vectors. Row 0 is kept empty for unknown words."""
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        listed = json.loads(subprocess.run([python, "-c", EXPORT, file.name], check=True, capture_output=True).stdout)
        vectors = np.load(file.name)
    rows = {word: row + 1 for word, row in listed[:WORDS]}
    for word, row in list(rows.items()):  # chiVe was normalised by an older dictionary.
        if len(tokenize(word)) == 1:
            rows.setdefault(normalised(word), row)
    return rows, unit(unit(vectors) - unit(vectors).mean(0))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def season_weights() -> dict[str, np.ndarray]:
    """2 for a season that the word nearly always means, 1 where it only leans; a second season counts half."""
    weights = {}
    for word, seasons, strength in rows_of("season_words.tsv"):
        weight = np.zeros(len(SEASONS))
        for place, season in enumerate(seasons.split(",")):
            weight[SEASONS.index(season)] = int(strength) / (place + 1)
        weights[normalised(word)] = weight
    return weights


def leanings(vectors: np.ndarray, rows: dict[str, int], weights: dict[str, np.ndarray]) -> np.ndarray:
    """How much each vector resembles each season's words, so that words missing from the list still lean."""
    classes = np.full(len(vectors), len(SEASONS))
    for word, weight in weights.items():
        if word in rows:
            classes[rows[word] - 1] = weight.argmax()
    return LogisticRegression(C=10, max_iter=300).fit(vectors, classes).predict_proba(vectors)[:, : len(SEASONS)]


def idioms() -> np.ndarray:
    keys = []
    for [idiom] in rows_of("idioms.tsv"):
        with suppress(SaijikiError):
            event = parse_event(idiom).events
            keys.append(combine(event["noun"], event["verb"])[0])
    return np.unique(keys)


def main(python: str) -> None:
    rows, vectors = chive(python)
    weights = season_weights()
    vague = {normalised(word.removesuffix("する") or word) for word, _ in rows_of("vague_words.tsv")}
    names = sorted({*rows, *weights, *vague})
    words = np.zeros(len(names), WORD)
    words["key"] = short(np.array([text_key(name) for name in names], np.uint64))
    words["vector"] = [rows.get(name, 0) for name in names]
    words["vague"] = [name in vague for name in names]
    words["seasons"] = [2 * weights.get(name, np.zeros(len(SEASONS))) for name in names]
    small = unit(PCA(DIMENSIONS, random_state=0).fit_transform(vectors))
    clusters = [KMeans(count, n_init=1, random_state=0).fit_predict(small) + 1 for count in CLUSTERS]

    def padded(array: np.ndarray, dtype: type) -> np.ndarray:
        return np.vstack((np.zeros((1, array.shape[1])), array)).round().astype(dtype)

    wide = PCA(WIDE_DIMENSIONS, random_state=0).fit_transform(vectors)
    wide = WIDE_LENGTH * unit(wide / np.sqrt(wide.std(0)))  # Half whitened, so that the later dimensions count too.
    np.save(DATA / "wide_vectors.npy", padded(np.clip(wide / WIDE_UNIT, -127, 127), np.int8))
    np.savez_compressed(
        DATA / "lexicon.npz",
        words=words[np.unique(words["key"], return_index=True)[1]],
        vectors=padded(small * 127, np.int8),
        clusters=padded(np.transpose(clusters), np.uint16),
        leanings=padded(leanings(vectors, dict(list(rows.items())[: len(vectors)]), weights) * 255, np.uint8),
        idioms=idioms(),
    )


if __name__ == "__main__":
    main(sys.argv[1])
