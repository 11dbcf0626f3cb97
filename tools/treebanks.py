"""Reads annotated sentences, and carries their heads over to the bunsetsu that our own chunker finds."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saijiki.models.japanese.extraction import Pos
from saijiki.models.japanese.tokens import Tokens

CASUAL_EVERY = 8
_DROPPABLE = re.compile("(?<=[^ぁ-ゖ])[をが]$")
_FUNCTION_RELATIONS = {"case", "aux", "mark", "cop", "fixed", "punct", "compound"}


class Tree(NamedTuple):
    text: str
    bunsetsu: list[list[int]]  # [start, end, head], with head -1 for the root


def read_trees(path: Path) -> list[Tree]:
    """JSON Lines with `text` and `bunsetsu`, or CoNLL-U; either may be gzipped."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        if ".conllu" in path.suffixes:
            return list(_read_conllu(file.read()))
        return [Tree(row["text"], row["bunsetsu"]) for row in map(json.loads, file)]


def _read_conllu(text: str) -> Iterator[Tree]:
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
        heads = [int(row[6]) - 1 for row in rows]
        owners = [_content_word(number, rows, heads) for number in range(len(rows))]
        firsts = [number for number, owner in enumerate(owners) if number == 0 or owner != owners[number - 1]]
        unit_of = np.searchsorted(firsts, np.arange(len(rows)), "right") - 1
        offsets = np.cumsum([0] + [len(row[1]) for row in rows]).tolist()
        bunsetsu = [
            [offsets[first], offsets[end], int(unit_of[heads[owners[first]]]) if heads[owners[first]] >= 0 else -1]
            for first, end in zip(firsts, [*firsts[1:], len(rows)], strict=True)
        ]
        yield Tree("".join(row[1] for row in rows), bunsetsu)


def _content_word(number: int, rows: list[list[str]], heads: list[int]) -> int:
    while heads[number] >= 0 and rows[number][7] in _FUNCTION_RELATIONS:
        number = heads[number]
    return number


def tree_of(pieces: list[str], heads: list[int]) -> Tree:
    edges = pairwise(accumulate(map(len, pieces), initial=0))
    return Tree("".join(pieces), [[*edge, head] for edge, head in zip(edges, heads, strict=True)])


def made_casual(trees: list[Tree]) -> list[Tree]:
    """Some of the trees again, as they might be typed in haste: 雨が降って、傘を買った。 as 雨降って傘買った."""
    casual = []
    for text, bunsetsu in trees[::CASUAL_EVERY]:
        pieces = [text[start:end].rstrip("、，。") or text[start:end] for start, end, _ in bunsetsu]
        for number, (_, _, head) in enumerate(bunsetsu):
            if head == number + 1:
                pieces[number] = _DROPPABLE.sub("", pieces[number])
        casual.append(tree_of(pieces, [head for _, _, head in bunsetsu]))
    return casual


def annotated_units(trees: list[Tree], tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The annotated bunsetsu of each token, numbered through all the trees, and the head of each of those."""
    sizes = np.array([len(tree.bunsetsu) for tree in trees])
    starts, _, heads = np.array([unit for tree in trees for unit in tree.bunsetsu]).T
    starts = starts + np.repeat(tokens.sentences.post_starts, sizes)
    heads = np.where(heads >= 0, heads + np.repeat(np.cumsum(sizes) - sizes, sizes), -1)
    return np.searchsorted(starts, tokens.sentences.origins[tokens.starts], "right") - 1, heads


def acceptable_heads(tokens: Tokens, bunsetsu: np.ndarray, units: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """For each of our bunsetsu, the range [low, high] of ours that make up its annotated head; empty if unknown."""
    numbers = np.arange(len(bunsetsu))
    owners = np.repeat(numbers, bunsetsu["end"] - bunsetsu["first"])
    is_word = tokens.words["pos"] != Pos.SYMBOL
    word_units, word_owners = units[is_word], owners[is_word]
    own = units[bunsetsu["last"]]
    low = word_owners[np.minimum(np.searchsorted(word_units, heads[own]), len(word_units) - 1)]
    high = word_owners[np.searchsorted(word_units, heads[own], "right") - 1]
    is_known = (heads[own] > own) & (low > numbers)
    ranges = np.where(is_known, [low, high], [[0], [-1]])
    # A piece of an annotated bunsetsu depends on the next piece: 天候に|ついて.
    is_piece = np.append(own[:-1] == own[1:], False)
    ranges[:, is_piece] = numbers[is_piece] + 1
    return np.ascontiguousarray(ranges.T)
