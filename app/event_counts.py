"""Events with their counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from saijiki.agents.chains import event_key
from saijiki.chain_lists import ChainLists
from saijiki.models.calendar import Calendar
from saijiki.models.chains.evidence import commonest_spellings
from saijiki.models.chains.tables import EVENTS
from saijiki.models.counts import Counts
from saijiki.models.seasons import SEASONS, format_month
from saijiki.models.sorting import first_of_each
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
    rows, names = counts.tally.rows, {month: format_month(month) for month in np.unique(counts.month).tolist()}
    months, variants = _sums(counts, counts.month), _sums(counts, counts.tally.counted("variant"))
    named = np.flatnonzero(rows["length"])
    named = named[first_of_each(counts.row_index[named] << 32 | rows["variant"][named])]
    spellings = zip(counts.row_index[named].tolist(), rows["variant"][named].tolist(), strict=True)
    spelt = dict(zip(spellings, map(bytes.decode, counts.tally.texts(named)), strict=True))
    commonest = counts.tally.texts(commonest_spellings(counts)[list(events)])
    for event, text in zip(events, commonest, strict=True):
        by_month, written = months(event), Counter[str]()
        for variant, posts in variants(event).items():
            written[spelt.get((event, variant), "")] += posts
        error, seasons = int(counts.errors[event].sum()), counts.seasons[event]
        yield EventCounts(
            event=text.decode(),
            posts=int(counts.posts[event]) + error,
            error=error,
            months={names[month]: posts for month, posts in by_month.items()},
            seasons=dict(zip(SEASONS, seasons.tolist(), strict=True)),
            rates={names[m]: round(1000 * posts / calendar.posts.get(m, 1), 3) for m, posts in by_month.items()},
            season_rates=dict(
                zip(SEASONS, (1000 * seasons / np.maximum(calendar.seasons, 1)).round(3).tolist(), strict=True)
            ),
            sources=int(counts.sources[event]),
            years=int(counts.years[event]),
            spellings={form: n for form, n in sorted(written.items(), key=lambda s: (-s[1], s[0])) if form and n},
            lower_bounds=bool(counts.lower_bounds[event]),
        )


def _sums(counts: Counts, values: np.ndarray) -> Callable[[int], dict[int, int]]:
    """A look-up of an event's posts for each value, in the values' order."""
    cells, cell = np.unique(counts.index << 32 | values, return_inverse=True)
    posts, edges = np.bincount(cell, counts.weight).astype(int), np.searchsorted(cells >> 32, np.arange(counts.size))

    def of(event: int) -> dict[int, int]:
        mine = slice(edges[event], edges[event + 1])
        return dict(zip((cells[mine] & 0xFFFFFFFF).tolist(), posts[mine].tolist(), strict=True))

    return of
