"""SASL, TLS and passwords, on a broker and a Redis that demand them."""

import os
import shutil
import signal
import subprocess
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
import redis
from kafka.admin import (
    ACL,
    ACLFilter,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourcePatternFilter,
    ResourceType,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from kafka_clients import admin, post
from rig import SAIJIKI, Service, Worker, free_port, wait_for

from saijiki.streams.kafka import clients
from saijiki.streams.kafka.clients import KafkaFailure
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.topics import Topics
from saijiki.streams.store.store import Store

PASSWORD = "hunter2-secret"
PROTOCOLS = {"LOCAL": "PLAINTEXT", "SASL": "SASL_PLAINTEXT", "SASLTLS": "SASL_SSL", "MUTUAL": "SSL"}
# No more than the manual asks for.
RIGHTS = [(ResourceType.GROUP, ACLOperation.READ)] + [
    (ResourceType.TOPIC, operation) for operation in (ACLOperation.READ, ACLOperation.WRITE, ACLOperation.CREATE)
]


def allow(resource, operation):
    pattern = ResourcePattern(resource, "test-", ACLResourcePatternType.PREFIXED)
    return ACL("User:basho", "*", operation, ACLPermissionType.ALLOW, pattern)


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """One self-signed certificate for 127.0.0.1 serves as authority, server and client."""
    folder = tmp_path_factory.mktemp("pem")
    pem = SimpleNamespace(certificate=folder / "certificate.pem", key=folder / "key.pem", both=folder / "both.pem")
    openssl = shutil.which("openssl") or pytest.skip("openssl is not installed")
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([openssl, *request.split(), "-keyout", pem.key, "-out", pem.certificate], check=True)
    pem.both.write_bytes(pem.key.read_bytes() + pem.certificate.read_bytes())
    return pem


@pytest.fixture(scope="module")
def hosts(start_broker, pem):
    """The address of each listener."""
    ports = {name: free_port() for name in [*PROTOCOLS, "CONTROLLER"]}
    hosts = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
    plain = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_basho="{PASSWORD}";'
    scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
    logins = {"PLAIN": plain, "SCRAM-SHA-256": scram, "SCRAM-SHA-512": scram}
    settings = [
        "listeners=" + ",".join(f"{name}://{host}" for name, host in hosts.items()),
        "listener.security.protocol.map=CONTROLLER:PLAINTEXT," + ",".join(map(":".join, PROTOCOLS.items())),
        f"controller.quorum.voters=1@{hosts['CONTROLLER']}",
        f"sasl.enabled.mechanisms={','.join(logins)}",
        *(
            f"listener.name.{listener}.{mechanism.lower()}.sasl.jaas.config={login}"
            for listener in ("sasl", "sasltls")
            for mechanism, login in logins.items()
        ),
        *("ssl.keystore.type=PEM", f"ssl.keystore.location={pem.both}"),
        *("ssl.truststore.type=PEM", f"ssl.truststore.location={pem.certificate}"),
        "listener.name.mutual.ssl.client.auth=required",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS;User:CN=test",
    ]
    with closing(start_broker(settings, ports["LOCAL"])) as broker:
        with admin(broker) as client:
            for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
                client.alter_user_scram_credentials([UserScramCredentialUpsertion("basho", mechanism, PASSWORD)])
            client.create_acls([allow(*right) for right in RIGHTS])
            # The broker learns of these a moment after the controller, and in the same order.
            anything = ResourcePatternFilter(ResourceType.ANY, None, ACLResourcePatternType.ANY)
            every = ACLFilter(None, None, ACLOperation.ANY, ACLPermissionType.ANY, anything)
            broker.wait_for(lambda: len(client.describe_acls(every)[0]) == len(RIGHTS), "the ACLs")
        yield hosts


@pytest.fixture(scope="module")
def rediss(pem, redis_url, tmp_path_factory):  # redis_url skips the tests where there is no redis-server.
    port = free_port()
    url = f"rediss://:{PASSWORD}@127.0.0.1:{port}/0?ssl_ca_certs={pem.certificate}"
    tls = ["--tls-port", port, "--tls-cert-file", pem.certificate, "--tls-key-file", pem.key]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", 0, *tls, "--tls-auth-clients", "no"]

    def answers():
        with suppress(redis.ConnectionError, redis.TimeoutError), redis.Redis.from_url(url) as client:
            return client.ping()

    log = tmp_path_factory.mktemp("rediss") / "redis.log"
    with closing(Service([*command, "--requirepass", PASSWORD, "--save", ""], log)) as server:
        server.wait_for(answers, "Redis")
        yield url


def saijiki(*words, environment, lines=b""):
    result = subprocess.run(
        [*SAIJIKI, *map(str, words)], input=lines, capture_output=True, env=os.environ | environment, timeout=180
    )
    return result.returncode, (result.stdout + result.stderr).decode()


@pytest.mark.parametrize(
    ("listener", "options"),
    [
        ("SASLTLS", "--kafka-user basho --kafka-ca {0.certificate}"),
        ("SASL", "--kafka-user basho --kafka-mechanism scram-sha-512 --no-kafka-tls"),
        ("MUTUAL", "--kafka-ca {0.certificate} --kafka-cert {0.certificate} --kafka-key {0.key}"),
    ],
)
def test_posts_flow_and_no_secret_shows(listener, options, hosts, pem, rediss, prefix, tmp_path):
    environment = {"SAIJIKI_REDIS": rediss, "SAIJIKI_PREFIX": prefix, "SAIJIKI_TOPIC_PREFIX": prefix}
    environment |= {"SAIJIKI_KAFKA_PASSWORD": PASSWORD} if "user" in options else {}
    options = ["--kafka", hosts[listener], *(word.format(pem) for word in options.split())]
    with closing(Worker(tmp_path / "worker.log", options, environment)) as worker:
        published = saijiki("publish", "-", *options, environment=environment, lines=post(1))
        worker.wait_to_log("This worker is the learner")
        with closing(Store(rediss, prefix)) as store:
            worker.wait_for(lambda: store.counters()["posts"], "the post")
            kept = b"".join(store.redis.hvals(store.key("notes:partitions"))).decode()
        status = saijiki("status", *options, environment=environment)
        commands = [process.cmdline() for process in (worker.process, *worker.process.children())]
        assert worker.stop(signal.SIGTERM) == 0
    assert (published[0], status[0]) == (0, 0) and "Kafka partitions" in status[1]
    assert PASSWORD not in str([published, status, commands, kept, worker.log()])


def test_scram_sha_256_and_a_certificate_with_its_key_inside(hosts, pem):
    scram = Cluster(hosts["SASLTLS"], ca=pem.certificate, user="basho", password=PASSWORD, mechanism="SCRAM-SHA-256")
    mutual = Cluster(hosts["MUTUAL"], ca=pem.certificate, certificate=pem.both)
    with closing(Topics(scram)) as one, closing(Topics(mutual)) as other:
        assert one.cluster_id == other.cluster_id


@pytest.mark.parametrize("refuser", ["Kafka", "Redis"])
def test_a_wrong_password_ends_the_worker_with_one_line_that_hides_it(refuser, hosts, pem, rediss, prefix):
    wrong = f"{PASSWORD}-wrong"
    environment = {
        "SAIJIKI_KAFKA_PASSWORD": wrong if refuser == "Kafka" else PASSWORD,
        "SAIJIKI_REDIS": rediss.replace(PASSWORD, wrong) if refuser == "Redis" else rediss,
    }
    options = ["--kafka", hosts["SASLTLS"], "--kafka-user", "basho", "--kafka-ca", pem.certificate, "--prefix", prefix]
    status, said = saijiki("worker", *options, environment=environment)
    assert (status, len(said.splitlines())) == (1, 1), said
    assert refuser in said and "password" in said and PASSWORD not in said


def test_a_group_that_acls_forbid_ends_the_worker(hosts, rediss, prefix):
    options = ["--kafka", hosts["SASL"], "--kafka-user", "basho", "--no-kafka-tls", "--topic-prefix", prefix]
    environment = {"SAIJIKI_KAFKA_PASSWORD": PASSWORD, "SAIJIKI_REDIS": rediss, "SAIJIKI_PREFIX": prefix}
    status, said = saijiki("worker", *options, "--group", "forbidden", environment=environment)
    assert status == 1 and "GroupAuthorizationFailed" in said.splitlines()[-1] and "Traceback" not in said


def assert_refused(cluster, cause):
    """Every attempt has to fail. One that a busy broker leaves unanswered cannot name the cause."""

    def named():
        with pytest.raises(KafkaFailure) as refusal:
            Topics(cluster)
        return cause in str(refusal.value)

    wait_for(named, f"a refusal that says {cause}")


@pytest.mark.parametrize(("listener", "cause"), [("SASLTLS", "CERTIFICATE_VERIFY_FAILED"), ("SASL", "with TLS")])
def test_a_password_is_not_sent_to_an_unverified_or_unencrypted_broker(listener, cause, hosts, monkeypatch):
    monkeypatch.setattr(clients, "CONNECT_SECONDS", 3)
    assert_refused(Cluster(hosts[listener], user="basho", password=PASSWORD), cause)


def test_a_certificate_for_another_name_is_refused(hosts, pem, monkeypatch):
    monkeypatch.setattr(clients, "CONNECT_SECONDS", 3)
    cluster = Cluster(hosts["MUTUAL"].replace("127.0.0.1", "localhost"), ca=pem.certificate, certificate=pem.both)
    assert_refused(cluster, "CERTIFICATE_VERIFY_FAILED")
