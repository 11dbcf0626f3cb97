"""Who may ask what. Every request passes through here first."""

import hashlib
import hmac
import ipaddress
import re

from fastapi import APIRouter, Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saijiki.models.errors import SaijikiError
from saijiki.web import dashboard
from saijiki.web.replies import problem

# They say nothing about the store's contents, and a sign-in page or a health check needs them.
OPEN_PATHS = ("/healthz", "/static/")
HEADERS = {
    # Trusted Types make the browser refuse any attempt to parse a string as markup.
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9.-]+))(?::\d+)?", re.IGNORECASE)

router = APIRouter(tags=["access"])


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower().removesuffix(".") == "localhost"


def check_address(host: str, token: str | None) -> None:
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise SaijikiError("a token is made of ASCII letters, digits and punctuation, with no spaces")
    if token is None and not is_loopback(host):
        raise SaijikiError(
            f"other machines can reach {host!r}, so it needs a token: set SAIJIKI_TOKEN to a long random secret"
        )


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self._refusal(Request(scope)) or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> Response | None:
        # Another site can point its own name at 127.0.0.1 (DNS rebinding). That gains it no token, where one is needed.
        host = _HOST.fullmatch(request.headers.get("host", ""))
        if not self._token and not (host and is_loopback(host[1] or host[2])):
            return problem(400, "without a token, this server answers only to localhost, 127.0.0.1 and [::1]")
        if _is_cross_site(request):
            return problem(403, "requests from other sites are refused")
        path = request.scope["path"]
        if not self._token or path.startswith(OPEN_PATHS) or _shows_token(request, self._token):
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if path in dashboard.PAGES:
            return dashboard.shell(401, challenge)  # It asks for the token.
        return problem(401, "this server needs its token: send `Authorization: Bearer TOKEN`", challenge)


@router.post("/api/session", status_code=204)
async def sign_in(request: Request, response: Response) -> None:
    """Trade the bearer token for a cookie, which is what a browser's links and event streams can send."""
    if token := request.app.state.token:
        response.set_cookie(*_cookie(token), httponly=True, samesite="strict", secure=request.url.scheme == "https")


def _is_cross_site(request: Request) -> bool:
    """Another site may link to a page, and nothing more. Programs send neither header."""
    headers = request.headers
    if request.method == "GET" and headers.get("sec-fetch-mode") == "navigate":
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()


def _shows_token(request: Request, token: str) -> bool:
    name, value = _cookie(token)
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    shown, wanted = (bearer.strip(), token) if scheme.lower() == "bearer" else (request.cookies.get(name, ""), value)
    return hmac.compare_digest(shown.encode(), wanted.encode())


def _cookie(token: str) -> tuple[str, str]:
    """Servers on one host share their cookies, so each token has a name of its own."""
    digest = hmac.new(token.encode(), b"saijiki session", hashlib.sha256).hexdigest()
    return f"saijiki-{digest[:8]}", digest[8:]
