"""A blog host on loopback, for the feed poller's tests and benchmark."""

import gzip
import socket
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, Self
from xml.sax.saxutils import escape


@dataclass
class Reply:
    body: bytes | Iterable[bytes] = b""
    """Chunks are sent as they come, with no Content-Length."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


@dataclass(frozen=True)
class Visit:
    path: str
    headers: Message
    time: float


Page = Reply | Callable[[Message], Reply]


def rss(entries: Iterable[Mapping[str, str]], blog: str = "https://blog.example/") -> bytes:
    """Each entry maps RSS elements, such as link and content:encoded, to their text."""
    items = ("".join(f"<{name}>{escape(text)}</{name}>" for name, text in entry.items()) for entry in entries)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>日記</title><link>{blog}</link>\n"
        + "".join(f"<item>{item}</item>\n" for item in items)
        + "</channel></rss>"
    ).encode()


def conditional(body: bytes, delay: float = 0) -> Page:
    """A well-kept feed: compressed, with an ETag."""
    etag, packed = f'"{zlib.crc32(body)}"', gzip.compress(body)
    changed = Reply(packed, 200, {"ETag": etag, "Content-Encoding": "gzip"}, delay)
    return lambda headers: Reply(status=304, delay=delay) if headers["If-None-Match"] == etag else changed


class FeedServer(ThreadingHTTPServer):
    request_queue_size = socket.SOMAXCONN

    def __init__(self, address: str = "127.0.0.1") -> None:
        super().__init__((address, 0), _Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.pages: dict[str, Page] = {}
        self.visits: list[Visit] = []
        self.connections = self.busy = self.busiest = 0
        self.lock, self.release = threading.Lock(), threading.Event()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's also asks DNS for its own name, which may take a long time.
        self.server_port = self.server_address[1]

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.release.set()
        self.shutdown()
        self.server_close()

    def put(self, path: str, page: Page) -> str:
        self.pages[path] = page
        return self.url + path

    def visits_to(self, path: str) -> list[Visit]:
        return [visit for visit in self.visits if visit.path == path]

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self.connections += 1
        return True


class _Handler(BaseHTTPRequestHandler):
    server: FeedServer

    def do_GET(self) -> None:
        server = self.server
        with server.lock:
            server.visits.append(Visit(self.path, self.headers, time.time()))
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
        page = server.pages.get(self.path, Reply(status=404))
        reply = page if isinstance(page, Reply) else page(self.headers)
        server.release.wait(reply.delay)
        with server.lock:
            server.busy -= 1
        length = {"Content-Length": str(len(reply.body))} if isinstance(reply.body, bytes) else {}
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (length | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                self.wfile.write(chunk)

    def log_message(self, format: str, *args: Any) -> None:
        pass
