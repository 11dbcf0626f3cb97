import shutil
import threading
from contextlib import ExitStack, contextmanager
from importlib.resources import files

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import saijiki
from saijiki.web.server import Server

PATIENCE = 90  # Seconds. Only a failing test waits so long.


@contextmanager
def serving(almanac, **options):
    """A client of a real server, with its `url`, `almanac` and `stop`."""
    ready = threading.Event()
    server = Server(almanac, ready=lambda _: ready.set(), **{"port": 0} | options)
    thread = threading.Thread(target=server.run)
    thread.start()

    def stop():
        server.should_exit = True
        thread.join()

    try:
        assert ready.wait(PATIENCE)
        with httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False) as client:
            client.url, client.almanac, client.stop = server.url, almanac, stop
            yield client
    finally:
        stop()


def fill(almanac):
    almanac.add(saijiki.read([str(files("saijiki") / "data" / "sample.jsonl")]))
    almanac.refresh()
    return almanac


@pytest.fixture(scope="session")
def site(store_url):
    """A server of the sample. Tests only read it."""
    with saijiki.open(redis=store_url, prefix="web-diary") as almanac, serving(fill(almanac)) as client:
        yield client


@pytest.fixture
def almanac(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        yield almanac


@pytest.fixture
def serve(almanac):
    """Starts a server of the test's own store."""
    with ExitStack() as stack:
        yield lambda store=almanac, **options: stack.enter_context(serving(store, **options))


@pytest.fixture
def blank(serve):
    return serve()


@pytest.fixture
def diary(almanac):
    return fill(almanac)


@pytest.fixture
def own_site(diary, serve):
    return serve(diary)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds this thread's event loop, so it lasts no longer than a module."""
    binary = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=binary or pytest.skip("Chromium is not installed"))
        expect.set_options(timeout=PATIENCE * 1000)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script throws, or the page breaks its policy or asks another server."""
    faults = []
    with ExitStack() as stack:

        def visit(client, path="/", **options):
            context = stack.enter_context(browser.new_context(base_url=client.url, **{"locale": "en-US"} | options))
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.on("request", lambda request: request.url.startswith(client.url) or faults.append(request.url))
            page.goto(path)
            return page

        yield visit
    assert faults == []
