"""Events with their counts."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from saijiki.agents.chains import event_key
from saijiki.chain_lists import ChainLists
from saijiki.models.calendar import Calendar
from saijiki.models.chains.evidence import commonest_spellings
from saijiki.models.chains.tables import EVENTS
from saijiki.models.counts import Counts
from saijiki.models.seasons import SEASONS, format_month
from saijiki.models.tally import shard_of
from saijiki.results import EventCounts, Page
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store


def one_event(store: Store, text: str, as_of: int | None) -> EventCounts:
    key = np.array([event_key(text)], np.uint64)
    counts = Counts(load(store, EVENTS, key, text=True).until(as_of))
    if len(counts.keys):
        return next(_described(counts, [0], Calendar(store.totals("posts"), as_of)))
    floors = counts.tally.floors
    error = int(floors[shard_of(key, len(floors))].sum())
    return EventCounts(
        text, error, error, {}, dict.fromkeys(SEASONS, 0), {}, dict.fromkeys(SEASONS, 0.0), 0, 0, {}, error > 0
    )


def event_page(store: Store, lists: ChainLists, query: str | None, limit: int | None, offset: int) -> Page[EventCounts]:
    calendar, today = Calendar(store.totals("posts")), lists.today()
    common = today.events
    if query and query.strip():
        common = [common[event] for event in today.event_index.closest_first(query)]
    elif limit is None or offset + limit > len(common):
        counts = Counts(load(store, EVENTS, text=True))
        order = np.argsort(-counts.posts[:-1], kind="stable")
        return Page(list(_described(counts, order[offset:][:limit].tolist(), calendar)), len(order))
    keys = np.array([key for key, _ in common[offset:][:limit]], np.uint64)
    counts = Counts(load(store, EVENTS, keys, text=True))
    held = [event for event in counts.find(keys).tolist() if event < len(counts.keys)]
    return Page(list(_described(counts, held, calendar)), len(common))


def _described(counts: Counts, events: Sequence[int], calendar: Calendar) -> Iterator[EventCounts]:
    tally, order = counts.tally, np.argsort(counts.index)
    edges = np.searchsorted(counts.index[order], np.arange(counts.size)).tolist()
    variant = tally.counted("variant")
    months, variants, weights = (column[order].tolist() for column in (counts.month, variant, counts.weight))
    texts = [text.decode() for text in tally.texts(np.arange(len(tally.rows)))]
    named = zip(counts.row_index.tolist(), tally.rows["variant"].tolist(), texts, strict=True)
    spelt = {(event, spelling): text for event, spelling, text in named if text}
    commonest = commonest_spellings(counts)
    for event in events:
        by_month: Counter[int] = Counter()
        spellings: Counter[str] = Counter()
        for row in range(edges[event], edges[event + 1]):
            by_month[months[row]] += weights[row]
            spellings[spelt.get((event, variants[row]), "")] += weights[row]
        error, seasons = int(counts.errors[event].sum()), counts.seasons[event]
        yield EventCounts(
            event=texts[commonest[event]],
            posts=int(counts.posts[event]) + error,
            error=error,
            months={format_month(month): by_month[month] for month in sorted(by_month)},
            seasons=dict(zip(SEASONS, seasons.tolist(), strict=True)),
            rates={format_month(m): round(1000 * by_month[m] / calendar.posts.get(m, 1), 3) for m in sorted(by_month)},
            season_rates=dict(
                zip(SEASONS, (1000 * seasons / np.maximum(calendar.seasons, 1)).round(3).tolist(), strict=True)
            ),
            sources=int(counts.sources[event]),
            years=int(counts.years[event]),
            spellings={text: n for text, n in sorted(spellings.items(), key=lambda s: (-s[1], s[0])) if text and n},
            lower_bounds=bool(counts.lower_bounds[event]),
        )
