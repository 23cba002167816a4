"""The title and visible text of a web page. Its markup is never kept."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

TEXT_CHARACTERS = 200_000
# Parsing is quadratic in the depth of unclosed tags, and real pages have far fewer tags.
TAGS = 30_000
UNSEEN = ["script", "style", "template", "svg", "select", "iframe", "noembed", "noframes", "title", "xml"]
BLOCKS = (
    "address,article,aside,blockquote,br,caption,center,dd,div,dt,figcaption,footer,form,h1,h2,h3,h4,h5,h6,"
    "header,hr,li,main,nav,p,pre,section,td,th,tr"
)
SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")
LINE_END = "\u2029"


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    url: str


def read_page(html: str) -> Page:
    html = html.replace("\0", "")
    tree = LexborHTMLParser("<".join(html.split("<", TAGS)[:TAGS]))
    title = tree.css_first("title")
    link = tree.css_first("link[rel=canonical]")
    saved = SAVED_FROM.search(html[:2000])
    url = saved[1] if saved else (link and link.attributes.get("href")) or ""
    heading = " ".join(title.text().split()) if title else ""
    tree.strip_tags(UNSEEN)
    for block in tree.css(BLOCKS):
        block.insert_before(LINE_END)
        block.insert_after(LINE_END)
    return Page(heading, _tidy((tree.body.text() if tree.body else "").split(LINE_END)), url)


def read_plain_page(text: str) -> Page:
    return Page("", _tidy(text.replace("\0", "").splitlines()), "")


def _tidy(lines: list[str]) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))[:TEXT_CHARACTERS]
