"""The dashboard's files. Every page is the same shell, which static/main.js fills from the API."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

STATIC = Path(__file__).with_name("static")
PAGES = ("/", "/chains", "/search", "/event", "/chain", "/causes", "/cause", "/drift", "/label", "/health")

router = APIRouter(include_in_schema=False)
static_files = StaticFiles(directory=STATIC)


def shell(status: int = 200, headers: Mapping[str, str] | None = None) -> HTMLResponse:
    return HTMLResponse((STATIC / "index.html").read_bytes(), status, headers)


async def _page() -> HTMLResponse:
    return shell()


for path in PAGES:
    router.add_api_route(path, _page, methods=["GET", "HEAD"])
