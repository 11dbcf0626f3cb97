import gzip
import json

import pytest

from saijiki.web.writes import LARGEST_BODY, MOST_LABELS

POST = {"timestamp": "2024-08-01T12:00", "text": "窓を閉めて冷房をつけた。"}
PAIR = {"first": "窓を閉める", "then": "冷房をつける"}
JSON, LINES = ({"Content-Type": f"application/{kind}"} for kind in ("json", "x-ndjson"))


def test_a_post_sent_twice_counts_once(blank):
    first, second = (blank.post("/api/posts", json=body).json() for body in (POST, [POST]))
    assert (first["posts"], second["posts"], second["duplicates"]) == (1, 0, 1)
    assert blank.almanac.event("冷房をつける").months == {"2024-08": 1}


def test_a_bad_line_is_named_and_the_good_ones_are_kept(blank):
    body = "\r\n".join([json.dumps(POST), "{broken", "", json.dumps({"text": "日付がない。"})])
    counted = blank.post("/api/posts", content=body, headers=LINES).raise_for_status().json()
    assert counted["posts"] == 1
    assert [rejected["where"] for rejected in counted["rejections"]] == ["HTTP, line 2", "HTTP, line 4"]
    assert len(blank.get("/api/status").json()["rejections"]) == 2


@pytest.mark.parametrize(("lines", "headers"), [(False, JSON), (True, LINES)])
def test_a_body_may_begin_with_a_byte_order_mark(blank, lines, headers):
    body = (json.dumps(POST, ensure_ascii=False) + "\n" * lines).encode("utf-8-sig")
    assert blank.post("/api/posts", content=body, headers=headers).json()["posts"] == 1


def test_json_lines_sent_as_json_are_told_their_type(blank):
    reply = blank.post("/api/posts", content=f"{json.dumps(POST)}\n" * 2, headers=JSON)
    assert reply.status_code == 400 and LINES["Content-Type"] in reply.json()["error"]


def test_bad_bodies_are_refused_and_store_nothing(blank):
    too_large = b" " * (LARGEST_BODY + 1)
    for path, content, headers, status in [
        ("posts", json.dumps(POST), {"Content-Type": "text/plain"}, 415),
        ("posts", gzip.compress(json.dumps(POST).encode()), JSON | {"Content-Encoding": "gzip"}, 415),
        ("posts", "{broken", JSON, 400),
        ("posts", "[" * 100_000, JSON, 400),
        ("posts", "[1, null]", JSON, 422),
        ("posts", too_large, JSON, 413),
        ("posts", iter([too_large]), JSON, 413),
        ("labels", json.dumps([PAIR | {"class": "summer"}] * (MOST_LABELS + 1)), JSON, 413),
        ("labels", json.dumps([PAIR | {"class": "summer"}, PAIR | {"class": "rainy"}]), JSON, 400),
        ("labels", json.dumps(PAIR | {"class": 3}), JSON, 400),
    ]:
        assert blank.post(f"/api/{path}", content=content, headers=headers).status_code == status
    held = blank.almanac.status()
    assert (held.posts, held.labels) == (0, 0)


def test_a_label_decides_the_class_until_it_is_undone(own_site):
    def listed_as():
        return [
            c["class"]
            for c in own_site.get("/api/neighbours?text=冷房をつける").json()["items"]
            if PAIR.items() <= c.items()
        ]

    assert own_site.post("/api/labels", json=PAIR | {"class": "winter"}).json() == {"labels": 1}
    assert listed_as() == ["winter"]
    assert own_site.get("/api/learning").json()["curve"] == [0]
    assert own_site.delete("/api/labels", params=PAIR).status_code == 204
    assert listed_as() == ["summer"]
    assert own_site.delete("/api/labels", params=PAIR).status_code == 404


def test_a_read_only_server_takes_no_write(serve):
    client = serve(read_only=True)
    assert client.post("/api/posts", json=POST).status_code == 403
    assert client.post("/api/labels", json=PAIR | {"class": "summer"}).status_code == 403
    assert client.delete("/api/labels", params=PAIR).status_code == 403
    assert client.almanac.version() == (0, 0)
