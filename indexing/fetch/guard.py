"""Which network addresses the crawler may connect to."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

GLOBAL_UNICAST = ip_network("2000::/3")
# Ranges that Python 3.11 calls global: IETF protocols, 6to4 relays, and IPv4 tunnelled in IPv6.
SPECIAL = [ip_network(cidr) for cidr in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16")]


def is_public(address: str) -> bool:
    ip = _plain(address)
    if ip.version == 6 and ip not in GLOBAL_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in SPECIAL)


def may_connect(address: str, port: int) -> bool:
    return (
        is_public(address)
        or any(_plain(address) in network for network in settings.ALLOWED_NETWORKS)
        or f"{address}:{port}" in settings.ALLOWED_ENDPOINTS
    )


def _plain(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address)
    return getattr(ip, "ipv4_mapped", None) or ip
