"""Events and links from strings, with no store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from saijiki.models.japanese.extraction import CUES, PARTICLES, Extraction, Trait
from saijiki.streams.batches import batches

BATCH_CHARACTERS = 100_000
_CASE_PARTICLES = [None if particle in ("", "は", "も") else particle for particle in PARTICLES]
_SHOWN_TRAITS = (
    Trait.PAST,
    Trait.PASSIVE,
    Trait.CAUSATIVE,
    Trait.POTENTIAL,
    Trait.DAROU,
    Trait.RASHII,
    Trait.STOP,
)


# None of these is frozen, since a frozen dataclass takes six times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Event:
    """A noun with its governing verb. A span slices the input: `text[start:end]`."""

    text: str  # 冷房をつけない
    key: str  # equal for all spellings of the event
    noun: str  # 冷房
    particle: str | None  # を; None for は, も and no particle
    verb: str  # つけない
    negated: bool
    noun_span: tuple[int, int]
    verb_span: tuple[int, int]
    past: bool
    passive: bool
    causative: bool
    potential: bool
    darou: bool  # だろう, でしょう
    rashii: bool  # らしい
    stop: bool  # a stop-word event, which is found only with `all`


@dataclass(slots=True, unsafe_hash=True)
class Link:
    """Two events, as indexes into `Analysis.events`, and the connective between them."""

    first: int
    then: int
    cue: str


@dataclass(slots=True, unsafe_hash=True)
class Analysis:
    events: tuple[Event, ...]
    links: tuple[Link, ...]


def extract(text: str, all: bool = False) -> Analysis:
    """The events of one text. `all` keeps those with stop words.

    >>> [event.text for event in extract("窓を閉めて冷房をつけた。").events]
    ['窓を閉める', '冷房をつける']
    """
    return next(extract_many([text], all))


def extract_many(texts: Iterable[str], all: bool = False) -> Iterator[Analysis]:
    """One analysis for each text, in order. It reads ahead in batches, which is many times faster than `extract`."""
    from saijiki.models.japanese.extractor import extract_batch  # Numba is slow to import

    if isinstance(texts, str):
        raise TypeError("extract_many takes several texts; give one text to extract")
    for batch in batches(texts, lambda text: len(text) + 1, BATCH_CHARACTERS):
        yield from _analyses(extract_batch(batch, keep_stop=all), len(batch))


def _analyses(found: Extraction, count: int) -> Iterator[Analysis]:
    """Objects are made as they are asked for, so that a reader who keeps none gives the garbage collector no work."""
    posts = found.events["post"]
    rows = found.links[found.links["cue"] != CUES.index("次の文")]
    link_posts = posts[rows["first"]]
    bases = np.searchsorted(posts, link_posts)
    cues = map(CUES.__getitem__, rows["cue"].tolist())
    events, links = _events(found), map(Link, (rows["first"] - bases).tolist(), (rows["then"] - bases).tolist(), cues)
    sizes = (np.bincount(column, minlength=count).tolist() for column in (posts, link_posts))
    for event_count, link_count in zip(*sizes, strict=True):
        yield Analysis(tuple(islice(events, event_count)), tuple(islice(links, link_count)))


def _events(found: Extraction) -> Iterator[Event]:
    rows = found.events
    traits = rows["traits"]
    return map(
        Event,
        found.readable,
        rows["key"].astype(">u8").tobytes().hex(" ", 8).split(),
        found.nouns,
        map(_CASE_PARTICLES.__getitem__, rows["particle"].tolist()),
        found.verbs,
        (traits & Trait.NEGATED.value > 0).tolist(),
        zip(rows["noun_start"].tolist(), rows["noun_end"].tolist(), strict=True),
        zip(rows["verb_start"].tolist(), rows["verb_end"].tolist(), strict=True),
        *[(traits & trait.value > 0).tolist() for trait in _SHOWN_TRAITS],
    )
