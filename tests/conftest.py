"""Servers shared by the whole test run. Each test keeps to its own key prefix."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
import redis
from hypothesis import HealthCheck, settings

from saijiki.streams.store.server import embedded

# The same examples on every run, and no verdict that depends on how long they take.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


def _answers(url):
    with suppress(redis.ConnectionError, redis.TimeoutError), redis.Redis.from_url(url) as client:
        return client.ping()


@pytest.fixture(scope="session")
def redis_url():
    """The system's own redis-server, on a Unix socket."""
    binary = shutil.which("redis-server") or pytest.skip("redis-server is not installed")
    with tempfile.TemporaryDirectory(prefix="saijiki-test-", dir="/tmp") as folder:
        socket = Path(folder, "socket")
        command = [binary, "--port", "0", "--unixsocket", socket, "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            while not (socket.exists() and _answers(f"unix://{socket}")):
                assert server.poll() is None, "redis-server did not start"
                time.sleep(0.01)
            yield f"unix://{socket}"
            server.terminate()


@pytest.fixture(scope="session")
def store_url(tmp_path_factory):
    """An embedded server."""
    with embedded(tmp_path_factory.mktemp("store")) as url:
        yield url


@pytest.fixture
def prefix():
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_the_environment():
    """A developer's SAIJIKI_REDIS must not send a test to their real store, nor their terminal shape its output."""
    terminal = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SAIJIKI_") or name in terminal]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_works():
    """A shell starts `pytest &` with SIGINT ignored, which the commands that tests interrupt would inherit."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _fail_if_skipped_in_ci(report):
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI runs every test, but this one was skipped: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture(scope="session")
def start_broker(tmp_path_factory):
    """Starts real Kafka brokers with deploy/kafka/run."""
    from rig import Broker

    if not (shutil.which("java") and shutil.which("mvn")):
        pytest.skip("a Kafka broker needs Java 17+ and Maven")
    return lambda *args, **kwargs: Broker(tmp_path_factory.mktemp("kafka"), *args, **kwargs)


@pytest.fixture(scope="session")
def broker(start_broker):
    """`broker.hosts` is its address. Each test keeps to its own topic prefix."""
    broker = start_broker()
    yield broker
    broker.close()
