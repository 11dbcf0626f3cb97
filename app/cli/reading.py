"""The options of every command that reads archives."""

import functools
from collections.abc import Callable
from typing import Any

import click

_FIELDS = {"timestamp": "date", "text": "text", "id": "id", "source": "source", "url": "url", "title": "title"}
_OPTIONS = [
    click.option(
        "--from", "first_month", metavar="YYYY-MM", envvar="SAIJIKI_FROM", help="Skip posts before this month."
    ),
    click.option("--to", "last_month", metavar="YYYY-MM", envvar="SAIJIKI_TO", help="Skip posts after this month."),
    click.option(
        "--timezone",
        metavar="ZONE",
        default="JST",
        envvar="SAIJIKI_TIMEZONE",
        help="Zone of dates that name none, such as UTC or Europe/Paris.  [default: Japan time]",
    ),
    click.option(
        "--date-order",
        type=click.Choice(["ymd", "mdy", "dmy"], case_sensitive=False),
        envvar="SAIJIKI_DATE_ORDER",
        help="How to read dates such as 06/07/2024, which are otherwise rejected.",
    ),
    click.option(
        "--encoding", metavar="NAME", envvar="SAIJIKI_ENCODING", help="Text encoding, such as cp932 or euc-jp."
    ),
    click.option("--source", metavar="NAME", envvar="SAIJIKI_SOURCE", help="The blog or author of every post."),
    *(
        click.option(
            f"--{word}-column",
            metavar="NAME",
            envvar=f"SAIJIKI_{word.upper()}_COLUMN",
            help=f"Column or JSON field that holds the {word}.",
        )
        for word in _FIELDS.values()
    ),
]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the readers' options to a command, which receives them as one `options: ReadOptions`."""

    @functools.wraps(command)
    def with_options(*args: Any, **given: Any) -> Any:
        from saijiki.models.seasons import parse_month
        from saijiki.streams.dates import parse_zone
        from saijiki.streams.readers import ReadOptions
        from saijiki.streams.readers.archive import codec

        first = _parsed("--from", parse_month, given.pop("first_month"))
        last = _parsed("--to", parse_month, given.pop("last_month"))
        if first and last and first > last:
            raise click.UsageError("--from is later than --to")
        options = ReadOptions(
            zone=_parsed("--timezone", parse_zone, given.pop("timezone")),
            encoding=_parsed("--encoding", codec, given.pop("encoding")),
            columns={field: name for field, word in _FIELDS.items() if (name := given.pop(f"{word}_column"))},
            source=given.pop("source"),
            date_order=given.pop("date_order"),
            first_month=first,
            last_month=last,
        )
        return command(*args, options=options, **given)

    for option in reversed(_OPTIONS):
        option(with_options)
    return with_options


def _parsed(option: str, parse: Callable[[str], Any], text: str | None) -> Any:
    from saijiki.models.errors import SaijikiError

    try:
        return None if text is None else parse(text)
    except SaijikiError as error:
        raise click.BadParameter(str(error), param_hint=option) from None
