import os
import sys

import click
import pytest
from rich.cells import cell_len

from saijiki.cli.output import say, show


def table(capsys, rows):
    show(rows, "table", list(rows[0]))
    return capsys.readouterr().out.splitlines()


def test_japanese_aligns_and_numbers_stand_right(capsys):
    rows = [{"event": "雪が降る", "posts": 1200}, {"event": "ｹｰｷをGET", "posts": 3}]
    assert table(capsys, rows) == ["event     posts", "雪が降る  1,200", "ｹｰｷをGET      3"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("[bold]雪[/]", "[bold]雪[/]"), ("\x1b[2J雪", r"\x1b[2J雪"), ("一\n二\r", r"一⏎二\r"), ("\u202e雪", r"\u202e雪")],
)
def test_text_is_inert(capsys, text, shown):
    assert table(capsys, [{"text": text}])[1] == shown
    say(text)
    assert capsys.readouterr().err == f"{shown}\n"


def test_a_table_is_cut_to_a_terminal_but_not_to_a_pipe(capsys, monkeypatch):
    rows = [{"text": "雪" * 100, "posts": 1}]
    assert "雪" * 100 in table(capsys, rows)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setitem(os.environ, "COLUMNS", "40")
    line = table(capsys, rows)[1]
    assert cell_len(line) == 40
    assert line.endswith("…      1")


@pytest.mark.parametrize("width", range(40, 110, 7))
def test_a_narrow_terminal_loses_the_last_figures_before_the_words(capsys, monkeypatch, width):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setitem(os.environ, "COLUMNS", str(width))
    row = {"first": "そうめんを茹でる", "then": "ストーブをつける", "class": "all-year", "probability": 0.9}
    header, line, *note = map(click.unstyle, table(capsys, [row | {"posts": 3, "sources": 2, "years": 1}]))
    assert max(cell_len(header), cell_len(line)) <= width
    assert "0.90" in line and ("…" in line) == (width < 57)
    assert all((name in header) != (name in "".join(note)) for name in ("posts", "sources", "years"))
