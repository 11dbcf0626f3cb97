"""The web application, and the server that runs it."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from types import FrameType
from typing import Any

import orjson
import uvicorn
from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from saijiki.almanac import Almanac
from saijiki.models.errors import SaijikiError
from saijiki.web import dashboard, guard, monitoring, queries, replies, stream, writes
from saijiki.web.upkeep import Upkeep

DEFAULT_PORT = 8765
# While a refresh runs, each write to a socket waits this long to get the interpreter back. Python's own 5 ms
# add up to seconds over a few hundred stream clients.
SWITCH_SECONDS = 0.0005


def run(
    almanac: Almanac,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    token: str | None = None,
    ready: Callable[[str], None] | None = None,
    read_only: bool = False,
) -> None:
    """Serve until interrupted. `ready` is given the dashboard's URL once it answers; port 0 takes any free port."""
    sys.setswitchinterval(SWITCH_SECONDS)
    Server(almanac, host, port, token, ready, read_only).run()


class Server(uvicorn.Server):
    """Listens from the moment it is made. Outside the main thread, set `should_exit` to end `run`."""

    def __init__(
        self,
        almanac: Almanac,
        host: str = "127.0.0.1",
        port: int = DEFAULT_PORT,
        token: str | None = None,
        ready: Callable[[str], None] | None = None,
        read_only: bool = False,
    ) -> None:
        guard.check_address(host, token)
        self._app, self._ready = create_app(almanac, token, read_only), ready
        self._socket = listen(host, port)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            self._app, log_level="error", access_log=False, server_header=False, ws="none", timeout_graceful_shutdown=3
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self._socket:
            super().run([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        self.force_exit = False  # Stopping takes seconds at most, and a second Ctrl-C would end it in a traceback.

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._ready:
            await asyncio.to_thread(self._ready, self.url)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.broadcast.close()  # The server waits for open responses, and streams never end by themselves.
        await super().shutdown(sockets)


def create_app(almanac: Almanac, token: str | None = None, read_only: bool = False) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with app.state.broadcast.running():
            with Upkeep(almanac, refresh=not read_only):
                yield

    app = _Described(
        title="saijiki",
        summary="Seasonal event chains and causes, mined from Japanese blog posts.",
        version=version("saijiki"),
        lifespan=lifespan,
        docs_url=None,  # Both of FastAPI's viewers load scripts from the network.
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"model": replies.Problem}, "503": {"model": replies.Problem}},
        exception_handlers=replies.HANDLERS,
    )
    app.state.almanac, app.state.token, app.state.read_only = almanac, token, read_only
    app.state.broadcast = stream.Broadcast(almanac)
    app.state.metrics = monitoring.Metrics(almanac, app.state.broadcast)
    for module in (queries, writes, stream, monitoring, guard, dashboard):
        app.include_router(module.router)
    app.mount("/static", dashboard.static_files)
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=1)
    app.add_middleware(guard.Guard, token=token)
    app.add_middleware(monitoring.Timing, metrics=app.state.metrics)
    return app


class _Described(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Python's `class_` is `class` in every reply, and so in their description."""
        described = orjson.loads(orjson.dumps(super().openapi()).replace(b'"class_"', b'"class"'))
        described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return described | {"security": [{"token": []}] if self.state.token else []}


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SaijikiError(f"cannot listen on {host}, port {port}: {cause}; try another --host or --port") from error
    # asyncio leaves Nagle's algorithm on for a socket made this way, which holds each reply back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
