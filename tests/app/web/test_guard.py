import pytest

from saijiki import SaijikiError
from saijiki.web.guard import check_address

POST = {"timestamp": "2024-08-01", "text": "窓を閉めた。"}
TOKEN = "a-long-secret-for-the-tests"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "almanac.example"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(SaijikiError, match="needs a token"):
        check_address(host, None)
    with pytest.raises(SaijikiError, match="a token is made of"):
        check_address(host, "")
    check_address(host, TOKEN)


def test_the_default_address_is_loopback(site):
    assert site.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8765", 200),
        ("LOCALHOST", 200),
        ("[::1]:8765", 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("127.0.0.1.other.example:8765", 400),
        ("localhost@other.example", 400),
    ],
)
def test_without_a_token_only_loopback_names_are_answered(site, host, status):
    assert site.get("/api/status", headers={"Host": host}).status_code == status


def test_other_sites_cannot_write(blank):
    for headers in [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
    ]:
        assert blank.post("/api/posts", json=POST, headers=headers).status_code == 403
    assert blank.almanac.status().posts == 0
    assert blank.post("/api/posts", json=POST, headers={"Origin": blank.url}).json()["posts"] == 1


def test_other_sites_may_link_but_not_read(site):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert site.get("/", headers=headers | {"Sec-Fetch-Mode": "navigate"}).status_code == 200
    assert site.get("/api/chains", headers=headers | {"Sec-Fetch-Mode": "cors"}).status_code == 403


def test_a_token_guards_every_route_but_the_health_check(serve):
    client, bearer = serve(token=TOKEN), {"Authorization": f"Bearer {TOKEN}"}
    for path, methods in client.get("/openapi.json", headers=bearer).json()["paths"].items():
        for method in methods:
            for headers in ({}, {"Authorization": f"Bearer {TOKEN}x"}):
                assert client.request(method, path, headers=headers).status_code == (200 if path == "/healthz" else 401)
    assert client.get("/api/status", headers=bearer | {"Host": "almanac.example"}).status_code == 200


def test_a_session_cookie_stands_for_the_token_without_holding_it(serve):
    client = serve(token=TOKEN)
    cookie = client.post("/api/session", headers={"Authorization": f"Bearer {TOKEN}"}).headers["set-cookie"]
    assert TOKEN not in cookie and "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert client.get("/api/status").status_code == 200
