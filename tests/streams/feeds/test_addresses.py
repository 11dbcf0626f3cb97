import pytest
from yarl import URL

from saijiki.streams.feeds.addresses import is_public, shown

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["133.1.2.3", "2400:1234::1", "::ffff:133.1.2.3", "64:ff9b::133.1.2.3"])
def test_public_addresses(address):
    assert is_public(address)


def test_credentials_are_not_shown():
    url = URL("https://me:secret@blog.example/?feed=rss2&api_key=abc&Token=def")
    assert shown(url) == "https://blog.example/?feed=rss2&api_key=***&Token=***"
