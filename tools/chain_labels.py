"""Files of labelled pairs of events, in the format of models/chains/data/labels.tsv."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.ranking import ids_of, split_ids

DATA = Path(__file__).parent.parent / "models/chains/data"
FOLDS = 5


class Labelled(NamedTuple):
    """`note` is "vague first", "vague second", "vague both", "idiom", "also" and a second season, or empty."""

    id: str
    first: str
    then: str
    note: str
    class_: str

    @property
    def clear(self) -> tuple[bool, bool]:
        return self.note not in ("vague first", "vague both"), self.note not in ("vague second", "vague both")

    def holds(self, class_: str) -> bool:
        return self.class_ == class_ or self.note == f"also {class_}"


def read_labels(path: Path = DATA / "labels.tsv") -> dict[str, Labelled]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {row[0]: Labelled(*row) for row in rows}


def linked_in(evidence: Evidence, ids: Iterable[str]) -> tuple[list[str], Pairs]:
    """Those of the pairs that are candidates in the evidence."""
    pairs = evidence.select(*split_ids(list(ids)))
    pairs = pairs[np.flatnonzero(evidence.pairs.posts[pairs.pair] > 0)]
    return ids_of(pairs), pairs


def fold_of(id_: str) -> int:
    return zlib.crc32(id_.encode()) % FOLDS
