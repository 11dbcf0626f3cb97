"""saijiki serve"""

from contextlib import suppress
from dataclasses import replace

import click

from saijiki.cli.options import TEXT, Command, StoreOptions, typed, writer_options
from saijiki.cli.output import say
from saijiki.models.errors import SaijikiError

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


def check_serving(host: str, port: int, token: str | None) -> None:
    """Refuse now what the server would refuse only after a store had been made or loaded."""
    from saijiki.web.guard import check_address
    from saijiki.web.server import listen

    try:
        check_address(host, token)
    except SaijikiError as error:
        raise click.UsageError(str(error)) from None
    listen(host, port).close()
    if token and len(token) < SHORTEST_GOOD_TOKEN:
        say(f"Warning: a token of fewer than {SHORTEST_GOOD_TOKEN} characters can be guessed.")


@click.command()
@serving_options
@click.option("--read-only", is_flag=True, help="Take no posts or labels, and never write to the store.")
@writer_options
def serve(host: str, port: int, token: str | None, read_only: bool, store: StoreOptions) -> None:
    """Serve the dashboard and the HTTP API.

    Replays, feeds and workers may write to the store meanwhile, and open pages follow them.
    """
    from saijiki.web.server import run

    if read_only:
        if typed("half_life"):
            raise click.UsageError("--half-life changes the store, which --read-only forbids")
        store = replace(store, half_life=None)  # SAIJIKI_HALF_LIFE is meant for the commands that write.
    check_serving(host, port, token)
    with store.open(create=not read_only) as almanac, suppress(KeyboardInterrupt):
        run(almanac, host, port, token, lambda url: say(f"Serving {url} (Ctrl-C stops it)"), read_only)
