from dataclasses import asdict

from prometheus_client.parser import text_string_to_metric_families

import saijiki
from saijiki.streams.feeds.state import Health
from saijiki.streams.store.server import embedded


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return [sample for family in families for sample in family.samples]


def values(client):
    return {sample.name: sample.value for sample in samples(client)}


def test_metrics_agree_with_the_status(site):
    status, found = site.almanac.status(), values(site)
    assert (found["saijiki_posts_total"], found["saijiki_chains"]) == (status.posts, status.chains)
    assert found["saijiki_store_up"] == 1


def test_requests_are_timed_by_route_and_not_by_path(site):
    site.get("/api/chains")
    site.get("/made-up")
    routes = {sample.labels.get("route") for sample in samples(site)}
    assert "/api/chains" in routes and "/made-up" not in routes


def test_a_feed_is_failing_until_it_next_succeeds(blank):
    health, notes = Health("https://diary.example/feed"), blank.almanac.store.notes("feeds")
    health.fail("HTTP 500")
    notes.put("diary", asdict(health))
    assert values(blank)["saijiki_feeds_failing"] == 1
    health.succeed()
    notes.put("diary", asdict(health))
    assert values(blank)["saijiki_feeds_failing"] == 0


def test_a_lost_store_shows_in_health_metrics_and_replies(serve, tmp_path):
    with embedded(tmp_path) as url:
        almanac = saijiki.open(redis=url)
        client = serve(almanac)
        assert client.get("/healthz").json() == {"status": "ok"}
    with almanac:
        assert [client.get(path).status_code for path in ("/healthz", "/api/chains")] == [503, 503]
        assert values(client)["saijiki_store_up"] == 0
