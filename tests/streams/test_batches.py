import random

import pytest

from saijiki.streams.batches import batches


@pytest.mark.parametrize("seed", range(20))
def test_batches_keep_every_item_and_end_as_soon_as_they_are_full(seed):
    chance = random.Random(seed)
    sizes = [chance.choice([0, 1, 5, 40]) for _ in range(chance.randrange(60))]
    found = list(batches(sizes, int, 20, 6))
    assert [size for batch in found for size in batch] == sizes
    assert all(0 < len(batch) <= 6 and sum(batch[:-1]) < 20 for batch in found)
    assert all(len(batch) == 6 or sum(batch) >= 20 for batch in found[:-1])
