import gzip
import json
import subprocess
import sys

LINES = '{"date": "2024-08-31 20:00", "text": "雨"}\n{"text": "内緒", "draft": true}\n'


def posts(*arguments, data=None):
    command = [sys.executable, "-c", "from saijiki.cli import main; main()", "posts", *arguments]
    return subprocess.run(command, input=data or LINES.encode(), capture_output=True, check=False)


def test_compressed_standard_input_with_options():
    run = posts("-", "--format", "json", "--timezone", "UTC", "--source", "はな", data=gzip.compress(LINES.encode()))
    expected = {"id": None, "timestamp": "2024-09-01T05:00:00+09:00", "source": "はな", "url": None, "text": "雨"}
    assert expected.items() <= json.loads(run.stdout).items()
    assert (run.returncode, run.stderr.decode()) == (0, "Read 1 post; 1 skipped (1 draft), 0 rejected.\n")


def test_a_rejected_record_gives_status_1_and_the_rest_are_printed():
    run = posts("-", data=f"{LINES}{{\n".encode())
    assert (run.returncode, "雨" in run.stdout.decode()) == (1, True)
    assert run.stderr.decode().startswith("Rejected <stdin>:3: not valid JSON")


def test_a_wrong_encoding_is_wrong_usage():
    run = posts("-", "--encoding", "base64")
    assert (run.returncode, b"is not an encoding" in run.stderr) == (2, True)
