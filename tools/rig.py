"""Real brokers, Redis servers and workers on loopback, for the tests, the fault run and the benchmark."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.topics import LABELS, Topics

T = TypeVar("T")
LAUNCHER = Path(__file__).resolve().parents[1] / "deploy/kafka/run"
SAIJIKI = [sys.executable, "-c", "from saijiki.cli import main; main(prog_name='saijiki')"]
PATIENCE_SECONDS = 180
# Each is given out once. They lie below 32768, where the system picks none for other sockets.
_PORTS = iter(random.Random().sample(range(20_000, 32_768), k=12_768))


def wait_for(condition: Callable[[], T | None], what: str, every: float = 0.1, seconds: float = PATIENCE_SECONDS) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(every)
    return result


def free_port() -> int:
    """A port that stays free until its server starts, and between that server's restarts."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("no port is free")


class Service:
    """A process that logs to a file, and can be stopped and started again."""

    def __init__(self, command: Sequence[Any], log: Path, environment: Mapping[str, str] | None = None) -> None:
        self._command, self._log = [str(word) for word in command], log
        self._environment = {**os.environ, **(environment or {})}
        log.parent.mkdir(parents=True, exist_ok=True)
        self.start()

    def start(self) -> None:
        with self._log.open("ab") as log:
            self.process = psutil.Popen(
                self._command, cwd=self._log.parent, env=self._environment, stdout=log, stderr=subprocess.STDOUT
            )
        try:
            self.wait_for(self._ready, f"{self._log.stem} to start", seconds=600)
        except BaseException:
            self.close()
            raise

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for child in self.process.children():
                child.kill()
        with suppress(psutil.NoSuchProcess):
            self.stop(signal.SIGKILL)

    def check(self) -> None:
        if self.process.poll() is not None:
            raise RuntimeError(f"{self._log.stem} has exited:\n{self.log()[-3000:]}")

    def wait_for(self, condition: Callable[[], T | None], what: str, seconds: float = PATIENCE_SECONDS) -> T:
        """Fails at once if the process exits meanwhile."""

        def checked() -> T | None:
            self.check()
            return condition()

        return wait_for(checked, what, seconds=seconds)

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def _ready(self) -> bool:
        return True


class Broker(Service):
    def __init__(self, folder: Path, settings: Sequence[str] = (), port: int | None = None) -> None:
        self.port = port or free_port()
        self.hosts = f"127.0.0.1:{self.port}"
        super().__init__([LAUNCHER, self.port, folder.resolve(), *settings], folder / "broker.log")

    def _ready(self) -> bool:
        with closing(socket.socket()) as client:
            if client.connect_ex(("127.0.0.1", self.port)):
                return False
        # The socket is bound before the broker serves it, and it serves before its partitions have their leader.
        with suppress(KafkaFailure), closing(Topics(Cluster(self.hosts, "rig"))) as topics:
            return bool(topics.extents(topics.ensure([LABELS])[LABELS]))
        return False


class RedisServer(Service):
    """With an append-only file that it never rewrites unasked, so that its tail can be cut off."""

    def __init__(self, folder: Path) -> None:
        self.folder, port = folder, free_port()
        self.url = f"redis://127.0.0.1:{port}"
        self.client: Any = redis.Redis(host="127.0.0.1", port=port, retry=Retry(NoBackoff(), 0))
        settings = ["--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0"]
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", port, *settings], folder / "redis.log")

    def journal(self) -> Path:
        """The file being appended to, once the rewrite that workers ask for after every start is done."""

        def rewritten() -> bool:
            info = self.client.info("persistence")
            return info["aof_rewrites"] and not info["aof_rewrite_in_progress"]

        self.wait_for(rewritten, "Redis to rewrite its append-only file")
        wait_for(lambda: len(list(self.folder.glob("appendonlydir/*.incr.aof"))) == 1, "the old file to go")
        [path] = self.folder.glob("appendonlydir/*.incr.aof")
        return path

    def _ready(self) -> bool:
        with suppress(redis.ConnectionError):
            return not self.client.info("persistence")["loading"]
        return False


class Worker(Service):
    def __init__(self, log: Path, options: Sequence[Any], environment: Mapping[str, str] | None = None) -> None:
        super().__init__([*SAIJIKI, "worker", *options], log, environment)

    def wait_to_log(self, text: str, times: int = 1) -> None:
        self.wait_for(lambda: self.log().count(text) >= times, f"a worker to log {text!r}")

    def wait_to_join(self) -> None:
        self.wait_to_log("Counting partitions")
