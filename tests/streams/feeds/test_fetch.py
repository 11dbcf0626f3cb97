import asyncio
import gzip
import itertools
import socket
import time
import tracemalloc
import zlib
from base64 import b64encode

import pytest
from feed_server import FeedServer, Reply, conditional
from rig import wait_for
from yarl import URL

from saijiki.streams.feeds import fetch
from saijiki.streams.feeds.fetch import MAX_BYTES, MAX_RETRY_AFTER, FeedFailure, Fetcher, Request, retry_after


@pytest.fixture
def server():
    with FeedServer() as server:
        yield server


@pytest.fixture
def outside():
    """A loopback server that `get` takes for a public one."""
    try:
        server = FeedServer("127.0.0.2")
    except OSError:
        pytest.skip("127.0.0.2 is not configured")
    with server:
        yield server


async def answer_of(fetcher, request):
    async with fetcher.fetch(request) as answer:
        return answer


def get(url, timeout=30, contact=None, **request):
    async def run():
        async with Fetcher(6, timeout, contact, public=lambda ip: ip == "127.0.0.2") as fetcher:
            return await answer_of(fetcher, Request(URL(url), **request))

    return asyncio.run(run())


def redirect(to, status=302):
    return Reply(status=status, headers={"Location": to})


def test_says_who_it_is_and_accepts_compression(server):
    assert get(server.put("/", conditional(b"feed")), contact="me@blog.example").body == b"feed"
    headers = server.visits[0].headers
    assert headers["User-Agent"].startswith("saijiki/")
    assert "me@blog.example" in headers["User-Agent"]
    assert "gzip" in headers["Accept-Encoding"]


@pytest.mark.parametrize("packed", [zlib.compress(b"feed"), zlib.compress(b"feed", wbits=-15)])
def test_reads_both_kinds_of_deflate(server, packed):
    assert get(server.put("/", Reply(packed, headers={"Content-Encoding": "deflate"}))).body == b"feed"


def test_sends_validators_back_and_keeps_them_after_a_304(server):
    date = "Mon, 01 Jul 2024 00:00:00 GMT"
    first = get(server.put("/", Reply(b"feed", headers={"ETag": 'W/"1"', "Last-Modified": date})))
    second = get(server.put("/", Reply(status=304)), etag=first.etag, modified=first.modified)
    assert (second.body, second.etag, second.modified) == (None, 'W/"1"', date)
    assert [server.visits[1].headers[name] for name in ("If-None-Match", "If-Modified-Since")] == ['W/"1"', date]


def test_drops_a_validator_that_cannot_be_sent_back(server):
    assert get(server.put("/", Reply(b"feed", headers={"ETag": "\xff\xfe"}))).etag is None


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "HTTP 404 Not Found"),
        (Reply(status=304), "HTTP 304"),
        (Reply(b"half", status=206), "HTTP 206"),
        (Reply(status=302), "without a Location"),
        (redirect("/"), "more than 10 redirects"),
        (redirect("file:///feed.xml"), "must start with http"),
        (redirect("http://[oops/"), "not valid"),
        (Reply(b"half", headers={"Content-Length": "100"}), "cut off"),
        (Reply(b"plain", headers={"Content-Encoding": "gzip"}), "compression is broken"),
        (Reply(headers={"Content-Length": str(MAX_BYTES + 1)}), "limit of 32 MB"),
        (Reply(itertools.repeat(b" " * 65536)), "limit of 32 MB"),
    ],
)
def test_names_the_cause_of_a_failure(server, reply, cause):
    with pytest.raises(FeedFailure, match=cause):
        get(server.put("/", reply))


def test_names_a_closed_port_and_a_failed_handshake(server):
    with socket.socket() as deaf, pytest.raises(FeedFailure, match="Connection refused"):
        deaf.bind(("127.0.0.1", 0))  # It holds the port, and does not listen.
        get(f"http://127.0.0.1:{deaf.getsockname()[1]}/")
    with pytest.raises(FeedFailure, match="TLS failed"):
        get(server.url.replace("http", "https"))


def test_stops_inflating_at_the_limit(server, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_BYTES", 1 << 20)
    url = server.put("/", Reply(gzip.compress(bytes(64 << 20)), headers={"Content-Encoding": "gzip"}))
    tracemalloc.start()
    try:
        with pytest.raises(FeedFailure, match="limit"):
            get(url)
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


def test_a_dripping_answer_times_out(server):
    with pytest.raises(FeedFailure, match="timed out"):
        get(server.put("/", Reply(time.sleep(0.02) or b" " for _ in itertools.count())), timeout=0.3)


@pytest.mark.parametrize(("statuses", "moved"), [((301, 308), "/c"), ((301, 302), "/b"), ((307, 301), None)])
def test_only_permanent_redirects_are_remembered(server, statuses, moved):
    server.put("/b", redirect("c", statuses[1]))
    server.put("/c", Reply(b"feed"))
    answer = get(server.put("/a", redirect("/b", statuses[0])))
    assert (answer.body, answer.url, answer.moved_to) == (b"feed", server.url + "/c", moved and server.url + moved)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_public_address_cannot_redirect_to_a_private_one(server, outside, host):
    private = server.put("/", Reply(b"private")).replace("127.0.0.1", host)
    with pytest.raises(FeedFailure, match="from a public address to a private one"):
        get(outside.put("/", redirect(private)))
    assert server.connections == 0


def test_a_private_feed_may_go_out_but_not_come_back(server, outside):
    assert get(server.put("/out", redirect(outside.put("/feed", Reply(b"feed"))))).body == b"feed"
    back = outside.put("/back", redirect(server.put("/private", Reply(b"private"))))
    with pytest.raises(FeedFailure, match="private"):
        get(server.put("/out", redirect(back)))
    assert not server.visits_to("/private")


def test_a_remembered_move_stays_under_guard(server, outside):
    url = outside.put("/", redirect(outside.put("/new", Reply(b"feed")), 301))
    assert get(url).moved_publicly
    with pytest.raises(FeedFailure, match="private"):
        get(url, moved_to=server.put("/", Reply(b"private")), moved_publicly=True)
    assert server.connections == 0


def test_credentials_and_cookies_stay_home(server):
    with FeedServer() as other:
        server.put("/b", redirect(other.put("/", Reply(b"feed")), 301))
        first = server.put("/a", Reply(status=301, headers={"Location": "/b", "Set-Cookie": "a=b"}))
        answer = get(first.replace("//", "//me:p%40ss@"))
    assert [visit.headers["Authorization"] for visit in server.visits] == [
        f"Basic {b64encode(b'me:p@ss').decode()}"
    ] * 2
    assert (other.visits[0].headers["Authorization"], server.visits[1].headers["Cookie"]) == (None, None)
    assert "me:" not in repr(answer)


def test_a_host_gets_only_so_many_requests_at_once(server):
    urls = [server.put(f"/{n}", Reply(b"feed", delay=60)) for n in range(12)]

    async def run():
        async with Fetcher(3, 30, None) as fetcher:
            answers = asyncio.gather(*(answer_of(fetcher, Request(URL(url))) for url in urls))
            await asyncio.to_thread(wait_for, lambda: server.busy >= 3, "three requests")
            with FeedServer() as other:
                assert (await answer_of(fetcher, Request(URL(other.put("/", Reply(b"other")))))).body == b"other"
            server.release.set()
            return await answers

    assert len(asyncio.run(run())) == 12
    assert server.busiest == 3


def test_troubled_feeds_leave_room_for_their_neighbours(server):
    hung = [Request(URL(server.put(f"/{n}", Reply(delay=60))), troubled=True) for n in range(20)]

    async def run():
        async with Fetcher(6, 30, None) as fetcher:
            answers = asyncio.gather(*(answer_of(fetcher, request) for request in hung))
            await asyncio.to_thread(wait_for, lambda: server.busy, "a request")
            await answer_of(fetcher, Request(URL(server.put("/good", Reply(b"feed")))))
            assert len(server.visits) <= 4
            server.release.set()
            await answers

    asyncio.run(run())


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120 ", 120),
        ("Mon, 01 Jul 2024 00:10:00 GMT", 600),
        ("Monday, 01-Jul-24 00:10:00 GMT", 600),
        ("Mon Jul  1 00:10:00 2024", 600),
        ("Sun, 30 Jun 2024 00:00:00 GMT", 0),
        ("9" * 400, MAX_RETRY_AFTER),
        ("-5", 0),
        ("²", 0),
        ("soon", 0),
        (None, 0),
    ],
)
def test_retry_after(header, seconds):
    assert retry_after(header, "Mon, 01 Jul 2024 00:00:00 GMT") == seconds
