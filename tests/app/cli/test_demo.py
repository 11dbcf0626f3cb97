import os
import signal

import httpx

from saijiki.models.seasons import CLASSES


def test_the_demo_says_it_is_synthetic_and_touches_no_store_of_the_users(start, tmp_path):
    env = os.environ | {"SAIJIKI_DATA": str(tmp_path / "mine"), "SAIJIKI_REDIS": f"unix://{tmp_path}/mine"}
    process = start("demo", "--no-serve", env=env)
    table, messages = process.communicate()
    assert process.returncode == 0
    assert "synthetic" in messages
    assert all(class_ in table for class_ in CLASSES[:-1])
    assert "effect" in table
    assert not list(tmp_path.iterdir())


def test_a_kept_store_is_the_samples_and_is_never_overwritten(run, diary, tmp_path):
    run("demo", "--no-serve", "--keep", tmp_path)
    assert run("export", "chains", "--data", tmp_path).rows == run("export", "chains", *diary).rows
    assert "holds a store" in run("demo", "--no-serve", "--keep", tmp_path, status=1).stderr


def test_the_last_months_arrive_while_the_dashboard_runs(start):
    process = start("demo", "--port", 0, "--pace", 0)
    messages = ""
    while "has arrived" not in messages:
        messages += (line := process.stderr.readline())
        assert line, messages
    assert "Counted 453 posts" in messages
    url = messages.partition("Dashboard: ")[2].split()[0]
    with httpx.Client(base_url=url, timeout=180, trust_env=False) as client:
        assert client.get("/api/status").json()["posts"] == 550
        assert "<html" in client.get("/").text
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_a_demo_clears_up_after_one_that_was_killed(start):
    killed = start("demo", "--port", 0)
    while "Dashboard" not in killed.stderr.readline():
        assert killed.poll() is None
    killed.kill()
    killed.wait()
    assert start.descendants()
    assert start("demo", "--no-serve").wait() == 0  # The fixture checks that nothing is left.
