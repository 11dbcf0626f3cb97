"""Feeds' URLs, and which addresses a request may reach."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from yarl import URL

from saijiki.models.errors import SaijikiError

MAX_URL = 8192
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_SECRET = re.compile(r"([?&][\w.%-]*(?:token|key|secret|auth|pass|sig)[\w.%-]*=)[^&]+", re.IGNORECASE)


def web_url(text: str, base: URL | None = None) -> URL:
    """An http or https URL, without its fragment. The error does not quote it, as it may hold a password."""
    try:
        if len(text) > MAX_URL:
            raise SaijikiError(f"the URL is longer than the limit of {MAX_URL:,} characters")
        url = base.join(URL(text)) if base else URL(text)
        if url.scheme not in ("http", "https"):
            raise SaijikiError("a feed's URL must start with http:// or https://")
        if not url.host or " " in url.host:
            raise SaijikiError("the URL names no host")
        return url.with_fragment(None)
    except ValueError:
        raise SaijikiError("the URL's host or port is not valid") from None


def shown(url: URL) -> str:
    """The URL without its credentials, for logs and `status`."""
    return _SECRET.sub(r"\1***", str(url.with_user(None)))


def is_public(address: str) -> bool:
    """False for loopback, private, link-local, shared, multicast and reserved addresses, however they are wrapped."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in _GLOBAL_UNICAST)
