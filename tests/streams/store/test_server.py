import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from redis import Redis

from saijiki.models.errors import SaijikiError
from saijiki.streams.store import server
from saijiki.streams.store.server import embedded, holds_store, temporary_folder

CLIENT = """
import resource, sys, redis
from saijiki.streams.store.server import embedded
{before}
with embedded(sys.argv[1]) as url:
    client = redis.Redis.from_url(url, socket_timeout=None)
    {body}
"""


def client_process(folder, body, before=""):
    command = [sys.executable, "-c", CLIENT.format(body=body, before=before), folder]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, start_new_session=True)


def connect(url):
    return Redis.from_url(url, socket_timeout=None)  # A busy disk can outlast the default.


def server_pid(url):
    return connect(url).info("server")["process_id"]


def alive(pid):
    try:
        return bool(psutil.Process(pid).open_files())
    except (psutil.NoSuchProcess, psutil.AccessDenied):
        return False


def test_data_survives_in_a_deep_japanese_folder(tmp_path):
    folder = tmp_path / ("歳時記 の#データ%" * 6) / ("深い" * 30)
    assert not holds_store(folder)
    with embedded(folder) as url:
        connect(url).set("季語", "雪")
    assert holds_store(folder)
    with embedded(folder) as url:
        assert connect(url).get("季語") == "雪".encode()


def test_the_server_is_private_and_leaves_nothing(tmp_path):
    with embedded(tmp_path / "data") as url:
        pid, socket = server_pid(url), Path(url.removeprefix("unix://"))
        assert psutil.Process(pid).net_connections("inet") == []
        for path in (socket, socket.parent, tmp_path / "data", *(tmp_path / "data").rglob("*")):
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    assert not psutil.pid_exists(pid)
    assert not socket.parent.exists()


def test_the_last_client_stops_the_server(tmp_path):
    first, second = embedded(tmp_path), embedded(tmp_path)
    url = first.__enter__()
    assert second.__enter__() == url
    first.__exit__(None, None, None)
    pid = server_pid(url)
    second.__exit__(None, None, None)
    assert not psutil.pid_exists(pid)


def test_racing_clients_lose_no_write(tmp_path):
    def visit(_):
        with embedded(tmp_path) as url:
            connect(url).incr("visits")
            return server_pid(url)

    with ThreadPoolExecutor(4) as pool:
        pids = set(pool.map(visit, range(24)))
    assert not any(map(alive, pids))
    with embedded(tmp_path) as url:
        assert connect(url).get("visits") == b"24"


def test_an_orphan_is_adopted_and_stopped(tmp_path):
    with client_process(tmp_path, "print(client.info()['process_id'], flush=True); input()") as client:
        pid = int(client.stdout.readline())
        client.kill()
    with embedded(tmp_path) as url:
        assert server_pid(url) == pid
    assert not alive(pid)


def test_ctrl_c_reaches_the_client_only(tmp_path):
    before = "import signal; signal.signal(signal.SIGINT, lambda *_: None)"
    with client_process(tmp_path, "print(flush=True); input(); print(client.incr('n'))", before) as client:
        client.stdout.readline()
        os.killpg(client.pid, signal.SIGINT)
        assert client.communicate("\n") == ("1\n", "")


def test_a_killed_server_and_a_torn_tail_lose_only_the_tail(tmp_path):
    with embedded(tmp_path) as url:
        connect(url).set("kept", 1)
        os.kill(server_pid(url), signal.SIGKILL)
    socket = Path(url.removeprefix("unix://"))
    with next(tmp_path.glob("store/*.incr.aof")).open("ab") as log:
        log.write(b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$4\r\ntorn\r\n$1\r\n1\r\n*3\r\n$3\r\nSE")
    with embedded(tmp_path) as url:
        assert connect(url).keys() == [b"kept"]
    assert not socket.parent.exists()


def test_a_copy_of_a_folder_in_use_is_a_store_of_its_own(tmp_path):
    with embedded(tmp_path / "original") as url:
        shutil.copytree(tmp_path / "original", tmp_path / "copy")
        with embedded(tmp_path / "copy") as other:
            connect(other).set("only", "there")
        assert connect(url).keys() == []


def test_a_temporary_folder_is_deleted_but_not_while_it_is_in_use():
    with temporary_folder() as folder, embedded(folder) as url:
        with temporary_folder():
            pass
        assert connect(url).ping() and holds_store(folder)
    assert not folder.exists()


def test_a_long_log_is_compacted_on_closing_and_a_short_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "COMPACT_BYTES", 10_000)
    for size, log_is_empty in ((20_000, True), (100, False)):
        with embedded(tmp_path) as url:
            connect(url).set(str(size), b"x" * size)
        (log,) = tmp_path.glob("store/*.incr.aof")
        assert (log.stat().st_size == 0) == log_is_empty


def test_a_write_that_never_reached_the_disk_is_reported(tmp_path):
    before = "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    with client_process(tmp_path, "client.set('big', b'x' * 100_000)", before) as client:
        assert "could not be saved" in client.communicate()[1]


def test_a_damaged_store_gets_one_line(tmp_path):
    with embedded(tmp_path):
        pass
    next(tmp_path.glob("store/*.incr.aof")).write_bytes(b"not a log of commands\n")
    with pytest.raises(SaijikiError, match="did not open: Bad file format"), embedded(tmp_path):
        pass


def test_a_file_is_not_a_data_folder(tmp_path):
    (tmp_path / "posts.jsonl").touch()
    with pytest.raises(SaijikiError, match="it is a file"), embedded(tmp_path / "posts.jsonl"):
        pass
