"""Rewrite the reference part of docs/cli.md from the commands' own help: uv run python tools/document_cli.py"""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from saijiki.cli import main
from saijiki.cli.connecting import kafka_options
from saijiki.cli.options import Command, store_options, writer_options
from saijiki.cli.reading import reading_options

PAGE = Path(__file__).parent.parent / "docs" / "cli.md"
MARK = "<!-- Everything below is written by tools/document_cli.py. -->\n"


def page() -> str:
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(_reference()) + "\n"


def _reference() -> Iterator[str]:
    root = click.Context(main, info_name="saijiki")
    groups = _shared_groups()
    for name in main.list_commands(root):
        if command := main.get_command(root, name):
            yield from _section(command, groups)
    for title, group in groups.items():
        yield from ("", f"## {title}", *_table(group))


def _shared_groups() -> dict[str, list[str]]:
    """The options that several commands share, which are described once."""

    def rows_of(decorator: Command) -> list[str]:
        return _rows(click.command("group")(decorator(lambda: None)))

    store = rows_of(store_options)
    return {
        "Store options": store,
        "Counting options": [row for row in rows_of(writer_options) if row not in store],
        "Reading options": rows_of(reading_options),
        "Kafka options": rows_of(kafka_options(required=False))[1:],
    }


def _section(command: click.Command, groups: dict[str, list[str]]) -> Iterator[str]:
    usage = " ".join(["saijiki", command.name or "", *command.collect_usage_pieces(click.Context(command))[1:]])
    yield from (
        "",
        f"## {command.name}",
        "",
        f"`{usage}`",
        "",
        inspect.cleandoc(command.help or "").replace("\b\n", ""),
    )
    own, links = _rows(command), []
    for title, group in groups.items():
        if set(group) <= set(own):
            own = [row for row in own if row not in group]
            links.append(f"[{title}](#{title.lower().replace(' ', '-')})")
    yield from _table(own)
    if links:
        yield from ("", f"Also: {', '.join(links)}.")


def _rows(command: click.Command) -> list[str]:
    records = (option.get_help_record(click.Context(command)) for option in command.params)
    return [f"| `{_cell(record[0])}` | {_cell(record[1])} |" for record in records if record]


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def _table(rows: list[str]) -> list[str]:
    return ["", "| Option | Meaning |", "|---|---|", *rows] if rows else []


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
