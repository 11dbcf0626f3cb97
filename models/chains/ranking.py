"""From scored pairs to a list of chains."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saijiki.models.chains.classifier import Classifier
from saijiki.models.chains.evidence import Pairs
from saijiki.models.chains.listing import LISTED, SLACK, Entry, best_first, pair_id
from saijiki.models.hashing import combine
from saijiki.models.online import Model
from saijiki.models.seasons import CLASSES, SEASONS, format_month

# How often a second, blind judge agrees with a shipped label (docs/chains.md). A user's own label is certain.
SHIPPED_LABEL_PROBABILITY = 0.9
# A chain also holds in another season whose probability is at least this part of its main one's.
ALSO_IN_SEASON = 0.6
RECENT_MONTHS = 2
ALL_YEAR, NONE = CLASSES.index("all-year"), CLASSES.index("none")


def ids_of(pairs: Pairs) -> list[str]:
    keys = pairs.evidence.events.keys
    return list(map(pair_id, keys[pairs.first].tolist(), keys[pairs.then].tolist()))


def split_ids(ids: list[str]) -> tuple[np.ndarray, np.ndarray]:
    keys = np.frombuffer(bytes.fromhex("".join(ids)), ">u8").astype(np.uint64).reshape(-1, 2)
    return keys[:, 0], keys[:, 1]


class Labels:
    """Classes by pair id, quick to look up for many pairs at once."""

    def __init__(self, classes: Mapping[str, str]) -> None:
        keys = combine(*split_ids(list(classes)))
        order = np.argsort(keys)
        self._keys = np.append(keys[order], np.uint64(0))
        self._classes = np.append(np.array([CLASSES.index(class_) for class_ in classes.values()], int)[order], -1)

    def of(self, pairs: Pairs) -> np.ndarray:
        """Each pair's label as an index into CLASSES, or -1."""
        places = np.searchsorted(self._keys[:-1], pairs.keys)
        return np.where(self._keys[places] == pairs.keys, self._classes[places], -1)


class Ranking(NamedTuple):
    entries: list[Entry]  # best first
    floor: float  # Down to this probability they are complete.
    crowded_out: np.ndarray  # the keys of the chains that a longer list would show


def rank(
    classifier: Classifier, model: Model, pairs: Pairs, shipped: Labels, users: Labels, floor: float, most: int | None
) -> Ranking:
    """At most so many linked pairs whose best class has at least the probability `floor`. Labels outrank the model."""
    by_user, label = users.of(pairs), shipped.of(pairs)
    if pairs.evidence.calendar.missing_seasons:
        label[label < ALL_YEAR] = -1
    label = np.where(by_user >= 0, by_user, label)
    is_chain = classifier.is_chain(model, pairs, floor)
    linked = pairs.evidence.pairs.posts[pairs.pair] > 0
    hopeful = np.flatnonzero(linked & np.where(label >= 0, label != NONE, is_chain >= floor))
    pairs, label, by_user = pairs[hopeful], label[hopeful], by_user[hopeful]

    belongs, allowed = classifier.belongs(model, pairs)
    # A chain of two seasons is right in either, so these are not the six probabilities that add up to 1.
    classes = np.column_stack((belongs * allowed, np.prod(1 - belongs, 1))) * is_chain[hopeful, np.newaxis]
    best = np.where(label >= 0, label, classes.argmax(1))
    probability = classes[np.arange(len(best)), best]
    probability = np.where(label >= 0, np.maximum(probability, SHIPPED_LABEL_PROBABILITY), probability)
    probability = np.where(by_user >= 0, 1, probability).round(4)
    belongs[by_user >= 0] = 0  # The user has said when.
    kept, cut = _shortened(np.flatnonzero(probability >= floor), probability, best, pairs.keys, most)
    floor = max(floor, float(probability[cut].max(initial=-1)) + 1e-4)
    entries = _entries(pairs[kept], best[kept], probability[kept], (belongs * allowed)[kept], label[kept] >= 0)
    return Ranking(best_first(entries), floor, pairs.keys[cut[probability[cut] >= LISTED - SLACK]])


def _shortened(
    kept: np.ndarray, probability: np.ndarray, best: np.ndarray, keys: np.ndarray, most: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """What stays and what is cut. Classes take turns, so that the many all-year chains never crowd out a season's."""
    if most is None or len(kept) <= most:
        return kept, kept[:0]
    kept = kept[np.lexsort((keys[kept], -probability[kept]))]
    unlisted = probability[kept] < LISTED - SLACK
    turn = np.cumsum(best[kept, np.newaxis] == np.arange(NONE), 0)[np.arange(len(kept)), best[kept]]
    order = np.lexsort((turn, unlisted))
    return kept[order[:most]], kept[order[most:]]


def _entries(
    pairs: Pairs, best: np.ndarray, probability: np.ndarray, belongs: np.ndarray, labelled: np.ndarray
) -> list[Entry]:
    evidence, counts = pairs.evidence, pairs.evidence.pairs
    own_season = counts.seasons[pairs.pair].argmax(1) if counts.tally.floors.any() else 0
    columns = {
        "probability": probability,
        "posts": counts.posts[pairs.pair],
        "sources": counts.sources[pairs.pair],
        "years": counts.years[pairs.pair],
        "labelled": labelled,
        "lower_bounds": counts.lower_bounds[pairs.pair],
        "readmitted": counts.errors[pairs.pair, own_season] > 0,
        "faded": evidence.faded[pairs.pair],
        "rise": _rise(pairs).round(2),
    }
    lists = {name: column.tolist() for name, column in columns.items()} | {
        "id": ids_of(pairs),
        "first": evidence.texts(pairs.first),
        "then": evidence.texts(pairs.then),
        "class": [CLASSES[index] for index in best.tolist()],
        "seasons": list(map(_seasons, best.tolist(), belongs.tolist())),
        "first_month": list(map(format_month, counts.span[0][pairs.pair].tolist())),
        "last_month": list(map(format_month, counts.span[1][pairs.pair].tolist())),
    }
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def _seasons(best: int, belongs: list[float]) -> list[str]:
    if best == ALL_YEAR:
        return list(SEASONS)
    bar = max(0.3, ALSO_IN_SEASON * belongs[best])
    return [SEASONS[best], *(season for s, season in enumerate(SEASONS) if s != best and belongs[s] >= bar)]


def _rise(pairs: Pairs) -> np.ndarray:
    """How many standard deviations a pair's posts of the latest months stand above its usual rate."""
    counts, calendar = pairs.evidence.pairs, pairs.evidence.calendar
    since = (calendar.now or 0) - RECENT_MONTHS
    recent = counts.total(counts.month > since)[pairs.pair]
    expected = counts.posts[pairs.pair] * (1 - calendar.posts_until(np.array(since)) / max(calendar.total, 1))
    return (recent - expected) / np.sqrt(expected + 1)
