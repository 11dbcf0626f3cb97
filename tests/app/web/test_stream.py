import asyncio
import json
from contextlib import contextmanager
from itertools import islice

import pytest

from saijiki.results import as_json
from saijiki.web import stream

PAIR = ("窓を閉める", "冷房をつける")


@contextmanager
def listening(client, last_id=None):
    """The stream's events, each as a dict of its fields."""

    def events(lines):
        fields = {}
        for line in lines:
            name, _, value = line.partition(": ")
            if line:
                fields[name] = json.loads(value) if name == "data" else value
            elif "event" in fields:
                yield fields
                fields = {}

    with client.stream("GET", "/api/stream", headers={"Last-Event-ID": last_id} if last_id else {}) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        yield events(reply.iter_lines())


def changes_of(events):
    return (event for event in events if event["event"] == "change")


def test_a_client_hears_of_a_post(blank):
    with listening(blank) as events:
        assert next(events)["data"]["posts"] == 0
        blank.almanac.add([{"timestamp": "2024-08-01", "text": "窓を閉めた。"}])
        assert next(event["data"] for event in events if event["data"].get("posts"))["posts"] == 1


def test_a_client_hears_of_a_change_and_resumes_after_it(diary, serve):
    own_site = serve(diary, read_only=True)  # It runs no refresh, which could change other chains at any moment.
    with listening(own_site) as events:
        next(events)
        own_site.almanac.label(*PAIR, "winter")
        heard = next(changes_of(events))
    assert (heard["data"]["before"], heard["data"]["after"]) == ("summer", "winter")
    own_site.almanac.label(*PAIR, "none")
    with listening(own_site, heard["id"]) as events:
        missed = next(changes_of(events))["data"]
    assert (missed["then"], missed["change"], missed["before"]) == (PAIR[1], "faded", "winter")


def test_resuming_gives_every_later_change_in_order(site, monkeypatch):
    monkeypatch.setattr(stream, "CHANGES_A_READ", 7)
    (position, _), *later = site.almanac.changes()
    with listening(site, position) as events:
        heard = [(event["id"], event["data"]) for event in islice(events, len(later))]
        assert next(events)["event"] == "status"
    assert heard == [(place, as_json(change)) for place, change in later]


@pytest.mark.parametrize("last_id", ["1-0", "999999-0", "yesterday"])
def test_a_client_that_cannot_resume_is_told_to_reload(site, monkeypatch, last_id):
    monkeypatch.setattr(stream, "MOST_BEHIND", 10)
    with listening(site, last_id) as events:
        told = next(events)
    assert (told["event"], told["id"]) == ("reload", site.almanac.changes()[-1][0])


@pytest.mark.parametrize("last_id", ["0-0", "2-0"])
def test_a_client_whose_changes_were_trimmed_is_told_to_reload(own_site, last_id):
    store = own_site.almanac.store
    store.redis.xtrim(store.key("changes"), 5, approximate=False)
    with listening(own_site, last_id) as events:
        assert next(events)["event"] == "reload"


def test_a_client_that_stops_reading_holds_up_nobody_and_misses_nothing(diary):
    async def next_change(client):
        return await anext(chunk async for chunk in client if b"event: change" in chunk)

    async def play():
        broadcast = stream.Broadcast(diary)
        async with broadcast.running(), asyncio.timeout(90):
            stalled, quick = (broadcast.follow(f"{broadcast.newest}-0") for _ in range(2))
            await anext(stalled)
            heard = b""
            for class_ in ("winter", "spring", "autumn"):
                diary.label(*PAIR, class_)
                heard += await next_change(quick)
            return heard, await next_change(stalled)

    heard, late = asyncio.run(play())
    assert heard == late and heard.count(b"event: change") == 3


def test_clients_past_the_limit_are_refused(blank, monkeypatch):
    monkeypatch.setattr(stream, "MOST_CLIENTS", 1)
    with listening(blank) as events:
        next(events)
        assert blank.get("/api/stream").status_code == 503


def test_stopping_the_server_ends_its_streams(blank):
    with listening(blank) as events:
        next(events)
        blank.stop()
        assert {event["event"] for event in events} <= {"status"}
