"""Downloading a feed, within limits of time, size and connections."""

import asyncio
import os
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, Self
from weakref import WeakValueDictionary

import aiohttp
from yarl import URL

from saijiki.models.errors import SaijikiError
from saijiki.streams.feeds.addresses import is_public, shown, web_url

MAX_BYTES = 32 << 20
MAX_REDIRECTS = 10
MAX_RETRY_AFTER = 7 * 24 * 3600
CONNECTIONS = 100
_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"
_PERMANENT, _TEMPORARY = (301, 308), (302, 303, 307)


class FeedFailure(SaijikiError):
    """One feed could not be read this time. `retry_after` is the seconds that its server asked us to stay away."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Request:
    url: URL
    etag: str | None = None
    modified: str | None = None
    moved_to: str | None = None
    """Where permanent redirects led last time; the request starts there."""
    moved_publicly: bool = False
    """Whether a public address sent us there, so that it must still be public itself."""
    troubled: bool = False
    """The feed failed last time. Such feeds share half of the connections, so they cannot crowd out the rest."""


@dataclass(frozen=True)
class Answer:
    body: bytes | None
    """None if the feed has not changed."""
    url: str
    content_type: str | None
    etag: str | None
    modified: str | None
    moved_to: str | None
    moved_publicly: bool


@dataclass
class _Trip:
    """One request and its redirects."""

    url: URL
    seconds_left: float
    public_only: bool
    met_public: bool = False
    refused: bool = False


_trip: ContextVar[_Trip] = ContextVar("trip")


class Fetcher:
    def __init__(self, per_host: int, timeout: float, contact: str | None, public: Callable[[str], bool] = is_public):
        self._per_host, self._timeout, self._public = per_host, timeout, public
        self._agent = f"saijiki/{version('saijiki')} (feed reader{f'; +{contact}' if contact else ''})"
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self._lanes: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def __aenter__(self) -> Self:
        # No connection is reused, so each passes `_socket`, and a thousand hosts leave no thousand idle sockets.
        connector = aiohttp.TCPConnector(limit=0, force_close=True, use_dns_cache=False, socket_factory=self._socket)
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": self._agent, "Accept": _ACCEPT},
            timeout=aiohttp.ClientTimeout(),
        )
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._session.close()

    @asynccontextmanager
    async def fetch(self, request: Request) -> AsyncIterator[Answer]:
        """The answer counts as a connection until the block ends, which bounds the bodies waiting in memory."""
        moved_to, moved_publicly, permanent = request.moved_to, request.moved_publicly, True
        trip = _Trip(URL(moved_to) if moved_to else request.url, self._timeout, moved_publicly)
        for _ in range(MAX_REDIRECTS + 1):
            async with AsyncExitStack() as held:
                async with self._turn(trip.url, request.troubled):
                    await held.enter_async_context(self._connections)
                    response, body = await self._get(request, trip)
                if response.status not in _PERMANENT + _TEMPORARY:
                    etag, modified = _validator(response, "ETag"), _validator(response, "Last-Modified")
                    if body is None:
                        etag, modified = etag or request.etag, modified or request.modified
                    kind = response.headers.get("Content-Type")
                    yield Answer(body, shown(trip.url), kind, etag, modified, moved_to, moved_publicly)
                    return
            trip.url, trip.public_only = _destination(response, trip.url), trip.public_only or trip.met_public
            if permanent := permanent and response.status in _PERMANENT:
                moved_to, moved_publicly = str(trip.url), trip.public_only
        raise FeedFailure(f"more than {MAX_REDIRECTS} redirects")

    @asynccontextmanager
    async def _turn(self, url: URL, troubled: bool) -> AsyncIterator[None]:
        host = (url.raw_host, url.port)
        lanes: list[tuple[object, int]] = [(host, self._per_host)]
        if troubled:
            lanes[:0] = [((host, "troubled"), max(1, self._per_host // 2)), ("troubled", CONNECTIONS // 2)]
        async with AsyncExitStack() as held:
            for name, width in lanes:
                await held.enter_async_context(self._lanes.setdefault(name, asyncio.Semaphore(width)))
            yield

    async def _get(self, request: Request, trip: _Trip) -> tuple[aiohttp.ClientResponse, bytes | None]:
        conditions = {"If-None-Match": request.etag, "If-Modified-Since": request.modified}
        headers = {name: value for name, value in conditions.items() if value}
        conditional, started = bool(headers), time.monotonic()
        _trip.set(trip)
        try:
            async with (
                asyncio.timeout(trip.seconds_left),
                self._session.get(_signed(trip.url, request.url), headers=headers, allow_redirects=False) as response,
            ):
                if response.status in _PERMANENT + _TEMPORARY or (response.status == 304 and conditional):
                    return response, None
                if response.status not in (200, 203, 226):
                    wait = retry_after(response.headers.get("Retry-After"), response.headers.get("Date"))
                    raise FeedFailure(f"HTTP {response.status} {response.reason or ''}".strip(), wait)
                return response, await _body(response)
        except TimeoutError:
            raise FeedFailure(f"timed out after {self._timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            refusal = f"refused a redirect from a public address to a private one, {trip.url.host}"
            raise FeedFailure(refusal if trip.refused else _cause(error)) from error
        finally:
            trip.seconds_left -= time.monotonic() - started

    def _socket(self, address: Any) -> socket.socket:
        """The guard sees the very address about to be connected to, so a name cannot resolve one way for it alone."""
        family, kind, protocol, _, (ip, *_) = address
        trip = _trip.get()
        if self._public(ip):
            trip.met_public = True
        elif trip.public_only:
            trip.refused = True
            raise PermissionError(ip)
        return socket.socket(family, kind, protocol)


def retry_after(header: str | None, server_time: str | None = None) -> float:
    """The seconds that a Retry-After header asks for. A date is measured on the server's own clock."""
    header = (header or "").strip()
    if header.isascii() and header.isdigit():
        return min(float(header), MAX_RETRY_AFTER)
    until = _http_time(header)
    return min(max(until - (_http_time(server_time) or time.time()), 0), MAX_RETRY_AFTER) if until else 0


def _http_time(text: str | None) -> float | None:
    try:
        moment = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


async def _body(response: aiohttp.ClientResponse) -> bytes:
    too_large = f"the feed is larger than the limit of {MAX_BYTES >> 20} MB"
    if (response.content_length or 0) > MAX_BYTES:
        raise FeedFailure(too_large)
    body = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):  # aiohttp inflates no further ahead than we read.
        body += chunk
        if len(body) > MAX_BYTES:
            raise FeedFailure(too_large)
    return bytes(body)


def _destination(response: aiohttp.ClientResponse, here: URL) -> URL:
    if not (location := response.headers.get("Location")):
        raise FeedFailure(f"HTTP {response.status} without a Location")
    try:
        return web_url(location, here).with_user(None)
    except SaijikiError as error:
        raise FeedFailure(f"refused a redirect: {error}") from None


def _signed(url: URL, subscribed: URL) -> URL:
    """The subscription's credentials go to its own origin, and along when that only turns to https."""
    upgraded = url.scheme == "https" and url.raw_host == subscribed.raw_host and url.is_default_port()
    if upgraded or (url.scheme, url.raw_host, url.port) == (subscribed.scheme, subscribed.raw_host, subscribed.port):
        return url.with_user(subscribed.user).with_password(subscribed.password)
    return url


def _validator(response: aiohttp.ClientResponse, name: str) -> str | None:
    value = response.headers.get(name, "")
    return value if value and value.isascii() and value.isprintable() else None


def _cause(error: Exception) -> str:
    """aiohttp's own messages quote the URL, secrets and all."""
    match error:
        case aiohttp.ClientConnectorDNSError():
            return f"cannot find the host {error.host}"
        case aiohttp.ClientConnectorCertificateError():
            return f"the TLS certificate is not trusted: {getattr(error.certificate_error, 'verify_message', '')}"
        case aiohttp.ClientSSLError():
            return f"TLS failed: {getattr(error.os_error, 'reason', '')}"
        case aiohttp.ClientConnectorError():
            return (
                f"cannot connect to {error.host}:{error.port}: {os.strerror(error.errno) if error.errno else 'failed'}"
            )
        case aiohttp.ClientPayloadError():
            return "the answer was cut off, or its compression is broken"
        case aiohttp.ClientResponseError():
            return f"the answer is not valid HTTP: {error.message}"
        case aiohttp.ClientConnectionError() | OSError():
            return "the server closed the connection"
    return "the URL cannot be requested"
