"""Print the next pairs to label for the shipped model, shuffled, as the first three columns of labels.tsv.

    python tools/sample_chains.py CORPUS PAIRS_A_CLASS

They are the questions that `saijiki label` would ask, reaching further down each class.
"""

import random
import sys
from pathlib import Path

from corpora import replayed

from saijiki.agents.chains import SHIPPED, shipped_labels
from saijiki.models.chains.classifier import Classifier
from saijiki.models.chains.ranking import Labels, rank
from saijiki.models.seasons import CLASSES
from saijiki.ranked import worth_asking

FLOOR = 0.05


def main(corpus: str, a_class: str) -> None:
    evidence = replayed(Path(corpus)).evidence
    classifier, pairs = Classifier(evidence), evidence.candidates()
    entries = rank(classifier, SHIPPED.trained, pairs, shipped_labels(), Labels({}), FLOOR, None).entries
    asked = [entry for entry, _ in worth_asking(entries)]
    chosen = [e for class_ in CLASSES for e in [e for e in asked if e["class"] == class_][: int(a_class)]]
    for entry in random.Random(0).sample(chosen, len(chosen)):
        print(entry["id"], entry["first"], entry["then"], sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
