import json


def part(kind, wrapper, *rows):
    return f"window.YTD.{kind}.part0 = {json.dumps([{wrapper: row} for row in rows], indent=2)}"


def tweets(*texts, kind="tweets"):
    date = "Sat Aug 31 11:00:00 +0000 2024"
    return part(kind, "tweet", *({"id_str": str(n), "created_at": date, "full_text": t} for n, t in enumerate(texts)))


def test_an_archive(read_folder):
    whole = {"createdAt": "2024-08-31T11:00:01.000Z", "core": {"text": "朝から暑かったので窓を閉めて冷房をつけた"}}
    files = {
        "data/account.js": part("account", "account", {"username": "hana"}),
        "data/tweets.js": tweets(
            "@taro 雨&amp;風 https://t.co/a1", "RT @taro: 雪", "朝から暑かったので窓を… https://t.co/b"
        ),
        "data/note-tweet.js": part("note_tweet", "noteTweet", whole),
        "data/deleted-tweets.js": tweets("内緒", kind="deleted_tweets"),
        "data/twitter-circle-tweet.js": tweets("内緒", kind="twitter_circle_tweet"),
        "data/direct-messages.js": part("direct_messages", "dmConversation", {"messages": [{"text": "内緒"}] * 2}),
        "data/like.js": part("like", "like", {"fullText": "他人の文"}),
        "assets/en.json": "{}",
    }
    result = read_folder(files)
    assert (result.texts, result.rejected) == (["雨&風", whole["core"]["text"]], [])
    assert (result.dates[0], result.sources[0]) == ("2024-08-31T20:00", "x.com/hana")
    assert result.skipped == {"repost": 1, "deleted": 1, "private": 1, "direct": 2}


def test_a_protected_account(read_folder):
    history = part("protected_history", "protectedHistory", {"protectedAt": "2024-01-01", "action": "Protect"})
    assert read_folder({"tweets.js": tweets("内緒"), "protected-history.js": history}).skipped == {"private": 1}


def test_the_wrong_part_gets_a_hint(read_file):
    assert "tweets.js" in read_file(part("like", "like", {})).rejected[0]


def test_the_versions_of_an_edited_post_are_one_post(read_file):
    first = {"id_str": "1", "created_at": "Sat Aug 31 11:00:00 +0000 2024", "full_text": "飴"}
    edited = first | {"id_str": "2", "full_text": "雨", "edit_info": {"edit": {"initialTweetId": "1"}}}
    assert len(set(read_file(part("tweets", "tweet", edited, first)).identities)) == 1
