"""Which pairs to ask a user about."""

from itertools import islice

from saijiki.agents import labels
from saijiki.causes import CauseLists
from saijiki.chain_lists import ChainLists
from saijiki.examples import examples_of
from saijiki.models.causes import listing
from saijiki.models.chains.listing import KEPT
from saijiki.models.chains.ranking import split_ids
from saijiki.models.chains.tables import PAIRS
from saijiki.models.hashing import combine
from saijiki.results import Question
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store


def questions(store: Store, lists: ChainLists, limit: int) -> list[Question]:
    labelled = labels.classes(labels.read(store), "chain")
    ranked = lists.today() if lists.today().entries else lists.document(None, KEPT)
    chosen = list(islice((asked for asked in ranked.worth_asking if asked[0]["id"] not in labelled), limit))
    keys = combine(*split_ids([entry["id"] for entry, _ in chosen]))
    pairs = load(store, PAIRS, keys, text=True)
    return [
        Question(entry["first"], entry["then"], entry["class"], entry["probability"], why, examples_of(pairs, key))
        for (entry, why), key in zip(chosen, keys.tolist(), strict=True)
    ]


def cause_questions(causes: CauseLists, limit: int) -> list[Question]:
    """In turn the most confident pair, and the one nearest to the edge of the list."""
    judge = listing.Judge(min_probability=KEPT)
    confident = [pair for pair in causes.page(None, None, judge, None, None, 0).items if not pair.labelled]
    uncertain = sorted(confident, key=lambda pair: abs(pair.score - listing.LISTED))
    chosen: dict[str, str] = {}
    for best, edge in zip(confident[:limit], uncertain, strict=False):
        chosen.setdefault(best.id, "confident")
        chosen.setdefault(edge.id, "uncertain")
    return [
        Question(pair.cause, pair.effect, "cause", pair.score, chosen[pair.id], pair.examples)
        for pair in causes.by_ids(list(chosen)[:limit], judge)
    ]
