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


def test_long_posts_of_one_thread_share_a_second_and_an_opening(read_folder):
    wholes = [f"この夏の思い出を順番に書いていく。{place}へ行って一日じゅう遊んだ" for place in ("海", "山", "川")]
    notes = ({"createdAt": "2024-08-31T11:00:00.000Z", "core": {"text": whole}} for whole in wholes)
    files = {
        "data/tweets.js": tweets(*(f"@taro {whole[:22]}… https://t.co/a" for whole in wholes), "眠い…"),
        "data/note-tweet.js": part("note_tweet", "noteTweet", *notes, {"noteTweetId": "1"}),
        "data/README.txt": "id, text, createdAt\nare fields",
    }
    result = read_folder(files)
    assert (result.texts, result.rejected) == ([*wholes, "眠い…"], [])


def test_only_the_authors_own_words_are_read(read_file):
    texts = ("同感 RT @taro: 他人の文", ".@taro @jiro\u3000雪 pic.twitter.com/a1", "@taro")
    assert read_file(tweets(*texts)).texts == ["同感", "雪"]


def test_the_table_of_an_older_archive(read_file):
    rows = "tweet_id,timestamp,source,text\n1,2012-08-31 11:00:00 +0000,web,@taro 雨&amp;風 http://t.co/a\n"
    assert read_file(rows).texts == ["雨&風"]
