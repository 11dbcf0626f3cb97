"""Guarding against a fault in how Redis recovers its append-only file.

Redis loads a file that a crash cut off inside a commit correctly, but leaves the half commit in it, and applies that
half at its next restart: https://github.com/valkey-io/valkey/pull/4342. A file written afresh from memory has none.
"""

import logging
from typing import Any

import redis

log = logging.getLogger(__name__)
FIXED_IN_VALKEY = [9, 1, 2]


class Journal:
    def __init__(self, client: Any) -> None:
        self._redis, self._checked_run = client, None

    def rewrite_after_restart(self) -> None:
        info = self._redis.info("server")
        if info.get("run_id") == self._checked_run:
            return
        version = [int(part) for part in str(info.get("valkey_version", "")).split(".") if part.isdigit()]
        if version < FIXED_IN_VALKEY and self._is_as_loaded():
            try:
                self._redis.bgrewriteaof()
            except redis.ResponseError as error:
                if self._is_as_loaded():  # Otherwise another writer asked first.
                    log.warning("If Redis has crashed, run BGREWRITEAOF before it next restarts. It refused: %s", error)
        self._checked_run = info.get("run_id")

    def _is_as_loaded(self) -> bool:
        info = self._redis.info("persistence")
        if info.get("loading"):
            raise redis.BusyLoadingError("Redis is loading its data")
        rewritten = any(info.get(name) for name in ("aof_rewrites", "aof_rewrite_in_progress", "aof_rewrite_scheduled"))
        return bool(info.get("aof_enabled")) and not rewritten
