"""Where a Kafka cluster is, how to sign in to it, and what our topics are called there."""

import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from saijiki.models.errors import SaijikiError

# Room for the longest post even if a producer writes every character as a pair of \uXXXX escapes.
MAX_MESSAGE_BYTES = 16 * 2**20
_HOST = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class Cluster:
    """`hosts` is "host:port,host:port". With `tls=None`, a user name or a certificate turns TLS on."""

    hosts: str
    prefix: str = "saijiki"
    tls: bool | None = None
    ca: Path | None = None
    certificate: Path | None = None
    key: Path | None = None
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    mechanism: str = "PLAIN"

    def __post_init__(self) -> None:
        for host in self.servers:
            match = _HOST.fullmatch(host)
            if not match or int(match[1] or 0) > 65535:
                # Not echoed: a URL typed here may hold a password.
                raise SaijikiError("write Kafka's hosts as HOST:PORT, with commas between and no scheme or password")
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", self.prefix):
            raise SaijikiError("a topic prefix is 1 to 200 ASCII letters, digits, dots, hyphens and underscores")
        if bool(self.user) != bool(self.password):
            raise SaijikiError("Kafka needs both a user and a password: --kafka-user and SAIJIKI_KAFKA_PASSWORD")
        if self.key and not self.certificate:
            raise SaijikiError("--kafka-key needs --kafka-cert")
        if self.tls is False and (self.ca or self.certificate):
            raise SaijikiError("--no-kafka-tls contradicts --kafka-ca and --kafka-cert")

    @property
    def servers(self) -> list[str]:
        return [host.strip() for host in self.hosts.strip(", ").split(",")]

    @property
    def encrypted(self) -> bool:
        return bool(self.user or self.ca or self.certificate) if self.tls is None else self.tls

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    def client_settings(self) -> dict[str, Any]:
        """Keyword arguments that kafka-python and aiokafka both take."""
        transport = "SSL" if self.encrypted else "PLAINTEXT"
        settings: dict[str, Any] = {
            "bootstrap_servers": self.servers,
            "client_id": "saijiki",
            "security_protocol": f"SASL_{transport}" if self.user else transport,
        }
        if self.encrypted:
            settings["ssl_context"] = self._tls_context()
        if self.user:
            settings["sasl_mechanism"] = self.mechanism
            settings["sasl_plain_username"] = self.user
            settings["sasl_plain_password"] = self.password
        return settings

    def _tls_context(self) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.ca)
            if self.certificate:
                context.load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            raise SaijikiError(f"Kafka's certificates and key must be unencrypted PEM files: {error}") from error
        return context
