import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from saijiki.streams.feeds.entries import PAST_MARKS, sift
from saijiki.streams.post import Post, Rejected

DAY = datetime(2024, 7, 1, tzinfo=UTC)


def post(n, **fields):
    return replace(Post(DAY + timedelta(hours=n), f"本文{n}", f"id{n}", "blog", f"https://blog.example/{n}"), **fields)


@pytest.mark.parametrize(
    ("first", "edited"),
    [
        (post(1), post(1, text="直した", timestamp=DAY)),
        (post(1), post(1, url="https://blog.example/renamed", timestamp=DAY)),
        (post(1), post(1, id="renumbered")),
        (post(1, id=None), post(1, id=None, url="https://blog.example/renamed")),
        (post(1, id=None, url=None), post(1, id=None, url=None, text="直した")),
    ],
)
def test_an_edited_entry_is_not_new(first, edited):
    assert sift([post(2), edited], sift([first], [])[1])[0] == [post(2)]


def test_an_id_that_entries_share_names_none_of_them():
    first, second, third = (post(n, id="same") for n in range(3))
    assert sift([third, second], sift([second, first], sift([first], [])[1])[1])[0] == [third]


def test_a_rejection_is_reported_once():
    bad = Rejected("entry 1", "no date")
    new, marks = sift([bad], [])
    assert (new, sift([bad], marks)[0]) == ([bad], [])


def test_a_feed_longer_than_the_memory_is_still_remembered():
    posts = [post(n) for n in range(2 * PAST_MARKS)]
    assert sift(posts, sift(posts, [])[1])[0] == []


def test_each_entry_is_new_once_and_the_marks_stay_bounded():
    rng, marks, delivered, newest = random.Random(1), [], [], 10
    for _ in range(600):
        newest += rng.randrange(5)
        stale = rng.choice([0, 0, 0, 7])  # A cache may serve an older copy.
        window = [post(n, text=str(rng.random())) for n in range(max(0, newest - stale - 40), newest - stale)]
        new, marks = sift(rng.sample(window, len(window)), marks)
        delivered += [entry.id for entry in new]
        assert len(marks) <= 120 + PAST_MARKS
    assert 3 * len(delivered) > 2 * PAST_MARKS
    assert sorted(delivered) == sorted(f"id{n}" for n in range(len(delivered)))
