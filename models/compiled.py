"""The one way that this package calls Numba."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
import xxhash

_SHIFT, _FIRST_FACTOR, _SECOND_FACTOR = map(np.uint64, (29, 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D))
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
_jit: Callable[..., Any] = partial(numba.njit, **_OPTIONS)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use and cache on disk. Reference counting is off, so callers allocate every array."""
    function.__qualname__ += f"_{_sources(Path(function.__code__.co_filename).parent)}"
    try:
        return _jit(function, cache=True)
    except RuntimeError:  # No folder is writable, so every process compiles for itself.
        return _jit(function)


@cache
def _sources(folder: Path) -> str:
    """Numba notices edits to a function's own file only, but freezes in constants and callees from other files."""
    paths = Path(__file__), *sorted(folder.glob("*.py"))
    return xxhash.xxh32_hexdigest(b"".join(path.read_bytes() for path in paths))


@_jit  # Its callers' caches hold it.
def mix(first: int, second: int) -> int:
    """A 64-bit hash of two integers whose top bits are the well-mixed ones."""
    # Unsigned, because Numba lets the optimiser assume that signed arithmetic never overflows.
    bits = np.uint64(first)
    return np.int64(((bits ^ bits >> _SHIFT) * _FIRST_FACTOR + np.uint64(second)) * _SECOND_FACTOR)  # type: ignore[return-value]
