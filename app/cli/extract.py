"""saijiki extract"""

import sys
from typing import TYPE_CHECKING

import click

from saijiki.cli.output import show

if TYPE_CHECKING:
    pass

_COLUMNS = ("line", "text", "noun", "particle", "verb", "negated", "links")


@click.command()
@click.argument("file", default="-")
@click.option("--all", "all_", is_flag=True, help="Keep the events with stop words, such as ことをする.")
@click.option("--format", "format_", type=click.Choice(["table", "json", "csv"]), default="json")
def extract(file: str, all_: bool, format_: str) -> None:
    """Print the events and links of each line of JSONL."""
    import gzip

    from saijiki.analysis import extract_many
    from saijiki.streams.post import parse_json

    with sys.stdin.buffer if file == "-" else gzip.open(file) if file.endswith(".gz") else open(file, "rb") as lines:
        texts = (parse_json(line)["text"] for line in lines if line.strip())
        show(({"events": a.events, "links": a.links} for a in extract_many(texts, all_)), "json", ())
