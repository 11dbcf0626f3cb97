"""Riding out a restart of Redis or of a broker."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import redis

from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.store.store import redis_errors

log = logging.getLogger(__name__)
REMINDER_SECONDS = 60


class Outage:
    """Tells of the outages of one repeated activity: when one starts, once a minute, and when it ends."""

    def __init__(self, activity: str) -> None:
        self._activity = activity
        self._told: float | None = None

    @property
    def ongoing(self) -> bool:
        return self._told is not None

    @contextmanager
    def ridden_out(self) -> Iterator[None]:
        """Abandon the block on a failure that waiting may mend. The caller tries again later."""
        try:
            with redis_errors():
                yield
        except SaijikiError as error:
            if not _passing(error):
                raise
            if self._told is None or time.monotonic() - self._told > REMINDER_SECONDS:
                self._told = time.monotonic()
                log.warning("%s is waiting: %s", self._activity, error)
        else:
            if self.ongoing:
                log.info("%s has resumed", self._activity)
            self._told = None


def _passing(error: SaijikiError) -> bool:
    if isinstance(error, KafkaFailure):
        return error.passing
    unreachable = isinstance(error.__cause__, redis.ConnectionError | redis.TimeoutError)
    return unreachable and not isinstance(error.__cause__, redis.AuthenticationError)
