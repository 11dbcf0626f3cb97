"""What holds for every command: help, exit statuses, variables, and one line for each failure."""

import os
import socket
import subprocess
import sys

import click
import pytest

from saijiki.cli import COMMANDS, main

READERS = [
    ["chains"],
    ["event", "雪が降る"],
    ["pair", "雪が降る", "道が凍る"],
    ["causes"],
    ["drift", "--from", "2023-01", "--to", "2024-01"],
    ["label", "雪が降る", "道が凍る", "winter"],
    ["export", "chains"],
    ["status"],
]


def one_line(result):
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ")
    return line


def test_help_loads_no_heavy_library():
    code = "import sys; from saijiki.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(COMMANDS) <= set(printed.split())
    assert not {"numpy", "numba", "redis", "river", "sudachipy", "faust", "kafka", "fastapi"} & set(printed.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_help_and_its_variable(run, name):
    assert f"saijiki {name}" in run(name, "--help").stdout
    for option in main.get_command(click.Context(main), name).params:
        if isinstance(option, click.Option):
            assert option.help, option.name
            assert option.envvar == "SAIJIKI_" + max(option.opts, key=len)[2:].upper().replace("-", "_")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["chain"], "Did you mean chains?"),
        (["xyz"], "No such command"),
        (["--data", "a", "chains"], "after the command"),
        (["serve", "--read-only", "--half-life", "1"], "--read-only forbids"),
        (["serve", "--token", "two words"], "no spaces"),
        (["demo", "--keep", "a", "--token", "two words"], "no spaces"),
        (["label", "落雷", "停電", "cause"], "add --cause"),
        (["replay"], "PATH"),
        (["replay", "x", "--workers", "0"], "--workers"),
        (["replay", "x", "--memory", "lots"], "512MB"),
        (["replay", "x", "--half-life", "nan"], "--half-life"),
        (["replay", "x", "--from", "2024-05", "--to", "2024-04"], "later than"),
        (["chains", "--season", "monsoon"], "spring, summer"),
        (["chains", "--as-of", "2024-13"], "YYYY-MM"),
        (["chains", "--limit", "-1"], "--limit"),
        (["chains", "--min-probability", "70"], "0 to 1"),
        (["chains", "--format", "xml"], "--format"),
        (["chains", "--data", "a", "--redis", "unix:///b"], "not both"),
        (["chains", "--data", "unix:///b"], "--redis"),
        (["chains", "--data", ""], "empty"),
        (["chains", "--redis", "my-server"], "redis://"),
        (["replay", "x", "--memory", "512"], "512MB"),
        (["drift", "--from", "2024-05"], "--to"),
        (["drift", "--from", "2024-05", "--to", "2024-04"], "later than"),
        (["label", "雪が降る", "winter"], "FIRST THEN CLASS"),
        (["label", "雪が降る", "道が凍る", "cold"], "all-year, none"),
        (["label", "--export", "--file", "x"], "not several"),
        (["label"], "terminal"),
        (["export", "chains", "-o", "chains.xlsx"], ".csv"),
        (["export", "events", "--season", "winter"], "does not apply"),
    ],
)
def test_wrong_usage_is_status_2_and_makes_nothing(run, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in one_line(run(*words, status=2))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", READERS, ids=lambda words: words[0])
def test_an_empty_store_and_an_unreachable_redis_get_one_line(run, fresh, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    assert "saijiki replay" in one_line(run(*words, status=1))
    assert "saijiki replay" in one_line(run(*words, *fresh, status=1))
    line = one_line(run(*words, "--redis", f"unix://:secret@{tmp_path}/no-server", status=1))
    assert "cannot reach Redis" in line
    assert "secret" not in line
    assert not list(tmp_path.iterdir())


def test_a_server_that_never_answers_and_a_bad_url_get_one_line(run, monkeypatch):
    monkeypatch.setattr("saijiki.streams.store.store.FIRST_REPLY_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        assert "cannot reach Redis" in one_line(run("status", "--redis", url, status=1))
        assert "rediss://" in one_line(run("status", "--redis", f"{url}?ssl=true", status=1))


def test_messages_stay_out_of_the_results_when_standard_error_is_closed(start, diary):
    process = start("chains", "量子力学", *diary, preexec_fn=lambda: os.close(2))
    assert (process.communicate()[0], process.returncode) == ("", 0)


def test_variables_stand_in_for_options_and_yield_to_them(run, diary, tmp_path):
    env = {"SAIJIKI_REDIS": diary[1], "SAIJIKI_PREFIX": diary[3], "SAIJIKI_FORMAT": "json", "SAIJIKI_LIMIT": "2"}
    assert [row["class"] for row in run("chains", env=env | {"SAIJIKI_SEASON": "winter"}).rows] == ["winter"] * 2
    assert len(run("chains", "--limit", 3, env=env | {"SAIJIKI_DATA": ""}).rows) == 3
    assert str(tmp_path) in one_line(run("chains", "--data", tmp_path, env=env, status=1))


def test_a_ctrl_c_that_lands_in_a_finaliser_still_stops_the_command():
    code = """
import signal, time, weakref, saijiki, saijiki.cli
def opening(**_):
    reference = weakref.ref(set(), lambda _: signal.raise_signal(signal.SIGINT))
    for _ in range(1800):
        time.sleep(0.1)
saijiki.open = opening
saijiki.cli.main(["chains"])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stderr, result.returncode) == ("Interrupted.\n", 130)


def test_a_bad_variable_is_named(run):
    assert "SAIJIKI_LIMIT" in one_line(run("chains", env={"SAIJIKI_LIMIT": "many"}, status=2))
    assert "SAIJIKI_LIMIT" not in one_line(run("chains", "--limit", "x", env={"SAIJIKI_LIMIT": "1"}, status=2))


def test_other_ways_to_type_help_and_json(run, diary):
    assert run("help").stdout == run("--help").stdout
    assert run("help", "chains").stdout == run("chains", "--help").stdout
    assert run("chains", "--format", "jsonl", *diary).stdout == run("chains", "--format", "json", *diary).stdout


def test_an_archive_is_not_taken_for_an_empty_store(run, sample):
    assert "it is a file" in one_line(run("chains", "--data", sample, status=1))


@pytest.mark.parametrize("words", [["chains"], ["export", "chains"], ["export", "events"], ["export", "causes"]])
def test_an_empty_csv_has_the_columns_of_a_full_one(run, diary, words):
    empty, full = (run(*words, "--format", "csv", "--limit", limit, *diary).stdout.splitlines() for limit in (0, 1))
    assert (empty, len(full)) == (full[:1], 2)


def test_a_reader_that_has_seen_enough_is_no_error(start, diary):
    process = start("export", "events", *diary)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_line(start, diary):
    with open("/dev/full", "w") as full:
        process = start("chains", *diary, stdout=full)
    assert (process.communicate()[1], process.returncode) == ("Error: No space left on device\n", 1)


def test_a_terminal_without_japanese_still_gets_a_table_and_utf8_json(start, diary):
    env = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert "\\u96ea" in start("chains", "雪", *diary, env=env).communicate()[0]
    assert "雪" in start("chains", "雪", "--format", "json", *diary, env=env).communicate()[0]
