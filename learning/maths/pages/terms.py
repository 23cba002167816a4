"""A page as counts of hashed terms, in several views. Model files hold these, so they are part of the format."""

import re
import string
from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse, pairwise
from typing import Self

import numpy as np
import polars as pl
from anyascii import anyascii
from scipy import sparse

from labeling.maths.arrays import Progress, no_progress
from labeling.maths.late import IMPORTING
from learning.maths.pages.namesakes import around, mentions
from learning.maths.shards import (
    Arrays,
    Shards,
    pack_matrix,
    pack_texts,
    shard_function,
    slices,
    unpack_matrix,
    unpack_texts,
)
from learning.maths.tfidf import Frequencies, tfidf

PAGE_LETTERS = 50_000
"""The rest of a longer page is not compared."""
VIEWS = 6
VIEW_BITS = 22
COLUMNS = VIEWS << VIEW_BITS
SHARD_PAGES = 500
ADDRESS = r"(?i)^\s*(https?://|www\.)\S+\s*$"

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD_LETTERS = string.ascii_lowercase + string.digits + "_"
_AS_WORDS = {code: letter if (letter := chr(code).lower()) in _WORD_LETTERS else " " for code in range(128)}
_CAPITALISED_RUN = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*")
_ADDRESS_WORD = re.compile(r"[a-z]{2,}")
_ADDRESS_FILLER = frozenset(["http", "https", "www"])


@dataclass(frozen=True)
class Pages:
    """Each item's web address, and all its other cells as one text in Latin letters."""

    addresses: pl.Series
    texts: pl.Series

    @classmethod
    def of(cls, content: pl.DataFrame) -> Self:
        """A cell is an address if it looks like one, so the columns may have any names."""
        is_address = pl.all().str.contains(ADDRESS)
        addresses, texts = (
            content.select(pl.concat_str(pl.when(keep).then(pl.all()), separator="\n", ignore_nulls=True))
            .to_series()
            .str.slice(0, PAGE_LETTERS)
            for keep in (is_address, ~is_address)
        )
        latin = [_NOT_ASCII.sub(lambda run: anyascii(run[0]), text) for text in texts]
        return cls(addresses, pl.Series(latin, dtype=pl.String))


def term_counts(pages: Pages, names: pl.Series, shards: Shards, progress: Progress = no_progress) -> sparse.csr_matrix:
    """A row for each page, which is about the name at its position."""
    parts = slices(len(names), SHARD_PAGES)
    inputs = (
        pack_texts("names", names[part])
        | pack_texts("addresses", pages.addresses[part])
        | pack_texts("texts", pages.texts[part])
        for part in parts
    )
    counts = []
    for result in shards(count_page_terms.__name__, {}, inputs):
        counts.append(unpack_matrix("counts", result))
        progress(0.7 * len(counts) / len(parts), "Reading the pages")
    return sparse.vstack(counts, format="csr")


def page_vectors(counts: sparse.csr_matrix, *collections: Frequencies) -> sparse.csr_matrix:
    """Vectors whose dot product is the mean of the views' tf-idf cosines."""
    return tfidf(counts, *collections, power=1.5, part_bits=VIEW_BITS) * np.float32(VIEWS**-0.5)


@shard_function
def count_page_terms(shared: Arrays, part: Arrays) -> Arrays:
    # Imported late: scikit-learn takes as long to load as all the rest, and records and names need none of it.
    with IMPORTING:
        from sklearn.feature_extraction import FeatureHasher
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    pages = zip(*(unpack_texts(column, part) for column in ("names", "addresses", "texts")), strict=True)
    views = [_views(name, address, text, ENGLISH_STOP_WORDS) for name, address, text in pages]
    if not views:
        return pack_matrix("counts", sparse.csr_matrix((0, COLUMNS), dtype=np.uint8))
    hasher = FeatureHasher(1 << VIEW_BITS, input_type="dict", alternate_sign=False, dtype=np.float32)
    counts = sparse.hstack([hasher.transform(map(Counter, view)) for view in zip(*views, strict=True)], format="csr")
    counts.data = counts.data.clip(max=255).astype(np.uint8)
    return pack_matrix("counts", counts)


def _views(name: str, address: str, text: str, stop_words: frozenset[str]) -> tuple[list[str], ...]:
    """All words; words near the name, and less near; proper names; spelling near the name; the address."""
    ignored = stop_words.union(name.split(), _WORD_LETTERS)

    def words(passage: str) -> list[str]:
        return list(filterfalse(ignored.__contains__, passage.translate(_AS_WORDS).split()))

    spans = mentions(name, text)
    proper = [[w for w in run.lower().split() if w not in ignored] for run in _CAPITALISED_RUN.findall(text)]
    in_address = [
        w for w in _ADDRESS_WORD.findall(address.lower()) if w not in _ADDRESS_FILLER and w not in name.split()
    ]
    spelt = [f" {word} " for word in words(around(spans, text, 200)) + in_address]
    return (
        words(text),
        words(around(spans, text, 100)),
        words(around(spans, text, 500)),
        [term for run in proper for term in (*run, *map(" ".join, pairwise(run)))],
        [word[start : start + 4] for word in spelt for start in range(len(word) - 3)],
        in_address,
    )
