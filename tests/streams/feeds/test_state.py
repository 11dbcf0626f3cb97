import time
from contextlib import closing

from yarl import URL

from saijiki.streams.feeds.state import FORGET_AFTER, MAX_BACKOFF, Bookmark, FeedNotes, clock_time, pause
from saijiki.streams.store.store import Store


def test_the_pause_doubles_with_each_failure_up_to_a_limit():
    for failures, seconds in [(0, 900), (1, 1800), (2, 3600), (5, MAX_BACKOFF), (10**6, MAX_BACKOFF)]:
        assert seconds <= pause(900, failures) <= 1.1 * seconds
    assert pause(10 * MAX_BACKOFF, 3) >= 10 * MAX_BACKOFF


def test_only_feeds_that_nobody_polls_are_forgotten(store_url, prefix):
    ours, theirs, dropped = (URL(f"https://blog.example/?token={n}") for n in range(3))
    with closing(Store(store_url, prefix)) as store:
        notes = FeedNotes(store)
        for url, overdue in [(ours, 2 * FORGET_AFTER), (theirs, 60), (dropped, 2 * FORGET_AFTER)]:
            health, _ = notes.load(url)
            health.next_poll = clock_time(time.time() - overdue)
            notes.save(url, health, Bookmark("store"))
        notes.forget_abandoned([ours])
        assert [notes.load(url)[1].destination for url in (ours, theirs, dropped)] == ["store", "store", ""]
        assert len(store.notes("feeds").all()) == 2
