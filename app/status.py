"""What a store holds."""

from saijiki.agents import labels, learn
from saijiki.chain_lists import ChainLists
from saijiki.models.calendar import Calendar
from saijiki.models.seasons import format_month
from saijiki.results import Status
from saijiki.streams.kafka import lag
from saijiki.streams.store import published
from saijiki.streams.store.store import Store


def status_of(store: Store, lists: ChainLists) -> Status:
    counters, calendar, log = store.counters(), Calendar(store.totals("posts")), labels.read(store)
    months = {format_month(month): posts for month, posts in calendar.posts.items()}
    return Status(
        posts=counters["posts"],
        sentences=counters["sentences"],
        duplicates=counters["duplicates"],
        rejected=counters["rejected"],
        first_month=min(months, default=None),
        last_month=max(months, default=None),
        current_month=None if calendar.now is None else format_month(calendar.now),
        memory_bytes=counters["bytes"] + published.size(store),
        memory_budget=store.settings.memory,
        exact=not counters["evictions"],
        examples=store.settings.examples,
        half_life=store.half_life(),
        format=store.settings.format,
        chains=len(lists.today().listed.entries),
        labels=sum(len(labels.standing(log, kind)) for kind in {entry["kind"] for entry in log}),
        posts_since_refresh=counters["posts"] - max(learn.state(store)["posts"], 0),
        months=months,
        rejections=store.rejections(),
        feeds=list(store.notes("feeds").all().values()),
        partitions=lag.recorded(store),
        note=lists.note(),
    )
