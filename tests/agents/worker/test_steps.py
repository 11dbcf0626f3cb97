import json
from contextlib import closing
from types import SimpleNamespace

from saijiki.agents import labels
from saijiki.agents.worker_steps import Steps
from saijiki.streams.kafka.fetching import Fetched
from saijiki.streams.kafka.topics import Topic
from saijiki.streams.store import published
from saijiki.streams.store.lease import Lease
from saijiki.streams.store.store import Store


def test_a_label_in_the_words_of_a_listed_chain_is_about_that_chain(store_url, prefix):
    shown = {"first": "これは出来事に読めない", "then": "。"}
    id_ = labels.identify({"first": "窓を閉める", "then": "冷房をつける"}, None)["id"]
    with closing(Store(store_url, prefix)) as store:
        lease = Lease(store)
        assert lease.take()
        published.publish(store, lease.token, {"chain": {"entries": [shown | {"id": id_}]}}, [])
        lease.release()
        message = SimpleNamespace(value=json.dumps(shown | {"class": "summer"}).encode())
        Steps(store, producer=None).record_labels(Fetched(Topic("labels", "one", 1), [message]))
        assert labels.classes(labels.read(store), "chain") == {id_: "summer"}
