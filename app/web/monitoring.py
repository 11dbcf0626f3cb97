"""A health check, and metrics for Prometheus."""

import time
from collections import Counter
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saijiki.almanac import Almanac
from saijiki.models.errors import SaijikiError
from saijiki.web.replies import Opened, json_reply, problem
from saijiki.web.stream import Broadcast

# Fields of the store's status, with what they count.
COUNTERS = {
    "posts": "Posts counted.",
    "sentences": "Sentences analysed.",
    "duplicates": "Posts skipped because the store had seen them.",
    "rejected": "Bad records.",
}
GAUGES = {
    "chains": ("chains", "Chains listed."),
    "labels": ("labels", "Your labels that stand."),
    "posts_since_refresh": ("posts_since_refresh", "Posts that the lists do not yet take in."),
    "memory_bytes": ("memory_bytes", "Memory that the store uses."),
    "memory_budget": ("memory_budget_bytes", "Memory that the store may use."),
    "exact": ("counts_exact", "1 until the store has had to evict."),
}
PARTITION_GAUGES = {
    "lag": "Messages not yet counted.",
    "lost": "Messages that retention deleted before they were counted.",
    "stale": "1 when no worker has lately checked the partition.",
}

router = APIRouter(tags=["monitoring"])


class Metrics(Collector):
    def __init__(self, almanac: Almanac, broadcast: Broadcast) -> None:
        self._almanac, self._broadcast = almanac, broadcast
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self.requests = Histogram(
            "saijiki_http_request_seconds", "Time until a reply begins.", ["route", "status"], registry=self.registry
        )

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("saijiki_stream_clients", "Clients of /api/stream.", self._broadcast.clients)
        try:
            status = self._almanac.status()
        except SaijikiError:
            status = None
        yield GaugeMetricFamily("saijiki_store_up", "1 when the store answers.", status is not None)
        if status is None:
            return
        for field, meaning in COUNTERS.items():
            yield CounterMetricFamily(f"saijiki_{field}", meaning, getattr(status, field))
        for field, (name, meaning) in GAUGES.items():
            yield GaugeMetricFamily(f"saijiki_{name}", meaning, getattr(status, field))
        yield GaugeMetricFamily("saijiki_feeds", "Feeds followed.", len(status.feeds))
        failing = sum(feed["failures"] > 0 for feed in status.feeds)
        yield GaugeMetricFamily("saijiki_feeds_failing", "Feeds whose last poll failed.", failing)
        for field, meaning in PARTITION_GAUGES.items():
            family = GaugeMetricFamily(f"saijiki_kafka_{field}", meaning, labels=["topic", "partition"])
            sums: Counter[tuple[str, str]] = Counter()  # Two clusters may have a topic of one name.
            for row in status.partitions:
                sums[row["topic"], str(row["partition"])] += row[field]
            for place, value in sums.items():
                family.add_metric(place, value)
            yield family


class Timing:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The route, never the path: a client could make up any number of those.
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, send_timed)


@router.get("/healthz")
def healthz(almanac: Opened) -> Response:
    """200 when the store answers, and 503 when it does not. It needs no token."""
    try:
        almanac.version()
    except SaijikiError:
        return problem(503, "the store does not answer")
    return json_reply({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """The store's and the server's figures, in Prometheus's text format."""
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
