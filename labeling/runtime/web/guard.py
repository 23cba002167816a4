"""Keeping requests for users' URLs away from this machine and its private network."""

import asyncio
import ipaddress
import socket

import httpx

from labeling.errors import InputError, quoted

NAT64 = ipaddress.ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv4Address):
        return ip.is_global and not ip.is_multicast and ip not in PROTOCOL_ASSIGNMENTS
    # Several kinds of IPv6 address only carry an IPv4 one.
    carried = ipaddress.IPv4Address(int(ip) % 2**32) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
    return is_public(str(carried)) if carried else ip.is_global and ip in GLOBAL_UNICAST


def checked_url(url: str, *, allow_private: bool) -> httpx.URL:
    """What can be told with no look-up. A name may still turn out to stand for a private address."""
    try:
        parsed = httpx.URL(url.strip())
        host = parsed.host
    except (httpx.InvalidURL, ValueError):
        raise InputError(f"{quoted(url)} is not a URL.") from None
    if parsed.scheme not in ("http", "https") or not host or not 0 < (parsed.port or 80) < 2**16:
        raise InputError(f"{quoted(url)} is not an http or https URL.")
    try:
        literal = socket.getaddrinfo(parsed.raw_host, None, flags=socket.AI_NUMERICHOST)
    except (OSError, ValueError):
        literal = []
    private = host.rstrip(".").rsplit(".")[-1] == "localhost" or not all(is_public(str(a[4][0])) for a in literal)
    if private and not allow_private:
        raise _refusal(host)
    return parsed


async def resolve(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise InputError(f"The host {quoted(host)} was not found.") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def permitted_addresses(url: httpx.URL, *, allow_private: bool) -> list[str]:
    """Connect to one of these and never to the name, which could mean another address by then."""
    addresses = await resolve(url.raw_host.decode())
    if not allow_private and not all(map(is_public, addresses)):
        raise _refusal(url.host)
    return addresses


def _refusal(host: str) -> InputError:
    return InputError(
        f"{quoted(host)} is a private or loopback address. "
        "The operator can allow those with CROWDLINK_ALLOW_PRIVATE_ADDRESSES, "
        "or a language model's host alone with CROWDLINK_MODEL_HOSTS."
    )
