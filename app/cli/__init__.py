"""The command line. A command's module is imported when it is named, and imports heavy libraries only when it runs."""

import _thread
import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

import click
from click.core import ParameterSource

from saijiki.cli.output import say, silence
from saijiki.models.errors import SaijikiError

# Command -> its module in this package, in the order of --help.
COMMANDS = {
    "demo": "demo",
    "replay": "replay",
    "chains": "chains",
    "event": "evidence",
    "pair": "evidence",
    "causes": "causes",
    "drift": "chains",
    "label": "label",
    "export": "export",
    "status": "status",
    "serve": "serve",
    "feeds": "feeds",
    "publish": "kafka",
    "worker": "kafka",
    "posts": "posts",
    "extract": "extract",
}


class Commands(click.Group):
    """Loads commands lazily, and turns every expected failure into one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        command = getattr(import_module(f"saijiki.cli.{COMMANDS[name]}"), name)
        for option in command.params:
            if isinstance(option, click.Option) and not option.envvar:
                option.envvar = "SAIJIKI_" + max(option.opts, key=len).lstrip("-").replace("-", "_").upper()
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] == "help":
            args = [*args[1:2], "--help"]
        if args[0] not in COMMANDS and not ctx.resilient_parsing and (near := get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]}?")
        return super().resolve_command(ctx, args)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # Closed by whoever started us, as with `2>&-`.
                setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A table must survive a terminal that lacks a character.
        with _one_line_errors():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors(), _unwinding_on(signal.SIGTERM, signal.SIGHUP), _heeding_ctrl_c():
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="saijiki", prog_name="saijiki")
def main() -> None:
    """Mine seasonal event chains and causes from Japanese blog posts. Start with: saijiki demo

    Every option is also an environment variable: --data is SAIJIKI_DATA. The exit status is 0 when done, 1 on
    failure or if some records were rejected, and 2 for wrong usage.
    """


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        _fail(_explain(error), 2)
    except SaijikiError as error:
        _fail(str(error), 1)
    except BrokenPipeError:  # Whoever reads our output has seen enough.
        silence(sys.stdout)
        sys.exit(0)
    except OSError as error:
        silence(sys.stdout)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 1)
    except MemoryError:
        _fail("out of memory: close other programs, or use fewer --workers or a store with less --memory", 1)
    except (KeyboardInterrupt, click.Abort):
        say("Interrupted.")
        sys.exit(128 + signal.SIGINT)


def _explain(error: click.UsageError) -> str:
    ctx, advice = error.ctx, ""
    if isinstance(error, click.BadParameter) and ctx and error.param and error.param.name:
        source = ctx.get_parameter_source(error.param.name)
        error.param_hint = str(error.param.envvar) if source == ParameterSource.ENVIRONMENT else error.param_hint
    if isinstance(error, click.NoSuchOption) and ctx and not ctx.parent:
        advice = "options go after the command; "
    return f"{' '.join(error.format_message().split())} ({advice}see {ctx.command_path if ctx else 'saijiki'} --help)"


def _fail(message: str, status: int) -> NoReturn:
    say(f"Error: {message}")
    sys.exit(status)


@contextmanager
def _heeding_ctrl_c() -> Iterator[None]:
    """Python prints and forgets a Ctrl-C that lands in a finaliser, as many do during imports. Send it again."""

    def on_unraisable(lost: Any) -> None:
        if lost.exc_type is KeyboardInterrupt:
            _thread.start_new_thread(_interrupt_soon, ())  # Thread.start would wait here, where it is lost again.
        else:
            usual(lost)

    usual, sys.unraisablehook = sys.unraisablehook, on_unraisable
    try:
        yield
    finally:
        sys.unraisablehook = usual


def _interrupt_soon() -> None:
    time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)


@contextmanager
def _unwinding_on(*signals: signal.Signals) -> Iterator[None]:
    """Exit through every `finally` on these signals, so that the embedded server is stopped. nohup is respected."""
    fatal = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
