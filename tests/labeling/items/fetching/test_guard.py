"""Addresses are only classified. The one server that is ever called is the test's own."""

import pytest

from labeling.errors import InputError
from labeling.items.fetching.crawler import Crawler
from labeling.runtime.web import guard
from labeling.runtime.web.client import post

PRIVATE = """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
    192.0.0.8 ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_not_public(address):
    assert not guard.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_are(address):
    assert guard.is_public(address)


@pytest.mark.parametrize("host", ["localhost", "a.localhost.", "127.1", "2130706433", "0x7f000001", "[::1]"])
def test_loopback_is_recognised_however_it_is_spelled(host):
    with pytest.raises(InputError, match="private or loopback"):
        guard.checked_url(f"http://{host}/", allow_private=False)


@pytest.mark.parametrize(
    "url", ["file:///notes.txt", "ftp://example.org/", "http://", "http://a:99999/", "http://a:b/"]
)
def test_only_web_urls_pass(url):
    with pytest.raises(InputError, match="is not a"):
        guard.checked_url(url, allow_private=True)


def test_a_local_server_is_called_only_if_the_operator_allows_it(site):
    site.pages["/hook"] = (302, {"Location": "/elsewhere"}, b"")

    with pytest.raises(InputError, match="CROWDLINK_ALLOW_PRIVATE_ADDRESSES"):
        post(site.url("/hook"), b"{}", {}, allow_private=False)
    assert site.requests == []
    assert post(site.url("/hook"), b"{}", {}, allow_private=True).status == 302
    assert [path for path, _ in site.requests] == ["/hook"]


@pytest.fixture
def names(monkeypatch):
    """A resolver of our own, and a guard that takes the test's server for a public one."""
    known = {"public.test": ["127.0.0.1"], "inner.test": ["127.0.0.1", "::1"]}
    looked_up = []

    async def resolve(host):
        looked_up.append(host)
        return list(known[host])

    monkeypatch.setattr(guard, "resolve", resolve)
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    return looked_up


def test_a_redirect_to_a_name_with_a_private_address_is_refused(site, names):
    site.pages["/out"] = (302, {"Location": site.url("/secret", "inner.test")}, b"")

    (outcome,) = Crawler(allow_private=False).fetch([site.url("/out", "public.test")])

    assert "'inner.test' is a private or loopback address" in outcome
    assert [path for path, _ in site.requests] == ["/robots.txt", "/out"]


def test_the_address_that_was_checked_is_the_one_connected_to(site, names):
    post(site.url("/hook", "public.test"), b"", {}, allow_private=False)

    assert names == ["public.test"]
    assert site.requests == [("/hook", f"public.test:{site.server_port}")]
