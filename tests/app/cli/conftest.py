import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from rig import wait_for

from saijiki.cli import main


@pytest.fixture(scope="session")
def sample():
    return Path(str(files("saijiki") / "data" / "sample.jsonl"))


@pytest.fixture(scope="session")
def run():
    """Runs a command in this process. The result also has `rows`, its output parsed as JSON Lines."""

    def run(*words, status=0, **settings):
        result = CliRunner().invoke(
            main, list(map(str, words)), catch_exceptions=False, prog_name="saijiki", **settings
        )
        assert result.exit_code == status, result.output
        result.rows = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
        return result

    return run


@pytest.fixture
def start(tmp_path):
    """Starts the installed command as a process, and afterwards checks that nothing of it is left."""
    started = []
    scratch = tempfile.TemporaryDirectory(prefix="test-", dir="/tmp")  # Short, so that sockets fit in it.

    def start(*words, **settings):
        pipe = subprocess.PIPE
        defaults = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe, "cwd": tmp_path, "encoding": "utf-8"}
        command = ["env", f"TMPDIR={scratch.name}", Path(sys.executable).with_name("saijiki"), *map(str, words)]
        started.append(subprocess.Popen(command, start_new_session=True, **defaults | settings))
        return started[-1]

    def descendants():
        """The server overwrites its environment with a title, which names its socket."""
        return [p for p in psutil.process_iter(["environ", "cmdline"]) if scratch.name in str(p.info)]

    def kill_everything():
        for process in descendants():
            with suppress(psutil.NoSuchProcess):  # It has followed its parent.
                process.kill()

    start.descendants, start.kill_everything = descendants, kill_everything
    with scratch:
        yield start
        try:
            wait_for(lambda: not descendants(), "every process of the command to end", seconds=60)
        finally:
            kill_everything()
            for process in started:
                with process:
                    pass
        assert not list(Path(scratch.name).glob("saijiki-*"))


@pytest.fixture(scope="session")
def diary(run, sample, store_url):
    """The options of a store that holds the sample. Tests only read it."""
    options = ("--redis", store_url, "--prefix", "cli-diary")
    run("replay", sample, *options)
    return options


@pytest.fixture
def fresh(store_url, prefix):
    """The options of a store that does not exist yet."""
    return "--redis", store_url, "--prefix", prefix


@pytest.fixture
def own_diary(run, sample, fresh):
    run("replay", sample, *fresh)
    return fresh
