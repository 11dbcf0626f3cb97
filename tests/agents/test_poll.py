import asyncio
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise

import pytest
from feed_server import FeedServer, Reply, conditional, rss
from rig import wait_for

from saijiki.agents import poll, poll_delivery
from saijiki.agents.poll import Poller
from saijiki.agents.poll_delivery import Destination
from saijiki.models.seasons import parse_month
from saijiki.streams.feeds.fetch import Fetcher
from saijiki.streams.feeds.subscriptions import Subscriptions
from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.post import Post
from saijiki.streams.readers import ReadOptions
from saijiki.streams.store.store import Store


def entry(n, **fields):
    return {
        "guid": f"entry-{n}",
        "link": f"https://blog.example/{n}",
        "pubDate": f"2024-07-{n:02}T09:00:00+09:00",
        "content:encoded": f"本文{n}",
    } | fields


class Rig:
    """A poller that is started afresh for each run, and the posts that it has delivered."""

    def __init__(self, store, server):
        self.store, self.server, self.posts = store, server, []
        self.destination = Destination("list", self.deliver)

    def deliver(self, records):
        self.posts += [record for record in records if isinstance(record, Post)]
        return 0

    @property
    def texts(self):
        return [post.text for post in self.posts]

    def health(self, url):
        return next(row for row in self.store.notes("feeds").all().values() if row["url"] == url)

    def once(self, *urls, **options):
        poller = Poller(self.store, self.destination, Fetcher(6, 30, None), ReadOptions(**options), 900, once=True)
        asyncio.run(poller.run(Subscriptions(urls)))
        return poller.totals

    def until(self, condition, *urls, refresh=None):
        async def run():
            poller = Poller(self.store, self.destination, Fetcher(6, 600, None), ReadOptions(), 0.05, once=False)
            task = asyncio.create_task(poller.run(Subscriptions(urls), refresh))
            await asyncio.to_thread(wait_for, lambda: task.done() or condition(), "the poller", 0.02)
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

        asyncio.run(run())


@pytest.fixture
def rig(store_url, prefix, monkeypatch):
    monkeypatch.setattr(poll, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(poll_delivery, "RETRY_SECONDS", 0.05)
    with closing(Store(store_url, prefix)) as store, FeedServer() as server:
        yield Rig(store, server)


def test_a_restart_delivers_only_what_is_new(rig):
    url = rig.server.put("/", conditional(rss([entry(1)])))
    assert (rig.once(url).posts, rig.once(url).unchanged) == (1, 1)
    assert rig.server.visits[1].headers["If-None-Match"]
    edited = entry(1, link="https://blog.example/renamed") | {"content:encoded": "直した"}
    rig.server.put("/", conditional(rss([entry(2), edited])))
    rig.once(url)
    assert rig.texts == ["本文1", "本文2"]
    assert rig.health(url)["posts"] == 2


@pytest.mark.parametrize(
    "same", [{}, {"guid": ""}, {"guid": "https://blog.example/diary"}, {"guid": "", "pubDate": "2024-07-01"}]
)
def test_entries_that_share_a_link_each_count_once_as_the_feed_moves_on(rig, same):
    for window in ([1], [2, 1], [3, 2, 1], [3, 2], [5, 4, 3], [7, 6]):
        rig.once(rig.server.put("/", Reply(rss(entry(n, link="https://blog.example/diary", **same) for n in window))))
    assert sorted(rig.texts) == [f"本文{n}" for n in range(1, 8)]
    assert len({post.identity() for post in rig.posts}) == 7


def test_an_entry_is_not_done_until_it_is_delivered(rig):
    def refuse(records):
        raise KafkaFailure("the broker is away", passing=True)

    url = rig.server.put("/", conditional(rss([entry(1)])))
    working, rig.destination = rig.destination, replace(rig.destination, deliver=refuse)
    with pytest.raises(KafkaFailure):
        rig.once(url)
    rig.destination = working
    rig.once(url)
    assert rig.texts == ["本文1"]


def test_an_entry_that_cannot_be_delivered_fails_only_its_feed(rig):
    def choke(records):
        if any(record.text == "本文3" for record in records):
            raise ValueError("choked")
        return rig.deliver(records)

    urls = [rig.server.put(f"/{n}", conditional(rss([entry(n)]))) for n in range(1, 21)]
    working, rig.destination = rig.destination, replace(rig.destination, deliver=choke)
    assert (rig.once(*urls).failed, len(rig.posts)) == (1, 19)
    rig.destination = working
    assert rig.once(*urls).posts == 1


def test_a_long_feed_is_delivered_whole(rig, monkeypatch):
    monkeypatch.setattr(poll_delivery, "PARCEL_CHARACTERS", 10)
    rig.once(rig.server.put("/", Reply(rss(map(entry, range(1, 12))))))
    assert rig.texts == [f"本文{n}" for n in range(1, 12)]


def test_a_cut_off_feed_is_fetched_again_in_full(rig):
    body = rss([entry(1), entry(2)])
    url = rig.server.put("/", Reply([body[: body.index("文2".encode())]], headers={"ETag": '"1"'}))
    assert (rig.once(url).failed, rig.texts) == (1, ["本文1"])
    rig.once(rig.server.put("/", lambda headers: Reply(status=304) if headers["If-None-Match"] else Reply(body)))
    assert rig.texts == ["本文1", "本文2"]


def test_another_destination_gets_everything(rig):
    url = rig.server.put("/", conditional(rss([entry(1)])))
    rig.once(url)
    rig.destination = replace(rig.destination, name="another")
    assert rig.once(url).posts == 1


def test_new_options_give_rejected_entries_another_chance(rig):
    url = rig.server.put("/", conditional(rss([entry(1), entry(2, pubDate="06/07/2024")])))
    assert (rig.once(url).rejected, rig.once(url).rejected, rig.health(url)["rejected"]) == (1, 0, 1)
    rig.once(url, date_order="mdy")
    assert rig.texts == ["本文1", "本文2"]


def test_months_can_be_left_out(rig):
    url = rig.server.put("/", Reply(rss([entry(1), entry(2, pubDate="2024-08-01")])))
    assert rig.once(url, first_month=parse_month("2024-08")).skipped == {"out-of-range": 1}
    assert rig.texts == ["本文2"]


def test_health_tells_of_success_errors_and_summaries(rig):
    summary = {"link": "https://blog.example/9", "pubDate": "2024-07-01", "description": "今日は暑くて…"}
    whole, short = rig.server.put("/whole", Reply(rss([entry(1)]))), rig.server.put("/short", Reply(rss([summary])))
    page = rig.server.put("/page", Reply(b"<!doctype html><html></html>"))
    assert rig.once(whole, short, page).failed == 1
    assert [rig.health(url)["summaries_only"] for url in (whole, short, page)] == [False, True, None]
    assert "web page" in rig.health(page)["last_error"]
    assert rig.health(page)["last_success"] is None
    rig.once(rig.server.put("/page", Reply(rss([]))), rig.server.put("/whole", Reply(status=500)))
    assert rig.health(page)["failures"] == 0
    assert rig.health(whole)["last_success"]
    assert rig.health(whole)["last_error"] == "HTTP 500 Internal Server Error"


def test_a_feed_can_neither_read_a_file_nor_expand_entities(rig, tmp_path):
    (tmp_path / "private").write_text("confidential")
    doctype = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY b "expanded">]><rss'
    body = rss([entry(1)]).replace(b"<rss", doctype.encode()).replace("本文".encode(), b"&a;&b;")
    rig.once(rig.server.put("/", Reply(body)))
    [text] = rig.texts
    assert "confidential" not in text
    assert "expanded" not in text


def test_a_move_is_remembered_until_it_fails(rig):
    rig.server.put("/new", Reply(rss([entry(1)])))
    url = rig.server.put("/old", Reply(status=301, headers={"Location": "/new"}))
    rig.once(url)
    rig.once(url)
    del rig.server.pages["/new"]
    rig.once(url)
    rig.once(url)
    assert [visit.path for visit in rig.server.visits] == ["/old", "/new", "/new", "/new", "/old", "/new"]


def test_retry_after_outlasts_a_restart(rig):
    url = rig.server.put("/", Reply(status=429, headers={"Retry-After": "3600"}))
    assert (rig.once(url).failed, rig.once(url).failed) == (1, 1)
    good = rig.server.put("/good", Reply(rss([])))
    rig.until(lambda: len(rig.server.visits_to("/good")) >= 3, url, good)
    assert len(rig.server.visits_to("/")) == 1


def test_a_single_round_sits_out_a_short_retry_after(rig):
    replies = [Reply(rss([entry(1)])), Reply(status=503, headers={"Retry-After": "1"})]
    totals = rig.once(rig.server.put("/", lambda headers: replies.pop()))
    assert (totals.polls, totals.failed, totals.posts) == (1, 0, 1)
    assert rig.server.visits[1].time - rig.server.visits[0].time >= 1


def test_a_hung_feed_and_a_broken_one_hold_up_no_other(rig):
    entries = []

    def growing(headers):
        entries.insert(0, entry(len(entries) % 28 + 1))
        return Reply(rss(entries))

    pages = {"/hung": Reply(delay=600), "/broken": Reply(status=500), "/good": growing}
    urls = [rig.server.put(path, page) for path, page in pages.items()]
    rig.until(lambda: len(rig.posts) >= 5 and len(rig.server.visits_to("/broken")) >= 4, *urls)
    assert rig.texts[:5] == [f"本文{n}" for n in range(1, 6)]
    gaps = [later.time - earlier.time for earlier, later in pairwise(rig.server.visits_to("/broken"))]
    assert all(gap >= 0.05 * 2**failures for failures, gap in enumerate(gaps, 1))


def test_an_outage_is_ridden_out_and_the_chains_are_refreshed(rig):
    outages, refreshes = [KafkaFailure("the broker is away", passing=True)] * 3, []

    def flaky(records):
        if outages:
            raise outages.pop()
        return rig.deliver(records)

    rig.destination = replace(rig.destination, deliver=flaky)
    url = rig.server.put("/", conditional(rss([entry(1)])))
    rig.until(lambda: len(rig.server.visits) >= 3 and refreshes, url, refresh=lambda: refreshes.append(1))
    assert rig.texts == ["本文1"]


def test_an_edited_list_takes_effect_without_a_restart(rig, tmp_path):
    first, second = (rig.server.put(path, Reply(rss([]))) for path in ("/first", "/the-second"))
    (path := tmp_path / "list").write_text(first)

    def moved_on():
        if rig.server.visits and path.read_text() == first:
            path.write_text(second)
        return [visit.path for visit in rig.server.visits[-5:]] == ["/the-second"] * 5

    rig.until(moved_on, str(path))
    assert rig.server.visits[-1].path == "/the-second"
