"""What the tools for causes share: the evidence in a corpus, the labels, and the paper's way to sample pairs."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import saijiki
from saijiki.agents.causes import CauseStudy
from saijiki.models.causes.evidence import Evidence, Pairs
from saijiki.models.causes.names import typed_key
from saijiki.models.causes.tables import COOCCURRENCES, LINKS, TERMS, tally_causes
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.tally import STAMP, Tally

DATA = Path(__file__).parent.parent / "models/causes/data"
PAIRS_A_CUE = 5


class Labelled(NamedTuple):
    """`sample` is how the pair was drawn: "paper", or one of the ways in sample_causes.py."""

    id: str
    cause: str
    effect: str
    sample: str
    class_: str


def evidence_in(corpora: Sequence[Path]) -> Evidence:
    with tempfile.TemporaryDirectory() as folder, saijiki.open(folder) as almanac:
        almanac.add(saijiki.read(corpora), workers=os.cpu_count() or 1)
        return CauseStudy(almanac.store).evidence


def rows_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]


def labels_in(name: str) -> list[Labelled]:
    return [Labelled(*row) for row in rows_of(DATA / name)]


def sampled_causes(split: str) -> list[str]:
    return [noun for noun, side in rows_of(DATA / "sampled_causes.tsv") if side == split]


def for_training(labels: Iterable[Labelled]) -> list[Labelled]:
    """The labels whose cause is no test cause, in any spelling, and holds none."""
    held_out = sampled_causes("test")
    keys = tuple(f"{typed_key(noun):016x}" for noun in held_out)
    return [row for row in labels if not row.id.startswith(keys) and not any(noun in row.cause for noun in held_out)]


def with_pairs(evidence: Evidence, labels: Sequence[Labelled]) -> tuple[list[Labelled], Pairs, np.ndarray]:
    """The labels whose pairs the evidence has, those pairs, and whether each is causal."""
    by_id = {row.id: row for row in labels}
    pairs = evidence.named(list(by_id))
    found = [by_id[id_] for id_ in pairs.ids()]
    return found, pairs, np.array([row.class_ == "cause" for row in found], bool)


def sample_as_the_paper(evidence: Evidence, cause: str) -> Pairs:
    """The pairs of this cause with the five highest scores under each cue. Ties go by hash."""
    pairs = evidence.cooccurring()
    pairs = pairs[evidence.terms.keys[pairs.first] == typed_key(cause)]
    vectors = pairs.vectors()
    best = np.argsort(-vectors, axis=0, kind="stable")[:PAIRS_A_CUE]
    return pairs[np.unique(best[np.take_along_axis(vectors, best, 0) > 0])]


def evidence_of_months(whole: Evidence, months: np.ndarray) -> Evidence:
    """What a store of these months alone would hold."""
    tallies = (counts.tally for counts in (whole.cooccurrences, whole.links, whole.terms))
    return Evidence(*(t.select(np.flatnonzero(np.isin(t.rows["month"], months)), np.zeros(0, int)) for t in tallies))


def evidence_of_texts(texts: Sequence[str]) -> Evidence:
    """What a store would hold of these posts, each by its own author."""
    stamps = np.zeros(len(texts), STAMP)
    stamps["post"] = stamps["source"] = np.arange(len(texts))
    tallies = tally_causes(extract_batch(texts), stamps, texts, None)
    return Evidence(*(tallies.get(table, Tally(np.zeros(0, table.dtype))) for table in (COOCCURRENCES, LINKS, TERMS)))


def as_labels(pairs: Pairs, sample: str, class_: str) -> list[Labelled]:
    names = zip(pairs.ids(), pairs.evidence.texts(pairs.first), pairs.evidence.texts(pairs.then), strict=True)
    return [Labelled(*name, sample, class_) for name in names]
