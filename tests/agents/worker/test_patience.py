import time

from kafka_clients import kcat, post
from rig import wait_for

from saijiki.agents import learn
from saijiki.agents.worker_patience import PatientLearner
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.topics import POSTS


def test_refreshes_are_rarer_under_a_backlog_unless_one_is_awaited(site, broker, sample_posts, monkeypatch):
    def due_after(refreshes_long):
        monkeypatch.setattr(
            learn, "state", lambda _: last | {"seconds": 100, "finished": time.time() - 100 * refreshes_long}
        )
        return PatientLearner(store).due()

    store, topic = site.almanac.store, site.topics.ensure([POSTS])[POSTS]
    site.almanac.add(sample_posts[:10])
    site.almanac.refresh()
    site.almanac.add(sample_posts[10:20])
    last = learn.state(store)
    assert due_after(learn.REST_AFTER_MUCH + 1)

    monkeypatch.setattr(lag, "STALE_SECONDS", 600)
    kcat(broker, "-P", "-t", site.posts, lines=[post(n) for n in range(lag.BACKLOG_MESSAGES + 1)])
    wait_for(lambda: site.topics.extents(topic), "every partition to have its leader")
    lag.record(site.topics, topic, store)
    assert not due_after(learn.REST_AFTER_MUCH + 1)
    assert due_after(learn.REST_AFTER_LITTLE + 1)
    store.notes("tuning").put("wanted", last | {"posts": 20})
    assert due_after(0)
