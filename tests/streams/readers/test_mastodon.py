import json

import pytest

CONTEXT = "https://www.w3.org/ns/activitystreams"
PUBLIC, ACTOR = f"{CONTEXT}#Public", "https://m.example/users/hana"


def toot(text, to, cc=()):
    note = {"id": f"{ACTOR}/{text}", "published": "2024-08-31T11:00:00Z", "content": f"<p>{text}</p>", "to": to}
    return {"type": "Create", "actor": ACTOR, "object": note | {"cc": cc}}


@pytest.mark.parametrize("indent", [None, 2])
def test_only_what_anyone_could_read_is_read(read_folder, indent):
    followers = [f"{ACTOR}/followers"]
    items = [
        toot("雨", [PUBLIC]),
        toot("雪", followers, [PUBLIC]),
        toot("内緒", followers),
        toot("私信", ["https://b/c"]),
    ]
    items.append({"type": "Announce", "to": [PUBLIC], "object": "https://b.example/1"})
    files = {
        "outbox.json": {"orderedItems": items},
        "likes.json": {"orderedItems": ["https://b.example/1"]},
        "actor.json": {"type": "Person", "published": "2020-01-01", "summary": "紹介"},
    }
    result = read_folder(
        {name: json.dumps({"@context": CONTEXT} | file, indent=indent) for name, file in files.items()}
    )
    assert (result.texts, result.sources, result.rejected) == (["雨", "雪"], ["m.example/users/hana"] * 2, [])
    assert result.skipped == {"private": 1, "direct": 1, "repost": 1}
