"""The format version and the settings that a store records when it is made."""

from dataclasses import asdict, dataclass

import orjson
import redis

from saijiki.models.errors import SaijikiError

FORMAT = 1
MIN_MEMORY = 64 * 1024
MAX_SHARDS, SHARD_BYTES = 256, 1 << 20


@dataclass(frozen=True)
class Settings:
    memory: int = 2 << 30
    examples: bool = True
    format: int = FORMAT

    @property
    def shards(self) -> int:
        return min(MAX_SHARDS, max(1, self.memory // SHARD_BYTES))


def agree(client: redis.Redis, key: str, memory: int | None, examples: bool | None, create: bool) -> Settings:
    """The store's settings, recorded now if it is new. Asking for others is refused, since counts depend on them."""
    if memory is not None and memory < MIN_MEMORY:
        raise SaijikiError(f"--memory must be at least {MIN_MEMORY // 1024}KB")
    if create and not client.exists(key):
        new = Settings(memory or Settings.memory, examples is not False)
        client.set(key, orjson.dumps(asdict(new)), nx=True)
    recorded = client.get(key)
    if recorded is None:
        raise SaijikiError("the store is empty: fill it with `saijiki replay PATH`")
    fields = orjson.loads(recorded)
    if fields.get("format") != FORMAT:
        raise SaijikiError(f"the store has format {fields.get('format')}, and this saijiki reads {FORMAT}: upgrade it")
    settings = Settings(**fields)
    if memory not in (None, settings.memory):
        raise SaijikiError(
            f"the store was made with --memory {_size(settings.memory)}, not {_size(memory or 0)}: "
            "leave the option out, or replay into a new store"
        )
    if examples not in (None, settings.examples):
        made = "keeps example sentences" if settings.examples else "was made with --no-examples"
        raise SaijikiError(f"the store {made}: leave the option out, or replay into a new store")
    return settings


def _size(size: int) -> str:
    units = (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10), ("B", 1))
    return next(f"{size // factor}{unit}" for unit, factor in units if size % factor == 0)
