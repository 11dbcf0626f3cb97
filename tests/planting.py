"""Model-written streams of posts with chains planted in them."""

import random
from datetime import datetime

from saijiki.models.seasons import JST, SEASONS, season_of
from saijiki.streams.post import Post

ALL_YEAR = SEASONS
WRITERS = 12
# No two of these are linked, and each is as common in every month.
FILLER = [
    "駅で友人に会った。",
    "本を読んだ。",
    "部屋を片付けた。",
    "電車に乗った。",
    "夕飯を作った。",
    "映画を見た。",
    "手紙を書いた。",
    "会議に出た。",
    "音楽を聴いた。",
    "犬と遊んだ。",
    "皿を洗った。",
    "新聞を買った。",
    "髪を切った。",
    "写真を撮った。",
]
OPENINGS = [
    "朝、",
    "昼過ぎに",
    "夕方、",
    "夜、",
    "今日は",
    "昨日は",
    "週末は",
    "やっぱり",
    "また",
    "結局",
    "それから",
    "とにかく",
]


def months(first_year, last_year, seasons=ALL_YEAR):
    """The months of these seasons, from March of the first year to February after the last."""
    span = range(first_year * 12 + 2, last_year * 12 + 14)
    return [month for month in span if SEASONS[season_of(month)] in seasons]


def plant(sentence, in_months, a_month=3, writers=WRITERS, varied=True):
    """Posts that hold the sentence, by writers drawn at random, each in words of their own unless not `varied`."""
    rng = random.Random(f"{sentence}{in_months}")
    return [
        _post(rng, month, (rng.choice(OPENINGS) if varied else "") + sentence, writers)
        for month in in_months
        for _ in range(a_month)
    ]


def background(in_months, a_month=24):
    rng = random.Random(str(in_months))
    return [_post(rng, month, rng.choice(FILLER), WRITERS) for month in in_months for _ in range(a_month)]


def _post(rng, month, text, writers):
    written = datetime(
        month // 12, month % 12 + 1, rng.randint(1, 28), rng.randrange(24), rng.randrange(60), tzinfo=JST
    )
    return Post(written, text, source=f"writer {rng.randrange(writers)}")
