"""No container is started: these check the files, and that the commands and variables in them exist."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from saijiki.cli import main

COMPOSE = Path(__file__).parents[2] / "deploy" / "compose.yaml"


@pytest.fixture(scope="module")
def config():
    for words in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(words[0]) and subprocess.run([*words, "version"], capture_output=True).returncode == 0:
            command = [*words, "-f", COMPOSE, "config"]
            return lambda **variables: subprocess.run(command, capture_output=True, env=os.environ | variables)
    pytest.skip("Docker Compose is not installed")


@pytest.fixture(scope="module")
def services(config):
    result = config(SAIJIKI_TOKEN="a secret for the test")
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_every_service_restarts_is_checked_and_stays_on_loopback(services):
    assert set(services) == {"kafka", "redis", "worker", "dashboard"}
    for service in services.values():
        assert service["restart"] == "unless-stopped" and service["healthcheck"]["test"]
        assert all("127.0.0.1" in str(port) for port in service.get("ports", []))
    assert "--appendonly yes" in " ".join(services["redis"]["command"])


def test_there_is_no_default_token(config):
    result = config(SAIJIKI_TOKEN="")
    assert result.returncode and b"SAIJIKI_TOKEN" in result.stderr


@pytest.mark.parametrize("name", ["worker", "dashboard"])
def test_our_services_use_options_that_exist(services, name):
    word, *options = services[name]["command"]
    command = main.get_command(None, word)
    assert {option for option in options if option.startswith("--")} <= {o for p in command.params for o in p.opts}
    assert set(services[name]["environment"]) <= {parameter.envvar for parameter in command.params}
    assert Path(services[name]["build"]["context"], services[name]["build"]["dockerfile"]).is_file()
