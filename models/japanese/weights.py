"""The trained chunker and parser. All are integers, so results are the same on every machine."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

WEIGHTS_PATH = Path(__file__).parent / "data" / "parser.npz"
EMBEDDING_UNIT = 1 / 64
OUTPUT_UNIT = 1 / 1024
SCORE_UNIT = EMBEDDING_UNIT * OUTPUT_UNIT


class Weights(NamedTuple):
    chunker: np.ndarray  # int8, by the chunker's feature slot
    rows: np.ndarray  # uint16: the row of `embeddings` for each of the parser's feature slots; row 0 is all zeros
    embeddings: np.ndarray  # int8, (rows, hidden units)
    output: np.ndarray  # int16, by hidden unit


@cache
def shipped_weights() -> Weights:
    with np.load(WEIGHTS_PATH) as arrays:
        return Weights(**arrays)
