"""Our four topics: creating them, telling one incarnation from another, and finding their ends."""

from collections.abc import Iterable
from dataclasses import dataclass

from kafka import IsolationLevel, KafkaAdminClient, OffsetSpec, TopicPartition
from kafka.errors import NoError, TopicAlreadyExistsError, UnknownTopicOrPartitionError, for_code

from saijiki.streams.kafka.clients import connect, explained
from saijiki.streams.kafka.cluster import MAX_MESSAGE_BYTES, Cluster

POSTS, LABELS, CHAINS, REJECTED = "posts", "labels", "chains", "rejected"
INPUTS = (POSTS, LABELS)
PARTITIONS = {POSTS: 12, LABELS: 1, CHAINS: 1, REJECTED: 1}
REPLICAS = 3
SETTINGS = {
    "max.message.bytes": str(MAX_MESSAGE_BYTES),
    "retention.ms": str(30 * 24 * 3600 * 1000),
    # Were a producer to stamp a message with its post's date, retention would delete an old archive at once.
    "message.timestamp.type": "LogAppendTime",
}


@dataclass(frozen=True)
class Topic:
    """`id` differs between clusters, and changes when a topic is deleted and created again."""

    name: str
    id: str
    partitions: int

    def place(self, partition: int) -> str:
        """The name under which the store keeps this partition's offset."""
        return f"{self.id}/{partition}"


class Topics:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._admin = connect(KafkaAdminClient, cluster, request_timeout_ms=10_000)
        with explained("cannot describe the Kafka cluster"):
            self.cluster_id: str = self._admin.describe_cluster()["cluster_id"]

    def close(self) -> None:
        self._admin.close()

    def find(self, kinds: Iterable[str]) -> dict[str, Topic]:
        """Those of the topics that exist, by kind."""
        kind_of = {self.cluster.topic(kind): kind for kind in kinds}
        with explained("cannot look up Kafka's topics"):
            descriptions = self._admin.describe_topics(list(kind_of))
        found = {}
        for description in descriptions:
            name, error = description["name"], for_code(description["error_code"])
            if error is NoError:
                identity = description.get("topic_id") or f"{self.cluster_id}/{name}"
                found[kind_of[name]] = Topic(name, identity, len(description["partitions"]))
            elif error is not UnknownTopicOrPartitionError:
                with explained(f"cannot use the topic {name}"):
                    raise error
        return found

    def ensure(self, kinds: Iterable[str] = PARTITIONS) -> dict[str, Topic]:
        """The topics by kind. Missing ones are created; existing ones are left as they are."""
        found = self.find(kinds)
        missing = [kind for kind in kinds if kind not in found]
        for kind in missing:
            self._create(kind)
        return self.ensure(kinds) if missing else found

    def extents(self, topic: Topic) -> list[range]:
        """The offsets that each partition holds, up to its oldest open transaction."""
        partitions = [TopicPartition(topic.name, number) for number in range(topic.partitions)]
        with explained(f"cannot read the offsets of {topic.name}"):
            starts, ends = (
                self._admin.list_partition_offsets(dict.fromkeys(partitions, side), IsolationLevel.READ_COMMITTED)
                for side in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
            )
        return [range(starts[partition].offset, ends[partition].offset) for partition in partitions]

    def _create(self, kind: str) -> None:
        name = self.cluster.topic(kind)
        with explained(f"cannot create the topic {name}"):
            replicas = min(REPLICAS, len(self._admin.describe_cluster()["brokers"]))
            wanted = {"num_partitions": PARTITIONS[kind], "replication_factor": replicas, "configs": SETTINGS}
            [outcome] = self._admin.create_topics({name: wanted}, raise_errors=False)["topics"]
            if (error := for_code(outcome["error_code"])) not in (NoError, TopicAlreadyExistsError):
                raise error(outcome["error_message"])
            self._admin.wait_for_topics([name], timeout_ms=30_000)
