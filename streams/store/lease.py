"""The lease that makes one process at a time the learner."""

import threading
import uuid
from contextlib import suppress

import redis

from saijiki.streams.store.store import Store

LEASE_SECONDS = 8.0


class Lease:
    """Each holder has its own token, which its writes must show, so one that slept past its lease changes nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.token = ""
        self._released = threading.Event()

    def take(self) -> bool:
        """Hold the lease, if it is ours or free, and keep renewing it until it is released or lost."""
        token = self._hold(self.token, "take")
        if token != self.token:
            self._released.set()
            self.token, self._released = token, threading.Event()
            if token:
                threading.Thread(target=self._renew, args=(token, self._released), daemon=True).start()
        return bool(token)

    def release(self) -> None:
        token, self.token = self.token, ""
        self._released.set()
        if token:
            with suppress(redis.RedisError):  # It will expire.
                self._hold(token, "release")

    def _renew(self, token: str, released: threading.Event) -> None:
        while not released.wait(LEASE_SECONDS / 4):
            with suppress(redis.RedisError):
                self._hold(token, "renew")

    def _hold(self, token: str, action: str) -> str:
        plan = {
            "token": token,
            "new_token": uuid.uuid4().hex,
            "action": action,
            "milliseconds": int(LEASE_SECONDS * 1000),
        }
        return self._store.run("lease", plan).decode()
