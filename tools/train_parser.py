"""Train the bunsetsu chunker and the dependency parser.

    python tools/train_parser.py --main wac.train.jsonl.gz --extra gsd.train.conllu.gz ginza.jsonl

Treebanks disagree on conventions, so each has features of its own, and the weights keep those of the main one.
"""

import argparse
from pathlib import Path

import numpy as np
from constructions import objects_and_relative_clauses
from train_chunker import train_chunker
from train_network import collect_choices, train_network
from treebanks import acceptable_heads, annotated_units, made_casual, read_trees

from saijiki.models.japanese.bunsetsu import dissect
from saijiki.models.japanese.chunker import chunk
from saijiki.models.japanese.sentences import split_sentences
from saijiki.models.japanese.tokens import tokenise
from saijiki.models.japanese.weights import WEIGHTS_PATH, Weights


def train(paths: list[Path], epochs: int) -> Weights:
    treebanks = [trees + made_casual(trees) for trees in map(read_trees, paths)]
    treebanks[0] += objects_and_relative_clauses()
    trees = [tree for treebank in treebanks for tree in treebank]
    tokens = tokenise(split_sentences([tree.text for tree in trees]))
    source_of_sentence = np.repeat(np.arange(len(paths)), list(map(len, treebanks)))[tokens.sentences.posts]
    units, heads = annotated_units(trees, tokens)
    chunker = train_chunker(tokens, np.diff(units, prepend=-1) > 0, source_of_sentence[tokens.sentence])
    bunsetsu = dissect(tokens, chunk(tokens, chunker))
    choices = collect_choices(tokens.words, bunsetsu, acceptable_heads(tokens, bunsetsu, units, heads))
    return Weights(chunker, *train_network(choices, source_of_sentence[bunsetsu["sentence"]], epochs))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--main", type=Path, required=True, help="the treebank whose conventions are followed")
    options.add_argument("--extra", type=Path, nargs="*", default=[])
    options.add_argument("--epochs", type=int, default=3)
    options.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    given = options.parse_args()
    np.savez_compressed(given.output, **train([given.main, *given.extra], given.epochs)._asdict())


if __name__ == "__main__":
    main()
