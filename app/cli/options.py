"""Options and argument types that several commands share."""

import functools
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import CLASSES, format_month, parse_month

if TYPE_CHECKING:
    from saijiki.almanac import Almanac

Command = Callable[..., Any]

LABEL_CLASSES = {"chain": CLASSES, "cause": ("cause", "none")}
_CLASS_ALIASES = {
    **dict(zip(("春", "夏", "秋", "冬", "通年", "なし"), CLASSES, strict=True)),
    "因果": "cause",
    "fall": "autumn",
    "allyear": "all-year",
}


@dataclass(frozen=True)
class StoreOptions:
    """Which store a command is to use. Exactly one of `data` and `redis` is set; other Nones mean "as recorded"."""

    data: Path | None
    redis: str | None = field(repr=False)
    prefix: str
    memory: int | None = None
    examples: bool | None = None
    half_life: float | None = None

    def open(self, *, create: bool = False) -> "Almanac":
        import saijiki

        return saijiki.open(**vars(self), create=create)


class Parsed(click.ParamType):
    """A type given by a function of the text as typed, full-width or not, that raises SaijikiError."""

    def __init__(self, metavar: str, parse: Callable[[str], Any], *, verbatim: bool = False) -> None:
        self.name, self._parse, self._verbatim = metavar, parse, verbatim

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str | None:
        return self.name if isinstance(param, click.Option) else None

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value if self._verbatim else unicodedata.normalize("NFKC", str(value)).strip())
        except SaijikiError as error:
            self.fail(str(error), param, ctx)


def parse_class(text: str, classes: tuple[str, ...]) -> str:
    name = re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", text).strip().lower())
    name = _CLASS_ALIASES.get(name, name)
    if name not in classes:
        raise SaijikiError(f"{text!r} is not one of {', '.join(classes)}")
    return name


def parse_size(text: str) -> int:
    from saijiki.streams.store.settings import MIN_MEMORY

    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) *(?:([kmgt])i?)?b?", text.lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if not MIN_MEMORY <= size < 1 << 53:
        raise SaijikiError(f"{text!r} is not a size of {MIN_MEMORY // 1024}KB or more: write it like 512MB or 2GB")
    return size


def _parse_number(text: str, allowed: Callable[[float], bool], wanted: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not allowed(number):
        raise SaijikiError(f"{text!r} is not {wanted}")
    return number


def _parse_text(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise SaijikiError("it is not valid text: is the terminal set to UTF-8?")
    return text


MONTH = Parsed("YYYY-MM", lambda text: format_month(parse_month(text)))
SIZE = Parsed("SIZE", parse_size)
TEXT = Parsed("TEXT", _parse_text)
VERBATIM = Parsed("TEXT", _parse_text, verbatim=True)
SEASON = Parsed(f"[{'|'.join(CLASSES[:-1])}]", lambda text: parse_class(text, CLASSES[:-1]))
PROBABILITY = Parsed("P", lambda text: _parse_number(text, lambda p: 0 <= p <= 1, "a number from 0 to 1"))
YEARS = Parsed("YEARS", lambda text: _parse_number(text, lambda y: 0 < y <= 1000, "above 0 and at most 1000 years"))


class _Formats(click.Choice):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert("json" if value == "jsonl" else value, param, ctx)


format_option = click.option(
    "--format",
    "format_",
    type=_Formats(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
    help="json is JSON Lines.",
)
SCREENFUL = 20
limit_option = click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(0),
    help=f"At most this many.  [default: {SCREENFUL} in a table, otherwise all]",
)
as_of_option = click.option("--as-of", type=MONTH, help="Use no post later than this month.")

_STORE: list[Callable[[Command], Command]] = [
    click.option("--data", metavar="DIR", help="Folder of an embedded store.  [default: ./saijiki-data]"),
    click.option("--redis", metavar="URL", help="Use your own Redis instead: redis://, rediss:// or unix://."),
    click.option(
        "--prefix", type=TEXT, metavar="NAME", default="saijiki", show_default=True, help="Prefix of the store's keys."
    ),
]
_WRITER: list[Callable[[Command], Command]] = [
    click.option("--memory", type=SIZE, help="Memory budget of a new store, such as 512MB.  [default: 2GB]"),
    click.option("--no-examples", is_flag=True, help="Keep no sentences in a new store."),
    click.option("--half-life", type=YEARS, help="Age at which a month weighs half; the store keeps it.  [default: 3]"),
]


def store_options(command: Command) -> Command:
    """Adds --data, --redis and --prefix to a command, which receives them as one `store: StoreOptions`."""
    return _with_store(command, _STORE)


def writer_options(command: Command) -> Command:
    """As `store_options`, plus the settings of a command that counts posts."""
    return _with_store(command, _STORE + _WRITER)


def _with_store(command: Command, options: list[Callable[[Command], Command]]) -> Command:
    @functools.wraps(command)
    def with_store(*args: Any, data: str | None, redis: str | None, prefix: str, **given: Any) -> Any:
        store = StoreOptions(
            *_location(data, redis),
            prefix,
            memory=given.pop("memory", None),
            examples=False if given.pop("no_examples", False) else None,
            half_life=given.pop("half_life", None),
        )
        return command(*args, store=store, **given)

    for option in reversed(options):
        option(with_store)
    return with_store


def _location(data: str | None, redis: str | None) -> tuple[Path | None, str | None]:
    """An option on the command line outranks the other's environment variable."""
    if "" in (data, redis):
        raise click.UsageError("--data and --redis cannot be empty")
    if data and redis:
        if typed("data") == typed("redis"):
            raise click.UsageError("give --data or --redis, not both")
        data, redis = (data, None) if typed("data") else (None, redis)
    if data and "://" in data:
        raise click.UsageError("--data takes a folder; give a URL to --redis")
    if redis and not redis.startswith(("redis://", "rediss://", "unix://")):
        raise click.UsageError("--redis takes a URL that starts with redis://, rediss:// or unix://")
    return (None, redis) if redis else (Path(data or "saijiki-data").expanduser(), None)


def typed(name: str) -> bool:
    """Whether the running command got this parameter on the command line, not from the environment or a default."""
    return click.get_current_context().get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE
