import chardet
from hypothesis import given
from hypothesis import strategies as st

from saijiki.streams.readers.archive import Archive, codec

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc-jp", "iso-2022-jp"]
PIECES = ["窓を閉めた。", "雨", "ﾃｽﾄ", "date: 2024\n", '<?xml version="1.0" encoding="Shift_JIS"?>']


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(ENCODINGS), st.binary(max_size=2))
def test_the_encoding_is_the_one_that_chardet_names(text, encoding, damage):
    data = text.encode(encoding, "ignore") + damage
    named = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False)["encoding"]
    assert Archive.of_bytes(data).encoding == codec(named or "utf-8")
