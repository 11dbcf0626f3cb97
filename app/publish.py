"""Sending an archive to the posts topic."""

from collections.abc import Callable, Iterable

from saijiki.models.errors import SaijikiError
from saijiki.results import Summary
from saijiki.streams.batches import batches
from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.pacing import paced
from saijiki.streams.kafka.producer import PostProducer
from saijiki.streams.post import Post, Record, Rejected, tallied

BATCH_POSTS, BATCH_CHARACTERS = 5000, 2_000_000


def publish(
    cluster: Cluster,
    records: Iterable[Record],
    *,
    pace: float | None = None,
    on_reject: Callable[[Rejected], None] = lambda _: None,
    progress: Callable[[Summary], None] = lambda _: None,
) -> Summary:
    """Send the posts among the records: at once, or by date with `pace` seconds to a month.

    The summary's `posts` counts only what the broker acknowledged.
    """
    published = Summary()
    posts = (record for record in tallied(records, published, on_reject) if isinstance(record, Post))
    with PostProducer(cluster) as producer:
        at_once = batches(posts, lambda post: len(post.text), BATCH_CHARACTERS, BATCH_POSTS)
        for batch in paced(posts, pace) if pace else at_once:
            try:
                too_large = producer.publish(batch)
            except KafkaFailure as failure:
                so_far = f"{published.posts:,} posts were acknowledged before that; publishing again is safe"
                raise SaijikiError(f"{failure} ({so_far})") from failure
            published.posts += len(batch) - len(too_large)
            published.rejected += len(too_large)
            for record in too_large:
                on_reject(record)
            progress(published)
    return published
