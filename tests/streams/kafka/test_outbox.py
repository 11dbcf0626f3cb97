from contextlib import closing

import pytest
from kafka_clients import consume

from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.outbox import forward_changes
from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import CHAINS, Topics
from saijiki.streams.store import published
from saijiki.streams.store.lease import Lease
from saijiki.streams.store.store import Store


class LosingAcknowledgements(Producer):
    def deliver(self, kind, messages):
        super().deliver(kind, messages)
        raise KafkaFailure("no acknowledgement", passing=True)


def test_a_change_is_sent_until_it_is_acknowledged_and_then_no_more(broker, redis_url, prefix):
    cluster = Cluster(broker.hosts, prefix)
    with closing(Topics(cluster)) as topics:
        topic = topics.ensure([CHAINS])[CHAINS]
    with closing(Store(redis_url, prefix)) as store, closing(Producer(cluster)) as producer:
        lease = Lease(store)
        assert lease.take()
        published.publish(store, lease.token, {"list": []}, [{"id": "1", "chain": "a"}, {"id": "2", "chain": "b"}])
        with closing(LosingAcknowledgements(cluster)) as unlucky, pytest.raises(KafkaFailure):
            forward_changes(store, unlucky, topic)
        forward_changes(store, producer, topic)
        published.publish(store, lease.token, {"list": []}, [{"id": "3", "chain": "a"}])
        lease.release()
        forward_changes(store, producer, topic)
        forward_changes(store, producer, topic)
    assert [key + change["id"] for key, change in consume(broker, topic.name)] == ["a1", "b2", "a1", "b2", "a3"]
