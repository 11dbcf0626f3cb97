import json
import os
import resource
import signal
import subprocess
import time

import pytest
from redis import Redis

import saijiki
from saijiki.agents.digest import digest
from saijiki.streams.store.server import embedded, holds_store

COPIES = 16
MEMORY = ("--memory", "64MB")  # A small budget makes small batches, so that a signal falls between commits.


def post(text, **fields):
    return json.dumps({"timestamp": "2024-08-01T12:00:00+09:00", "text": text, **fields}, ensure_ascii=False)


def counts(**where):
    with saijiki.open(**where, create=False) as almanac:
        status = almanac.status()
        assert status.exact
        return status.posts, status.sentences, digest(almanac.store), almanac.chains().items


@pytest.fixture(scope="module")
def archive(sample, tmp_path_factory):
    posts = list(map(json.loads, sample.read_bytes().splitlines()))
    path = tmp_path_factory.mktemp("archive") / "posts.jsonl"
    path.write_text(
        "".join(json.dumps(p | {"url": f"https://example.jp/{n}"}) + "\n" for n, p in enumerate(posts * COPIES))
    )
    return path


@pytest.fixture(scope="module")
def uninterrupted(run, archive, store_url):
    run("replay", archive, *MEMORY, "--workers", 1, "--redis", store_url, "--prefix", "cli-uninterrupted")
    return counts(redis=store_url, prefix="cli-uninterrupted")


def test_bad_records_are_reported_and_the_good_ones_kept(run, fresh, tmp_path):
    path = tmp_path / "posts.jsonl"
    lines = [
        post("雪が降った。"),
        "{broken",
        post("雪が降った。"),
        post(""),
        post("雨", timestamp="いつか"),
        post("桜が咲いた。"),
    ]
    path.write_text("\n".join(lines), "utf-8")
    result = run("replay", path, *fresh, "--format", "json", status=1)
    assert result.rows == [{"posts": 2, "sentences": 2, "duplicates": 1, "rejected": 2, "skipped": {"empty": 1}}]
    assert f"Rejected {path}:2: not valid JSON" in result.stderr
    assert f"Rejected {path}:5: " in result.stderr
    assert "2 skipped (1 duplicate, 1 empty), 2 rejected" in result.stderr
    (status,) = run("status", *fresh, "--format", "json").rows
    wanted = {"posts": 2, "sentences": 2, "duplicates": 1, "rejected": 2, "first_month": "2024-08", "lag": None}
    assert {name: status[name] for name in wanted} == wanted
    assert status["last_month"] == "2024-08" and status["memory_bytes"] > 0
    assert f"{path}:5" in run("status", *fresh).stdout


def test_duplicates_are_no_failure(run, sample, own_diary):
    result = run("replay", sample, *own_diary)
    assert result.stdout == ""
    assert "Counted 0 posts" in result.stderr and "550 duplicate" in result.stderr


def test_a_missing_path_makes_no_store(run, sample, tmp_path):
    result = run("replay", sample, tmp_path / "nowhere", "--data", tmp_path / "data", status=1)
    assert len(result.stderr.splitlines()) == 1 and "nowhere" in result.stderr
    assert not list(tmp_path.iterdir())


def test_other_settings_are_refused(run, sample, own_diary):
    assert "--memory 2GB, not 1GB" in run("replay", sample, "--memory", "1g", *own_diary, status=1).stderr
    assert "example sentences" in run("replay", sample, "--no-examples", *own_diary, status=1).stderr


def test_no_examples_leaves_no_sentence_on_disk(run, tmp_path):
    sentence = "とても暑かったので窓を閉めて冷房をつけた"
    for name, options in {"with": [], "without": ["--no-examples"]}.items():
        run("replay", "-", "--data", tmp_path / name, *options, input=post(sentence))
        stored = b"".join(path.read_bytes() for path in (tmp_path / name / "store").iterdir())
        assert (sentence.encode() in stored) == (name == "with")


def test_a_users_redis_is_untouched_outside_the_prefix(run, sample, diary, redis_url, prefix):
    admin, user = Redis.from_url(redis_url, socket_timeout=None), f"user-{prefix}"
    admin.set(f"{prefix}-neighbour", "theirs")
    rules = ["on", ">secret", f"~{prefix}:*", "+@all", "-@dangerous", "+info", "-select", "-script", "+script|load"]
    admin.execute_command("ACL", "SETUSER", user, *rules)
    admin.acl_log_reset()
    before, settings = set(admin.keys()), admin.config_get()

    store = ("--redis", redis_url.replace("unix://", f"unix://{user}:secret@"), "--prefix", prefix)
    run("replay", sample, *store)
    assert run("export", "chains", *store).rows == run("export", "chains", *diary).rows
    run("label", "雪が積もる", "雪かきをする", "none", *store)
    for words in (["status"], ["causes"], ["export", "events"], ["drift", "--from", "2023-01", "--to", "2024-01"]):
        run(*words, *store)

    assert admin.acl_log() == []
    assert all(key.startswith(f"{prefix}:".encode()) for key in set(admin.keys()) - before)
    assert (admin.get(f"{prefix}-neighbour"), admin.config_get()) == (b"theirs", settings)
    assert "password" in run("status", store[0], store[1].replace("secret", "wrong"), status=1).stderr


def wait_for_a_commit(folder, process):
    def wait_until(condition):
        while not condition():
            assert process.poll() is None, process.communicate()
            time.sleep(0.005)

    wait_until(lambda: holds_store(folder))
    with embedded(folder) as url, Redis.from_url(url, socket_timeout=None) as client:
        wait_until(lambda: int(client.hget("saijiki:counters", "posts") or 0))


@pytest.mark.parametrize("how", ["ctrl-c", "terminate", "kill the command", "kill everything"])
def test_an_interrupted_replay_is_finished_by_running_it_again(start, run, archive, uninterrupted, tmp_path, how):
    folder = tmp_path / "data"
    process = start("replay", "-", *MEMORY, "--data", folder, "--workers", 2, stdin=subprocess.PIPE)
    process.stdin.write(archive.read_text()[: archive.stat().st_size * 4 // 5])  # It cannot finish before the signal.
    process.stdin.flush()
    wait_for_a_commit(folder, process)
    match how:
        case "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        case "terminate":
            process.terminate()
        case "kill the command":
            process.kill()
        case "kill everything":
            process.kill()  # First, or it might see a worker die and exit by itself.
            start.kill_everything()
    process.wait()
    messages = process.communicate()[1]
    assert process.returncode == {"ctrl-c": 130, "terminate": 143}.get(how, -9)
    assert "Traceback" not in messages
    assert ("same command again" in messages) == (how == "ctrl-c")

    (summary,) = run("replay", archive, "--data", folder, "--workers", 1, "--format", "json").rows
    assert summary["posts"] > 0
    assert summary["duplicates"] > 0 or how == "kill everything"  # A killed server may drop its last commits, whole.
    assert counts(data=folder) == uninterrupted


def test_ctrl_c_while_the_workers_are_starting_prints_no_traceback(start, archive):
    process = start("replay", archive, *MEMORY, "--workers", 2)
    while not any("spawn_main" in str(each.info["cmdline"]) and imports(each) for each in start.descendants()):
        assert process.poll() is None
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]


def imports(worker):
    return worker.cpu_times().user > 0.05


def test_two_replays_at_once_count_each_post_once(start, archive, uninterrupted, tmp_path):
    both = [start("replay", archive, *MEMORY, "--workers", 1, "--format", "json") for _ in range(2)]
    assert sum(json.loads(process.communicate()[0])["posts"] for process in both) == uninterrupted[0]
    assert counts(data=tmp_path / "saijiki-data") == uninterrupted


def test_a_full_disk_gets_one_line_and_loses_nothing(start, run, archive, uninterrupted, tmp_path):
    words = ("replay", archive, *MEMORY, "--workers", 1, "--data", tmp_path / "data")
    process = start(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20)))
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 1 and "disk" in line
    run(*words)
    assert counts(data=tmp_path / "data") == uninterrupted


def test_a_closed_standard_error_does_not_stop_the_counting(start, run, fresh, tmp_path):
    (tmp_path / "posts.jsonl").write_text(f"{post('雨', timestamp='いつか')}\n{post('雪が降った。')}\n", "utf-8")
    process = start("replay", "posts.jsonl", *fresh)
    process.stderr.close()
    assert process.wait() == 1
    assert run("status", *fresh, "--format", "json").rows[0]["posts"] == 1
