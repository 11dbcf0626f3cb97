"""Compile the written chains, and fit the shipped network and classifier to models/chains/data/labels.tsv.

python tools/train_chains.py BLOGS SURVEY
"""

import gzip
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from affinity_folds import Networks
from chain_labels import DATA, Labelled, linked_in, read_labels
from corpora import evidence_of_sources, replayed
from fitting import fit
from written_chains import compile_known

from saijiki.models.chains.chain_features import AFFINITY, ATTESTED, OUTVOTED
from saijiki.models.chains.classifier import Classifier
from saijiki.models.chains.evidence import Evidence
from saijiki.models.chains.season_features import OWN_SEASONS
from saijiki.models.online import Logistic, Model
from saijiki.models.seasons import CLASSES, SEASONS

# For each question, scikit-learn's C and how much wider a word's prior is than a number's.
PRIORS = {"clear": (0.3, 0.8), "chain": (0.3, 0.25), "season": (0.3, 0.6)}
# Few labelled pairs were seen often, or with のに, so these weights are set, not fitted.
FIXED = {"season": {OWN_SEASONS: 2.2}, "chain": {OUTVOTED: -4.0, ATTESTED: 2.0, "cue のに": -3.0}}
SMALL_STORES, REHEARSED_A_CLASS = 40, 80
SMALLEST_WEIGHT = 0.03
Example = tuple[Labelled, dict[str, Any]]


def examples_in(evidence: Evidence, labels: dict[str, Labelled]) -> list[Example]:
    ids, pairs = linked_in(evidence, labels)
    return list(zip(map(labels.__getitem__, ids), Classifier(evidence).freeze(pairs), strict=True)) if ids else []


def all_examples(whole: Evidence, labels: dict[str, Labelled]) -> list[Example]:
    """Each label as the whole corpus shows it, and as a store of a few sources does, so that all sizes are learned."""
    examples = examples_in(whole, labels)
    left = {label.id: label for label, _ in examples}
    sources = np.random.default_rng(0).permutation(np.unique(whole.events.tally.rows["source"]))
    for some in np.array_split(sources, min(SMALL_STORES, len(sources))):
        for label, frozen in examples_in(evidence_of_sources(whole, some), left):
            examples.append((left.pop(label.id), frozen))
    return examples


def rescored(examples: Sequence[Example], scores: dict[str, float]) -> list[Example]:
    """With these affinities in place of the shipped network's."""
    return [(label, f | {"chain": f["chain"] | {AFFINITY: round(scores[label.id], 3)}}) for label, f in examples]


def fitted(examples: Sequence[Example]) -> Model:
    answers: dict[str, list[tuple[dict[str, float], bool]]] = {question: [] for question in PRIORS}
    for label, frozen in examples:
        answers["clear"] += zip(frozen["events"], label.clear, strict=True)
        if all(label.clear):
            answers["chain"].append((frozen["chain"], label.class_ != "none"))
        if label.class_ != "none":
            answers["season"] += zip(frozen["seasons"], map(label.holds, SEASONS), strict=True)
    return {question: _fitted(question, answers[question]) for question in PRIORS}


def _fitted(question: str, answers: Sequence[tuple[dict[str, float], bool]]) -> Logistic:
    fixed, (c, word_scale) = FIXED.get(question, {}), PRIORS[question]
    rows = [
        row if fixed.keys().isdisjoint(row) else {n: v for n, v in row.items() if n not in fixed} for row, _ in answers
    ]
    logistic = fit(rows, [truth for _, truth in answers], c=c, word_scale=word_scale)
    return Logistic(logistic.weights | fixed, logistic.squares | dict.fromkeys(fixed, 1e6))


def write(examples: Sequence[Example]) -> None:
    model = {question: _pruned(logistic).to_json() for question, logistic in fitted(examples).items()}
    (DATA / "model.json.gz").write_bytes(gzip.compress(orjson.dumps(model), mtime=0))
    shuffled = random.Random(0).sample(examples, len(examples))
    lines = [
        orjson.dumps({"class": class_, "features": frozen})
        for class_ in CLASSES
        for frozen in [frozen for label, frozen in shuffled if label.class_ == class_][: _rehearsed(class_)]
    ]
    (DATA / "frozen.jsonl.gz").write_bytes(gzip.compress(b"\n".join(lines), mtime=0))


def _pruned(logistic: Logistic) -> Logistic:
    """Most words were seen once and weigh next to nothing, yet would be loaded by every command."""
    kept = {
        name: weight for name, weight in logistic.weights.items() if name[0] != "#" or abs(weight) >= SMALLEST_WEIGHT
    }
    return Logistic(kept, {name: square for name, square in logistic.squares.items() if name in kept})


def _rehearsed(class_: str) -> int:
    """In about the proportions of the labels."""
    return REHEARSED_A_CLASS * {"none": 8, "all-year": 4}.get(class_, 1)


def train(corpora: Sequence[Evidence]) -> None:
    labels = read_labels()
    networks = Networks(corpora, labels)
    compile_known()
    np.savez_compressed(DATA / "affinity.npz", **vars(networks.blind_to(())))
    write(rescored([example for whole in corpora for example in all_examples(whole, labels)], networks.scores()))


if __name__ == "__main__":
    train([replayed(Path(corpus)).evidence for corpus in sys.argv[1:]])
