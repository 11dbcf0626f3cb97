"""A connection to one store: every key under one prefix of a Redis-compatible server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import orjson
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from saijiki.models.errors import SaijikiError
from saijiki.streams.store.journal import Journal
from saijiki.streams.store.settings import agree

DEFAULT_HALF_LIFE = 3.0
FIRST_REPLY_SECONDS, REPLY_SECONDS = 15, 120


@dataclass(frozen=True)
class Advance:
    """Move a partition's offset from `before` (None if it has none) to `after`, with a commit."""

    partition: str
    before: int | None
    after: int


class StaleOffset(Exception):
    """The partition's offset is not where the writer thought. Nothing was written."""


class Notes:
    """A small dictionary of JSON values."""

    def __init__(self, client: Any, key: str) -> None:
        self._redis, self._key = client, key

    def get(self, name: str) -> Any:
        return orjson.loads(self._redis.hget(self._key, name) or b"null")

    def put(self, name: str, value: Any) -> None:
        self._redis.hset(self._key, name, orjson.dumps(value))

    def delete(self, name: str) -> None:
        self._redis.hdel(self._key, name)

    def all(self) -> dict[str, Any]:
        return {name.decode(): orjson.loads(value) for name, value in sorted(self._redis.hgetall(self._key).items())}


class Store:
    def __init__(
        self,
        url: str,
        prefix: str = "saijiki",
        *,
        memory: int | None = None,
        examples: bool | None = None,
        half_life: float | None = None,
        create: bool = True,
    ) -> None:
        if half_life is not None and not 0 < half_life <= 1000:
            raise SaijikiError("--half-life must be above 0 and at most 1000 years")
        self.url, self.prefix = url, prefix
        self.redis: Any = _connect(url, REPLY_SECONDS)
        self.journal = Journal(self.redis)
        with redis_errors():
            with _connect(url, FIRST_REPLY_SECONDS) as probe:
                _refuse_eviction(probe)
            self.settings = agree(self.redis, self.key("settings"), memory, examples, create)
            if half_life is not None:
                self.notes("tuning").put("half_life", float(half_life))

    def key(self, name: str) -> str:
        return f"{self.prefix}:{name}"

    def close(self) -> None:
        self.redis.close()

    def notes(self, name: str) -> Notes:
        return Notes(self.redis, self.key(f"notes:{name}"))

    def half_life(self) -> float:
        """In years. It affects no count, so it may change at any time."""
        return self.notes("tuning").get("half_life") or DEFAULT_HALF_LIFE

    def offsets(self) -> dict[str, int]:
        return self._integers("offsets")

    def counters(self) -> dict[str, int]:
        names = ("posts", "sentences", "duplicates", "rejected", "bytes", "evictions", "labels", "published")
        return dict.fromkeys(names, 0) | self._integers("counters")

    def totals(self, name: str) -> dict[int, int]:
        """A monthly total, such as "posts", by month in order."""
        return dict(sorted((int(month), count) for month, count in self._integers(f"totals:{name}").items()))

    def rejections(self) -> list[dict[str, str]]:
        """The latest rejected records, newest first."""
        return [orjson.loads(entry) for entry in self.redis.lrange(self.key("rejections"), 0, -1)]

    def run(
        self, script: str, plan: Any, blobs: Sequence[bytes | memoryview] = (), advances: Sequence[Advance] = ()
    ) -> Any:
        """Run a Lua script of this package, atomically with the offsets; prelude.lua says what it is given."""
        moves = [
            [move.partition, "" if move.before is None else str(move.before), str(move.after)] for move in advances
        ]
        arguments = [self.key(""), orjson.dumps(plan), orjson.dumps(moves), *blobs]
        reply = self.redis.register_script(_source(script))(args=arguments)
        if reply == b"stale offset":
            raise StaleOffset
        return reply

    def _integers(self, name: str) -> dict[str, int]:
        return {field.decode(): int(value) for field, value in self.redis.hgetall(self.key(name)).items()}


@contextmanager
def redis_errors() -> Iterator[None]:
    """Turn a failure of the server into one line for the user."""
    try:
        yield
    except redis.AuthenticationError as error:
        raise SaijikiError("Redis refused the user name or password") from error
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise SaijikiError(f"cannot reach Redis: {error}") from error
    except redis.RedisError as error:
        full = "MISCONF" in str(error) or "writing to the AOF" in str(error)
        cause = "Redis cannot write to its disk, which may be full" if full else "Redis refused a command"
        raise SaijikiError(f"{cause}: {str(error).splitlines()[0].partition(' script: ')[0][:300]}") from error


def _connect(url: str, timeout: float) -> redis.Redis:
    # A blind retry could count a batch's duplicates twice, so callers decide what to repeat.
    try:
        client = redis.Redis.from_url(
            url, retry=Retry(NoBackoff(), 0), protocol=2, socket_connect_timeout=10, socket_timeout=timeout
        )
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)  # Checks the options.
        return client
    except TypeError:
        raise SaijikiError("the --redis URL has an unknown option after its ?; for TLS, use rediss://") from None
    except ValueError:
        raise SaijikiError("--redis takes a URL such as redis://localhost:6379/0, rediss://… or unix://…") from None


def _refuse_eviction(client: Any) -> None:
    memory = client.info("memory")
    if memory.get("maxmemory") and memory.get("maxmemory_policy", "").startswith("allkeys"):
        raise SaijikiError(
            "this Redis deletes keys when it is full, which would lose counts: set maxmemory-policy noeviction"
        )


@cache
def _source(script: str) -> str:
    return "\n".join(files(__package__).joinpath(f"{name}.lua").read_text("utf-8") for name in ("prelude", script))
