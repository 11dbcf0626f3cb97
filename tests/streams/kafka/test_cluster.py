import pytest

from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka.cluster import Cluster


@pytest.mark.parametrize(
    ("hosts", "servers"),
    [("a:1", ["a:1"]), (" a:1, b.example:2,", ["a:1", "b.example:2"]), ("[::1]:9092", ["[::1]:9092"]), ("a", ["a"])],
)
def test_hosts_as_people_type_them(hosts, servers):
    assert Cluster(hosts).servers == servers


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hosts": ""}, "HOST:PORT"),
        ({"hosts": "a:70000"}, "HOST:PORT"),
        ({"hosts": "kafka://me:hunter2@a:1"}, "HOST:PORT"),
        ({"prefix": "歳時記"}, "topic prefix"),
        ({"user": "me"}, "both a user and a password"),
        ({"password": "hunter2"}, "both a user and a password"),
        ({"key": "key.pem"}, "needs --kafka-cert"),
        ({"tls": False, "ca": "ca.pem"}, "contradicts"),
    ],
)
def test_bad_settings_are_refused_without_showing_a_password(settings, cause):
    with pytest.raises(SaijikiError, match=cause) as refusal:
        Cluster(**{"hosts": "a:1"} | settings)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("settings", "protocol"),
    [
        ({}, "PLAINTEXT"),
        ({"tls": True}, "SSL"),
        ({"user": "me", "password": "hunter2"}, "SASL_SSL"),
        ({"user": "me", "password": "hunter2", "tls": False}, "SASL_PLAINTEXT"),
    ],
)
def test_a_password_is_encrypted_unless_the_user_says_otherwise(settings, protocol):
    cluster = Cluster("a:1", **settings)
    assert cluster.client_settings()["security_protocol"] == protocol
    assert "hunter2" not in repr(cluster)


def test_a_certificate_that_is_not_pem_is_named(tmp_path):
    (tmp_path / "ca.jks").write_bytes(b"\xfe\xed\xfe\xed")
    with pytest.raises(SaijikiError, match="PEM"):
        Cluster("a:1", ca=tmp_path / "ca.jks").client_settings()
