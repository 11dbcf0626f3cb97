"""Print pairs to label, as lines for models/causes/data/labels.tsv that lack only their class.

python tools/sample_causes.py WAY BLOGS SURVEY

WAY is paper (the training causes, as the paper samples), test (likewise, for test.tsv), random or repeated (linked
pairs of one author, or of several), confident or uncertain (by the shipped model).
"""

import random
import sys
from pathlib import Path

from causes_data import Labelled, as_labels, evidence_in, for_training, labels_in, sample_as_the_paper, sampled_causes

from saijiki.agents.causes import SHIPPED
from saijiki.models.causes.classifier import Classifier
from saijiki.models.causes.evidence import Evidence
from saijiki.models.causes.listing import LISTED

SHEET, DOUBTFUL = 500, 0.3


def sheet(evidence: Evidence, way: str) -> list[Labelled]:
    known = {label.id for name in ("labels.tsv", "test.tsv") for label in labels_in(name)}
    if way in ("paper", "test"):
        sampled = [
            sample_as_the_paper(evidence, cause) for cause in sampled_causes("test" if way == "test" else "train")
        ]
        return [row for pairs in sampled for row in as_labels(pairs, "paper", "") if row.id not in known]
    pairs = evidence.candidates()
    voices, probability = evidence.links.voices[pairs.link], Classifier(evidence).probabilities(SHIPPED.model(), pairs)
    wanted = {
        "random": voices == 1,
        "repeated": voices > 1,
        "confident": probability >= LISTED,
        "uncertain": (probability >= DOUBTFUL) & (probability < LISTED),
    }
    rows = for_training(row for row in as_labels(pairs[wanted[way]], way, "") if row.id not in known)
    return random.Random(len(known)).sample(rows, min(SHEET, len(rows)))


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("paper", "test", "random", "repeated", "confident", "uncertain"):
        sys.exit(__doc__)
    for row in sheet(evidence_in([Path(corpus) for corpus in sys.argv[2:]]), sys.argv[1]):
        print(*row, sep="\t")
