"""Fit the shipped classifier of causes, and the paper's SVM, to the labels in models/causes/data.

python tools/train_causes.py BLOGS SURVEY
"""

import gzip
import random
import sys
import zlib
from pathlib import Path

import numpy as np
import orjson
from causes_data import (
    DATA,
    Labelled,
    as_labels,
    evidence_in,
    evidence_of_months,
    evidence_of_texts,
    for_training,
    labels_in,
    rows_of,
    with_pairs,
)
from fitting import fit
from sklearn.svm import LinearSVC

from saijiki.models.causes.classifier import Classifier, question
from saijiki.models.causes.cues import CUES, DIMENSIONS
from saijiki.models.causes.evidence import Evidence
from saijiki.models.online import Logistic, Model

C, WORD_SCALE, LIGHTEST = {"linked": 0.6, "unlinked": 0.5}, 0.5, 0.02
SMALL_STORES, SENTENCES_A_STORE, REHEARSED, FOLDS = 120, 12, 600, 5
Example = tuple[Labelled, dict[str, float]]


def examples_in(evidence: Evidence, labels: list[Labelled]) -> list[Example]:
    found, pairs, _ = with_pairs(evidence, labels)
    return list(zip(found, Classifier(evidence).freeze(pairs), strict=True)) if found else []


def in_small_stores(whole: Evidence, labels: list[Labelled]) -> list[Example]:
    """Each label once more, as a store of a few months shows it, so that the model suits stores of every size."""
    months = np.random.default_rng(0).permutation(np.unique(whole.terms.month))
    examples: list[Example] = []
    for some in np.array_split(months, min(SMALL_STORES, len(months))):
        found = examples_in(evidence_of_months(whole, some), labels)
        done = {label.id for label, _ in found}
        examples, labels = examples + found, [label for label in labels if label.id not in done]
    return examples


def everyday() -> list[Example]:
    """The pairs of the written sentences, in stores of a dozen posts and in a store of them all."""
    sentences, labels = rows_of(DATA / "everyday.tsv"), []
    for sentence, class_ in sentences:
        pairs = evidence_of_texts([sentence]).candidates()
        labels += as_labels(pairs[pairs.is_linked | (class_ == "none")], "everyday", class_)
    texts = random.Random(0).sample([sentence for sentence, _ in sentences], len(sentences))
    stores = [texts[start : start + SENTENCES_A_STORE] for start in range(0, len(texts), SENTENCES_A_STORE)]
    labels = for_training(sorted(labels, key=lambda label: label.class_ == "cause"))  # Of two labels, the last stands.
    return [example for store in (*stores, texts) for example in examples_in(evidence_of_texts(store), labels)]


def fitted(examples: list[Example]) -> Model:
    """Unlinked pairs are judged by what all the paper's pairs teach, but for those that active learning picked."""
    teaching = {
        "linked": [(label, x) for label, x in examples if question(x) == "linked"],
        "unlinked": [(label, x) for label, x in examples if "together" in x and label.sample in ("paper", "everyday")],
    }
    return {
        name: fit([x for _, x in own], [label.class_ == "cause" for label, _ in own], c=C[name], word_scale=WORD_SCALE)
        for name, own in teaching.items()
    }


def pruned(model: Logistic) -> Logistic:
    """Without the words that hardly weigh, which are most and slow every refresh."""
    kept = {name: weight for name, weight in model.weights.items() if name[0] != "#" or abs(weight) >= LIGHTEST}
    return Logistic(kept, {name: square for name, square in model.squares.items() if name in kept})


def cross_validated(examples: list[Example]) -> np.ndarray:
    """Each example's probability under a model that saw no pair of its cause."""
    folds = np.array([zlib.crc32(label.id[:16].encode()) % FOLDS for label, _ in examples])
    models = [fitted([examples[row] for row in np.flatnonzero(folds != fold)]) for fold in range(FOLDS)]
    return np.array([models[fold][question(x)].predict_one(x) for fold, (_, x) in zip(folds, examples, strict=True)])


def best_cut(probability: np.ndarray, causal: np.ndarray) -> float:
    """The probability from which F is highest once the two classes weigh the same."""
    cuts = np.arange(1, 100) / 100
    recall, false = ((probability[rows, np.newaxis] >= cuts).mean(0) for rows in (causal, ~causal))
    return float(cuts[np.argmax(2 * recall / (1 + recall + false))])


def svm() -> LinearSVC:
    return LinearSVC(class_weight="balanced", random_state=0)


def train(evidence: Evidence) -> None:
    labels = for_training(labels_in("labels.tsv"))
    whole = examples_in(evidence, labels)
    examples = whole + in_small_stores(evidence, labels) + everyday()
    model = {name: pruned(weights).to_json() for name, weights in fitted(examples).items()}
    (DATA / "model.json.gz").write_bytes(gzip.compress(orjson.dumps(model), mtime=0))
    rehearsed = [{"class": label.class_, "features": x} for label, x in random.Random(0).sample(examples, REHEARSED)]
    (DATA / "frozen.jsonl.gz").write_bytes(gzip.compress(b"\n".join(map(orjson.dumps, rehearsed)), mtime=0))

    _, pairs, causal = with_pairs(evidence, [label for label in labels if label.sample == "paper"])
    machine = svm().fit(pairs.vectors(), causal)
    weights = dict(zip(CUES[:DIMENSIONS], machine.coef_[0].round(4).tolist(), strict=True))
    (DATA / "svm.json").write_bytes(orjson.dumps({"weights": weights, "bias": round(float(machine.intercept_[0]), 4)}))

    sampled = [row for row, (label, _) in enumerate(whole) if label.sample == "paper"]
    cut = best_cut(cross_validated(examples)[sampled], causal)
    (DATA / "balanced_cut.txt").write_text(f"{cut}\n")
    print(f"Learned {len(whole):,} labels in {len(examples):,} examples. On a balanced set, cut at {cut}.")


if __name__ == "__main__":
    train(evidence_in([Path(corpus) for corpus in sys.argv[1:]]))
