"""saijiki demo"""

import threading
from collections import Counter
from contextlib import ExitStack, suppress
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import click

from saijiki.cli.chains import show_chains
from saijiki.cli.options import format_option
from saijiki.cli.output import plural, say, show
from saijiki.cli.progress import Progress
from saijiki.cli.serve import check_serving, serving_options
from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import CLASSES, format_month, month_of, parse_month
from saijiki.results import as_json

if TYPE_CHECKING:
    from saijiki.almanac import Almanac
    from saijiki.streams.post import Post

LIVE_FROM = parse_month("2024-07")
_SHOWN_PER_CLASS = 4


@click.command()
@click.option("--no-serve", is_flag=True, help="Count the whole sample, print its chains and stop.")
@click.option("--keep", metavar="DIR", help="Keep the store in this new folder, to try other commands with --data DIR.")
@serving_options
@click.option(
    "--pace",
    metavar="SECONDS",
    type=click.FloatRange(0, 3600),
    default=15,
    show_default=True,
    help="How long each of the last six months takes to arrive.",
)
@format_option
def demo(no_serve: bool, keep: str | None, host: str, port: int, token: str | None, pace: float, format_: str) -> None:
    """Print the chains of a bundled sample, and serve the dashboard.

    The sample is a synthetic, model-written diary. It goes into a temporary store, and never into yours. While the
    dashboard runs, the sample's last six months are still arriving. If the default port is in use, it takes another.
    """
    import saijiki

    if not no_serve:
        port = _usable_port(host, port, token)
    say("The sample is synthetic: a model-written diary of eight fictional writers, with chains planted in it.")
    posts = _sample()
    late = [] if no_serve else [post for post in posts if month_of(post.timestamp) >= LIVE_FROM]
    with ExitStack() as stack:
        almanac = stack.enter_context(saijiki.open(_folder(keep, stack)))
        _count(almanac, posts[: len(posts) - len(late)])
        _show_best(almanac, format_)
        if no_serve:
            say(f"Next: saijiki chains --data {keep}" if keep else "Next, with your own posts: saijiki replay PATH")
        else:
            _serve(almanac, host, port, token, late, pace)


def _usable_port(host: str, port: int, token: str | None) -> int:
    """The default port may be taken by the user's own dashboard, and any other does as well."""
    try:
        check_serving(host, port, token)
    except SaijikiError:
        if click.get_current_context().get_parameter_source("port") != click.core.ParameterSource.DEFAULT:
            raise
        check_serving(host, port := 0, token)
    return port


def _sample() -> list["Post"]:
    from saijiki.streams.post import Post
    from saijiki.streams.readers import read

    records = read([str(files("saijiki") / "data" / "sample.jsonl")])
    return sorted((post for post in records if isinstance(post, Post)), key=lambda post: post.timestamp)


def _folder(keep: str | None, stack: ExitStack) -> Path:
    from saijiki.streams.store.server import holds_store, temporary_folder

    if not keep:
        return stack.enter_context(temporary_folder())
    folder = Path(keep).expanduser()
    if holds_store(folder):
        raise SaijikiError(f"{folder} holds a store already: give --keep a new folder")
    return folder


def _count(almanac: "Almanac", posts: list["Post"]) -> None:
    with Progress("Counting (the first run also compiles the parser)") as progress:
        summary = almanac.add(posts)
        progress.begin("Finding chains")
        almanac.refresh()
    say(f"Counted {plural(summary.posts, 'post')} ({plural(summary.sentences, 'sentence')}).")


def _show_best(almanac: "Almanac", format_: str) -> None:
    pages = [almanac.chains(season=class_, limit=_SHOWN_PER_CLASS) for class_ in CLASSES[:-1]]
    say(f"The best of each season, out of {plural(sum(page.total for page in pages), 'chain')}:")
    show_chains([chain for page in pages for chain in page.items], format_)
    if format_ == "table" and (causes := almanac.causes(limit=_SHOWN_PER_CLASS)).items:
        say("")
        say(f"The best of {plural(causes.total, 'cause')}:")
        show(map(as_json, causes.items), format_, ("cause", "effect", "score", "posts", "sources"))


def _serve(almanac: "Almanac", host: str, port: int, token: str | None, late: list["Post"], pace: float) -> None:
    from saijiki.web.server import run

    stop = threading.Event()
    arrivals = threading.Thread(target=_arrive, args=(almanac, late, pace, stop))

    def ready(url: str) -> None:
        say(f"Dashboard: {url}  The posts from {format_month(LIVE_FROM)} on are arriving now. Ctrl-C stops it.")
        arrivals.start()

    try:
        with suppress(KeyboardInterrupt):
            run(almanac, host, port, token, ready)
    finally:
        stop.set()
        if arrivals.is_alive():
            arrivals.join()


def _arrive(almanac: "Almanac", posts: list["Post"], pace: float, stop: threading.Event) -> None:
    in_month = Counter(month_of(post.timestamp) for post in posts)
    try:
        for post in posts:
            if stop.wait(pace / in_month[month_of(post.timestamp)]):
                return
            almanac.add([post])
        almanac.refresh()
    except SaijikiError as error:
        say(f"Error: {error}")
    else:
        say("The whole sample has arrived. The dashboard stays up.")
