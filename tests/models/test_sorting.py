import numpy as np
import pytest

from saijiki.models.sorting import among, first_of_each, grouped, order_of


@pytest.mark.parametrize("seed", range(60))
def test_they_agree_with_numpy_even_on_keys_that_differ_only_in_their_lowest_bits(seed):
    random = np.random.default_rng(seed)
    dtype, length = [np.uint64, np.int64, np.uint32, np.uint16][seed % 4], [0, 1, 2, 64, 3000][seed % 5]
    high = random.integers(0, np.iinfo(dtype).max, 30, dtype, endpoint=True)
    keys = random.choice(high, length) ^ random.integers(0, 8, length, dtype)
    distinct, first, places = np.unique(keys, return_index=True, return_inverse=True)
    assert order_of(keys).tolist() == np.argsort(keys, kind="stable").tolist()
    assert [part.tolist() for part in grouped(keys)] == [distinct.tolist(), places.tolist()]
    assert among(keys, distinct[1::2]).tolist() == np.isin(keys, distinct[1::2]).tolist()
    assert first_of_each(keys).tolist() == first.tolist()
