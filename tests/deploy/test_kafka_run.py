import socket
import subprocess

import pytest
from rig import LAUNCHER, free_port


def test_no_port_is_given_out_twice():
    ports = [free_port() for _ in range(500)]
    assert len(set(ports)) == len(ports)


@pytest.mark.usefixtures("start_broker")
def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = subprocess.run([LAUNCHER, str(port), tmp_path], capture_output=True, text=True, timeout=600)
    assert result.returncode == 1
    assert f"Cannot listen on port {port}" in result.stderr
