"""How fast the HTTP API answers on both corpora, and how soon stream clients hear of a replay's work.

python tools/bench_web.py BLOGS SURVEY
"""

import asyncio
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import aiohttp
import httpx
import numpy as np

import saijiki
from saijiki.models.japanese.typed import reading
from saijiki.models.seasons import CLASSES

SAIJIKI = Path(sys.executable).with_name("saijiki")
CLIENTS, QUERIES_OF_A_KIND, LABELS = 200, 100, 10
PAST_MONTHS = ("2012-03", "2019-08", "2024-12")
LOOK_SECONDS, GRACE_SECONDS = 0.02, 5

# The time at which a count of posts and a count of changes were seen.
Sighting = tuple[float, int, int]
Figures = list[tuple[str, str]]


@contextmanager
def serving(*options: str | Path) -> Iterator[httpx.Client]:
    with subprocess.Popen([SAIJIKI, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)


def watch(almanac: saijiki.Almanac, stop: threading.Event) -> list[Sighting]:
    """When the store's counts moved, as seen without the server."""
    seen: list[Sighting] = []
    while not stop.wait(LOOK_SECONDS):
        counters = almanac.store.counters()
        seen.append((time.monotonic(), counters["posts"], counters.get("changes", 0)))
    return seen


async def listen(session: aiohttp.ClientSession, heard: list[Sighting]) -> None:
    posts, changes, rest = 0, 0, b""
    async with session.get("/api/stream") as reply:
        async for chunk in reply.content.iter_any():
            whole, _, rest = (rest + chunk).rpartition(b"\n\n")
            posts = max([posts, *map(int, re.findall(rb'"posts":(\d+)', whole))])
            changes = max([changes, *map(int, re.findall(rb"id: (\d+)", whole[whole.rfind(b"\nid: ") + 1 :]))])
            heard.append((time.monotonic(), posts, changes))


async def hear_replay(url: str, command: list[str | Path]) -> list[list[Sighting]]:
    clients: list[list[Sighting]] = [[] for _ in range(CLIENTS)]
    unlimited = {"connector": aiohttp.TCPConnector(limit=0), "timeout": aiohttp.ClientTimeout()}
    async with aiohttp.ClientSession(url, **unlimited) as session:  # type: ignore[arg-type]
        tasks = [asyncio.create_task(listen(session, heard)) for heard in clients]
        while not all(clients):
            await asyncio.sleep(LOOK_SECONDS)
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        await asyncio.sleep(GRACE_SECONDS)
        for task in tasks:
            task.cancel()
    return clients


def delays(seen: list[Sighting], heard: list[Sighting], column: int) -> np.ndarray:
    """For each move of a count, the seconds until this client had heard of it; infinite if it never did."""
    store, client = np.array(seen), np.array([*heard, (np.inf, np.inf, np.inf)])
    moves = store[1:][np.diff(store[:, column]) > 0]
    return client[np.searchsorted(client[:, column], moves[:, column]), 0] - moves[:, 0]


def stream_figures(client: httpx.Client, almanac: saijiki.Almanac, replay: list[str | Path]) -> Figures:
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch, almanac, stop)
        try:
            clients = asyncio.run(hear_replay(str(client.base_url), replay))
        finally:
            stop.set()
    figures = []
    for column, what in ((1, "new posts"), (2, "all of a refresh's changes")):
        waits = np.concatenate([delays(watching.result(), heard, column) for heard in clients])
        figure = f"median {np.median(waits):.2f} s, worst {waits.max():.2f} s"
        figures.append((f"{CLIENTS} stream clients hear of {what}, during a replay", figure))
    return figures


def queries(client: httpx.Client) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    """What the pages ask, about the best chains and causes and the commonest events, which are the costly ones."""
    draw = random.Random(0)

    def some(name: str) -> list[dict[str, Any]]:
        found = client.get(f"/api/{name}", params={"limit": 1000}).json()["items"]
        return draw.sample(found, min(len(found), QUERIES_OF_A_KIND))

    chains, events, causes = some("chains"), some("events"), some("causes")
    words = [re.split("[がをにでとはも]", chain["first"])[0] or chain["first"] for chain in chains]
    words[::2] = map(reading, words[::2])
    return {
        "a page of chains": [
            ("chains", {"season": draw.choice(CLASSES[:-1]), "offset": n}) for n in range(len(chains))
        ],
        "rising chains, changes and status": [(name, {}) for name in ("rising", "changes", "status") * 33],
        "a search of chains": [("chains", {"q": word}) for word in words],
        "a search of events": [("events", {"q": word, "limit": 20}) for word in words],
        "an event": [("event", {"text": event["event"]}) for event in events],
        "an event's neighbours": [("neighbours", {"text": event["event"]}) for event in events],
        "a pair": [("pair", {"first": chain["first"], "then": chain["then"]}) for chain in chains],
        "a noun's causes": [("causes", {"noun": found["effect"], "side": "causes", "limit": 10}) for found in causes],
        "a causal pair": [("cause", {"cause": found["cause"], "effect": found["effect"]}) for found in causes],
        "pairs to label": [("questions", {"limit": 10})] * 20,
    }


def seconds(client: httpx.Client, name: str, params: dict[str, Any]) -> float:
    reply = client.get(f"/api/{name}", params=params)
    if reply.is_server_error:
        reply.raise_for_status()
    return reply.elapsed.total_seconds()


def query_figures(client: httpx.Client) -> Figures:
    times = {kind: [seconds(client, *query) for query in asked] for kind, asked in queries(client).items()}
    times = {"all kinds": [taken for kind in times.values() for taken in kind]} | times
    return [
        (f"HTTP query, 95th percentile: {kind}", f"{1000 * np.percentile(t, 95):.0f} ms") for kind, t in times.items()
    ]


def past_figures(client: httpx.Client) -> Figures:
    first, again = ([seconds(client, "chains", {"as_of": month}) for month in PAST_MONTHS] for _ in range(2))
    return [
        ("HTTP `as_of`, slowest of three months", f"{max(first):.1f} s the first time, then {1000 * max(again):.0f} ms")
    ]


def label_figures(client: httpx.Client) -> Figures:
    questions = client.get("/api/questions", params={"limit": LABELS}).json()["items"]
    replies = [client.post("/api/labels", json=question).raise_for_status() for question in questions]
    return [
        (
            "HTTP label, until the lists show it",
            f"median {np.median([r.elapsed.total_seconds() for r in replies]):.2f} s",
        )
    ]


def measure(blogs: Path, survey: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder, saijiki.open(folder) as almanac, serving("--data", folder) as client:
        streamed = stream_figures(client, almanac, [SAIJIKI, "replay", blogs, survey, "--data", folder])
        return query_figures(client) + past_figures(client) + label_figures(client) + streamed


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")
