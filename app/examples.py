"""Choosing the example sentences of a pair."""

import numpy as np

from saijiki.models.chains.tables import NEXT_SENTENCE
from saijiki.models.seasons import format_month
from saijiki.models.sorting import first_of_each
from saijiki.models.tally import Tally
from saijiki.results import Example

EXAMPLES = 3


def examples_of(pairs: Tally, key: int) -> list[Example]:
    """The newest examples, preferring other sources, other wording and links by a connective."""
    mine = np.flatnonzero((pairs.rows["key"] == key) & (pairs.rows["length"] > 0))
    rows = pairs.rows[mine]
    age = -(rows["month"].astype(np.int64) * 32 + rows["day"])
    mine = mine[np.lexsort((rows["post"], age, rows["variant"] & ((1 << NEXT_SENTENCE) - 1) == 0))]
    mine = mine[np.sort(first_of_each(pairs.rows["phrase"][mine]))]
    new_source = np.isin(np.arange(len(mine)), first_of_each(pairs.rows["source"][mine]))
    chosen = mine[np.argsort(~new_source, kind="stable")][:EXAMPLES]
    return [_example(row, text) for row, text in zip(pairs.rows[chosen], pairs.texts(chosen), strict=True)]


def _example(row: np.void, stored: bytes) -> Example:
    url, _, text = stored.decode().partition("\n")
    spans = [(start, end) for start, end in row["spans"].reshape(-1, 2).tolist()]
    return Example(text, f"{format_month(int(row['month']))}-{row['day']:02d}", url or None, spans[:2], spans[2:])
