"""What a worker does once a second, in a thread beside the counting."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from saijiki.agents.worker_learner import LearnerProcess
from saijiki.agents.worker_outage import Outage
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.outbox import forward_changes
from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import CHAINS, INPUTS, Topics
from saijiki.streams.store.settings import agree
from saijiki.streams.store.store import Store

log = logging.getLogger(__name__)
EVERY_SECONDS = 1


class Upkeep:
    """`known` is the topics as last seen. One worker of a group is `reporting`: it records lag and sends changes."""

    def __init__(self, store: Store, topics: Topics, outbox: Producer, learner: LearnerProcess) -> None:
        self._store, self._topics, self._outbox, self._learner = store, topics, outbox, learner
        self.known = topics.ensure()
        self.reporting = False
        self.outage = Outage("Reporting")
        # It names the consumer group, since two stores in one group would each count half of the posts.
        self.store_id = self._record_id(secrets.token_hex(4))

    @contextmanager
    def running(self, on_failure: Callable[[Exception], object]) -> Iterator[None]:
        stop = threading.Event()

        def repeat() -> None:
            try:
                while not stop.wait(EVERY_SECONDS):
                    self._learner.revive()
                    with self.outage.ridden_out():
                        self._round()
            except Exception as error:
                on_failure(error)

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(EVERY_SECONDS)  # It may be waiting for a broker that is down.

    def _round(self) -> None:
        self._store.journal.rewrite_after_restart()
        # A Redis that was killed in the store's first second has lost these.
        settings = self._store.settings
        agree(self._store.redis, self._store.key("settings"), settings.memory, settings.examples, create=True)
        self._record_id(self.store_id)

        before, self.known = self.known, self._topics.ensure()
        for kind in INPUTS:
            if before[kind].id != self.known[kind].id:
                log.warning("%s was deleted and created again; reading it from its start", before[kind].name)
        if self.reporting:
            for kind in INPUTS:
                lag.record(self._topics, self.known[kind], self._store)
            forward_changes(self._store, self._outbox, self.known[CHAINS])

    def _record_id(self, proposed: str) -> str:
        key = self._store.key("consumer-group")
        _, recorded = self._store.redis.pipeline().set(key, proposed, nx=True).get(key).execute()
        return recorded.decode()
