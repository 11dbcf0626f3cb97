"""The evidence about chains in a corpus, or in the posts of only some of its sources."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import saijiki
from saijiki.agents.chains import ChainStudy
from saijiki.models.calendar import Calendar
from saijiki.models.chains.evidence import Evidence
from saijiki.models.sorting import first_of_each


class Corpus(NamedTuple):
    name: str
    sentences: int
    evidence: Evidence


def replayed(path: Path) -> Corpus:
    """Replay the corpus alone."""
    with tempfile.TemporaryDirectory() as folder, saijiki.open(folder) as almanac:
        summary = almanac.add(saijiki.read([path]), workers=os.cpu_count() or 1)
        return Corpus(path.name, summary.sentences, ChainStudy(almanac.store).evidence)


def evidence_of_sources(whole: Evidence, sources: np.ndarray) -> Evidence:
    """What a store of these sources alone would hold, but that its calendar lacks the posts with no event."""
    tallies = (counts.tally for counts in (whole.events, whole.nouns, whole.verbs, whole.pairs))
    events, nouns, verbs, pairs = (
        t.select(np.flatnonzero(np.isin(t.rows["source"], sources)), np.zeros(0, int)) for t in tallies
    )
    months, posts = np.unique(events.rows["month"][first_of_each(events.rows["post"])], return_counts=True)
    calendar = Calendar(dict(zip(months.tolist(), posts.tolist(), strict=True)))
    return Evidence(events, nouns, verbs, pairs, calendar, whole.half_life)
