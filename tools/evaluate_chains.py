"""Precision, yield and calibration of the default model beside the paper's method, each corpus replayed alone.

    python tools/evaluate_chains.py BLOGS SURVEY [--judgements FILE] [--sheet FILE]

Every pair is ranked by a model that never saw its label, and no shipped label or written chain lists it.
--sheet writes the pairs that still lack a judgement, both systems' shuffled together and without scores.
"""

import argparse
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import paper_chains
import train_chains
from affinity_folds import Networks
from chain_labels import FOLDS, Labelled, fold_of, read_labels
from corpora import Corpus, replayed

from saijiki.models.chains.chain_features import WRITTEN
from saijiki.models.chains.classifier import Classifier
from saijiki.models.chains.evidence import Pairs
from saijiki.models.chains.listing import KEPT, LISTED
from saijiki.models.chains.ranking import Labels, ids_of, rank
from saijiki.models.chains.season_features import WRITTEN_SEASON
from saijiki.models.seasons import SEASONS

JUDGEMENTS = Path(__file__).parent / "data/chain_judgements.tsv"
# Longer lists are judged by a random sample of this many.
A_SEASON, TOP_ALL_YEAR, A_BAND = 100, 100, 250
BANDS = (KEPT, 0.45, LISTED, 0.8, 1.01)


class Claim(NamedTuple):
    id: str
    first: str
    then: str
    class_: str
    probability: float


class Row(NamedTuple):
    """One line of the report: `sample` is what is judged of `claims`."""

    name: str
    claims: list[Claim]
    sample: list[Claim]


def our_claims(corpora: Sequence[Corpus], labels: dict[str, Labelled]) -> list[list[Claim]]:
    examples = [example for corpus in corpora for example in train_chains.all_examples(corpus.evidence, labels)]
    networks, claims = Networks([corpus.evidence for corpus in corpora], labels), [list[Claim]() for _ in corpora]
    folds = [_folds(corpus.evidence.candidates()) for corpus in corpora]
    for fold in range(FOLDS):
        others = [example for example in examples if fold_of(example[0].id) != fold]
        model = train_chains.fitted(train_chains.rescored(others, networks.scores({fold})))
        model["chain"].weights[WRITTEN] = model["season"].weights[WRITTEN_SEASON] = 0
        for corpus, pairs, mine in zip(corpora, folds, claims, strict=True):
            classifier = Classifier(corpus.evidence, networks.blind_to({fold}))
            entries = rank(classifier, model, pairs[fold], Labels({}), Labels({}), KEPT, None).entries
            mine += [Claim(*(e[name.rstrip("_")] for name in Claim._fields)) for e in entries if not e["faded"]]
    return claims


def paper_claims(corpora: Sequence[Corpus], labels: dict[str, Labelled]) -> list[list[Claim]]:
    methods = [paper_chains.PaperMethod(corpus.evidence, corpus.sentences) for corpus in corpora]
    examples = [example for method in methods for example in method.examples(labels)]
    models = [paper_chains.fitted([e for e in examples if fold_of(e[0].id) != fold]) for fold in range(FOLDS)]
    claims: list[list[Claim]] = [[] for _ in corpora]
    for method, mine in zip(methods, claims, strict=True):
        for model, pairs in zip(models, _folds(method.candidates), strict=True):
            chain_classes = model.classes_ != "none"
            chances = model.predict_proba(method.features(pairs))[:, chain_classes]
            texts = pairs.evidence.texts(pairs.first), pairs.evidence.texts(pairs.then)
            mine += map(Claim, ids_of(pairs), *texts, model.classes_[chain_classes][chances.argmax(1)], chances.max(1))
    return claims


def _folds(pairs: Pairs) -> list[Pairs]:
    folds = np.array([fold_of(id_) for id_ in ids_of(pairs)])
    return [pairs[np.flatnonzero(folds == fold)] for fold in range(FOLDS)]


def rows_of(claims: list[Claim], listed: float, bands: Sequence[float] = ()) -> list[Row]:
    claims = sorted(claims, key=lambda claim: _drawn(claim.id))
    rows = []
    for season in SEASONS:
        mine = [claim for claim in claims if claim.class_ == season and claim.probability >= listed]
        rows.append(Row(season, mine, mine[:A_SEASON]))
    top = sorted((c for c in claims if c.class_ == "all-year"), key=lambda claim: -claim.probability)[:TOP_ALL_YEAR]
    rows.append(Row(f"all-year, top {TOP_ALL_YEAR}", top, top))
    for low, high in pairwise(bands):
        mine = [claim for claim in claims if low <= claim.probability < high]
        rows.append(Row(f"any class, probability {low:.2f} to {min(high, 1):.2f}", mine, mine[:A_BAND]))
    return rows


def _drawn(id_: str) -> int:
    return zlib.crc32(id_[::-1].encode())


def report(title: str, rows: Sequence[Row], judgements: dict[str, Labelled]) -> None:
    print(f"\n{title}\n{'':38}{'listed':>8}{'judged':>8}{'right':>7}{'precision':>11}{'mean probability':>18}")
    seasonal = np.zeros(3)
    for name, claims, sample in rows:
        judged = [claim for claim in sample if claim.id in judgements]
        right = sum(judgements[claim.id].holds(claim.class_) for claim in judged)
        precision, mean = (total / max(len(judged), 1) for total in (right, sum(c.probability for c in judged)))
        print(f"{name:38}{len(claims):8}{len(judged):8}{right:7}{precision:11.2f}{mean:18.2f}")
        seasonal += np.array([1, precision, mean]) * len(claims) * (name in SEASONS)
    listed, found, _ = seasonal
    _, precision, mean = seasonal / max(listed, 1)
    print(f"{'seasonal, scaled to the whole list':38}{listed:8.0f}{'':8}{found:7.0f}{precision:11.2f}{mean:18.2f}")


def evaluate(corpora: Sequence[Corpus], judgements: dict[str, Labelled], sheet: Path | None) -> None:
    labels, unjudged = read_labels(), set()
    systems = [("saijiki", our_claims, LISTED, BANDS), ("the paper's method", paper_claims, paper_chains.LISTED, ())]
    for system, claims_of, listed, bands in systems:
        for corpus, claims in zip(corpora, claims_of(corpora, labels), strict=True):
            rows = rows_of(claims, listed, bands)
            report(f"{corpus.name}: {system}", rows, judgements)
            unjudged |= {claim[:3] for row in rows for claim in row.sample if claim.id not in judgements}
    print(f"\n{len(unjudged)} sampled pairs have no judgement.")
    if sheet:
        sheet.write_text("".join("\t".join(pair) + "\n" for pair in sorted(unjudged, key=lambda p: _drawn(p[0][1:]))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--judgements", type=Path, default=JUDGEMENTS)
    parser.add_argument("--sheet", type=Path)
    arguments = parser.parse_args()
    evaluate(list(map(replayed, arguments.corpora)), read_labels(arguments.judgements), arguments.sheet)
