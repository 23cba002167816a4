"""The part of a long text that is worth reading first: what stands around the name that was searched for."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from labeling.tables.table import column_key

PAGE_TEXT = ("text", "snippet")
EXCERPT_CHARACTERS = 320
MOST_PASSAGES = 2
SENTENCE_CHARACTERS = 60
LONGEST_NAME = 100
# Each further word doubles the ways in which a match can fail.
MOST_NAME_WORDS = 7


class Name:
    """Finds a block's name in text, in any case, with a middle name or without, or else by its last word."""

    def __init__(self, block: str = "") -> None:
        spaced = block.replace("_", " ").strip()
        self.text = spaced if len(spaced) <= LONGEST_NAME and len(re.findall(r"\w+", spaced)) <= MOST_NAME_WORDS else ""
        words = re.findall(r"\w+", self.text)
        whole = r"\W{1,3}(?:\w{1,20}\W{1,3})??".join(words)
        self._whole, self._any = (_as_words(p) for p in (whole, f"{whole}|{words[-1]}" if words else ""))

    def is_in(self, text: str) -> bool:
        return bool(self._whole.search(text))

    def places(self, text: str) -> list[int]:
        found = (self._whole if self.is_in(text) else self._any).finditer(text)
        return [match.start() for match in islice(found, 50)]

    def split(self, text: str) -> list[str]:
        """The text in parts, of which every second is the name."""
        return self._any.split(text) if self.text else [text]


def name_of_pages(rows: Sequence[Mapping[str, str]], block: str) -> Name:
    """The name that these web pages were found by, if they are pages and the shown text gives it away anyway."""
    name, are_pages = Name(block), any(column_key(column) in PAGE_TEXT for column in rows[0])
    return name if are_pages and any(name.is_in(cell) for row in rows for cell in row.values()) else Name()


def excerpt(text: str, name: Name, characters: int = EXCERPT_CHARACTERS) -> str:
    """A passage or two around the name, or the text's beginning if the name is not in it."""
    starts: list[int] = []
    for place in sorted(name.places(text), key=lambda place: not _is_in_sentence(text, place)):
        if len(starts) < MOST_PASSAGES and all(abs(place - start) > characters for start in starts):
            starts.append(place)
    length = characters // max(1, len(starts))
    # What follows a name says more about its bearer than what precedes it.
    passages = [_passage(text, max(0, start - length // 5), length) for start in sorted(starts) or [0]]
    return " ".join(passages).replace("… …", " … ")


def _is_in_sentence(text: str, place: int) -> bool:
    """Menus and headings come in short lines, and say little."""
    return len(text[place : place + SENTENCE_CHARACTERS].partition("\n")[0]) == SENTENCE_CHARACTERS


def _passage(text: str, start: int, length: int) -> str:
    passage = text[start : start + length]
    if start:
        passage = "…" + re.sub(r"^\S{0,25}\s+", "", passage)
    if start + length < len(text):
        passage = re.sub(r"\s\S{0,25}$", "", passage).rstrip() + "…"
    return " · ".join(filter(None, map(str.strip, passage.splitlines())))


def _as_words(pattern: str) -> re.Pattern[str]:
    """Chinese and Japanese put no space around a name, so only an alphabetic neighbour spoils a match."""
    letter = r"[0-9A-Za-z\u00c0-\u06ff]"
    return re.compile(f"(?<!{letter})({pattern or '(?!)'})(?!{letter})", re.IGNORECASE)
