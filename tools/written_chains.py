"""The model-written chains in tools/data, compiled into models/chains/data/known.npz."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from chain_labels import DATA

from saijiki.models.chains.known import GIST, KnownChains, gists
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.tables import event_rows
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.seasons import CLASSES
from saijiki.models.tally import STAMP

WRITTEN = Path(__file__).parent / "data"


def compile_known() -> None:
    """Keep each chain that the extractor reads as two events, once under all its spellings."""
    lines = list(_lines())
    rows = rows_of(sorted({text for first, then, _ in lines for text in (first, then)}))
    events = np.array(list(rows.values()))
    gist = dict(zip(rows, gists(events, lexicon().meanings(events)).tolist(), strict=True))
    chains: dict[tuple[int, int], tuple[list, int]] = {}
    for first, then, class_ in lines:
        if first in gist and then in gist:
            chains.setdefault((gist[first][0], gist[then][0]), ([gist[first], gist[then]], CLASSES.index(class_)))
    pairs, classes = zip(*chains.values(), strict=True)
    known = KnownChains.of(np.array(list(pairs), GIST), np.array(classes, np.int8))
    np.savez_compressed(DATA / "known.npz", **vars(known))


def rows_of(texts: Sequence[str]) -> dict[str, np.void]:
    found = extract_batch([f"{text}。" for text in texts])
    events = found.events[np.bincount(found.events["post"])[found.events["post"]] == 1]
    rows = event_rows(found, events, np.zeros(len(events), STAMP))
    return {texts[post]: row for post, row in zip(events["post"].tolist(), rows, strict=True)}


def _lines() -> Iterator[tuple[str, str, str]]:
    for class_, event, *following in _table("written_chains.tsv"):
        yield from ((event, then, class_) for then in following)
    for class_, event, before, after in _table("written_seasons.tsv"):
        yield from ((first, event, class_) for first in before.split())
        yield from ((event, then, class_) for then in after.split())


def _table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (WRITTEN / name).read_text("utf-8").splitlines()[1:] if line]
