"""saijiki feeds"""

import re
import signal
import sys
import time
from collections.abc import Coroutine
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from saijiki.cli.connecting import kafka_options
from saijiki.cli.options import Parsed, StoreOptions, format_option, writer_options
from saijiki.cli.output import plural, say, show
from saijiki.cli.progress import left_out
from saijiki.cli.reading import reading_options
from saijiki.models.errors import SaijikiError

if TYPE_CHECKING:
    from saijiki.streams.kafka.cluster import Cluster
    from saijiki.streams.readers import ReadOptions

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 24 * 3600}


def _parse_duration(text: str) -> float:
    match = re.fullmatch(
        r"(\d+(?:\.\d+)?) *(?:(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:ours?)?|(d)(?:ays?)?)?", text.lower()
    )
    seconds = float(match[1]) * _SECONDS["".join(match.groups("")[1:])] if match else 0
    if not 0.1 <= seconds <= 7 * _SECONDS["d"]:
        raise SaijikiError(f"{text!r} is not a time from 0.1s to 7d: write it like 30s, 15m or 2h")
    return seconds


def _parse_contact(text: str) -> str:
    if not re.fullmatch(r"[!-'*-~]{1,200}", text):
        raise SaijikiError("give a URL or an e-mail address, in ASCII without spaces or parentheses")
    return text


_DURATION, _CONTACT = Parsed("TIME", _parse_duration), Parsed("URL", _parse_contact)


@click.command()
@click.argument("sources", metavar="URL_OR_OPML...", nargs=-1, required=True)
@click.option("--once", is_flag=True, help="Poll each feed once and exit, with status 1 if any failed.")
@click.option("--interval", type=_DURATION, default="15m", show_default=True, help="Time between polls of a feed.")
@click.option("--timeout", type=_DURATION, default="30s", show_default=True, help="Time allowed for one download.")
@click.option(
    "--per-host",
    metavar="N",
    type=click.IntRange(1, 100),
    default=6,
    show_default=True,
    help="Requests at a time to one host.",
)
@click.option(
    "--contact", type=_CONTACT, help="A URL or e-mail address for the User-Agent, so that sites can reach you."
)
@kafka_options(required=False)
@writer_options
@reading_options
@format_option
def feeds(
    sources: tuple[str, ...],
    once: bool,
    interval: float,
    timeout: float,
    per_host: int,
    contact: str | None,
    cluster: "Cluster | None",
    store: StoreOptions,
    options: "ReadOptions",
    format_: str,
) -> None:
    """Poll feeds into the store, or into Kafka with --kafka.

    Give feeds' URLs, OPML files, or text files with a URL on each line. The store remembers what was delivered, with
    --kafka too, so stopping and starting again is safe. With --format json or csv, the summary also goes to standard
    output.
    """
    from saijiki.agents.poll import Poller
    from saijiki.agents.poll_delivery import into_kafka, into_store
    from saijiki.agents.worker_log import log_to_stderr
    from saijiki.results import Summary
    from saijiki.streams.feeds.fetch import Fetcher
    from saijiki.streams.feeds.subscriptions import Subscriptions

    started = time.monotonic()
    log_to_stderr()
    subscriptions = Subscriptions(sources)
    with into_kafka(cluster) if cluster else nullcontext() as topic, store.open(create=True) as almanac:
        destination = topic or into_store(almanac.store)
        poller = Poller(almanac.store, destination, Fetcher(per_host, timeout, contact), options, interval, once)
        stop = _run_until_signalled(poller.run(subscriptions, None if cluster else almanac.refresh_if_due))
        if not (stop or cluster):
            almanac.refresh()

    totals = poller.totals
    totals.rejected += len(subscriptions.rejected)
    polls = f"{plural(totals.polls, 'poll')} ({totals.unchanged:,} unchanged, {totals.failed:,} failed)"
    posts = plural(totals.posts, "new post")
    outcome = f"Published {posts} to {cluster.topic('posts')}" if cluster else f"Counted {posts}"
    rest = left_out(Summary(duplicates=totals.duplicates, rejected=totals.rejected, skipped=totals.skipped))
    say(f"{outcome} from {polls} in {time.monotonic() - started:.1f} s; {rest}.")
    if format_ != "table":
        show([vars(totals)], format_, list(vars(totals)))
    if once and stop:
        signal.raise_signal(stop)  # Now it can end this command as it ends any other.
    sys.exit(1 if once and (totals.failed or totals.rejected) else 0)


for _option in feeds.params:
    if isinstance(_option, click.Option) and _option.opts[0].endswith("-column"):  # A feed has no columns.
        _option.hidden = True


def _run_until_signalled(work: Coroutine[Any, Any, None]) -> int | None:
    """The signal that cancelled the work, if any. Raising from the handler would break whichever task was running."""
    import asyncio

    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = {number: handler for number in stops if (handler := signal.getsignal(number)) != signal.SIG_IGN}
    caught: list[int] = []
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def cancel(number: int) -> None:
            caught.append(number)
            task.cancel()

        for number in handlers:
            loop.add_signal_handler(number, cancel, number)
        try:
            loop.run_until_complete(task)
        except asyncio.CancelledError:
            return caught[0]
        finally:
            for number, handler in handlers.items():
                loop.remove_signal_handler(number)
                signal.signal(number, handler)
    return None
