"""Fetching web pages politely: one request at a time to each host, with a pause, and as robots.txt allows."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence

import httpx
from protego import Protego
from w3lib.encoding import html_to_unicode

from labeling.errors import InputError
from labeling.runtime.web.client import AGENT, SECONDS, Reply, request
from labeling.runtime.web.guard import checked_url
from labeling.tables import limits
from labeling.tables.page_text import Page, read_page, read_plain_page

PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 10.0
AT_ONCE = 8
REDIRECTS = 5
ROBOTS_BYTES = 512_000


class Crawler:
    def __init__(self, *, allow_private: bool, seconds: float = SECONDS) -> None:
        self.allow_private = allow_private
        self.seconds = seconds
        self._rules: dict[str, Protego | InputError] = {}
        self._pauses: dict[str, float] = {}
        self._ended_at: dict[str, float] = {}
        self.too_busy: set[str] = set()

    def fetch(self, urls: Sequence[str]) -> list[Page | str]:
        """For each URL its page, or why there is none."""
        return asyncio.run(self._fetch_all(urls))

    async def _fetch_all(self, urls: Sequence[str]) -> list[Page | str]:
        self._places = asyncio.Semaphore(AT_ONCE)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        return await asyncio.gather(*map(self._outcome, urls))

    async def _outcome(self, url: str) -> Page | str:
        try:
            return _page_in(await self._follow(url if "://" in url else f"https://{url.strip()}", obeying=True))
        except InputError as error:
            return str(error)

    async def _follow(self, url: str, *, obeying: bool) -> Reply:
        for _ in range(REDIRECTS + 1):
            target = checked_url(url, allow_private=self.allow_private)
            if obeying and not (await self._robots(target)).can_fetch(str(target), AGENT):
                raise InputError("The site's robots.txt does not allow fetching this page.")
            reply = await self._get(target)
            if not (httpx.codes.is_redirect(reply.status) and "Location" in reply.headers):
                return reply
            try:
                url = str(target.join(reply.headers["Location"]))
            except (httpx.InvalidURL, ValueError):
                raise InputError("The page redirects to something that is not a URL.") from None
        raise InputError(f"The page redirects more than {REDIRECTS} times.")

    async def _get(self, target: httpx.URL) -> Reply:
        host = target.host
        async with self._turns[host]:
            if host in self.too_busy:
                raise InputError("The site asked us to slow down. Fetch the missing pages again later.")
            due = self._ended_at.get(host, -LONGEST_PAUSE_SECONDS) + self._pauses.get(host, PAUSE_SECONDS)
            await asyncio.sleep(due - time.monotonic())
            try:
                async with self._places:
                    reply = await request(
                        "GET",
                        str(target),
                        allow_private=self.allow_private,
                        seconds=self.seconds,
                        most_bytes=limits.PAGE_BYTES,
                    )
            finally:
                self._ended_at[host] = time.monotonic()
            if reply.status == httpx.codes.TOO_MANY_REQUESTS:
                self.too_busy.add(host)
            return reply

    async def _robots(self, target: httpx.URL) -> Protego:
        """A site is asked once. If it is down, its other pages then fail without a wait each."""
        url = str(target.join("/robots.txt"))
        async with self._turns[url]:
            if url not in self._rules:
                try:
                    self._rules[url] = _rules_in(await self._follow(url, obeying=False))
                except InputError as error:
                    self._rules[url] = error
        if isinstance(rules := self._rules[url], InputError):
            raise InputError(str(rules))
        asked = min(rules.crawl_delay(AGENT) or 0, LONGEST_PAUSE_SECONDS)
        self._pauses[target.host] = max(asked, PAUSE_SECONDS)
        return rules


def _rules_in(reply: Reply) -> Protego:
    """RFC 9309: a missing file allows everything, and a server's error allows nothing."""
    if reply.status >= httpx.codes.INTERNAL_SERVER_ERROR:
        raise InputError(f"The site answered HTTP {reply.status} when asked for its robots.txt.")
    rules = reply.body[:ROBOTS_BYTES] if reply.status == httpx.codes.OK else b""
    return Protego.parse(rules.decode("utf-8-sig", errors="replace"))


def _page_in(reply: Reply) -> Page:
    if reply.status != httpx.codes.OK:
        raise InputError(f"The site answered HTTP {reply.status}.")
    kind = reply.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    if kind not in ("text/html", "application/xhtml+xml", "text/plain"):
        raise InputError(f"It is not a web page but {kind[:60]}.")
    if reply.cut_short:
        raise InputError(f"The page is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB.")
    _, text = html_to_unicode(reply.headers.get("Content-Type"), reply.body)
    page = read_plain_page(text) if kind == "text/plain" else read_page(text)
    if not page.text and not page.title:
        raise InputError("The page has no text. It may need scripts or frames.")
    return page
