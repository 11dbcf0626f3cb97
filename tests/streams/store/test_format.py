"""Stores written by released versions must open whole. Never rewrite an archive here: add one for a new format."""

import tarfile
from pathlib import Path

import saijiki
from saijiki.agents.digest import digest
from saijiki.results import Label

POST = {"timestamp": "2025-01-10", "source": "北国日記", "text": "雪が積もったので雪かきをした。"}
DIGEST = {
    "posts": "41b670c79c085b0e",
    "sentences": "7d0e2a46d3edd75c",
    "events": "1832 de8d1a98b6f501ee",
    "nouns": "1820 58952d5a741d950b",
    "verbs": "1505 607c98f47a3111f6",
    "pairs": "1665 43e4d93f3133629c",
    "cooccurrences": "71 a33f5f58be3baf37",
    "causes": "64 8eb3952d95f9cd72",
    "terms": "312 8abb508882ce5851",
}


def unpacked(name, folder):
    with tarfile.open(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def test_a_store_of_format_1_opens_whole_and_goes_on_counting(tmp_path):
    """It holds the demo's sample, POST, a rejected record and three labels, one undone, in a budget of 4MB."""
    with saijiki.open(unpacked("format-1.tar.xz", tmp_path), create=False) as almanac:
        status = almanac.status()
        assert (status.posts, status.rejected, status.first_month, status.last_month) == (551, 1, "2022-01", "2025-01")
        assert digest(almanac.store) == DIGEST
        assert almanac.labels() == [
            Label("湯を沸かす", "お茶を淹れる", "winter", "chain"),
            Label("寝不足", "失敗", "none", "cause"),
        ]
        assert almanac.chains("冷房", season="summer").items[0].first == "窓を閉める"

        summary = almanac.add([POST, POST | {"timestamp": "2025-01-11"}])
        assert (summary.posts, summary.duplicates) == (1, 1)
        almanac.refresh()
        pair = almanac.pair("雪が積もる", "雪かきをする")
        assert (pair.class_, pair.months["2025-01"], pair.examples[0].text) == ("winter", 2, POST["text"])
        assert almanac.pair("湯を沸かす", "お茶を淹れる").class_ == "winter"
        assert almanac.cause("事故", "渋滞").posts == 3
