"""How right the three methods for causes are.

python tools/evaluate_causes.py score BLOGS SURVEY      precision, recall and F on the balanced test set
python tools/evaluate_causes.py blind FOLDER BLOGS SURVEY   writes blind.tsv for a judge, and key.tsv
python tools/evaluate_causes.py judge KEY JUDGEMENTS    the share of each group that the judge found right

A line of JUDGEMENTS starts with a pair's number and ends with cause or none.
"""

import math
import random
import sys
from pathlib import Path

import numpy as np
from causes_data import DATA, Labelled, as_labels, evidence_in, labels_in, rows_of, with_pairs
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from train_causes import svm

from saijiki.agents.causes import SHIPPED
from saijiki.models.causes import paper
from saijiki.models.causes.classifier import Classifier
from saijiki.models.causes.evidence import Evidence
from saijiki.models.causes.listing import LISTED, MIN_CUES, MIN_MAGNITUDE

BLIND = {"listed": 200, "unlisted": 100}


def balanced(labels: list[Labelled]) -> list[Labelled]:
    """Every causal pair, and as many of the others drawn at random."""
    causal, others = ([label for label in labels if label.class_ == class_] for class_ in ("cause", "none"))
    return causal + random.Random(0).sample(others, len(causal))


def precision_recall_f(said: np.ndarray, causal: np.ndarray) -> tuple[float, float, float]:
    right = (said & causal).sum()
    return right / max(said.sum(), 1), right / causal.sum(), 2 * right / (said.sum() + causal.sum())


def score(evidence: Evidence) -> None:
    """The model alone is scored: no label decides a pair here."""
    labels, pairs, causal = with_pairs(evidence, balanced(with_pairs(evidence, labels_in("test.tsv"))[0]))
    vectors, probability = pairs.vectors(), Classifier(evidence).probabilities(SHIPPED.model(), pairs)
    cut = float((DATA / "balanced_cut.txt").read_text())
    methods = {
        "every pair": np.ones(len(pairs), bool),
        "threshold": paper.passes(vectors, MIN_CUES, MIN_MAGNITUDE),
        "svm, as shipped": paper.svm_margins(vectors) > 0,
        "svm, leave-one-out on this set": cross_val_predict(svm(), vectors, causal, cv=LeaveOneOut()),
        **{f"online, from {floor}": probability >= floor for floor in (cut, 0.5, LISTED)},
    }
    print(f"{len(pairs)} pairs of {len({label.cause for label in labels})} causes; {causal.sum()} are causal.")
    print("method\tpassed\tprecision\trecall\tF")
    for name, said in methods.items():
        print(name, said.sum(), *(f"{figure:.3f}" for figure in precision_recall_f(said, causal)), sep="\t")


def blind(evidence: Evidence, folder: Path) -> None:
    """Unlabelled pairs, listed or not, shuffled together."""
    pairs = evidence.candidates()
    listed = Classifier(evidence).probabilities(SHIPPED.model(), pairs) >= LISTED
    known = {*SHIPPED.labels, *(label.id for label in labels_in("test.tsv"))}
    new, chance, drawn = np.array([id_ not in known for id_ in pairs.ids()]), random.Random(0), []
    for group, rows in (("listed", listed & new), ("unlisted", ~listed & new)):
        print(f"{rows.sum():,} unlabelled pairs are {group}.")
        chosen = chance.sample(np.flatnonzero(rows).tolist(), min(BLIND[group], rows.sum()))
        drawn += as_labels(pairs[np.array(chosen, int)], group, "")
    numbered = list(enumerate(chance.sample(drawn, len(drawn)), 1))
    (folder / "blind.tsv").write_text("".join(f"{n}\t{pair.cause}\t{pair.effect}\n" for n, pair in numbered), "utf-8")
    (folder / "key.tsv").write_text("".join(f"{n}\t{pair.id}\t{pair.sample}\n" for n, pair in numbered), "utf-8")


def wilson(right: int, total: int, z: float = 1.96) -> tuple[float, float]:
    middle, spread = right + z * z / 2, z * math.sqrt(right * (total - right) / total + z * z / 4)
    return (middle - spread) / (total + z * z), (middle + spread) / (total + z * z)


def judge(key: Path, judgements: Path) -> None:
    verdicts, rows = {row[0]: row[-1].strip() for row in rows_of(judgements)}, rows_of(key)
    if missing := [number for number, _, _ in rows if verdicts.get(number) not in ("cause", "none")]:
        sys.exit(f"{len(missing)} pairs are judged neither cause nor none, the first being {missing[0]}")
    for group in BLIND:
        right = [verdicts[number] == "cause" for number, _, its in rows if its == group]
        low, high = wilson(sum(right), len(right))
        print(f"{group}: {sum(right)} of {len(right)}, {sum(right) / len(right):.1%} (95%: {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    match sys.argv[1:2], [Path(word) for word in sys.argv[2:]]:
        case ["score"], [_, *_] as corpora:
            score(evidence_in(corpora))
        case ["blind"], [folder, *corpora] if corpora:
            blind(evidence_in(corpora), folder)
        case ["judge"], [key, judgements]:
            judge(key, judgements)
        case _:
            sys.exit(__doc__)
