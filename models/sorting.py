"""Ordering and grouping integer keys. NumPy sorts values several times faster than it finds their order."""

import numpy as np


def order_of(keys: np.ndarray) -> np.ndarray:
    """`np.argsort(keys, kind="stable")` for integers that are not negative."""
    # Each key's position rides in its lowest bits. Keys too long for that are nearly in order afterwards.
    spare = len(keys).bit_length()
    dropped = max(int(keys.max(initial=0)).bit_length() + spare - 64, 0)
    packed = keys.astype(np.uint64)
    packed >>= dropped
    packed <<= spare
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= (1 << spare) - 1
    order = packed.view(np.intp)
    if dropped and ((nearly := keys[order])[1:] < nearly[:-1]).any():
        return order[np.argsort(nearly, kind="stable")]
    return order


def grouped(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and the place of each key among them."""
    order = order_of(keys)
    ordered, places = keys[order], np.empty_like(order)
    starts = run_starts(ordered)
    places[order] = np.cumsum(starts) - 1
    return ordered[starts], places


def first_of_each(keys: np.ndarray) -> np.ndarray:
    """The position at which each distinct key first stands, in key order."""
    order = order_of(keys)
    return order[run_starts(keys[order])]


def among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """`np.isin` for keys that are sought among some already in order."""
    if not len(ordered):
        return np.zeros(keys.shape, bool)
    return ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys


def run_starts(*sorted_columns: np.ndarray) -> np.ndarray:
    """True where any column differs from the row before."""
    starts = np.zeros(len(sorted_columns[0]), bool)
    starts[:1] = True
    for column in sorted_columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts
