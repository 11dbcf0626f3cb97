"""The options of every command that talks to Kafka."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from saijiki.models.errors import SaijikiError

Command = Callable[..., Any]
_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)
# Each option, the field of Cluster that it fills, and its settings.
_OPTIONS: list[tuple[str, str, dict[str, Any]]] = [
    ("--topic-prefix", "prefix", {"default": "saijiki", "show_default": True, "help": "Topics are PREFIX.posts, …"}),
    ("--kafka-user", "user", {"metavar": "NAME", "help": "Sign in with SASL."}),
    ("--kafka-password", "password", {"help": "Prefer SAIJIKI_KAFKA_PASSWORD, which the process list does not show."}),
    (
        "--kafka-mechanism",
        "mechanism",
        {
            "type": click.Choice(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], case_sensitive=False),
            "default": "PLAIN",
            "show_default": True,
            "help": "The SASL mechanism.",
        },
    ),
    (
        "--kafka-tls/--no-kafka-tls",
        "tls",
        {"default": None, "help": "Encrypt the connection.  [default: on with a user or a certificate]"},
    ),
    ("--kafka-ca", "ca", {"type": _PEM, "help": "Trust this authority (PEM) in place of the system's."}),
    ("--kafka-cert", "certificate", {"type": _PEM, "help": "The client's certificate (PEM), for mutual TLS."}),
    ("--kafka-key", "key", {"type": _PEM, "help": "Its private key (PEM), if that is a separate file."}),
]


def kafka_options(required: bool = True) -> Callable[[Command], Command]:
    """Adds --kafka and its companions. The command receives `cluster: Cluster`, or None without --kafka."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_cluster(*args: Any, **given: Any) -> Any:
            hosts = given.pop("kafka")
            settings = {field: given.pop(f"kafka_{field}") for _, field, _ in _OPTIONS}
            return command(*args, cluster=None if hosts is None else _cluster(hosts, settings), **given)

        for flag, field, settings in reversed(_OPTIONS):
            variable = "SAIJIKI_" + flag.split("/")[0].removeprefix("--").replace("-", "_").upper()
            click.option(flag, f"kafka_{field}", envvar=variable, **settings)(with_cluster)
        hosts = "Kafka's brokers, such as localhost:9092."
        return click.option("--kafka", metavar="HOSTS", required=required, envvar="SAIJIKI_KAFKA", help=hosts)(
            with_cluster
        )

    return decorate


def _cluster(hosts: str, settings: dict[str, Any]) -> Any:
    from saijiki.streams.kafka.cluster import Cluster

    try:
        return Cluster(hosts, **settings)
    except SaijikiError as error:
        raise click.UsageError(str(error)) from None
