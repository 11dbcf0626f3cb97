"""The keyboard loop of `saijiki label`."""

import os
import shutil
import sys
import termios
import textwrap
import tty
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from saijiki.cli.evidence import show_examples
from saijiki.cli.output import heading, plural, say
from saijiki.models.seasons import CLASSES
from saijiki.results import Question

if TYPE_CHECKING:
    from saijiki.almanac import Almanac

_CLASS_KEYS = {"chain": dict(zip("123450", CLASSES, strict=True)), "cause": {"1": "cause", "0": "none"}}
_ASKED = {
    "chain": "Does the second event naturally follow the first? If so, when? If not, press 0.",
    "cause": "Does the first bring about the second? If so, press 1; if not, 0.",
}
_ACTION_KEYS = {"y": "agree", "s": "skip", "u": "undo", "q": "quit"}
_ALIASES = {"n": "0", "6": "0", " ": "s", "\x7f": "u", "\x04": "q"}
_ROUND = 10  # Questions are chosen anew after this many, by the model that has learned the answers.


def ask(almanac: "Almanac", kind: str) -> int:
    """Ask until the user quits, and return the number of labels. Each is stored as it is given."""
    waiting: deque[Question] = deque()
    answered: list[Question] = []
    seen: set[tuple[str, str]] = set()
    classes = _CLASS_KEYS[kind]
    click.echo(_ASKED[kind])
    with _single_keys() as keys:
        while True:
            if not waiting:
                if answered:
                    almanac.refresh_if_due()
                offered = almanac.questions(limit=_ROUND + len(seen) - len(answered), kind=kind)
                waiting.extend(question for question in offered if (question.first, question.then) not in seen)
            if not waiting and not answered:
                say("There is no pair left to ask about.")
                break
            _show(waiting[0] if waiting else None, classes)
            key = next(key for key in keys if key in (classes | _ACTION_KEYS if waiting else ("u", "q")))
            if key == "q":
                break
            if key == "u":
                _undo(almanac, kind, answered, waiting)
                continue
            question = waiting.popleft()
            seen.add((question.first, question.then))
            if key != "s":
                class_ = question.class_ if key == "y" else classes[key]
                almanac.label(question.first, question.then, class_, kind=kind)
                answered.append(question)
                click.echo(f"Labelled {class_}.{_accuracy(almanac, kind)}")
    say(f"Recorded {plural(len(answered), 'label')}.")
    return len(answered)


def _undo(almanac: "Almanac", kind: str, answered: list[Question], waiting: deque[Question]) -> None:
    if not answered:
        click.echo("Nothing to undo.")
        return
    question = answered.pop()
    almanac.unlabel(question.first, question.then, kind=kind)
    waiting.appendleft(question)
    click.echo("Undone.")


def _show(question: Question | None, classes: dict[str, str]) -> None:
    if question is None:
        click.echo("\nThat was the last pair.  [u] undo  [q] quit")
        return
    heading(f"{question.first} → {question.then}")
    click.echo(f"The model says {question.class_} ({question.probability:.2f}, {question.why}).")
    show_examples(question.examples)
    for keys in (classes, _ACTION_KEYS):
        # A line may break between the choices, but not inside one.
        choices = "  ".join(f"[{key}]_{meaning}" for key, meaning in keys.items())
        click.echo(textwrap.fill(choices, shutil.get_terminal_size().columns, break_on_hyphens=False).replace("_", " "))


def _accuracy(almanac: "Almanac", kind: str) -> str:
    learning = almanac.learning(kind)
    if learning.accuracy is None:
        return ""
    return f" The model's guesses are {learning.accuracy:.0%} right ({plural(learning.labels, 'label')})."


@contextmanager
def _single_keys() -> Iterator[Iterator[str]]:
    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        yield _keys(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def _keys(terminal: int) -> Iterator[str]:
    """The keys pressed, full-width or not. An arrow or function key is an escape sequence, and means nothing."""
    while pressed := os.read(terminal, 64):
        for key in unicodedata.normalize("NFKC", pressed.partition(b"\x1b")[0].decode(errors="ignore")).lower():
            yield _ALIASES.get(key, key)
    yield "q"
