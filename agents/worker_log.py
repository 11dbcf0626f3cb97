"""A worker's log."""

import logging
import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class _OneLine(logging.Formatter):
    """A cause may quote a message, which must not forge a line or steer the terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], super().formatMessage(record))


def log_to_stderr() -> None:
    """Only our own lines. The clients log every retry of an outage, and at debug level their passwords too."""
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    handler.addFilter(logging.Filter("saijiki"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("saijiki").setLevel(logging.INFO)
