"""saijiki serve"""

from contextlib import suppress

import click

from saijiki.cli.options import TEXT, Command, StoreOptions, writer_options
from saijiki.cli.output import say

SHORTEST_GOOD_TOKEN = 16

_SERVING = [
    click.option(
        "--host",
        type=TEXT,
        metavar="ADDRESS",
        default="127.0.0.1",
        show_default=True,
        help="Address to listen on. Any but loopback needs a token.",
    ),
    click.option(
        "--port", type=click.IntRange(0, 65535), metavar="N", default=8765, show_default=True, help="0 takes any free."
    ),
    click.option(
        "--token", metavar="SECRET", help="What clients must show. Prefer SAIJIKI_TOKEN, which other users cannot see."
    ),
]


def serving_options(command: Command) -> Command:
    """Adds --host, --port and --token."""
    for option in reversed(_SERVING):
        option(command)
    return command


@click.command()
@serving_options
@click.option("--read-only", is_flag=True, help="Take no posts or labels, and never write to the store.")
@writer_options
def serve(host: str, port: int, token: str | None, read_only: bool, store: StoreOptions) -> None:
    """Serve the dashboard and the HTTP API.

    Replays, feeds and workers may write to the store meanwhile, and open pages follow them.
    """
    from saijiki.web.guard import check_address
    from saijiki.web.server import run

    check_address(host, token)  # Before a store is made.
    if token and len(token) < SHORTEST_GOOD_TOKEN:
        say(f"Warning: a token of fewer than {SHORTEST_GOOD_TOKEN} characters can be guessed.")
    with store.open(create=not read_only) as almanac, suppress(KeyboardInterrupt):
        run(almanac, host, port, token, lambda url: say(f"Serving {url} (Ctrl-C stops it)"), read_only)
