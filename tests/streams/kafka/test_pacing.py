from datetime import datetime

import pytest

from saijiki.models.seasons import JST
from saijiki.streams.kafka import pacing
from saijiki.streams.post import Post


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def play(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pacing, "time", clock)
    return lambda posts, seconds: [(clock.now, post) for step in pacing.paced(posts, seconds) for post in step]


def dated(month, day, **fields):
    return Post(datetime(2024, month, day, tzinfo=JST), "雪が降る", **fields)


def test_each_month_that_has_posts_takes_the_same_time(play):
    posts = [dated(1, 5), dated(1, 6), dated(1, 7), dated(1, 8), dated(7, 1), dated(8, 1), dated(8, 2)]
    assert play(posts[::-1], 4) == list(zip([0, 1, 2, 3, 4, 8, 10], posts, strict=True))


def test_the_first_version_of_a_post_is_played_even_if_a_later_one_is_dated_earlier(play):
    first, edited = (dated(month, 1, url="https://blog.example/1") for month in (5, 2))
    assert play([first, edited], 1) == [(0, first)]
