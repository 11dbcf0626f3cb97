"""Explaining a pair: what the store has counted of it, and what the model makes of that."""

from typing import Any

import numpy as np

from saijiki.agents import labels
from saijiki.agents.chains import SHIPPED, Chains, ChainStudy
from saijiki.chain_lists import ChainLists
from saijiki.examples import examples_of
from saijiki.models.chains import paper
from saijiki.models.chains.classifier import Classifier, probabilities
from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.listing import LISTED, Entry, event_keys, is_listed
from saijiki.models.chains.ranking import Labels, rank
from saijiki.models.chains.season_features import SeasonFeatures
from saijiki.models.chains.tables import MARKS
from saijiki.models.chains.windows import WINDOWS
from saijiki.models.errors import SaijikiError
from saijiki.models.online import Features, Model
from saijiki.models.seasons import CLASSES, SEASONS, format_month
from saijiki.results import Pair, Reason
from saijiki.streams.store.store import Store

REASONS = 8


class _OfOnePair(Classifier):
    """Works out a pair's features once, though its class, its rank and its reasons each ask for them."""

    def __init__(self, evidence: Evidence, pair: Pairs) -> None:
        super().__init__(evidence)
        self._chain, self._season = super().chain_features(pair), super().season_features(pair)

    def chain_features(self, pairs: Pairs) -> Features:
        return self._chain if len(pairs) else super().chain_features(pairs)

    def season_features(self, pairs: Pairs) -> SeasonFeatures:
        return self._season if len(pairs) else super().season_features(pairs)


def explain(store: Store, lists: ChainLists, first: str, then: str, as_of: int | None) -> Pair:
    id_ = lists.today().ids.get((first.strip(), then.strip())) or Chains().identify(first, then)
    study = ChainStudy(store, [id_], as_of, examples=True)
    pairs, evidence = study.pairs, study.evidence
    if not len(pairs):
        named = zip((first, then), event_keys(id_), strict=True)
        unseen = " or of ".join(text for text, key in named if key not in evidence.events.keys)
        raise SaijikiError(f"the store has no count of {unseen}")
    study.classifier = _OfOnePair(evidence, pairs)
    model, users = lists.model(), labels.classes(labels.read(store), "chain")
    belongs, allowed = study.classifier.belongs(model, pairs)
    linked = evidence.pairs.posts[pairs.pair] > 0  # The model has only ever judged linked pairs.
    [classes] = probabilities(study.classifier.is_chain(model, pairs) * linked, belongs, allowed)
    shipped, own = (Labels({id_: known[id_]} if id_ in known else {}) for known in (SHIPPED.labels, users))
    entry = next(iter(rank(study.classifier, model, pairs, shipped, own, 0, None).entries), None)
    label = users.get(id_) or SHIPPED.labels.get(id_)
    origin = label and ("user" if id_ in users else "shipped")
    listed = bool(entry and is_listed(entry))
    class_ = entry["class"] if entry and entry["probability"] >= LISTED else users.get(id_, "none")
    otherwise = 1.0 if id_ in users else round(float(classes[-1]), 4)
    largest = lists.document(as_of).maxima or paper.maxima(pairs)
    first, then = evidence.texts(np.append(pairs.first, pairs.then))
    return Pair(
        first=first,
        then=then,
        class_=class_,
        probability=entry["probability"] if entry and class_ != "none" else otherwise,
        listed=listed,
        verdict=_verdict(pairs, entry, label, origin),
        label=label,
        label_origin=origin,
        seasonality={
            name: _named(SEASONS, shares[0])
            for name, shares in study.classifier.season_features(pairs).explained().items()
        },
        features=_named(paper.NAMES, paper.features(pairs, np.array(largest))[0], 6),
        probabilities=_named(CLASSES, classes, 6),
        reasons=_reasons(study, model, int(belongs.argmax())),
        examples=examples_of(evidence.pairs.tally, int(pairs.keys[0])),
        **_counts(pairs),
    )


def _counts(pairs: Pairs) -> dict[str, Any]:
    evidence, counts, [pair], windows = pairs.evidence, pairs.evidence.pairs, pairs.pair, pairs.windows
    months, error = counts.months(pair), int(counts.errors[pair].sum())
    posts, texts = (
        np.bincount([m % 12 for m in part], list(part.values()), 12) for part in (months, evidence.calendar.posts)
    )
    return {
        "posts": int(counts.posts[pair]) + error,
        "error": error,
        "sources": int(counts.sources[pair]),
        "years": int(counts.years[pair]),
        "cues": {mark: int(n) for mark, n in zip(MARKS, evidence.marks[pair], strict=True) if n},
        "reverse_cues": {mark: int(n) for mark, n in zip(MARKS, evidence.marks[pairs.reverse[0]], strict=True) if n},
        "windows": _named(WINDOWS, windows.forward[0]),
        "windows_estimated": bool(windows.estimated[0] or evidence.events.errors[[*pairs.first, *pairs.then]].any()),
        "lower_bounds": bool(counts.lower_bounds[pair]),
        "seasons": _named(SEASONS, windows.seasons[0]),
        "months": {format_month(month): n for month, n in months.items()},
        "profile": (1000 * posts / np.maximum(texts, 1)).round(4).tolist(),
    }


def _reasons(study: ChainStudy, model: Model, season: int) -> list[Reason]:
    classifier, pairs = study.classifier, study.pairs
    is_chain = model["chain"].pushes(classifier.chain_features(pairs), 0)
    for side, events in (("first", pairs.first), ("second", pairs.then)):
        pushes = model["clear"].pushes(classifier.event_features(events), 0)
        is_chain += [(f"{side} is clear: {name}", value, push) for name, value, push in pushes[:2]]
    asked = {
        "chain": sorted(is_chain, key=lambda entry: -abs(entry[2])),
        "season": model["season"].pushes(classifier.season_features(pairs).features(), season),
    }
    return [
        Reason(question, name, round(value, 3), round(push, 3))
        for question, pushes in asked.items()
        for name, value, push in pushes[:REASONS]
    ]


def _verdict(pairs: Pairs, entry: Entry | None, label: str | None, origin: str | None) -> str:
    labeller = "your label" if origin == "user" else "a shipped label"
    if label == "none":
        return f"Not listed: {labeller} says that it is no chain."
    if entry is None:
        return "Not listed: no post in the store links the two events in this order."
    if entry["faded"]:
        return f"Not listed: it has faded, having been last seen in {entry['last_month']}."
    if is_listed(entry):
        return f"Listed as {entry['class']}, by {labeller if entry['labelled'] else 'the model'}."
    if pairs.evidence.calendar.missing_seasons and entry["probability"] < LISTED:
        return f"Not listed: no class reaches {LISTED}, and the store has too few months to compare seasons."
    return (
        f"Not listed: its likeliest class, {entry['class']}, has {entry['probability']:.2f}, which is below {LISTED}."
    )


def _named(names: tuple[str, ...], values: np.ndarray, digits: int = 4) -> dict[str, Any]:
    return {name: round(value, digits) for name, value in zip(names, values.tolist(), strict=True)}
