"""Open kafka-python's clients, and turn their failures into messages that name the cause."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from kafka.errors import KafkaError, KafkaTimeoutError, RequestTimedOutError

from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka.cluster import Cluster

Client = TypeVar("Client")
CONNECT_SECONDS = 10


class KafkaFailure(SaijikiError):
    """`passing` is true when waiting may help, as when a broker restarts, and false when, say, a password is wrong."""

    def __init__(self, message: str, passing: bool) -> None:
        super().__init__(message)
        self.passing = passing


@contextmanager
def explained(what: str) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise KafkaFailure(f"{what}: {error}", error.retriable) from error


def connect(client: Callable[..., Client], cluster: Cluster, **settings: Any) -> Client:
    # kafka-python raises a bare timeout, and only logs why it could not connect.
    causes = _LastCause()
    logger = logging.getLogger("kafka.net.manager")
    logger.addHandler(causes)
    try:
        return client(
            **cluster.client_settings(),
            bootstrap_timeout_ms=CONNECT_SECONDS * 1000,
            reconnect_backoff_max_ms=1000,
            **settings,
        )
    except KafkaError as error:
        cause = causes.last if error.retriable and causes.last else error
        how = "with TLS" if cluster.encrypted else "without TLS"
        message = f"cannot connect to Kafka at {cluster.hosts} {how}: {cause}"
        if error.retriable:  # It also drops a refusal that arrives together with the broker's hanging up.
            message += "; check the address, TLS, and the user and password"
        raise KafkaFailure(message, error.retriable) from error
    finally:
        logger.removeHandler(causes)


class _LastCause(logging.Handler):
    last: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            # The deadline cuts the last attempt short, so an earlier failure says more.
            timeout = isinstance(argument, KafkaTimeoutError | RequestTimedOutError)
            if isinstance(argument, Exception) and not (self.last and timeout):
                self.last = argument
