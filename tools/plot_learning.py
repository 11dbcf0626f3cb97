"""Draw docs/learning.svg: accuracy on held-out labels against the number of labels trained on.

python tools/plot_learning.py BLOGS SURVEY
"""

import math
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import paper_chains
import train_chains
from affinity_folds import Networks
from chain_labels import FOLDS, fold_of, read_labels
from corpora import Corpus, replayed

from saijiki.models.chains.classifier import guess

PLOT = Path(__file__).parent.parent / "docs/learning.svg"
FEWEST, LOW, HIGH = 100, 0.5, 0.8
LEFT, RIGHT, TOP, BOTTOM = 60, 500, 30, 270


def curves(corpora: Sequence[Corpus]) -> dict[str, list[tuple[int, float]]]:
    labels = read_labels()
    ours = [example for corpus in corpora for example in train_chains.examples_in(corpus.evidence, labels)]
    blind = Networks([corpus.evidence for corpus in corpora], labels).scores(range(FOLDS))
    ours = train_chains.rescored(ours, blind)
    theirs = [e for c in corpora for e in paper_chains.PaperMethod(c.evidence, c.sentences).examples(labels)]
    held_out = [row for row, (label, _) in enumerate(ours) if fold_of(label.id) == 0]
    others = [row for row, (label, _) in enumerate(ours) if fold_of(label.id) != 0]
    random.Random(0).shuffle(others)
    points: dict[str, list[tuple[int, float]]] = {"saijiki": [], "the paper's method": []}
    for size in np.geomspace(FEWEST, len(others), 8).astype(int).tolist():
        model = train_chains.fitted([ours[row] for row in others[:size]])
        baseline = paper_chains.fitted([theirs[row] for row in others[:size]])
        guesses = [guess(model, ours[row][1]) for row in held_out], baseline.predict([theirs[r][1] for r in held_out])
        for curve, classes in zip(points.values(), guesses, strict=True):
            right = sum(ours[row][0].holds(class_) for row, class_ in zip(held_out, classes, strict=True))
            curve.append((size, right / len(held_out)))
    return points


def drawn(points: dict[str, list[tuple[int, float]]]) -> str:
    most = points["saijiki"][-1][0]

    def x(size: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * math.log(size / FEWEST, most / FEWEST))

    def y(accuracy: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (accuracy - LOW) / (HIGH - LOW))

    parts = [f'<text x="{LEFT}" y="18">Six-class accuracy on held-out labels, by labels trained on</text>']
    for tick in np.linspace(LOW, HIGH, 4):
        parts.append(
            f'<path d="M{LEFT} {y(tick)}H{RIGHT}" stroke="#ddd"/><text x="20" y="{y(tick) + 4}">{tick:.0%}</text>'
        )
    parts += [
        f'<text x="{x(n)}" y="292" text-anchor="middle">{n:,}</text>' for n in (100, 300, 1000, 3000, 10000, 30000)
    ]
    for (name, curve), colour in zip(points.items(), ("#b3401f", "#44618c"), strict=True):
        line = " ".join(f"{x(size)},{y(accuracy)}" for size, accuracy in curve)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="{RIGHT + 8}" y="{y(curve[-1][1]) + 4}" fill="{colour}">{name}</text>')
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="305" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


if __name__ == "__main__":
    PLOT.write_text(drawn(curves([replayed(Path(path)) for path in sys.argv[1:]])))
