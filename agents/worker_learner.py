"""A worker's learner. It has a process of its own, so that a refresh holds up neither counting nor heartbeats."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from typing import Any

from saijiki.agents.worker_log import log_to_stderr
from saijiki.agents.worker_outage import Outage
from saijiki.models.errors import SaijikiError
from saijiki.streams.store.store import Store

log = logging.getLogger("saijiki.learner")
STEP_SECONDS = 1
STOP_SECONDS = 3
NICENESS = 5  # Where cores are short, counting comes first.


class LearnerProcess:
    """The child ends when its standard input closes, as it does however the worker dies."""

    def __init__(self, store: Store) -> None:
        settings = store.settings
        address = {"url": store.url, "prefix": store.prefix, "memory": settings.memory, "examples": settings.examples}
        self._address = json.dumps(address).encode()
        self._start()

    def revive(self) -> None:
        """Replace a child that was killed. One that failed would fail again, so the worker stops."""
        status = self._child.poll()
        if status is not None and status > 0:
            raise SaijikiError("the learner failed, for the reason logged above")
        if status is not None:
            log.warning("The learner was killed; starting another")
            self.close()
            self._start()

    def close(self) -> None:
        try:
            self._child.communicate(timeout=STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()

    def _start(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
        assert self._child.stdin
        self._child.stdin.write(self._address + b"\n")  # Not an argument: it may hold a password.


def _learn(address: dict[str, Any], stop: threading.Event) -> None:
    from saijiki.agents.worker_patience import PatientLearner

    outage, learner, leading = Outage("Learning"), None, False
    while not stop.is_set():
        with outage.ridden_out():
            learner = learner or PatientLearner(Store(**address))
            if leading != (leading := learner.step()):
                log.info("This worker is the learner" if leading else "Another process is now the learner")
        stop.wait(STEP_SECONDS)
    if learner:
        learner.close()


def _follow_worker(stop: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    stop.set()
    time.sleep(STOP_SECONDS)
    os._exit(0)  # A refresh is published whole or not at all, so one that is under way can be abandoned.


def _main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # Sent to the whole group, these are the worker's to act on.
        signal.signal(number, signal.SIG_IGN)
    os.nice(NICENESS)
    log_to_stderr()
    address = json.loads(sys.stdin.readline())
    stop = threading.Event()
    threading.Thread(target=_follow_worker, args=[stop], daemon=True).start()
    try:
        _learn(address, stop)
    except SaijikiError as error:
        log.error("%s", error)
        sys.exit(1)


if __name__ == "__main__":
    _main()
