"""The model-written chains in tools/data, for models/chains/data/known.npz and for the affinity network."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from chain_labels import DATA

from saijiki.models.chains.affinity import senses
from saijiki.models.chains.known import KnownChains, gists
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.listing import pair_id
from saijiki.models.chains.tables import event_rows
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.seasons import CLASSES
from saijiki.models.tally import STAMP

WRITTEN = Path(__file__).parent / "data"


def compile_known() -> None:
    events, chains = _parsed(list(_lines()))
    places, classes = zip(*chains.values(), strict=True)
    pairs = gists(events, lexicon().meanings(events))[np.array(places)]
    known = KnownChains.of(pairs, np.array([CLASSES.index(class_) for class_ in classes], np.int8))
    np.savez_compressed(DATA / "known.npz", **vars(known))


def chains_to_imitate() -> dict[str, tuple[np.ndarray, str]]:
    """The events, as SENSE, and the class of each written chain, by its id. The picked ones have no class."""
    picked = ((event, then, "picked") for event, *following in _table("picked_chains.tsv") for then in following)
    events, chains = _parsed([*_lines(), *picked])
    sensed = senses(events, lexicon().meanings(events))
    return {id_: (sensed[places], class_) for id_, (places, class_) in chains.items()}


def _parsed(lines: Sequence[tuple[str, str, str]]) -> tuple[np.ndarray, dict[str, tuple[list[int], str]]]:
    """Rows of events; and each chain that the extractor reads as two of them, once under all its spellings."""
    texts = sorted({text for first, then, _ in lines for text in (first, then)})
    found = extract_batch([f"{text}。" for text in texts])
    alone = found.events[np.bincount(found.events["post"])[found.events["post"]] == 1]
    events, keys = event_rows(found, alone, np.zeros(len(alone), STAMP)), alone["key"].tolist()
    place = {texts[post]: row for row, post in enumerate(alone["post"].tolist())}
    chains: dict[str, tuple[list[int], str]] = {}
    for first, then, class_ in lines:
        if first in place and then in place:
            chains.setdefault(pair_id(keys[place[first]], keys[place[then]]), ([place[first], place[then]], class_))
    return events, chains


def _lines() -> Iterator[tuple[str, str, str]]:
    for class_, event, *following in _table("written_chains.tsv"):
        yield from ((event, then, class_) for then in following)
    for class_, event, before, after in _table("written_seasons.tsv"):
        yield from ((first, event, class_) for first in before.split())
        yield from ((event, then, class_) for then in after.split())


def _table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (WRITTEN / name).read_text("utf-8").splitlines()[1:] if line]
