import gzip
import time
from datetime import timedelta

import pytest

from labeling.items.fetching import crawler
from labeling.items.fetching.crawler import Crawler
from labeling.items.fetching.requests import request_fetch
from labeling.projects.frames.items import items_of
from labeling.runtime.jobs import attempts
from labeling.tables import limits
from tests.factories import add_items, make_project, run_jobs
from tests.uploads import exported, imported

HTML = {"Content-Type": "text/html; charset=utf-8"}
PAGE = (200, HTML, "<title>Ann</title><p>Café<script>x()</script>".encode())


def drip(reply):
    for byte in b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 20:
        reply.write(bytes([byte]))
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ((404, HTML, b"gone"), "HTTP 404"),
        ((200, {"Content-Type": "application/pdf"}, b"%PDF"), "not a web page but application/pdf"),
        ((200, HTML, b"x" * (limits.PAGE_BYTES + 1)), "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 4 * limits.PAGE_BYTES)), "larger than the limit"),
        ((302, {"Location": "/page"}, b""), "redirects more than 5 times"),
        ((302, {"Location": "file:///notes.txt"}, b""), "not an http or https URL"),
        (drip, "did not answer within 2 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_has_its_reason(site, page, reason):
    site.pages["/page"] = page

    (outcome,) = Crawler(allow_private=True, seconds=2).fetch([site.url("/page")])

    assert reason in outcome


def test_robots_txt_is_read_once_and_obeyed_with_a_pause_between_requests(site, monkeypatch):
    monkeypatch.setattr(crawler, "PAUSE_SECONDS", 0.1)
    site.pages = {"/robots.txt": (200, {}, b"User-agent: *\nDisallow: /private"), "/a": PAGE, "/private": PAGE}
    started = time.monotonic()

    first, private, second = Crawler(allow_private=True).fetch([site.url(p) for p in ("/a", "/private", "/a")])

    assert (first.text, second.text, "robots.txt" in private) == ("Café", "Café", True)
    assert [path for path, _ in site.requests] == ["/robots.txt", "/a", "/a"]
    assert time.monotonic() - started >= 0.2


def test_the_longest_rule_of_robots_txt_decides_and_wildcards_count(site):
    rules = b"User-agent: *\nAllow: /\nDisallow: /private/\nAllow: /private/open\nDisallow: /*.php$\nDisallow: /*?id="
    paths = ["/a", "/private/a", "/private/open", "/b.php", "/b.php5", "/c?id=1"]
    site.pages = dict.fromkeys(paths, PAGE) | {"/robots.txt": (200, {}, rules)}

    Crawler(allow_private=True).fetch([site.url(path) for path in paths])

    assert {path for path, _ in site.requests} == {"/robots.txt", "/a", "/private/open", "/b.php5"}


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("text/html; charset=ISO-8859-15", "<p>œuvre, 5 €".encode("iso8859-15"), "œuvre, 5 €"),
        ("text/html", '<meta charset="iso-8859-15"><p>œuvre, 5 €'.encode("iso8859-15"), "œuvre, 5 €"),
        ("text/html; charset=ISO-2022-JP", "<p>山田太郎".encode("iso2022_jp"), "山田太郎"),
        ("text/html; charset=koi8-r", '<meta charset="utf-8"><p>Иван'.encode("koi8-r"), "Иван"),
        ("text/html; charset=rot13", b"<p>Ann", "Ann"),
        ("text/plain", b"Ann <ann@example.org>\n a &amp; b", "Ann <ann@example.org>\na &amp; b"),
    ],
)
def test_a_page_is_read_as_it_declares(site, kind, body, text):
    site.pages["/page"] = (200, {"Content-Type": kind}, body)

    assert Crawler(allow_private=True).fetch([site.url("/page")])[0].text == text


def test_a_site_that_asks_us_to_slow_down_is_left_alone(site):
    site.pages["/a"] = (429, {}, b"")

    outcomes = Crawler(allow_private=True).fetch([site.url("/a")] * 3)

    assert len(site.requests) == 2
    assert "slow down" in outcomes[2]


@pytest.mark.django_db
def test_a_list_of_urls_is_fetched_after_its_import_and_failures_can_be_tried_again(site, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    site.pages["/a"] = PAGE
    project = make_project()

    imported(project, f"id,URL\na,{site.url('/a')}\nb,{site.url('/b')}\n")

    assert items_of(project)[0].content.select("title", "text").rows() == [("Ann", "Café"), ("", "")]
    assert exported(project, "fetch-failures").rows() == [("b", site.url("/b"), "The site answered HTTP 404.")]

    site.pages["/b"], site.requests = PAGE, []
    request_fetch(project)
    run_jobs()
    assert [path for path, _ in site.requests] == ["/robots.txt", "/b"]
    assert items_of(project)[0].content["text"].to_list() == ["Café", "Café"]


@pytest.mark.django_db
def test_by_default_the_job_calls_no_private_address(site):
    project = make_project()

    imported(project, f"url\n{site.url('/a')}\n")

    assert "private or loopback" in exported(project, "fetch-failures")["error"].item()
    assert site.requests == []


@pytest.mark.django_db
def test_records_that_merely_have_a_url_are_not_fetched(site, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True

    imported(make_project(), f"name,url\nAcme,{site.url('/a')}\n")

    assert site.requests == []


@pytest.mark.django_db
def test_two_long_fetches_take_turns_and_ask_for_each_page_once(site, settings, monkeypatch):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    monkeypatch.setattr(attempts, "TURN_SECONDS", 0)
    monkeypatch.setattr(attempts, "NOTICEABLE_WAIT", timedelta(0))
    jobs = []
    for name in "ab":
        site.pages |= {f"/{name}{number}": PAGE for number in (1, 2, 4, 5)}
        project = make_project()
        add_items(project, [{"id": f"r{number}", "url": site.url(f"/{name}{number}")} for number in range(6)])
        jobs.append(request_fetch(project))

    run_jobs()

    assert "".join(path[1] for path, _ in site.requests if path != "/robots.txt") == "aabb" * 3
    for job in jobs:
        job.refresh_from_db()
        assert (job.state, job.result["rows"], [row["id"] for row in job.result["failures"]]) == (
            "done",
            4,
            ["r0", "r3"],
        )
