"""Time `saijiki feeds --once`, under default settings, on 1,000 feeds served from loopback.

    python tools/bench_feeds.py BLOGS

Each feed holds ten of the corpus's posts, and each answer comes after 50 ms. The time is the whole command's, from
starting the store to refreshing the chains.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from email.utils import format_datetime
from itertools import cycle, islice
from pathlib import Path

from feed_server import FeedServer, conditional, rss
from rig import SAIJIKI

from saijiki.streams.post import Post
from saijiki.streams.readers import read

FEEDS, ENTRIES, LATENCY = 1000, 10, 0.05
_NOT_TEXT = re.compile("[\x00-\x1f<&]")


def measure(blogs: Path, survey: Path | None = None) -> list[tuple[str, str]]:
    posts = [record for record in read([blogs]) if isinstance(record, Post)]
    sample = list(islice(cycle(posts[:: max(1, len(posts) // (FEEDS * ENTRIES))]), FEEDS * ENTRIES))
    bodies = [_feed(number, sample[number::FEEDS]) for number in range(FEEDS)]
    figures = [(f"Size of {FEEDS:,} feeds of {ENTRIES} posts", f"{sum(map(len, bodies)) / 1e6:.0f} MB")]
    for hosts, where in ((50, "50 hosts"), (1, "one host")):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            servers = [stack.enter_context(FeedServer()) for _ in range(hosts)]
            urls = [servers[n % hosts].put(f"/{n}", conditional(body, LATENCY)) for n, body in enumerate(bodies)]
            outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
            (folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
            for state, unchanged in (("every post new", 0), ("unchanged", FEEDS)):
                figures.append((f"Poll {FEEDS:,} feeds on {where}, {state}", _poll(folder, unchanged)))
    return figures


def _feed(number: int, posts: Sequence[Post]) -> bytes:
    blog = f"https://blog{number}.example/"
    entries = (
        {
            "link": f"{blog}{position}",
            "pubDate": format_datetime(post.timestamp),
            "content:encoded": "".join(f"<p>{_NOT_TEXT.sub(' ', line)}</p>" for line in post.text.split("\n")),
        }
        for position, post in enumerate(posts)
    )
    return rss(entries, blog)


def _poll(folder: Path, unchanged: int) -> str:
    command = [*SAIJIKI, "feeds", "feeds.opml", "--once", "--data", "store", "--format", "json"]
    started, before = time.monotonic(), sum(os.times()[2:4])
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    seconds, cpu = time.monotonic() - started, sum(os.times()[2:4]) - before
    if result.returncode or (totals := json.loads(result.stdout))["unchanged"] != unchanged:
        raise RuntimeError(result.stderr[-2000:])
    return f"{seconds:.1f} s ({totals['posts']:,} posts, {cpu:.1f} s of CPU)"


if __name__ == "__main__":
    for what, figure in measure(Path(sys.argv[1])):
        print(f"{what}: {figure}")
