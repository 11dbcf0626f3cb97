"""Real brokers, Redis servers and workers on loopback, for the tests, the fault run and the benchmark."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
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
# Each is given out once. Chromium refuses some lower ones, and systems pick higher ones for other sockets.
_PORTS = iter(random.Random().sample(range(10_100, 16_000), k=5900))
# Signals to our own process group miss a service, so where it can, it dies with us.
_WITH_US = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []


def wait_for(condition: Callable[[], T | None], what: str, every: float = 0.1, seconds: float = PATIENCE_SECONDS) -> T:
    """A passing failure of Kafka, as while a new partition has no leader, counts as not yet."""
    deadline, failure = time.monotonic() + seconds, None
    while True:
        try:
            if result := condition():
                return result
        except KafkaFailure as error:
            if not error.passing:
                raise
            failure = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}") from failure
        time.sleep(every)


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
                [*_WITH_US, *self._command],
                cwd=self._log.parent,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # A process group with a stopped member gets SIGHUP when it is orphaned.
            )
        try:
            self.wait_for(self._ready, f"{self._log.stem} to start", seconds=600)
        except BaseException:
            self.close()
            raise

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.wait()

    def wait(self) -> int:
        return self.process.wait(PATIENCE_SECONDS)

    def close(self) -> None:
        """Kill it together with its children."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.wait()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Inside, neither it nor its children run."""
        os.killpg(self.process.pid, signal.SIGSTOP)
        try:
            self.wait_for(lambda: self.process.status() == psutil.STATUS_STOPPED, f"{self._log.stem} to freeze")
            yield
        finally:
            os.killpg(self.process.pid, signal.SIGCONT)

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
        command = [sys.executable, LAUNCHER, "--controller-port", free_port(), self.port, folder.resolve(), *settings]
        super().__init__(command, folder / "broker.log")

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
        self.client: Any = redis.Redis.from_url(self.url, socket_timeout=PATIENCE_SECONDS, retry=Retry(NoBackoff(), 0))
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

    def written(self) -> int:
        """The length of that file once it holds every acknowledged write, which a slow disk delays."""
        self.wait_for(lambda: not self.client.info("persistence")["aof_buffer_length"], "Redis to write")
        return self.journal().stat().st_size

    def _ready(self) -> bool:
        with suppress(redis.ConnectionError, redis.TimeoutError):
            return not self.client.info("persistence")["loading"]
        return False


class Worker(Service):
    def __init__(self, log: Path, options: Sequence[Any], environment: Mapping[str, str] | None = None) -> None:
        super().__init__([*SAIJIKI, "worker", *options], log, environment)

    def wait_to_log(self, text: str, times: int = 1) -> None:
        self.wait_for(lambda: self.log().count(text) >= times, f"a worker to log {text!r}")

    def wait_to_join(self) -> None:
        self.wait_to_log("Counting partitions")
