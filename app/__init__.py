"""A living almanac of what people do in which season, and of what causes what.

import saijiki

with saijiki.open("saijiki-data") as almanac:
    almanac.add(saijiki.read(["blogs/"]))
    almanac.refresh()
    for chain in almanac.chains(season="winter").items:
        print(chain.first, "→", chain.then)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from saijiki.almanac import Almanac
    from saijiki.almanac import open_almanac as open
    from saijiki.analysis import extract, extract_many
    from saijiki.models.errors import SaijikiError
    from saijiki.results import Label
    from saijiki.streams.post import Post
    from saijiki.streams.readers import ReadOptions, read

__all__ = ["Almanac", "Label", "Post", "ReadOptions", "SaijikiError", "extract", "extract_many", "open", "read"]

# Imported on first use, so that `saijiki --help` loads none of them.
_HOMES = {
    "Almanac": "almanac:Almanac",
    "Label": "results:Label",
    "Post": "streams.post:Post",
    "ReadOptions": "streams.readers:ReadOptions",
    "SaijikiError": "models.errors:SaijikiError",
    "extract": "analysis:extract",
    "extract_many": "analysis:extract_many",
    "open": "almanac:open_almanac",
    "read": "streams.readers:read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'saijiki' has no attribute {name!r}")
    module, attribute = _HOMES[name].split(":")
    return getattr(import_module(f"saijiki.{module}"), attribute)


def __dir__() -> list[str]:
    return __all__
