"""The name that a block's pages share, and the text around it."""

import re
from collections import Counter

import polars as pl
from anyascii import anyascii

SAMPLE = 100
NAME_LETTERS = 100
_CAPITALISED_PAIR = re.compile(r"\b(?=([A-Z][A-Za-z]{1,40}) +(?:[A-Z]\.? +)?([A-Z][A-Za-z]{1,40})\b)")
_NAME_WORD = re.compile(r"[a-z0-9]+")


def is_about(name: str, texts: pl.Series) -> bool:
    """Whether over a third of the texts have the name's longest word."""
    longest = max(name.split(), key=len, default="")
    found = _sample(texts).str.contains(rf"(?i)\b{pl.escape_regex(longest)}\b")
    return len(longest) > 2 and 3 * found.sum() > len(found)


def shared_name(block: str, texts: pl.Series) -> str:
    """The block's own label if the pages use it, else two capitalised words that most of them have, else "".

    The name is in lower case, with single spaces.
    """
    label, sample = " ".join(_NAME_WORD.findall(anyascii(block).lower()[:NAME_LETTERS])), _sample(texts)
    if is_about(label, texts):
        return label
    seen = Counter(
        name for text in sample for name in {" ".join(pair).lower() for pair in _CAPITALISED_PAIR.findall(text)}
    )
    name, count = max(sorted(seen.items()), key=lambda entry: entry[1], default=("", 0))
    return name if count >= max(3, len(sample) / 2) else ""


def mentions(name: str, text: str) -> list[tuple[int, int]]:
    """Where the text has the name, also as "J. Doe", "Jane Q. Doe" or "Doe, J."; failing that, its last word."""
    if not (words := [re.escape(word) for word in name.split()]):
        return []
    first, last, initial = words[0], words[-1], re.escape(name[0])
    full = rf"\b(?:{first}|{initial})\W{{1,4}}(?:\w{{1,20}}\W{{1,4}})?{last}\b|\b{last},?\s{{1,4}}{initial}"
    for pattern in (full, rf"\b{last}\b")[len(words) == 1 :]:
        if found := [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]:
            return found
    return []


def around(spans: list[tuple[int, int]], text: str, reach: int) -> str:
    """The text within `reach` characters of the spans. With no span, the start of the text."""
    parts, end = [], 0
    for start, stop in spans or [(reach, reach)]:
        parts.append(text[max(end, start - reach) : stop + reach])
        end = stop + reach
    return " ".join(parts)


def _sample(texts: pl.Series) -> pl.Series:
    return texts.gather_every(len(texts) // SAMPLE + 1)
