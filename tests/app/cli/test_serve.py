"""The server itself has its tests in tests/app/web."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from redis import Redis

import saijiki
from saijiki.cli.demo import demo
from saijiki.streams.store.server import embedded
from saijiki.web.server import Server


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_a_read_only_server_writes_nothing_whatever_the_variables_say(run, start, sample, tmp_path):
    with embedded(tmp_path / "data") as url, Redis.from_url(url, socket_timeout=None) as redis:
        run("replay", sample, "--redis", url)
        writes = redis.info("persistence")["rdb_changes_since_last_save"]
        process = start(
            "serve", "--read-only", "--redis", url, "--port", 0, env=os.environ | {"SAIJIKI_HALF_LIFE": "1"}
        )
        with httpx.Client(base_url=process.stderr.readline().split()[1], timeout=180, trust_env=False) as client:
            assert client.get("/api/status").json()["half_life"] == 3
            assert client.get("/api/chains?as_of=2023-08").json()["items"]
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("", 0)
        assert redis.info("persistence")["rdb_changes_since_last_save"] == writes


def test_a_second_ctrl_c_does_not_cut_the_servers_shutdown_short(fresh):
    with saijiki.open(redis=fresh[1], prefix=fresh[3]) as almanac:
        server = Server(almanac, port=0, ready=lambda _: [server.handle_exit(signal.SIGINT, None) for _ in range(2)])
        with ThreadPoolExecutor(1) as elsewhere:  # In the main thread it would raise the signals again.
            elsewhere.submit(server.run).result()
    assert server.should_exit and not server.force_exit


@pytest.mark.parametrize("words", [("serve", "--data"), ("demo", "--keep")])
def test_a_port_in_use_is_refused_before_a_store_is_made(run, tmp_path, taken, words):
    [line] = run(*words, tmp_path / "data", "--port", taken, status=1).stderr.splitlines()
    assert f"port {taken}" in line
    assert not list(tmp_path.iterdir())


def test_the_demo_takes_another_port_when_its_default_is_in_use(run, taken, monkeypatch):
    ports = []
    monkeypatch.setattr(next(option for option in demo.params if option.name == "port"), "default", taken)
    monkeypatch.setattr("saijiki.web.server.run", lambda almanac, host, port, *_: ports.append(port))
    run("demo")
    assert ports == [0]
